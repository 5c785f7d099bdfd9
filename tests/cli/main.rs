//! End-to-end tests of the `localdost` command, on repos that real git builds.

mod bad_input;
mod browser;
mod config;
mod demo;
mod dots;
mod dots_queue;
mod formats;
mod github;
mod inbox;
mod judging;
mod keys;
mod limits;
mod live_runs;
mod reports;
mod reviewer;
mod running;
mod runs;
mod safety;
mod serve;
mod serve_api;
mod served;
mod sources;
mod tested;
mod tests_repo;
mod unfinished;
mod world;
