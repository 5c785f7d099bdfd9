//! The test frameworks. Each is one module behind [`Suite`].

mod block;
mod cargo;
mod coverage_limit;
mod custom;
mod declared;
mod go;
mod layout;
mod logins;
pub(crate) mod node;
pub(crate) mod python;
mod unlisted;

use localdost_domain::{Snapshot, TestSetup};

pub use self::{
    block::prepare_block,
    declared::{declares, is_manifest, names_package},
    layout::is_set_aside,
};
use crate::{Result, Results, TestId, Workspace};

/// One framework in one folder, as one side of a change has it.
pub trait Suite: Sync {
    /// As its users write it: `pytest`, `Vitest`, `go test`.
    fn framework(&self) -> &'static str;

    /// From the repo's root, which is `""`.
    fn folder(&self) -> &str;

    /// The files that [`Pick::Files`] may name, from the repo's root. Empty when the suite can
    /// only run whole.
    fn test_files(&self) -> &[String];

    /// Whether a change to this file, a manifest or a setting, may affect every test.
    fn depends_on(&self, path: &str) -> bool;

    /// Whether its tests drive a browser against a running app.
    fn uses_browser(&self) -> bool {
        false
    }

    /// Whether it holds the linters or the coverage limit of a test script, and no tests.
    fn only_lints(&self) -> bool {
        false
    }

    /// Gives a fresh checkout its tools and dependencies. Returns whole sentences on anything
    /// that a reader should know, such as a fallback. Several suites may share one workspace.
    fn prepare(&self, workspace: &mut Workspace<'_>, sides: &Sides<'_>) -> Result<Vec<String>>;

    /// Runs tests against the sources as they are now. They may have been edited since the last
    /// call, so it first builds whatever the tests load.
    fn run(&self, workspace: &Workspace<'_>, pick: Pick<'_>, coverage: bool) -> Result<Results>;
}

pub struct Sides<'a> {
    /// What the workspace holds.
    pub own: &'a dyn Snapshot,
    /// Registry settings come from here, whichever side is being prepared.
    pub base: &'a dyn Snapshot,
    /// When the head was committed, in Unix seconds, for both sides. An old change gets the
    /// dependency versions of its time. `None` gives today's.
    pub date: Option<i64>,
}

/// A suite may run more than was picked, and leaves out the results of tests that it filtered
/// away. A picked file or test that does not exist is no error.
#[derive(Debug, Clone, Copy)]
pub enum Pick<'a> {
    All,
    /// Where the files' tests share a process with the others, all run, in the repo's own order.
    AllBut(&'a [String]),
    Files(&'a [String]),
    Tests(&'a [TestId]),
}

/// Runs nothing. Reads manifests and settings, and the Rust files that may hold unit tests.
pub fn detect(files: &dyn Snapshot, setup: &TestSetup) -> Vec<Box<dyn Suite>> {
    if let Some(command) = custom::detect(files, setup) {
        return vec![command];
    }
    let paths = layout::paths(files);
    let compiled = [go::detect(files, &paths), cargo::detect(files, &paths)];
    [node::detect(files), python::detect(files)].into_iter().chain(compiled).flatten().collect()
}
