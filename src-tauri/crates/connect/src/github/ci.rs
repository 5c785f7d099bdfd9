//! Reads CI: the jobs of a commit and their logs, and the runs of a workflow and their artifacts.

use serde::Deserialize;

use super::{Github, Reply, Result, needs};
use crate::fault::FaultKind;

const ACTIONS_APP: &str = "github-actions";

/// A check run, or a job of a workflow run.
#[derive(Debug, Deserialize)]
pub struct Job {
    id: u64,
    pub name: String,
    head_sha: String,
    status: String,
    conclusion: Option<String>,
    pub html_url: Option<String>,
    /// Only a check run names one.
    app: Option<App>,
}

#[derive(Debug, Deserialize)]
struct App {
    slug: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct WorkflowRun {
    pub id: u64,
    workflow_id: u64,
    /// The workflow's file, at times followed by `@` and a ref.
    path: String,
    pub event: String,
    status: Option<String>,
    head_sha: String,
    head_repository: Option<Repository>,
}

#[derive(Debug, Deserialize)]
struct Repository {
    full_name: String,
}

#[derive(Debug, Deserialize)]
pub struct Artifact {
    pub id: u64,
    name: String,
    pub expired: bool,
}

impl Job {
    /// `None` while it is queued or running.
    pub fn conclusion(&self) -> Option<&str> {
        (self.status == "completed").then(|| self.conclusion.as_deref().unwrap_or("completed"))
    }

    /// Other CI services keep their logs to themselves.
    pub fn is_of_actions(&self) -> bool {
        self.app.as_ref().is_none_or(|app| app.slug.as_deref() == Some(ACTIONS_APP))
    }

    /// GitHub does not promise that a job has the id of its check run. Its page names the job.
    fn job_id(&self) -> u64 {
        let named = self.html_url.as_deref().and_then(|url| url.rsplit_once("/job/"));
        named.and_then(|(_, id)| id.parse().ok()).unwrap_or(self.id)
    }
}

impl WorkflowRun {
    pub fn file(&self) -> &str {
        self.path.split('@').next().unwrap_or_default()
    }

    pub fn has_ended(&self) -> bool {
        self.status.as_deref() == Some("completed")
    }

    /// False for a fork's run, and for one whose fork is gone.
    pub fn is_from(&self, full_name: &str) -> bool {
        self.head_repository.as_ref().is_some_and(|it| it.full_name.eq_ignore_ascii_case(full_name))
    }
}

impl Github {
    /// The latest try of each job. A fine-grained token cannot read check runs, so it gets the jobs
    /// of GitHub Actions alone.
    pub fn jobs_of(&self, sha: &str) -> Result<Vec<Job>> {
        let path = format!("commits/{sha}/check-runs?per_page=100");
        let mut jobs = match self.get_all(&path, needs::CHECKS_READ) {
            Err(fault)
                if matches!(fault.kind, FaultKind::MissingPermission(_))
                    || matches!(fault.status(), Some(403 | 404)) =>
            {
                self.jobs_of_workflows(sha)
            }
            other => other,
        }?;
        jobs.retain(|job: &Job| job.head_sha == sha);
        Ok(jobs)
    }

    fn jobs_of_workflows(&self, sha: &str) -> Result<Vec<Job>> {
        let mut jobs = Vec::new();
        for run in self.workflow_runs(sha)? {
            let path = format!("actions/runs/{}/jobs?per_page=100", run.id);
            jobs.extend(self.get_all::<Job>(&path, needs::ACTIONS_READ)?);
        }
        Ok(jobs)
    }

    /// The newest run of each workflow for each event.
    pub fn workflow_runs(&self, sha: &str) -> Result<Vec<WorkflowRun>> {
        let path = format!("actions/runs?head_sha={sha}&per_page=100");
        let mut runs: Vec<WorkflowRun> = self.get_all(&path, needs::ACTIONS_READ)?;
        runs.retain(|run| run.head_sha == sha);
        runs.sort_by(|a, b| (a.workflow_id, &a.event, b.id).cmp(&(b.workflow_id, &b.event, a.id)));
        runs.dedup_by(|a, b| (a.workflow_id, &a.event) == (b.workflow_id, &b.event));
        Ok(runs)
    }

    pub fn job_log(&self, job: &Job, most: usize) -> Result<Reply> {
        self.download(&format!("actions/jobs/{}/logs", job.job_id()), most, needs::ACTIONS_READ)
    }

    /// The newest of that name: each try of a run uploads its own.
    pub fn artifact(&self, run: &WorkflowRun, name: &str) -> Result<Option<Artifact>> {
        let path = format!("actions/runs/{}/artifacts?per_page=100", run.id);
        let all: Vec<Artifact> = self.get_all(&path, needs::ACTIONS_READ)?;
        Ok(all.into_iter().filter(|it| it.name == name).max_by_key(|it| it.id))
    }

    pub fn artifact_zip(&self, artifact: &Artifact, most: usize) -> Result<Reply> {
        self.download(&format!("actions/artifacts/{}/zip", artifact.id), most, needs::ACTIONS_READ)
    }
}
