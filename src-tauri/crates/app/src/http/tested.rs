//! Ticking a thing to try by hand.

use axum::response::Response;
use localdost_domain::{Error, Result, Verdict};
use serde::Deserialize;
use serde_json::json;

use super::{call::Call, reply::ok};
use crate::commands::decode;

/// An unknown field is an error, as a misspelt `result` would otherwise record a pass.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tick {
    #[serde(alias = "itemId", alias = "checkId", alias = "findingId", alias = "riskId")]
    #[serde(alias = "item", alias = "check")]
    id: String,
    #[serde(alias = "verdict", alias = "status", alias = "outcome")]
    result: Option<Outcome>,
    /// `false` takes the result back.
    #[serde(alias = "checked", alias = "ticked")]
    tested: Option<bool>,
    #[serde(alias = "notes", alias = "comment")]
    note: Option<String>,
    screenshot: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    #[serde(alias = "passed")]
    Pass,
    #[serde(alias = "failed")]
    Fail,
    Blocked,
}

pub(super) fn tested(call: Call) -> Result<Response> {
    call.require_owner()?;
    let run_id = call.app.summary(&call.id)?.run_id;
    let tick: Tick = decode(call.body()?.into())?;
    let (command, verdict) = match (tick.tested.unwrap_or(true), tick.result) {
        (true, None | Some(Outcome::Pass)) => ("mark", Verdict::Pass),
        (true, Some(Outcome::Fail)) => ("mark", Verdict::Fail),
        (true, Some(Outcome::Blocked)) => ("mark", Verdict::Blocked),
        (false, None) => ("unmark", Verdict::Pass),
        (false, Some(_)) => {
            let hint = "Leave result out to take a result back.";
            return Err(Error::bad_input("tested is false, and yet there is a result.", hint));
        }
    };
    let input = json!({
        "runId": run_id,
        "findingId": tick.id,
        "verdict": verdict,
        "note": tick.note,
        "screenshot": tick.screenshot,
    });
    call.command(command, input).map(ok)
}
