//! How a run tells of its progress, and hears from the person who waits for it.

use crate::{Exchange, Run, Step, TestResult};

/// A watcher masks what it stores or shows. Calls come often, so each must be quick.
pub trait Watcher: Sync {
    fn step_started(&self, _name: &str) {}

    fn step_ended(&self, _step: &Step) {}

    fn log(&self, _line: &str) {}

    /// A result at head. One with the same id may follow, once a failure is judged.
    fn test_ended(&self, _test: &TestResult) {}

    /// A request to a model has ended, well or not.
    fn exchanged(&self, _exchange: &Exchange) {}

    /// A first report is stored, and the run goes on.
    fn reported(&self, _run: &Run) {}

    fn is_cancelled(&self) -> bool {
        false
    }

    /// Asked once where no sandbox works, with the reason. It may wait for an answer.
    fn allows_unsandboxed(&self, _reason: &str) -> bool {
        false
    }
}

pub struct Unwatched;

impl Watcher for Unwatched {}
