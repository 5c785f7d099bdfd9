//! Fills one cache entry: a download that runs nothing, then the packages' builds, offline.

use std::{
    fs,
    path::{Path, PathBuf},
};

use localdost_domain::words::{list, shorten};
use regex::bytes::{NoExpand, Regex};
use serde::Deserialize;
use serde_json::json;

use super::{
    super::{build::digest, package::join},
    NOTES, WRITABLE,
    manager::{Manager, Program},
    manifests::Manifests,
    npm_lock, real_folder,
    registry::{Registry, SETTINGS_FILES},
};
use crate::{Command, Ending, Finished, Lab, Line, Result, Stop, Workspace};

/// They record each package's address, and an address may hold a password.
const RECORDS: [&str; 5] = [
    ".package-lock.json",
    ".modules.yaml",
    ".pnpm/lock.yaml",
    ".yarn-integrity",
    ".yarn-state.yml",
];

#[derive(Clone, Copy)]
pub struct Install<'i> {
    pub manager: Manager,
    pub program: &'i Program,
    pub registry: &'i Registry,
    pub manifests: &'i Manifests,
    /// Whether the manifests are the base's, so that the shared store may be written to.
    pub is_trusted: bool,
    /// A month, such as `2020-08`. No version from then on is installed.
    pub before: Option<&'i str>,
}

impl Install<'_> {
    pub fn cached(&self, lab: &Lab<'_>) -> Result<PathBuf> {
        let node = lab.machine.ask(&lab.machine.tool("node")?.program, &["--version"]);
        let Manifests { folder, npmrc, berry_settings, files, .. } = self.manifests;
        let (version, addresses) = (&self.program.version, self.registry.addresses());
        let settings = format!(
            "{node:?} {:?} {version} {addresses} {folder} {npmrc} {berry_settings:?} {:?}",
            self.manager, self.before
        );
        let files = files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
        let key: Vec<_> = [env!("CARGO_PKG_VERSION").as_bytes(), settings.as_bytes()]
            .into_iter()
            .chain(files)
            .collect();
        // What has failed for one side is not tried again for the other.
        let failure = lab.scratch.path().join(format!("failed-install-{}", digest(&key)));
        if let Ok(cause) = fs::read_to_string(&failure) {
            return Err(Stop::NotRun(cause));
        }
        let entry = lab.cached("node", &key, |workspace| self.fill(workspace));
        if let Err(Stop::NotRun(cause)) = &entry {
            fs::write(failure, cause)?;
        }
        entry
    }

    fn fill(&self, workspace: &mut Workspace<'_>) -> Result<()> {
        workspace.use_tool("node")?;
        workspace.use_tool("npm")?;
        self.program.show_in(workspace)?;
        let mut notes = Vec::from_iter(self.download(workspace)?);
        for lock in self.manager.lock_files() {
            workspace.remove(join(&self.manifests.folder, lock))?;
        }
        for own in [workspace.home(), workspace.out("store")] {
            workspace.remove(&own)?;
            workspace.make_folder(&own)?;
        }
        let (mut folders, certificates) = (Vec::new(), self.registry.certificates());
        for folder in self.manifests.package_folders.iter().map(|it| join(it, "node_modules")) {
            workspace.make_folder(&folder)?;
            RECORDS.iter().try_for_each(|it| workspace.remove(join(&folder, it)))?;
            real_folder(workspace.root(), Path::new(&folder))
                .map(|it| remove_settings(&it, &certificates))
                .transpose()?;
            WRITABLE.iter().try_for_each(|it| workspace.make_folder(join(&folder, it)))?;
            folders.push(folder);
        }
        notes.extend(build_packages(workspace, folders)?);
        workspace.write(NOTES, notes.join("\n").as_bytes())
    }

    /// Returns a note if the lock file had to be passed over.
    fn download(&self, workspace: &Workspace<'_>) -> Result<Option<String>> {
        let Manifests { folder, files, .. } = self.manifests;
        let name = self.manager.name();
        let store = if self.is_trusted {
            workspace.lab.store(&format!("{name}-downloads"))?
        } else {
            workspace.out("store")
        };
        let shared = Vec::from_iter(self.is_trusted.then(|| store.clone()));
        let mut registry = self.registry.clone();
        registry.npmrc.insert_str(0, &self.manifests.npmrc);
        files.iter().try_for_each(|(path, bytes)| workspace.write(path, bytes))?;
        if matches!(self.manager, Manager::Yarn | Manager::Berry) {
            self.point_yarn_at_npms_registry(workspace, &mut registry, &store)?;
        }
        let download = |command| registry.download(workspace, folder, command, shared.clone());
        let attempt = |is_frozen| {
            let command = self.command(&store, is_frozen);
            if self.manager != Manager::Npm || is_frozen {
                return download(command);
            }
            let lock = || workspace.read(join(folder, "package-lock.json")).unwrap_or_default();
            if npm_lock::has_peers(&lock()) {
                return download(command.args(["--force"]));
            }
            // Weighing peer versions takes npm minutes for an old commit, or fails. So it is left out,
            // unless a peer then is missing.
            let finished = download(command.clone().args(["--legacy-peer-deps"]))?;
            if finished.succeeded() && npm_lock::lacks_a_peer(&lock()) {
                download(command.args(["--force"]))
            } else {
                Ok(finished)
            }
        };
        let has_lock = self.manifests.has_lock(self.manager);
        let mut finished = attempt(has_lock)?;
        let is_loosened = has_lock && matches!(finished.ending, Ending::Exited(1..));
        if is_loosened {
            finished = attempt(false)?;
        }
        with_cause_alone(finished).or_stop(&format!("{name} install"))?;
        let note = "The lock file could not be used as it is, so some versions may differ from it.";
        Ok(is_loosened.then(|| note.to_owned()))
    }

    fn command(&self, store: &Path, is_frozen: bool) -> Command {
        let store = store.to_string_lossy();
        let either = |frozen: &'static str, loose: &'static str| {
            if is_frozen { frozen } else { loose }.split(' ')
        };
        match self.manager {
            Manager::Npm => Command::new(["npm"])
                .args(either("ci --force", "install"))
                .args(self.before.map(|month| format!("--before={month}")))
                .args([
                    "--ignore-scripts",
                    "--include=dev",
                    "--prefer-offline",
                    "--loglevel=error",
                    "--cache",
                    &store,
                ]),
            Manager::Pnpm(_) => {
                Command::new(["pnpm", "install", "--ignore-scripts", "--ignore-pnpmfile"])
                    .args(either("--frozen-lockfile", "--no-frozen-lockfile"))
                    .args(["--store-dir", &store, "--package-import-method=clone-or-copy"])
                    .args([
                        "--config.extend-node-path=false",
                        "--config.strict-peer-dependencies=false",
                    ])
                    .args(["--config.side-effects-cache=false", "--reporter=append-only"])
            }
            Manager::Yarn => {
                Command::new(["yarn", "install", "--ignore-scripts", "--ignore-engines"])
                    .args(either("--frozen-lockfile", "--pure-lockfile"))
                    .args(["--non-interactive", "--no-progress", "--cache-folder", &store])
            }
            // Any other version of Yarn, or another linker, rewrites parts of the lock file.
            Manager::Berry => Command::new(["yarn", "install", "--mode=skip-build"]),
        }
    }

    /// Yarn has a default registry of its own, which a user behind a mirror cannot reach.
    fn point_yarn_at_npms_registry(
        &self,
        workspace: &Workspace<'_>,
        registry: &mut Registry,
        store: &Path,
    ) -> Result<()> {
        let machine = workspace.lab.machine;
        let set = registry
            .npmrc
            .lines()
            .rev()
            .find_map(|it| it.strip_prefix("registry")?.split_once('='));
        let asked =
            || machine.ask(&machine.tool("npm").ok()?.program, &["config", "get", "registry"]);
        let address = set.map(|it| it.1.to_owned()).or_else(asked).unwrap_or_default();
        let address =
            address.trim().lines().last().unwrap_or_default().trim_end_matches('/').to_owned();
        if self.manager == Manager::Berry {
            let settings = &mut registry.berry_settings;
            settings.entry("npmRegistryServer").or_insert(address.into());
            settings.extend(self.manifests.berry_settings.clone());
            let ours = json!({
                "nodeLinker": "node-modules", "enableScripts": false, "enableTelemetry": false,
                "enableImmutableInstalls": false, "enableHardenedMode": false,
                "enableGlobalCache": true, "globalFolder": store, "checksumBehavior": "update",
            });
            settings.extend(ours.as_object().cloned().unwrap_or_default());
            let lock = join(&self.manifests.folder, "yarn.lock");
            return if workspace.exists(&lock) { Ok(()) } else { workspace.write(lock, b"") };
        }
        registry.npmrc.insert_str(0, &format!("registry={address}\n"));
        if !registry.yarnrc.contains("registry ") {
            registry.yarnrc.push_str(&format!("registry {address:?}\n"));
        }
        let lock = join(&self.manifests.folder, "yarn.lock");
        let Some(bytes) = workspace.read(&lock) else { return Ok(()) };
        let public =
            Regex::new(r"https?://registry\.(yarnpkg|npmjs)\.(com|org)/").expect("a valid pattern");
        workspace
            .write(lock, &public.replace_all(&bytes, NoExpand(format!("{address}/").as_bytes())))
    }
}

