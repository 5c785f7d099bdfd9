//! Which change a run in a local clone is a push of. A branch's name alone does not say: a branch
//! can be renamed, and a name can be used again.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet, HashSet},
    path::Path,
};

use localdost_domain::{BranchTip, Change, DraftState, Result, local_pr, steady_id};
use localdost_repo::{BranchLog, Repo};
use localdost_secrets::{mask, without_mask_numbers};
use localdost_store::{Ledger, Series};

use crate::{App, inbox};

/// A renamed branch is looked for among so many of the series that were reviewed last.
const MOST_LOOKED_AT: usize = 50;
const MOST_CHANGED_LINES: usize = 2_000;
const BRANCH_DELETED: &str = "Its branch was deleted.";

/// A commit that is about to be reviewed, under its branch's name.
struct Push<'a> {
    clone: &'a Repo,
    branch: &'a str,
    head: &'a str,
}

impl App {
    pub(crate) fn join_series(&self, change: &mut Change) -> Result<()> {
        let subject = &change.subject;
        let Some(repo) = subject.repo_path.as_deref() else { return Ok(()) };
        // GitHub numbers its PRs, and the default branch is never another change's.
        if subject.pull.is_some() || subject.after_merge {
            return Ok(());
        }
        let name = match &change.head {
            Some(head) => {
                let clone = Repo::open(Path::new(repo))?;
                let push = Push { clone: &clone, branch: subject.branch(), head };
                self.store.change(|ledger| push.join(ledger, repo, change))?
            }
            None => self.store.change(|ledger| join_uncommitted(ledger, repo, change))?,
        };
        change.subject.series = Some(name).filter(|name| name != change.subject.branch());
        Ok(())
    }
}

impl Push<'_> {
    /// Returns the name of its series.
    fn join(&self, ledger: &Ledger<'_>, repo: &str, change: &Change) -> Result<String> {
        let default_branch = self.clone.default_branch().unwrap_or_default();
        if default_branch.rsplit('/').next() == Some(self.branch) {
            return Ok(self.branch.to_owned());
        }
        // A person may name any commit as the base, even one of the branch itself.
        let target = match change.subject.dot_id {
            Some(_) => change.base.clone(),
            None => self.clone.commit_id(&default_branch),
        };
        let is_merged = |series: &Series| {
            let tips = [&change.base, &target].map(|tip| tip.as_deref().unwrap_or_default());
            let last = series.head.as_deref().unwrap_or_default();
            last != self.head && tips.iter().all(|tip| self.clone.contains(tip, last))
        };
        let all = ledger.series(repo)?;
        let log = LazyCell::new(|| self.clone.branch_log(self.branch));
        let namesake =
            all.iter().find(|series| series.branch == self.branch && series.head.is_some());
        let mut own = namesake.filter(|series| !is_merged(series));
        if let Some(replaced) =
            own.take_if(|series| !self.follows(series) && is_recreated(series, &log))
        {
            set_branch(ledger, repo, replaced.clone(), None)?;
        }
        if own.is_none() {
            let tips = self.clone.tips()?;
            let mut others =
                all.iter().filter(|series| series.branch != self.branch).take(MOST_LOOKED_AT);
            own = others
                .find(|series| self.was_renamed_from(series, &log, &tips) && !is_merged(series));
        }
        let series = own.cloned().unwrap_or_else(|| new_series(self.branch, &all));
        let name = series.name.clone();
        set_branch(
            ledger,
            repo,
            Series { head: Some(self.head.to_owned()), ..series },
            Some(self.branch),
        )?;
        Ok(name)
    }

    fn follows(&self, series: &Series) -> bool {
        series.head.as_deref().is_some_and(|last| self.clone.contains(self.head, last))
    }

    /// Git's log says so, or else the old name is gone and this branch has its commits.
    fn was_renamed_from(&self, series: &Series, log: &BranchLog, tips: &[BranchTip]) -> bool {
        let Some(last) = &series.head else { return false };
        if log.former_names.contains(&series.branch) {
            return log.tips.contains(last) || self.follows(series);
        }
        let is_branch = |name: &str| tips.iter().any(|tip| tip.name == name);
        let is_gone =
            || !is_branch(&series.branch) && self.clone.commit_id(&series.branch).is_none();
        is_branch(self.branch) && is_gone() && self.follows(series)
    }
}

