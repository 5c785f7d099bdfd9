//! Keys and tokens. They live in the system keyring, or in the environment on a headless machine.

use std::{
    env,
    sync::{
        Mutex, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use keyring::Entry;
use localdost_domain::{Error, Result};
pub use secrecy::{ExposeSecret, SecretString};

const SERVICE: &str = "localdost";

/// Long enough to type the password that a locked keyring asks for.
static KEYRING: Patience = Patience::new(Duration::from_secs(25));

/// Where one secret is kept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    /// Its account name in the keyring, such as `anthropic` or `github:github.com`.
    pub account: String,
    /// When this variable is set, the keyring is not asked.
    pub variable: &'static str,
}

impl Slot {
    pub fn in_environment(&self) -> Option<SecretString> {
        env::var(self.variable).ok().filter(|it| !it.trim().is_empty()).map(|it| it.trim().into())
    }

    /// `None` when it was never saved, or the machine has no keyring.
    pub fn read(&self) -> Result<Option<SecretString>> {
        let secret = match self.in_environment() {
            Some(secret) => Some(secret),
            None => self.read_saved()?,
        };
        if let Some(secret) = &secret {
            localdost_secrets::remember(secret.expose_secret());
        }
        Ok(secret)
    }

    /// Only what the keyring has. The caller has its secrets remembered.
    pub fn read_saved(&self) -> Result<Option<SecretString>> {
        self.with_entry("be read", |entry| match entry.and_then(|it| it.get_password()) {
            Ok(value) => Ok(Some(value.into())),
            Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(None),
            Err(error) => Err(cause(&error)),
        })
    }

    /// Reads it back, as some keyrings cut or drop what they are given.
    pub fn save(&self, secret: &SecretString) -> Result<()> {
        let secret = secret.clone();
        self.with_entry("keep a key", move |entry| {
            let entry = entry.map_err(|error| cause(&error))?;
            let kept =
                entry.set_password(secret.expose_secret()).and_then(|()| entry.get_password());
            if kept.map_err(|error| cause(&error))? == secret.expose_secret() {
                return Ok(());
            }
            // A damaged key would only fail later, and less clearly.
            let _ = entry.delete_credential();
            Err("it gave back something else".to_owned())
        })
    }

    pub fn forget(&self) -> Result<()> {
        self.with_entry("remove a key", |entry| match entry.and_then(|it| it.delete_credential()) {
            Ok(()) | Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(()),
            Err(error) => Err(cause(&error)),
        })
    }

    fn with_entry<T: Send + 'static>(
        &self,
        action: &str,
        work: impl FnOnce(keyring::Result<Entry>) -> Result<T, String> + Send + 'static,
    ) -> Result<T> {
        let account = self.account.clone();
        let result = KEYRING.wait_for(move || work(Entry::new(SERVICE, &account)));
        result.unwrap_or_else(|| Err("it does not answer".to_owned())).map_err(|cause| {
            Error::system(
                format!("The system keyring could not {action}: {cause}."),
                format!("Start or unlock the keyring, or set {} instead.", self.variable),
            )
        })
    }
}

fn cause(error: &keyring::Error) -> String {
    match error {
        keyring::Error::NoDefaultStore => "none was running when localdost started".to_owned(),
        keyring::Error::NoStorageAccess(_) => {
            "it is locked, or has no default collection".to_owned()
        }
        other => other.to_string().trim_end_matches('.').to_owned(),
    }
}

/// A keyring can wait for ever, at a prompt that nobody sees.
struct Patience {
    limit: Duration,
    /// While the last call that we gave up on still hangs, no other is made.
    hanging: Mutex<Option<JoinHandle<()>>>,
}

impl Patience {
    const fn new(limit: Duration) -> Self {
        Self { limit, hanging: Mutex::new(None) }
    }

    fn wait_for<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        // One call at a time also means one prompt at a time.
        let mut hanging = self.hanging.lock().unwrap_or_else(PoisonError::into_inner);
        if hanging.as_ref().is_some_and(|call| !call.is_finished()) {
            return None;
        }
        let (sender, result) = mpsc::channel();
        let call = thread::spawn(move || drop(sender.send(work())));
        let result = result.recv_timeout(self.limit);
        *hanging = matches!(result, Err(RecvTimeoutError::Timeout)).then_some(call);
        result.ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyring_that_hangs_is_left_alone_until_it_answers() {
        let mut patience = Patience::new(Duration::from_millis(1));
        let (unlock, prompt) = mpsc::channel::<()>();
        assert_eq!(patience.wait_for(move || prompt.recv()), None);

        patience.limit = Duration::from_secs(600);
        assert_eq!(patience.wait_for(|| "asked"), None);
        drop(unlock);
        while patience.wait_for(|| "asked") != Some("asked") {
            thread::sleep(Duration::from_millis(5));
        }
    }
}
