//! The rest of the reviewer's answer, worked into the review. An item that cites no changed line
//! is left out, and what ran wins over what the model supposes.

use localdost_domain::{
    BehaviorChange, Check, ExistingTest, GapReason, Question, Review, TestAtRisk, TestGap,
    steady_id,
};

use super::{
    Material,
    answer::{Findings, Place, ThingToTry, as_title, given, tidy},
    checks,
    citations::{self, Cited},
    claims,
};
use crate::rules::identity;

/// Of each sort, from one answer.
const MOST_ITEMS: usize = 8;

fn cite(place: &Place, material: &Material<'_>) -> Option<Cited> {
    let files = material.context.files;
    Some(citations::on_head(citations::resolve(place, files).ok()?, files))
}

fn id_of(prefix: &str, (file, citation): &Cited, material: &Material<'_>) -> String {
    steady_id(prefix, &[&identity(prefix, &material.context.files[*file], citation)])
}

fn head_line((file, citation): &Cited, material: &Material<'_>) -> u32 {
    let file = &material.context.files[*file];
    let edit = file.edits.iter().find(|it| (it.side, it.line) == (citation.side, citation.line));
    edit.map_or(citation.line, |edit| file.head_line(edit))
}

/// Only one that the file really declares.
fn existing_test(thing: &ThingToTry, material: &Material<'_>) -> Option<ExistingTest> {
    let (file, title) = (given(&thing.existing_file)?, given(&thing.existing_title)?);
    let tests = material.context.map?.facts(&file)?.tests;
    let test = tests.into_iter().find(|test| test.title.eq_ignore_ascii_case(&title))?;
    Some(ExistingTest { file, title: Some(test.title) })
}

/// Before the tests' results, which settle some of these.
pub(super) fn add_for_testers(found: &Findings, material: &Material<'_>, review: &mut Review) {
    for thing in found.things_to_try.iter().take(MOST_ITEMS) {
        let Some(cited) = cite(&thing.citation, material) else { continue };
        let (id, trial) = (id_of("check", &cited, material), claims::trial(&thing.how_to_try, ""));
        let repeats = review.checks.iter().filter(|check| check.id.starts_with(&id)).count();
        review.checks.push(Check {
            id: if repeats == 0 { id } else { format!("{id}-{}", repeats + 1) },
            title: trial.action,
            area: material.context.impact.files[cited.0].area.name.clone(),
            start_at: trial.start_at,
            steps: trial.steps,
            test_data: trial.test_data,
            expected: given(&thing.how_to_try.expected),
            on_purpose: false,
            risk_ids: Vec::new(),
            citation: Some(cited.1),
            existing_test: existing_test(thing, material),
            result: None,
        });
    }
    for text in found.questions.iter().take(MOST_ITEMS).filter_map(|text| given(text)) {
        if review.questions.iter().all(|question| question.text != text) {
            let id = steady_id("question", &[&text]);
            review.questions.push(Question { id, text, risk_ids: Vec::new() });
        }
    }
    for test in found.tests_at_risk.iter().take(MOST_ITEMS) {
        let cited =
            cite(&test.citation, material).filter(|_| checks::is_test_file(&test.file, material));
        let Some((_, citation)) = cited else { continue };
        let title = given(&test.title);
        let id = steady_id("test", &[&test.file, title.as_deref().unwrap_or_default()]);
        if review.tests_at_risk.iter().any(|known| known.id == id && known.needs_update) {
            continue;
        }
        review.tests_at_risk.retain(|known| known.id != id);
        review.tests_at_risk.push(TestAtRisk {
            id,
            file: test.file.clone(),
            title,
            reason: tidy(&test.reason),
            needs_update: test.needs_update,
            citation,
            result: None,
        });
    }
    for place in found.regression_scope.iter().take(MOST_ITEMS).filter_map(|it| given(it)) {
        if !review.regression_scope.iter().any(|known| known.eq_ignore_ascii_case(&place)) {
            review.regression_scope.push(place);
        }
    }
}

/// After the tests' results, which these must not repeat.
pub(super) fn add_beside_evidence(found: &Findings, material: &Material<'_>, review: &mut Review) {
    for gap in found.test_gaps.iter().take(MOST_ITEMS) {
        let Some((cited, case)) = cite(&gap.citation, material).zip(given(&gap.missing_case))
        else {
            continue;
        };
        review.test_gaps.push(TestGap {
            line: head_line(&cited, material),
            reason: GapReason::NoTest,
            area: material.context.impact.files[cited.0].area.name.clone(),
            detail: format!("By the model's reading: {case}"),
            path: cited.1.path,
        });
    }
    for change in found.behavior_changes.iter().take(MOST_ITEMS) {
        let Some(cited) = cite(&change.citation, material) else { continue };
        let (line, path) = (head_line(&cited, material), &cited.1.path);
        let known = &review.behavior_changes;
        let is_told = known.iter().any(|it| it.path == *path && it.line == line)
            || review.bugs.iter().any(|bug| bug.citations.contains(&cited.1));
        if !is_told && tidy(&change.before) != tidy(&change.after) {
            review.behavior_changes.push(BehaviorChange {
                id: id_of("change", &cited, material),
                title: as_title(&change.title),
                path: path.clone(),
                line,
                input: tidy(&change.input),
                before: tidy(&change.before),
                after: tidy(&change.after),
                shown: known.iter().filter(|it| it.shown).count() < localdost_proof::MOST_SHOWN,
                by_reading: true,
                ..BehaviorChange::default()
            });
        }
    }
}
