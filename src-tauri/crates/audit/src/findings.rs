//! What each protocol does to a finding before it is shown.

use std::collections::HashMap;

use localdost_domain::{AuditFinding, CodePlace, DiffLine, Snapshot, steady_id, words::shorten};
use localdost_model::quote;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const EXCERPT_REACH: u32 = 6;
const LONGEST_EXCERPT: u32 = 40;
/// Begins each text that the mock model writes.
pub(crate) const MOCK: &str = "[mock]";

/// The work that a fix takes.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub(crate) enum Effort {
    /// A few lines.
    S,
    /// Up to a day.
    M,
    /// More.
    L,
}

pub(crate) fn excerpt(files: &dyn Snapshot, place: &CodePlace) -> Vec<DiffLine> {
    let text = files.read(&place.path).ok().flatten().unwrap_or_default();
    let first = place.line.saturating_sub(EXCERPT_REACH).max(1);
    let last =
        place.end_line.saturating_add(EXCERPT_REACH).min(first.saturating_add(LONGEST_EXCERPT));
    let lines = (1..=last).zip(text.lines()).skip(first as usize - 1);
    lines
        .map(|(at, it)| DiffLine { old: Some(at), new: Some(at), text: shorten(it, 300) })
        .collect()
}

/// Whether a category or a reviewer's name is about attacks.
pub(crate) fn names_security(text: &str) -> bool {
    const STARTS: [&str; 14] = [
        "secur",
        "insecur",
        "vulnerab",
        "inject",
        "xss",
        "csrf",
        "ssrf",
        "idor",
        "secret",
        "credential",
        "traversal",
        "authent",
        "authori",
        "authz",
    ];
    let mut parts = localdost_domain::words::parts(text).map(str::to_lowercase);
    parts.any(|part| part == "auth" || STARTS.iter().any(|it| part.starts_with(it)))
}

/// The text of one line of an excerpt, without its indent. `None` for one that says nothing.
pub(crate) fn cited_text(excerpt: &[DiffLine], line: u32) -> Option<&str> {
    let text = excerpt.iter().find(|it| it.new == Some(line))?.text.trim();
    text.contains(char::is_alphanumeric).then_some(text)
}

/// The code around a place, for a model that judges a finding.
pub(crate) fn quoted_code(files: &dyn Snapshot, place: &CodePlace, room: usize) -> String {
    let text = files.read(&place.path).ok().flatten().unwrap_or_default();
    let around = |reach: u32| {
        quote::lines(&text, place.line.saturating_sub(reach), place.end_line.saturating_add(reach))
    };
    let widest = [150, 60, 25, 8].into_iter().map(around).find(|it| it.len() <= room);
    let lines = widest.unwrap_or_else(|| quote::within(around(0), room));
    format!("Code of {}:\n\n{lines}\n", quote::name(&place.path))
}

/// Gives each its key, from its lane and its code and never from its wording or its line number.
pub(crate) fn with_keys(mut findings: Vec<AuditFinding>) -> Vec<AuditFinding> {
    let mut seen = HashMap::new();
    for finding in &mut findings {
        let place = finding.places.first();
        // With its neighbours, as one line may stand in a file several times.
        let is_near =
            |it: &&DiffLine| it.new.zip(place).is_some_and(|(at, it)| at.abs_diff(it.line) <= 1);
        let near: Vec<&str> =
            finding.excerpt.iter().filter(is_near).map(|it| it.text.trim()).collect();
        let code = if near.is_empty() { &finding.title } else { &near.join("\n") };
        let lane = finding.lanes.first().map_or("", String::as_str);
        let base = [lane, place.map_or("", |it| &it.path), code].join("\0");
        let repeat = seen.entry(base.clone()).and_modify(|it| *it += 1).or_insert(0);
        finding.key = steady_id("finding", &[&base, &repeat.to_string()]);
        if finding.dedup_key.is_empty() {
            finding.dedup_key = finding.key.clone();
        }
    }
    findings
}

/// Lower-case words joined by dashes.
pub(crate) fn slug(text: &str, most_words: usize) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    let words = words.take(most_words).map(|it| it.chars().take(24).collect::<String>());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// A model's number, held between 0 and 1.
pub(crate) fn share(number: f64) -> f64 {
    if number.is_nan() { 0.0 } else { number.clamp(0.0, 1.0) }
}
