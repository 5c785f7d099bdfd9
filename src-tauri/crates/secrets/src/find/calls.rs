//! Calls that take a password or a key by its position, with no name beside it.

use std::ops::Range;

use super::{
    literals,
    names::Kind,
    range_of,
    values::{is_odd_secret, is_secret},
};

/// How their names end.
pub(super) const CALLEES: [&str; 17] = [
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
    "jwt.verify(",
    "jwt.decode(",
    "twilio(",
];
/// These take a key before all else.
pub(super) const KEYED_CALLEES: [&str; 9] = [
    COOKIE_PARSER,
    "stripe(",
    "stripe')(",
    "stripe\")(",
    "client(",
    "resend(",
    "fernet(",
    "serializer(",
    "generativeai(",
];
const COOKIE_PARSER: &str = "cookieparser(";

pub(super) fn first_argument(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let signs_cookies = text[hit.clone()].eq_ignore_ascii_case(COOKIE_PARSER);
    let kind = if signs_cookies { Kind::Password } else { Kind::Key };
    let key = literals::operands(&text[hit.end..]).pop()?;
    let lead = key.lead.trim();
    let is_whole_or_default = lead.is_empty() || lead.ends_with("||") || lead.ends_with("??");
    // Stripe's publishable key is meant to be seen.
    let is_public = key.value.starts_with("pk_") || key.value.contains("://");
    (is_whole_or_default && !is_public && is_secret(key.value, kind))
        .then(|| range_of(text, key.value))
}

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
