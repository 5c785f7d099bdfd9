//! Regular expressions that cost nothing until they are used.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

/// A built-in pattern. Its classes are ASCII, which compiles many times faster than Unicode.
pub(crate) struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub(crate) const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| ascii_regex(self.source).expect("a valid built-in pattern"))
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    /// For each match, the text of the groups that took part in it.
    pub(crate) fn captures<'t>(&self, text: &'t str) -> Vec<Vec<&'t str>> {
        let groups = |captures: regex::bytes::Captures<'_>| {
            captures.iter().skip(1).flatten().filter_map(|group| text.get(group.range())).collect()
        };
        self.regex().captures_iter(text.as_bytes()).map(groups).collect()
    }

    /// The first group of the first match.
    pub(crate) fn capture<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.captures(text).first()?.first().copied()
    }
}

pub(crate) fn ascii_regex(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source).unicode(false).build()
}

/// Whether `word` is in a list of words with spaces between them.
pub(crate) fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// Whether a whole part of an identifier in `text` is in the list.
pub(crate) fn mentions(text: &str, list: &str) -> bool {
    localdost_domain::words::parts(text).any(|part| among(part, list))
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub(crate) fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_name_char(c)).filter(|name| !name.is_empty())
}

/// Whether `text` holds `name` as a whole identifier.
pub(crate) fn names(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(is_name_char) && !text[at + name.len()..].starts_with(is_name_char)
    })
}
