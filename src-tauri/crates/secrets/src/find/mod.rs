//! Finds the secrets in a text, by their shape and by the structure around them.
//!
//! One pass looks for a few literals, and only the text around a hit is parsed. So a whole repo can
//! be searched, and so can a scrap of code in a log, which no grammar would accept.

mod assigned;
mod bare;
mod calls;
mod commands;
mod cookies;
mod format;
mod inserts;
mod literals;
mod names;
mod private_keys;
mod prose;
mod providers;
mod tables;
mod tokens;
mod tuples;
mod typing;
mod values;

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub(crate) use self::{
    format::Format,
    literals::QUOTES,
    tokens::starts_word,
    values::{class_changes, is_long_random_word, is_random, is_wordy},
};

/// Given the text and where its literal was found, says where the secrets are.
#[derive(Clone, Copy)]
enum Finder {
    One(fn(&str, Range<usize>) -> Option<Range<usize>>),
    Many(fn(&str, Range<usize>) -> Vec<Range<usize>>),
    /// The literal is part of a name, which may be given a value or may head a column.
    Name,
}

/// The most text that is read to judge a hit, which keeps a huge line from taking quadratic time.
const WINDOW: usize = 256;

static LITERALS: LazyLock<(AhoCorasick, Vec<Finder>)> = LazyLock::new(|| {
    let prefixes: Vec<&str> = tokens::prefixes().collect();
    let groups: [(&[&str], Finder); 20] = [
        (&prefixes, Finder::One(tokens::prefixed)),
        (&["eyJ"], Finder::One(tokens::web_token)),
        (&["://"], Finder::One(tokens::url_password)),
        (&["@tcp(", "@unix("], Finder::One(tokens::dsn_password)),
        (&["bearer ", "basic "], Finder::One(tokens::credentials)),
        (&["authorization: basic "], Finder::One(tokens::plain_login)),
        (&["hooks.slack.com/services/"], Finder::One(tokens::rest_of_url)),
        (&["key-----"], Finder::One(private_keys::on_one_line)),
        (&names::HINTS, Finder::Name),
        (&commands::FLAGS, Finder::One(commands::flag_value)),
        (&commands::INPUT_FLAGS, Finder::One(commands::piped_value)),
        (&["identified by "], Finder::One(commands::sql_password)),
        (&inserts::KEYWORDS, Finder::Many(inserts::values)),
        (&calls::CALLEES, Finder::One(calls::argument)),
        (&calls::KEYED_CALLEES, Finder::One(calls::first_argument)),
        (&typing::CALLS, Finder::One(typing::argument)),
        (&typing::EVENTS, Finder::One(typing::event_value)),
        (&typing::ROBOT_KEYWORDS, Finder::One(typing::robot_argument)),
        (&cookies::SESSION_NAMES, Finder::One(cookies::session)),
        (&["cookie"], Finder::Many(cookies::in_header)),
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
    if format == Format::Pgpass {
        found.extend(tables::pgpass_passwords(text));
    }
    let mut last = 0..0;
    let mut tables_end = 0;
    for hit in searcher.find_overlapping_iter(text) {
        if last.contains(&hit.start()) {
            continue;
        }
        let count_before = found.len();
        match finders[hit.pattern().as_usize()] {
            Finder::One(find) => found.extend(find(text, hit.range())),
            Finder::Many(find) => found.extend(find(text, hit.range())),
            Finder::Name => {
                if hit.start() >= tables_end {
                    let table = tables::below(text, hit.start(), format);
                    found.extend(table.secrets);
                    tables_end = table.end;
                }
                found.extend(assigned::value(text, hit.range(), format));
            }
        }
        if let Some(secret) = found[count_before..].last() {
            last = secret.clone();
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
