//! What a dot's run puts in the Inbox, and what it takes out. Doing it twice changes nothing.

use localdost_domain::{
    ActionKind, Actor, Basis, Bug, Conclusion, Dot, Draft, DraftState, FileDiff, ProbeState,
    Result, Rule, Run, words::count,
};
use localdost_report::{escape, wrong_counts_of};
use localdost_secrets::{holds_secret, mask};
use localdost_store::Ledger;

use super::{
    comments,
    defects::{self, Fate},
    known::{Known, belongs, known},
    states::{add, destination, expire, folder, new_draft, reopen},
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
    let mut own = ledger.drafts_of_repo(run.review.subject.repo_path.as_deref())?;
    own.retain(|draft| belongs(draft, &run.pr()));
    waiting += usize::from(comments::ask_questions(ledger, dot, run, &mut own)?);
    // A report that waits for its service must not go out after a newer one.
    let is_unsent = |it: &Draft| {
        it.state.is_open() || it.kind == ActionKind::PostReport && it.delay().is_some()
    };
    for draft in own.iter_mut().filter(|it| is_unsent(it) && it.run_id != run.run_id) {
        outdate(ledger, draft, run)?;
    }
    let report = report(dot, run).map(|it| renew(ledger, &mut own, it)).transpose()?.flatten();
    let consents = [github::fork_consent(dot, run), no_sandbox.map(|it| consent(dot, run, &it))];
    for draft in report.into_iter().chain(consents.into_iter().flatten()) {
        let is_repeat =
            |it: &Draft| it.finding_ids == draft.finding_ids && it.state != DraftState::Expired;
        let is_settled = |it: &&Draft| {
            (it.run_id == run.run_id && !is_outgrown(it, &draft))
                || it.state == DraftState::Rejected
        };
        if !own.iter().filter(is_settled).any(is_repeat) {
            waiting += usize::from(add(ledger, draft, BY)?);
        }
    }
    notify(ledger, dot, run, waiting)
}

/// Whether it is the same run's report from before more evidence came. A person's wording stands
/// until it has been sent.
fn is_outgrown(old: &Draft, new: &Draft) -> bool {
    (old.kind, &old.run_id) == (ActionKind::PostReport, &new.run_id)
        && new.kind == old.kind
        && (!old.edited || old.state == DraftState::Sent && old.title != new.title)
        && old.body != new.body
}

/// An earlier report that has not left takes the new text. `None` when it has.
fn renew(ledger: &Ledger<'_>, own: &mut [Draft], new: Draft) -> Result<Option<Draft>> {
    let is_unsent = |it: &Draft| {
        it.state.is_open() || (it.state == DraftState::Approved && it.delay().is_some())
    };
    for old in own.iter_mut().filter(|it| is_unsent(it) && is_outgrown(it, &new)) {
        if old.state == DraftState::Waiting {
            (old.title, old.body, old.note) = (new.title, new.body, new.note);
            return ledger.put_draft(old).map(|()| None);
        }
        expire(ledger, old, BY, "The run's full report replaced it.")?;
    }
    Ok(Some(new))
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
    if let Some(filed) = bug.filed.as_ref().filter(|it| it.is_repeat) {
        return comments::add_evidence(ledger, dot, run, (bug, defect), &filed.issue);
    }
    let new = |kind, title| Draft {
        defect: Some(defect.clone()),
        ..new_draft(kind, title, &bug.id, run, Some(dot))
    };
    let mut draft = match known(ledger, &run.review, bug)?.given(bug, dot, &run.review) {
        Known::NoDefect => return Ok(false),
        Known::New => return add(ledger, new(defects::kind_of(bug), bug.title.clone()), BY),
        Known::Filed(filed) => {
            let comment =
                new(ActionKind::TicketComment, format!("New evidence for: {}", filed.title));
            return add(ledger, Draft { parent_id: Some(filed.id), ..comment }, BY);
        }
        Known::Here(draft) => draft,
    };
    draft.finding_ids.extend((!draft.finding_ids.contains(&bug.id)).then(|| bug.id.clone()));
    draft.merged_into = draft.merged_into.or((draft.pr != run.pr()).then(|| run.pr()));
    let is_back =
        draft.state == DraftState::Expired && dot.settings.rules.of(draft.kind) != Rule::Never;
    if draft.state == DraftState::Waiting || is_back {
        (draft.head, draft.note) = (run.review.head.clone(), None);
        (draft.dot_id, draft.dot_name) = (Some(dot.id.clone()), Some(dot.settings.name.clone()));
        draft.is_security |= defects::is_security(&bug.id, &run.review);
        draft.signature = crate::trackers::signature(bug, &run.review).or(draft.signature);
        draft.destination = destination(&draft, Some(dot));
        // One that two of this run's bugs share keeps the first one's text.
        if !draft.edited && draft.run_id != run.run_id {
            draft.title = if draft.kind.is_defect() { bug.title.clone() } else { draft.title };
            draft.defect = Some(defect.clone());
        }
    }
    if let Some(own) = &mut draft.defect {
        let more: Vec<String> =
            defect.test_ids.into_iter().filter(|id| !own.test_ids.contains(id)).collect();
        own.test_ids.extend(more);
        // Probes find it after the first report.
        own.reproducer = own.reproducer.take().or(defect.reproducer);
    }
    draft.run_id.clone_from(&run.run_id);
    if is_back {
        reopen(ledger, &mut draft, BY, "A later run shows the bug again.")?;
    }
    ledger.put_draft(&draft)?;
    Ok(is_back)
}

