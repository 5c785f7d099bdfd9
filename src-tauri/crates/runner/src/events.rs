//! The one format in which our reporters tell of tests: a JSON object on each line of the file
//! that `LOCALDOST_EVENTS` names. Results survive a crash, and show as they come.

use std::{path::PathBuf, sync::LazyLock};

use localdost_domain::{Skip, words::shorten};
use regex::Regex;
use serde::Deserialize;

use crate::{
    Case, Command, Ending, Failure, Fault, Finished, Line, Result, Results, Status, Stop, TestId,
    Workspace, output::plain,
};

const LONGEST_DETAIL: usize = 16_000;
const LONGEST_VALUE: usize = 4_000;
const LONGEST_SKIP_REASON: usize = 300;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum Event {
    /// Optional. It lets a hang or a crash be pinned on a test.
    Start(Name),
    End {
        #[serde(flatten)]
        name: Name,
        status: Status,
        ms: Option<f64>,
        failure: Option<Box<Failure>>,
        skip: Option<Skip>,
        #[serde(default)]
        attachments: Vec<PathBuf>,
    },
    /// Every test that was asked for has its result.
    Done,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Name {
    /// Absolute, or from the command's folder.
    file: String,
    suites: Vec<String>,
    title: String,
}

/// `framework` opens the sentences that say what went wrong. With no result at all and no `done`,
/// the tests did not run.
pub fn run_with_events(
    workspace: &Workspace<'_>,
    command: &Command,
    framework: &str,
) -> Result<Results> {
    let (mut cases, mut running, mut is_done) = (Vec::new(), Vec::new(), false);
    let mut cut_short = None;
    let id_of = |name: Name| TestId {
        file: repo_path(workspace, &command.folder, &name.file),
        suites: name.suites.iter().map(|it| tidy(workspace, it, LONGEST_VALUE)).collect(),
        title: tidy(workspace, &name.title, LONGEST_VALUE),
    };
    let finished = workspace.stream(command, &mut |line| match line {
        Line::Output(text) => workspace.log(text),
        Line::Event(json) => match serde_json::from_str(json) {
            Ok(Event::Start(name)) => running.push(id_of(name)),
            Ok(Event::End { name, status, ms, failure, skip, attachments }) => {
                let failure = failure.or_else(|| (status == Status::Failed).then(Box::default));
                let failure = failure.map(|it| it.tidied(workspace));
                let skip = skip.map(|skip| Skip {
                    reason: tidy(workspace, &skip.reason, LONGEST_SKIP_REASON),
                    ..skip
                });
                let case = Case { id: id_of(name), status, ms, failure, skip, attachments };
                running.retain(|id| *id != case.id);
                workspace.lab.observer.case(&case);
                cases.push(case);
            }
            Ok(Event::Done) => is_done = true,
            Err(error) => {
                workspace.log(&format!("localdost could not read a result: {error}"));
                cut_short = Some(format!("{framework} gave a result that could not be read."));
            }
        },
    })?;
    add_failed_connection(&mut cases, &finished.output);
    if is_done && matches!(finished.ending, Ending::Exited(_)) {
        let mut results = Results { cases, cut_short, ..Results::default() };
        let id = TestId { title: format!("{framework} exits cleanly"), ..TestId::default() };
        if fails_outside_its_tests(&finished, &results.cases) {
            let failure = Failure { fault: Fault::Command, ..finished.as_failure(framework) };
            results.cases.push(Case::failed(id, failure.tidied(workspace)));
        } else {
            results.passed_commands.push(id);
        }
        return Ok(results);
    }
    Results::ended_early(cases, running, &finished, framework)
}

/// An app often catches such an error and logs it, and its test then sees only a wrong answer.
fn add_failed_connection(cases: &mut [Case], output: &str) {
    static CONNECTION: LazyLock<Regex> = LazyLock::new(|| {
        let signs = "ECONNREFUSED|EAI_AGAIN|ENOTFOUND|ENETUNREACH|Connection refused";
        Regex::new(&format!(r"(?m)^.*({signs}).*$")).expect("a valid pattern")
    });
    let mut failures: Vec<_> = cases.iter_mut().filter_map(|case| case.failure.as_mut()).collect();
    let tells_it = |failure: &&mut Failure| {
        CONNECTION.is_match(&failure.message) || CONNECTION.is_match(&failure.detail)
    };
    if failures.is_empty() || failures.iter().any(tells_it) {
        return;
    }
    let line = CONNECTION.find(output).map(|line| shorten(line.as_str().trim(), LONGEST_VALUE));
    for failure in &mut failures {
        failure.failed_connection.clone_from(&line);
    }
}

/// Such as in a global tear-down. The repo's own command would fail, though no test did.
fn fails_outside_its_tests(finished: &Finished, cases: &[Case]) -> bool {
    let has = |status| cases.iter().any(|case| case.status == status);
    // We may have run only some of the tests. A suite of its own checks the limit.
    let misses_a_threshold = finished.output.contains("ERROR: Coverage for ");
    !finished.succeeded() && has(Status::Passed) && !has(Status::Failed) && !misses_a_threshold
}

impl Results {
    /// For a run that never came to its end. `running` are the tests that had started.
    pub fn ended_early(
        mut cases: Vec<Case>,
        running: Vec<TestId>,
        finished: &Finished,
        framework: &str,
    ) -> Result<Self> {
        let reason = finished.explain(framework);
        let fail =
            |id, fault| Case::failed(id, Failure { fault, ..finished.as_failure(framework) });
        match (finished.ending, <[TestId; 1]>::try_from(running)) {
            (Ending::AppNotReady, _) => {
                let id = TestId { suites: vec!["the app".to_owned()], ..TestId::default() };
                cases.push(fail(id, Fault::Load));
            }
            (Ending::TimedOut(_), Ok([id])) => cases.push(fail(id, Fault::Timeout)),
            (_, Ok([id])) => cases.push(fail(id, Fault::Error)),
            _ if cases.is_empty() => return Err(Stop::NotRun(reason)),
            _ => {}
        }
        Ok(Self { cases, cut_short: Some(reason), ..Self::default() })
    }
}

impl Failure {
    /// Without colours and scratch paths, and of bounded length.
    pub fn tidied(self, workspace: &Workspace<'_>) -> Self {
        Self {
            message: tidy(workspace, &self.message, LONGEST_VALUE),
            detail: tidy(workspace, &self.detail, LONGEST_DETAIL),
            expected: self.expected.map(|it| tidy(workspace, &it, LONGEST_VALUE)),
            actual: self.actual.map(|it| tidy(workspace, &it, LONGEST_VALUE)),
            ..self
        }
    }
}

fn tidy(workspace: &Workspace<'_>, text: &str, limit: usize) -> String {
    shorten(&workspace.relative(&plain(text)), limit)
}

fn repo_path(workspace: &Workspace<'_>, folder: &str, file: &str) -> String {
    if file.is_empty() {
        return String::new();
    }
    let whole: PathBuf = workspace.root().join(folder).join(file).components().collect();
    workspace.relative(&whole.to_string_lossy())
}
