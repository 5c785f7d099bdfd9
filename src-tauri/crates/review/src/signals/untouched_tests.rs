//! Product code changed and its tests did not, or it has none. Either way, no test was written
//! with this change in mind.

use std::collections::{BTreeSet, HashSet};

use localdost_codemap::{CodeMap, FileFacts};
use localdost_domain::{Citation, GapReason, Kind, Side, TestAtRisk, TestGap, steady_id};

use crate::{
    edits::{Edit, EditedFile},
    impact::edited_tests,
    lead::{Context, Lead},
};

const MOST_TESTS_AT_RISK: usize = 30;
const MOST_TESTS_IN_A_FILE: usize = 3;

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let touched = edited_tests(context.files);
    let files = context.files.iter().zip(&context.impact.files);
    let lead = |(file, impact): (&EditedFile<'_>, &crate::impact::FileImpact)| {
        let edit = first_edit(file)?;
        let detail = match &impact.tests {
            Some(tests) if tests.is_empty() => format!("No test reaches {}.", file.path()),
            Some(_) if impact.has_edited_test => return None,
            None if !touched.is_empty() => return None,
            _ => format!("{} changed, and no test of it did.", file.path()),
        };
        Some(Lead::new("signal:untouched_tests", Kind::Test, vec![file.cite(edit)], detail))
    };
    files.filter_map(lead).collect()
}

fn first_edit<'a>(file: &'a EditedFile<'_>) -> Option<&'a Edit> {
    let edits = file.product_edits().filter(|_| !file.is_deleted());
    edits.clone().find(|edit| edit.side == Side::New).or_else(|| edits.clone().next())
}

pub(crate) fn gaps(context: &Context<'_>) -> Vec<TestGap> {
    let files = context.files.iter().zip(&context.impact.files);
    let untested =
        files.filter(|(_, impact)| impact.tests.as_ref().is_some_and(BTreeSet::is_empty));
    let gaps = untested.filter_map(|(file, impact)| {
        Some(TestGap {
            path: file.path().to_owned(),
            line: file.head_line(first_edit(file)?),
            reason: GapReason::NoTest,
            area: impact.area.name.clone(),
            detail: "No test imports this code, or visits an address or a control of it."
                .to_owned(),
        })
    });
    gaps.collect()
}

/// First the tests that use something that is gone, then those that call what changed.
pub(crate) fn tests_at_risk(context: &Context<'_>, leads: &[Lead]) -> Vec<TestAtRisk> {
    let Some(map) = context.map else { return Vec::new() };
    let mut found = Vec::new();
    for lead in leads {
        let reason = match lead.kind {
            Kind::RouteChanged => "It uses an address that this change removes.",
            _ => "It looks for something that this change takes off the screen.",
        };
        for (test_file, line) in lead.stale_tests.iter().take(MOST_TESTS_AT_RISK) {
            let title = map.facts(test_file).and_then(|it| Some(it.test_at(*line)?.title.clone()));
            let test = at_risk(test_file, title, reason, &lead.citations[0]);
            found.push(TestAtRisk { needs_update: true, ..test });
        }
    }
    let touched = edited_tests(context.files);
    for (file, impact) in context.files.iter().zip(&context.impact.files) {
        let untouched = impact.near_tests.iter().filter(|it| !touched.contains(it.as_str()));
        for test_file in untouched.take(MOST_TESTS_AT_RISK.saturating_sub(found.len())) {
            found.extend(tests_of_edits(file, test_file, map));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|test| seen.insert(test.id.clone()));
    found
}

fn tests_of_edits(file: &EditedFile<'_>, test_file: &str, map: &CodeMap<'_>) -> Vec<TestAtRisk> {
    let facts: FileFacts = map.facts(test_file).unwrap_or_default();
    let mut found: Vec<TestAtRisk> = Vec::new();
    let mut edits: Vec<&Edit> = file.product_edits().collect();
    edits.sort_by_key(|edit| (file.symbol_name(edit), edit.side));
    edits.dedup_by_key(|edit| file.symbol_name(edit));
    for edit in edits {
        let Some(symbol) = file.symbol_name(edit) else { continue };
        let calls = facts.calls.iter().filter(|call| call.name == symbol);
        let reason = format!("It calls {symbol}, which this change edits.");
        let tests = calls.filter_map(|call| facts.test_at(call.line));
        found.extend(
            tests.map(|it| at_risk(test_file, Some(it.title.clone()), &reason, &file.cite(edit))),
        );
    }
    found.dedup_by(|a, b| a.id == b.id);
    found.truncate(MOST_TESTS_IN_A_FILE);
    if let (true, Some(edit)) = (found.is_empty(), first_edit(file)) {
        found.push(at_risk(
            test_file,
            None,
            "It tests code that this change edits.",
            &file.cite(edit),
        ));
    }
    found
}

fn at_risk(file: &str, title: Option<String>, reason: &str, citation: &Citation) -> TestAtRisk {
    TestAtRisk {
        id: steady_id("test", &[file, title.as_deref().unwrap_or_default()]),
        file: file.to_owned(),
        title,
        reason: reason.to_owned(),
        needs_update: false,
        citation: citation.clone(),
        result: None,
    }
}
