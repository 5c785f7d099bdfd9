//! Gives a checkout its `node_modules`, from the cache.

mod download;
mod manager;
mod manifests;
mod needed;
mod npm_lock;
mod registry;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use localdost_domain::{Snapshot, words::list};

use self::{
    download::Install,
    manager::Manager,
    manifests::{Manifests, Scope},
    registry::Registry,
};
use super::{
    build,
    package::{Package, join},
    project::Project,
    scripts,
};
use crate::{Command, Lab, Result, Sides, Stop, Workspace};

/// Where tools keep their caches within `node_modules`.
const WRITABLE: [&str; 6] = [".cache", ".vite", ".vite-temp", ".vitest", ".tmp", ".mf"];
/// In a cache entry: a sentence on each line.
const NOTES: &str = "localdost-notes.txt";

/// Returns what a reader should know.
pub fn provide(
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
    project: &Project,
) -> Result<Vec<String>> {
    if project.packages.iter().all(|it| it.dependencies().next().is_none()) {
        return Ok(Vec::new());
    }
    let root = project.root();
    let manager = Manager::of(sides.own, root);
    let manifests = Manifests::of(sides.own, project, manager, Scope::All);
    let of_base = Package::read(sides.base, &root.folder)
        .map(|it| Manifests::of(sides.base, &Project::at(sides.base, it), manager, Scope::All));
    let lab = workspace.lab;
    let is_loose = manager == Manager::Npm && !manifests.has_lock(manager);
    let before = sides.date.filter(|_| is_loose).and_then(month_after);
    let install = Install {
        before: before.as_deref(),
        manager,
        program: &manager.find(lab)?,
        registry: &Registry::of(lab.machine, sides.base, &root.folder),
        manifests: &manifests,
        is_trusted: of_base.as_ref() == Some(&manifests),
    };
    let (entry, mut notes) = with_fallbacks(lab, install, sides.own, project)?;
    notes.extend(
        fs::read_to_string(entry.join(NOTES)).unwrap_or_default().lines().map(str::to_owned),
    );
    install.program.show_in(workspace)?;
    notes.extend(hand_over(workspace, project, &entry)?);
    Ok(notes)
}

/// For when even the packages of the tests fail to install.
pub fn provide_only(
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
    project: &Project,
    names: &BTreeSet<String>,
) -> Result<()> {
    let (root, lab) = (project.root(), workspace.lab);
    let manager = Manager::of(sides.own, root);
    let members = project.packages.iter().filter_map(|it| it.name());
    let names = members.map(str::to_owned).chain(names.iter().cloned()).collect();
    let install = Install {
        before: None,
        manager,
        program: &manager.find(lab)?,
        registry: &Registry::of(lab.machine, sides.base, &root.folder),
        manifests: &Manifests::of(sides.own, project, manager, Scope::Only(&names)),
        is_trusted: false,
    };
    hand_over(workspace, project, &install.cached(lab)?).map(drop)
}

/// Installs a lock file of our own, which lies in the workspace's root.
pub fn own_tools(workspace: &mut Workspace<'_>) -> Result<()> {
    workspace.use_tool("node")?;
    workspace.use_tool("npm")?;
    let command =
        Command::new(["npm", "ci", "--ignore-scripts", "--omit=dev", "--fetch-retries=0"]);
    let registry = Registry::of_user(workspace.lab.machine);
    registry.download(workspace, "", command, Vec::new())?.or_stop("npm ci")?;
    workspace.remove("node_modules/.package-lock.json")
}

/// The cache entry, and notes on what is not in it.
fn with_fallbacks(
    lab: &Lab<'_>,
    install: Install<'_>,
    files: &dyn Snapshot,
    project: &Project,
) -> Result<(PathBuf, Vec<String>)> {
    let left_out = |manifests: &Manifests| {
        let names = list(&Vec::from_iter(&manifests.left_out));
        let note = format!(
            "These packages come from outside the registry, and were not installed: {names}."
        );
        Vec::from_iter((!names.is_empty()).then_some(note))
    };
    // A registry may not know when its packages were published.
    let undated = Install { before: None, ..install };
    let cause = match install.cached(lab).or_else(|_| undated.cached(lab)) {
        Err(Stop::NotRun(cause)) => cause,
        entry => return Ok((entry?, left_out(install.manifests))),
    };
    let needed = needed::packages(files, project);
    for (scope, sequel) in [
        (Scope::Registry, ""),
        (Scope::Only(&needed), " So only the packages that the tests need were installed."),
    ] {
        let manifests = &Manifests::of(files, project, install.manager, scope);
        let entry = Install { manifests, ..undated }.cached(lab);
        if !matches!(entry, Err(Stop::NotRun(_))) {
            return Ok((entry?, [vec![format!("{cause}{sequel}")], left_out(manifests)].concat()));
        }
    }
    Err(Stop::NotRun(format!(
        "{cause} Check that the packages install on this machine, with your registry settings."
    )))
}

/// A month soon after `date`, the same for a whole quarter, so that commits share an install. `None` if
/// that is still to come.
fn month_after(date: i64) -> Option<String> {
    const MONTH_SECONDS: i64 = 2_629_746;
    let months = (date / MONTH_SECONDS / 3 + 1) * 3 + 1;
    let now: i64 = UNIX_EPOCH.elapsed().ok()?.as_secs().try_into().ok()?;
    (months * MONTH_SECONDS < now).then(|| format!("{}-{:02}", 1970 + months / 12, months % 12 + 1))
}

fn hand_over(
    workspace: &mut Workspace<'_>,
    project: &Project,
    entry: &Path,
) -> Result<Vec<String>> {
    let mark =
        workspace.out(&format!("node-has-{}", entry.file_name().unwrap_or_default().display()));
    if workspace.exists(&mark) {
        return Ok(Vec::new());
    }
    // `prepare` most often is the build, which runs with the tests if they need it.
    let is_generator =
        |step: &scripts::Step| step.has(&["sync", "prepare", "generate", "patch-package"]);
    let own_steps = project.packages.iter().flat_map(|package| {
        let prepare = scripts::steps(package, "prepare").into_iter().filter(is_generator);
        scripts::steps(package, "postinstall").into_iter().chain(prepare)
    });
    let own_steps: Vec<_> = own_steps.collect();
    let has_prisma = project.packages.iter().any(|it| it.depends_on("prisma"));
    for package in &project.packages {
        let target = PathBuf::from(join(&package.folder, "node_modules"));
        let Some(cached) = real_folder(entry, &target) else { continue };
        if own_steps.is_empty() && !has_prisma {
            workspace.lend(&cached, &target, &WRITABLE)?;
        } else {
            workspace.copy_in(&cached, &target)?;
        }
    }
    // pnpm's programs look here for the packages that their own package does not declare.
    let hoisted = join(&project.root().folder, "node_modules/.pnpm/node_modules");
    if entry.join(&hoisted).exists() {
        workspace.set_env("NODE_PATH", workspace.root().join(hoisted).to_string_lossy());
    }
    let mut notes = Vec::new();
    for step in own_steps {
        let finished = build::run_step(workspace, &step)?;
        if !finished.succeeded() {
            notes.push(
                finished.explain(&format!("The install step `{}`, run offline,", step.line())),
            );
        }
    }
    workspace.write(mark, b"")?;
    Ok(notes)
}

/// A package's install script could have left a symlink to any of the user's folders.
fn real_folder(root: &Path, path: &Path) -> Option<PathBuf> {
    let whole = root.join(path);
    (whole.canonicalize().ok()? == whole && whole.is_dir()).then_some(whole)
}