/// For an open draft that this run does not bring up again.
fn outdate(ledger: &Ledger<'_>, draft: &mut Draft, run: &Run) -> Result<()> {
    let Some(defect) = &draft.defect else {
        return expire(ledger, draft, BY, "A newer run replaced it.");
    };
    let changes = run.review.behavior_changes.iter().map(|change| &change.id);
    let mut findings = changes.chain(run.review.shown_risks().map(|risk| &risk.id));
    let is_shown = findings.any(|id| draft.finding_ids.contains(id));
    if defect.basis == Basis::ByHand || is_shown || draft.head == run.review.head {
        return Ok(());
    }
    let push = format!("A later push ({:.7})", run.review.head.as_deref().unwrap_or_default());
    let is_by_a_written_test = defect.basis == Basis::Reproduced
        && defect.test_ids.is_empty()
        && defect.reproducer.is_some();
    let note = match defects::fate(&defect.test_ids, &defect.citations, &run.review) {
        Fate::TestsPass => {
            return expire(ledger, draft, BY, &format!("{push} fixed it: its tests pass."));
        }
        Fate::TakenBack => {
            return expire(ledger, draft, BY, &format!("{push} fixed it: it takes the edit back."));
        }
        Fate::NotRun if defect.basis == Basis::Reading || is_by_a_written_test => {
            if defect.citations.first().is_some_and(|it| run.review.has_judged(&it.path)) {
                return expire(
                    ledger,
                    draft,
                    BY,
                    &format!("{push} no longer shows it, by the model's reading."),
                );
            }
            format!("{push} had no model review of its file, so the bug may still be there.")
        }
        Fate::NotRun if defect.basis == Basis::BehaviorChange && defect.reproducer.is_some() => {
            if run.review.probes.state == ProbeState::Running {
                return Ok(());
            }
            format!("{push} does not show it. Run its reproducer to see whether it is fixed.")
        }
        Fate::TestChanged => format!("{push} changes its test. The old test still fails."),
        Fate::StillFails => return Ok(()),
        Fate::NotRun => format!("{push} did not run its tests, so the bug may still be there."),
    };
    // A failed draft's note says why it failed.
    if draft.state == DraftState::Waiting {
        draft.note = Some(note);
    }
    ledger.put_draft(draft)
}

/// The safety review: why the report must not go out unseen.
fn objections(run: &Run) -> Vec<String> {
    let report = &run.report;
    let has_secret = holds_secret(&report.comment) || holds_secret(&report.check.summary);
    let secret = has_secret.then(|| "The report holds text that looks like a secret.".to_owned());
    wrong_counts_of(&report.comment, &run.review).into_iter().chain(secret).collect()
}

/// `None` when it has nowhere to go but the run's own page, and nobody needs to see it first.
fn report(dot: &Dot, run: &Run) -> Option<Draft> {
    let draft = report_draft(Some(dot), run);
    let is_posted = draft.pull.is_some() && !dot.settings.demo_mode;
    let is_seen_first = draft.note.is_some() || draft.rule == Rule::Ask;
    (is_posted || is_seen_first || folder(Some(dot)).is_some()).then_some(draft)
}

pub(crate) fn report_draft(dot: Option<&Dot>, run: &Run) -> Draft {
    let objections = objections(run);
    let held = (!objections.is_empty())
        .then(|| format!("The safety review holds it. {}", objections.join(" ")));
    let (subject, head) = (&run.review.subject, run.review.head.as_deref().unwrap_or_default());
    let title = format!("Report on {}: {}", subject.title, run.report.check.title);
    let draft = new_draft(ActionKind::PostReport, title, &format!("report-{head}"), run, dot);
    Draft { body: Some(mask(&run.report.comment).into_inner()), note: held, ..draft }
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
    let is_news = run.first_report_ms.is_none() || run.review.probes.state == ProbeState::Running;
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
