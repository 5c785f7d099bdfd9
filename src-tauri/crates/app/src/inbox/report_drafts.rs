//! A run's report as a draft: the safety review, and what replaces an earlier one.

use localdost_domain::{ActionKind, Actor, Dot, Draft, DraftState, Result, Rule, Run};
use localdost_report::wrong_counts_of;
use localdost_secrets::{holds_secret, mask};
use localdost_store::Ledger;

use super::{
    known::drafts_for,
    states::{add, expire, folder, new_draft},
};

const BY: Actor = Actor::Localdost;

/// Drafts the report as it is now, unless its last draft says the same. Returns whether a draft
/// newly waits.
pub(super) fn draft_report(ledger: &Ledger<'_>, dot: Option<&Dot>, run: &Run) -> Result<bool> {
    let new = match dot {
        Some(dot) => report(dot, run),
        // Asking for a post approved the report as it was then.
        None => Some(Draft { rule: Rule::Ask, ..report_draft(None, run) }),
    };
    let Some(new) = new else { return Ok(false) };
    let mut earlier = drafts_for(ledger, run)?;
    earlier.retain(|old| old.finding_ids == new.finding_ids && old.state != DraftState::Expired);
    if earlier.iter().any(|old| old.state == DraftState::Rejected) {
        return Ok(false);
    }
    match earlier.iter_mut().rfind(|old| old.run_id == run.run_id) {
        None if dot.is_none() => Ok(false),
        Some(old) if !is_outgrown(old, &new) => Ok(false),
        Some(old) if old.state == DraftState::Waiting => {
            (old.title, old.body) = (new.title, new.body);
            (old.note, old.held) = (new.held.clone(), new.held);
            ledger.put_draft(old).map(|()| false)
        }
        Some(old) if is_unsent(old) => {
            expire(ledger, old, BY, "A later report of the same run replaced it.")?;
            add(ledger, new, BY)
        }
        _ => add(ledger, new, BY),
    }
}

/// A report that waits for its service must not go out after a newer one.
pub(super) fn is_unsent(draft: &Draft) -> bool {
    draft.state.is_open() || draft.kind == ActionKind::PostReport && draft.delay().is_some()
}

/// Whether more evidence or a mark has come since. A person's wording stands until it has been
/// sent, and after that until the result is another one.
fn is_outgrown(old: &Draft, new: &Draft) -> bool {
    let may_replace = !old.edited || old.state == DraftState::Sent && old.title != new.title;
    may_replace && old.body != new.body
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
    let is_seen_first = draft.held.is_some() || draft.rule == Rule::Ask;
    (is_posted || is_seen_first || folder(Some(dot)).is_some()).then_some(draft)
}

pub(crate) fn report_draft(dot: Option<&Dot>, run: &Run) -> Draft {
    let objections = objections(run);
    let held = (!objections.is_empty())
        .then(|| format!("The safety review holds it. {}", objections.join(" ")));
    let (subject, head) = (&run.review.subject, run.review.head.as_deref().unwrap_or_default());
    let title = format!("Report on {}: {}", subject.title, run.report.check.title);
    let draft = new_draft(ActionKind::PostReport, title, &format!("report-{head}"), run, dot);
    Draft { body: Some(mask(&run.report.comment).into_inner()), held, ..draft }
}
