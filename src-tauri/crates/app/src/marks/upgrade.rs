//! Gives an anchor to each mark and each tester's draft that was stored with only an id.

use localdost_domain::{Anchor, MarkKind, Result};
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
