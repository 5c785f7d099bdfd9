//! A tester's defect follows from its finding's history of marks, and from nothing else. So marks
//! and undos can come in any order, and a card and its draft still agree.

use std::collections::BTreeMap;

use localdost_domain::{
    ActionKind, Actor, Anchor, Basis, Draft, DraftState, Lapse, LapseCause, Mark, MarkKind, Result,
    Run, Verdict,
};
use localdost_store::Ledger;

use super::{
    finding::Finding,
    findings::Findings,
    history::{History, commit_of},
    history_of,
    notes::{self, Failure},
};
use crate::inbox;

pub(super) const FOUND_AGAIN: &str = "A tester found it again.";

/// The id of the finding in `run` that each of these drafts is about. `None` for a draft that no
/// tester's mark made, and for one whose finding the run lacks.
pub(crate) fn findings_of_drafts(
    ledger: &Ledger<'_>,
    run: &Run,
    drafts: &[Draft],
) -> Result<Vec<Option<String>>> {
    let findings = Findings::of_stored(ledger, run);
    let mut ids = vec![None; drafts.len()];
    for kind in [MarkKind::ByHand, MarkKind::Behavior] {
        let own = drafts.iter().enumerate().filter(|(_, draft)| kind_of(draft) == kind);
        let (indexes, anchors): (Vec<usize>, Vec<&Anchor>) =
            own.filter_map(|(index, draft)| Some((index, draft.anchor.as_ref()?))).unzip();
        for (index, located) in indexes.into_iter().zip(findings.locate(kind, &anchors)?) {
            ids[index] = located.map(|(finding, _)| finding.id().to_owned());
        }
    }
    Ok(ids)
}

pub(super) fn kind_of(draft: &Draft) -> MarkKind {
    match draft.defect.as_ref().map(|defect| defect.basis) {
        Some(Basis::ByHand) => MarkKind::ByHand,
        _ => MarkKind::Behavior,
    }
}

/// Makes the drafts of one finding agree with its history.
pub(super) fn settle(
    ledger: &Ledger<'_>,
    run: &Run,
    history: &History<'_>,
    by: Actor,
) -> Result<()> {
    let mut drafts = drafts_of(ledger, run, history)?;
    for draft in &mut drafts {
        let closed_by = draft.lapse.as_ref().and_then(|lapse| lapse.mark);
        if closed_by.is_some_and(|number| history.marks.iter().all(|mark| mark.number != number)) {
            inbox::lapse(ledger, draft, by, taken_back())?;
        }
    }
    let has_tests_draft = settle_drafts_of_test(ledger, run, history, by)?;
    if has_tests_draft && drafts.is_empty() {
        return Ok(());
    }
    let deciding = deciding_mark(&history.marks);
    if let Some(mark) = deciding.filter(|mark| mark.verdict.reports_a_bug()) {
        return uphold(ledger, run, history, mark, drafts, by);
    }
    for draft in drafts.iter_mut().filter(|draft| !draft.is_fixed()) {
        let lapse = deciding.map_or_else(taken_back, |mark| lapse_by(mark, draft, history));
        inbox::lapse(ledger, draft, by, lapse)?;
    }
    Ok(())
}

/// A tester may have said more while the draft was on its way, and could not change.
pub(crate) fn after_filing(ledger: &Ledger<'_>, filed: &Draft) -> Result<()> {
    let Some(anchor) = filed.anchor.as_ref().filter(|_| filed.lapse.is_none()) else {
        return Ok(());
    };
    // A run that cannot be read must not lose the record of what was sent.
    let Ok(Some(run)) = ledger.run(&filed.run_id) else { return Ok(()) };
    let kind = kind_of(filed);
    let located = Findings::of_stored(ledger, &run).locate(kind, &[anchor])?.remove(0);
    let Some((finding, _)) = located else { return Ok(()) };
    settle(ledger, &run, &history_of(ledger, &run, finding, kind)?, Actor::Localdost)
}

