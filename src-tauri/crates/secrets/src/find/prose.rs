//! A password in a sentence, as in a commit message or a tester's note.

use super::{
    after_any, bare,
    literals::string_at,
    names::Kind,
    run,
    values::{is_long_random_word, is_odd_secret, is_secret},
    window,
};

/// Longest first.
const LINKS: [&str; 9] =
    ["is now ", "is still ", "is set to ", "is: ", "is ", "was ", "set to ", "changed to ", "to "];
const PASSWORD_MARKS: [char; 8] = ['!', '@', '#', '$', '%', '^', '*', '?'];

/// The text starts with the word behind the telling name: `is value`, `for qa is value` or `value`.
pub(super) fn value(text: &str, kind: Kind) -> Option<&str> {
    let statement = after_any(after_owner(text), &LINKS);
    if statement.is_none() && kind != Kind::Password {
        return None;
    }
    let rest = statement.unwrap_or(text);
    if let Some(literal) = string_at(rest) {
        // `pass` is a verb too, and a token may be a parser's.
        let is_telling = kind == Kind::Password || is_long_random_word(literal.value);
        return (is_telling && is_odd_secret(literal.value, kind)).then_some(literal.value);
    }
    let clause = run(window(rest), |c| c != ',' && c != ')');
    let word = bare::word(rest).or_else(|| bare::word(clause))?.trim_end_matches('.');
    let is_password = kind == Kind::Password && looks_chosen(word);
    ((is_password || is_long_random_word(word)) && is_secret(word, kind)).then_some(word)
}

/// The steps of a scenario: `I fill in "Password" with "value"` and `I type "value" as the password`.
/// `before` is the line up to the name, and `after` the text behind it and its quote.
pub(super) fn value_of_step<'a>(before: &'a str, after: &'a str) -> Option<&'a str> {
    let value = match after_any(after, &[" with ", " field with ", " as "]) {
        Some(rest) => string_at(rest)?.value,
        None => quoted_before(before)?,
    };
    is_odd_secret(value, Kind::Password).then_some(value)
}

fn quoted_before(line: &str) -> Option<&str> {
    let (earlier, link) = line.trim_end_matches('"').rsplit_once("\" ")?;
    let article = after_any(link, &["as ", "in ", "into ", "for "])?;
    let value = earlier.rsplit_once('"')?.1;
    matches!(article, "" | "the " | "my ").then_some(value)
}

/// Skips `for qa` or `of the admin user`.
fn after_owner(text: &str) -> &str {
    const LONGEST_OWNER: usize = 48;
    let Some(owner) = after_any(text, &["for ", "of "]) else { return text };
    let clause = run(&owner[..owner.floor_char_boundary(LONGEST_OWNER)], |c| c != '\n');
    clause.find(" is ").map_or(text, |end| &owner[end + 1..])
}

/// As `Winter2031` does, and `Argon2id`, `SHOP-1234` and `12-characters` do not.
fn looks_chosen(word: &str) -> bool {
    let is_in_password = |c: char| c.is_ascii_alphanumeric() || PASSWORD_MARKS.contains(&c);
    let digits = word.matches(char::is_numeric).count();
    word.len() >= 8
        && word.chars().all(is_in_password)
        && word.starts_with(char::is_alphabetic)
        && (digits >= 2 || (digits == 1 && word.contains(PASSWORD_MARKS)))
}
