//! pytest and unittest. The part that runs inside Python is in `drivers/python`.

mod coverage_limit;
mod discover;
mod install;
mod probes;
mod read;

use localdost_domain::Snapshot;
use serde_json::json;

pub(super) use self::discover::detect;
use self::install::Venv;
pub(crate) use self::probes::{interpreter, prepare_for_probes, project_of, projects};
use super::layout::{below, upwards};
use super::{Pick, Sides, Suite};
use crate::{Access, Command, Result, Results, Workspace, run_with_events};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Framework {
    Pytest,
    Unittest,
}

#[derive(Clone)]
struct PythonSuite {
    framework: Framework,
    folder: String,
    test_files: Vec<String>,
    /// Folders below it that pytest would enter, but which hold samples or another project.
    left_out: Vec<String>,
    settings: read::PytestSettings,
}

pub(super) fn without_tests(folder: &str) -> Box<dyn Suite> {
    let (test_files, left_out, settings) = Default::default();
    let (framework, folder) = (Framework::Unittest, folder.to_owned());
    Box::new(PythonSuite { framework, folder, test_files, left_out, settings })
}

impl Suite for PythonSuite {
    fn framework(&self) -> &'static str {
        match self.framework {
            Framework::Pytest => "pytest",
            Framework::Unittest => "unittest",
        }
    }

    fn folder(&self) -> &str {
        &self.folder
    }

    fn test_files(&self) -> &[String] {
        &self.test_files
    }

    fn depends_on(&self, path: &str) -> bool {
        let (folder, name) = split(path);
        let is_above = below(folder, &self.folder).is_some() || folder == self.folder;
        let own = below(&self.folder, path)
            .filter(|_| !self.left_out.iter().any(|it| below(it, path).is_some()));
        (is_above && (read::MANIFESTS.contains(&name) || read::LOCKS.contains(&name)))
            || (name == "conftest.py" && (is_above || own.is_some()))
            || own.is_some_and(|it| read::purpose_of_requirements(it).is_some())
    }

    fn prepare(&self, workspace: &mut Workspace<'_>, sides: &Sides<'_>) -> Result<Vec<String>> {
        install::prepare(self, workspace, sides)
    }

    fn run(&self, workspace: &Workspace<'_>, pick: Pick<'_>, coverage: bool) -> Result<Results> {
        let (files, tests): (Option<Vec<_>>, Option<Vec<_>>) = match pick {
            Pick::All | Pick::AllBut(_) => (None, None),
            Pick::Files(files) => (Some(files.iter().collect()), None),
            Pick::Tests(tests) => (
                Some(tests.iter().map(|it| &it.file).collect()),
                Some(tests.iter().map(|it| (&it.file, &it.suites, &it.title)).collect()),
            ),
        };
        let (request_file, hits_file) = (workspace.out("python.json"), workspace.out("hits.json"));
        let request = json!({
            "root": workspace.root(),
            "framework": self.framework(),
            "arguments": self.settings.arguments,
            "testFiles": self.test_files,
            "leftOut": self.left_out,
            "files": files,
            "tests": tests,
            "coverage": coverage.then_some(&hits_file),
        });
        workspace.write(&request_file, request.to_string().as_bytes())?;
        workspace.remove(&hits_file)?;
        let python = Venv::of(workspace, &self.folder).python();
        let command = Command::new([&python, "-m", "localdost_tests"])
            .args([request_file.to_string_lossy()])
            .folder(&self.folder)
            // Test names made from a set must come out the same in every run.
            .env("PYTHONHASHSEED", "0")
            .env("PYTHONUNBUFFERED", "1")
            .access(Access::Tests);
        let mut results = run_with_events(workspace, &command, self.framework())?;
        let hits = workspace.read(&hits_file).and_then(|it| serde_json::from_slice(&it).ok());
        results.coverage = hits.unwrap_or_default();
        Ok(results)
    }
}

/// A file's text, or nothing. It is not masked, as a requirement may look like a secret.
fn text(files: &dyn Snapshot, path: &str) -> String {
    super::layout::text(files, path).unwrap_or_default().replace("\r\n", "\n")
}

/// A path's folder and name.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `path` from the repo's root, which it cannot leave.
fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
