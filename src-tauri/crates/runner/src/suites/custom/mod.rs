//! The `command` of a `tests:` block. It runs whole, and is read from its reports, or else as TAP,
//! or else by its exit status and its closing counts.

mod reports;
mod tools;

use localdost_domain::{Snapshot, TestSetup, words::shorten};

use self::reports::Reports;
pub(super) use self::tools::use_named_tools;
use super::{Pick, Sides, Suite, layout, unlisted};
use crate::{
    Access, Case, Command, Ending, Finished, Line, Result, Results, Status, Stop, TestId,
    Workspace,
    formats::{RepoFiles, coverage, results, tap, totals},
};

const FRAMEWORK: &str = "test command";
const SUBJECT: &str = "The test command";
const LONGEST_TAP: usize = 64 << 20;

struct Custom {
    command: String,
    setup: TestSetup,
    paths: Vec<String>,
}

pub(super) fn detect(files: &dyn Snapshot, setup: &TestSetup) -> Option<Box<dyn Suite>> {
    let command = setup.command.clone()?;
    Some(Box::new(Custom { command, setup: setup.clone(), paths: layout::paths(files) }))
}

impl Suite for Custom {
    fn framework(&self) -> &'static str {
        FRAMEWORK
    }

    fn folder(&self) -> &str {
        ""
    }

    fn test_files(&self) -> &[String] {
        &[]
    }

    fn depends_on(&self, _path: &str) -> bool {
        true
    }

    fn uses_browser(&self) -> bool {
        self.setup.start.is_some()
    }

    fn prepare(&self, workspace: &mut Workspace<'_>, sides: &Sides<'_>) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for suite in super::detect(sides.own, &TestSetup { command: None, ..self.setup.clone() }) {
            match suite.prepare(workspace, sides) {
                Ok(more) => notes.extend(more),
                Err(Stop::NotRun(reason)) => notes.push(format!(
                    "The test command runs without the dependencies of {}. {reason}",
                    suite.framework()
                )),
                Err(Stop::Cancelled) => return Err(Stop::Cancelled),
            }
        }
        use_named_tools(workspace, &self.setup);
        Ok(notes)
    }

    fn run(&self, workspace: &Workspace<'_>, _pick: Pick<'_>, coverage: bool) -> Result<Results> {
        let reports = Reports::expect(workspace, &self.setup.junit, results::parse)?;
        let profiles = Reports::expect(workspace, &self.setup.coverage, coverage::parse)?;
        let mut output = String::new();
        let command = Command::shell(&self.command).access(Access::Tests).with_app();
        let finished = workspace.stream(&command, &mut |line| {
            if let Line::Output(text) = line {
                workspace.log(text);
                if output.len() < LONGEST_TAP {
                    output.extend([text, "\n"]);
                }
            }
        })?;

        let files = RepoFiles::new(self.paths.iter().map(String::as_str));
        let (reports, mut gaps) = reports.read();
        let listed = if reports.is_empty() {
            tap::parse(&workspace.relative(&output))
        } else {
            Some(Results { cases: cases_of(reports, &files, workspace), ..Results::default() })
        };
        let mut results = self.settle(listed, &finished, &output)?;
        gaps.extend(results.cut_short.take());
        results.cut_short = (!gaps.is_empty()).then(|| gaps.join(" "));
        for case in &mut results.cases {
            case.id.file = repo_path(&case.id.file, "", &files, workspace);
            case.id.title = workspace.relative(&case.id.title);
            case.id.suites.iter_mut().for_each(|it| *it = workspace.relative(it));
            case.failure = case.failure.take().map(|it| it.tidied(workspace));
            workspace.lab.observer.case(case);
        }
        if coverage {
            let (profiles, gaps) = profiles.read();
            gaps.iter().for_each(|gap| workspace.log(gap));
            for (path, profile) in profiles {
                let own = coverage::in_repo_near(&profile, &files, &path);
                coverage::merge(&mut results.coverage, own);
            }
        }
        Ok(results)
    }
}

impl Custom {
    /// Weighs what the command listed against how it ended.
    fn settle(
        &self,
        listed: Option<Results>,
        finished: &Finished,
        output: &str,
    ) -> Result<Results> {
        let is_listed = listed.is_some();
        let mut results = listed.unwrap_or_default();
        let whole = TestId { title: shorten(self.command.trim(), 200), ..TestId::default() };
        match finished.ending {
            Ending::Exited(0) if is_listed => results.passed_commands.push(whole),
            Ending::Exited(0) => {
                unlisted::add(&mut results, whole, totals::parse(output), finished)
            }
            Ending::Exited(126 | 127) if results.cases.is_empty() => {
                return Err(Stop::NotRun(format!(
                    "{} Install what it needs, or correct tests.command in .localdost/review.yml.",
                    finished.explain(SUBJECT)
                )));
            }
            Ending::Exited(..126 | 128..) => {
                if results.cases.iter().any(|case| case.status == Status::Failed) {
                    results.passed_commands.push(whole);
                } else {
                    results.cases.push(Case::failed(whole, finished.as_failure(SUBJECT)));
                }
            }
            _ => return Results::ended_early(results.cases, Vec::new(), finished, SUBJECT),
        }
        Ok(results)
    }
}

fn cases_of(
    reports: Vec<(String, Vec<Case>)>,
    files: &RepoFiles<'_>,
    workspace: &Workspace<'_>,
) -> Vec<Case> {
    let mut all = Vec::new();
    for (report, mut cases) in reports {
        for case in &mut cases {
            case.id.file = repo_path(&case.id.file, &report, files, workspace);
        }
        all.extend(cases);
    }
    all
}

/// A report may name a file from a package's folder, or from the folder of the tests.
fn repo_path(file: &str, report: &str, files: &RepoFiles<'_>, workspace: &Workspace<'_>) -> String {
    let from_root = workspace.relative(file);
    let report = if from_root == file { report } else { "" };
    files.find(&from_root, report).map_or(from_root, str::to_owned)
}