/// A forced push leaves the old tip in the branch's log, and deleting a branch deletes its log.
fn is_recreated(series: &Series, log: &BranchLog) -> bool {
    let is_in_log = series.head.as_ref().is_some_and(|last| log.tips.contains(last));
    series.is_branch_deleted || !log.tips.is_empty() && !is_in_log
}

fn new_series(branch: &str, all: &[Series]) -> Series {
    let taken: HashSet<&str> = all.iter().map(|series| series.name.as_str()).collect();
    let (mut name, mut count) = (branch.to_owned(), 1);
    while taken.contains(name.as_str()) {
        count += 1;
        // No branch has a space in its name.
        name = format!("{branch} #{count}");
    }
    Series { name, branch: branch.to_owned(), ..Series::default() }
}

/// Two states of a work tree are one change when they share half of the smaller one's lines.
fn join_uncommitted(ledger: &Ledger<'_>, repo: &str, change: &Change) -> Result<String> {
    let changed = change.files.iter().flat_map(|file| {
        let lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
        let telling = lines
            .filter(|line| line.changed().is_some() && line.text.contains(char::is_alphanumeric));
        telling.map(|line| (file.stat.base_path(), line.text.trim()))
    });
    // A short secret could be guessed from its hash.
    let hash =
        |(path, text): (&str, &str)| steady_id("", &[path, &without_mask_numbers(&mask(text))]);
    let lines: BTreeSet<String> = changed.take(MOST_CHANGED_LINES).map(hash).collect();
    let is_same_work = |series: &&Series| {
        let shared = series.changed_lines.iter().filter(|line| lines.contains(*line)).count();
        shared > 0 && 2 * shared >= lines.len().min(series.changed_lines.len())
    };
    let all = ledger.series(repo)?;
    let own = all.iter().find(is_same_work).cloned();
    let series = own.unwrap_or_else(|| new_series(change.subject.branch(), &all));
    let series = Series { changed_lines: Vec::from_iter(lines), ..series };
    ledger.put_series(repo, &series)?;
    Ok(series.name)
}

/// A clone as a dot finds it.
pub(crate) struct Watched<'a> {
    pub clone: &'a Repo,
    pub path: &'a str,
    pub tips: &'a [BranchTip],
    pub default: &'a BranchTip,
    /// The branches that it had when the dot last looked.
    pub seen: &'a BTreeMap<String, String>,
}

/// For a branch that a dot no longer finds: it was renamed, or else deleted.
pub(crate) fn note_gone(ledger: &Ledger<'_>, watched: &Watched<'_>, branch: &str) -> Result<()> {
    let Watched { clone, path, tips, default, seen } = *watched;
    let all = ledger.series(path)?;
    let Some(series) = all.into_iter().find(|series| series.branch == branch) else {
        return Ok(());
    };
    // Every new branch has the commits of one that was merged.
    if series.head.as_deref().is_some_and(|last| clone.contains(&default.commit, last)) {
        return set_branch(ledger, path, series, None);
    }
    let renamed = tips.iter().filter(|tip| !seen.contains_key(&tip.name)).find(|tip| {
        let push = Push { clone, branch: &tip.name, head: &tip.commit };
        push.was_renamed_from(&series, &clone.branch_log(&tip.name), tips)
    });
    set_branch(ledger, path, series, renamed.map(|tip| tip.name.as_str()))
}

/// Stores a series with the name that its branch has now, or with none, and tells its drafts.
fn set_branch(ledger: &Ledger<'_>, repo: &str, before: Series, branch: Option<&str>) -> Result<()> {
    let series = Series {
        branch: branch.unwrap_or(&before.branch).to_owned(),
        is_branch_deleted: branch.is_none(),
        ..before.clone()
    };
    ledger.put_series(repo, &series)?;
    if series == before {
        return Ok(());
    }
    let pr = local_pr(repo, &series.name);
    for mut draft in ledger.drafts_of_repo(Some(repo))? {
        // A merged bug lives on in the default branch.
        if draft.pr != pr || draft.merged_into.is_some() || !inbox::UNSENT.contains(&draft.state) {
            continue;
        }
        (draft.branch, draft.is_branch_deleted) = (Some(series.branch.clone()), branch.is_none());
        if draft.state == DraftState::Waiting && draft.held.is_none() {
            draft.note = draft.is_branch_deleted.then(|| BRANCH_DELETED.to_owned());
        }
        ledger.put_draft(&draft)?;
    }
    Ok(())
}
