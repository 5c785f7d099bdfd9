//! The services outside: GitHub, Jira, Linear and the system keyring.

pub mod runtime;
pub mod secrets;
