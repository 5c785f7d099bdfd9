//! The table in which an explorer answers.

use localdost_domain::{CodePlace, Severity};
use serde::{Deserialize, Serialize};

pub(super) const HEADER: &str = "[CANDIDATE] | candidate_id | lane | severity | category | file:line | claim | evidence_summary | impact_context | confidence";
const TAG: &str = "[CANDIDATE]";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Row {
    pub lane: String,
    /// It cites a line that its explorer was not shown.
    pub is_unseen: bool,
    pub severity: Severity,
    pub category: String,
    pub place: CodePlace,
    pub claim: String,
    pub evidence: String,
    pub impact: String,
}

/// `\|` is a bar inside a cell, and so is `||`.
fn cells(line: &str) -> Vec<String> {
    let line = line
        .trim()
        .trim_start_matches('|')
        .replace('\0', "")
        .replace("\\|", "\0")
        .replace("||", "\0\0");
    line.trim_end_matches('|').split('|').map(|it| it.trim().replace('\0', "|")).collect()
}

/// A header with no rows is a clean lane. Anything without the header is a failed one.
pub(super) fn parse(lines: &[String], lane: &str) -> Result<Vec<Row>, String> {
    let is_rule = |line: &str| line.chars().all(|c| "|-: \t".contains(c));
    let mut lines = lines.iter().flat_map(|it| it.lines()).filter(|it| !is_rule(it));
    if lines.next().map(|it| cells(&it.to_lowercase())) != Some(cells(&HEADER.to_lowercase())) {
        return Err(format!("The first row must be the header: {HEADER}"));
    }
    let numbered = |(line, number): (&str, u32)| {
        row(line, lane).map_err(|it| format!("Row {number} after the header {it}."))
    };
    lines.zip(1..).map(numbered).collect()
}

fn row(line: &str, lane: &str) -> Result<Row, &'static str> {
    let [tag, _, _, severity, category, place, claim, evidence, impact, confidence] =
        <[String; 10]>::try_from(cells(line))
            .map_err(|_| "does not have 10 cells. Write a bar inside a cell as \\|")?;
    let place = place.trim_matches(['`', '"']).rsplit_once(':').and_then(|(path, lines)| {
        Some(CodePlace::at(path.trim_matches('"'), lines.split('-').next()?.trim().parse().ok()?))
    });
    let confidence = confidence.to_lowercase();
    if !tag.eq_ignore_ascii_case(TAG) || claim.is_empty() {
        return Err("must start with [CANDIDATE], and have a claim");
    } else if !["low", "medium", "high"].contains(&&*confidence) {
        return Err("has a confidence other than LOW, MEDIUM or HIGH");
    }
    Ok(Row {
        lane: lane.to_owned(),
        is_unseen: false,
        severity: severity
            .parse()
            .map_err(|_| "has a severity other than INFO, LOW, MEDIUM, HIGH or CRITICAL")?,
        place: place.ok_or("has no place in the form file:line")?,
        category,
        claim,
        evidence,
        impact,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_claim_with_bars_comes_back_whole(claim in "[a-zé][a-z|: ]{0,20}[a-z|]", line in 1..9999_u32) {
            let row = format!("{TAG} | C-1 | X | HIGH | bug | a:b.js:{line} | {} | e | i | LOW", claim.replace('|', "\\|"));
            let rows = parse(&[HEADER.to_owned(), row], "X").unwrap();
            prop_assert_eq!((&rows[0].claim, &rows[0].place), (&claim, &CodePlace::at("a:b.js", line)));
        }

        #[test]
        fn no_other_text_reads_as_a_clean_lane(text in "\\PC{0,60}") {
            prop_assert!(parse(&[text], "X").is_err());
        }
    }
}
