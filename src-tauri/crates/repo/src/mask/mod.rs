//! Hides secrets. One pass looks for a few literals, and only a hit is looked at more closely.

mod assigned;
mod private_keys;
mod tokens;

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use localdost_domain::MASK;

/// Given the text and where its literal was found, says where the secret is, if there is one.
type Finder = fn(&str, Range<usize>) -> Option<Range<usize>>;

/// The most text that is read to judge a hit, which keeps a huge line from taking quadratic time.
const WINDOW: usize = 256;

static LITERALS: LazyLock<(AhoCorasick, Vec<Finder>)> = LazyLock::new(|| {
    let others: [(&str, Finder); 6] = [
        ("eyJ", tokens::web_token),
        ("://", tokens::url_password),
        ("bearer ", tokens::credentials),
        ("basic ", tokens::credentials),
        ("hooks.slack.com/services/", tokens::rest_of_url),
        ("key-----", private_keys::on_one_line),
    ];
    let (literals, finders): (Vec<&str>, Vec<Finder>) = tokens::prefixes()
        .map(|prefix| (prefix, tokens::prefixed as Finder))
        .chain(assigned::NAME_HINTS.map(|hint| (hint, assigned::value as Finder)))
        .chain(others)
        .unzip();
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .build(literals)
        .expect("a few short literals are far below the searcher's limits");
    (searcher, finders)
});

/// Replaces what looks like a secret with [`MASK`]. Every line keeps its number.
pub fn mask(text: &str) -> Cow<'_, str> {
    let (searcher, finders) = &*LITERALS;
    let mut secrets = private_keys::lines(text);
    let mut masked_to = 0;
    for hit in searcher.find_overlapping_iter(text) {
        if hit.end() > masked_to
            && let Some(secret) = finders[hit.pattern().as_usize()](text, hit.range())
        {
            masked_to = masked_to.max(secret.end);
            secrets.push(secret);
        }
    }
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if secret.start >= done {
            masked.push_str(&text[done..secret.start]);
            masked.push_str(MASK);
        }
        done = done.max(secret.end);
    }
    masked.push_str(&text[done..]);
    Cow::Owned(masked)
}

/// The longest start of `text` whose characters all pass.
fn run(text: &str, passes: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !passes(c)).unwrap_or(text.len())]
}

fn window(text: &str) -> &str {
    &text[..text.floor_char_boundary(WINDOW)]
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn has_both_cases(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_lowercase())
        && text.contains(|c: char| c.is_ascii_uppercase())
}

/// A template's slot, or words that tell the reader to put a secret here.
fn is_placeholder(value: &str) -> bool {
    const MARKS: [&str; 13] = [
        "${",
        "#{",
        "{{",
        "$(",
        "xxx",
        "***",
        "...",
        "your",
        "changeme",
        "change_me",
        "change-me",
        "placeholder",
        "redacted",
    ];
    let lower = value.to_ascii_lowercase();
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|name| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_%()->".contains(c))
    });
    is_variable
        || value.starts_with(['<', '{', '['])
        || MARKS.iter().any(|mark| lower.contains(mark))
}
