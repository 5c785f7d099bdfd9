//! A dot takes the result of localdost's workflow, in place of running the tests.

use std::{
    thread,
    time::{Duration, Instant},
};

use jiff::{SignedDuration, Timestamp};
use localdost_connect::github::{Github, ci::WorkflowRun};
use localdost_domain::{Adoption, Dot, Error, Pull, Result, Scope, Steps, Watcher};

use super::{Adopted, guard, result_file};
use crate::{App, fit_to_store};

const WORKFLOW: &str = ".github/workflows/localdost.yml";
const ARTIFACT: &str = "localdost-review";
/// Both count from when the run was queued, so the waits of a full queue do not add up.
const WAIT_FOR_START: SignedDuration = SignedDuration::from_mins(1);
const WAIT_FOR_END: SignedDuration = SignedDuration::from_mins(30);
const LONGEST_PAUSE: Duration = Duration::from_secs(20);

impl App {
    /// `None` unless the run's dot adopts results. An error is a note on why it ran the tests.
    pub(super) fn adopt(
        &self,
        scope: &Scope,
        queued_at: &str,
        steps: &mut Steps<'_>,
    ) -> Option<Result<Adopted, String>> {
        let subject = &scope.change.subject;
        let (dot_id, pull) = subject.dot_id.as_deref().zip(subject.pull.as_ref())?;
        let dot = self.store.view(|ledger| ledger.dot(dot_id)).ok()??;
        if !dot.settings.adopt_ci || subject.after_merge {
            return None;
        }
        let (watcher, queued_at) = (steps.watcher, queued_at.parse().unwrap_or_default());
        let result = steps.run(
            "Result from CI",
            || self.fetch_result(&dot, pull, scope, queued_at, watcher),
            |result| if result.is_ok() { "adopted" } else { "not adopted" }.to_owned(),
        );
        let note = |it: Error| {
            fit_to_store(&format!("No result was adopted from CI. {}", it.message), 500)
        };
        Some(result.map_err(note))
    }

    fn fetch_result(
        &self,
        dot: &Dot,
        pull: &Pull,
        scope: &Scope,
        queued_at: Timestamp,
        watcher: &dyn Watcher,
    ) -> Result<Adopted> {
        guard::may_adopt(&scope.change)?;
        let github = self.github(&pull.repo)?;
        let run = wait_for_run(&github, scope, queued_at, watcher)?;
        let artifact = github.artifact(&run, ARTIFACT)?.filter(|it| !it.expired);
        let artifact =
            artifact.ok_or_else(|| declined("The workflow left none, or it has expired."))?;
        let zip = github.artifact_zip(&artifact, result_file::LARGEST)?;
        if zip.is_cut {
            return Err(result_file::too_large());
        }
        let ran = result_file::read(zip.body.as_slice())?;
        guard::is_of(&ran, &scope.change)?;
        if dot.settings.tests_repo.is_some() && ran.tests.iter().all(|it| it.tests_repo.is_none()) {
            return Err(declined("The workflow did not run the dot's Tests repo."));
        }
        let url = format!("{}/actions/runs/{}", pull.repo, run.id);
        Ok(Adopted { ran, origin: Adoption::Workflow { id: run.id, url } })
    }
}

fn declined(message: impl Into<String>) -> Error {
    Error::not_found(message, "The dot runs the tests itself.")
}

/// Any other workflow could upload a file of that name, so only ours counts.
fn wait_for_run(
    github: &Github,
    scope: &Scope,
    queued_at: Timestamp,
    watcher: &dyn Watcher,
) -> Result<WorkflowRun> {
    let head = scope.change.head.as_deref().unwrap_or_default();
    let has_workflow = scope.head.as_ref().is_some_and(|files| files.blob_id(WORKFLOW).is_some());
    let is_ours = |run: &WorkflowRun| {
        run.file() == WORKFLOW
            && run.event == "pull_request"
            && run.is_from(&github.repo.full_name())
    };
    let (mut pause, mut has_started) = (Duration::from_millis(500), false);
    loop {
        let waited = Timestamp::now().duration_since(queued_at);
        match github.workflow_runs(head).map(|runs| runs.into_iter().find(is_ours)) {
            Ok(Some(run)) if run.has_ended() => return Ok(run),
            Ok(Some(_)) if waited >= WAIT_FOR_END => {
                let minutes = WAIT_FOR_END.as_mins();
                return Err(declined(format!(
                    "The workflow had not ended after {minutes} minutes."
                )));
            }
            Ok(Some(run)) if !has_started => {
                has_started = true;
                watcher.log(&format!("Waiting for workflow run {} to end.", run.id));
            }
            Ok(None) if !has_workflow || waited >= WAIT_FOR_START => {
                return Err(declined(format!("{WORKFLOW} has no run for this commit.")));
            }
            Err(fault) if !(has_started && fault.is_passing()) || waited >= WAIT_FOR_END => {
                return Err(fault.into());
            }
            _ => {}
        }
        let until = Instant::now() + pause;
        while Instant::now() < until {
            if watcher.is_cancelled() {
                return Err(Error::cancelled());
            }
            thread::sleep(Duration::from_millis(100));
        }
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}
