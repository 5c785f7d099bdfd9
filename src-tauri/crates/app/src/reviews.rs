//! From a change to a stored run. The window, the terminal and the demo all come through here.

use std::{
    path::PathBuf,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use localdost_domain::{
    Error, FileDiff, OutsideTests, REVIEW_SCHEMA, ReadabilityCheck, Result, Review, Run, RunState,
    RunSummary, Scope, Snapshot, Step, Steps, TestScope, Testing, TestsState, Unwatched, Watcher,
    words,
};
use localdost_review::{Early, Inputs, Memory};
use localdost_secrets::Masked;
use localdost_store::Order;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    App, Console, Job, capped_budget, first_report::calls_for_action, github, lens_files, marks,
    recorder::Recorder, secret_settings,
};

pub const FIRST_STEP: &str = "Scope";
pub(crate) const REPORT_STEP: &str = "Report";

/// A job whose change has been read.
pub(crate) struct Prepared {
    pub recorder: Recorder,
    pub scope: Scope,
    /// From `localdost run import`.
    pub imported: Option<crate::ci::Adopted>,
    junit: Vec<PathBuf>,
    coverage: Vec<PathBuf>,
    /// The name and the files of the Tests repo.
    outside: Option<(String, Box<dyn Snapshot>)>,
    /// What could not be read beside the change.
    notes: Vec<String>,
    steps: Vec<Step>,
    took: Duration,
}

impl Prepared {
    pub fn run_id(&self) -> String {
        self.recorder.summary.run_id.clone()
    }

    fn masked<T: Serialize + DeserializeOwned>(&self, value: T) -> Result<Masked<T>> {
        Ok(self.recorder.masker.value(value)?)
    }

    pub fn masked_diffs(&self) -> Result<Masked<Vec<FileDiff>>> {
        let files = self.scope.change.files.iter();
        files.map(|file| self.masked(FileDiff::of(file))).collect()
    }
}

impl App {
    /// Returns when the review has ended.
    pub fn run_review(&self, job: Job<'_>, console: &dyn Console) -> Result<Run> {
        self.carry_out(self.prepare(job, Some(console))?, Some(console))
    }

    pub(crate) fn prepare(
        &self,
        mut job: Job<'_>,
        console: Option<&dyn Console>,
    ) -> Result<Prepared> {
        job.options = crate::models::with_defaults(job.options)?;
        job.options.model = secret_settings::MODEL.whole(job.options.model)?;
        job.tests.app_url = secret_settings::APP_URL.whole(job.tests.app_url)?;
        job.validate()?;
        job.tests.budget_seconds = capped_budget(job.tests.budget_seconds)?;
        let outside = job.outside_tests()?;
        let (started_at, clock) = (crate::now(), Instant::now());
        let mut steps = Steps::new(console.map_or(&Unwatched as &dyn Watcher, |console| console));
        let mut scope = steps.run(FIRST_STEP, || self.read_scope(&job), describe_scope)?;
        if let Some((_, files)) = &outside {
            localdost_repo::remember_secrets(&**files, &*self.cache)?;
        }
        self.join_series(&mut scope.change)?;
        let notes = self.link_tickets(&mut scope.change.subject, &mut steps)?;
        let (subject, steps) = (scope.change.subject.clone(), steps.done().to_vec());
        let (run_id, started_at) = match job.queued {
            Some(queued) => (queued.entry.run_id.clone(), queued.started_at.to_owned()),
            None => (uuid::Uuid::new_v4().to_string(), started_at),
        };
        let summary = RunSummary {
            file_count: scope.change.files.len() as u32,
            ..RunSummary::queued(&run_id, started_at, &subject, scope.change.head.as_deref())
        };
        let Job { options, tests: test_options, tests_repo, junit, coverage, .. } = job;
        let order = Order { subject, options, test_options, tests_repo };
        let recorder = Recorder::new(self, summary, order, steps.clone());
        Ok(Prepared {
            recorder,
            scope,
            imported: None,
            junit,
            coverage,
            outside,
            notes,
            steps,
            took: clock.elapsed(),
        })
    }

    fn read_scope(&self, job: &Job<'_>) -> Result<Scope> {
        let mut scope = job.scope()?;
        localdost_repo::remember_secrets_of_change(&scope, &*self.cache)?;
        // Keys are made from the branch's name, and the store does not mask a key.
        if let Some(branch) = &mut scope.change.subject.head_name {
            *branch = localdost_secrets::mask(branch).into_inner();
        }
        Ok(scope)
    }

    pub(crate) fn carry_out(
        &self,
        prepared: Prepared,
        console: Option<&dyn Console>,
    ) -> Result<Run> {
        let saved = prepared.masked_diffs().and_then(|diffs| {
            let run =
                prepared.recorder.record(console, |it| self.make_run(&prepared, &diffs, it))?;
            self.store.save_run(&run, &diffs)?;
            self.store.change(|ledger| marks::catch_up(ledger, run.into_inner()))
        });
        let has_result = saved.is_ok()
            || self.keep_first_report(&prepared.run_id(), RunState::Broken) == Ok(true);
        self.log_failure("A review", saved.as_ref().err());
        prepared.recorder.close(saved.as_ref().err().filter(|_| !has_result));
        saved
    }

