//! The keys and tokens that a user can save. No command ever gives one back.

use localdost_connect::secrets::{SecretString, Slot};
use localdost_domain::{Error, Result};
use localdost_model::Spec;

use crate::{
    App,
    api::{KeyRef, KeySource, KeyStatus, NewKey, Nothing},
};

const LONGEST_KEY: usize = 16 << 10;

/// A secret that `localdost key` and Settings know. Its name is its slot's account.
pub(crate) struct Key {
    pub label: String,
    pub slot: Slot,
}

fn anthropic() -> Slot {
    Slot { account: "anthropic".to_owned(), variable: "ANTHROPIC_API_KEY" }
}

fn openai() -> Slot {
    Slot { account: "openai".to_owned(), variable: "OPENAI_API_KEY" }
}

pub(crate) fn of_model(spec: &Spec) -> Option<Slot> {
    match spec {
        Spec::Anthropic(_) | Spec::ClaudeCli(_) => Some(anthropic()),
        Spec::OpenAi(_) => Some(openai()),
        _ => None,
    }
}

impl App {
    /// Each service that has a secret lists it here.
    fn keys(&self) -> Result<Vec<Key>> {
        let models = [("Anthropic", anthropic()), ("OpenAI or a compatible server", openai())];
        let mut keys = Vec::new();
        keys.extend(models.map(|(label, slot)| Key { label: label.to_owned(), slot }));
        keys.extend(self.github_keys()?);
        keys.extend(self.tracker_keys()?);
        Ok(keys)
    }

    fn key(&self, name: &str) -> Result<Key> {
        let keys = self.keys()?;
        let names = keys.iter().map(|key| key.slot.account.as_str()).collect::<Vec<_>>().join(", ");
        // The name is not quoted: it may be the key itself, typed in the wrong place.
        keys.into_iter().find(|key| key.slot.account == name).ok_or_else(|| {
            Error::not_found("There is no key of that name.", format!("Use one of: {names}."))
        })
    }

    pub fn list_keys(&self, _: Nothing) -> Result<Vec<KeyStatus>> {
        Ok(self.keys()?.into_iter().map(status).collect())
    }

    pub fn key_label(&self, name: &str) -> Result<String> {
        Ok(self.key(name)?.label)
    }

    pub fn save_key(&self, NewKey { name, value }: NewKey) -> Result<KeyStatus> {
        let key = self.key(&name)?;
        key.slot.save(&checked(&value)?)?;
        Ok(status(key))
    }

    pub fn remove_key(&self, KeyRef { name }: KeyRef) -> Result<KeyStatus> {
        let key = self.key(&name)?;
        key.slot.forget()?;
        Ok(status(key))
    }
}

pub(crate) fn status(Key { label, slot }: Key) -> KeyStatus {
    let (source, problem) = match slot.read() {
        _ if slot.in_environment().is_some() => (KeySource::Environment, None),
        Ok(Some(_)) => (KeySource::Keyring, None),
        Ok(None) => (KeySource::None, None),
        Err(error) => (KeySource::Unknown, Some(error.to_string())),
    };
    KeyStatus { name: slot.account, label, variable: slot.variable.to_owned(), source, problem }
}

pub(crate) fn checked(value: &str) -> Result<SecretString> {
    let value = value.trim();
    let is_pem = value.starts_with("-----BEGIN ");
    let belongs = |c: char| c.is_ascii_graphic() || (is_pem && c.is_ascii_whitespace());
    let fault = match value.len() {
        0 => "is empty",
        length if length > LONGEST_KEY => "is too long to be one",
        _ if !value.chars().all(belongs) => "holds a space or a character that no key has",
        _ => return Ok(value.into()),
    };
    Err(Error::bad_input(format!("The key {fault}."), "Copy it again, with nothing around it."))
}
