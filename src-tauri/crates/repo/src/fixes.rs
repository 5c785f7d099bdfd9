//! What it takes to trace a fix to its cause: the log, and who wrote a line.

use std::path::Path;

use git2::{BlameOptions, Oid, Repository, Sort};
use localdost_domain::Result;
use localdost_secrets::mask;

use crate::{Repo, decode, errors::unreadable_clone, revisions};

pub struct LoggedCommit {
    pub id: String,
    pub message: String,
}

impl LoggedCommit {
    pub fn subject(&self) -> &str {
        self.message.trim().lines().next().unwrap_or_default()
    }
}

/// Where a line was written.
pub struct LineOrigin {
    pub commit: String,
    pub path: String,
    pub line: u32,
}

impl Repo {
    /// The newest commits of the default branch, or else of HEAD, with no merges.
    pub fn log(&self, limit: usize) -> Result<Vec<LoggedCommit>> {
        self.objects.with_git(|git| {
            let tip =
                revisions::resolve_default(git).or_else(|_| revisions::resolve(git, "HEAD"))?;
            let walk = || {
                let mut walk = git.revwalk()?;
                walk.set_sorting(Sort::TIME | Sort::TOPOLOGICAL)?;
                walk.push(tip.commit)?;
                let mut commits = Vec::new();
                for id in walk.take(limit) {
                    let commit = git.find_commit(id?)?;
                    if commit.parent_count() == 1 {
                        let message = decode(commit.message_bytes()).unwrap_or_default();
                        let message = mask(&message).into_inner();
                        commits.push(LoggedCommit { id: commit.id().to_string(), message });
                    }
                }
                Ok(commits)
            };
            walk().map_err(unreadable_clone)
        })
    }

    /// Blames these lines of a file at `commit`. A line that cannot be traced is left out.
    pub fn origins(&self, commit: &str, path: &str, lines: &[u32]) -> Vec<LineOrigin> {
        let trace = |git: &Repository| {
            let (first, last) = (*lines.iter().min()?, *lines.iter().max()?);
            let mut options = BlameOptions::new();
            options.newest_commit(Oid::from_str(commit).ok()?).ignore_whitespace(true);
            options.min_line(first as usize).max_line(last as usize);
            let blame = git.blame_file(Path::new(path), Some(&mut options)).ok()?;
            let origin = |line: &u32| {
                let hunk = blame.get_line(*line as usize)?;
                Some(LineOrigin {
                    commit: hunk.orig_commit_id().to_string(),
                    path: hunk.path()?.to_str()?.to_owned(),
                    line: line + hunk.orig_start_line() as u32 - hunk.final_start_line() as u32,
                })
            };
            Some(lines.iter().filter_map(origin).collect())
        };
        self.objects.with_git(|git| Ok(trace(git))).ok().flatten().unwrap_or_default()
    }
}
