//! Asks Go which packages have tests, and finds the file of each test.

use std::{collections::HashMap, sync::LazyLock};

use localdost_domain::decode_text;
use regex::Regex;
use serde::Deserialize;

use super::Module;
use crate::{Case, Failure, Fault, Line, Result, Stop, TestId, Workspace, suites::layout};

const FIELDS: &str =
    "-json=ImportPath,Dir,Module,TestGoFiles,XTestGoFiles,InvalidGoFiles,Error,DepsErrors";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Package {
    pub import_path: String,
    pub module: Owner,
    dir: String,
    test_go_files: Vec<String>,
    x_test_go_files: Vec<String>,
    invalid_go_files: Vec<String>,
    error: Option<Problem>,
    deps_errors: Vec<Problem>,
    /// From the repo's root. There is at least one.
    #[serde(skip)]
    test_files: Vec<String>,
    #[serde(skip)]
    file_of_function: HashMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Owner {
    pub path: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Problem {
    pos: String,
    err: String,
}

/// The packages that can be tested, and a case for each that cannot be loaded. Given one of the
/// latter, `go test` would test nothing at all.
pub(super) fn list(
    module: &Module,
    workspace: &Workspace<'_>,
    patterns: &[String],
) -> Result<(Vec<Package>, Vec<Case>)> {
    let (mut packages, mut broken) = (Vec::new(), Vec::new());
    if patterns.is_empty() {
        return Ok((packages, broken));
    }
    let mut json = String::new();
    let command = module.go(workspace, &["list", "-e", FIELDS]).args(patterns);
    let finished = workspace.stream(&command, &mut |line| match line {
        Line::Output(text) if text.starts_with(['{', '\t', '}']) => json.push_str(text),
        Line::Output(text) | Line::Event(text) => workspace.log(text),
    })?;
    if !finished.succeeded() {
        let explained = finished.explain("go list");
        return Err(Stop::NotRun(format!("{explained} Check go.mod, and your version of Go.")));
    }
    for listed in serde_json::Deserializer::from_str(&json).into_iter::<Package>() {
        let unreadable =
            |error| Stop::NotRun(format!("go list gave no list of packages: {error}."));
        let mut package = listed.map_err(unreadable)?;
        package.find_tests(workspace);
        match package.error.iter().chain(&package.deps_errors).next() {
            _ if package.test_files.is_empty() => {}
            Some(Problem { pos, err }) => {
                let text = if pos.is_empty() { err.clone() } else { format!("{pos}: {err}") };
                broken.push(package.failed_to_load(workspace, &module.folder, &text));
            }
            None => packages.push(package),
        }
    }
    Ok((packages, broken))
}

impl Package {
    /// From the repo's root.
    pub fn folder(&self) -> &str {
        layout::parent(&self.test_files[0])
    }

    #[cfg(test)]
    pub fn with_test_file(import_path: &str, file: &str) -> Self {
        Self { import_path: import_path.into(), test_files: vec![file.into()], ..Self::default() }
    }

    fn find_tests(&mut self, workspace: &Workspace<'_>) {
        static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^func\s+((?:Test|Example|Fuzz)\w*)\s*\(").expect("a valid pattern")
        });
        let folder = workspace.relative(&self.dir);
        let names = [&self.test_go_files, &self.x_test_go_files, &self.invalid_go_files];
        let names = names.into_iter().flatten().filter(|it| it.ends_with("_test.go"));
        self.test_files = names.map(|it| layout::join(&folder, it)).collect();
        for file in &self.test_files {
            let source = workspace.read(file).unwrap_or_default();
            for found in FUNCTION.captures_iter(&decode_text(&source)) {
                self.file_of_function.entry(found[1].to_owned()).or_insert_with(|| file.clone());
            }
        }
    }

    /// That of the package's first test file, when no function has this name.
    pub fn file_of(&self, function: &str) -> String {
        self.file_of_function.get(function).unwrap_or(&self.test_files[0]).clone()
    }

    /// `text` is what the compiler said, with paths from the module's folder.
    pub fn failed_to_load(&self, workspace: &Workspace<'_>, folder: &str, text: &str) -> Case {
        let message = text.lines().find(|it| !it.starts_with('#')).unwrap_or(text);
        let place = workspace.relative(message.split(':').next().unwrap_or_default());
        let named = [layout::join(folder, &place), place];
        let file = named.into_iter().find(|it| self.test_files.contains(it));
        let id = TestId { file: file.unwrap_or_else(|| self.file_of("")), ..TestId::default() };
        Case::failed(id, Failure::from_text(Fault::Load, message, text).tidied(workspace))
    }
}
