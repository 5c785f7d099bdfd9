//! One checkout with its own home and temp folders. Commands see nothing else of the run.

mod app;
mod checkpoint;
mod files;
mod launch;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    time::Duration,
};

use cap_std::{ambient_authority, fs::Dir};
use localdost_domain::TestSetup;

use self::checkpoint::Checkpoint;
use crate::{Lab, Pick, Result, Results, Suite, Tool, sandbox::Mount};

const DEFAULT_TIMEOUT_SECONDS: u32 = 600;

pub struct Workspace<'a> {
    pub lab: &'a Lab<'a>,
    /// Holds the folders below, and is all that a command may write to.
    folder: PathBuf,
    /// The same folder. Through it, a symlink that a command left cannot lead us outside.
    confined: Dir,
    root: PathBuf,
    /// Links to the tools in use. It lies outside `folder`.
    bin: PathBuf,
    path: Vec<PathBuf>,
    mounts: Vec<Mount>,
    env: BTreeMap<String, String>,
    setup: TestSetup,
    /// A shorter time limit than the configured one.
    limit: Cell<Option<Duration>>,
    /// The checkout whose app the tests here visit, where it is not this one.
    visited: Option<Box<Workspace<'a>>>,
    checkpoint: RefCell<Checkpoint>,
}

impl<'a> Workspace<'a> {
    /// Its root is empty. `name` shows in its path.
    pub fn new(lab: &'a Lab<'a>, name: &str) -> Result<Self> {
        let prefix = format!("{name}-");
        let parent =
            tempfile::Builder::new().prefix(&prefix).tempdir_in(lab.scratch.path())?.keep();
        let (folder, bin) = (parent.join("w"), parent.join("bin"));
        for made in ["repo", "home", "out"].map(|it| folder.join(it)).iter().chain([&bin]) {
            fs::create_dir_all(made)?;
        }
        fs::create_dir(parent.join("tmp"))?;
        Ok(Self {
            lab,
            confined: Dir::open_ambient_dir(&folder, ambient_authority())?,
            root: folder.join("repo"),
            folder,
            bin,
            path: Vec::new(),
            mounts: Vec::new(),
            env: BTreeMap::new(),
            setup: TestSetup::default(),
            limit: Cell::default(),
            visited: None,
            checkpoint: RefCell::new(Checkpoint::new(parent.join("kept"))),
        })
    }

    /// The checkout. Once a command has run here, reach its files through this type only.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn home(&self) -> PathBuf {
        self.folder.join("home")
    }

    /// A path outside the checkout, for reports and files of ours.
    pub fn out(&self, name: &str) -> PathBuf {
        self.folder.join("out").join(name)
    }

    /// Applies the environment, the timeout and the app of a `tests:` block.
    pub fn configure(&mut self, setup: &TestSetup) {
        self.setup = setup.clone();
    }

    pub fn timeout(&self) -> Duration {
        let seconds = self.lab.options.timeout_seconds.or(self.setup.timeout);
        let configured = Duration::from_secs(seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS).into());
        self.limit.get().map_or(configured, |limit| limit.min(configured))
    }

    /// Holds each command of `work` to a shorter time limit.
    pub fn within<T>(&self, limit: Option<Duration>, work: impl FnOnce() -> T) -> T {
        let before = self.limit.replace(limit);
        let result = work();
        self.limit.set(before);
        result
    }

    /// Runs tests, and then takes back all that they did to the files. So no run can pass on what
    /// an earlier one left behind.
    pub fn run_tests(&self, suite: &dyn Suite, pick: Pick<'_>, coverage: bool) -> Result<Results> {
        self.keep_files()?;
        let results = suite.run(self, pick, coverage);
        let touched_files = self.restore_files();
        Ok(Results { touched_files: touched_files?, ..results? })
    }

    /// Remembers the checkout, the home folder and the temp folder as they are now.
    pub fn keep_files(&self) -> Result<()> {
        Ok(self.checkpoint.borrow_mut().save(&self.folders_of_tests())?)
    }

    /// Returns to the last [`Self::keep_files`], and tells whether the checkout had changed.
    pub fn restore_files(&self) -> Result<bool> {
        let restored = self.checkpoint.borrow_mut().restore(&self.folders_of_tests())?;
        Ok(restored.iter().any(|path| path.starts_with(&self.root)))
    }

    fn folders_of_tests(&self) -> [PathBuf; 3] {
        [self.root.clone(), self.home(), self.temp()]
    }

    /// Shows one of the user's tools to every later command, under its name.
    pub fn use_tool(&mut self, name: &str) -> Result<Tool> {
        let tool = self.lab.machine.tool(name)?;
        if !self.bin.join(name).exists() {
            symlink(&tool.program, self.bin.join(name))?;
            tool.folders.iter().for_each(|folder| self.show(folder));
        }
        Ok(tool)
    }

    /// Lets every later command read a file or folder that holds nothing private.
    pub fn show(&mut self, path: &Path) {
        if !self.mounts.iter().any(|mount| mount.target == path) {
            self.mounts.push(Mount::read(path));
        }
    }

    /// Makes a cached folder appear at `target`, read-only but for the folders in it named by
    /// `writable`, which start empty. Where nothing can be mounted, it is copied.
    pub fn lend(&mut self, cached: &Path, target: &Path, writable: &[&str]) -> Result<()> {
        if !self.lab.sandbox.can_mount() {
            return self.copy_in(cached, target);
        }
        self.remove(target)?;
        let target = self.root.join(target);
        self.mounts.retain(|mount| !mount.target.starts_with(&target));
        self.mounts.push(Mount { target: target.clone(), ..Mount::read(cached) });
        for name in writable {
            if fs::symlink_metadata(cached.join(name)).is_ok_and(|it| it.is_dir()) {
                let source = tempfile::tempdir_in(self.private())?.keep();
                self.mounts.push(Mount { source, target: target.join(name), writable: true });
            }
        }
        Ok(())
    }

    /// For every later command.
    pub fn set_env(&mut self, name: &str, value: impl Into<String>) {
        self.env.insert(name.to_owned(), value.into());
    }

    pub fn unset_env(&mut self, name: &str) {
        self.env.remove(name);
    }

    /// Whether a test gets this variable.
    pub fn has_env(&self, name: &str) -> bool {
        [&self.env, &self.setup.env, &self.plain_environment()]
            .iter()
            .any(|env| env.contains_key(name))
    }

    pub fn prepend_path(&mut self, folder: PathBuf) {
        self.path.retain(|it| *it != folder);
        self.path.insert(0, folder);
    }

    /// No command can rename or replace what lies directly in it.
    fn private(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    /// `text` without this run's scratch paths, so that both sides read alike.
    pub fn relative(&self, text: &str) -> String {
        let root = self.root.to_string_lossy();
        let text = text.replace(&format!("file://{root}/"), "").replace(&format!("{root}/"), "");
        let text =
            text.replace(&*root, ".").replace(&*self.private().to_string_lossy(), "<scratch>");
        if let Some(app) = &self.visited {
            return app.relative(&text);
        }
        let text = text.replace(&*self.lab.scratch.path().to_string_lossy(), "<scratch>");
        text.replace(&*self.lab.data_dir.to_string_lossy(), "<data>")
    }
}
