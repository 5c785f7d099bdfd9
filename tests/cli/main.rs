//! End-to-end tests of the `localdost` command, on repos that real git builds.

mod bad_input;
mod config;
mod demo;
mod formats;
mod judging;
mod limits;
mod live_runs;
mod reports;
mod running;
mod runs;
mod safety;
mod sources;
mod tested;
mod world;
