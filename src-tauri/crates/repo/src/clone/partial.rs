//! Fetches what a partial clone lacks, as git does on demand. The objects go to a temporary
//! folder, so the clone stays as it is.

use std::{
    env, fs,
    io::{self, Seek, Write},
    path::{Path, PathBuf},
    process::{Child, Stdio},
    sync::{Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use git2::{Oid, Repository};
use tempfile::TempDir;

use super::{Folders, program};

/// Each fetch is a round trip, so a reader that asks for one file after another must not go on.
const MOST_FETCHES: u32 = 25;
const TIME_LIMIT: Duration = Duration::from_secs(120);
const LOOK_EVERY: Duration = Duration::from_millis(10);

/// The remote that has promised the objects which the clone left out.
pub(crate) struct Promisor {
    remote: String,
    clone: PathBuf,
    objects: TempDir,
    fetches_left: Mutex<u32>,
}

impl Promisor {
    /// `None` for a whole clone.
    pub fn of_clone(git: &Repository, folders: &Folders) -> io::Result<Option<Self>> {
        let Some(remote) = promisor_remote(git) else { return Ok(None) };
        let objects = tempfile::Builder::new().prefix("localdost-objects-").tempdir()?;
        fs::create_dir(objects.path().join("pack"))?;
        fs::create_dir(objects.path().join("info"))?;
        let own_objects = folders.common_dir.join("objects").into_os_string();
        fs::write(objects.path().join("info/alternates"), own_objects.as_encoded_bytes())?;
        let is_forbidden = env::var_os("GIT_NO_LAZY_FETCH")
            .is_some_and(|value| !matches!(value.to_str(), Some("" | "0" | "false")));
        let fetches_left = Mutex::new(if is_forbidden { 0 } else { MOST_FETCHES });
        Ok(Some(Self { remote, clone: folders.top().to_owned(), objects, fetches_left }))
    }

    /// Where the fetched objects are.
    pub fn objects(&self) -> &Path {
        self.objects.path()
    }

    /// A tree comes with the trees below it. After one failure, nothing more is tried.
    pub fn fetch(&self, ids: &[Oid]) {
        let mut fetches_left = self.fetches_left.lock().unwrap_or_else(PoisonError::into_inner);
        if ids.is_empty() || *fetches_left == 0 {
            return;
        }
        *fetches_left = match self.start(ids).and_then(succeeds_in_time) {
            Ok(true) => *fetches_left - 1,
            _ => 0,
        };
    }

    fn start(&self, ids: &[Oid]) -> io::Result<Child> {
        let mut list = tempfile::tempfile()?;
        for id in ids {
            writeln!(list, "{id}")?;
        }
        list.rewind()?;
        program::command(&self.clone)
            .env("GIT_OBJECT_DIRECTORY", self.objects())
            .args(["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--stdin", "--no-tags"])
            .args(["--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none"])
            .args(["--", &self.remote])
            .stdin(list)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    }
}

fn promisor_remote(git: &Repository) -> Option<String> {
    let config = git.config().ok()?;
    if let Ok(remote) = config.get_string("extensions.partialclone") {
        return Some(remote);
    }
    let mut entries = config.entries(Some(r"^remote\..*\.promisor$")).ok()?;
    while let Some(Ok(entry)) = entries.next() {
        let name = String::from_utf8_lossy(entry.name_bytes());
        if config.get_bool(&name) == Ok(true) {
            return Some(name.strip_prefix("remote.")?.strip_suffix(".promisor")?.to_owned());
        }
    }
    None
}

fn succeeds_in_time(mut git: Child) -> io::Result<bool> {
    let deadline = Instant::now() + TIME_LIMIT;
    while Instant::now() < deadline {
        if let Some(status) = git.try_wait()? {
            return Ok(status.success());
        }
        thread::sleep(LOOK_EVERY);
    }
    git.kill()?;
    git.wait()?;
    Ok(false)
}
