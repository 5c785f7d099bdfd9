//! The token formats of about a hundred services, as the `redact-secret` crate keeps them.

use std::{ops::Range, sync::LazyLock};

use redact_secret::{BuiltInRegistry, DefaultPolicy, DetectionSelection};

use super::{line_before, values::is_random};

const SHORTEST_TOKEN: usize = 20;
const LONGEST_TOKEN: usize = 2_000;
const LONGEST_LEAD: usize = 64;

static RULES: LazyLock<BuiltInRegistry> = LazyLock::new(|| {
    // Its general rules know nothing of a file's format, and would take code for a secret.
    let general = BuiltInRegistry::with_common_built_in().expect("its own rules are sound");
    BuiltInRegistry::with_built_in()
        .expect("its own rules are sound")
        .with_detection(&DetectionSelection::exclude(general.ids()))
        .expect("the general rules are among its own")
});

/// The rules are slow beside a search for literals, so they see only the long random words, each
/// with the few words before it, which may name its service.
pub(super) fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut scanned_to = 0;
    for word in long_words(text).filter(|word| is_random(&text[word.clone()])) {
        let lead = line_before(text, word.start).len().min(LONGEST_LEAD);
        let start = text.ceil_char_boundary(word.start - lead).max(scanned_to);
        // It fails only on an input of many megabytes.
        let findings = RULES.scan(&text[start..word.end], &DefaultPolicy).unwrap_or_default();
        let ranges = findings.iter().map(|finding| finding.range());
        let ranges = ranges.map(|range| start + range.start()..start + range.end());
        found.extend(ranges.filter(|range| range.start >= word.start));
        scanned_to = word.end;
    }
    found
}

fn long_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_token = |byte: &u8| {
        byte.is_ascii_alphanumeric()
            || matches!(byte, b'-' | b'_' | b'.' | b':' | b'+' | b'/' | b'=' | b'~')
    };
    let mut next_start = 0;
    text.as_bytes().split(move |byte| !is_in_token(byte)).filter_map(move |word| {
        let range = next_start..next_start + word.len();
        next_start = range.end + 1;
        (SHORTEST_TOKEN..=LONGEST_TOKEN).contains(&word.len()).then_some(range)
    })
}
