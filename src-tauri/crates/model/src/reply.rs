//! From the text that a model wrote to a value of the right shape.

use localdost_secrets::{mask, mask_json};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Fault, schema::list};

/// The answer, and the JSON that it was read from.
pub(crate) fn read<T: DeserializeOwned>(text: &str, schema: &Value) -> Result<(T, Value), Fault> {
    let mut json = json_in(text)?;
    // A type whose fields all have defaults would read any object as "nothing found".
    if !list(&schema["required"]).iter().filter_map(Value::as_str).any(|it| json.get(it).is_some())
    {
        return Err(Fault::malformed("it has none of the fields"));
    }
    settle_words(&mut json, schema);
    match serde_path_to_error::deserialize(&json) {
        Ok(value) => Ok((value, json)),
        Err(error) => Err(Fault::malformed(&error.to_string())),
    }
}

fn json_in(text: &str) -> Result<Value, Fault> {
    let text = after_thoughts(text.trim_start_matches('\u{feff}').trim())?;
    if text.is_empty() {
        return Err(Fault::empty());
    }
    let json = if text.starts_with('{') { text } else { fenced(text).unwrap_or(text) };
    match serde_json::from_str(json) {
        Ok(value) => Ok(value),
        Err(_) if !json.starts_with('{') && is_refusal(text) => Err(Fault::refused(text)),
        Err(_) if !json.starts_with('{') => Err(Fault::malformed("it was other text")),
        Err(error) if error.is_eof() => Err(Fault::cut_off()),
        Err(error) => Err(Fault::malformed(&error.to_string())),
    }
}

/// Some local models think aloud first.
fn after_thoughts(text: &str) -> Result<&str, Fault> {
    let Some(thoughts) = text.strip_prefix("<think>") else { return Ok(text) };
    thoughts.split_once("</think>").map(|(_, rest)| rest.trim()).ok_or_else(Fault::cut_off)
}

/// From the first fence to the last, so that a reply with several blocks is no answer.
fn fenced(text: &str) -> Option<&str> {
    let opened = text.strip_prefix("```").or_else(|| Some(text.split_once("\n```")?.1))?;
    let body = opened.trim_start_matches(|c: char| c == '`' || c.is_ascii_alphabetic());
    let closed = body.rsplit_once("\n```").map(|(body, _)| body).or(body.strip_suffix("```"));
    Some(closed.unwrap_or(body).trim())
}

fn is_refusal(text: &str) -> bool {
    const OPENINGS: [&str; 7] =
        ["i can't", "i cannot", "i won't", "i'm sorry", "i am sorry", "i'm unable", "sorry,"];
    let start = text[..text.floor_char_boundary(20)].to_lowercase().replace('’', "'");
    OPENINGS.iter().any(|opening| start.starts_with(opening))
}

/// Turns `High` into `high`, and `not_run` into `not-run`, where the schema lists the words.
fn settle_words(value: &mut Value, schema: &Value) {
    list(&schema["anyOf"]).iter().for_each(|choice| settle_words(value, choice));
    match value {
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, it)| settle_words(it, &schema["properties"][name]));
        }
        Value::Array(items) => items.iter_mut().for_each(|it| settle_words(it, &schema["items"])),
        Value::String(word) => {
            let bare = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
            let mut known = list(&schema["enum"]).iter().filter_map(Value::as_str);
            if let Some(known) = known.find(|known| bare(known) == bare(word)) {
                *word = known.to_owned();
            }
        }
        _ => {}
    }
}

/// The reply as it came, less its secrets. One that only decoding shows makes it JSON anew.
pub(crate) fn shown(text: &str) -> String {
    let masked = mask(text).into_inner();
    let Ok(json) = json_in(&masked) else { return masked };
    match mask_json(&json) {
        Ok(decoded) if *decoded != json => decoded.compact().into_inner(),
        _ => masked,
    }
}
