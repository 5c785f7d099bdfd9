//! Puts runs in the queue, and takes them out.

use std::{collections::HashSet, path::Path};

use jiff::{SignedDuration, Timestamp};
use localdost_domain::{Dot, Origin, Result, RunState, RunSummary, Subject};
use localdost_store::{Ledger, Order, QueueEntry};

/// Each replaces an older run of its PR. Returns their runs' ids.
pub(crate) fn enqueue(
    ledger: &Ledger<'_>,
    dot: &Dot,
    entries: Vec<QueueEntry>,
) -> Result<Vec<String>> {
    let (now, mut run_ids) = (Timestamp::now(), Vec::new());
    let branches: HashSet<_> = entries.iter().map(branch_of).collect();
    let replaced =
        drop_runs(ledger, "Replaced by a newer run", |old| branches.contains(&branch_of(old)))?;
    let replaced_merges: Vec<_> = replaced.into_iter().filter(|old| old.after_merge).collect();
    for (mut entry, place) in entries.into_iter().zip(0..) {
        // The merges that the older run would have checked are still unchecked.
        let older = replaced_merges.iter().find(|old| branch_of(old) == branch_of(&entry));
        if let Some(older) = older.filter(|_| entry.after_merge) {
            entry.pull.iter_mut().for_each(|it| it.base_name.clone_from(&older.base_name));
            (entry.base, entry.base_name) = (older.base.clone(), older.base_name.clone());
        }
        entry.run_id = uuid::Uuid::new_v4().to_string();
        // The list of runs has the newest on top, and that should be the next in line.
        let started_at = now - SignedDuration::from_millis(place);
        let (mut subject, settings) = (subject(&entry), &dot.settings);
        entry.pull.iter().for_each(|facts| facts.describe(&mut subject));
        let summary = RunSummary::queued(
            &entry.run_id,
            format!("{started_at:.3}"),
            &subject,
            Some(&entry.head),
        );
        let order = Order {
            subject,
            options: settings.review.clone(),
            test_options: settings.tests.clone(),
            tests_repo: settings.tests_repo.clone(),
        };
        ledger.enqueue(&entry, &summary, &order)?;
        run_ids.push(entry.run_id);
    }
    Ok(run_ids)
}

fn branch_of(entry: &QueueEntry) -> (&str, &str, &str) {
    (&entry.dot_id, &entry.repo, &entry.branch)
}

/// Until the change is read, which says it better.
fn subject(entry: &QueueEntry) -> Subject {
    let folder = Path::new(&entry.repo).file_name().unwrap_or_default().to_string_lossy();
    Subject {
        origin: Origin::Commits,
        repo_name: folder.trim_end_matches(".git").to_owned(),
        repo_path: Some(entry.repo.clone()),
        base_name: Some(entry.base_name.clone()),
        head_name: Some(entry.branch.clone()),
        title: entry.title.clone(),
        description: String::new(),
        described_by_user: false,
        dot_id: Some(entry.dot_id.clone()),
        after_merge: entry.after_merge,
        pull: None,
        tickets: Vec::new(),
        series: None,
    }
}

/// One that is under way stays in the queue until its process has stopped it.
pub(crate) fn drop_runs(
    ledger: &Ledger<'_>,
    result: &str,
    is_unwanted: impl Fn(&QueueEntry) -> bool,
) -> Result<Vec<QueueEntry>> {
    let mut dropped = ledger.queue()?;
    dropped.retain(|entry| entry.dropped.is_none() && is_unwanted(entry));
    for entry in &mut dropped {
        entry.dropped = Some(result.to_owned());
        ledger.ask_to_cancel(&entry.run_id)?;
        if entry.taken {
            ledger.update_entry(entry)?;
        } else {
            ledger.end_run(&entry.run_id, RunState::Cancelled, result)?;
            ledger.dequeue(&entry.run_id)?;
        }
    }
    Ok(dropped)
}
