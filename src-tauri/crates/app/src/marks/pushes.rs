//! The pushes of one change, and what came and went from one to the next.

use localdost_domain::{
    BehaviorChange, Bug, Conclusion, Evidence, MarkKind, Outcome, Result, Review, Run, RunSummary,
    TestResult, Verdict,
};
use localdost_store::Ledger;

use super::{finding::bug_id, findings::Findings, moment_of, sameness::Sameness};
use crate::{
    api::*,
    inbox::{Fate, Sighting},
};

/// How far back to look for a bug that the pushes since have not checked.
const MOST_PUSHES_BACK: usize = 5;

/// The oldest first, each with its newest run. `own` stands for its push.
pub(super) fn of(ledger: &Ledger<'_>, own: &Run) -> Result<Vec<Push>> {
    let summary = own.summary();
    // Each check of the default branch is about other changes.
    let mut runs =
        if own.review.subject.after_merge { Vec::new() } else { ledger.runs_of_pr(&own.pr())? };
    runs.retain(|run| run.run_id != own.run_id && has_same_base(run, &summary));
    runs.insert(runs.partition_point(|run| run.started_at <= own.started_at), summary);
    let is_ours = |run: &RunSummary| run.dot_id == own.review.subject.dot_id;
    let mut newest: Vec<RunSummary> = Vec::new();
    for run in runs {
        match newest.last_mut().filter(|last| last.head.is_some() && last.head == run.head) {
            Some(last) if last.run_id == own.run_id => {}
            // Another dot may test less, so its run stands for a push only where ours has none.
            Some(last) if is_ours(last) && !is_ours(&run) => {}
            Some(last) => *last = run,
            None => newest.push(run),
        }
    }
    let push = |(run, number): (RunSummary, u32)| {
        let RunSummary { run_id, head, started_at, result, conclusion, .. } = run;
        Push { number, run_id, head, started_at, result, conclusion }
    };
    Ok(newest.into_iter().zip(1..).map(push).collect())
}

/// Against another base, a branch is another change.
fn has_same_base(one: &RunSummary, other: &RunSummary) -> bool {
    if one.base.is_some() && one.base == other.base {
        return true;
    }
    let (Some(one), Some(other)) = (one.base_name.as_deref(), other.base_name.as_deref()) else {
        return false;
    };
    let is_remotes =
        |long: &str, short: &str| long.split_once('/').is_some_and(|(_, name)| name == short);
    // `HEAD~1` names another commit after each push.
    let is_branch = !one.contains(['~', '^', '@']);
    is_branch && (one == other || is_remotes(one, other) || is_remotes(other, one))
}

/// `None` on the first push.
pub(super) fn since(ledger: &Ledger<'_>, run: &Run, pushes: &[Push]) -> Result<Option<Since>> {
    let own = pushes.iter().position(|push| push.run_id == run.run_id).unwrap_or_default();
    let recent = &pushes[own.saturating_sub(MOST_PUSHES_BACK)..own];
    let first_failure = recent.iter().position(|push| push.conclusion == Some(Conclusion::Failure));
    let oldest = first_failure.unwrap_or(recent.len().saturating_sub(1));
    // The newest first, back to one that checked everything.
    let mut earlier: Vec<Run> = Vec::new();
    for push in recent[oldest..].iter().rev() {
        earlier.extend(ledger.run(&push.run_id)?);
        if earlier.last().is_some_and(|run| leaves_no_doubt(&run.review)) {
            break;
        }
    }
    let Some(previous) = earlier.first() else { return Ok(None) };
    let mut since = Since { previous_run_id: previous.run_id.clone(), ..Since::default() };
    compare_bugs(&earlier, &run.review, &mut since);
    compare_testers_bugs(ledger, previous, run, &mut since)?;
    let same =
        Sameness::of(Findings::of_stored(ledger, previous), Findings::of_stored(ledger, run))?;
    compare_others(&previous.review, &run.review, &same, &mut since);
    Ok(Some(since))
}

fn leaves_no_doubt(review: &Review) -> bool {
    let hides_a_test = review.behavior_changes.iter().any(|change| change.test_id.is_some());
    // A file that did not load says nothing of its tests.
    let is_run = |test: &TestResult| {
        test.stands_for.is_none() && matches!(test.outcome, Outcome::Passed | Outcome::Failed)
    };
    !review.tests.is_empty()
        && review.tests.iter().all(is_run)
        && review.ran_every_test()
        && !hides_a_test
}

fn named(kind: FindingKind, id: &str, title: &str) -> FindingRef {
    FindingRef { id: id.to_owned(), kind, title: title.to_owned() }
}

/// Those that a test or a reproducer shows. One that was found by reading is listed as its risk.
fn run_bugs(review: &Review) -> impl Iterator<Item = &Bug> {
    review.bugs.iter().filter(|bug| matches!(bug.evidence, Evidence::Test | Evidence::Reproducer))
}

