//! Reads what `localdost review --format json` printed, as it is or in GitHub's zip.

use std::io::{Cursor, Read};

use localdost_domain::{Error, REVIEW_SCHEMA, RanElsewhere, Result, TestCounts};
use serde_json::Value;

use super::guard;
use crate::fit_to_store;

/// For the zip, and again for what it holds.
const LARGEST_MB: usize = 32;
pub(super) const LARGEST: usize = LARGEST_MB << 20;
const LONGEST_TEXT: usize = 20_000;
const NAME_IN_ZIP: &str = "localdost.json";

fn unusable(cause: impl AsRef<str>) -> Error {
    Error::bad_input(
        format!(
            "The result cannot be used: {}.",
            fit_to_store(cause.as_ref().trim_end_matches('.'), 300)
        ),
        "Give the unedited output of `localdost review --format json`, or the workflow's zip.",
    )
}

pub(super) fn too_large() -> Error {
    unusable(format!("it is larger than {LARGEST_MB} MB"))
}

pub(super) fn read(source: impl Read) -> Result<RanElsewhere> {
    let mut bytes = bounded(source)?;
    if bytes.starts_with(b"PK") {
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes))
            .map_err(|error| unusable(format!("its zip is damaged ({error})")))?;
        let file = zip.by_name(NAME_IN_ZIP);
        bytes =
            bounded(file.map_err(|it| unusable(format!("{NAME_IN_ZIP} is unreadable ({it})")))?)?;
    }
    let text = localdost_repo::decode(&bytes).ok_or_else(|| unusable("it is no text"))?;
    let mut json: Value = serde_json::from_str(&text)
        .map_err(|error| unusable(format!("it is not valid JSON ({error})")))?;
    match json["schema"].as_str() {
        Some(REVIEW_SCHEMA) => {}
        Some(other) => {
            return Err(unusable(format!("its schema is {other:?}, not {REVIEW_SCHEMA}")));
        }
        None => return Err(unusable("it is not one review, as it names no schema")),
    }
    if json["subject"]["pull"]["fork"] == true {
        return Err(guard::from_fork());
    }
    fit_texts(&mut json);
    let ran: RanElsewhere =
        serde_path_to_error::deserialize(json).map_err(|it| unusable(it.to_string()))?;
    let is_commit = |id: &String| id.len() == 40 && id.bytes().all(|it| it.is_ascii_hexdigit());
    if ![&ran.base, &ran.head].iter().all(|id| id.as_ref().is_some_and(is_commit)) {
        return Err(unusable("it does not name the two commits that it compares"));
    }
    if TestCounts::of(&ran.tests).ran() == 0
        && ran.behavior_changes.is_empty()
        && ran.probes.probed.is_empty()
    {
        let why = ran.tests_not_run.as_deref().unwrap_or_default();
        let message = format!("No test ran in that result. {}", fit_to_store(why, 300));
        return Err(Error::bad_input(message.trim(), "Mend that, and make the result again."));
    }
    Ok(ran)
}

/// A zip's own account of its sizes is not believed either.
fn bounded(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = source.take(LARGEST as u64 + 1).read_to_end(&mut bytes);
    match read.map_err(|error| unusable(error.to_string()))? {
        0..=LARGEST => Ok(bytes),
        _ => Err(too_large()),
    }
}

fn fit_texts(json: &mut Value) {
    match json {
        Value::String(text) => *text = localdost_domain::words::shorten(text, LONGEST_TEXT),
        Value::Array(items) => items.iter_mut().for_each(fit_texts),
        Value::Object(fields) => fields.values_mut().for_each(fit_texts),
        _ => {}
    }
}
