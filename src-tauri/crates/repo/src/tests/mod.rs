//! The git program builds the clones and says what the right answer is.

mod bad_input;
mod between;
mod checkouts;
mod clones;
mod patches;
#[cfg(unix)]
mod special_files;
mod worktree;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use localdost_domain::{Change, Error, FileChange, Result, Scope};
use tempfile::TempDir;

use crate::{Repo, text::path_text};

/// Path, old path, lines added and lines removed.
type Row = (String, Option<String>, u32, u32);

struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    fn empty() -> Self {
        let sandbox = Self { folder: TempDir::new().unwrap() };
        fs::create_dir(sandbox.root()).unwrap();
        sandbox.git("init -q -b main");
        sandbox.git("config core.autocrlf false");
        sandbox
    }

    /// A clone with these files on `main`, and with the branch `topic` checked out.
    fn with(files: &[(&str, &[u8])]) -> Self {
        let sandbox = Self::empty();
        for (path, content) in files {
            sandbox.write(path, content);
        }
        sandbox.commit("Start");
        sandbox.git("checkout -q -b topic");
        sandbox
    }

    fn root(&self) -> PathBuf {
        self.beside("shop")
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn remove(&self, path: &str) {
        fs::remove_file(self.root().join(path)).unwrap();
    }

    fn git(&self, words: &str) -> Vec<u8> {
        self.git_with(&Vec::from_iter(words.split(' ')))
    }

    fn git_with(&self, arguments: &[&str]) -> Vec<u8> {
        let output = Command::new("git")
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(["-c", "maintenance.auto=false", "-c", "protocol.file.allow=always"])
            .args(arguments)
            .current_dir(self.root())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    fn id(&self, revision: &str) -> String {
        String::from_utf8(self.git_with(&["rev-parse", revision])).unwrap().trim().to_owned()
    }

    fn commit(&self, message: &str) {
        self.git("add -A");
        self.git_with(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    fn repo(&self) -> Repo {
        Repo::open(&self.root()).unwrap()
    }

    fn numstat(&self, range: &str) -> Vec<Row> {
        let output = path_text(&self.git_with(&["diff", "--numstat", "-M", "-z", range]));
        let mut fields = output.split_terminator('\0').map(str::to_owned);
        let mut rows = Vec::new();
        while let Some(field) = fields.next() {
            let [added, removed, path] = field.splitn(3, '\t').collect::<Vec<_>>()[..] else {
                panic!("git printed {field:?}")
            };
            let old_path = path.is_empty().then(|| fields.next().unwrap());
            let path = if path.is_empty() { fields.next().unwrap() } else { path.to_owned() };
            rows.push((path, old_path, added.parse().unwrap_or(0), removed.parse().unwrap_or(0)));
        }
        rows.sort();
        rows
    }

    /// Commits all work and reads the branch's change, which must be counted as git counts it.
    fn committed_change(&self) -> Scope {
        self.commit("Change");
        let scope = self.repo().between(None, None).unwrap();
        assert_eq!(rows(&scope.change), self.numstat("main...HEAD"));
        scope
    }
}

fn rows(change: &Change) -> Vec<Row> {
    let stats = change.files.iter().map(|file| file.stat.clone());
    stats.map(|stat| (stat.path, stat.old_path, stat.added, stat.removed)).collect()
}

fn file<'a>(change: &'a Change, path: &str) -> &'a FileChange {
    change.files.iter().find(|file| file.stat.path == path).expect(path)
}

/// A file's added and removed lines, such as `+3 text`.
fn edits(change: &Change, path: &str) -> Vec<String> {
    let lines = file(change, path).hunks.iter().flat_map(|hunk| &hunk.lines);
    let edit = |line: &localdost_domain::DiffLine| {
        let sign = if line.new.is_some() { '+' } else { '-' };
        Some(format!("{sign}{} {}", line.changed()?.1, line.text))
    };
    lines.filter_map(edit).collect()
}

fn numbered(word: &str, lines: usize) -> String {
    (1..=lines).map(|number| format!("{word} line {number}\n")).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, cause: &str, fix: &str) {
    let Err(Error { message, hint, .. }) = result else { panic!("no error about {cause}") };
    assert!(message.contains(cause) && hint.contains(fix), "{message} {hint}");
}
