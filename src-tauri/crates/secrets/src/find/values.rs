//! Tells a secret from what else stands in its place: a label, a path, a name or a slot to fill.

use super::{
    among,
    names::{self, Kind},
    window,
};

/// Keywords, types and form settings.
const PLAIN_VALUES: &str = "true false null none undefined text boolean number bytes optional \
    hidden hashed example todo write read inherit enabled disabled localhost";
const FORM_RULES: &str = "required nullable sometimes string confirmed same min max";
/// With a size behind them, these name an algorithm or a type.
const ALGORITHMS: &str = "sha md aes rsa hs rs es ed base utf uint int float pbkdf argon oauth";
const SLOTS: [&str; 8] = ["${", "#{", "%{", "{{", "$(", "%(", "***", "[masked"];
const INVITATIONS: [&str; 10] = [
    "xxx",
    "...",
    "your",
    "changeme",
    "change_me",
    "change-me",
    "replace_me",
    "replace-me",
    "placeholder",
    "redacted",
];

/// Whether a value is a secret, given the kind of name that it has.
pub(super) fn is_secret(value: &str, kind: Kind) -> bool {
    let value = window(value);
    let looks_the_part = match kind {
        Kind::Password => true,
        Kind::Token => {
            let is_long_word = value.len() >= 20 && value.chars().all(|c| c.is_ascii_alphabetic());
            (value.len() >= 8 && has_digit(value)) || is_long_word || is_random(value)
        }
        Kind::Key => value.len() >= 16 && is_random(value) && !value.contains(' '),
    };
    looks_the_part && !is_harmless(value)
}

/// For a place where ordinary words stand as often as secrets do.
pub(super) fn is_odd_secret(value: &str, kind: Kind) -> bool {
    let value = window(value);
    let is_odd = has_digit(value) || value.contains(['!', '@', '#', '%', '^']) || is_random(value);
    // `password2` and `Uint8Array` are names, though they hold a digit.
    let digits = value.matches(char::is_numeric).count();
    let is_like_name = digits == 0 || (digits == 1 && !value.contains(['!', '@']));
    let is_name = value.ends_with("Array") || (names::has_secret_word(value) && is_like_name);
    let is_words = value.contains(' ') && !is_spaced_password(value);
    value.len() >= 6 && is_odd && !is_name && !is_words && is_secret(value, kind)
}

/// A word or two and then a number, as people choose them: `Sommer 2031` or `Blue Moon 42!`.
fn is_spaced_password(value: &str) -> bool {
    let Some((words, last)) = value.rsplit_once(' ') else { return false };
    let digits = last.matches(char::is_numeric).count();
    let is_odd = digits >= 4 || (digits >= 2 && last.contains(['!', '@', '#', '$']));
    is_odd
        && words.split(' ').count() <= 2
        && words.split(' ').all(|word| !word.is_empty() && word.chars().all(char::is_alphabetic))
        && !names::has_secret_word(words)
}

/// For a variable in a settings file, where words are a passphrase sooner than a label.
pub(super) fn is_passphrase(value: &str) -> bool {
    value.trim().contains(' ')
        && value.starts_with(char::is_alphanumeric)
        && !is_placeholder(value)
        && !names::has_secret_word(value)
}

/// How often a letter meets a digit, or a small letter is followed by a capital.
pub(crate) fn class_changes(text: &str) -> usize {
    let is_change = |pair: &&[u8]| {
        let (first, second) = (pair[0], pair[1]);
        (first.is_ascii_lowercase() && second.is_ascii_uppercase())
            || (first.is_ascii_alphabetic() && second.is_ascii_digit())
            || (first.is_ascii_digit() && second.is_ascii_alphabetic())
    };
    text.as_bytes().windows(2).filter(is_change).count()
}

/// Names and words change between letters, capitals and digits far less often than random text.
pub(crate) fn is_random(text: &str) -> bool {
    let changes_often = |part: &str| {
        let changes = class_changes(part);
        let most_per_change = if has_digit(part) { 5 } else { 4 };
        part.len() >= 8 && changes >= 3 && part.len() <= changes * most_per_change
    };
    let text = window(text);
    changes_often(text) || text.split(['-', '_', '.', ':']).any(changes_often)
}

