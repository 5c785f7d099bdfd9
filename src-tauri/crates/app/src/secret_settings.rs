//! Settings that may have a secret in them, such as an app's address with its password.
//!
//! Only the masked text is stored. The whole text comes back from an environment variable, from the
//! keyring, or from this process's memory.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use localdost_connect::secrets::{ExposeSecret, Slot};
use localdost_domain::{Error, Result, steady_id};
use localdost_secrets::{holds_mask, mask, remember_setting, without_mask_numbers};

/// The whole texts that this process was given, by their masked form.
static GIVEN: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

pub(crate) struct SecretSetting {
    label: &'static str,
    variable: &'static str,
}

pub(crate) const APP_URL: SecretSetting =
    SecretSetting { label: "The app's address", variable: "LOCALDOST_APP_URL" };
pub(crate) const MODEL: SecretSetting =
    SecretSetting { label: "The model's command", variable: "LOCALDOST_LLM" };

impl SecretSetting {
    /// The text to work with, given one that a person typed or that was stored.
    pub fn whole(&self, text: Option<String>) -> Result<Option<String>> {
        let Some(text) = text else { return Ok(None) };
        if holds_mask(&text) {
            return self.recall(&without_mask_numbers(&text)).map(Some);
        }
        let masked = masked_form(&text);
        if masked != text {
            GIVEN.lock().unwrap_or_else(PoisonError::into_inner).insert(masked, text.clone());
        }
        Ok(Some(text))
    }

    /// The text to store with a dot. `stored` is what the dot had before.
    pub fn put_away(&self, text: Option<String>, stored: Option<&str>) -> Result<Option<String>> {
        let Some(text) = text else { return Ok(None) };
        // A form sends back the masked text that it was shown.
        let stored = stored.filter(|stored| {
            **stored == text || masked_form(stored) == without_mask_numbers(&text)
        });
        let whole = match stored {
            Some(stored) if holds_mask(stored) => return Ok(Some(stored.to_owned())),
            Some(stored) => stored.to_owned(),
            None if holds_mask(&text) => self.recall(&without_mask_numbers(&text))?,
            None => text,
        };
        let masked = masked_form(&whole);
        let slot = self.slot(&masked);
        if masked == whole || slot.in_environment().is_some_and(|it| it.expose_secret() == whole) {
            return Ok(Some(masked));
        }
        match slot.save(&whole.as_str().into()) {
            Ok(()) => Ok(Some(masked)),
            // An older version stored it whole, and masking it now would lose it.
            Err(_) if stored.is_some() => Ok(Some(whole)),
            Err(error) => Err(Error::bad_input(
                format!(
                    "{} has a secret in it, which only a keyring may keep. {}",
                    self.label, error.message
                ),
                format!(
                    "Start or unlock the keyring. Or set {} to the same text, here and wherever the dot runs.",
                    self.variable
                ),
            )),
        }
    }

    fn recall(&self, masked: &str) -> Result<String> {
        let slot = self.slot(masked);
        let in_environment = slot.in_environment().map(|whole| whole.expose_secret().to_owned());
        let saved = || Some(slot.read_saved().ok()??.expose_secret().to_owned());
        let given = || GIVEN.lock().unwrap_or_else(PoisonError::into_inner).get(masked).cloned();
        let whole = in_environment.filter(|whole| masked_form(whole) == masked);
        let whole = whole.or_else(saved).or_else(given).ok_or_else(|| {
            Error::bad_input(
                format!("{}, {masked}, had a secret in it, which was not stored.", self.label),
                format!("Give it again with its secret, or set {} to it.", self.variable),
            )
        })?;
        remember_setting("", &whole);
        Ok(whole)
    }

    fn slot(&self, masked: &str) -> Slot {
        Slot { account: steady_id("setting", &[masked]), variable: self.variable }
    }
}

/// Also has its secrets remembered, so that they are masked wherever else they turn up.
fn masked_form(whole: &str) -> String {
    remember_setting("", whole);
    without_mask_numbers(&mask(whole))
}