/// A push that edits a failing test turns its bug into a behavior change. That bug's draft then
/// stands for the change too. Returns whether there is one.
fn settle_drafts_of_test(
    ledger: &Ledger<'_>,
    run: &Run,
    history: &History<'_>,
    by: Actor,
) -> Result<bool> {
    let Some(test_id) = history.finding.test_id() else { return Ok(false) };
    let marks = ledger.marks(&run.pr())?;
    let is_intended = |test_id: &String| {
        let last = marks.iter().rfind(|mark| mark.test_id.as_ref() == Some(test_id));
        last.is_some_and(|mark| mark.verdict == Verdict::Intended)
    };
    let mut found = false;
    for mut draft in inbox::drafts_for(ledger, run)? {
        let test_ids =
            draft.defect.as_ref().map(|defect| defect.test_ids.clone()).unwrap_or_default();
        if draft.anchor.is_some() || draft.is_fixed() || !test_ids.contains(&test_id) {
            continue;
        }
        found = true;
        if !draft.finding_ids.iter().any(|id| id == history.finding.id()) {
            draft.finding_ids.push(history.finding.id().to_owned());
        }
        let can_change = draft.state != DraftState::Sent && !draft.is_on_its_way();
        if let Some(defect) = draft.defect.as_mut().filter(|_| can_change) {
            let newest = history.marks.last();
            let said = newest.map(|mark| notes::of_failure(history, mark)).unwrap_or_default();
            notes::put_into(defect, said);
        }
        ledger.put_draft(&draft)?;
        if test_ids.iter().all(is_intended) {
            inbox::lapse(ledger, &mut draft, by, intended())?;
        } else if draft.has_lapsed(LapseCause::Withdrawn) {
            inbox::revive(ledger, &mut draft, by, "It is no longer marked Intended.")?;
        }
    }
    Ok(found)
}

pub(super) fn drafts_of(
    ledger: &Ledger<'_>,
    run: &Run,
    history: &History<'_>,
) -> Result<Vec<Draft>> {
    let mut drafts = ledger.drafts_of_repo(run.review.subject.repo_path.as_deref())?;
    drafts.retain(|draft| inbox::belongs(draft, &run.pr()));
    let ids = findings_of_drafts(ledger, run, &drafts)?;
    let own =
        drafts.into_iter().zip(ids).filter(|(_, id)| id.as_deref() == Some(history.finding.id()));
    Ok(own.map(|(draft, _)| draft).collect())
}

/// Blocked replaces a result of its own commit. Of an earlier commit's failure it says nothing.
pub(super) fn deciding_mark(marks: &[Mark]) -> Option<&Mark> {
    let mut deciding: Option<&Mark> = None;
    for commit in marks.chunk_by(|one, other| commit_of(one) == commit_of(other)) {
        let last = commit.last()?;
        if last.verdict != Verdict::Blocked {
            deciding = Some(last);
        }
    }
    deciding
}

pub(super) fn taken_back() -> Lapse {
    Lapse::new(LapseCause::Withdrawn, "The tester took the result back.")
}

fn intended() -> Lapse {
    Lapse::new(LapseCause::Withdrawn, "A tester called it intended.")
}

fn lapse_by(mark: &Mark, draft: &Draft, history: &History<'_>) -> Lapse {
    if mark.verdict == Verdict::Intended {
        return intended();
    }
    // A pass of the very commit that failed corrects a result, and shows no fix.
    let failed_on_earlier_commit = history.marks.iter().any(|failure| {
        failure.verdict == Verdict::Fail
            && failure.run_id == draft.run_id
            && commit_of(failure) != commit_of(mark)
    });
    let cause =
        if failed_on_earlier_commit { LapseCause::PassedByHand } else { LapseCause::Withdrawn };
    Lapse {
        mark: Some(mark.number),
        ..Lapse::new(cause, "It passed when a tester tried it again.")
    }
}

