//! The result on a commit: a check run as an App, and a commit status with a token. Each write
//! first reads what is there, so repeating one after a lost reply adds nothing.

use localdost_domain::{Annotation, CheckText, Conclusion, Severity, words::shorten};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Credentials, Github, Result, needs};

pub const CHECK_NAME: &str = "localdost";
const ANNOTATIONS_PER_REQUEST: usize = 50;
const DESCRIPTION_CHARS: usize = 140;
const TEXT_BYTES: usize = 65_535;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckState {
    Pending,
    Done(Conclusion),
    /// It did not fail, but the review did not see everything.
    Incomplete,
    /// No report will come. These two only ever end a check that is pending.
    Cancelled,
    NoReport,
}

pub struct CommitCheck<'a> {
    pub run_id: &'a str,
    pub sha: &'a str,
    pub state: CheckState,
    pub text: &'a CheckText,
    /// The run's page.
    pub url: Option<&'a str>,
}

#[derive(Deserialize)]
struct CheckRun {
    id: u64,
    external_id: Option<String>,
    status: String,
    conclusion: Option<String>,
    output: Output,
}

#[derive(Deserialize)]
struct Output {
    title: Option<String>,
    summary: Option<String>,
    text: Option<String>,
    annotations_count: usize,
}

#[derive(Deserialize)]
struct Status {
    context: String,
    /// Gitea calls it `status`.
    #[serde(alias = "status")]
    state: String,
    description: Option<String>,
    target_url: Option<String>,
}

impl CheckState {
    fn only_ends(self) -> bool {
        matches!(self, Self::Cancelled | Self::NoReport)
    }

    /// A status has no neutral.
    fn as_status(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Done(Conclusion::Failure) => "failure",
            Self::Done(_) => "success",
            Self::Incomplete | Self::Cancelled | Self::NoReport => "error",
        }
    }

    fn as_conclusion(self) -> Option<&'static str> {
        match self {
            Self::Pending => None,
            Self::Done(Conclusion::Success) => Some("success"),
            Self::Done(Conclusion::Failure) => Some("failure"),
            Self::Done(Conclusion::Neutral) | Self::Incomplete | Self::NoReport => Some("neutral"),
            Self::Cancelled => Some("cancelled"),
        }
    }
}

impl Github {
    pub fn set_check(&self, check: &CommitCheck<'_>) -> Result<()> {
        match self.credentials {
            Credentials::App { id, .. } => self.set_check_run(id, check),
            _ => self.set_status(check),
        }
    }

    fn set_status(&self, check: &CommitCheck<'_>) -> Result<()> {
        let (sha, state) = (check.sha, check.state.as_status());
        // GitHub refuses the characters that take four bytes, as most emoji do.
        let title: String = check.text.title.chars().filter(|c| c.len_utf8() < 4).collect();
        let description = shorten(title.trim(), DESCRIPTION_CHARS);
        let reply = self
            .get::<Value>(&format!("commits/{sha}/status?per_page=100"), needs::STATUSES_WRITE)?;
        let all = reply["statuses"].as_array().into_iter().flatten();
        let own =
            all.filter_map(|it| Status::deserialize(it).ok()).find(|it| it.context == CHECK_NAME);
        let is_set = own.as_ref().is_some_and(|own| {
            own.state == state
                && own.description.as_ref() == Some(&description)
                && own.target_url.as_deref().filter(|url| !url.is_empty()) == check.url
        });
        if is_set || (check.state.only_ends() && own.is_none_or(|own| own.state != "pending")) {
            return Ok(());
        }
        let body = json!({ "context": CHECK_NAME, "state": state, "description": description, "target_url": check.url });
        self.post::<Value>(&format!("statuses/{sha}"), &body, needs::STATUSES_WRITE).map(drop)
    }

    fn set_check_run(&self, app_id: u64, check: &CommitCheck<'_>) -> Result<()> {
        let CommitCheck { run_id, sha, state, text, url } = *check;
        let path = format!(
            "commits/{sha}/check-runs?check_name={CHECK_NAME}&app_id={app_id}&filter=all&per_page=100"
        );
        let runs: Vec<CheckRun> = self.get_all(&path, needs::CHECKS_WRITE)?;
        // A run takes over the check of the run that it replaced on this commit.
        let open = runs.iter().find(|run| run.status != "completed");
        let own = runs.iter().find(|run| run.external_id.as_deref() == Some(run_id));
        let found = if state.only_ends() { open } else { own.or(open) };
        // An update adds its annotations to those that are there.
        let sent = own.map_or(0, |run| run.output.annotations_count).min(text.annotations.len());
        let is_set = own.is_some_and(|run| {
            run.conclusion.as_deref() == state.as_conclusion()
                && run.output.title.as_ref() == Some(&text.title)
                && run.output.summary.as_deref() == Some(fitted(&text.summary))
                && run.output.text.as_deref().unwrap_or_default() == fitted(&text.text)
                && sent == text.annotations.len()
        });
        if is_set || (state.only_ends() && found.is_none()) {
            return Ok(());
        }
        let mut body =
            json!({ "name": CHECK_NAME, "external_id": run_id, "status": "in_progress" });
        if let Some(conclusion) = state.as_conclusion() {
            (body["status"], body["conclusion"]) = (json!("completed"), json!(conclusion));
        }
        if let Some(url) = url {
            body["details_url"] = json!(url);
        }
        body["output"] = json!({ "title": text.title, "summary": fitted(&text.summary), "text": fitted(&text.text) });
        let (mut id, mut rest) = (found.map(|run| run.id), &text.annotations[sent..]);
        loop {
            let (batch, later) = rest.split_at(rest.len().min(ANNOTATIONS_PER_REQUEST));
            body["output"]["annotations"] = batch.iter().map(annotation).collect();
            let run: CheckRun = match id {
                Some(id) => self.patch(&format!("check-runs/{id}"), &body, needs::CHECKS_WRITE)?,
                None => {
                    let mut new = body.clone();
                    new["head_sha"] = json!(sha);
                    self.post("check-runs", &new, needs::CHECKS_WRITE)?
                }
            };
            if later.is_empty() {
                return Ok(());
            }
            (id, rest) = (Some(run.id), later);
        }
    }
}

/// The report fits itself, and says what it left out. Masking can make it a little longer again.
fn fitted(text: &str) -> &str {
    &text[..text.floor_char_boundary(TEXT_BYTES)]
}

fn annotation(annotation: &Annotation) -> Value {
    let Annotation { path, line, severity, title, message } = annotation;
    // Never `failure`: a risk is no failed test.
    let level = if *severity >= Severity::Medium { "warning" } else { "notice" };
    json!({
        "path": path,
        "start_line": line,
        "end_line": line,
        "annotation_level": level,
        "title": shorten(title, 250),
        "message": message,
    })
}
