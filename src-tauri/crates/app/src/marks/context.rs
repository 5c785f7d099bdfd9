//! A run among the pushes of its PR, with the marks and drafts that bear on it.

use localdost_domain::{
    Bug, Evidence, Mark, Result, Review, Risk, RiskStatus, Run, RunSummary, Verdict,
};

use super::{finding::Finding, memory};
use crate::{
    App,
    api::*,
    inbox::{Fate, fate},
};

impl App {
    pub fn run_context(&self, RunRef { run_id }: RunRef) -> Result<RunContext> {
        let run = self.run(&run_id)?;
        let (subject, pr) = (&run.review.subject, run.pr());
        let (dot, runs, marks, drafts) = self.store.view(|ledger| {
            let dot = subject.dot_id.as_deref().map(|id| ledger.dot(id)).transpose()?.flatten();
            // Each check of the default branch is about other changes.
            let runs = if subject.after_merge { Vec::new() } else { ledger.runs_of_pr(&pr)? };
            Ok((
                dot,
                runs,
                ledger.marks(&pr)?,
                ledger.drafts_of_repo(subject.repo_path.as_deref())?,
            ))
        })?;
        let pushes = pushes(runs, &run);
        let own = pushes.iter().position(|push| push.run_id == run.run_id).unwrap_or_default();
        let previous = own.checked_sub(1).map(|at| self.run(&pushes[at].run_id)).transpose()?;

        let mut shown = Vec::new();
        for mark in
            marks.iter().filter(|it| shown_on(&run, &marks, &it.finding_id, it.verdict) == Some(it))
        {
            let Ok(finding) = Finding::find(&run, &mark.finding_id, mark.verdict) else { continue };
            let diffs = self.store.diffs(&run.run_id, &finding.paths(&run))?;
            let has_changed = mark.verdict != Verdict::NotARisk
                && finding.fingerprint(&diffs) != mark.fingerprint;
            let push = pushes
                .iter()
                .find(|it| it.run_id == mark.run_id || (it.head.is_some() && it.head == mark.head));
            let from_push = push.filter(|push| push.run_id != run.run_id).map(|push| push.number);
            // What was said of other values says nothing of these.
            if !has_changed || mark.verdict.is_by_hand() {
                shown.push(MarkOnRun { mark: mark.clone(), from_push, try_again: has_changed });
            }
        }
        let own = drafts.iter().filter(|it| it.pr == pr || it.merged_into.as_ref() == Some(&pr));
        let links = own.flat_map(|draft| {
            let link = |id: &String| DraftLink {
                finding_id: id.clone(),
                draft_id: draft.id.clone(),
                state: draft.state,
            };
            draft.finding_ids.iter().map(link)
        });
        Ok(RunContext {
            dot_name: dot.map(|dot| dot.settings.name),
            since: previous.map(|previous| since(&previous, &run.review)),
            pushes,
            marks: shown,
            drafts: links.collect(),
            memory: self.store.view(|ledger| memory::recall(ledger, &run))?,
        })
    }
}

/// A result by hand is about one commit, so it shows on that push and on later ones only.
pub(super) fn shown_on<'a>(
    run: &Run,
    marks: &'a [Mark],
    finding_id: &str,
    like: Verdict,
) -> Option<&'a Mark> {
    let mut own =
        marks.iter().filter(|it| it.finding_id == finding_id && it.verdict.answers_like(like));
    let is_same_commit = |mark: &Mark| mark.head.is_some() && mark.head == run.review.head;
    if !like.is_by_hand() {
        return own.next_back();
    }
    let known_by_then = own.filter(|it| it.run_started_at <= run.started_at || is_same_commit(it));
    known_by_then.max_by_key(|it| {
        (is_same_commit(it), if is_same_commit(it) { &it.at } else { &it.run_started_at })
    })
}

