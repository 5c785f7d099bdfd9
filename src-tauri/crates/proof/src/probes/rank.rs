//! Decides which behavior changes show. One cause is reported once.

use localdost_domain::{BehaviorChange, Bug};

use crate::Evidence;

/// Behavior changes.
pub const MOST_SHOWN: usize = 5;

/// `found` come before those that an edited test shows, which the author knows of.
pub(super) fn add(mut found: Vec<BehaviorChange>, evidence: &mut Evidence) {
    let by_tests = std::mem::take(&mut evidence.behavior_changes);
    let mut room = MOST_SHOWN - usize::from(by_tests.iter().any(|it| it.shown));
    for change in &mut found {
        let has_its_cause =
            |bug: &&mut Bug| bug.citations.iter().any(|it| change.citations.contains(it));
        let bug = evidence.bugs.iter_mut().find(has_its_cause);
        (change.shown, change.bug_id) =
            (bug.is_none() && room > 0, bug.as_ref().map(|it| it.id.clone()));
        room -= usize::from(change.shown);
        if let Some(bug) = bug.filter(|it| it.reproducer.is_none()) {
            bug.reproducer.clone_from(&change.reproducer);
        }
    }
    found.extend(by_tests);
    found.sort_by_key(|change| !change.shown);
    found.iter_mut().skip(MOST_SHOWN).for_each(|change| change.shown = false);
    evidence.behavior_changes = found;
}
