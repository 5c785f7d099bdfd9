//! Gives an anchor to each mark and each tester's draft that was stored with only an id.

use localdost_domain::{Anchor, Check, MarkKind, Result, Run, steady_id};
use localdost_store::Ledger;

use super::{drafts::kind_of, finding::Finding, findings::Findings};
use crate::dots;

pub(crate) fn anchor_old_work(ledger: &Ledger<'_>) -> Result<()> {
    for pr in ledger.prs_with_marks()? {
        for mut mark in ledger.marks(&pr)? {
            let (id, kind) = (&mark.finding_id, mark.verdict.kind());
            if let Some(anchor) = stored_anchor(ledger, &pr, &mark.run_id, id, kind)? {
                mark.anchor = anchor;
                ledger.update_mark(&mark)?;
            }
        }
    }
    for mut draft in ledger.drafts(&dots::all_drafts())? {
        let Some(Anchor { id, .. }) = &draft.anchor else { continue };
        if let Some(anchor) = stored_anchor(ledger, &draft.pr, &draft.run_id, id, kind_of(&draft))?
        {
            draft.anchor = Some(anchor);
            ledger.put_draft(&draft)?;
        }
    }
    Ok(())
}

/// From its own run or, when that was deleted, from another push that has the finding.
fn stored_anchor(
    ledger: &Ledger<'_>,
    pr: &str,
    run_id: &str,
    finding_id: &str,
    kind: MarkKind,
) -> Result<Option<Anchor>> {
    let pushes = ledger.runs_of_pr(pr)?;
    for run_id in std::iter::once(run_id).chain(pushes.iter().map(|push| push.run_id.as_str())) {
        // A damaged run must not keep the data directory from opening.
        let Ok(Some(run)) = ledger.run(run_id) else { continue };
        if let Ok(finding) = Finding::find(&run, finding_id, kind) {
            return Ok(Findings::of_stored(ledger, &run).anchor(finding).ok());
        }
    }
    Ok(None)
}

/// For results whose runs were all deleted before the upgrade. A new run can anchor one when it
/// has a check with the same steps on the very same code.
pub(super) fn anchor_orphans(ledger: &Ledger<'_>, run: &Run) -> Result<()> {
    let findings = Findings::of_stored(ledger, run);
    let mut orphans = ledger.marks(&run.pr())?;
    orphans.retain(|mark| mark.verdict.kind() == MarkKind::ByHand && mark.anchor.spots.is_empty());
    for mut mark in orphans {
        let check = run.review.checks.iter().find(|check| had_id(check, &mark.finding_id));
        let Some(finding) = check.map(Finding::Check) else { continue };
        if finding.fingerprint(&findings.diffs(finding)?) != mark.fingerprint {
            continue;
        }
        let bare = std::mem::replace(&mut mark.anchor, findings.anchor(finding)?);
        ledger.update_mark(&mark)?;
        for mut draft in ledger.drafts_of_repo(run.review.subject.repo_path.as_deref())? {
            let is_its_draft = |anchor: &Anchor| anchor.id == bare.id && anchor.spots.is_empty();
            if draft.pr == run.pr() && draft.anchor.as_ref().is_some_and(is_its_draft) {
                draft.anchor = Some(mark.anchor.clone());
                ledger.put_draft(&draft)?;
            }
        }
    }
    Ok(())
}

/// A check's id used to come from its steps and, where a flow or a screen gave one, its start.
fn had_id(check: &Check, id: &str) -> bool {
    let starts = ["", check.start_at.as_deref().unwrap_or_default()];
    starts.iter().any(|start| steady_id("check", &[&check.steps.concat(), start]) == id)
}
