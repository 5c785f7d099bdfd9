//! The parts of Details that list what the review found.

use std::{cmp::Reverse, collections::BTreeMap};

use localdost_domain::{Evidence, GapReason, Review, RiskStatus, words::count};

use super::{Part, cited, code, few, fields, prose, snippet};
use crate::{location, probes, sections::NOT_REPRODUCED, tester, wording::with_full_stop};

pub(super) fn title(text: &str, id: &str) -> String {
    match prose(text) {
        text if text.is_empty() => format!("{}\n\n", code(id)),
        text => format!("**{text}** ({})\n\n", code(id)),
    }
}

fn steps(steps: &[String]) -> String {
    let numbered: Vec<String> =
        steps.iter().zip(1..=12).map(|(step, at)| format!("({at}) {}", prose(step))).collect();
    match steps.len() - numbered.len() {
        0 => numbered.join(" "),
        rest => format!("{} And {rest} more.", numbered.join(" ")),
    }
}

fn optional(text: Option<&String>) -> String {
    text.map(|text| prose(text)).unwrap_or_default()
}

pub fn bugs(review: &Review) -> Option<Part> {
    Part::blocks("Bugs", review.counted_bugs(), |bug| {
        let evidence = match bug.evidence {
            Evidence::Test => "a failed test",
            Evidence::Reproducer => "a reproducer",
            Evidence::Reading => "reading the code, not reproduced",
            Evidence::Tester => "a tester",
        };
        let fields = fields([
            ("Severity", bug.severity.to_string()),
            ("Where", bug.cause.as_deref().map_or_else(|| few(&bug.citations, cited), code)),
            ("Steps", steps(&bug.steps)),
            ("Expected", prose(&bug.expected)),
            ("What happened", prose(tester::what_happened(bug))),
            ("Evidence", evidence.to_owned()),
        ]);
        let output = snippet("text", bug.output.lines().map(str::to_owned));
        [title(&bug.title, &bug.id), fields, output].concat()
    })
}

pub fn tester_results(review: &Review) -> Option<Part> {
    let mut results: Vec<_> = review.tester_results.iter().collect();
    results.sort_by_key(|result| !result.verdict.reports_a_bug());
    Part::blocks("A tester's results", results, tester::entry)
}

pub fn risks(review: &Review) -> Option<Part> {
    Part::blocks("Risks to test", review.shown_risks(), |risk| {
        let status = match risk.status {
            RiskStatus::Unverified => "not verified",
            RiskStatus::Confirmed => "confirmed",
            RiskStatus::Uncertain => "uncertain",
            RiskStatus::Refuted => "refuted",
        };
        let blocking = if risk.blocking { ", fails the check" } else { "" };
        let rating =
            format!("{}, confidence {:.2}, {status}{blocking}", risk.severity, risk.confidence);
        let fields = fields([
            ("Severity", rating),
            ("Where", format!("{} in {}", few(&risk.citations, cited), prose(&risk.area))),
            ("Why", prose(&risk.why)),
            ("Failing input", optional(risk.failing_input.as_ref())),
            ("User impact", prose(&risk.user_impact)),
            ("Expected", optional(risk.expected.as_ref())),
            ("Verifier", optional(risk.verifier_reason.as_ref())),
            (
                "Evidence",
                review.bug_of(risk).map(|_| NOT_REPRODUCED.to_owned()).unwrap_or_default(),
            ),
            (
                "Behavior changes on its lines",
                few(&Vec::from_iter(probes::changes_of(review, risk)), |it| code(&it.input)),
            ),
            ("Source", code(&risk.source)),
        ]);
        let excerpt = snippet("diff", risk.excerpt.iter().map(location::diff_line));
        [title(&risk.title, &risk.id), fields, excerpt].concat()
    })
}

/// Each distinct reason with how often it occurs, the most common first.
fn tally<'a>(reasons: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    reasons.for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts
}

pub fn hidden_risks(review: &Review) -> Option<Part> {
    let hidden = review.risks.iter().filter(|risk| !risk.shown);
    let reasons = hidden.map(|risk| risk.hidden_reason.as_deref().unwrap_or("No reason recorded"));
    Part::list("Hidden risks", tally(reasons), |(reason, risks)| {
        format!("{}: {}", count(risks, "risk"), prose(reason))
    })
}

pub fn dropped_signals(review: &Review) -> Option<Part> {
    let reasons = review.signals.iter().filter_map(|signal| signal.dropped.as_deref());
    Part::list("Dropped signals", tally(reasons), |(reason, _)| {
        let signals: Vec<_> =
            review.signals.iter().filter(|it| it.dropped.as_deref() == Some(reason)).collect();
        let places = few(&signals, |signal| {
            format!("{} at {}", code(&signal.source), cited(&signal.citation))
        });
        format!("{}: {} ({places})", count(signals.len(), "signal"), prose(reason))
    })
}

pub fn questions(review: &Review) -> Option<Part> {
    Part::list("Questions", &review.questions, |question| {
        format!("{} ({})", prose(&question.text), code(&question.id))
    })
}

pub fn open_checks(review: &Review) -> Option<Part> {
    let open = review.checks.iter().filter(|check| !check.is_task() && check.result.is_none());
    Part::list("Open checks with no steps", open, |check| {
        format!("{} ({})", prose(&check.title), code(&check.id))
    })
}

pub fn settled_checks(review: &Review) -> Option<Part> {
    let settled = review.checks.iter().filter_map(|check| Some((check, check.result.as_ref()?)));
    Part::list("Checks that the tests settled", settled, |(check, result)| {
        let outcome = if result.passed { "Passed" } else { "Failed" };
        format!("{outcome}: {} ({}). {}", prose(&check.title), code(&check.id), prose(&result.note))
    })
}

pub fn checks(review: &Review) -> Option<Part> {
    Part::blocks("Checks in full", review.checks.iter().filter(|check| check.is_task()), |check| {
        let fields = fields([
            ("Area", prose(&check.area)),
            ("Start at", optional(check.start_at.as_ref())),
            ("Steps", steps(&check.steps)),
            ("Test data", optional(check.test_data.as_ref())),
            ("Expected", optional(check.expected.as_ref())),
            ("For", few(&check.risk_ids, |id| code(id))),
        ]);
        title(&check.title, &check.id) + &fields
    })
}

pub fn tests_at_risk(review: &Review) -> Option<Part> {
    let mut tests: Vec<_> = review.tests_at_risk.iter().filter(|it| it.is_open()).collect();
    tests.sort_by_key(|test| !test.needs_update);
    Part::list("Tests that the change may break", tests, |test| {
        let name = test.title.as_ref().map(|title| format!(", \"{}\"", prose(title)));
        format!(
            "{}{}{}: {} See {}.",
            code(&test.file),
            name.unwrap_or_default(),
            if test.needs_update { " (needs an update)" } else { "" },
            prose(&with_full_stop(&test.reason)),
            cited(&test.citation),
        )
    })
}

pub fn test_gaps(review: &Review) -> Option<Part> {
    Part::list("Test gaps to close", &review.test_gaps, |gap| {
        let reason = match gap.reason {
            GapReason::NoTest => "no test",
            GapReason::Uncovered => "not covered",
            GapReason::MutantSurvived => "a mutant survived",
        };
        let place = code(&format!("{}:{}", gap.path, gap.line));
        format!("{place} ({reason}): {}", prose(&gap.detail))
    })
}
