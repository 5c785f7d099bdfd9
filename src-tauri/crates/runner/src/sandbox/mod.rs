//! What a command may see, and the program that holds it to that.

mod bubblewrap;
pub(crate) mod seatbelt;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use crate::Machine;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sandbox {
    Bubblewrap(PathBuf),
    /// macOS. It has not been tried on a Mac.
    Seatbelt,
    /// Only with the user's consent.
    None,
}

#[derive(Debug, Default)]
pub(crate) struct Policy {
    /// In order: a later one lies over an earlier one.
    pub mounts: Vec<Mount>,
    /// The user's own folders, in case they lie within the system's.
    pub hidden_folders: Vec<PathBuf>,
    /// Settings within a toolchain that may hold a token.
    pub hidden_files: Vec<PathBuf>,
    pub temp: PathBuf,
    pub folder: PathBuf,
    pub network: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Mount {
    pub source: PathBuf,
    pub target: PathBuf,
    pub writable: bool,
}

impl Mount {
    pub fn read(path: &Path) -> Self {
        Self { source: path.into(), target: path.into(), writable: false }
    }

    pub fn write(path: &Path) -> Self {
        Self { writable: true, ..Self::read(path) }
    }
}

impl Sandbox {
    /// Starts a real command in it. The error says why there is none, and how to get one.
    pub fn find(machine: &Machine) -> Result<Self, String> {
        let sandbox = if cfg!(target_os = "macos") {
            Self::Seatbelt
        } else {
            let missing = "bubblewrap is not installed. Install the package named bubblewrap.";
            Self::Bubblewrap(machine.on_path("bwrap").ok_or(missing)?)
        };
        let temp = tempfile::tempdir().map_err(|error| format!("No temp folder: {error}."))?;
        let policy = Policy { temp: temp.path().into(), folder: "/".into(), ..Policy::default() };
        let words = ["/bin/sh", "-c", ":"].map(str::to_owned);
        let problem = match sandbox.command(&policy, &words).env_clear().output() {
            Ok(output) if output.status.success() => return Ok(sandbox),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(format!(
            "{} cannot start here: {}. On Linux it needs user namespaces, which a container or \
             AppArmor may forbid.",
            sandbox.name(),
            problem.trim_end_matches('.')
        ))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Bubblewrap(_) => "bubblewrap",
            Self::Seatbelt => "sandbox-exec",
            Self::None => "no sandbox",
        }
    }

    /// Whether a folder can appear at another path, read-only.
    pub(crate) fn can_mount(&self) -> bool {
        matches!(self, Self::Bubblewrap(_))
    }

    pub(crate) fn command(&self, policy: &Policy, words: &[String]) -> Command {
        let mut command = match self {
            Self::Bubblewrap(program) => bubblewrap::command(program, policy),
            Self::Seatbelt => seatbelt::command(policy),
            Self::None => Command::new("/usr/bin/env"),
        };
        command.args(words).current_dir(&policy.folder);
        command
    }
}
