//! Line coverage from LCOV, Cobertura, JaCoCo, Clover and Go profiles.

mod clover;
mod cobertura;
mod go_profile;
mod jacoco;
mod lcov;
mod paths;

use localdost_domain::words::shorten;

pub use self::paths::{in_repo, in_repo_near};
use super::xml;
use crate::Coverage;

/// Separates the paths of a file that may lie below any of a report's source roots.
const OR: char = '\n';

/// Tells the format by the content. Look files up with [`in_repo`]. The error is a sentence that
/// says what is wrong, and where.
pub fn parse(bytes: &[u8]) -> Result<Coverage, String> {
    let text = xml::decode(bytes);
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };
    match text.trim_start() {
        "" => Err("The file is empty.".to_owned()),
        start if start.starts_with('<') => parse_xml(&text),
        start if start.starts_with("mode:") => go_profile::parse(&text),
        _ if text.lines().any(|line| line.trim_start().starts_with("SF:")) => lcov::parse(&text),
        _ => Err("The file is not LCOV, a Go profile, or the XML of Cobertura, JaCoCo or Clover."
            .to_owned()),
    }
}

/// Cobertura and Clover have the same root.
fn parse_xml(text: &str) -> Result<Coverage, String> {
    let mut names = xml::element_names(text);
    match (names.next().as_deref(), names.next().as_deref()) {
        (Some("report"), _) => jacoco::parse(text),
        (Some("coverage"), Some("project" | "testproject")) => clover::parse(text),
        _ => cobertura::parse(text),
    }
}

/// Adds the hits of `more`.
pub fn merge(coverage: &mut Coverage, more: Coverage) {
    for (path, lines) in more {
        let known = coverage.entry(path).or_default();
        for (line, hits) in lines {
            add(known.entry(line).or_default(), hits);
        }
    }
}

fn add(total: &mut u64, hits: u64) {
    *total = total.saturating_add(hits);
}

/// Some tools write a large count as `1.2e+07`, or let it overflow to below zero.
fn hits(text: &str) -> Option<u64> {
    let rounded = || text.trim().parse::<f64>().ok().filter(|it| it.is_finite());
    text.trim().parse().ok().or_else(|| Some(rounded()?.abs().ceil() as u64))
}

fn refuse(index: usize, line: &str, problem: &str) -> String {
    format!("Line {}: {:?} {problem}.", index + 1, shorten(line, 80))
}
