//! The packages that probes need: those of the changed code, and the engine's own.

use std::{collections::BTreeSet, fs, path::PathBuf};

use super::{
    imports::Imports,
    install,
    package::{Package, parent, upwards},
    project::Project,
};
use crate::{Lab, Result, Sides, Stop, Workspace};

/// Returns why some packages are missing.
pub fn prepare_for_probes(
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
    paths: &[String],
) -> Result<Vec<String>> {
    workspace.use_tool("node")?;
    let imports = Imports::from(paths, &|path| sides.own.unmasked(path));
    if imports.packages.is_empty() && !imports.is_partial {
        return Ok(Vec::new());
    }
    let (mut seen, mut lacks) = (BTreeSet::new(), Vec::new());
    for path in paths {
        let package = upwards(parent(path)).find_map(|it| Package::read(sides.own, it));
        let Some(package) = package.filter(|it| seen.insert(it.folder.clone())) else { continue };
        let project = Project::around(sides.own, &package);
        let Err(stop) = install::provide(workspace, sides, &project) else { continue };
        let Stop::NotRun(cause) = stop else { return Err(stop) };
        match install::provide_only(workspace, sides, &project, &imports.packages) {
            Err(Stop::NotRun(_)) => lacks.push(cause),
            other => other?,
        }
    }
    Ok(lacks)
}

pub fn probe_tools(lab: &Lab<'_>) -> Result<PathBuf> {
    let names = ["package.json", "package-lock.json"];
    let read = |name: &str| fs::read(lab.driver(&format!("probe/node/{name}")));
    let files = [read(names[0])?, read(names[1])?];
    lab.cached("node-tools", &[&files[0], &files[1]], |workspace| {
        names.iter().zip(&files).try_for_each(|(name, bytes)| workspace.write(name, bytes))?;
        install::own_tools(workspace)
    })
}
