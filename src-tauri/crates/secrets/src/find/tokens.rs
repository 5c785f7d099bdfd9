//! Secrets that their own shape gives away. The commonest tokens are known here by their prefix
//! alone, so that one of a new length, or one that a tool has cut, is still found.

use std::ops::Range;

use super::{
    QUOTES, among, line_before,
    names::Kind,
    range_of, run,
    values::{has_both_cases, has_digit, is_long_random_word, is_odd_secret, is_placeholder},
    window,
};

struct Shape {
    prefixes: &'static [&'static str],
    /// What may follow the prefix, besides letters and digits.
    punctuation: &'static str,
    /// The fewest characters after the prefix.
    length: usize,
}

const fn shape(prefixes: &'static [&str], punctuation: &'static str, length: usize) -> Shape {
    Shape { prefixes, punctuation, length }
}

const SHAPES: [Shape; 14] = [
    shape(&["AKIA", "ASIA"], "", 16),                 // AWS
    shape(&["AIza", "ya29.", "GOCSPX-"], "_-", 24),   // Google
    shape(&["dop_v1_"], "", 40),                      // DigitalOcean
    shape(&["ghp_", "gho_", "ghu_", "ghr_"], "", 20), // GitHub
    shape(&["ghs_"], "._-", 20),                      // GitHub: ghs_APPID_JWT too
    shape(&["github_pat_"], "_", 22),                 // GitHub
    shape(&["glpat-", "glrt-", "gldt-"], "_-", 20),   // GitLab
    shape(&["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"], "-", 10), // Slack
    shape(&["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], "", 16), // Stripe
    shape(&["sk-"], "_-", 20),                        // OpenAI, Anthropic
    shape(&["npm_", "hf_"], "", 30),                  // npm, Hugging Face
    shape(&["pypi-AgE"], "_-", 40),                   // PyPI
    shape(&["SG."], "._-", 60),                       // SendGrid
    shape(&["lin_api_", "ATATT3"], "_-=", 30),        // Linear, Atlassian
];

pub(super) fn prefixes() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().flat_map(|shape| shape.prefixes).copied()
}

pub(super) fn prefixed(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let prefix = &text[hit.clone()];
    let shape = SHAPES.iter().find(|shape| shape.prefixes.contains(&prefix))?;
    let belongs = |c: char| c.is_ascii_alphanumeric() || shape.punctuation.contains(c);
    let body = run(window(&text[hit.end..]), belongs);
    let is_plausible = match prefix {
        "AKIA" | "ASIA" => body.len() == shape.length && !body.contains(char::is_lowercase),
        // Class names such as `sk-folding-cube-spinner` are words, and a key is not.
        "sk-" => body.split(['-', '_']).any(|part| {
            part.len() >= 20 || (part.len() >= 8 && has_digit(part) && has_both_cases(part))
        }),
        "ghs_" => has_digit(body) || has_both_cases(body) || body.chars().all(char::is_alphabetic),
        _ => true,
    };
    (starts_word(text, hit.start) && body.len() >= shape.length && is_plausible)
        .then(|| hit.start..hit.end + run(&text[hit.end..], belongs).len())
}

/// A JSON Web Token: three parts, of which the first two are JSON in base64.
pub(super) fn web_token(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    if &text[hit.clone()] != "eyJ" || !starts_word(text, hit.start) {
        return None;
    }
    let header = run(window(&text[hit.start..]), is_part);
    let rest = &text[hit.start + header.len()..];
    (header.len() >= 10 && (rest.starts_with(".eyJ") || rest.starts_with(is_part))).then_some(())?;
    let token = run(&text[hit.start..], |c| is_part(c) || c == '.').trim_end_matches('.');
    Some(hit.start..hit.start + token.len())
}

/// The password in `scheme://user:password@host`, or the token in `scheme://token@host`.
pub(super) fn url_password(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let authority = run(window(&text[hit.end..]), |c| !c.is_whitespace() && !"/\"'`".contains(c));
    let login = authority.rsplit_once('@')?.0;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    if is_long_random_word(user) && matches!(password, "" | "x-oauth-basic") {
        return Some(range_of(text, user));
    }
    is_password(password).then(|| range_of(text, password))
}

/// The password in Go's `user:password@tcp(host)/database`.
pub(super) fn dsn_password(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let before = line_before(text, hit.start);
    let login = before.rsplit(|c: char| c.is_whitespace() || QUOTES.contains(&c)).next()?;
    let password = login.rsplit("://").next()?.split_once(':')?.1;
    is_password(password).then(|| range_of(text, password))
}

fn is_password(text: &str) -> bool {
    !text.is_empty() && !among(text, "pass password") && !is_placeholder(text)
}

/// The value after `Bearer` or `Basic`.
pub(super) fn credentials(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let belongs = |c: char| c.is_ascii_alphanumeric() || "-._~+/=".contains(c);
    let value = run(window(&text[hit.end..]), belongs).trim_end_matches('.');
    let capitals = value.matches(char::is_uppercase).count();
    let is_random = if text[hit.clone()].eq_ignore_ascii_case("basic ") {
        let is_base64 = value.len().is_multiple_of(4) && has_both_cases(value);
        (is_base64 && capitals * 4 > value.len()) || is_long_random_word(value)
    } else {
        has_digit(value) || (has_both_cases(value) && capitals * 4 > value.len())
    };
    (value.len() >= 12 && is_random && !is_placeholder(value))
        .then(|| hit.end..hit.end + run(&text[hit.end..], belongs).trim_end_matches('.').len())
}

/// `Authorization: Basic` with any one word, or with `user:password` or `user password`, which the
/// clients for `.http` files encode by themselves.
pub(super) fn plain_login(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let login = run(window(&text[hit.end..]), |c| !"\r\n\\".contains(c) && !QUOTES.contains(&c));
    let login = login.trim_end();
    let password = login.split_once([':', ' ']).map_or(login, |(_, password)| password);
    is_odd_secret(password, Kind::Password).then(|| range_of(text, password))
}

/// For a URL that is itself the secret.
pub(super) fn rest_of_url(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let rest = run(&text[hit.end..], |c| c.is_ascii_alphanumeric() || c == '/');
    (rest.len() >= 20).then_some(hit.end..hit.end + rest.len())
}

/// An escape such as `\n` or `%3D` ends a word too.
pub(crate) fn starts_word(text: &str, at: usize) -> bool {
    match text.as_bytes()[..at] {
        [.., b'\\', _] | [.., b'%', _, _] => true,
        [.., before] => !before.is_ascii_alphanumeric(),
        [] => true,
    }
}
