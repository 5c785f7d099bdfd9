//! One request on the wire. Nothing is retried here: only a caller knows whether that is safe.

use std::{sync::LazyLock, time::Duration};

use http::{Method, header};
use http_body_util::BodyExt;
use localdost_secrets::Masked;
use octocrab::Octocrab;
use reqwest::{Client, ClientBuilder, Url, redirect::Policy};
use serde_json::Value;

use super::{Github, Reply, Result, SERVICE, pace};
use crate::{
    fault::{Fault, FaultKind, root_cause},
    runtime::block_on,
    secrets::{ExposeSecret, SecretString},
};

const CONNECT_TIME: Duration = Duration::from_secs(10);
const QUIET_TIME: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 3;

type Shared = LazyLock<std::result::Result<Octocrab, String>>;

/// A proxy only tunnels HTTPS. Over plain HTTP it would read the token, so none is used.
static HTTPS: Shared = LazyLock::new(|| octocrab(Client::builder()));
static PLAIN: Shared = LazyLock::new(|| octocrab(Client::builder().no_proxy()));

/// It holds no credentials, and every request names its whole address.
fn octocrab(builder: ClientBuilder) -> std::result::Result<Octocrab, String> {
    let builder =
        builder.redirect(Policy::none()).connect_timeout(CONNECT_TIME).read_timeout(QUIET_TIME);
    block_on(async {
        let client = builder.build().map_err(|error| root_cause(&error))?;
        Octocrab::builder().build_with_reqwest(client).map_err(|error| root_cause(&error))
    })
}

pub(super) struct Request<'a> {
    pub method: Method,
    pub url: String,
    pub body: Option<Masked<Value>>,
    pub etag: Option<&'a str>,
    pub is_write: bool,
    pub needs: &'a str,
    /// The reply's body is cut after so many bytes.
    pub most: usize,
}

impl Github {
    pub(super) fn send(
        &self,
        request: &Request<'_>,
        token: Option<&SecretString>,
    ) -> Result<Reply> {
        let mut url = self.own_url(&request.url)?;
        pace::in_turn(&self.api_url, request.is_write, || {
            let mut reply = exchange(request, &url, token)?;
            // octocrab follows a redirect itself unless the request has a body.
            for _ in 0..MOST_REDIRECTS {
                let Some(location) = reply.moved_to() else { break };
                url = self.own_url(url.join(location).as_ref().map_or("", Url::as_str))?;
                reply = exchange(request, &url, token)?;
            }
            reply.checked(request)
        })
    }

    /// A reply can name any address, and the token must stay with the API's host.
    fn own_url(&self, url: &str) -> Result<Url> {
        let origin = Url::parse(&self.api_url).ok().map(|api| api.origin());
        Url::parse(url).ok().filter(|url| Some(url.origin()) == origin).ok_or_else(|| {
            Fault::refused(SERVICE, 0, &format!("a call would leave {}", self.api_url))
        })
    }
}

fn exchange(request: &Request<'_>, url: &Url, token: Option<&SecretString>) -> Result<Reply> {
    let shared = if url.scheme() == "https" { &HTTPS } else { &PLAIN };
    let octocrab = shared.as_ref().map_err(|cause| Fault::refused(SERVICE, 0, cause))?;
    let mut builder = http::Request::builder()
        .method(&request.method)
        .uri(url.as_str())
        .header(header::ACCEPT, "application/vnd.github+json")
        .header(header::USER_AGENT, concat!("localdost/", env!("CARGO_PKG_VERSION")))
        .header("x-github-api-version", "2022-11-28");
    if let Some(token) = token {
        builder =
            builder.header(header::AUTHORIZATION, format!("Bearer {}", token.expose_secret()));
    }
    if let Some(etag) = request.etag {
        builder = builder.header(header::IF_NONE_MATCH, etag);
    }
    let built = octocrab
        .build_request(builder, request.body.as_ref())
        .map_err(|_| Fault::refused(SERVICE, 0, "the token has a character that no token has"))?;
    block_on(async {
        let (head, mut rest) = octocrab.execute(built).await?.into_parts();
        let mut body = Vec::new();
        while body.len() <= request.most
            && let Some(frame) = rest.frame().await
        {
            body.extend(frame?.data_ref().into_iter().flatten());
        }
        let is_cut = body.len() > request.most;
        body.truncate(request.most);
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, body, is_cut })
    })
    .map_err(|error: octocrab::Error| {
        let cause = root_cause(&error);
        if never_connected(&error) {
            Fault::new(SERVICE, FaultKind::Offline(cause))
        } else {
            Fault::cut_off(SERVICE, request.is_write, cause)
        }
    })
}

fn never_connected(error: &(dyn std::error::Error + 'static)) -> bool {
    std::iter::successors(Some(error), |it| it.source())
        .filter_map(|it| it.downcast_ref::<reqwest::Error>())
        .any(|it| it.is_connect())
}
