//! What a dot's run puts in the Inbox, and what it takes out. Doing it twice changes nothing.

use localdost_domain::{
    ActionKind, Actor, Bug, Conclusion, Defect, Dot, Draft, DraftState, FileDiff, Lapse,
    LapseCause, Result, Review, Rule, Run, TestsState, words::count,
};
use localdost_report::escape;
use localdost_store::Ledger;

use super::{
    closing::follow_push,
    comments, defects,
    known::{Known, Overruled, drafts_for, known, overruled},
    report_drafts::{draft_report, is_unsent},
    states::{add, destination, dot_of, expire, lapse, new_draft, revive},
};
use crate::github;

const BY: Actor = Actor::Localdost;

pub(crate) fn after_run(
    ledger: &Ledger<'_>,
    dot: &Dot,
    run: &Run,
    diffs: &[FileDiff],
    no_sandbox: Option<String>,
) -> Result<()> {
    let mut waiting = 0;
    for bug in &run.review.bugs {
        waiting += usize::from(draft_bug(ledger, dot, run, bug, diffs)?);
    }
    let mut own = drafts_for(ledger, run)?;
    waiting += usize::from(comments::ask_questions(ledger, dot, run, &mut own)?);
    own.retain(|draft| draft.run_id != run.run_id || draft.defect.is_none());
    let (defects, mut others): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|draft| draft.defect.is_some());
    follow_push(ledger, defects, run)?;
    for draft in others.iter_mut().filter(|draft| is_unsent(draft) && draft.run_id != run.run_id) {
        expire(ledger, draft, BY, "A newer run replaced it.")?;
    }
    waiting += usize::from(draft_report(ledger, Some(dot), run)?);
    let consents = [github::fork_consent(dot, run), no_sandbox.map(|why| consent(dot, run, &why))];
    for draft in consents.into_iter().flatten() {
        let settles = |old: &Draft| {
            let is_of_this_run = old.run_id == run.run_id && old.state != DraftState::Expired;
            old.finding_ids == draft.finding_ids
                && (is_of_this_run || old.state == DraftState::Rejected)
        };
        if !others.iter().any(settles) {
            waiting += usize::from(add(ledger, draft, BY)?);
        }
    }
    notify(ledger, dot, run, waiting)
}

/// For a run whose report a mark has changed from `before`. Only the newest run of a PR speaks for
/// it, so only that one's report goes out again.
pub(crate) fn after_marks(
    ledger: &Ledger<'_>,
    before: &Review,
    run: &Run,
    is_newest: bool,
    by: Actor,
) -> Result<()> {
    let dot = dot_of(ledger, run)?;
    let active_dot = dot.as_ref().filter(|dot| !dot.paused && is_newest);
    for bug in
        run.review.bugs.iter().filter(|bug| overruled(bug, before) != overruled(bug, &run.review))
    {
        follow_overruling(ledger, run, bug, by)?;
        if let Some(dot) = active_dot.filter(|_| overruled(bug, &run.review).is_none()) {
            let paths: Vec<String> = bug.citations.iter().map(|cited| cited.path.clone()).collect();
            draft_bug(ledger, dot, run, bug, &ledger.diffs(&run.run_id, &paths)?)?;
        }
    }
    let was_posted_by_hand =
        is_newest && run.review.subject.dot_id.is_none() && run.review.subject.pull.is_some();
    // A run that is under way has a later report coming, and one that was stopped sends none.
    let has_ended = !run.review.is_under_way() && run.review.tests_state == TestsState::Done;
    if (active_dot.is_some() || was_posted_by_hand) && has_ended {
        draft_report(ledger, active_dot, run)?;
    }
    Ok(())
}

fn follow_overruling(ledger: &Ledger<'_>, run: &Run, bug: &Bug, by: Actor) -> Result<()> {
    let mut drafts = drafts_for(ledger, run)?;
    drafts.retain(|draft| {
        draft.anchor.is_none() && !draft.is_fixed() && draft.finding_ids.contains(&bug.id)
    });
    let why = overruled(bug, &run.review).map(|how| match how {
        Overruled::NotARisk => "A tester marked it Not a risk.",
        Overruled::SeenByHand => "A tester saw it happen, and that draft replaces this one.",
    });
    for draft in &mut drafts {
        match why {
            Some(why) => lapse(ledger, draft, by, Lapse::new(LapseCause::Withdrawn, why))?,
            None if draft.has_lapsed(LapseCause::Withdrawn) => {
                revive(ledger, draft, by, "The tester took the mark back.")?;
            }
            None => {}
        }
    }
    Ok(())
}