/// Each dot that has a draft of this bug keeps one, and the dot of the marked run gets one.
fn uphold(
    ledger: &Ledger<'_>,
    run: &Run,
    history: &History<'_>,
    mark: &Mark,
    drafts: Vec<Draft>,
    by: Actor,
) -> Result<()> {
    let fresh = fresh_draft(ledger, run, history, mark)?;
    let audience = inbox::Audience::of(ledger, fresh.dot_id.as_deref())?;
    let (follow_ups, drafts): (Vec<Draft>, Vec<Draft>) =
        drafts.iter().cloned().partition(|draft| notes::is_follow_up(draft, &drafts));
    let mut by_dot: BTreeMap<Option<String>, Draft> = BTreeMap::new();
    // One that was decided and then fixed is closed, so a later failure is a new bug.
    for draft in drafts.into_iter().filter(|draft| !(draft.is_fixed() && is_decided(draft))) {
        let dot = if audience.includes(&draft) { &fresh.dot_id } else { &draft.dot_id };
        if !by_dot.get(dot).is_some_and(is_decided) {
            by_dot.insert(dot.clone(), draft);
        }
    }
    if !by_dot.contains_key(&fresh.dot_id) {
        inbox::add(ledger, fresh.clone(), by)?;
    }
    for mut draft in by_dot.into_values() {
        (draft.run_id, draft.base) = (fresh.run_id.clone(), fresh.base.clone());
        draft.anchor.clone_from(&fresh.anchor);
        if !draft.finding_ids.contains(&mark.finding_id) {
            draft.finding_ids.push(mark.finding_id.clone());
        }
        if draft.state != DraftState::Sent && !draft.is_on_its_way() {
            notes::retell(&mut draft, &fresh, history, notes::of_failure(history, mark));
        }
        inbox::revive(ledger, &mut draft, by, FOUND_AGAIN)?;
        if draft.state == DraftState::Sent {
            let failure = Failure { history, mark, fresh: &fresh };
            failure.follow_up(ledger, run, &draft, &follow_ups, by)?;
        }
    }
    Ok(())
}

pub(super) fn is_decided(draft: &Draft) -> bool {
    matches!(draft.state, DraftState::Approved | DraftState::Sent | DraftState::Rejected)
}

/// The draft that `mark` would make if there were none. It tells of the run that was marked.
fn fresh_draft(
    ledger: &Ledger<'_>,
    open: &Run,
    history: &History<'_>,
    mark: &Mark,
) -> Result<Draft> {
    let marked = if mark.run_id == open.run_id { None } else { ledger.run(&mark.run_id)? };
    let as_marked = marked
        .as_ref()
        .and_then(|run| Some((run, Finding::find(run, &mark.finding_id, history.kind).ok()?)));
    let (run, finding) = as_marked.unwrap_or((open, history.finding));
    let diffs = ledger.diffs(&run.run_id, &finding.paths(&run.review))?;
    let (title, mut defect) = finding.defect(&run.review, mark, &diffs);
    notes::put_into(&mut defect, notes::of_failure(history, mark));
    let dot = inbox::dot_of(ledger, run)?;
    let mut draft = match filed_from_reading(ledger, run, finding)? {
        Some(filed) => inbox::evidence_for(&filed, finding.id(), run, dot.as_ref()),
        None => inbox::new_draft(ActionKind::FileDefect, title, finding.id(), run, dot.as_ref()),
    };
    (draft.defect, draft.anchor) = (Some(defect), Some(mark.anchor.clone()));
    (draft.run_id, draft.head) = (mark.run_id.clone(), mark.head.clone());
    Ok(draft)
}

/// The filed defect of a risk that the finding tests. Seeing it happen is evidence for that one.
fn filed_from_reading(
    ledger: &Ledger<'_>,
    run: &Run,
    finding: Finding<'_>,
) -> Result<Option<Draft>> {
    let risks = finding.risks(&run.review);
    Ok(inbox::drafts_for(ledger, run)?.into_iter().find(|draft| {
        let is_filed =
            draft.state == DraftState::Sent && draft.kind.is_defect() && !draft.is_fixed();
        let is_of_risk = risks.iter().any(|risk| draft.finding_ids.contains(&risk.id));
        is_filed && draft.anchor.is_none() && is_of_risk
    }))
}