fn pushes(runs: Vec<RunSummary>, own: &Run) -> Vec<Push> {
    let mut newest: Vec<RunSummary> = Vec::new();
    for run in runs {
        match newest.last_mut().filter(|last| last.head.is_some() && last.head == run.head) {
            Some(last) if last.run_id == own.run_id => {}
            Some(last) => *last = run,
            None => newest.push(run),
        }
    }
    if newest.is_empty() {
        newest.push(own.summary());
    }
    let push = |(run, number): (RunSummary, u32)| {
        let RunSummary { run_id, head, started_at, result, conclusion, .. } = run;
        Push { number, run_id, head, started_at, result, conclusion }
    };
    newest.into_iter().zip(1..).map(push).collect()
}

fn since(previous: &Run, now: &Review) -> Since {
    let before = &previous.review;
    let mut since = Since { previous_run_id: previous.run_id.clone(), ..Since::default() };
    let named = |kind, id: &String, title: &String| FindingRef {
        id: id.clone(),
        kind,
        title: title.clone(),
    };
    let is_same = |old: &Bug, new: &Bug| {
        old.id == new.id
            || before.tests_of(old).any(|old| now.tests_of(new).any(|new| new.id == old.id))
    };
    // One that was found by reading is listed as its risk.
    let was_run = |bug: &&Bug| bug.evidence != Evidence::Reading;
    for bug in now.bugs.iter().filter(was_run) {
        let is_old = before.bugs.iter().any(|old| is_same(old, bug));
        let list = if is_old { &mut since.still_open } else { &mut since.new };
        list.push(named(FindingKind::Bug, &bug.id, &bug.title));
    }
    for bug in before
        .bugs
        .iter()
        .filter(was_run)
        .filter(|old| !now.bugs.iter().any(|new| is_same(old, new)))
    {
        let tests: Vec<String> = before.tests_of(bug).map(|test| test.id.clone()).collect();
        let is_fixed =
            matches!(fate(&tests, &bug.citations, now), Fate::TestsPass | Fate::TakenBack);
        let list = if is_fixed { &mut since.fixed } else { &mut since.not_checked };
        list.push(named(FindingKind::Bug, &bug.id, &bug.title));
    }
    let others = |review: &Review| -> Vec<FindingRef> {
        let changes = review.behavior_changes.iter().filter(|it| it.shown);
        let changes = changes.map(|it| named(FindingKind::BehaviorChange, &it.id, &it.title));
        changes
            .chain(review.shown_risks().map(|it| named(FindingKind::Risk, &it.id, &it.title)))
            .collect()
    };
    for finding in others(now) {
        if has(before, now, &finding.id) { &mut since.still_open } else { &mut since.new }
            .push(finding);
    }
    for finding in others(before).into_iter().filter(|it| !has(now, before, &it.id)) {
        let needs_tests = finding.kind == FindingKind::BehaviorChange
            && (now.tests.is_empty() || now.some_tests_did_not_run());
        let mut by_probes = before.behavior_changes.iter().filter(|it| it.is_probed());
        let is_open = match (read_at(before, &finding.id), by_probes.find(|it| it.id == finding.id))
        {
            (Some(path), _) => !now.has_judged(path),
            (None, Some(change)) => !now.has_probed(&change.path),
            (None, None) => needs_tests || rules_did_not_look(before, now, &finding.id),
        };
        if is_open { &mut since.not_checked } else { &mut since.fixed }.push(finding);
    }
    since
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

/// Whether `review` also has the finding that `other` has under this id. A hidden one counts. So
/// does the same guess about the same file: an edit to its line gives a risk a new id, and is no fix.
fn has(review: &Review, other: &Review, id: &str) -> bool {
    let known = other.risks.iter().find(|risk| risk.id == id);
    let is_alike = |risk: &Risk| {
        known.is_some_and(|known| {
            !known.by_model
                && (&known.source, &known.citations[0].path)
                    == (&risk.source, &risk.citations[0].path)
                && (risk.shown || known.title == risk.title)
        })
    };
    review.risks.iter().any(|it| it.status != RiskStatus::Refuted && (it.id == id || is_alike(it)))
        || review.behavior_changes.iter().any(|change| change.id == id)
}
