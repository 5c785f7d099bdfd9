//! From a change to a stored run. The window, the terminal and the demo all come through here.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

use localdost_domain::{
    Error, FileDiff, Origin, REVIEW_SCHEMA, ReadabilityCheck, RepoInfo, Result, ReviewOptions, Run,
    Scope, Steps, TestOptions, Testing, Unwatched, Watcher, words,
};
use localdost_repo::Repo;
use localdost_report::Delivery;
use localdost_review::Inputs;

use crate::{
    App,
    api::{FolderRef, ReviewRequest, RunRef},
    lens_files,
    run_folder::RunFolder,
};

pub const FIRST_STEP: &str = "Scope";

pub struct Job<'a> {
    pub source: Source<'a>,
    /// Replaces the commit messages as the account of what the change is for.
    pub description: Option<&'a str>,
    pub options: ReviewOptions,
    pub tests: TestOptions,
    /// Reports made elsewhere.
    pub junit: Vec<PathBuf>,
    pub coverage: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Commits { repo: &'a Path, base: Option<&'a str>, head: Option<&'a str> },
    Worktree { repo: &'a Path, base: Option<&'a str> },
    Patch { name: &'a str, bytes: &'a [u8] },
}

impl<'a> Job<'a> {
    pub fn new(source: Source<'a>) -> Self {
        let (options, tests, junit, coverage) = Default::default();
        Self { source, description: None, options, tests, junit, coverage }
    }

    fn validate(&self) -> Result<()> {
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

    fn scope(&self) -> Result<Scope> {
        let mut scope = match self.source {
            Source::Commits { repo, base, head } => Repo::open(repo)?.between(base, head),
            Source::Worktree { repo, base } => Repo::open(repo)?.worktree(base),
            Source::Patch { name, bytes } => localdost_repo::from_patch(name, bytes),
        }?;
        if let Some(description) = self.description.map(str::trim).filter(|it| !it.is_empty()) {
            scope.change.subject.description = localdost_repo::mask(description).into_owned();
            scope.change.subject.described_by_user = true;
        }
        Ok(scope)
    }
}

impl App {
    pub fn run_review(&self, job: &Job<'_>, watcher: &dyn Watcher) -> Result<Run> {
        job.validate()?;
        let (started_at, clock) = (jiff::Timestamp::now(), Instant::now());
        let mut steps = Steps::new(watcher);
        let scope = steps.run(FIRST_STEP, || job.scope(), describe_scope)?;
        let lenses = lens_files::read(&self.data_dir);
        let run_id = uuid::Uuid::new_v4().to_string();
        let folder = RunFolder::of(&self.data_dir, &run_id);
        let repo_path = scope.change.subject.repo_path.as_deref();
        let testing = Testing {
            options: &job.tests,
            data_dir: &self.data_dir,
            artifacts_dir: folder.path(),
            junit: &job.junit,
            coverage: &job.coverage,
            ask_login_shell: self.ask_login_shell,
            // A database that cannot be read is reported when the run is saved.
            flaky_before: &|| {
                repo_path.and_then(|path| self.store.flaky_tests(path).ok()).unwrap_or_default()
            },
        };
        let inputs = Inputs {
            scope: &scope,
            options: &job.options,
            lenses: &lenses,
            cache: &self.cache,
            testing: &testing,
        };
        let review = localdost_review::review(&inputs, &mut steps)
            .and_then(
                |review| if watcher.is_cancelled() { Err(Error::cancelled()) } else { Ok(review) },
            )
            .inspect_err(|_| drop(folder.remove()))?;
        let timings = steps.done().to_vec();
        let report = steps.run(
            "Report",
            || localdost_report::render(&review, &timings, &Delivery::default()),
            |report| report.check.title.clone(),
        );
        let readability = steps.run(
            "Readability",
            || localdost_report::readability(&report.comment),
            |checks| describe_readability(checks),
        );
        let run = Run {
            schema: REVIEW_SCHEMA.to_owned(),
            run_id,
            started_at: format!("{started_at:.3}"),
            took_ms: u32::try_from(clock.elapsed().as_millis()).unwrap_or(u32::MAX),
            review,
            report,
            readability,
            steps: steps.done().to_vec(),
        };
        let files = scope.change.files.into_iter();
        let diffs: Vec<_> =
            files.map(|it| FileDiff { path: it.stat.path, hunks: it.hunks }).collect();
        self.store.save_run(&run, &diffs)?;
        Ok(run)
    }

    pub fn inspect_repo(&self, folder: FolderRef) -> Result<RepoInfo> {
        Repo::open(Path::new(&folder.path))?.info()
    }

    pub fn review(&self, request: ReviewRequest) -> Result<RunRef> {
        let (repo, base) = (Path::new(&request.repo), request.base.as_deref());
        let source = if request.worktree {
            Source::Worktree { repo, base }
        } else {
            Source::Commits { repo, base, head: request.head.as_deref() }
        };
        let job = Job {
            description: request.description.as_deref(),
            options: request.options,
            tests: request.tests,
            ..Job::new(source)
        };
        Ok(RunRef { run_id: self.run_review(&job, &Unwatched)?.run_id })
    }

    /// Reviews the same branches as they are now.
    pub fn check_again(&self, RunRef { run_id }: RunRef) -> Result<RunRef> {
        let review = self.run(&run_id)?.review;
        let subject = review.subject;
        let repo = subject.repo_path.ok_or_else(|| {
            Error::bad_input(
                "This run reviewed a saved patch, which cannot have changed.",
                "Review a newer patch with `localdost review --diff FILE`.",
            )
        })?;
        self.review(ReviewRequest {
            repo,
            base: subject.base_name,
            head: subject.head_name,
            worktree: subject.origin == Origin::Worktree,
            description: subject.described_by_user.then_some(subject.description),
            options: review.options,
            // The consent was for the code as it was then.
            tests: TestOptions { allow_unsandboxed: false, ..review.test_options },
        })
    }
}

fn describe_scope(scope: &Result<Scope>) -> String {
    words::count(scope.as_ref().map_or(0, |scope| scope.change.files.len()), "changed file")
}

fn describe_readability(checks: &[ReadabilityCheck]) -> String {
    format!("{} of {} checks pass", checks.iter().filter(|it| it.passed).count(), checks.len())
}
