//! What one folder's manifests declare, whichever of them it uses.

use std::collections::BTreeMap;

use localdost_domain::Snapshot;
use serde_json::Value;

use super::{
    super::{below, join},
    Requirement, ini_in, parse_ini, pyproject, requirement_files,
    requirement_files::{Purpose, purpose_of_requirements},
    setuptools, strings, toml_in,
};

const FOR_TESTS: [&str; 3] = ["test", "tests", "testing"];

/// Requirements are lines as the repo wrote them.
#[derive(Debug, Default)]
pub struct Project {
    pub folder: String,
    pub name: Option<String>,
    pub version: Option<String>,
    pub requires_python: Option<String>,
    pub runtime: Vec<String>,
    pub for_tests: Vec<String>,
    pub for_building: Vec<String>,
    /// Extras and dependency groups.
    pub optional: BTreeMap<String, Vec<String>>,
    /// Lines of `name = target`, by group.
    pub entry_points: BTreeMap<String, Vec<String>>,
    /// Folders that hold its packages, and files that its build would write the version to.
    /// Both are from its own folder.
    pub source_folders: Vec<String>,
    pub version_files: Vec<String>,
    pub backend: Option<String>,
    pub has_extensions: bool,
}

impl Project {
    /// `setup` holds the literal arguments in its setup.py.
    pub fn read(files: &dyn Snapshot, paths: &[String], folder: &str, setup: &Value) -> Self {
        let mut project = Self { folder: folder.to_owned(), ..Self::default() };
        let manifest = toml_in(files, folder, "pyproject.toml");
        pyproject::read(&mut project, &manifest, files);
        pyproject::read_pipfile(&mut project, &toml_in(files, folder, "Pipfile"));
        setuptools::read(&mut project, setup, files);
        for path in paths.iter().filter_map(|it| below(folder, it)) {
            let Some(purpose) = purpose_of_requirements(path) else { continue };
            let lines = requirement_files::lines_of(files, &join(folder, path));
            match purpose {
                Purpose::Runtime => project.runtime.extend(lines),
                Purpose::Tests => project.for_tests.extend(lines),
                Purpose::Development => project.add_optional("dev", lines),
            }
        }
        let tox = &manifest["tool"]["tox"];
        let legacy = parse_ini(tox["legacy_tox_ini"].as_str().unwrap_or_default());
        let ini = ini_in(files, folder, "tox.ini");
        for section in [&ini["testenv"], &legacy["testenv"], &tox["env_run_base"]] {
            project.read_tox(section, files);
        }
        for name in FOR_TESTS {
            project.for_tests.extend(project.extra(name));
        }
        project
    }

    pub fn extra(&self, name: &str) -> Vec<String> {
        self.optional.get(&Requirement::normal(name)).cloned().unwrap_or_default()
    }

    pub(super) fn add_optional(&mut self, name: &str, lines: Vec<String>) {
        self.optional.entry(Requirement::normal(name)).or_default().extend(lines);
    }

    fn read_tox(&mut self, section: &Value, files: &dyn Snapshot) {
        let deps = strings(&section["deps"]).into_iter().map(|it| it.replace("{toxinidir}", "."));
        // `py38: name` is for some environments only, and braces are tox's own variables.
        let deps: Vec<_> = deps.filter(|it| !it.contains(": ") && !it.contains('{')).collect();
        self.for_tests.extend(requirement_files::expand(files, &self.folder, &deps));
        let groups = [strings(&section["extras"]), strings(&section["dependency_groups"])].concat();
        for name in groups.iter().flat_map(|it| it.split(',')) {
            self.for_tests.extend(self.extra(name));
        }
    }
}
