//! Runs the shown reproducers again at the base, at head and at the fix.

use localdost_domain::{BehaviorChange, Result, Review, Scope, TestOptions};
use serde::{Deserialize, Serialize};

use crate::Reviewer;

/// A tester reads no more behavior changes than this.
const CHANGES_READ: usize = 5;

/// A shown behavior change that has a reproducer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Example {
    /// Among all that show, from 1.
    pub rank: usize,
    pub input: String,
    /// What the reproducer prints there. `None` where it fails, or the case has no fix.
    pub at_base: Option<String>,
    pub at_head: Option<String>,
    pub at_fix: Option<String>,
    /// It prints the Before and the Now that the review showed.
    pub reproduces: bool,
    /// It prints the same at the base and at the fix, and something else at head.
    pub restored: bool,
}

/// `fix` is a change whose head is the mended code.
pub(super) fn examples(
    reviewer: &Reviewer<'_>,
    review: &Review,
    change: &Scope,
    fix: Option<&Scope>,
    tests: &TestOptions,
) -> Result<Vec<Example>> {
    let shown = review.behavior_changes.iter().filter(|it| it.shown).zip(1..=CHANGES_READ);
    let (changes, ranks): (Vec<&BehaviorChange>, Vec<usize>) =
        shown.filter(|(it, _)| it.reproducer.is_some()).unzip();
    let date = change.change.committed_at;
    let sides = [
        (change.base.as_deref(), date),
        (change.head.as_deref(), date),
        fix.map_or((None, None), |it| (it.head.as_deref(), it.change.committed_at)),
    ];
    let mut printed = Vec::new();
    for (files, date) in sides {
        let files = files.filter(|_| !changes.is_empty());
        printed.push(files.map(|it| reviewer.replay(it, date, tests, &changes)).transpose()?);
    }
    let example = |(at, (change, rank)): (usize, (&BehaviorChange, usize))| {
        let [at_base, at_head, at_fix] = [0, 1, 2].map(|side| printed[side].as_ref()?[at].clone());
        let differing = at_base.as_deref().zip(at_head.as_deref()).filter(|(old, new)| old != new);
        let shown = (change.before.clone(), change.after.clone());
        Example {
            rank,
            input: change.input.clone(),
            reproduces: differing
                .is_some_and(|(old, new)| BehaviorChange::values(old, new) == shown),
            restored: differing.is_some() && at_fix == at_base,
            at_base,
            at_head,
            at_fix,
        }
    };
    Ok(changes.iter().copied().zip(ranks).enumerate().map(example).collect())
}
