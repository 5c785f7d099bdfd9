//! The commands that start a review in the background.

use std::path::Path;

use localdost_domain::{Dot, Error, Origin, RepoInfo, Result, Review, Subject, TestOptions};
use localdost_repo::Repo;
use localdost_store::Order;

use crate::{
    App, Job, Source,
    api::{FolderRef, ReviewRequest, RunRef},
    dots,
};

impl App {
    pub fn inspect_repo(&self, folder: FolderRef) -> Result<RepoInfo> {
        Repo::open(Path::new(&folder.path))?.info()
    }

    /// Returns as soon as the review has started.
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
            tests_repo: request.tests_repo,
            ..Job::new(source)
        };
        self.start_review(job)
    }

    fn start_review(&self, job: Job<'_>) -> Result<RunRef> {
        let prepared = self.enqueue(job)?;
        let run_id = prepared.run_id();
        self.start(prepared);
        Ok(RunRef { run_id })
    }

    /// `None` when no dot watches its repo just now.
    fn check_again_by_dot(&self, run_id: &str, subject: &Subject) -> Result<Option<String>> {
        let dot = subject
            .dot_id
            .as_deref()
            .map(|id| self.store.view(|ledger| ledger.dot(id)))
            .transpose()?
            .flatten();
        let watches = |dot: &Dot| {
            !dot.paused
                && dot.settings.repos.iter().any(|it| Some(&it.path) == subject.repo_path.as_ref())
        };
        let Some((dot, branch)) = dot.filter(watches).zip(subject.head_name.as_deref()) else {
            return Ok(None);
        };
        if let Some(pull) = subject.pull.as_ref().filter(|_| !subject.after_merge) {
            return Ok(self.check_pull(&dot, Some(&pull.repo), pull.number)?.pop());
        }
        if let Some(run) = self.store.run(run_id)?.filter(|_| subject.after_merge)
            && let Some(again) =
                self.store.change(|ledger| dots::repeat(ledger, &dot, &run.review, false))?
        {
            return Ok(Some(again));
        }
        Ok(self.check_branches(&dot, subject.repo_path.as_deref(), &[branch])?.pop())
    }

    /// Reviews the same branches as they are now.
    pub fn check_again(&self, RunRef { run_id }: RunRef) -> Result<RunRef> {
        let Order { subject, options, test_options, tests_repo } =
            match self.store.live_run(&run_id, i64::MAX)? {
                Some(run) => run.order,
                None => {
                    let Review { subject, options, test_options, tests_repo, .. } =
                        self.run(&run_id)?.review;
                    Order { subject, options, test_options, tests_repo }
                }
            };
        if let Some(run_id) = self.check_again_by_dot(&run_id, &subject)? {
            return Ok(RunRef { run_id });
        }
        if let Some(pull) = subject.pull.as_ref().filter(|_| !subject.after_merge) {
            let fetched = self.fetch_pull(&pull.repo, pull.number)?;
            // The consent was for the code as it was then.
            let tests =
                fetched.tests(TestOptions { allow_unsandboxed: false, ..test_options }, false);
            return self.start_review(Job {
                options,
                tests,
                tests_repo,
                ..Job::new(fetched.source())
            });
        }
        let repo = subject.repo_path.ok_or_else(|| {
            Error::bad_input(
                "This run reviewed a saved patch, which cannot have changed.",
                "Review a newer patch with `localdost review --diff FILE`.",
            )
            .window_hint("Start a new review of a branch instead.")
        })?;
        self.review(ReviewRequest {
            repo,
            base: subject.base_name,
            head: subject.head_name,
            worktree: subject.origin == Origin::Worktree,
            description: subject.described_by_user.then_some(subject.description),
            options,
            // The consent was for the code as it was then.
            tests: TestOptions { allow_unsandboxed: false, ..test_options },
            tests_repo,
        })
    }
}
