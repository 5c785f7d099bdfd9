//! What sets an audit's drafts apart from a review's.

use localdost_domain::{ActionKind, Audit, Dot, DotRepo, Draft, DraftState, Result, Rule};
use localdost_store::{DraftQuery, Ledger};

use crate::inbox::blank_draft;

/// It has become an issue, or still may.
pub(super) fn stands(draft: &Draft) -> bool {
    !matches!(draft.state, DraftState::Rejected | DraftState::Expired)
}

/// The defects of a clone's audits that stand.
pub(super) fn standing(ledger: &Ledger<'_>, pr: &str) -> Result<Vec<Draft>> {
    let query =
        DraftQuery { kind: Some(ActionKind::FileDefect), limit: u32::MAX, ..Default::default() };
    Ok(ledger.drafts(&query)?.into_iter().filter(|it| it.pr == pr && stands(it)).collect())
}

/// Its finding has another draft by now, so bringing this one back would file it twice.
pub(crate) fn is_replaced(ledger: &Ledger<'_>, draft: &Draft) -> Result<bool> {
    let shares = |other: &Draft| other.finding_ids.iter().any(|it| draft.finding_ids.contains(it));
    Ok(draft.is_from_audit && standing(ledger, &draft.pr)?.iter().any(shares))
}

/// All audits of a clone stand in for one PR.
pub(super) fn pr(audit: &Audit) -> String {
    format!("audit:{}", audit.order.repo)
}

/// With no content yet. It always asks, as nothing of an audit was reproduced.
pub(super) fn new_draft(
    kind: ActionKind,
    title: String,
    audit: &Audit,
    watcher: Option<&(Dot, DotRepo)>,
) -> Draft {
    Draft {
        pr: pr(audit),
        repo_name: audit.summary.repo_name.clone(),
        repo_path: Some(watcher.map_or(&audit.order.repo, |(_, repo)| &repo.path).clone()),
        run_id: audit.summary.run_id.clone(),
        head: Some(audit.summary.head.clone()),
        rule: Rule::Ask,
        is_from_audit: true,
        ..blank_draft(kind, title, watcher.map(|(dot, _)| dot))
    }
}
