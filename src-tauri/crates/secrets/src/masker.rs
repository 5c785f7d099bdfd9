//! The one way to make text that may leave the process.

use std::{
    borrow::Cow,
    collections::HashMap,
    fmt,
    ops::{Deref, Range},
    sync::{Mutex, PoisonError},
};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    find::{self, Format},
    known,
    labels::{self, Label},
};

/// A text, or a value with texts in it, that holds no secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Masked<T>(T);

impl<T> Masked<T> {
    /// For the few things that are of no use once they are masked, such as a patch to apply,
    /// and for pictures.
    pub fn exempt(value: T) -> Self {
        Self(value)
    }

    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Masked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Display> fmt::Display for Masked<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T> FromIterator<Masked<T>> for Masked<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = Masked<T>>>(items: I) -> Self {
        Self(items.into_iter().map(Masked::into_inner).collect())
    }
}

impl Masked<Value> {
    pub fn compact(&self) -> Masked<String> {
        Masked(self.0.to_string())
    }

    /// With a line end, as for a file.
    pub fn pretty(&self) -> Masked<String> {
        Masked(format!("{:#}\n", self.0))
    }
}

/// The value has no form in JSON, or is no longer of its type once it is masked.
#[derive(Debug)]
pub struct Unmaskable(pub serde_json::Error);

/// Gives each value the same label in all that it masks, and no two values one label.
#[derive(Default)]
pub struct Masker(Mutex<Numbers>);

#[derive(Default)]
struct Numbers {
    by_digest: HashMap<String, u32>,
    highest: u32,
}

impl Masker {
    /// Every line keeps its number.
    pub fn text(&self, text: &str) -> Masked<String> {
        let concealed = conceal(text);
        self.reserve_numbers(&concealed);
        Masked(self.number(&concealed).unwrap_or_else(|| concealed.into_owned()))
    }

    /// Masks each string alone, as JSON's escapes can hide a secret and a label can break a quote.
    pub fn json(&self, value: &impl Serialize) -> Result<Masked<Value>, Unmaskable> {
        let mut json = serde_json::to_value(value).map_err(Unmaskable)?;
        self.mask_strings(&mut json);
        Ok(Masked(json))
    }

    /// Masks each text in a value. A field that is added to its type later is masked too.
    pub fn value<T: Serialize + DeserializeOwned>(
        &self,
        value: T,
    ) -> Result<Masked<T>, Unmaskable> {
        let mut json = serde_json::to_value(&value).map_err(Unmaskable)?;
        if !self.mask_strings(&mut json) {
            return Ok(Masked(value));
        }
        serde_json::from_value(json).map(Masked).map_err(Unmaskable)
    }

    /// Returns whether it changed anything.
    fn mask_strings(&self, json: &mut Value) -> bool {
        let mut has_drafts = false;
        for_each_text(json, "", &mut |text| {
            if let Cow::Owned(concealed) = conceal(text) {
                *text = concealed;
            }
            has_drafts |= self.reserve_numbers(text);
        });
        if has_drafts {
            for_each_text(json, "", &mut |text| {
                if let Some(numbered) = self.number(text) {
                    *text = numbered;
                }
            });
        }
        has_drafts
    }

    /// A label that another masker gave stands for an unknown value, so its number stays taken.
    /// Returns whether the text holds a draft label.
    fn reserve_numbers(&self, text: &str) -> bool {
        let mut has_drafts = false;
        for (_, label) in labels::labels_in(text) {
            match label {
                Label::Draft { .. } => has_drafts = true,
                Label::Final { number } => {
                    let mut numbers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                    numbers.highest = numbers.highest.max(number);
                }
            }
        }
        has_drafts
    }

    /// Turns draft labels into final ones. `None` when the text has none.
    fn number(&self, text: &str) -> Option<String> {
        let mut edits = Vec::new();
        for (range, label) in labels::labels_in(text) {
            if let Label::Draft { digest } = label {
                edits.push((range, labels::numbered(self.number_of(digest))));
            }
        }
        (!edits.is_empty()).then(|| labels::replace(text, edits.into_iter()))
    }

    fn number_of(&self, digest: &str) -> u32 {
        let mut numbers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let next = numbers.highest + 1;
        let number = *numbers.by_digest.entry(digest.to_owned()).or_insert(next);
        numbers.highest = numbers.highest.max(number);
        number
    }
}

pub fn mask(text: &str) -> Masked<String> {
    Masker::default().text(text)
}

pub fn mask_json(value: &impl Serialize) -> Result<Masked<Value>, Unmaskable> {
    Masker::default().json(value)
}

pub fn mask_value<T: Serialize + DeserializeOwned>(value: T) -> Result<Masked<T>, Unmaskable> {
    Masker::default().value(value)
}

/// Whether masking would take something out of this text.
pub fn holds_secret(text: &str) -> bool {
    !secret_ranges(text).is_empty()
}

/// For text that is about to be cut or reworded, after which no exit could know a secret in it.
/// Equal values still read the same, and different ones differently.
pub fn conceal(text: &str) -> Cow<'_, str> {
    let secrets = secret_ranges(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let edits = secrets.into_iter().map(|range| {
        let secret = &text[range.clone()];
        let line_ends = "\n".repeat(secret.matches('\n').count());
        (range, labels::draft(secret) + &line_ends)
    });
    Cow::Owned(labels::replace(text, edits))
}

fn secret_ranges(text: &str) -> Vec<Range<usize>> {
    let mut secrets = find::secrets(text, Format::Unknown);
    secrets.extend(known::occurrences(text));
    find::merged(secrets)
}

/// Visits the strings that are text, and the keys of maps. `field` names the field that holds `json`.
fn for_each_text(json: &mut Value, field: &str, visit: &mut dyn FnMut(&mut String)) {
    match json {
        Value::String(text) if is_text(field, text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_text(item, field, visit)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, value)| for_each_text(value, name, visit));
            if !fields.keys().all(|name| is_plain_word(name)) {
                for (mut name, value) in std::mem::take(fields) {
                    if !is_plain_word(&name) {
                        visit(&mut name);
                    }
                    fields.insert(name, value);
                }
            }
        }
        _ => {}
    }
}

/// A repo can call any string a password. That must not break an id, a state or a folder's path.
fn is_text(field: &str, text: &str) -> bool {
    const FREE_TEXT: [&str; 8] =
        ["expected", "actual", "before", "after", "input", "output", "message", "text"];
    const HANDLES: [&str; 6] = ["id", "key", "pr", "base", "head", "branches"];
    const PLACES: [&str; 8] =
        ["path", "repoPath", "repo", "folder", "out", "owner", "pr", "mergedInto"];
    let is_handle = HANDLES.contains(&field) || field.ends_with("Id") || field.ends_with("Ids");
    if is_handle && !text.contains(char::is_whitespace) {
        return false;
    }
    if PLACES.contains(&field) && text.starts_with('/') {
        return false;
    }
    let is_picture = text.starts_with("data:image/") && !text.contains(char::is_whitespace);
    !is_picture && (FREE_TEXT.contains(&field) || !is_plain_word(text))
}

/// Like the name of a field, or of an enum's variant.
fn is_plain_word(text: &str) -> bool {
    text.len() < 32
        && text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
        && !find::is_random(text)
}
