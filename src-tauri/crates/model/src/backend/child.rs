//! Runs one of the user's programs in an empty folder, and ends all that it started.

use std::{
    env,
    ffi::OsStr,
    fs::{self, File, Permissions},
    io::{self, Read},
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::Instant,
};

use tempfile::TempDir;

use super::{Call, MOST_REPLY_BYTES, Reply};
use crate::{Fault, FaultKind, retry::TICK};

/// Leads the program's process group. Its input ends when localdost does, however that happens.
const GUARD: &str = r#"trap '' HUP INT TERM; read -r _; /bin/rm -rf -- "$1"; kill -s KILL 0"#;

/// Holds the program's files, beside the empty folder that it runs in.
pub(super) struct Room(TempDir);

pub(super) struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// For a program that failed, with its own message if it gave one on standard output.
    pub fn failure(self, name: &str, said: &str) -> Reply {
        let last_lines: Vec<_> =
            self.stderr.lines().rev().filter(|it| !it.is_empty()).take(2).collect();
        let last_lines = last_lines.into_iter().rev().collect::<Vec<_>>().join(" ");
        let said = if said.is_empty() { &last_lines } else { said };
        let fault = Fault::from_words(&format!("{name} failed ({})", self.status), said);
        Reply { fault: Some(fault), ..Reply::of(self.stdout + &self.stderr) }
    }
}

impl Room {
    pub fn new() -> Result<Self, Fault> {
        let mut folder = tempfile::Builder::new();
        folder.prefix("localdost-model-").permissions(Permissions::from_mode(0o700));
        folder.tempdir().map(Self).map_err(unusable)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf, Fault> {
        let path = self.path(name);
        fs::write(&path, text).map_err(unusable)?;
        Ok(path)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn run(&self, mut command: Command, input: &str, call: &Call<'_>) -> Result<Output, Fault> {
        let name = command.get_program().display().to_string();
        let stdin = File::open(self.write("stdin", input)?).map_err(unusable)?;
        let mut group = self.prepare(&mut command, call).map_err(unusable)?;
        let child = command.stdin(stdin).spawn().map_err(|error| {
            let reason = format!("{name} could not start: {error}. Check that it is a program.");
            Fault::new(FaultKind::Other, reason)
        })?;
        let child = group.program.insert(child);
        let start = Instant::now();
        loop {
            let status = child.try_wait().map_err(unusable)?;
            if self.size("stdout") + self.size("stderr") > MOST_REPLY_BYTES as u64 {
                let cause = format!("{name} printed more than {} MB", MOST_REPLY_BYTES >> 20);
                return Err(Fault::quoting(FaultKind::Other, &cause, ""));
            } else if let Some(status) = status {
                return Ok(Output {
                    status,
                    stdout: self.read("stdout"),
                    stderr: self.read("stderr"),
                });
            } else if call.watcher.is_cancelled() {
                return Err(Fault::cancelled());
            } else if start.elapsed() > call.timeout {
                return Err(Fault::timed_out(call.timeout));
            }
            thread::sleep(TICK / 4);
        }
    }

    fn prepare(&self, command: &mut Command, call: &Call<'_>) -> io::Result<Group> {
        let empty = self.path("empty");
        fs::create_dir(&empty)?;
        command.current_dir(&empty).env("PWD", &empty).env_remove("OLDPWD");
        command
            .stdout(File::create(self.path("stdout"))?)
            .stderr(File::create(self.path("stderr"))?);
        for (name, _) in env::vars_os().filter(|(name, _)| is_not_for_models(name)) {
            command.env_remove(name);
        }
        command.envs(call.path.map(|path| ("PATH", path)));
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD, "guard"]).arg(self.0.path()).env_clear().current_dir("/");
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = guard.process_group(0).spawn()?;
        command.process_group(guard.id().cast_signed());
        Ok(Group { guard, program: None })
    }

    fn size(&self, name: &str) -> u64 {
        self.path(name).metadata().map_or(0, |it| it.len())
    }

    fn read(&self, name: &str) -> String {
        let mut bytes = Vec::new();
        // What cannot be read is an empty answer.
        let _ = File::open(self.path(name))
            .and_then(|file| file.take(MOST_REPLY_BYTES as u64).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Dropping it kills the whole group.
struct Group {
    guard: Child,
    program: Option<Child>,
}

impl Drop for Group {
    fn drop(&mut self) {
        // An error means that it is gone already.
        if let Some(program) = &mut self.program {
            let _ = program.kill();
            let _ = program.wait();
        }
        // Waiting closes the guard's input first.
        let _ = self.guard.wait();
    }
}

/// The secrets of GitHub, the trackers and our own API.
fn is_not_for_models(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    let has = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    has(&["GITHUB", "GH", "JIRA", "ATLASSIAN", "LINEAR", "WEBHOOK"])
        || (has(&["LOCALDOST"]) && has(&["TOKEN", "SECRET", "KEY"]))
}

fn unusable(error: io::Error) -> Fault {
    let reason = format!(
        "The model's temporary folder could not be used: {error}. Check that the disk has room."
    );
    Fault::new(FaultKind::Other, reason)
}

/// A relative entry of `PATH` is skipped: it could name a file of the repo under review.
pub(super) fn locate(name: &str, path: Option<&str>) -> Result<PathBuf, Fault> {
    let path = path.map(Into::into).or_else(|| env::var_os("PATH")).unwrap_or_default();
    let can_run = |file: &PathBuf| {
        file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    };
    let found = if name.contains('/') {
        Some(Path::new(name).to_owned()).filter(|it| it.exists())
    } else {
        env::split_paths(&path).filter(|it| it.is_absolute()).map(|it| it.join(name)).find(can_run)
    };
    found.ok_or_else(|| {
        let reason = format!(
            "The program {name} was not found. Install it, put it on your PATH, or choose another model."
        );
        Fault::new(FaultKind::Other, reason)
    })
}
