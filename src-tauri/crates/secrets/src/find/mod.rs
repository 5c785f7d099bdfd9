//! Finds the secrets in a text, by their shape and by the structure around them.
//!
//! One pass looks for a few literals, and only the text around a hit is parsed. So a whole repo can
//! be searched, and so can a scrap of code in a log, which no grammar would accept.

mod assigned;
mod bare;
mod calls;
mod commands;
mod format;
mod literals;
mod names;
mod private_keys;
mod providers;
mod tokens;
mod values;

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub(crate) use self::{
    format::Format,
    literals::QUOTES,
    tokens::starts_word,
    values::{class_changes, is_long_random_word, is_random, is_wordy},
};

/// Given the text and where its literal was found, says where the secret is, if there is one.
type Finder = fn(&str, Range<usize>, Format) -> Option<Range<usize>>;

/// The most text that is read to judge a hit, which keeps a huge line from taking quadratic time.
const WINDOW: usize = 256;

static LITERALS: LazyLock<(AhoCorasick, Vec<Finder>)> = LazyLock::new(|| {
    let prefixes: Vec<&str> = tokens::prefixes().collect();
    let groups: [(&[&str], Finder); 11] = [
        (&prefixes, |text, hit, _| tokens::prefixed(text, hit)),
        (&["eyJ"], |text, hit, _| tokens::web_token(text, hit)),
        (&["://"], |text, hit, _| tokens::url_password(text, hit)),
        (&["@tcp(", "@unix("], |text, hit, _| tokens::dsn_password(text, hit)),
        (&["bearer ", "basic "], |text, hit, _| tokens::credentials(text, hit)),
        (&["hooks.slack.com/services/"], |text, hit, _| tokens::rest_of_url(text, hit)),
        (&["key-----"], |text, hit, _| private_keys::on_one_line(text, hit)),
        (&names::HINTS, assigned::value),
        (&commands::FLAGS, |text, hit, _| commands::flag_value(text, hit)),
        (&["identified by "], |text, hit, _| commands::sql_password(text, hit)),
        (&calls::CALLEES, |text, hit, _| calls::argument(text, hit)),
    ];
    let (literals, finders): (Vec<&str>, Vec<Finder>) = (groups.into_iter())
        .flat_map(|(literals, finder)| literals.iter().map(move |literal| (*literal, finder)))
        .unzip();
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .build(literals)
        .expect("a few short literals are far below the searcher's limits");
    (searcher, finders)
});

/// Where the secrets of a repo's file are, in order.
pub fn secrets_in_file(path: &str, text: &str) -> Vec<Range<usize>> {
    secrets(text, Format::of(path))
}

/// In order, and with no overlap.
pub(crate) fn secrets(text: &str, format: Format) -> Vec<Range<usize>> {
    let (searcher, finders) = &*LITERALS;
    let mut found = private_keys::lines(text);
    found.extend(providers::tokens(text));
    let mut last = 0..0;
    for hit in searcher.find_overlapping_iter(text) {
        if !last.contains(&hit.start())
            && let Some(secret) = finders[hit.pattern().as_usize()](text, hit.range(), format)
        {
            last = secret.clone();
            found.push(secret);
        }
    }
    merged(found)
}

pub(crate) fn is_secret_setting(name: &str, value: &str) -> bool {
    names::kind_of(name).is_some_and(|kind| values::is_secret(value, kind))
}

/// Sorts ranges, and joins those that overlap.
pub(crate) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

/// The line up to `end`, or as much of it as fits the window.
pub(crate) fn line_before(text: &str, end: usize) -> &str {
    let before = &text[text.ceil_char_boundary(end.saturating_sub(WINDOW))..end];
    before.rsplit('\n').next().unwrap_or_default()
}

/// The longest start of `text` whose characters all pass.
fn run(text: &str, passes: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !passes(c)).unwrap_or(text.len())]
}

fn window(text: &str) -> &str {
    &text[..text.floor_char_boundary(WINDOW)]
}

/// `part` must be a slice of `text`.
fn range_of(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn skip_blanks(text: &str) -> &str {
    &text[run(window(text), |c| c == ' ' || c == '\t').len()..]
}

/// Also skips line ends.
fn skip_space(text: &str) -> &str {
    &text[run(window(text), char::is_whitespace).len()..]
}

/// What follows the first of `prefixes` that the text starts with.
fn after_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))
}

/// Whether `word` is in a list of words with spaces between them, in any case.
fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
