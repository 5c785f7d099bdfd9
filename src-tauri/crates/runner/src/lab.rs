//! One run's scratch space, its limits, and the cache of installed dependencies.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::SystemTime,
};

use include_dir::{Dir, include_dir};
use localdost_domain::TestOptions;
use sha2::{Digest, Sha256};

use crate::{Case, Machine, Result, Sandbox, Workspace, scratch::Scratch};

static DRIVERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/drivers");

pub trait Observer: Sync {
    /// A line that a command printed, or a remark of ours.
    fn line(&self, _text: &str) {}

    /// A test has ended.
    fn case(&self, _case: &Case) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

pub struct Lab<'a> {
    pub machine: &'a Machine,
    pub options: &'a TestOptions,
    pub observer: &'a dyn Observer,
    pub sandbox: Sandbox,
    pub(crate) data_dir: PathBuf,
    pub(crate) scratch: Scratch,
    /// How many commands have run out of time or memory.
    overruns: AtomicUsize,
}

impl<'a> Lab<'a> {
    /// Keeps `scratch/` and `dependencies/` in `data_dir`.
    pub fn open(
        data_dir: &Path,
        sandbox: Sandbox,
        machine: &'a Machine,
        options: &'a TestOptions,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let scratch = Scratch::new(&data_dir.join("scratch"))?;
        let data_dir = data_dir.canonicalize()?;
        let overruns = AtomicUsize::new(0);
        let lab = Self { machine, options, observer, sandbox, data_dir, scratch, overruns };
        fs::create_dir(lab.drivers())?;
        DRIVERS.extract(lab.drivers())?;
        Ok(lab)
    }

    pub(crate) fn drivers(&self) -> PathBuf {
        self.scratch.path().join("drivers")
    }

    /// The path of a file from this crate's `drivers` folder. Every workspace can read it.
    pub fn driver(&self, name: &str) -> String {
        self.drivers().join(name).to_string_lossy().into_owned()
    }

    /// The folder that `fill` made for this key, now or in an earlier run.
    ///
    /// `fill` works in an empty workspace, and what it leaves in the root is never changed again.
    /// So a run can trust an entry that a stranger's change made, provided that the key holds
    /// all that `fill` took from that change. If a command ran out of time or memory on the way,
    /// what `fill` settled for serves this run alone.
    pub fn cached(
        &self,
        kind: &str,
        key: &[&[u8]],
        fill: impl FnOnce(&mut Workspace<'_>) -> Result<()>,
    ) -> Result<PathBuf> {
        let mut hash = Sha256::new();
        for part in key {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        let name: String = hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        let mut entry = self.store(kind)?.join(&name);
        let for_this_run = self.scratch.path().join(format!("{kind}-entry-{name}"));
        if for_this_run.is_dir() {
            return Ok(for_this_run);
        }
        if !entry.is_dir() {
            let overruns_before = self.overruns.load(Relaxed);
            let mut workspace = Workspace::new(self, kind)?;
            let filled = fill(&mut workspace);
            // A download may have had the user's logins there.
            let _ = workspace.remove(workspace.home());
            filled?;
            if self.overruns.load(Relaxed) > overruns_before {
                entry = for_this_run;
            }
            // Another run may have been quicker, with the same result.
            fs::rename(workspace.root(), &entry)
                .or_else(|error| entry.is_dir().then_some(()).ok_or(error))?;
        }
        mark_as_used(&entry);
        Ok(entry)
    }

    pub(crate) fn note_overrun(&self) {
        self.overruns.fetch_add(1, Relaxed);
    }

    /// A folder that lasts between runs. Let a command write to it only when all its input comes
    /// from the base.
    pub fn store(&self, name: &str) -> Result<PathBuf> {
        let folder = self.data_dir.join("dependencies").join(name);
        fs::create_dir_all(&folder)?;
        mark_as_used(&folder);
        Ok(folder)
    }
}

/// Pruning goes by this. At worst, a failure here has it installed again.
fn mark_as_used(folder: &Path) {
    let _ = File::open(folder).and_then(|it| it.set_modified(SystemTime::now()));
}
