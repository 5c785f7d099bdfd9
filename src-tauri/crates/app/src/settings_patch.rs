//! A dot's settings, changed by a JSON object that names only some of them.

use localdost_domain::{DotSettings, Error, Result, Rule};
use serde_json::{Map, Value, json};

use crate::commands::decode;

/// A dot is printed with these, so they may come back with its settings.
const STATUS_FIELDS: [&str; 11] = [
    "id",
    "paused",
    "createdAt",
    "queued",
    "running",
    "waitingDrafts",
    "unsentDrafts",
    "lastRun",
    "problems",
    "delays",
    "runIds",
];

/// Objects are merged, and all else is replaced. A repo may be given as its path alone.
pub fn patch_settings(old: &DotSettings, mut patch: Map<String, Value>) -> Result<DotSettings> {
    patch.retain(|key, _| !STATUS_FIELDS.contains(&key.as_str()));
    let repos = patch.get_mut("repos").and_then(Value::as_array_mut);
    for repo in repos.into_iter().flatten().filter(|repo| repo.is_string()) {
        *repo = json!({ "path": repo });
    }
    let (mut merged, patch) = (json!(old), Value::Object(patch));
    merge(&mut merged, &patch);
    let mut settings: DotSettings = decode(merged)?;
    refuse_unknown(&patch, &json!(settings), "")?;
    // The default, Allow, is for reports that stay on this machine.
    let is_chosen = !patch["rules"]["postReport"].is_null() || has_github(old);
    if has_github(&settings) && !is_chosen && settings.rules.post_report == Rule::Allow {
        settings.rules.post_report = Rule::Ask;
    }
    Ok(settings)
}

fn has_github(settings: &DotSettings) -> bool {
    settings.repos.iter().any(|repo| repo.github.is_some() || repo.path.contains("://"))
}

fn merge(old: &mut Value, patch: &Value) {
    match (old, patch) {
        (Value::Object(old), Value::Object(patch)) => {
            for (key, value) in patch {
                merge(old.entry(key).or_insert(Value::Null), value);
            }
        }
        (old, _) => *old = patch.clone(),
    }
}

/// A misspelt rule that was skipped would leave a dot doing what its owner forbade.
fn refuse_unknown(given: &Value, kept: &Value, prefix: &str) -> Result<()> {
    match (given, kept) {
        (Value::Object(given), Value::Object(kept)) => given.iter().try_for_each(|(key, value)| {
            let known = kept.get(key).ok_or_else(|| {
                let names: Vec<_> = kept.keys().map(String::as_str).collect();
                Error::bad_input(
                    format!("There is no setting named {prefix}{key}."),
                    format!("Use one of: {}.", names.join(", ")),
                )
            })?;
            refuse_unknown(value, known, &format!("{prefix}{key}."))
        }),
        (Value::Array(given), Value::Array(kept)) => {
            given.iter().zip(kept).try_for_each(|(given, kept)| refuse_unknown(given, kept, prefix))
        }
        _ => Ok(()),
    }
}
