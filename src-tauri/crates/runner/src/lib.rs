//! Runs a repo's tests, which may be a stranger's code, and reads their results.
//!
//! A [`Lab`] is one run's scratch space. Each [`Workspace`] in it holds one checkout and starts
//! every command inside the sandbox. A [`Suite`] knows one test framework in one folder.
//! Text leaves this crate as it was printed, secrets included.

mod command;
mod events;
pub mod formats;
mod lab;
mod machine;
mod output;
mod probe;
mod process;
mod prune;
mod results;
mod sandbox;
mod scratch;
mod suites;
#[cfg(test)]
mod tests;
mod workspace;

pub use command::{Access, Command, Download, Ending, Finished, Line};
pub use events::run_with_events;
pub use lab::{Lab, Observer};
pub use machine::{Machine, Tool};
pub use probe::*;
pub use prune::prune_dependencies;
pub use results::*;
pub use sandbox::Sandbox;
pub use scratch::is_disk_full;
pub use suites::{
    Pick, Sides, Suite, declares, detect, is_manifest, is_set_aside, names_package, prepare_block,
};
pub use workspace::Workspace;

pub type Result<T, E = Stop> = std::result::Result<T, E>;

/// Why no test could run. It is never a failed test.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stop {
    Cancelled,
    /// Whole sentences: the cause, then what to do about it. The window leaves out a flag that
    /// stands in brackets.
    NotRun(String),
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Self::NotRun(format!(
            "The scratch checkout could not be used: {error}. Check that the disk has room."
        ))
    }
}
