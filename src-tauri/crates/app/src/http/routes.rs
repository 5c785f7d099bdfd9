//! The API. Each route maps onto the commands that the window uses.

use axum::{
    Json, Router,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use localdost_domain::{DotSettings, Error, Result};
use serde_json::{Value, json};

use super::{
    call::{Call, blocking},
    reply::{self, ok},
    tested::tested,
};
use crate::{commands::decode, patch_settings};

const DEFAULT_PAGE: u32 = 200;

pub(super) fn api<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let one_dot = get(blocking(get_dot)).put(blocking(update_dot)).delete(blocking(delete_dot));
    Router::new()
        .route("/commands/{name}", post(blocking(command)))
        .route("/dots", get(blocking(list_dots)).post(blocking(add_dot)))
        .route("/dots/{id}", one_dot)
        .route("/dots/{id}/review", get(blocking(get_options)).put(blocking(update_options)))
        .route("/runs", get(blocking(list_runs)))
        .route("/runs/{id}", get(blocking(get_run)))
        .route("/runs/{id}/review/tested", post(blocking(tested)))
        .route("/inbox", get(blocking(list_drafts)))
        .route("/inbox/{id}", get(blocking(get_draft)))
        .route("/inbox/{id}/approve", post(blocking(|call| decide(call, "approve"))))
        .route("/inbox/{id}/reject", post(blocking(|call| decide(call, "reject"))))
}

fn command(call: Call) -> Result<Response> {
    call.command(&call.id, call.body()?.into()).map(ok)
}

fn list_dots(call: Call) -> Result<Response> {
    call.command("listDots", json!({})).map(ok)
}

fn add_dot(call: Call) -> Result<Response> {
    call.require_owner()?;
    let settings = patch_settings(&DotSettings::default(), call.body()?)?;
    let mut added = call.command("addDot", json!({ "settings": settings }))?;
    let mut dot = call.command("getDot", json!({ "dotId": added["dotId"] }))?;
    dot["runIds"] = added["runIds"].take();
    Ok((StatusCode::CREATED, Json(dot)).into_response())
}

fn dot(call: &Call) -> Result<Value> {
    call.command("getDot", json!({ "dotId": call.id }))
}

fn get_dot(call: Call) -> Result<Response> {
    dot(&call).map(ok)
}

fn update_dot(call: Call) -> Result<Response> {
    call.require_owner()?;
    let (old, body) = (dot(&call)?, call.body()?);
    let paused = body.get("paused").filter(|paused| **paused != old["paused"]).cloned();
    if paused.as_ref().is_some_and(|paused| !paused.is_boolean()) {
        return Err(Error::bad_input("paused is wrong.", "Send true or false."));
    }
    let (id, old) = (old["id"].clone(), decode(old)?);
    let settings = patch_settings(&old, body)?;
    if settings != old {
        call.command("updateDot", json!({ "dotId": id, "settings": settings }))?;
    }
    if let Some(paused) = paused {
        call.command("pauseDot", json!({ "dotId": id, "paused": paused }))?;
    }
    call.command("getDot", json!({ "dotId": id })).map(ok)
}

fn delete_dot(call: Call) -> Result<Response> {
    call.command("deleteDot", json!({ "dotId": call.id }))?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

fn get_options(call: Call) -> Result<Response> {
    Ok(ok(dot(&call)?["review"].take()))
}

fn update_options(call: Call) -> Result<Response> {
    call.command("updateReviewOptions", json!({ "dotId": call.id, "options": call.body()? }))
        .map(ok)
}

/// The query string, as the input of a command that lists.
fn filters(call: &Call, known: &[&str]) -> Result<Value> {
    let mut input = json!({ "offset": 0, "limit": DEFAULT_PAGE });
    for (name, text) in &call.query {
        input[name] = match name.as_str() {
            "offset" | "limit" => text.parse::<u32>().map_or_else(|_| json!(text), Value::from),
            "search" | "dotId" => json!(text),
            _ if known.contains(&name.as_str()) => json!(text),
            _ => {
                return Err(Error::bad_input(
                    format!("There is no filter named {name:?}."),
                    format!("Use offset, limit, search, dotId, {}.", known.join(", ")),
                ));
            }
        };
    }
    Ok(input)
}

fn list_runs(call: Call) -> Result<Response> {
    Ok(reply::page(call.command("listRuns", filters(&call, &["status"])?)?, "runs"))
}

fn get_run(call: Call) -> Result<Response> {
    // In this order, a run that ends between the two commands is still found.
    let mut live = call.command("getLiveRun", json!({ "runId": call.id, "cursor": 0 }))?;
    if live.is_null() {
        let mut run = call.command("getRun", json!({ "runId": call.id }))?["run"].take();
        // One that was stopped during its tests has a report too, and is not done.
        run["state"] = json!(call.app.summary(&call.id)?.state);
        run["progress"] = json!({ "steps": run["steps"] });
        return Ok(ok(run));
    }
    let mut run = live["summary"].take();
    for field in ["progress", "tests"] {
        run[field] = live[field].take();
    }
    Ok(ok(run))
}

fn list_drafts(call: Call) -> Result<Response> {
    let mut input = filters(&call, &["kind", "state", "all"])?;
    let states = match (call.query.get("state"), call.query.get("all").map(String::as_str)) {
        (Some(states), _) => states.split(',').collect(),
        (None, None | Some("false" | "0")) => {
            input["trays"] = json!(["waiting", "not-sent"]);
            Value::Null
        }
        (None, Some("true" | "1" | "")) => Value::Null,
        (None, Some(_)) => return Err(Error::bad_input("all is wrong.", "Send true or false.")),
    };
    input["states"] = states;
    Ok(reply::page(call.command("listDrafts", input)?, "drafts"))
}

/// The draft's own fields, with its Markdown and its history beside them.
fn draft(call: &Call) -> Result<Value> {
    let mut page = call.command("getDraft", json!({ "draftId": call.id }))?;
    let mut draft = page["draft"].take();
    for field in ["markdown", "history"] {
        draft[field] = page[field].take();
    }
    Ok(draft)
}

fn get_draft(call: Call) -> Result<Response> {
    draft(&call).map(ok)
}

fn decide(call: Call, decision: &str) -> Result<Response> {
    let reason = call.body()?.remove("reason");
    let input =
        json!({ "draftIds": [call.id], "decision": decision, "reason": reason, "now": true });
    let decided = call.command("decideDrafts", input)?;
    if let Ok(error) = serde_json::from_value(decided["refused"][0].clone()) {
        return Err(error);
    }
    let draft = draft(&call)?;
    if draft["state"] == "failed" {
        let cause = draft["note"].as_str().unwrap_or_default();
        let message = format!("The draft was approved, and could not be sent. {cause}");
        let hint = "Approve it again once that is mended.";
        return Ok(reply::refusal(StatusCode::BAD_GATEWAY, &message, hint));
    }
    Ok(ok(draft))
}
