//! A run's report follows the marks: its bugs, its conclusion, its comment and its row in the list.

use std::collections::HashMap;

use localdost_domain::{
    Actor, Bug, Evidence, FileDiff, Mark, MarkKind, Result, Review, Run, RunSummary, TesterResult,
    Verdict,
};
use localdost_store::Ledger;

use super::{findings::Findings, history::Moment, merge, upgrade};
use crate::{
    github, inbox,
    reviews::{Prepared, REPORT_STEP},
};

/// What the marks add to one review.
struct Results {
    shown: Vec<TesterResult>,
    bugs: Vec<Bug>,
}

/// For a review that is about to be reported.
pub(crate) fn apply(ledger: &Ledger<'_>, review: &mut Review, prepared: &Prepared) -> Result<()> {
    let RunSummary { run_id, started_at, .. } = &prepared.recorder.summary;
    let marks = ledger.marks(&review.subject.pr().unwrap_or_else(|| run_id.to_owned()))?;
    if marks.is_empty() {
        return Ok(());
    }
    // A mark was made on the diffs as they are stored.
    let diffs = prepared.masked_diffs()?;
    let by_path: HashMap<&String, &FileDiff> =
        diffs.iter().map(|diff| (&diff.path, diff)).collect();
    let read_diffs = |paths: &[String]| {
        Ok(paths.iter().filter_map(|path| by_path.get(path).copied()).cloned().collect())
    };
    let results = results(&Findings::new(review, Box::new(read_diffs)), started_at, &marks)?;
    put_into(review, results);
    Ok(())
}

/// Brings each stored run that a mark on `marked` can show on up to date, and their drafts too.
pub(super) fn follow(ledger: &Ledger<'_>, marked: &Run, by: Actor) -> Result<()> {
    let marks = ledger.marks(&marked.pr())?;
    let mut pushes = ledger.runs_of_pr(&marked.pr())?;
    // Each check of the default branch is about other changes, and there is no end to them.
    if marked.review.subject.after_merge {
        pushes.retain(|push| push.head == marked.review.head);
    }
    if pushes.iter().all(|push| push.run_id != marked.run_id) {
        let position = pushes.partition_point(|push| push.started_at <= marked.started_at);
        pushes.insert(position, marked.summary());
    }
    let newest_of_dot: HashMap<_, _> =
        pushes.iter().map(|push| (&push.dot_id, &push.run_id)).collect();
    for push in &pushes {
        let Some(before) = ledger.run(&push.run_id)? else { continue };
        let Some(run) = revised(ledger, &before, &marks)? else { continue };
        ledger.revise_run(&run)?;
        let is_newest = *newest_of_dot[&push.dot_id] == run.run_id;
        inbox::after_marks(ledger, &before.review, &run, is_newest, by)?;
    }
    Ok(())
}

/// For a run that was just stored, as a mark may have come while its report was written.
pub(crate) fn catch_up(ledger: &Ledger<'_>, run: Run) -> Result<Run> {
    upgrade::anchor_orphans(ledger, &run)?;
    merge::carry_over_failures(ledger, &run)?;
    let Some(run) = revised(ledger, &run, &ledger.marks(&run.pr())?)? else { return Ok(run) };
    ledger.revise_run(&run)?;
    Ok(run)
}

/// `None` when the marks change nothing in it.
fn revised(ledger: &Ledger<'_>, before: &Run, marks: &[Mark]) -> Result<Option<Run>> {
    let results = results(&Findings::of_stored(ledger, before), &before.started_at, marks)?;
    if results.shown == before.review.tester_results {
        return Ok(None);
    }
    let mut run = before.clone();
    put_into(&mut run.review, results);
    let delivery = github::delivery(ledger, &run.review.subject, &run.run_id)?;
    let timed = run.steps.iter().take_while(|step| step.name != REPORT_STEP).count();
    run.report = localdost_report::render(&run.review, &run.steps[..timed], &delivery);
    run.readability = localdost_report::readability(&run.report.comment);
    Ok(Some(run))
}

fn results(findings: &Findings<'_>, started_at: &str, marks: &[Mark]) -> Result<Results> {
    let moment = Moment { started_at, head: findings.review.head.as_deref() };
    let mut results = Results { shown: Vec::new(), bugs: Vec::new() };
    for history in findings.histories(marks)? {
        let Some(mark) = history.known_at(moment).pop() else { continue };
        let (finding, try_again) = (history.finding, history.needs_another_try(mark));
        if mark.verdict.reports_a_bug() && !try_again {
            results.bugs.push(finding.bug(findings.review, mark, &findings.diffs(finding)?));
        }
        results.shown.push(TesterResult {
            finding_id: finding.id().to_owned(),
            title: finding.title().to_owned(),
            verdict: mark.verdict,
            note: mark.note.clone(),
            try_again,
        });
    }
    Ok(results)
}

fn put_into(review: &mut Review, results: Results) {
    review.tester_results = results.shown;
    review.bugs.retain(|bug| bug.evidence != Evidence::Tester);
    review.bugs.extend(results.bugs);
    for index in 0..review.behavior_changes.len() {
        let result = review.tester_result(&review.behavior_changes[index].id, MarkKind::Behavior);
        let is_intended = result.is_some_and(|result| result.verdict == Verdict::Intended);
        review.behavior_changes[index].intended = is_intended;
    }
    localdost_review::conclude(review);
}