/// Returns whether a draft newly waits.
fn draft_bug(
    ledger: &Ledger<'_>,
    dot: &Dot,
    run: &Run,
    bug: &Bug,
    diffs: &[FileDiff],
) -> Result<bool> {
    let defect = defects::of_bug(bug, &run.review, diffs);
    if let Some(filed) = bug.filed.as_ref().filter(|filed| filed.is_repeat) {
        return comments::add_evidence(ledger, dot, run, (bug, defect), &filed.issue);
    }
    let new = match known(ledger, &run.review, bug)?.given(bug, dot, &run.review) {
        Known::NoDefect => return Ok(false),
        Known::Here(draft) => return draft_again(ledger, dot, run, (bug, defect), draft),
        Known::New => new_draft(defects::kind_of(bug), bug.title.clone(), &bug.id, run, Some(dot)),
        Known::Filed(filed) => comments::evidence_for(&filed, &bug.id, run, Some(dot)),
    };
    add(ledger, Draft { defect: Some(defect), ..new }, BY)
}

/// Brings the draft that a bug has up to date with this run. Returns whether it newly waits.
fn draft_again(
    ledger: &Ledger<'_>,
    dot: &Dot,
    run: &Run,
    (bug, defect): (&Bug, Defect),
    mut draft: Draft,
) -> Result<bool> {
    let is_expired = draft.state == DraftState::Expired;
    if is_expired && dot.settings.rules.of(draft.kind) == Rule::Never {
        return Ok(false);
    }
    if !draft.finding_ids.contains(&bug.id) {
        draft.finding_ids.push(bug.id.clone());
    }
    if draft.pr != run.pr() {
        draft.merged_into.get_or_insert(run.pr());
    }
    if draft.state.is_open() && !draft.is_on_its_way() || is_expired {
        (draft.dot_id, draft.dot_name) = (Some(dot.id.clone()), Some(dot.settings.name.clone()));
        draft.is_security |= defects::is_security(&bug.id, &run.review);
        draft.destination = destination(&draft, Some(dot));
    }
    if draft.state == DraftState::Waiting || is_expired {
        (draft.head, draft.note) = (run.review.head.clone(), draft.held.clone());
        draft.signature = crate::trackers::signature(bug, &run.review).or(draft.signature);
        // A person's words stay, and one that two of this run's bugs share keeps the first one's.
        if !draft.edited && draft.anchor.is_none() && draft.run_id != run.run_id {
            if draft.kind.is_defect() {
                draft.title.clone_from(&bug.title);
            }
            let notes = draft.defect.take().map(|old| old.notes).unwrap_or_default();
            draft.defect = Some(Defect { notes, ..defect.clone() });
        }
    }
    if let Some(own) = &mut draft.defect {
        let more: Vec<String> =
            defect.test_ids.into_iter().filter(|id| !own.test_ids.contains(id)).collect();
        own.test_ids.extend(more);
        if draft.run_id != run.run_id || own.symptom.functions.is_empty() {
            let mut stand_ins = std::mem::replace(&mut own.symptom, defect.symptom).stand_ins;
            stand_ins.retain(|stand_in| !own.symptom.stand_ins.contains(stand_in));
            own.symptom.stand_ins.extend(stand_ins);
        }
        // Probes find it after the first report.
        own.reproducer = own.reproducer.take().or(defect.reproducer);
    }
    (draft.run_id, draft.base) = (run.run_id.clone(), run.review.base.clone());
    draft.is_branch_deleted = false;
    revive(ledger, &mut draft, BY, "A later run shows the bug again.")?;
    Ok(is_expired)
}

fn consent(dot: &Dot, run: &Run, reason: &str) -> Draft {
    let (subject, head) = (&run.review.subject, run.review.head.as_deref().unwrap_or_default());
    let title = format!("Run the tests of \"{}\" with no sandbox", subject.title);
    let body = format!(
        "No sandbox works on this machine, so the tests did not run. {}\n\nWithout one, this \
         change's code can read and change your files. Approve only if you trust its author.\n",
        escape::text(reason)
    );
    Draft {
        body: Some(body),
        ..new_draft(ActionKind::RunUntrusted, title, &format!("run-{head}"), run, Some(dot))
    }
}

fn notify(ledger: &Ledger<'_>, dot: &Dot, run: &Run, waiting: usize) -> Result<()> {
    let is_news = run.first_report_ms.is_none_or(|ms| ms == run.took_ms);
    let has_failed = is_news && run.review.conclusion == Conclusion::Failure;
    let verb = if waiting == 1 { "waits" } else { "wait" };
    let news = [
        has_failed.then(|| format!("{}.", run.report.check.title)),
        (waiting > 0).then(|| format!("{} {verb} in the Inbox.", count(waiting, "draft"))),
    ];
    let body = news.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let title = format!("{}: {}", dot.settings.name, run.review.subject.title);
    if body.is_empty() { Ok(()) } else { ledger.add_notice(&title, &body) }
}
