//! Gives the command lines of a `tests:` block their tools and packages, which no suite may have
//! needed.

use std::collections::BTreeSet;

use localdost_domain::TestSetup;

use super::{Sides, Suite, cargo, custom::use_named_tools, go, layout, node, python};
use crate::{Result, Stop, Workspace};

/// Makes a suite with no tests, of which only the install is used.
type Project = fn(&str) -> Box<dyn Suite>;

const PROJECTS: [(&str, Project); 6] = [
    ("pyproject.toml", python::without_tests),
    ("requirements.txt", python::without_tests),
    ("setup.py", python::without_tests),
    ("Pipfile", python::without_tests),
    ("go.mod", go::without_tests),
    ("Cargo.toml", cargo::without_tests),
];

/// Installs the projects at the root, and in each folder that the lines name. `ready` are the
/// suites that are prepared already. Returns what a reader should know.
pub fn prepare_block(
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
    setup: &TestSetup,
    ready: &[&dyn Suite],
) -> Result<Vec<String>> {
    let lines = [&setup.setup, &setup.command, &setup.start];
    if lines.iter().all(|line| line.is_none()) {
        return Ok(Vec::new());
    }
    // A test command has prepared every suite that it replaces.
    let replaced = (setup.command.is_some() && !ready.is_empty())
        .then(|| super::detect(sides.own, &TestSetup::default()));
    let ready = replaced.as_ref().map_or(ready.to_vec(), |it| it.iter().map(|it| &**it).collect());
    let mut outcomes = Vec::new();
    for folder in folders_in(lines.into_iter().flatten()) {
        outcomes.push(node::install_in(workspace, sides, &folder));
        let mut installed = BTreeSet::new();
        for (name, project) in PROJECTS {
            let manifest = layout::join(&folder, name);
            let is_ready = |it: &&dyn Suite| it.folder() == folder && it.depends_on(&manifest);
            let project = project(&folder);
            if sides.own.blob_id(&manifest).is_some()
                && !ready.iter().any(is_ready)
                && installed.insert(project.framework())
            {
                outcomes.push(project.prepare(workspace, sides));
            }
        }
    }
    use_named_tools(workspace, setup);
    let notes = |outcome| match outcome {
        Err(Stop::NotRun(reason)) => {
            Ok(vec![format!("The commands of the tests block lack some packages. {reason}")])
        }
        other => other,
    };
    Ok(outcomes.into_iter().map(notes).collect::<Result<Vec<_>>>()?.concat())
}

/// The root, and each word that could be a folder or lie in one, as in `cd web` or `api/main.py`.
fn folders_in<'l>(lines: impl Iterator<Item = &'l String>) -> BTreeSet<String> {
    let words = lines
        .flat_map(|line| line.split(|it: char| it.is_whitespace() || "\"';&|()=".contains(it)));
    let paths: Vec<String> = words.map(|word| layout::join("", word)).collect();
    paths.iter().flat_map(|path| layout::upwards(path)).map(str::to_owned).collect()
}
