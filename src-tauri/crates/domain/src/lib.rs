//! The types that every other crate shares. Nothing here does I/O.
//!
//! Types that derive `Serialize` are stored with each run and printed by `--format json`, so
//! their field names are a public interface: add fields with `#[serde(default)]`, rename none.

mod anchor;
mod audit;
mod change;
mod ci;
mod dot;
mod draft;
mod error;
mod exchange;
mod file_class;
mod finding;
mod github;
mod identity;
mod lack;
mod mark;
mod model_pass;
mod options;
mod probes;
mod report;
mod review;
mod run;
mod source;
mod spot;
mod steps;
mod test_run;
mod testing;
mod text;
mod tracker;
mod watcher;
pub mod words;

pub use anchor::*;
pub use audit::*;
pub use change::*;
pub use ci::*;
pub use dot::*;
pub use draft::*;
pub use error::*;
pub use exchange::*;
pub use file_class::*;
pub use finding::*;
pub use github::*;
pub use identity::*;
pub use lack::*;
pub use mark::*;
pub use model_pass::*;
pub use options::*;
pub use probes::*;
pub use report::*;
pub use review::*;
pub use run::*;
pub use source::*;
pub use spot::*;
pub use steps::*;
pub use test_run::*;
pub use testing::*;
pub use text::*;
pub use tracker::*;
pub use watcher::*;
