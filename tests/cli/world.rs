//! A sealed world for one test: its own home, data directory and repos.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

pub const TOTAL: &str = "src/checkout/total.js";
pub const OLD_TOTAL: &str =
    "export function total(price, discount) {\n  return price - discount;\n}\n";
pub const NEW_TOTAL: &str =
    "export function total(price, discount) {\n  return price - discount * 2;\n}\n";

pub struct World {
    root: TempDir,
    /// Empty for no limit.
    max_budget: &'static str,
}

impl World {
    pub fn new() -> Self {
        let world = Self { root: TempDir::new().unwrap(), max_budget: "0" };
        fs::create_dir(world.path("home")).unwrap();
        world
    }

    /// In any other, no review probes.
    pub fn with_probes() -> Self {
        Self { max_budget: "", ..Self::new() }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        write(&self.path(relative), content.as_ref());
    }

    /// A program that starts in the world's root and inherits nothing but `PATH`.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root.path()).env_clear().envs([
            ("PATH", env::var_os("PATH").unwrap()),
            ("HOME", self.path("home").into()),
            ("LOCALDOST_DATA_DIR", self.path("data").into()),
            ("LOCALDOST_MAX_BUDGET", self.max_budget.into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            // With no address, the keyring of whoever runs the tests would be found.
            ("DBUS_SESSION_BUS_ADDRESS", "disabled:".into()),
        ]);
        command
    }

    pub fn localdost(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_localdost"));
        command.args(args);
        // The JavaScript engine installs its tools.
        if self.max_budget.is_empty() {
            reach_registries(&mut command);
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.localdost(args), b"")
    }

    /// A review that runs none of the repo's code.
    pub fn review(&self, args: &[&str]) -> Ran {
        self.run(&[&["review", "--tests", "none"], args].concat())
    }

    /// A repo with these files on `main`, and a branch `topic` checked out at the same commit.
    pub fn repo(&self, name: &str, files: &[(&str, &str)]) -> Repo<'_> {
        let repo = Repo { world: self, name: name.to_owned() };
        fs::create_dir(repo.path()).unwrap();
        repo.git(&["init", "-q", "-b", "main"]);
        repo.commit("Start", files);
        repo.git(&["checkout", "-q", "-b", "topic"]);
        repo
    }

    /// The repo `shop`, whose `topic` takes a discount off twice, on line 2 of [`TOTAL`].
    pub fn shop(&self) -> Repo<'_> {
        self.shop_with(&[])
    }

    pub fn shop_with(&self, on_main: &[(&str, &str)]) -> Repo<'_> {
        let repo = self.repo("shop", &[&[(TOTAL, OLD_TOTAL)], on_main].concat());
        repo.commit("Double the discount", &[(TOTAL, NEW_TOTAL)]);
        repo
    }
}

pub struct Repo<'a> {
    world: &'a World,
    name: String,
}

impl Repo<'_> {
    pub fn path(&self) -> PathBuf {
        self.world.path(&self.name)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        write(&self.path().join(file), content.as_ref());
    }

    pub fn git(&self, args: &[&str]) -> String {
        let mut git = self.world.command("git");
        git.current_dir(self.path());
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(args);
        Ran::of(&mut git, b"").exits(0).stdout
    }

    /// Writes the files, and commits them with whatever else has changed.
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) {
        files.iter().for_each(|(file, content)| self.write(file, content));
        self.git(&["add", "--all"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    pub fn id(&self, revision: &str) -> String {
        self.git(&["rev-parse", revision]).trim().to_owned()
    }

    pub fn review(&self, args: &[&str]) -> Ran {
        self.world.review(&[&[self.name.as_str()], args].concat())
    }

    /// The JSON of a review that exits 0.
    pub fn reviewed(&self, args: &[&str]) -> Value {
        self.review(&[args, &["--format", "json"]].concat()).exits(0).json()
    }
}

/// What a program did.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Exit status 2, no result, and an error that names the cause and the fix.
    #[track_caller]
    pub fn refuses(self, cause: &str, fix: &str) {
        let ran = self.exits(2);
        assert_eq!(ran.stdout, "");
        assert_has(&ran.stderr, cause);
        assert_has(&ran.stderr, fix);
    }
}

pub fn comes_true(condition: impl Fn() -> bool) -> bool {
    (0..1200).any(|_| condition() || (sleep(Duration::from_millis(50)), false).1)
}

/// An install needs this machine's way to its registries.
pub fn reach_registries(command: &mut Command) {
    let is_setting = |name: &str| {
        ["proxy", "cert", "npm_config_", "pip_"].iter().any(|it| name.to_lowercase().contains(it))
    };
    let npmrc = env::var_os("HOME").map(|home| Path::new(&home).join(".npmrc"));
    command.envs(npmrc.map(|path| ("npm_config_userconfig", path)));
    command.envs(env::vars().filter(|(name, _)| is_setting(name)));
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

/// One text field of each item in a list.
#[track_caller]
pub fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    list(items).iter().map(|item| text(&item[field])).collect()
}

pub fn shown_risks(review: &Value) -> Vec<&Value> {
    list(&review["risks"]).iter().filter(|risk| risk["shown"] == true).collect()
}

/// Every file below a folder, with its bytes, sorted by path.
pub fn files_below(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_below(&path));
        } else {
            files.push((path.clone(), fs::read(path).unwrap()));
        }
    }
    files.sort();
    files
}

fn write(path: &Path, content: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
