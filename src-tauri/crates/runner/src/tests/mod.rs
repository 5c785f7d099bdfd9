//! Every test here starts real programs in the real sandbox.

mod cargo;
mod custom;
mod downloads;
mod formats;
mod go;
mod node;
mod outcomes;
mod python;
mod sandbox;

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    process::Command,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use localdost_domain::{BlobId, Snapshot, SourceFile, TestOptions};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::{Lab, Machine, Observer, Sandbox, Workspace};

/// A repo in memory.
#[derive(Clone, Default)]
pub(crate) struct Files(pub BTreeMap<String, String>);

impl Files {
    pub fn of(files: &[(&str, &str)]) -> Self {
        Self::default().with(files)
    }

    pub fn with(&self, files: &[(&str, &str)]) -> Self {
        let added = files.iter().map(|(path, text)| (path.to_string(), text.to_string()));
        Self(self.0.clone().into_iter().chain(added).collect())
    }
}

impl Snapshot for Files {
    fn id(&self) -> String {
        format!("{:?}", self.0)
    }

    fn files(&self) -> localdost_domain::Result<Vec<SourceFile>> {
        let file =
            |path: &String| SourceFile { path: path.clone(), blob: self.blob_id(path).unwrap() };
        Ok(self.0.keys().map(file).collect())
    }

    fn blob_id(&self, path: &str) -> Option<BlobId> {
        Sha256::digest(self.0.get(path)?)[..20].try_into().ok()
    }

    fn read(&self, path: &str) -> localdost_domain::Result<Option<String>> {
        Ok(self.0.get(path).cloned())
    }

    fn unmasked(&self, path: &str) -> Option<Vec<u8>> {
        self.0.get(path).map(|text| text.clone().into_bytes())
    }

    fn export(&self, folder: &Path) -> localdost_domain::Result<()> {
        for (path, text) in &self.0 {
            fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), text).unwrap();
        }
        Ok(())
    }
}

/// What a [`Lab`] borrows.
pub(crate) struct World {
    pub data: TempDir,
    pub machine: Machine,
    pub options: TestOptions,
    pub log: Mutex<String>,
    /// Set when a command prints `cancel now`.
    cancelled: AtomicBool,
}

impl Observer for World {
    fn line(&self, text: &str) {
        println!("{text}");
        self.log.lock().unwrap().extend([text, "\n"]);
        self.cancelled.fetch_or(text == "cancel now", Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl World {
    pub fn new() -> Self {
        Self {
            data: tempfile::tempdir().unwrap(),
            machine: Machine::of_process(),
            options: TestOptions::default(),
            log: Mutex::default(),
            cancelled: AtomicBool::new(false),
        }
    }

    pub fn lab(&self) -> Lab<'_> {
        self.lab_in(Sandbox::find(&self.machine).unwrap())
    }

    /// Keeps what it installs from one run of these tests to the next.
    pub fn lasting_lab(&self, name: &str) -> Lab<'_> {
        let program = std::env::current_exe().unwrap();
        let data = program.ancestors().nth(3).unwrap().join(format!("{name}-tests"));
        let sandbox = Sandbox::find(&self.machine).unwrap();
        Lab::open(&data, sandbox, &self.machine, &self.options, self).unwrap()
    }

    pub fn lab_in(&self, sandbox: Sandbox) -> Lab<'_> {
        Lab::open(self.data.path(), sandbox, &self.machine, &self.options, self).unwrap()
    }
}

/// A search that fails counts as a find.
fn mentions(folder: &Path, text: &str) -> bool {
    Command::new("grep").args(["-rq", text]).arg(folder).status().unwrap().code() != Some(1)
}

pub(crate) fn checkout<'a>(lab: &'a Lab<'a>, files: &Files) -> Workspace<'a> {
    let workspace = Workspace::new(lab, "head").unwrap();
    files.export(workspace.root()).unwrap();
    workspace
}
