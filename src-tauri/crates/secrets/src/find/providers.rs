//! The token formats of about a hundred services, as the `redact-secret` crate keeps them.

use std::{ops::Range, sync::LazyLock};

use redact_secret::{BuiltInRegistry, DefaultPolicy, DetectionSelection};

use super::{line_before, range_of, values::is_random};

const SHORTEST_TOKEN: usize = 20;
const LONGEST_TOKEN: usize = 2_000;

static RULES: LazyLock<BuiltInRegistry> = LazyLock::new(|| {
    // Its general rules know nothing of a file's format, and would take code for a secret.
    let general = BuiltInRegistry::with_common_built_in().expect("its own rules are sound");
    BuiltInRegistry::with_built_in()
        .expect("its own rules are sound")
        .with_detection(&DetectionSelection::exclude(general.ids()))
        .expect("the general rules are among its own")
});

/// The rules are slow beside a search for literals, so they see only the long random words, each
/// with the start of its line.
pub(super) fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_in_token = |c: char| c.is_ascii_alphanumeric() || "-_.:+/=~".contains(c);
    let mut found = Vec::new();
    for word in text.split(|c| !is_in_token(c)) {
        if !(SHORTEST_TOKEN..=LONGEST_TOKEN).contains(&word.len()) || !is_random(word) {
            continue;
        }
        let word = range_of(text, word);
        let start = word.start - line_before(text, word.start).len();
        // It fails only on an input of many megabytes.
        let findings = RULES.scan(&text[start..word.end], &DefaultPolicy).unwrap_or_default();
        let ranges = findings.iter().map(|finding| finding.range());
        let ranges = ranges.map(|range| start + range.start()..start + range.end());
        found.extend(ranges.filter(|range| range.start >= word.start));
    }
    found
}
