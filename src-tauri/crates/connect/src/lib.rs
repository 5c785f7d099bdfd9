//! The services outside: GitHub, Jira, Linear and the system keyring.

pub mod fault;
pub mod github;
pub mod jira;
pub mod linear;
pub mod runtime;
pub mod secrets;
pub mod tracker;
