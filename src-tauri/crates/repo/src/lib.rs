//! Reads a change from a clone, a work tree or a saved patch.
//!
//! A clone is only read, but for the branch of an audit's fixes, and all text leaves this crate
//! decoded. `clone` opens one of any kind, and `checkout` writes a side of a change to disk.
//!
//! libgit2 supplies objects, refs, the index and the line diff. Trees are compared, renames paired
//! and the work tree walked here, because libgit2's own versions visit unchanged folders, score
//! renames unlike git, obey personal settings and open whatever file they meet.

mod attributes;
mod branch_log;
mod branches;
mod certificates;
mod checkout;
mod clone;
mod compare;
mod disk;
mod edited;
mod env_files;
mod errors;
mod fetch;
mod fixes;
mod globs;
mod history;
mod home;
mod hunks;
mod new_branch;
mod new_repo;
mod objects;
mod patch;
mod remembering;
mod renames;
mod repo;
mod revisions;
mod snapshot;
mod subject;
mod text;
mod trees;
mod worktree;
pub mod yaml;

pub use branch_log::BranchLog;
pub use certificates::start_git_without_certificates;
pub use edited::{Edited, NewContents};
pub use fetch::Fetch;
pub use fixes::{LineOrigin, LoggedCommit};
pub use globs::Globs;
pub use history::Touch;
pub use home::expand_home;
pub use new_repo::NewRepo;
pub use objects::MAX_FILE_BYTES;
pub use patch::from_patch;
pub use remembering::{remember_secrets, remember_secrets_of_change};
pub use repo::Repo;
pub use text::decode;
pub use worktree::is_ignored;

#[cfg(test)]
mod tests;
