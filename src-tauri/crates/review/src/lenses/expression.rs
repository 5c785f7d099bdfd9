//! A regular expression from a lens file, compiled when it is first used.

use std::sync::OnceLock;

use serde::Deserialize;

use crate::pattern::ascii_regex;

/// Bounds a pattern with look-around, which can backtrack without end on a repo's text.
const BACKTRACK_LIMIT: usize = 20_000;

#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct Expression {
    source: String,
    unicode: bool,
    compiled: OnceLock<Result<Compiled, String>>,
}

enum Compiled {
    Plain(regex::bytes::Regex),
    Fancy(fancy_regex::Regex),
}

impl From<String> for Expression {
    fn from(source: String) -> Self {
        Self { unicode: !source.is_ascii(), source, compiled: OnceLock::new() }
    }
}

impl Expression {
    pub(super) fn set_flags(&mut self, flags: &str) -> Result<(), String> {
        for flag in flags.chars() {
            match flag {
                'u' => self.unicode = true,
                'i' | 'm' | 's' => self.source.insert_str(0, &format!("(?{flag})")),
                _ => return Err(format!("line_flags has {flag:?}, but takes only i, m, s and u")),
            }
        }
        Ok(())
    }

    fn compiled(&self) -> &Result<Compiled, String> {
        self.compiled.get_or_init(|| {
            if let Some(plain) = (!self.unicode).then(|| ascii_regex(&self.source).ok()).flatten() {
                return Ok(Compiled::Plain(plain));
            }
            let mut builder = fancy_regex::RegexBuilder::new(&self.source);
            let fancy = builder.backtrack_limit(BACKTRACK_LIMIT).build();
            fancy.map(Compiled::Fancy).map_err(|error| {
                let error = error.to_string();
                let reason = error.lines().next().unwrap_or_default();
                format!("{} is no regular expression ({reason})", self.source)
            })
        })
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        self.compiled().as_ref().map(drop).map_err(Clone::clone)
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        match self.compiled() {
            Ok(Compiled::Plain(regex)) => regex.is_match(text.as_bytes()),
            Ok(Compiled::Fancy(regex)) => regex.is_match(text).unwrap_or(false),
            Err(_) => false,
        }
    }
}
