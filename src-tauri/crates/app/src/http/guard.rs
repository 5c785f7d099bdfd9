//! Who gets an answer.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::Next,
    response::Response,
};

use super::{Shared, reply::refusal};

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    font-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";
const ON_EVERY_ANSWER: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Keeps out other sites' pages, also those whose name has been pointed at this machine.
pub(super) async fn require_own_site(
    State(shared): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Response {
    let host = header_text(&request, header::HOST).unwrap_or_default();
    let origin = header_text(&request, header::ORIGIN);
    let mut response = if !shared.site.has_host(host) {
        refusal(
            StatusCode::FORBIDDEN,
            "This server does not go by the name in the Host header.",
            "Use the address that it printed, or start it with --public-url.",
        )
    } else if origin.is_some_and(|origin| !shared.site.has_origin(origin, host)) {
        refusal(
            StatusCode::FORBIDDEN,
            "The Origin header names another site.",
            "Call the API from localdost's own page, or from a program.",
        )
    } else {
        next.run(request).await
    };
    for (name, value) in ON_EVERY_ANSWER {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Hands the request an app that acts as the token's holder.
pub(super) async fn require_token(
    State(shared): State<Arc<Shared>>,
    mut request: Request,
    next: Next,
) -> Response {
    let holder = header_text(&request, header::AUTHORIZATION)
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .and_then(|(_, token)| shared.tokens.holder(token.trim()));
    if let Some(actor) = holder {
        request.extensions_mut().insert(shared.app.as_actor(actor));
        return next.run(request).await;
    }
    let mut response = refusal(
        StatusCode::UNAUTHORIZED,
        "The request has no valid token.",
        "Send `Authorization: Bearer TOKEN`, with a token that `localdost serve` printed.",
    );
    response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    response
}

/// A value that is no text counts as empty, which nothing accepts.
fn header_text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}
