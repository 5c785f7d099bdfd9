//! A folder that goes away with its run, even when the app is killed.

use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::Duration,
};

const JANITOR: &str = include_str!("../drivers/janitor.sh");
const LOCK: &str = "lock";
/// A younger folder may belong to a run that has not taken its lock yet.
const OLD_ENOUGH_TO_SWEEP: Duration = Duration::from_secs(60);

pub(crate) struct Scratch {
    path: PathBuf,
    janitor: Child,
    _lock: File,
}

impl Scratch {
    pub fn new(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        sweep(parent);
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(parent.canonicalize()?)?;
        let lock = File::create(folder.path().join(LOCK))?;
        lock.lock()?;
        let janitor = start_janitor(folder.path())?;
        Ok(Self { path: folder.keep(), janitor, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Tells the janitor which process group to end if we die. 0 means none.
    pub fn running(&self, group: u32) {
        // Without a janitor, the sandbox still dies with us and the next run sweeps.
        let _ = self.janitor.stdin.as_ref().map(|mut input| writeln!(input, "{group}"));
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes its input.
        let _ = self.janitor.wait();
    }
}

fn start_janitor(folder: &Path) -> io::Result<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", JANITOR, "localdost-janitor"]).arg(folder);
    shell.env_clear().env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin").current_dir("/");
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()
}

/// Whether the folder's disk has too little room left for any test to run soundly.
pub fn is_disk_full(folder: &Path) -> bool {
    const LEAST_ROOM: u64 = 4 << 20;
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        let is_out_of_inodes = disk.f_files > 0 && disk.f_favail == 0;
        disk.f_blocks > 0 && (disk.f_bavail * disk.f_frsize < LEAST_ROOM || is_out_of_inodes)
    })
}

/// Removes what a power cut left.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).map(|it| it.elapsed());
        let is_held = File::open(entry.path().join(LOCK)).is_ok_and(|it| it.try_lock().is_err());
        if !is_held && matches!(age, Ok(Ok(age)) if age > OLD_ENOUGH_TO_SWEEP) {
            let _ = start_janitor(&entry.path()).and_then(|mut janitor| janitor.wait());
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sandbox_that_got_away_ends_with_its_folder() {
    use std::{io::Read, os::unix::process::ExitStatusExt};
    let parent = tempfile::tempdir().unwrap();
    let scratch = Scratch::new(parent.path()).unwrap();
    let mut sandbox = Command::new("bwrap");
    sandbox.args(["--unshare-all", "--ro-bind", "/", "/", "sh", "-c", "echo; sleep 60"]);
    let mut stray = sandbox.arg(scratch.path().join(LOCK)).stdout(Stdio::piped()).spawn().unwrap();
    stray.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    drop(scratch);
    let status = stray.wait().unwrap();
    assert!(status.signal() == Some(9) || status.code() == Some(128 + 9), "{status}");
}
