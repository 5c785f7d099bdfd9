//! What a running audit needs of the app: the store, the sandbox, the Inbox and a log.

use std::collections::HashMap;

use localdost_audit::{FalseAlarms, may_run_unsandboxed};
use localdost_domain::{
    Actor, Audit, AuditFinding, Error, Exchange, Result, Snapshot, TestOptions, TestTally, Testing,
    Watcher,
};
use localdost_repo::Repo;
use localdost_review::WholeRun;
use localdost_runner::Sandbox;
use localdost_secrets::{Masker, mask_value};

use crate::{App, api::FilingOutcome, exchanges::Transcript, log, run_folder::RunFolder};

pub(super) struct Host<'a> {
    app: &'a App,
    console: Option<&'a dyn Watcher>,
    folder: RunFolder,
    transcript: Transcript,
    masker: Masker,
    tests: TestOptions,
    committed_at: Option<i64>,
}

impl<'a> Host<'a> {
    pub fn new(app: &'a App, audit: &Audit, repo: &Repo, console: Option<&'a dyn Watcher>) -> Self {
        let folder = app.folder_of(audit);
        Self {
            app,
            console,
            transcript: Transcript::after(&folder),
            masker: Masker::default(),
            folder,
            tests: TestOptions {
                allow_unsandboxed: may_run_unsandboxed(audit),
                ..audit.order.tests.clone()
            },
            committed_at: repo.commit(&audit.summary.head).ok().map(|(_, at)| at),
        }
    }
}

impl Watcher for Host<'_> {
    fn step_started(&self, name: &str) {
        self.console.inspect(|console| console.step_started(name));
    }

    fn log(&self, line: &str) {
        let line = self.masker.text(line);
        self.console.inspect(|console| console.log(&line));
        // An audit is worth finishing without its log.
        let _ = log::append_within_limit(&self.folder.log(), &line);
    }

    fn exchanged(&self, exchange: &Exchange) {
        let Ok(exchange) = mask_value(exchange.clone()) else { return };
        if let Err(error) = self.transcript.add(&self.folder, &exchange) {
            self.log(&format!("A request to the model could not be recorded: {error}."));
        }
    }

    fn is_cancelled(&self) -> bool {
        self.app.background.is_closing()
            || self.console.is_some_and(Watcher::is_cancelled)
            || self.folder.cancel_request().exists()
    }
}

impl localdost_audit::Host for Host<'_> {
    fn publish(&self, audit: &Audit) -> Result<()> {
        let mut audit = audit.clone();
        audit.summary.updated_at = crate::now();
        self.app.store.change(|ledger| ledger.put_audit(&audit))
    }

    fn run_tests(&self, files: &dyn Snapshot, base: &dyn Snapshot) -> Result<TestTally> {
        let testing = Testing {
            options: &self.tests,
            data_dir: &self.app.data_dir,
            artifacts_dir: &self.folder.path().join("artifacts"),
            junit: &[],
            coverage: &[],
            ask_login_shell: self.app.ask_login_shell,
            flaky_before: &HashMap::new,
            tests_repo: None,
            findings_only: true,
        };
        let run = WholeRun { files, base, date: self.committed_at, testing: &testing };
        localdost_review::tally(&run, self)
    }

    fn lacks_sandbox(&self) -> Option<String> {
        Sandbox::find(&self.app.machine()).err()
    }

    fn draft_issues(&self, audit: &Audit, findings: &[AuditFinding]) -> Result<()> {
        let app = self.app.as_actor(Actor::Localdost);
        let rows = app.draft_findings(audit, &findings.iter().collect::<Vec<_>>())?;
        let failed = rows.into_iter().find(|row| row.outcome == FilingOutcome::Failed);
        failed.map_or(Ok(()), |row| {
            Err(Error::system(row.detail, "Select them to draft them later."))
        })
    }

    fn false_alarms(&self, audit: &Audit) -> Result<FalseAlarms> {
        self.app.store.view(|ledger| ledger.finding_notes(&super::notebook(audit)))
    }
}

/// For an estimate, which stores nothing and ends before any model or test runs.
pub(super) struct Preview;

impl Watcher for Preview {}

impl localdost_audit::Host for Preview {
    fn publish(&self, _: &Audit) -> Result<()> {
        Ok(())
    }

    fn run_tests(&self, _: &dyn Snapshot, _: &dyn Snapshot) -> Result<TestTally> {
        Ok(TestTally::default())
    }

    fn draft_issues(&self, _: &Audit, _: &[AuditFinding]) -> Result<()> {
        Ok(())
    }
}
