//! Names that say that their value is a secret.

use super::among;

/// Every such name holds one of these.
pub(super) const HINTS: [&str; 7] = ["pass", "pw", "secret", "token", "key", "auth", "credential"];

pub(super) const LONGEST_NAME: usize = 64;

/// How much a name says, and so how much its value must look like a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Most keys are no secrets, so the value must be long and random.
    Key,
    /// Parsers have tokens too, so the value must be more than a word.
    Token,
    /// Any value will do.
    Password,
}

const PASSWORD_ENDINGS: [&str; 9] = [
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "apikey",
    "secretkey",
    "accesskey",
    "requirepass",
];
const BEFORE_A_PASSWORD: &str =
    "db database smtp mail email admin user auth redis mysql pg postgres mongo ftp ldap root store";
const BEFORE_A_SECRET_KEY: &str =
    "api secret access private auth signing encryption master account";
const BEFORE_A_PLAIN_TOKEN: &str = "page next prev previous pagination continuation cursor sync \
    max min cancel cancellation color design theme start end eos bos pad";
const BEFORE_A_PLAIN_KEY: &str = "cache sort primary foreign public pub publishable site partition \
    row storage idempotency project issue object file image dedup gpg host translation message \
    query hash lookup node";
/// These follow a name without changing what it holds.
const QUALIFIERS: &str = "prod production live dev development staging stage test local default \
    old new value str string plain plaintext raw base v";
/// These make a name that of a fact about a secret.
const FACTS: &str = "id ids name names label text title hint message error placeholder url uri \
    path file dir route endpoint address type kind field input header param prefix regex pattern \
    length len size count limit ttl expiry expires timeout version ref arn sha fingerprint \
    selector class icon policy env var";

pub(super) fn kind_of(name: &str) -> Option<Kind> {
    match name {
        "_auth" => return Some(Kind::Password),
        "KEY" => return Some(Kind::Key),
        _ => {}
    }
    let words = words(name);
    let (position, kind) = last_telling_word(&words)?;
    let rest = &words[position + 1..];
    if rest.iter().all(|word| among(word, QUALIFIERS)) {
        Some(kind)
    } else if kind == Kind::Key || rest.iter().any(|word| among(word, FACTS)) {
        None
    } else {
        Some(Kind::Key)
    }
}

/// What a form's field holds, by its selector, its label or the name of its variable.
pub(super) fn kind_of_field(field: &str) -> Option<Kind> {
    // As in `#password-reset-email` and `passwordPage`.
    const OTHER_THINGS: &str = "email mail user username hint question search page form";
    let words = words(field);
    let (position, kind) = last_telling_word(&words)?;
    let is_other = words[position + 1..].iter().any(|word| among(word, OTHER_THINGS));
    (!is_other).then_some(kind)
}

fn last_telling_word(words: &[String]) -> Option<(usize, Kind)> {
    (0..words.len()).rev().find_map(|position| {
        let before = position.checked_sub(1).map_or("", |previous| &words[previous]);
        Some((position, kind_of_word(before, &words[position])?))
    })
}

fn kind_of_word(before: &str, word: &str) -> Option<Kind> {
    match word {
        "pass" | "pw" if among(before, BEFORE_A_PASSWORD) => Some(Kind::Password),
        "pass" | "pw" | "credential" | "credentials" => Some(Kind::Token),
        "key" if among(before, BEFORE_A_SECRET_KEY) => Some(Kind::Password),
        "key" if before.is_empty() || among(before, BEFORE_A_PLAIN_KEY) => None,
        "key" | "auth" | "authorization" => Some(Kind::Key),
        "token" if among(before, BEFORE_A_PLAIN_TOKEN) => None,
        _ if word.ends_with("token") => Some(Kind::Token),
        _ if PASSWORD_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Some(Kind::Password),
        _ if word.strip_suffix("pass").is_some_and(|owner| among(owner, BEFORE_A_PASSWORD)) => {
            Some(Kind::Password)
        }
        _ => None,
    }
}

/// Whether a text is itself such a name: `password`, `auth.reset-password` or `STRIPE_API_KEY`.
pub(super) fn ends_in_secret_word(text: &str) -> bool {
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_NAME))..];
    words(end).last().is_some_and(|word| is_secret_word(word))
}

pub(super) fn has_secret_word(text: &str) -> bool {
    words(&text[..text.floor_char_boundary(LONGEST_NAME)]).iter().any(|word| is_secret_word(word))
}

fn is_secret_word(word: &str) -> bool {
    PASSWORD_ENDINGS.contains(&word) || HINTS.contains(&word)
}

/// In small letters and without digits: `dbURLPassword2` has `db`, `url` and `password`.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_before_small = letters.peek().is_some_and(|next| next.is_lowercase());
        let is_hump = letter.is_uppercase() && (previous.is_lowercase() || is_before_small);
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if previous.is_alphabetic() && !is_hump => {
                word.push(letter.to_ascii_lowercase());
            }
            _ => words.push(letter.to_ascii_lowercase().into()),
        }
        previous = letter;
    }
    words
}