    fn make_run(
        &self,
        prepared: &Prepared,
        diffs: &Masked<Vec<FileDiff>>,
        watcher: &dyn Watcher,
    ) -> Result<Masked<Run>> {
        if watcher.is_cancelled() {
            return Err(Error::cancelled());
        }
        let (clock, mut steps) = (Instant::now(), Steps::new(watcher));
        let first_ms = OnceLock::new();
        let is_stored = AtomicBool::new(false);
        let early = |review: Review, done: &[Step]| {
            let mut steps = Steps::after(done, &Unwatched);
            let stored = self.report(prepared, review, &mut steps, clock).and_then(|mut run| {
                if calls_for_action(&run.review) {
                    run.first_report_ms = Some(*first_ms.get_or_init(|| run.took_ms));
                }
                let run = prepared.masked(run)?;
                prepared.recorder.publish()?;
                self.store.save_first_report(&run, diffs)?;
                is_stored.store(true, Relaxed);
                if run.review.tests_state != TestsState::Waiting {
                    watcher.reported(&run);
                }
                self.act_on_first_report(&run, diffs)
            });
            // The full report is still worth making, and saving it tells of a lasting fault.
            if let Err(error) = stored {
                watcher.log(&format!("The first report could not be stored. {error}"));
            }
        };
        let review = self.review_change(prepared, &mut steps, &early)?;
        if watcher.is_cancelled() && !is_stored.load(Relaxed) {
            return Err(Error::cancelled());
        }
        let first_report_ms = first_ms.get().copied();
        prepared
            .masked(Run { first_report_ms, ..self.report(prepared, review, &mut steps, clock)? })
    }

    fn report(
        &self,
        prepared: &Prepared,
        review: Review,
        steps: &mut Steps<'_>,
        clock: Instant,
    ) -> Result<Run> {
        // Before the report is worded, which escapes and cuts its text.
        let review = prepared.masked(review)?.into_inner();
        let mut review =
            Review { tests_repo: prepared.recorder.order.tests_repo.clone(), ..review };
        review.notes.extend_from_slice(&prepared.notes);
        self.store.view(|ledger| marks::apply(ledger, &mut review, prepared))?;
        if !review.bugs.is_empty() {
            self.note_reports(&mut review)?;
        }
        github::note_fork(&mut review);
        let delivery = self.delivery(&review.subject, &prepared.run_id())?;
        let timings = [&prepared.steps, steps.done()].concat();
        let report = steps.run(
            REPORT_STEP,
            || localdost_report::render(&review, &timings, &delivery),
            |report| report.check.title.clone(),
        );
        let readability = steps.run(
            "Readability",
            || localdost_report::readability(&report.comment),
            |checks| describe_readability(checks),
        );
        let took = prepared.took + clock.elapsed();
        Ok(Run {
            schema: REVIEW_SCHEMA.to_owned(),
            run_id: prepared.run_id(),
            started_at: prepared.recorder.summary.started_at.clone(),
            took_ms: u32::try_from(took.as_millis()).unwrap_or(u32::MAX),
            first_report_ms: None,
            review,
            report,
            readability,
            steps: [&prepared.steps, steps.done()].concat(),
        })
    }

    fn review_change(
        &self,
        prepared: &Prepared,
        steps: &mut Steps<'_>,
        early: Early<'_>,
    ) -> Result<Review> {
        let Order { subject, options, test_options, .. } = &prepared.recorder.order;
        let repo_path = subject.repo_path.as_deref();
        let testing = Testing {
            findings_only: false,
            options: test_options,
            data_dir: &self.data_dir,
            artifacts_dir: prepared.recorder.folder.path(),
            junit: &prepared.junit,
            coverage: &prepared.coverage,
            ask_login_shell: self.ask_login_shell,
            tests_repo: (prepared.outside.as_ref())
                .map(|(name, files)| OutsideTests { name, files: &**files }),
            // A database that cannot be read is reported when the run is saved.
            flaky_before: &|| {
                repo_path.and_then(|path| self.store.flaky_tests(path).ok()).unwrap_or_default()
            },
        };
        let model = self.open_model(options)?;
        let earlier = model.as_ref().and_then(|_| self.earlier_review(&prepared.scope.change));
        let may_probe = test_options.scope != TestScope::None && test_options.budget_seconds > 0;
        let changes =
            if may_probe { self.earlier_changes(&prepared.scope.change) } else { Vec::new() };
        let inputs = Inputs {
            scope: &prepared.scope,
            options,
            lenses: &lens_files::read(&self.data_dir),
            cache: &*self.cache,
            testing: &testing,
            model: model.as_ref(),
            reviewer_prompt: None,
            memory: Memory { earlier: earlier.as_ref(), changes: &changes },
            early: Some(early),
        };
        self.review_with_ci(prepared, &inputs, steps)
    }
}

fn describe_scope(scope: &Result<Scope>) -> String {
    words::count(scope.as_ref().map_or(0, |scope| scope.change.files.len()), "changed file")
}

fn describe_readability(checks: &[ReadabilityCheck]) -> String {
    format!("{} of {} checks pass", checks.iter().filter(|it| it.passed).count(), checks.len())
}
