//! What to review, and how.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use localdost_domain::{
    Error, PullFacts, Result, ReviewOptions, Scope, Snapshot, TestOptions, TestsRepo,
};
use localdost_repo::Repo;
use localdost_store::QueueEntry;

const MAX_BUDGET: &str = "LOCALDOST_MAX_BUDGET";

pub struct Job<'a> {
    pub source: Source<'a>,
    /// Replaces the commit messages as the account of what the change is for.
    pub description: Option<&'a str>,
    pub options: ReviewOptions,
    pub tests: TestOptions,
    pub tests_repo: Option<TestsRepo>,
    /// Reports made elsewhere.
    pub junit: Vec<PathBuf>,
    pub coverage: Vec<PathBuf>,
    /// Set when it comes from a dot's queue.
    pub queued: Option<Queued<'a>>,
}

#[derive(Clone, Copy)]
pub struct Queued<'a> {
    pub(crate) entry: &'a QueueEntry,
    pub(crate) started_at: &'a str,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Commits { repo: &'a Path, base: Option<&'a str>, head: Option<&'a str> },
    Worktree { repo: &'a Path, base: Option<&'a str> },
    Patch { name: &'a str, bytes: &'a [u8] },
    Pull { repo: &'a Path, base: &'a str, head: &'a str, facts: &'a PullFacts },
}

impl<'a> Job<'a> {
    pub fn new(source: Source<'a>) -> Self {
        let (options, tests, junit, coverage) = Default::default();
        Self {
            source,
            description: None,
            queued: None,
            options,
            tests,
            tests_repo: None,
            junit,
            coverage,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.options.validate()?;
        self.tests.validate()?;
        for (kind, paths) in [("JUnit", &self.junit), ("coverage", &self.coverage)] {
            for path in paths {
                fs::metadata(path).map_err(|error| {
                    Error::bad_input(
                        format!("The {kind} report {} cannot be read: {error}.", path.display()),
                        "Check the path, and that the tests wrote their report.",
                    )
                })?;
            }
        }
        Ok(())
    }

    /// The name and the files of the Tests repo.
    pub(crate) fn outside_tests(&self) -> Result<Option<(String, Box<dyn Snapshot>)>> {
        let read = |TestsRepo { path, branch }: &TestsRepo| {
            let repo = Repo::open(Path::new(path))?;
            Ok((repo.name(), repo.files_at(branch.as_deref())?))
        };
        self.tests_repo.as_ref().map(read).transpose().map_err(|error: Error| Error {
            message: format!("The Tests repo cannot be read. {}", error.message),
            hint: "Check the path of its clone, and name a branch that it has.".to_owned(),
            ..error
        })
    }

    pub(crate) fn scope(&self) -> Result<Scope> {
        let mut scope = match self.source {
            Source::Commits { repo, base, head } => Repo::open(repo)?.between(base, head),
            Source::Worktree { repo, base } => Repo::open(repo)?.worktree(base),
            Source::Pull { repo, base, head, .. } => {
                Repo::open(repo)?.between(Some(base), Some(head))
            }
            Source::Patch { name, bytes } => localdost_repo::from_patch(name, bytes),
        }?;
        if let Some(description) = self.description.map(str::trim).filter(|it| !it.is_empty()) {
            scope.change.subject.description = description.to_owned();
            scope.change.subject.described_by_user = true;
        }
        if let Some(Queued { entry, .. }) = self.queued {
            let subject = &mut scope.change.subject;
            (subject.base_name, subject.head_name) =
                (Some(entry.base_name.clone()), Some(entry.branch.clone()));
            (subject.dot_id, subject.after_merge) = (Some(entry.dot_id.clone()), entry.after_merge);
        }
        if let Source::Pull { facts, .. } = self.source {
            facts.describe(&mut scope.change.subject);
        }
        Ok(scope)
    }
}

/// A machine can hold every review to less time than it asks for.
pub fn capped_budget(seconds: u32) -> Result<u32> {
    let Some(given) = env::var(MAX_BUDGET).ok().filter(|it| !it.is_empty()) else {
        return Ok(seconds);
    };
    let most: u32 = given.trim().parse().map_err(|_| {
        Error::bad_input(format!("{MAX_BUDGET} is {given:?}."), "Give whole seconds, or unset it.")
    })?;
    Ok(seconds.min(most))
}
