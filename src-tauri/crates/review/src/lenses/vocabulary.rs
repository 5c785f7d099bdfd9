//! Whole-word matching: `authToken` has the word `auth`, and `author` does not.

use std::collections::HashSet;

use localdost_domain::words::parts;
use serde::Deserialize;

use crate::pattern::identifiers;

/// Lower-case words, written with spaces between them.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub(super) struct Words(HashSet<String>);

impl From<String> for Words {
    fn from(list: String) -> Self {
        Self(
            list.split([' ', ',', '\n'])
                .filter(|it| !it.is_empty())
                .map(str::to_lowercase)
                .collect(),
        )
    }
}

/// The words of one identifier: its parts, and each two neighbours joined, so that `signIn`
/// has `signin`. Its first part also stands with a `*` when more follow: `canEdit` has `can*`.
#[derive(PartialEq)]
pub(super) struct Name(Vec<String>);

pub(super) fn names_in(text: &str) -> Vec<Name> {
    let name = |identifier| {
        let mut words: Vec<String> = parts(identifier).map(str::to_lowercase).collect();
        let pairs: Vec<String> = words.windows(2).map(<[String]>::concat).collect();
        words.extend(pairs.first().map(|_| format!("{}*", words[0])));
        words.extend(pairs);
        Name(words)
    };
    identifiers(text).map(name).collect()
}

impl Words {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The listed words that the name has, in the singular or the plural.
    pub(super) fn in_name<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a str> {
        let listed = |word: &str| self.0.get(word).or_else(|| self.0.get(word.strip_suffix('s')?));
        name.0.iter().filter_map(move |word| listed(word).map(String::as_str))
    }

    pub(super) fn has(&self, name: &Name) -> bool {
        self.in_name(name).next().is_some()
    }
}
