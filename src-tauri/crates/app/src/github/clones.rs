//! Brings a PR's commits into localdost's own clone of its repo.

use std::path::PathBuf;

use localdost_connect::{
    github::{Github, PullRequest},
    secrets::ExposeSecret,
};
use localdost_domain::{
    Error, ErrorKind, GithubRepo, Pull, PullFacts, TestOptions, TestScope, steady_id,
};
use localdost_repo::{Fetch, Repo};

use crate::{App, Source, fit_to_store, inbox::Stop};

const LONGEST_TITLE: usize = 200;
const LONGEST_DESCRIPTION: usize = 8000;

/// Both commits are in the clone, and the API has confirmed the head.
pub struct FetchedPull {
    pub(super) clone: PathBuf,
    pub(super) base: String,
    pub(super) head: String,
    pub(super) facts: PullFacts,
}

impl FetchedPull {
    pub fn source(&self) -> Source<'_> {
        Source::Pull { repo: &self.clone, base: &self.base, head: &self.head, facts: &self.facts }
    }

    /// None of a fork's code runs unless a person trusts it.
    pub fn tests(&self, wanted: TestOptions, is_trusted: bool) -> TestOptions {
        let may_run = is_trusted || !self.facts.pull.fork;
        TestOptions { scope: if may_run { wanted.scope } else { TestScope::None }, ..wanted }
    }
}

impl App {
    /// As [`Repo::open`] will report it, so with no symlink in it.
    pub(crate) fn clone_path(&self, repo: &GithubRepo) -> PathBuf {
        let data_dir = self.data_dir.canonicalize().unwrap_or_else(|_| self.data_dir.clone());
        let owner = format!("{}-{}", repo.owner, steady_id("on", &[&repo.server]));
        data_dir.join("clones").join(owner).join(format!("{}.git", repo.name))
    }

    pub(super) fn fetch_head(
        &self,
        github: &Github,
        pull: PullRequest,
    ) -> Result<FetchedPull, Stop> {
        let head_ref = format!("refs/pull/{}/head", pull.number);
        let base_ref = format!("refs/heads/{}", pull.base.branch);
        let clone = self.fetch(github, &[&head_ref, &base_ref])?;
        let head = clone.commit_id(&head_ref).unwrap_or_default();
        // A push may have come between the two.
        let pull = if pull.head.sha == head { pull } else { github.pull(pull.number)? };
        if pull.head.sha != head {
            return Err(not_there_yet(&pull));
        }
        // The base branch of a PR that has been merged holds its commits too.
        let tip = clone.commit_id(&base_ref).filter(|tip| !clone.contains(tip, &head));
        let base = tip.or_else(|| commit(&clone, &pull.base.sha)).ok_or_else(|| {
            Error::bad_input(
                format!("The branch that PR {} goes into is gone.", pull.number),
                "Give the PR another base branch.",
            )
        })?;
        let facts = facts(&github.repo, &pull);
        Ok(FetchedPull { clone: self.clone_path(&github.repo), base, head, facts })
    }

    /// The merge, against `before`: where its branch stood at the last check. `None` when a later
    /// merge has been checked already.
    pub(super) fn fetch_merge(
        &self,
        github: &Github,
        pull: &PullRequest,
        before: Option<&str>,
    ) -> Result<Option<FetchedPull>, Stop> {
        let clone = self.fetch(github, &[&format!("refs/heads/{}", pull.base.branch)])?;
        // A force-push may have taken the merge off its branch since.
        let head = pull.merge_commit_sha.as_deref().and_then(|sha| commit(&clone, sha));
        let Some(head) = head.filter(|head| before.is_none_or(|it| !clone.contains(it, head)))
        else {
            return Ok(None);
        };
        let mut earlier = before.into_iter().chain([pull.base.sha.as_str()]);
        let base = earlier.find(|it| *it != head && clone.contains(&head, it)).map(str::to_owned);
        Ok(base.or_else(|| clone.first_parent(&head)).map(|base| {
            let mut facts = facts(&github.repo, pull);
            facts.head_name = std::mem::replace(&mut facts.base_name, format!("{base:.7}"));
            FetchedPull { clone: self.clone_path(&github.repo), base, head, facts }
        }))
    }

    fn fetch(&self, github: &Github, refs: &[&str]) -> Result<Repo, Stop> {
        let fetch = Fetch {
            url: format!("{}.git", github.repo),
            token: github.token()?.map(|token| token.expose_secret().to_owned()),
            refs: refs.iter().map(|it| (*it).to_owned()).collect(),
        };
        let _lock = self.locked("fetch.lock")?;
        let fetched =
            Repo::fetch(&self.clone_path(&github.repo), fetch, || self.background.is_closing());
        fetched.map_err(|reason| match reason.kind {
            ErrorKind::BadInput => Stop::Failed(reason),
            _ => Stop::Wait { reason, until: None },
        })
    }
}

/// Only by its whole id: git would also take a name.
fn commit(clone: &Repo, sha: &str) -> Option<String> {
    clone.commit_id(sha).filter(|id| id == sha)
}

fn not_there_yet(pull: &PullRequest) -> Stop {
    let reason = Error::system(
        format!(
            "GitHub names {:.7} as the head of PR {}, but sent another commit.",
            pull.head.sha, pull.number
        ),
        "That is usual just after a push. A dot waits, and goes on by itself.",
    );
    Stop::Wait { reason, until: None }
}

fn facts(repo: &GithubRepo, pull: &PullRequest) -> PullFacts {
    let is_own_page =
        GithubRepo::of_pull(&pull.html_url).is_ok_and(|(it, _)| it.server == repo.server);
    let url =
        if is_own_page { pull.html_url.clone() } else { format!("{repo}/pull/{}", pull.number) };
    PullFacts {
        pull: Pull { repo: repo.clone(), number: pull.number, url, fork: pull.is_from_fork() },
        head_name: fit_to_store(&pull.head.branch, LONGEST_TITLE),
        base_name: fit_to_store(&pull.base.branch, LONGEST_TITLE),
        title: fit_to_store(pull.title.trim(), LONGEST_TITLE),
        description: fit_to_store(
            pull.body.as_deref().unwrap_or_default().trim(),
            LONGEST_DESCRIPTION,
        ),
    }
}
