//! Which package manager a repo uses, and where its program comes from.

use std::path::PathBuf;

use localdost_domain::Snapshot;

use super::{
    super::package::{Package, join, text},
    registry::Registry,
};
use crate::{Command, Lab, Result, Workspace};

/// It reads the lock files of later versions too, and runs on every Node.js that we support.
const NEWEST_PNPM: u32 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manager {
    Npm,
    /// With its major version.
    Pnpm(u32),
    Yarn,
    Berry,
}

pub struct Program {
    pub name: &'static str,
    pub version: String,
    /// The cache entry that holds it. `None` for the user's own.
    fetched: Option<PathBuf>,
}

impl Manager {
    pub fn of(files: &dyn Snapshot, root: &Package) -> Self {
        let declared = root.json["packageManager"].as_str().unwrap_or_default();
        let (name, version) = declared.split_once('@').unwrap_or_default();
        let major = version.split('.').next().and_then(|it| it.parse::<u32>().ok());
        let read = |file: &str| text(files, &join(&root.folder, file));
        let pnpm =
            |lock: &str| match lock.lines().next().unwrap_or_default().replace(['\'', '"'], "") {
                line if line.starts_with("lockfileVersion: 5") => Self::Pnpm(7),
                line if line.starts_with("lockfileVersion: 6") => Self::Pnpm(8),
                _ => Self::Pnpm(NEWEST_PNPM),
            };
        match (name, major, read("pnpm-lock.yaml"), read("yarn.lock")) {
            ("pnpm", Some(major), ..) => Self::Pnpm(major.clamp(7, NEWEST_PNPM)),
            ("yarn", Some(2..), ..) => Self::Berry,
            ("yarn", ..) => Self::Yarn,
            ("npm", ..) => Self::Npm,
            (_, _, Some(lock), _) => pnpm(&lock),
            (.., Some(lock)) if lock.contains("\n__metadata:") => Self::Berry,
            (.., Some(_)) if read("package-lock.json").is_none() => Self::Yarn,
            _ if read("pnpm-workspace.yaml").is_some() => Self::Pnpm(NEWEST_PNPM),
            _ => Self::Npm,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pnpm(_) => "pnpm",
            Self::Yarn | Self::Berry => "yarn",
        }
    }

    pub fn lock_files(self) -> &'static [&'static str] {
        match self {
            Self::Npm => &["package-lock.json", "npm-shrinkwrap.json"],
            Self::Pnpm(_) => &["pnpm-lock.yaml"],
            Self::Yarn | Self::Berry => &["yarn.lock"],
        }
    }

    /// The user's own if it has the right major version, or else its makers' package.
    pub fn find(self, lab: &Lab<'_>) -> Result<Program> {
        let name = self.name();
        let (package, major) = match self {
            Self::Npm => {
                let manifest = lab
                    .machine
                    .tool(name)?
                    .program
                    .ancestors()
                    .nth(2)
                    .map(|it| it.join("package.json"));
                let manifest = manifest.and_then(|it| std::fs::read(it).ok()).unwrap_or_default();
                let manifest: serde_json::Value =
                    serde_json::from_slice(&manifest).unwrap_or_default();
                return Ok(Program {
                    name,
                    version: manifest["version"].to_string(),
                    fetched: None,
                });
            }
            Self::Pnpm(major) => ("pnpm", major),
            Self::Yarn => ("yarn", 1),
            Self::Berry => ("@yarnpkg/cli-dist", 4),
        };
        // A shim, as Corepack's, would fetch or run whichever version the repo names.
        let is_package = |path: &PathBuf| {
            path.ancestors().any(|it| it.ends_with(format!("node_modules/{package}")))
        };
        let own = lab.machine.tool(name).ok().map(|it| it.program).filter(is_package);
        let version = own.and_then(|it| lab.machine.ask(&it, &["--version"]));
        if let Some(version) = version.filter(|it| it.starts_with(&format!("{major}."))) {
            return Ok(Program { name, version, fetched: None });
        }
        let version = format!("{package}@{major}");
        let entry = lab.cached("node-tools", &[version.as_bytes()], |workspace| {
            workspace.use_tool("node")?;
            workspace.use_tool("npm")?;
            workspace.write("package.json", b"{}")?;
            let command =
                Command::new(["npm", "install", "--ignore-scripts", "--no-package-lock", &version]);
            let finished =
                Registry::of_user(lab.machine).download(workspace, "", command, Vec::new())?;
            finished.or_stop(&format!("Fetching {version}"))?;
            workspace.remove("node_modules/.package-lock.json")
        })?;
        Ok(Program { name, version, fetched: Some(entry) })
    }
}

impl Program {
    pub fn show_in(&self, workspace: &mut Workspace<'_>) -> Result<()> {
        match &self.fetched {
            Some(entry) => {
                workspace.show(entry);
                workspace.prepend_path(entry.join("node_modules/.bin"));
            }
            None => _ = workspace.use_tool(self.name)?,
        }
        for (name, value) in stay_as_you_are(self.name) {
            workspace.set_env(name, *value);
        }
        Ok(())
    }
}

/// Keeps a manager from switching to the version that the repo names.
pub fn stay_as_you_are(manager: &str) -> &'static [(&'static str, &'static str)] {
    match manager {
        "yarn" => &[("YARN_IGNORE_PATH", "1"), ("SKIP_YARN_COREPACK_CHECK", "1")],
        "pnpm" => &[
            ("COREPACK_ENABLE_STRICT", "0"),
            ("npm_config_manage_package_manager_versions", "false"),
        ],
        _ => &[],
    }
}
