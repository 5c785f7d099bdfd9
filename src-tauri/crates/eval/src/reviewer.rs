//! The review under test. It uses no cache and no memory of earlier marks, and stores no run.

use std::path::Path;

use localdost_domain::{
    BehaviorChange, Error, NoCache, Result, Review, ReviewOptions, Risk, Scope, Snapshot, Steps,
    TestOptions, TestScope, Testing, Watcher,
};
use localdost_model::Model;
use localdost_review::{Inputs, LensFile, Replay};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy)]
pub struct Reviewer<'a> {
    pub options: &'a ReviewOptions,
    pub model: Option<&'a Model>,
    /// In place of the shipped reviewer prompt.
    pub prompt: Option<&'a str>,
    pub lenses: &'a [LensFile],
    /// Where the tests of a case install their dependencies.
    pub data_dir: &'a Path,
    /// Asked whether to stop, and for consent to run with no sandbox.
    pub watcher: &'a dyn Watcher,
    pub on_progress: &'a (dyn Fn(EvalProgress) + Sync),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct EvalProgress {
    pub done: usize,
    pub total: usize,
    /// What is at work now.
    pub name: String,
}

/// Keeps the steps of each review from drowning the eval's own progress.
struct Hushed<'a>(&'a dyn Watcher);

impl Watcher for Hushed<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    fn allows_unsandboxed(&self, reason: &str) -> bool {
        self.0.allows_unsandboxed(reason)
    }
}

impl Reviewer<'_> {
    /// `None` for the rules alone.
    pub(crate) fn model_name(&self) -> Option<String> {
        self.model.map(Model::name)
    }

    pub(crate) fn is_mock(&self) -> bool {
        self.model.is_some_and(Model::is_mock)
    }

    pub(crate) fn verifies(&self) -> bool {
        self.model.is_some() && self.options.verify
    }

    pub(crate) fn advance(&self, done: usize, total: usize, name: &str) -> Result<()> {
        (self.on_progress)(EvalProgress { done, total, name: name.to_owned() });
        self.unless_cancelled()
    }

    pub(crate) fn unless_cancelled(&self) -> Result<()> {
        if self.watcher.is_cancelled() {
            return Err(Error { message: "The eval was cancelled.".into(), ..Error::cancelled() });
        }
        Ok(())
    }

    /// Runs none of the change's code.
    pub(crate) fn read(&self, scope: &Scope) -> Result<Review> {
        self.review(scope, &TestOptions { scope: TestScope::None, ..TestOptions::default() })
    }

    pub(crate) fn review(&self, scope: &Scope, tests: &TestOptions) -> Result<Review> {
        localdost_repo::remember_secrets_of_change(scope, &NoCache)?;
        self.with_testing(tests, |testing| {
            let inputs = Inputs {
                scope,
                options: self.options,
                lenses: self.lenses,
                cache: &NoCache,
                testing,
                model: self.model,
                reviewer_prompt: self.prompt,
                memory: Default::default(),
                early: None,
            };
            localdost_review::review(&inputs, &mut Steps::new(&Hushed(self.watcher)))
        })
    }

    /// What each change's reproducer prints on these files.
    pub(crate) fn replay(
        &self,
        files: &dyn Snapshot,
        date: Option<i64>,
        tests: &TestOptions,
        changes: &[&BehaviorChange],
    ) -> Result<Vec<Option<String>>> {
        self.with_testing(tests, |testing| {
            localdost_review::replay(
                &Replay { files, date, testing, changes },
                &Hushed(self.watcher),
            )
        })
    }

    fn with_testing<T>(
        &self,
        tests: &TestOptions,
        work: impl FnOnce(&Testing<'_>) -> Result<T>,
    ) -> Result<T> {
        let artifacts = tempfile::tempdir().map_err(|error| {
            Error::system(
                format!("A temporary folder could not be made: {error}."),
                "Check that the system's temporary folder is writable and has room.",
            )
        })?;
        let testing = Testing {
            findings_only: true,
            options: tests,
            data_dir: self.data_dir,
            artifacts_dir: artifacts.path(),
            junit: &[],
            coverage: &[],
            ask_login_shell: false,
            flaky_before: &Default::default,
            tests_repo: None,
        };
        let result = work(&testing);
        self.unless_cancelled().and(result)
    }
}

pub(crate) fn model_failure(review: &Review) -> Option<String> {
    review.model.as_ref()?.failure.clone()
}

/// With a model, the rules' guesses earn it nothing, and neither does a pass that failed halfway.
pub(crate) fn is_scored(risk: &Risk, review: &Review, has_model: bool) -> bool {
    !has_model || (risk.by_model && model_failure(review).is_none())
}

pub(crate) fn comment(review: &Review) -> String {
    localdost_report::render(review, &[], &Default::default()).comment
}
