//! Gives a checkout a virtual environment: its own sources first, then cached dependencies.

mod checkout;
mod interpreter;
mod metadata;
mod needs;
mod pip;
mod registry;
mod source_build;
mod venv;

use std::path::PathBuf;

use localdost_domain::words::list;

pub(super) use self::venv::Venv;
use self::{
    checkout::Checkout,
    interpreter::Interpreter,
    needs::Needs,
    pip::{Installed, Pip},
    registry::Registry,
};
use super::{PythonSuite, read::Requirement};
use crate::{Command, Result, Sides, Stop, Workspace};

const MOST_STEPS_BACK: usize = 4;

pub(super) fn prepare(
    suite: &PythonSuite,
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
) -> Result<Vec<String>> {
    let lab = workspace.lab;
    let default = Interpreter::default_of(lab.machine)?;
    workspace.use_tool(&default.name)?;
    let checkout = Checkout::read(workspace, &default, sides.own, &suite.folder)?;
    let (python, mut notes) = default.suited_to(checkout.main(), lab.machine);
    workspace.use_tool(&python.name)?;
    let mut needs = Needs::of(suite, &checkout, &python, sides);
    notes.append(&mut needs.notes);
    let venv = Venv::of(workspace, &suite.folder);
    if needs.is_empty() {
        venv.create(workspace, &python, &checkout, None)?;
        return Ok(notes);
    }
    let registry = Registry::of(lab.machine, sides.base, &suite.folder);
    let pip = Pip::new(lab, &python, &registry, sides.date);
    let mut installed = pip.install(&needs)?;
    venv.create(workspace, &python, &checkout, Some(&installed.packages))?;
    if pip.is_for_old_commit() && !installed.is_of_its_time {
        let mut try_out = |packages: &PathBuf| {
            venv.create(workspace, &python, &checkout, Some(packages))?;
            too_new(workspace, &venv, &checkout, packages)
        };
        installed = step_back(&pip, needs, installed, &mut try_out)?;
        venv.create(workspace, &python, &checkout, Some(&installed.packages))?;
    }
    notes.extend(installed.notes);
    Ok(notes)
}

/// With what the product needs to run, or failing that with no package. Returns whether they
/// installed.
pub(super) fn prepare_without_tools(
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
    folder: &str,
) -> Result<bool> {
    let lab = workspace.lab;
    let default = Interpreter::default_of(lab.machine)?;
    let checkout = Checkout::read(workspace, &default, sides.own, folder)?;
    let (python, _) = default.suited_to(checkout.main(), lab.machine);
    let needs = Needs::at_run_time(&checkout);
    let registry = Registry::of(lab.machine, sides.base, folder);
    let install = || Pip::new(lab, &python, &registry, sides.date).install(&needs);
    let packages = match (!needs.is_empty()).then(install).transpose() {
        Err(Stop::NotRun(_)) => None,
        other => other?.map(|it| it.packages),
    };
    Venv::of(workspace, folder).create(workspace, &python, &checkout, packages.as_ref())?;
    Ok(packages.is_some() || needs.is_empty())
}

enum Import {
    Works,
    NeedsOlder(Requirement),
    Fails,
}

/// Takes older dependencies until the repo's packages import. If they never do, `first` stays.
fn step_back(
    pip: &Pip<'_>,
    mut needs: Needs,
    first: Installed,
    try_out: &mut dyn FnMut(&PathBuf) -> Result<Import>,
) -> Result<Installed> {
    let mut latest = first.clone();
    for _ in 0..=MOST_STEPS_BACK {
        match try_out(&latest.packages)? {
            Import::Works if needs.limits.is_empty() => break,
            Import::Works => {
                let limits: Vec<_> = needs.limits.iter().map(Requirement::to_string).collect();
                latest.notes.push(format!(
                    "The code does not import with later versions, so the tests ran with {}.",
                    list(&limits)
                ));
                return Ok(latest);
            }
            Import::NeedsOlder(limit) => {
                needs.limits.retain(|it| it.name != limit.name);
                needs.limits.push(limit);
            }
            Import::Fails => break,
        }
        latest = match pip.install(&needs) {
            Err(Stop::NotRun(_)) => break,
            other => other?,
        };
    }
    Ok(first)
}

fn too_new(
    workspace: &Workspace<'_>,
    venv: &Venv,
    checkout: &Checkout<'_>,
    packages: &std::path::Path,
) -> Result<Import> {
    let answer = workspace.out("too-new.txt");
    workspace.remove(&answer)?;
    let command = Command::new([&venv.python(), "-m", "localdost_tests.too_new"])
        .args([answer.to_string_lossy(), packages.to_string_lossy()])
        .args(checkout.packages().into_keys())
        .folder(&checkout.main().folder);
    if !workspace.run(&command)?.succeeded() {
        return Ok(Import::Fails);
    }
    Ok(workspace.read(&answer).map_or(Import::Works, |limit| {
        Requirement::parse(&String::from_utf8_lossy(&limit))
            .map_or(Import::Fails, Import::NeedsOlder)
    }))
}
