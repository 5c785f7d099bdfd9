//! Results and errors as HTTP answers. Every error is `{kind, message, hint}`.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use localdost_domain::{Error, ErrorKind, Result};
use localdost_secrets::mask_json;
use serde_json::Value;

pub(super) fn ok(value: Value) -> Response {
    Json(value).into_response()
}

/// One page of a list as an array, with the size of the whole list in a header.
pub(super) fn page(mut list: Value, field: &str) -> Response {
    ([("x-total-count", list["total"].to_string())], Json(list[field].take())).into_response()
}

pub(super) fn of(result: Result<Response>) -> Response {
    result.unwrap_or_else(|error| {
        let status = match error.kind {
            ErrorKind::BadInput => StatusCode::BAD_REQUEST,
            ErrorKind::Forbidden => StatusCode::FORBIDDEN,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Cancelled => StatusCode::CONFLICT,
            ErrorKind::System => StatusCode::INTERNAL_SERVER_ERROR,
        };
        failure(status, &error)
    })
}

pub(super) fn refusal(status: StatusCode, message: &str, hint: &str) -> Response {
    let kind = match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => ErrorKind::Forbidden,
        StatusCode::NOT_FOUND => ErrorKind::NotFound,
        _ if status.is_server_error() => ErrorKind::System,
        _ => ErrorKind::BadInput,
    };
    failure(status, &Error::new(kind, message, hint))
}

/// An error may quote the request.
fn failure(status: StatusCode, error: &Error) -> Response {
    match mask_json(error) {
        Ok(masked) => (status, Json(masked)).into_response(),
        Err(_) => status.into_response(),
    }
}

pub(super) async fn no_such_route() -> Response {
    let hint = "The API is below /api/dots, /api/runs, /api/inbox and /api/commands.";
    refusal(StatusCode::NOT_FOUND, "There is nothing at this address.", hint)
}

pub(super) async fn wrong_method() -> Response {
    let hint = "Use one of those in the Allow header.";
    refusal(StatusCode::METHOD_NOT_ALLOWED, "This address does not take that method.", hint)
}
