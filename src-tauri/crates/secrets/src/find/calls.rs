//! Calls that take a password or a key by its position, with no name beside it.

use std::ops::Range;

use super::{literals, names::Kind, range_of, values::is_odd_secret};

/// How their names end.
pub(super) const CALLEES: [&str; 14] = [
    "auth(",
    "auth=(",
    "authenticate(",
    "credential(",
    "credentials(",
    "login(",
    "signin(",
    "connect(",
    "connection(",
    "pdo(",
    "mysqli(",
    "hmac(",
    "jwt.sign(",
    "jwt.encode(",
];

pub(super) fn argument(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let arguments = literals::arguments(&text[hit.end..]);
    // The first argument is a user, an address or a payload, and so is one in an object.
    let later = arguments.iter().filter(|argument| argument.lead.trim_end().ends_with(','));
    let mut values = later.map(|argument| argument.value);
    let secret = values.rfind(|value| is_odd_secret(value, Kind::Token) && !is_address(value))?;
    Some(range_of(text, secret))
}

fn is_address(value: &str) -> bool {
    value.contains(['.', '/', ':']) && !super::is_random(value)
}
