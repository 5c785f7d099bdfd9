//! A request, read whole, for a handler that may block.

use std::{collections::BTreeMap, pin::Pin};

use axum::{
    Extension, RequestExt,
    body::{self, Bytes},
    extract::{Query, RawPathParams, Request},
    http::StatusCode,
    response::Response,
};
use localdost_domain::{Actor, Error, Result};
use localdost_secrets::Masked;
use serde_json::{Map, Value};

use super::reply;
use crate::App;

/// A screenshot of 10 MB grows by a third as a `data:` address.
const LARGEST_BODY_MB: usize = 16;

pub(super) struct Call {
    /// It acts as the token's holder.
    pub app: App,
    /// The one variable part of the route, or else empty.
    pub id: String,
    pub query: BTreeMap<String, String>,
    body: Bytes,
}

type Answer = Pin<Box<dyn Future<Output = Response> + Send>>;

pub(super) fn blocking(
    handler: fn(Call) -> Result<Response>,
) -> impl Fn(Request) -> Answer + Clone + Send + Sync + 'static {
    move |request| Box::pin(async move { reply::of(answer(handler, request).await) })
}

async fn answer(handler: fn(Call) -> Result<Response>, mut request: Request) -> Result<Response> {
    let bad_address = |cause: String| Error::bad_input(format!("{cause}."), "Correct the address.");
    let Extension(app) =
        request.extract_parts::<Extension<App>>().await.map_err(|_| Error::forbidden())?;
    let parts = request.extract_parts::<RawPathParams>().await;
    let parts = parts.map_err(|cause| bad_address(cause.body_text()))?;
    let id = parts.iter().map(|(_, value)| value).collect();
    let Query(query) =
        Query::try_from_uri(request.uri()).map_err(|cause| bad_address(cause.body_text()))?;
    let Ok(body) = body::to_bytes(request.into_body(), LARGEST_BODY_MB << 20).await else {
        return Ok(reply::refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            &format!("The request is larger than {LARGEST_BODY_MB} MB, or was cut off."),
            "Send less. A screenshot may have 10 MB.",
        ));
    };
    let call = Call { app, id, query, body };
    tokio::task::spawn_blocking(move || handler(call)).await.map_err(|cause| {
        Error::system(
            format!("The request stopped before it finished: {cause}."),
            "Try again. If it stops again, report it as a bug in localdost.",
        )
    })?
}

impl Call {
    /// No body counts as an empty object.
    pub fn body(&self) -> Result<Map<String, Value>> {
        if self.body.trim_ascii().is_empty() {
            return Ok(Map::new());
        }
        serde_json::from_slice(&self.body).map_err(|error| {
            let hint = "Send one such as {\"field\": \"value\"}.";
            Error::bad_input(format!("The body is no JSON object: {error}."), hint)
        })
    }

    /// For a handler that reads the input first, so that the phone is refused whatever it sends.
    pub fn require_owner(&self) -> Result<()> {
        if self.app.actor == Actor::Phone { Err(Error::forbidden()) } else { Ok(()) }
    }

    pub fn command(&self, name: &str, input: Value) -> Result<Value> {
        self.app.dispatch(name, input).map(Masked::into_inner)
    }
}
