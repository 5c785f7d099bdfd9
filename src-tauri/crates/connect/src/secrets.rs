//! Keys and tokens. They live in the system keyring, or in the environment on a headless machine.

use std::env;

use keyring::Entry;
use localdost_domain::{Error, Result};
pub use secrecy::{ExposeSecret, SecretString};

const SERVICE: &str = "localdost";

/// Where one secret is kept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    /// Its account name in the keyring, such as `anthropic` or `github:github.com`.
    pub account: String,
    /// When this variable is set, the keyring is not asked.
    pub variable: &'static str,
}

impl Slot {
    /// `None` when it was never saved, or the machine has no keyring.
    pub fn read(&self) -> Result<Option<SecretString>> {
        if let Some(value) = env::var(self.variable).ok().filter(|it| !it.trim().is_empty()) {
            return Ok(Some(value.trim().into()));
        }
        match self.entry().and_then(|entry| entry.get_password()) {
            Ok(value) => Ok(Some(value.into())),
            Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(None),
            Err(error) => Err(self.failure("be read", &error.to_string())),
        }
    }

    /// Reads it back, as some keyrings cut or drop what they are given.
    pub fn save(&self, secret: &SecretString) -> Result<()> {
        let kept = self.entry().and_then(|entry| {
            entry.set_password(secret.expose_secret())?;
            entry.get_password()
        });
        match kept {
            Ok(kept) if kept == secret.expose_secret() => Ok(()),
            Ok(_) => Err(self.failure("keep it", "it gave back something else")),
            Err(error) => Err(self.failure("keep it", &error.to_string())),
        }
    }

    pub fn forget(&self) -> Result<()> {
        match self.entry().and_then(|entry| entry.delete_credential()) {
            Ok(()) | Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(()),
            Err(error) => Err(self.failure("remove it", &error.to_string())),
        }
    }

    fn entry(&self) -> keyring::Result<Entry> {
        Entry::new(SERVICE, &self.account)
    }

    fn failure(&self, action: &str, cause: &str) -> Error {
        Error::system(
            format!("The system keyring could not {action}: {cause}."),
            format!("Start or unlock the keyring, or set {} instead.", self.variable),
        )
    }
}
