//! A failure by hand goes into the default branch with its code.

use std::collections::BTreeSet;

use localdost_domain::{Anchor, Draft, MarkKind, Result, Run};
use localdost_store::Ledger;

use super::{
    drafts::{deciding_mark, drafts_of, findings_of_drafts, kind_of},
    findings::Findings,
    history::History,
};

/// Gives a run of the default branch the history and the drafts of each failure that it merges.
/// Doing it twice changes nothing.
pub(super) fn carry_over_failures(ledger: &Ledger<'_>, merge: &Run) -> Result<()> {
    if !merge.review.subject.after_merge {
        return Ok(());
    }
    let mut drafts = ledger.drafts_of_repo(merge.review.subject.repo_path.as_deref())?;
    drafts.retain(|draft| is_open_failure(draft) && draft.pr != merge.pr());
    let located = findings_of_drafts(ledger, merge, &drafts)?;
    let near = drafts.iter().zip(located).filter(|(_, id)| id.is_some());
    let prs: BTreeSet<&String> = near.map(|(draft, _)| &draft.pr).collect();
    for pr in prs {
        let pushes = ledger.runs_of_pr(pr)?;
        let mut stored = pushes.iter().rev().filter_map(|push| ledger.run(&push.run_id).ok()?);
        let Some(last_push) = stored.next() else { continue };
        for history in Findings::of_stored(ledger, &last_push).histories(&ledger.marks(pr)?)? {
            if has_failed(&history) && is_merged(ledger, &history, merge)? {
                carry_over(ledger, &last_push, &history, merge)?;
            }
        }
    }
    Ok(())
}

fn is_open_failure(draft: &Draft) -> bool {
    kind_of(draft) == MarkKind::ByHand && draft.lapse.is_none() && draft.merged_into.is_none()
}

fn has_failed(history: &History<'_>) -> bool {
    let deciding = deciding_mark(&history.marks);
    history.kind == MarkKind::ByHand && deciding.is_some_and(|mark| mark.verdict.reports_a_bug())
}

/// The code tells, as a squash keeps no commit. Another change may edit the same place otherwise.
fn is_merged(ledger: &Ledger<'_>, history: &History<'_>, merge: &Run) -> Result<bool> {
    let findings = Findings::of_stored(ledger, merge);
    let Some((finding, anchor)) = findings.locate(history.kind, &[&history.anchor])?.remove(0)
    else {
        return Ok(false);
    };
    let has_same_edits = finding.fingerprint(&findings.diffs(finding)?) == history.fingerprint;
    Ok(has_same_edits || has_each_line(&anchor, &history.anchor))
}

fn has_each_line(merged: &Anchor, own: &Anchor) -> bool {
    !own.spots.is_empty()
        && own.spots.iter().all(|spot| {
            spot.line.is_some() && merged.spots.iter().any(|other| other.has_code_of(spot))
        })
}

fn carry_over(ledger: &Ledger<'_>, push: &Run, history: &History<'_>, merge: &Run) -> Result<()> {
    let mut drafts = drafts_of(ledger, push, history)?;
    if !drafts.iter().any(is_open_failure) {
        return Ok(());
    }
    // One that was fixed before has no part in this failure.
    for draft in drafts.iter_mut().filter(|draft| !draft.is_fixed()) {
        draft.merged_into = Some(merge.pr());
        ledger.put_draft(draft)?;
    }
    for mark in &history.marks {
        ledger.add_mark(&merge.pr(), mark)?;
    }
    Ok(())
}