/// A manager ends with advice and the path of its log, which say nothing of the cause.
fn with_cause_alone(finished: Finished) -> Finished {
    let error =
        r"(?m)^(?:npm (?:error|ERR!)|error|\W*ERR_PNPM_\w+|\W*YN00(?:01|35|82):)\W*(\S+ \S+ \S.*)";
    let error = regex::Regex::new(error).expect("a valid pattern");
    let cause = error.captures(&finished.output).map(|it| it[1].to_owned());
    Finished { output: cause.unwrap_or(finished.output), ..finished }
}

/// A dependency on a local folder is installed as a copy, with any settings or keys in it.
fn remove_settings(folder: &Path, certificates: &[PathBuf]) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_copy_of = |file: &PathBuf| {
            file.ends_with(entry.file_name()) && fs::read(file).ok() == fs::read(entry.path()).ok()
        };
        if entry.file_type()?.is_dir() {
            remove_settings(&entry.path(), certificates)?;
        } else if SETTINGS_FILES.iter().any(|it| entry.file_name() == *it)
            || certificates.iter().any(is_copy_of)
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct FailedBuild {
    name: String,
    timed_out: bool,
}

/// One that fails, most often for want of the network, may not matter to the tests.
fn build_packages(workspace: &Workspace<'_>, folders: Vec<String>) -> Result<Option<String>> {
    let command =
        Command::new(["node".to_owned(), workspace.lab.driver("node/build-packages.cjs")]);
    let mut failed = Vec::new();
    let finished = workspace.stream(&command.args(folders), &mut |line| match line {
        Line::Output(text) => workspace.log(text),
        Line::Event(json) => {
            let build: FailedBuild = serde_json::from_str(json).unwrap_or_default();
            if build.timed_out {
                workspace.lab.note_overrun();
            }
            failed.push(shorten(&build.name, 80));
        }
    })?;
    finished.or_stop("Building the packages")?;
    let note =
        format!("These packages' install scripts failed, as they ran offline: {}.", list(&failed));
    Ok((!failed.is_empty()).then_some(note))
}