fn compare_bugs(earlier: &[Run], now: &Review, since: &mut Since) {
    let mut open: Vec<(&Bug, Sighting)> = Vec::new();
    for review in earlier.iter().rev().map(|run| &run.review) {
        open.retain(|(bug, seen)| {
            shown_by(review, bug, seen).is_none() && !seen.fate(review).is_fixed()
        });
        open.extend(run_bugs(review).map(|bug| (bug, Sighting::of_bug(bug, review))));
    }
    let still_shown: Vec<Option<&Bug>> =
        open.iter().map(|(bug, seen)| shown_by(now, bug, seen)).collect();
    for bug in run_bugs(now) {
        let is_old = still_shown.iter().flatten().any(|shown| shown.id == bug.id);
        let list = if is_old { &mut since.still_open } else { &mut since.new };
        list.push(named(FindingKind::Bug, &bug.id, &bug.title));
    }
    for ((bug, seen), _) in open.iter().zip(&still_shown).filter(|(_, shown)| shown.is_none()) {
        let list = match seen.fate(now) {
            Fate::StillFails => &mut since.still_open,
            fate if fate.is_fixed() => &mut since.fixed,
            _ => &mut since.not_checked,
        };
        list.push(named(FindingKind::Bug, &bug.id, &bug.title));
    }
}

/// The bug of `review` that is `old` again.
fn shown_by<'r>(review: &'r Review, old: &Bug, seen: &Sighting) -> Option<&'r Bug> {
    run_bugs(review).find(|new| new.id == old.id || seen.is_seen_again(new, review))
}

/// Only another try by hand shows that a failure by hand is fixed.
fn compare_testers_bugs(
    ledger: &Ledger<'_>,
    previous: &Run,
    run: &Run,
    since: &mut Since,
) -> Result<()> {
    let mut failures = ledger.marks(&run.pr())?;
    failures.retain(|mark| mark.verdict.kind() == MarkKind::ByHand);
    let now = Findings::of_stored(ledger, run);
    for before in Findings::of_stored(ledger, previous).histories(&failures)? {
        let shown = before.known_at(moment_of(previous)).pop();
        if shown.is_none_or(|mark| mark.verdict != Verdict::Fail) {
            continue;
        }
        let located = now.locate(MarkKind::ByHand, &[&before.anchor])?.remove(0);
        let result = located
            .and_then(|(finding, _)| run.review.tester_result(finding.id(), MarkKind::ByHand));
        let list = match result.filter(|result| !result.try_again).map(|result| result.verdict) {
            Some(Verdict::Pass) => &mut since.fixed,
            Some(Verdict::Fail) => &mut since.still_open,
            _ => &mut since.not_checked,
        };
        list.push(named(FindingKind::Bug, &bug_id(before.finding.id()), before.finding.title()));
    }
    Ok(())
}

fn compare_others(before: &Review, now: &Review, same: &Sameness<'_>, since: &mut Since) {
    for finding in others(now) {
        let list = if same.was_there(&finding.id) { &mut since.still_open } else { &mut since.new };
        list.push(finding);
    }
    for finding in others(before).into_iter().filter(|finding| !same.is_still_there(&finding.id)) {
        let change = before.behavior_changes.iter().find(|change| change.id == finding.id);
        let was_checked = match (read_at(before, &finding.id), change) {
            (Some(path), _) => now.has_judged(path),
            (None, Some(change)) if change.is_probed() => now.has_probed(&change.path),
            (None, Some(change)) => old_test_has_run(change, now),
            (None, None) => !rules_did_not_look(before, now, &finding.id),
        };
        let is_fixed = was_checked && !may_be_elsewhere(before, now, &finding.id);
        let list = if is_fixed { &mut since.fixed } else { &mut since.not_checked };
        list.push(finding);
    }
}

fn others(review: &Review) -> Vec<FindingRef> {
    let changes = review.behavior_changes.iter().filter(|change| change.shown);
    let changes =
        changes.map(|change| named(FindingKind::BehaviorChange, &change.id, &change.title));
    let risks = review.shown_risks().map(|risk| named(FindingKind::Risk, &risk.id, &risk.title));
    changes.chain(risks).collect()
}

fn old_test_has_run(change: &BehaviorChange, now: &Review) -> bool {
    let has_failed = now
        .tests
        .iter()
        .any(|test| Some(&test.id) == change.test_id.as_ref() && test.outcome == Outcome::Failed);
    !now.tests.is_empty() && !now.some_tests_did_not_run() && !now.is_under_way() && !has_failed
}

/// Its file has left the change. On another base it may have been merged, and uncommitted work
/// may have been put aside.
fn may_be_elsewhere(before: &Review, now: &Review, id: &str) -> bool {
    let risk = before.risks.iter().find(|risk| risk.id == id);
    let change = before.behavior_changes.iter().find(|change| change.id == id);
    let path = risk.map(|risk| &risk.citations[0].path).or(change.map(|change| &change.path));
    let has_left = now.files.iter().all(|file| Some(&file.stat.path) != path);
    has_left && (before.base != now.base || now.head.is_none())
}

fn rules_did_not_look(before: &Review, now: &Review, id: &str) -> bool {
    before.risks.iter().find(|it| it.id == id).is_some_and(|risk| {
        let mut own = now.files.iter().filter(|file| file.stat.path == risk.citations[0].path);
        !now.options.enabled || own.any(|file| file.stat.is_unread())
    })
}

/// The file of a finding that only a model can see again.
fn read_at<'a>(review: &'a Review, id: &str) -> Option<&'a str> {
    let risk = review.risks.iter().find(|it| it.id == id && it.by_model);
    let change = || review.behavior_changes.iter().find(|it| it.id == id && it.by_reading);
    risk.map(|it| it.citations[0].path.as_str()).or_else(|| Some(&change()?.path))
}
