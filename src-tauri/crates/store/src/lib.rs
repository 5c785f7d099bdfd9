//! SQLite storage: the runs in `localdost.db`, and what can be computed again in `cache.db`.
//!
//! The window and any number of commands use both files at once.

mod audits;
mod cache;
mod database;
mod dots;
mod drafts;
mod fault;
mod filters;
mod github;
mod history;
mod ledger;
mod marks;
mod moves;
mod progress;
mod queue;
mod run_lists;
mod runs;
mod series;
mod settings;
#[cfg(test)]
mod tests;
mod trackers;

pub use cache::DiskCache;
pub use filters::{DraftQuery, RunQuery, RunStatus, Tray};
pub use github::Record;
pub use ledger::Ledger;
pub use progress::{LiveRun, Order, Progress, Wishes};
pub use queue::QueueEntry;
pub use runs::Store;
pub use series::Series;
