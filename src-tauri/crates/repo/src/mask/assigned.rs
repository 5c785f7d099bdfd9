//! Values that are secret because of the name that they are given to.

use std::ops::Range;

use localdost_domain::words::parts;

use super::{has_digit, is_placeholder, run, window};

/// Every secret name ends in a word that starts with one of these.
pub(super) const NAME_HINTS: [&str; 5] = ["pass", "pwd", "secret", "token", "key"];

const SECRET_WORDS: [&str; 7] =
    ["password", "passwd", "passphrase", "pwd", "secret", "apikey", "secretkey"];
/// The words before `key` that make it a secret, unlike a cache key or a sort key.
const SECRET_KEYS: [&str; 9] =
    ["api", "secret", "access", "private", "auth", "signing", "encryption", "master", "account"];
/// Keywords, types and form settings.
const PLAIN_VALUES: [&str; 17] = [
    "true",
    "false",
    "null",
    "none",
    "undefined",
    "text",
    "boolean",
    "number",
    "bytes",
    "optional",
    "hidden",
    "hashed",
    "example",
    "todo",
    "write",
    "read",
    "inherit",
];
const OPERATORS: [&str; 8] = ["===", "!==", "==", "!=", ":=", "=>", "=", ":"];
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) fn value(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let name_end = hit.end + run(window(&text[hit.end..]), |c| c.is_ascii_alphanumeric()).len();
    let has_base = text
        .as_bytes()
        .get(name_end..name_end + 5)
        .is_some_and(|it| it.eq_ignore_ascii_case(b"_base"));
    let name_end = name_end + if has_base { 5 } else { 0 };
    let after_name = window(&text[name_end..]);
    let (operator, rest) = operator(after_name)?;
    let before = &text[text.ceil_char_boundary(hit.start.saturating_sub(40))..name_end];
    let name = before.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).next()?;
    let is_token = is_token(name)?;

    // In a line of `.env`, any mark can be part of the value.
    let lead = before[..before.len() - name.len()].trim_end_matches("export ");
    let is_variable =
        !name.contains(char::is_lowercase) && (lead.is_empty() || lead.ends_with('\n'));
    let whole =
        after_name.strip_prefix('=').filter(|_| is_variable).and_then(|it| it.lines().next());
    let is_data = |it: &&str| {
        it.len() >= 8
            && has_digit(it)
            && !it.starts_with('$')
            && !it.ends_with([')', ']', ',', ';'])
            && !it.contains(|c: char| c.is_whitespace() || QUOTES.contains(&c))
    };
    if whole.filter(is_data).is_some_and(|it| !is_harmless(it)) {
        return Some(
            name_end + 1..name_end + 1 + run(&text[name_end + 1..], |c| !c.is_whitespace()).len(),
        );
    }

    let quote = rest.chars().next().filter(|c| QUOTES.contains(c));
    let belongs = |c: char| match quote {
        Some(quote) => c != quote && c != '\n' && c != '\r',
        None => !c.is_whitespace() && !QUOTES.contains(&c) && c != '&' && c != ';',
    };
    let rest = &rest[usize::from(quote.is_some())..];
    let value = run(rest, belongs);
    let start = name_end + after_name.len() - rest.len();
    let is_literal = quote.is_some() || {
        let is_tight = operator == "=" && start == name_end + 1;
        is_bare_literal(name, operator, is_tight, value, &rest[value.len()..])
    };
    // Parsers have tokens too, so one must look random.
    let is_random = (value.len() >= 8 && has_digit(value))
        || (value.len() >= 20 && value.chars().all(|c| c.is_ascii_alphabetic()));
    (is_literal && (is_random || !is_token) && !is_harmless(value))
        .then(|| start..start + run(&text[start..], belongs).len())
}

/// Whether the name is that of a token or of another secret. `None` when it is neither.
fn is_token(name: &str) -> Option<bool> {
    let words: Vec<String> = parts(name)
        .filter(|word| !word.starts_with(char::is_numeric))
        .map(str::to_ascii_lowercase)
        .collect();
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        [.., "token"] => Some(true),
        [.., "secret", "key", "base"] | ["app", "key"] => Some(true),
        [.., kind, "key"] if SECRET_KEYS.contains(&kind) => Some(false),
        [.., "db" | "smtp" | "mail" | "admin" | "user" | "auth", "pass"] => Some(false),
        [.., last] => SECRET_WORDS.iter().any(|word| last.ends_with(word)).then_some(false),
        [] => None,
    }
}

