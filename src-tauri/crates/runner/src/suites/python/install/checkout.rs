//! The projects of the repo that a suite's tests load, and where their code lies.

use std::collections::{BTreeMap, BTreeSet};

use localdost_domain::Snapshot;
use serde_json::Value;

use super::{
    super::{
        below,
        discover::{aside, project_folders},
        join,
        read::{Project, Requirement},
        split, upwards,
    },
    Interpreter,
};
use crate::{Command, Result, Workspace, suites::layout};

const NOT_IMPORTED: [&str; 9] =
    ["test", "tests", "testing", "doc", "docs", "scripts", "tools", "benchmarks", "src"];

pub struct Checkout<'a> {
    pub files: &'a dyn Snapshot,
    pub paths: Vec<String>,
    /// The suite's own, then those of the repo that it depends on.
    pub projects: Vec<Project>,
    /// Those above it. A workspace's root may list the test tools for all of its members.
    pub parents: Vec<Project>,
}

impl<'a> Checkout<'a> {
    pub fn read(
        workspace: &Workspace<'_>,
        python: &Interpreter,
        files: &'a dyn Snapshot,
        folder: &str,
    ) -> Result<Self> {
        let paths = layout::paths_with_submodules(files);
        let mut folders = project_folders(&paths);
        folders.insert(folder);
        let setups = setup_arguments(workspace, python, &folders)?;
        let read = |it: &str| Project::read(files, &paths, it, &setups[join(it, "setup.py")]);
        let mut projects = vec![read(folder)];
        let mut others: Vec<_> = folders.into_iter().filter(|it| *it != folder).map(read).collect();
        while let Some(next) = others.iter().position(|it| projects.iter().any(|by| uses(by, it))) {
            projects.push(others.remove(next));
        }
        others.retain(|it| upwards(folder).any(|above| above == it.folder));
        Ok(Self { files, paths, projects, parents: others })
    }

    pub fn main(&self) -> &Project {
        &self.projects[0]
    }

    pub fn project_named(&self, name: &str) -> Option<&Project> {
        self.projects
            .iter()
            .find(|it| it.name.as_deref().map(Requirement::normal).as_deref() == Some(name))
    }

    /// What goes on `sys.path`, from the repo's root.
    pub fn source_folders(&self) -> Vec<String> {
        self.projects.iter().flat_map(|it| self.source_folders_of(it)).collect()
    }

    fn source_folders_of(&self, project: &Project) -> Vec<String> {
        let declared = project.source_folders.iter().map(|it| join(&project.folder, it));
        let mut folders: Vec<String> = declared.collect();
        let src = join(&project.folder, "src");
        if self.sources_in(&src).next().is_some() && !self.has(&join(&src, "__init__.py")) {
            folders.push(src);
        }
        folders.push(project.folder.clone());
        folders
    }

    /// The folder of each top-level package, by its name.
    pub fn packages(&self) -> BTreeMap<String, String> {
        self.projects.iter().rev().flat_map(|it| self.packages_of(it)).collect()
    }

    pub fn packages_of(&self, project: &Project) -> BTreeMap<String, String> {
        let mut packages = BTreeMap::new();
        for folder in self.source_folders_of(project) {
            for path in self.sources_in(&folder) {
                if let Some((name, "__init__.py")) =
                    below(&folder, path).and_then(|it| it.split_once('/'))
                    && !NOT_IMPORTED.contains(&name)
                    && !name.contains(['-', '.'])
                {
                    packages.entry(name.to_owned()).or_insert_with(|| join(&folder, name));
                }
            }
        }
        packages
    }

    pub fn sources_in(&self, folder: &str) -> impl Iterator<Item = &String> {
        let own =
            self.paths.iter().filter(move |it| it.ends_with(".py") && below(folder, it).is_some());
        own.filter(|it| aside(split(it).0).is_none())
    }

    /// Every name that a file or folder of the repo could be imported by.
    pub fn module_names(&self) -> BTreeSet<&str> {
        let paths = self.paths.iter().filter_map(|it| it.strip_suffix(".py"));
        let is_top = |it: &&str| !self.has(&join(split(it).0, "__init__.py"));
        let modules = paths.map(|it| it.strip_suffix("/__init__").unwrap_or(it));
        modules.filter(is_top).map(|it| split(it).1).collect()
    }

    fn has(&self, path: &str) -> bool {
        self.paths.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }
}

/// By name, or by a line such as `-e ../other`.
fn uses(project: &Project, other: &Project) -> bool {
    let name = other.name.as_deref().map(Requirement::normal);
    let optional = project.optional.values().flatten();
    project.runtime.iter().chain(&project.for_tests).chain(optional).any(|line| {
        let path = line.trim_start_matches("-e").trim();
        let named = Requirement::parse(line.split('@').next().unwrap_or(line));
        (path.starts_with('.') && join(&project.folder, path) == other.folder)
            || named.is_some_and(|it| Some(it.name) == name)
    })
}

/// By the path of each setup.py.
fn setup_arguments(
    workspace: &Workspace<'_>,
    python: &Interpreter,
    folders: &BTreeSet<&str>,
) -> Result<Value> {
    let paths = folders.iter().map(|it| join(it, "setup.py"));
    let paths: Vec<_> = paths.filter(|it| workspace.exists(it)).collect();
    if paths.is_empty() {
        return Ok(Value::Null);
    }
    let answer = workspace.out("setup.json");
    workspace.remove(&answer)?;
    let driver = workspace.lab.driver("python/read_setup.py");
    let command = Command::new([&*python.name, "-I", "-S", &driver, &answer.to_string_lossy()]);
    workspace.run(&command.args(paths))?;
    Ok(workspace.read(&answer).and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default())
}
