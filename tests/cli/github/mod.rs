//! GitHub, played by the fake in `tests/fakes/github` and by a real Gitea.

mod ci;
mod client;
mod connecting;
mod cuts;
pub mod fake;
mod field_faults;
mod gitea;
pub mod hub;
mod posting;
mod proxy;
mod ticks;
mod watching;
mod webhooks;
