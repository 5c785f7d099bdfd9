//! SQLite storage: the runs in `localdost.db`, and what can be computed again in `cache.db`.
//!
//! The window and any number of commands use both files at once.

mod cache;
mod database;
mod fault;
mod history;
mod progress;
mod runs;

pub use cache::DiskCache;
pub use progress::{LiveRun, Order, Progress, Wishes};
pub use runs::Store;

#[cfg(test)]
mod tests;
