//! The values that this process has seen to be secrets. They are never written anywhere.

mod byte_lists;
mod fragments;
mod spellings;

use std::{
    collections::HashSet,
    env,
    ops::Range,
    sync::{LazyLock, OnceLock, PoisonError, RwLock},
};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use self::{
    fragments::Fragments,
    spellings::{Origin, Spelling},
};
use crate::find::{self, Format};

static KNOWN: LazyLock<RwLock<Known>> = LazyLock::new(RwLock::default);

#[derive(Default)]
struct Known {
    spellings: HashSet<Spelling>,
    random_values: HashSet<String>,
    /// Built by the first search after a value was added.
    index: OnceLock<Index>,
}

struct Index {
    spellings: Vec<Spelling>,
    searcher: AhoCorasick,
    fragments: Fragments,
}

impl Index {
    fn occurrences(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = self.fragments.in_text(text);
        for hit in self.searcher.find_overlapping_iter(text) {
            found.extend(self.spellings[hit.pattern().as_usize()].secret_at(text, hit.range()));
        }
        found
    }
}

impl Known {
    fn index(&self) -> Option<&Index> {
        if self.spellings.is_empty() {
            return None;
        }
        Some(self.index.get_or_init(|| {
            let spellings: Vec<Spelling> = self.spellings.iter().cloned().collect();
            let searcher = searcher_of(spellings.iter().map(|spelling| &spelling.text));
            Index { spellings, searcher, fragments: Fragments::of(&self.random_values) }
        }))
    }
}

/// Of the kind that is quickest to build, as most processes search little.
fn searcher_of(patterns: impl Iterator<Item = impl AsRef<[u8]>>) -> AhoCorasick {
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(patterns)
        .expect("the searcher holds two billion bytes of patterns")
}

/// `lead` is the text before the value on its line.
fn add(value: &str, lead: &str, origin: Origin) {
    let spellings = spellings::of(value, lead, origin);
    let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    let count_before = known.spellings.len();
    known.spellings.extend(spellings);
    if known.spellings.len() > count_before {
        known.index.take();
        if find::is_random(value) {
            known.random_values.insert(value.to_owned());
        }
    }
}

fn add_all(text: &str, format: Format, origin: Origin) -> bool {
    let secrets = find::secrets(text, format);
    for range in &secrets {
        add(&text[range.clone()], find::line_before(text, range.start), origin);
    }
    !secrets.is_empty()
}

/// Remembers the secrets in a repo's file, and in its name. Returns whether it has any.
pub fn remember_file(path: &str, text: &str) -> bool {
    remember_text(path) | add_all(text, Format::of(path), Origin::Repo)
}

/// Remembers the secrets in a text of no known format. Returns whether it has any.
pub fn remember_text(text: &str) -> bool {
    add_all(text, Format::Unknown, Origin::Repo)
}

/// Remembers a value that is certain to be a secret, such as a key from the keyring.
pub fn remember(secret: &str) {
    for line in secret.lines().filter(|line| !line.starts_with("-----")) {
        add(line.trim(), "", Origin::Setting);
    }
}

/// Remembers a setting's value if its name or its look calls for that, or else the secrets in it,
/// such as the password in an address.
pub fn remember_setting(name: &str, value: &str) {
    if find::is_long_random_word(value) {
        remember(value);
    }
    remember_variable(name, value);
}

/// Many variables hold random ids, so here a random look alone does not count.
pub fn remember_environment() {
    for (name, value) in env::vars_os() {
        remember_variable(&name.to_string_lossy(), &value.to_string_lossy());
    }
}

fn remember_variable(name: &str, value: &str) {
    if find::is_secret_setting(name, value) {
        remember(value);
    }
    add_all(value, Format::Unknown, Origin::Setting);
}

/// For bytes that cannot be masked, such as an entry of the cache.
pub fn holds_remembered_value(bytes: &[u8]) -> bool {
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    known.index().is_some_and(|index| {
        let mut hits = index.searcher.find_overlapping_iter(bytes);
        hits.any(|hit| !index.spellings[hit.pattern().as_usize()].is_word())
    })
}

/// Where the remembered values stand in a text, whole or in part. The ranges may overlap.
pub(crate) fn occurrences(text: &str) -> Vec<Range<usize>> {
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    let Some(index) = known.index() else { return Vec::new() };
    let mut found = index.occurrences(text);
    found.extend(byte_lists::find(text, |decoded| index.occurrences(decoded)));
    found
}
