//! The code map: what each source file declares and uses, and how the files depend on each other.
//!
//! `extract` turns one text into [`FileFacts`] with a module from `languages`, `stored` keeps them
//! by blob id, `link` resolves them into one graph, and [`CodeMap`] answers questions about it.

mod extract;
mod facts;
mod file_routes;
mod languages;
mod link;
mod lookup;
mod map;
mod markup;
mod mutate;
mod outline;
mod routes;
mod scan;
mod selector_uses;
mod stored;
mod syntax;
#[cfg(test)]
mod tests;
mod urls;

pub use extract::{is_mapped, parse};
pub use facts::*;
pub use map::{CodeMap, Dependent, MapStats};
pub use markup::markup_selectors;
pub use mutate::{Mutation, mutations, restorations};
pub use stored::facts_of;
