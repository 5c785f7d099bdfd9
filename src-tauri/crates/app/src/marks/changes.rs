//! Behavior changes across the pushes of a PR.

use localdost_domain::{BehaviorChange, Change, steady_id};

use crate::App;

impl App {
    /// What probes last found in this PR. Without it, they only choose their examples anew.
    pub(crate) fn earlier_changes(&self, change: &Change) -> Vec<BehaviorChange> {
        const MOST_LOOKED_AT: usize = 5;
        let pr = change.subject.pr().filter(|_| !change.subject.after_merge);
        let runs = pr.and_then(|pr| self.store.view(|ledger| ledger.runs_of_pr(&pr)).ok());
        let newest = runs.iter().flatten().rev().take(MOST_LOOKED_AT);
        let mut reviews = newest.filter_map(|it| Some(self.store.run(&it.run_id).ok()??.review));
        let probed = reviews.find(|it| it.behavior_changes.iter().any(|it| it.cause.is_some()));
        probed.map(|review| review.behavior_changes).unwrap_or_default()
    }
}

/// What a tester said of other values says nothing of these.
pub(crate) fn values_fingerprint(before: &str, after: &str) -> String {
    steady_id("values", &[before, after])
}
