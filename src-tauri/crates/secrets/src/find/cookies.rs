//! Cookies with which a reader could take over a session.

use std::ops::Range;

use super::{
    QUOTES,
    names::Kind,
    range_of, run,
    values::{has_digit, is_random, is_secret},
    window,
};

/// How their names end, as in `connect.sid`, `PHPSESSID` and `_shop_session`.
pub(super) const SESSION_NAMES: [&str; 6] =
    ["sid=", "sess=", "session=", "sessionid=", "session_id=", "session-id="];
/// As large as browsers let a cookie be.
const LONGEST_VALUE: usize = 4_096;
const MOST_COOKIES: usize = 32;

pub(super) fn session(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let value = value_at(&text[hit.end..]);
    let is_call = text[hit.end + value.len()..].starts_with(['(', '[']);
    // In code, `session=db_session2` passes a variable.
    let is_plain_id = value.len() >= 12 && has_digit(value) && !value.contains(['_', '.']);
    let is_id = is_random(value) || is_plain_id;
    (is_id && !is_call && is_secret(value, Kind::Token)).then(|| range_of(text, value))
}

/// The long random values of a `Cookie` or `Set-Cookie` header, whatever their names.
pub(super) fn in_header(text: &str, hit: Range<usize>) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let is_in_lead = |c: char| QUOTES.contains(&c) || " :=,[]\\".contains(c);
    let lead = run(window(&text[hit.end..]), is_in_lead);
    let is_header = lead.starts_with(':') || lead.contains(QUOTES);
    if !is_header {
        return secrets;
    }
    let mut rest = &text[hit.end + lead.len()..];
    for _ in 0..MOST_COOKIES {
        let name = run(window(rest), |c| c.is_ascii_alphanumeric() || "._-".contains(c));
        let Some(after_name) = rest[name.len()..].strip_prefix('=') else { break };
        let value = value_at(after_name);
        if is_secret(value, Kind::Key) {
            secrets.push(range_of(text, value));
        }
        let Some(next) = after_name[value.len()..].strip_prefix(';') else { break };
        rest = next.strip_prefix(' ').unwrap_or(next);
    }
    secrets
}

fn value_at(text: &str) -> &str {
    let belongs = |c: char| c.is_ascii_alphanumeric() || "%+-./:=_|~".contains(c);
    let start = run(window(text), belongs);
    // A value that fills the window is read on only if it will be masked, and so be skipped.
    let value = if is_secret(start, Kind::Key) {
        run(&text[..text.floor_char_boundary(LONGEST_VALUE)], belongs)
    } else {
        start
    };
    value.trim_end_matches('.')
}
