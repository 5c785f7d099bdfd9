//! Starts the user's git, with none of the clone's hooks.

use std::{
    path::Path,
    process::{Command, Stdio},
};

/// A hook that starts localdost has these set, and they would point git at another clone.
const INHERITED: [&str; 6] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];
const SETTINGS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "fetch.writeCommitGraph=false",
];

pub(super) fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null());
    for name in INHERITED {
        git.env_remove(name);
    }
    for setting in SETTINGS {
        git.args(["-c", setting]);
    }
    git
}

/// What git prints, with no closing line end. The error is git's complaint, as part of a sentence.
pub(crate) fn ask(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let output = command(folder).args(arguments).output();
    let mut output = output.map_err(|error| format!("git did not start ({error})"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let words: Vec<&str> = complaint.split_whitespace().collect();
        return Err(words.join(" ").trim_end_matches('.').to_owned());
    }
    output.stdout.pop_if(|byte| *byte == b'\n');
    Ok(output.stdout)
}