/// The operator after a name, and what follows it. Skips a closing quote and a type.
fn operator(after_name: &str) -> Option<(&'static str, &str)> {
    let blank = [' ', '\t'];
    let rest = after_name.trim_start_matches(['"', '\'', ']']).trim_start_matches(blank);
    let typed = rest.strip_prefix(':').unwrap_or(rest).trim_start_matches(blank);
    let after_type = ["string", "String", "str", "&str", "&'static str"].iter().find_map(|name| {
        Some(typed.strip_prefix(name)?.trim_start_matches(blank)).filter(|it| it.starts_with('='))
    });
    let rest = after_type.unwrap_or(rest);
    let operator = OPERATORS.into_iter().find(|operator| rest.starts_with(operator))?;
    Some((operator, rest[operator.len()..].trim_start_matches(blank)))
}

/// Whether a value without quotes is data, as in `.env`, YAML or a query string, and not code.
fn is_bare_literal(name: &str, operator: &str, is_tight: bool, value: &str, after: &str) -> bool {
    let line_rest = run(after, |c| c != '\n').trim();
    let ends_line = line_rest.is_empty() || line_rest.starts_with('#');
    let is_path = value.contains('.')
        && value.split('.').all(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '_'));
    let is_code = is_path
        || value.contains(['(', ')', '[', '{', '}', '<', '>', ','])
        || value.contains("::")
        || value.starts_with([':', '!', '*', '@', '='])
        || value.ends_with(':');
    let is_shouted = |text: &str| !text.contains(char::is_lowercase);
    let is_constant = is_shouted(value) && value.contains('_');
    if is_code || is_constant || !(is_tight || (ends_line && matches!(operator, ":" | "="))) {
        return false;
    }
    if is_shouted(name) && operator == ":" || is_shouted(name) && is_tight {
        return true;
    }
    // `password2` and `Uint8Array` are names, though they hold a digit.
    let is_name = value.ends_with("Array")
        || (parts(value).any(is_secret_word) && value.matches(char::is_numeric).count() < 2);
    let is_long_word = value.len() >= 10 && value.chars().all(|c| c.is_ascii_lowercase());
    let is_odd = has_digit(value) || value.contains(['!', '@', '#', '%', '^']);
    !is_name && (is_odd || (is_long_word && operator == ":"))
}

/// A label, a path, a field's name or a slot to fill.
fn is_harmless(value: &str) -> bool {
    let is_words = value.chars().all(|c| c.is_alphabetic() || "_-.:/#*".contains(c));
    let is_label =
        value.starts_with(char::is_uppercase) && value.chars().skip(1).all(char::is_lowercase);
    let is_sentence = value.contains(' ')
        && (!value.starts_with(|c: char| c.is_ascii_lowercase())
            || value.contains([',', '.', ':', '+', '(', '='])
            || parts(value).any(is_secret_word));
    // In `"password="+input`, the quote closes a string, and what follows is code.
    let is_joined_on = value.starts_with(['+', '.']);
    value.len() < 4
        || ((is_joined_on || !value.is_ascii()) && !has_digit(value))
        || is_placeholder(value)
        || is_sentence
        || PLAIN_VALUES.iter().any(|plain| value.eq_ignore_ascii_case(plain))
        || ["/", "./", "../", "~/", "http:", "https:"]
            .iter()
            .any(|it| value.starts_with(it) && is_words)
        || is_form_rule(value)
        || value.starts_with("--")
        || value.starts_with(['^', '~']) && value.contains('.')
        || (is_words && (is_label || names_a_secret(value)))
}

/// `required|min:8` or `confirmed`.
fn is_form_rule(value: &str) -> bool {
    const RULES: [&str; 8] =
        ["required", "nullable", "sometimes", "string", "confirmed", "same", "min", "max"];
    let first = value.split(['|', ':']).next().unwrap_or_default();
    RULES.iter().any(|rule| first.eq_ignore_ascii_case(rule))
}

/// `password`, `auth.reset-password` or `STRIPE_API_KEY`, but not `my-secret-sauce`.
fn names_a_secret(value: &str) -> bool {
    parts(value).last().is_some_and(is_secret_word)
}

fn is_secret_word(word: &str) -> bool {
    SECRET_WORDS.iter().chain(&NAME_HINTS).any(|secret| word.eq_ignore_ascii_case(secret))
}
