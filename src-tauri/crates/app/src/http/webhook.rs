//! `POST /webhooks/github`, which takes a signature in place of a token.

use std::sync::Arc;

use axum::{
    Json, body,
    extract::{Request, State},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use localdost_domain::{Error, ErrorKind};
use serde_json::json;

use super::{Shared, reply};
use crate::github::Webhook;

/// An event about a PR or a comment is far smaller.
const LARGEST_BODY_MB: usize = 4;

pub(super) async fn receive(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let Ok(body) = body::to_bytes(body, LARGEST_BODY_MB << 20).await else {
        let message = format!("The request is larger than {LARGEST_BODY_MB} MB, or was cut off.");
        return reply::refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            &message,
            "Send only pull request and issue comment events.",
        );
    };
    let taken = tokio::task::spawn_blocking(move || {
        let header =
            |name| head.headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
        shared.app.take_webhook(&Webhook {
            signature: header("x-hub-signature-256"),
            event: header("x-github-event"),
            delivery: header("x-github-delivery"),
            body: &body,
        })
    });
    let stopped =
        |cause| Error::system(format!("The request stopped: {cause}."), "Deliver it again.");
    match taken.await.map_err(stopped).flatten() {
        Ok(is_new) => (StatusCode::ACCEPTED, Json(json!({ "duplicate": !is_new }))).into_response(),
        Err(Error { kind: ErrorKind::Forbidden, message, hint, .. }) => {
            reply::refusal(StatusCode::UNAUTHORIZED, &message, &hint)
        }
        Err(error) => reply::of(Err(error)),
    }
}
