//! Builds what the tests load, again whenever a file has changed.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
    time::SystemTime,
};

use super::{
    NodeSuite, Tests, command_for,
    framework::Framework,
    imports::Imports,
    package::{Package, below, join, strings},
    project::Project,
    scripts::{self, Step},
    test_files::is_script,
};
use crate::{
    Access, Case, Ending, Failure, Fault, Finished, Result, Results, Stop, Suite, TestId, Workspace,
};

const OUTPUT_FOLDERS: [&str; 6] = ["dist", "build", "out", "cjs", "esm", "es"];

/// The test script's own steps, and the builds that it takes for granted.
pub fn plan(
    suite: &NodeSuite,
    project: &Project,
    imports: &Imports,
    files: &[String],
) -> Vec<Step> {
    let package = &suite.package;
    let members = project.needed_by(package).into_iter();
    let members =
        members.filter(|member| member.entries().iter().any(|it| is_output(member, it, files)));
    let mut steps: Vec<_> =
        members.flat_map(|it| build_steps(it, scripts::steps_with_types)).collect();
    let loads_itself = imports.paths.contains(&package.folder)
        || (!suite.targets().iter().any(|it| it.has_aliases)
            && package.name().is_some_and(|name| imports.packages.contains(name)));
    let programs = strings(&package.json["bin"]).into_iter().map(|it| join(&package.folder, &it));
    let mut started = programs.filter(|_| imports.starts_programs);
    let loads_output = started.any(|it| is_output(package, &it, files))
        || imports.paths.iter().any(|it| is_output(package, it, files))
        || (loads_itself && package.entries().iter().any(|it| is_output(package, it, files)))
        || (suite.files.is_empty() && matches!(suite.tests, Tests::Known(..)));
    let own = build_steps(package, scripts::steps);
    if loads_output && !own.iter().any(|it| suite.builds.contains(it)) {
        steps.extend(own);
    }
    steps.extend(suite.builds.iter().cloned());
    steps
}

fn build_steps(package: &Package, follow: fn(&Package, &str) -> Vec<Step>) -> Vec<Step> {
    let all = ["build", "compile", "prepare", "prepack"].map(|name| follow(package, name));
    let steps = all.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
    steps.into_iter().filter(|it| Framework::called_by(it).is_none()).collect()
}

/// Whether a build writes this file, though a copy may be committed. `files` are sorted.
fn is_output(package: &Package, path: &str, files: &[String]) -> bool {
    let Some(inside) = below(&package.folder, path) else { return false };
    let any_starts = |start: &str| {
        files
            .get(files.partition_point(|it| it.as_str() < start))
            .is_some_and(|it| it.starts_with(start))
    };
    let is_source = [".ts", ".tsx", ".mts"].iter().any(|end| path.ends_with(end));
    let is_missing = !any_starts(path);
    let is_in_output = match inside.split('/').next().unwrap_or_default() {
        // Many packages are written in `lib`.
        "lib" => is_missing || any_starts(&format!("{}/", join(&package.folder, "src"))),
        folder => OUTPUT_FOLDERS.contains(&folder),
    };
    !is_source
        && (is_in_output
            || inside.ends_with(".min.js")
            || (is_missing && package.entries().contains(path)))
}

fn plan_path(workspace: &Workspace<'_>, suite: &NodeSuite) -> PathBuf {
    workspace.out(&format!("node-build-{}", digest(&(suite.framework(), suite.folder()))))
}

pub fn save_plan(workspace: &Workspace<'_>, suite: &NodeSuite, steps: &[Step]) -> Result<()> {
    workspace.write(plan_path(workspace, suite), &serde_json::to_vec(steps).unwrap_or_default())
}

/// Brings the build up to date, then runs `tests`. A failed build is a case of its own.
pub fn then(
    workspace: &Workspace<'_>,
    suite: &NodeSuite,
    tests: impl FnOnce() -> Result<Results>,
) -> Result<Results> {
    let saved = workspace.read(plan_path(workspace, suite)).unwrap_or_default();
    let steps: Vec<Step> = serde_json::from_slice(&saved).unwrap_or_default();
    if steps.is_empty() {
        return tests();
    }
    let stamp = workspace.out(&format!("node-built-{}", digest(&saved)));
    let before = file_times(workspace);
    let is_current = workspace.read(&stamp).is_some_and(|it| it == digest(&before).as_bytes());
    workspace.remove(&stamp)?;
    let failed = if is_current { None } else { build(workspace, suite, &steps)? };
    let Some(case) = failed else {
        // What the build wrote stays for the next run, and what the tests write does not.
        workspace.keep_files()?;
        workspace.write(&stamp, digest(&file_times(workspace)).as_bytes())?;
        return tests();
    };
    workspace.lab.observer.case(&case);
    // A compiler that reports type errors still writes its output.
    let is_new = |(path, time): (&PathBuf, _)| {
        is_script(&path.to_string_lossy()) && before.get(path) != Some(time)
    };
    let mut results = if file_times(workspace).iter().any(is_new) {
        tests()?
    } else {
        Results {
            cut_short: Some("The build failed, so no test ran.".to_owned()),
            ..Results::default()
        }
    };
    results.cases.push(case);
    Ok(results)
}

/// Stops at the first step that fails.
fn build(workspace: &Workspace<'_>, suite: &NodeSuite, steps: &[Step]) -> Result<Option<Case>> {
    for step in steps {
        let finished = run_step(workspace, step)?;
        let message = finished.explain(&format!("The build step `{}`", step.line()));
        match finished.ending {
            Ending::Exited(0) => {}
            // 127 is the shell's answer to a missing program.
            Ending::Exited(status) if status != 127 => {
                let id = TestId { file: join(suite.folder(), "package.json"), ..TestId::default() };
                let failure = Failure {
                    fault: Fault::Load,
                    message,
                    detail: finished.output,
                    ..Failure::default()
                };
                return Ok(Some(Case::failed(id, failure.tidied(workspace))));
            }
            _ => return Err(Stop::NotRun(message)),
        }
    }
    Ok(None)
}

pub fn run_step(workspace: &Workspace<'_>, step: &Step) -> Result<Finished> {
    let command = command_for(workspace, step, Access::Offline);
    let finished = workspace.run(&command)?;
    // Old bundlers hash with MD4, which Node has turned off since.
    if !finished.succeeded() && finished.output.contains("ERR_OSSL_EVP_UNSUPPORTED") {
        return workspace.run(&command.env("NODE_OPTIONS", "--openssl-legacy-provider"));
    }
    Ok(finished)
}

fn file_times(workspace: &Workspace<'_>) -> BTreeMap<PathBuf, Option<(SystemTime, u64)>> {
    let time = |path: &PathBuf| {
        path.symlink_metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())))
    };
    workspace.files_in("").into_iter().map(|path| (path.clone(), time(&path))).collect()
}

pub fn digest(value: &(impl Hash + ?Sized)) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
