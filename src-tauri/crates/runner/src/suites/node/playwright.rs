//! Finds a browser for Playwright, and lays our settings over the repo's.

use std::path::PathBuf;

use localdost_domain::{extension, file_name};
use serde::Deserialize;

use super::{
    NodeSuite, Target,
    package::{join, parent},
    run::{self, Job},
};
use crate::{Case, Command, Fault, Machine, Result, Results, Stop, Workspace};

const CHROMIUMS: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const SURVEY: &str = "playwright-projects.json";

/// What `playwright-settings.cjs` made of the projects.
#[derive(Deserialize)]
struct Survey {
    kept: usize,
    notes: Vec<String>,
}

pub fn prepare(workspace: &mut Workspace<'_>, suite: &NodeSuite) -> Result<Vec<String>> {
    let machine = workspace.lab.machine;
    if let Some(folder) = downloaded_browsers(machine) {
        workspace.show(&folder);
        workspace.set_env("PLAYWRIGHT_BROWSERS_PATH", folder.to_string_lossy());
    }
    if let Some(tool) = CHROMIUMS.iter().find_map(|name| workspace.use_tool(name).ok()) {
        workspace.set_env("LOCALDOST_CHROMIUM", tool.program.to_string_lossy());
    }
    let mut notes = Vec::new();
    for target in suite.targets() {
        // Listing a file that does not exist loads the settings, and nothing else.
        let job = Job { files: Some(&[SURVEY.to_owned()]), ..Job::default() };
        let mut command = Command { needs_app: false, ..run::command(workspace, target, job)? };
        command.words.last_mut().into_iter().for_each(|line| line.push_str(" --list"));
        workspace.remove(workspace.out(SURVEY))?;
        workspace.stream(
            &command.env("LOCALDOST_SURVEY", workspace.out(SURVEY).to_string_lossy()),
            &mut |_| {},
        )?;
        // Settings that do not load are reported by the run.
        let written = workspace.read(workspace.out(SURVEY)).unwrap_or_default();
        let Ok(survey) = serde_json::from_slice::<Survey>(&written) else { continue };
        if survey.kept == 0 {
            return Err(Stop::NotRun(
                "Playwright has no browser for these tests. Run `npx playwright install`, or put Chromium on your PATH.".to_owned(),
            ));
        }
        notes.extend(survey.notes.iter().map(|it| localdost_domain::words::shorten(it, 300)));
    }
    notes.dedup();
    Ok(notes)
}

fn downloaded_browsers(machine: &Machine) -> Option<PathBuf> {
    let named = machine.variable("PLAYWRIGHT_BROWSERS_PATH").map(PathBuf::from);
    let caches =
        machine.home().into_iter().flat_map(|it| [it.join(".cache"), it.join("Library/Caches")]);
    let caches = machine.variable("XDG_CACHE_HOME").map(PathBuf::from).into_iter().chain(caches);
    named
        .into_iter()
        .chain(caches.map(|it| it.join("ms-playwright")))
        .find(|it| it.is_absolute() && it.is_dir())
}

/// Returns its path. It lies beside the repo's own, so that relative paths keep their meaning.
pub fn write_settings(workspace: &Workspace<'_>, target: &Target) -> Result<String> {
    let adapter = workspace.lab.driver("node/playwright-settings.cjs");
    let own = target.settings.as_deref();
    let (folder, end) =
        own.map_or((&*target.call.start.folder, "cjs"), |it| (parent(it), extension(it)));
    let code = match own.map(|it| format!("./{}", file_name(it))) {
        None => format!("module.exports = require({adapter:?})({{}});\n"),
        Some(own) if end == "cjs" => {
            format!("module.exports = require({adapter:?})(require({own:?}));\n")
        }
        Some(own) => format!(
            "import adapt from {adapter:?};\nimport own from {own:?};\nexport default adapt(own);\n"
        ),
    };
    let path = join(folder, &format!("localdost.playwright.{end}"));
    if workspace.read(&path).as_deref() != Some(code.as_bytes()) {
        workspace.write(&path, code.as_bytes())?;
    }
    Ok(path)
}

/// Playwright runs no test once a file has failed to load, so the others get a run of their own.
pub fn past_load_faults(
    workspace: &Workspace<'_>,
    target: &Target,
    job: Job<'_>,
    mut first: Results,
) -> Result<Results> {
    let is_load = |case: &Case| case.failure.as_ref().is_some_and(|it| it.fault == Fault::Load);
    if first.cases.is_empty() || !first.cases.iter().all(is_load) {
        return Ok(first);
    }
    let asked = job.files.map_or_else(|| target.files.in_checkout(workspace), <[_]>::to_vec);
    let (broken, rest): (Vec<_>, Vec<_>) =
        asked.into_iter().partition(|file| first.cases.iter().any(|it| it.id.file == *file));
    if broken.is_empty() {
        first
            .cut_short
            .get_or_insert_with(|| "Playwright stopped before its first test.".to_owned());
    } else if !rest.is_empty() {
        let second = run::run_call(workspace, target, Job { files: Some(&rest), ..job })?;
        first.cases.retain(|it| broken.contains(&it.id.file));
        first.cases.extend(second.cases);
        first.cut_short = second.cut_short;
    }
    Ok(first)
}

pub fn with_browser(workspace: &Workspace<'_>, command: Command) -> Command {
    let is_remote = workspace.lab.options.app_url.is_some();
    command
        .with_app()
        .env("LOCALDOST_APP_URL", workspace.app_url().unwrap_or_default())
        .env("LOCALDOST_APP_IS_REMOTE", if is_remote { "1" } else { "" })
        .env("LOCALDOST_ARTIFACTS", workspace.out("playwright").to_string_lossy())
}
