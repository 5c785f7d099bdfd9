//! GitHub, played by the fake in `tests/fakes/github` and by a real Gitea.

mod client;
pub mod fake;
