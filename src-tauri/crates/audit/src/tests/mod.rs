//! Each protocol's rules at their boundaries, on real git repos and with a scripted model.

mod board;
mod deep_dive;
mod facts;
mod fixes;
mod incomplete;
mod lab;
mod marks;
mod project;
mod triage;
mod tribunal;
