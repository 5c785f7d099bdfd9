//! The environment that probes run in: that of the tests, or else the most that installs.

use std::collections::BTreeSet;

use localdost_domain::Snapshot;

use super::{
    super::layout,
    discover::project_folders,
    install::{self, Venv},
    split, upwards, without_tests,
};
use crate::{Result, Sides, Stop, Workspace};

pub fn projects(files: &dyn Snapshot) -> BTreeSet<String> {
    project_folders(&layout::paths(files)).into_iter().map(str::to_owned).collect()
}

pub fn project_of(path: &str, projects: &BTreeSet<String>) -> String {
    upwards(split(path).0).find(|it| projects.contains(*it)).unwrap_or_default().to_owned()
}

pub fn interpreter(workspace: &Workspace<'_>, folder: &str) -> String {
    Venv::of(workspace, folder).python()
}

/// Returns why its packages are missing.
pub fn prepare_for_probes(
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
    folder: &str,
) -> Result<Vec<String>> {
    if workspace.exists(interpreter(workspace, folder)) {
        return Ok(Vec::new());
    }
    match without_tests(folder).prepare(workspace, sides) {
        Err(Stop::NotRun(cause)) => install::prepare_without_tools(workspace, sides, folder)
            .map(|all| Vec::from_iter((!all).then_some(cause))),
        other => other.map(|_| Vec::new()),
    }
}