/// Random, and neither a path nor a sentence.
pub(crate) fn is_long_random_word(text: &str) -> bool {
    text.len() >= 16
        && window(text).chars().all(|c| c.is_ascii_alphanumeric() || "-_+=".contains(c))
        && has_digit(window(text))
        && is_random(text)
}

pub(crate) fn is_wordy(text: &str) -> bool {
    text.chars().all(|c| c.is_alphabetic() || " _-.:/#*".contains(c)) && !is_random(text)
}

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub(super) fn has_both_cases(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_lowercase())
        && text.contains(|c: char| c.is_ascii_uppercase())
}

/// A template's slot, or words that tell the reader to put a secret here.
pub(super) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    if SLOTS.iter().any(|slot| lower.contains(slot)) {
        return true;
    }
    if is_long_random_word(value) {
        return false;
    }
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|name| {
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "_%()->:".contains(c));
        is_name && !is_random(name)
    });
    is_variable
        || value.starts_with(['<', '{', '[', '\\'])
        || INVITATIONS.iter().any(|invitation| lower.contains(invitation))
}

fn is_harmless(value: &str) -> bool {
    value.len() < 4
        || is_placeholder(value)
        || among(value, PLAIN_VALUES)
        || is_algorithm(value)
        || is_label(value)
        || is_location(value)
        || is_code_after_a_string(value)
        || is_form_rule(value)
        || value.starts_with("--")
        || is_version(value)
        || (is_wordy(value) && names::ends_in_secret_word(value))
}

/// As for a package with a name such as `generate-password`.
fn is_version(value: &str) -> bool {
    let numbers = value.trim_start_matches(['^', '~', '=', '>', 'v']).split('-').next();
    let mut numbers = numbers.unwrap_or_default().split('.');
    numbers.clone().count() > 1
        && numbers.all(|number| number == "x" || number.parse::<u16>().is_ok())
}

fn is_algorithm(value: &str) -> bool {
    let name = value.trim_end_matches(|c: char| c.is_ascii_digit());
    value.len() - name.len() <= 5 && among(name.trim_end_matches('-'), ALGORITHMS)
}

fn is_label(value: &str) -> bool {
    let is_title = value.starts_with(char::is_uppercase)
        && value.trim_end_matches([':', '?', '.']).chars().skip(1).all(char::is_lowercase);
    let is_sentence = value.contains(' ')
        && !value.split(' ').any(is_random)
        && !is_spaced_password(value)
        && (!value.starts_with(|c: char| c.is_ascii_lowercase())
            || value.contains([',', '.', ':', '+', '(', '='])
            || names::has_secret_word(value));
    let is_mostly_ascii = value.bytes().filter(u8::is_ascii).count() * 2 > value.len();
    let is_translated = !value.is_ascii() && (!has_digit(value) || !is_mostly_ascii);
    is_title || is_sentence || is_translated
}

/// A path or an address. A key in base64 may start with a slash too, but not with a folder's name.
fn is_location(value: &str) -> bool {
    let has_folder = value.strip_prefix('/').is_some_and(|path| {
        let folder = path.split('/').next().unwrap_or_default();
        folder.chars().skip(1).all(|c| c.is_ascii_lowercase() || "-_.".contains(c))
    });
    let starts = ["./", "../", "~/", "http://", "https://", "file:", "classpath:", "arn:"];
    has_folder || starts.iter().any(|start| value.starts_with(start))
}

/// In `"password="+input`, the quote closes a string, and what follows is code.
fn is_code_after_a_string(value: &str) -> bool {
    value.starts_with(['+', '.', ',', ';', ')', ' ', '"', '\'']) && !is_random(value)
}

/// `required|min:8` or `confirmed`.
fn is_form_rule(value: &str) -> bool {
    among(value.split(['|', ':']).next().unwrap_or_default(), FORM_RULES)
}
