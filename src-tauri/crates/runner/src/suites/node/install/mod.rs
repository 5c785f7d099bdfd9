//! Gives a checkout its `node_modules`, from the cache.

mod download;
mod manager;
mod manifests;
mod needed;
mod registry;

use std::{
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use localdost_domain::words::list;

use self::{download::Install, manager::Manager, manifests::Manifests, registry::Registry};
use super::{build, package::join, project::Project, scripts};
use crate::{Result, Sides, Stop, Workspace};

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
    let manifests = Manifests::of(sides.own, project, manager, &|_| true);
    let of_base = super::package::Package::read(sides.base, &root.folder)
        .map(|it| Manifests::of(sides.base, &Project::at(sides.base, it), manager, &|_| true));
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
    let mut notes = Vec::new();
    if !manifests.left_out.is_empty() {
        notes.push(format!(
            "These packages come from git or from outside the repo, so they were not installed: {}.",
            list(&Vec::from_iter(&manifests.left_out))
        ));
    }
    // A registry may not know when its packages were published.
    let undated = Install { before: None, ..install };
    let full = match install.cached(lab) {
        Err(Stop::NotRun(_)) if before.is_some() => undated.cached(lab),
        other => other,
    };
    let entry = match full {
        Err(Stop::NotRun(cause)) => {
            let needed = needed::packages(sides.own, project);
            let fewer = Manifests::of(sides.own, project, manager, &|name| needed.contains(name));
            let advice =
                "Check that the packages install on this machine, with your registry settings.";
            let retried = Install { manifests: &fewer, is_trusted: false, ..undated };
            notes.push(format!("{cause} So only the packages that the tests need were installed."));
            match (fewer != manifests).then(|| retried.cached(lab)) {
                Some(Ok(entry)) => entry,
                Some(Err(Stop::Cancelled)) => return Err(Stop::Cancelled),
                _ => return Err(Stop::NotRun(format!("{cause} {advice}"))),
            }
        }
        other => other?,
    };
    notes.extend(
        fs::read_to_string(entry.join(NOTES)).unwrap_or_default().lines().map(str::to_owned),
    );
    install.program.show_in(workspace)?;
    notes.extend(hand_over(workspace, project, &entry)?);
    Ok(notes)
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
