//! End-to-end tests of the `localdost` command, on repos that real git builds.

mod bad_input;
mod config;
mod demo;
mod formats;
mod limits;
mod runs;
mod safety;
mod sources;
mod world;
