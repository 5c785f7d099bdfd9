//! HTTP for the three back ends that speak it.

use std::{
    error::Error as _,
    net::IpAddr,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use localdost_domain::{Error, RefusedSetting, Result, Unwatched, Watcher};
use reqwest::{
    Client, Method, Url,
    header::{HeaderMap, HeaderValue},
    redirect,
};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{Call, MOST_REPLY_BYTES, Reply};
use crate::{
    Fault, FaultKind,
    retry::{TICK, is_outage},
};

const LONGEST_CONNECT: Duration = Duration::from_secs(10);
const LONGEST_LOOK_UP: Duration = Duration::from_secs(3);

pub(crate) struct Server {
    url: Url,
    /// Lowered each time the server says that its model cannot write so much.
    longest_answer: AtomicU32,
}

struct Response {
    status: u16,
    retry_after: Option<Duration>,
    body: String,
}

impl Server {
    pub fn at(address: &str) -> Result<Self> {
        // The address is never quoted, as it may hold a secret.
        let url = Url::parse(address.trim()).ok();
        let url = url.filter(|it| matches!(it.scheme(), "http" | "https")).ok_or_else(|| {
            Error::bad_input(
                "The model URL is not an http or https address.",
                "Give one such as http://127.0.0.1:8080/v1.",
            )
            .about(RefusedSetting::ModelUrl)
        })?;
        let names_a_secret = url.query_pairs().any(|(name, _)| {
            let name = name.to_lowercase();
            ["key", "token", "secret", "password"].iter().any(|it| name.contains(it))
        });
        if url.password().is_some() || !url.username().is_empty() || names_a_secret {
            return Err(Error::bad_input(
                "The model URL holds a user name, a password or a key, which would be stored with each run.",
                "Leave it out, and save the key with `localdost key set`.",
            ).window_hint("Leave it out, and save the key in Settings.").about(RefusedSetting::ModelUrl));
        }
        Ok(Self { url, longest_answer: u32::MAX.into() })
    }

    pub fn address(&self) -> String {
        self.url.to_string()
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    fn ip(&self) -> Option<IpAddr> {
        self.host().trim_matches(['[', ']']).parse().ok()
    }

    fn is_this_machine(&self) -> bool {
        self.host() == "localhost" || self.ip().is_some_and(|ip| ip.is_loopback())
    }

    /// On this machine or its private network.
    pub fn is_local(&self) -> bool {
        let host = self.host();
        self.is_this_machine()
            || match self.ip() {
                Some(IpAddr::V4(ip)) => ip.is_private(),
                Some(IpAddr::V6(ip)) => ip.is_unique_local(),
                None => {
                    !host.contains('.')
                        || [".local", ".lan", ".internal"].iter().any(|it| host.ends_with(it))
                }
            }
    }

    fn may_carry_a_key(&self) -> bool {
        self.url.scheme() == "https" || self.is_local()
    }

    /// `path` under the address, as it was given.
    pub fn under(&self, path: &str) -> Url {
        self.joined(self.url.path().trim_end_matches('/'), path)
    }

    /// `path` under the address, less the `/v1` that it may end with.
    pub fn at_root(&self, path: &str) -> Url {
        self.joined(self.url.path().trim_end_matches('/').trim_end_matches("/v1"), path)
    }

    fn joined(&self, base: &str, path: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!("{base}{path}"));
        url
    }

    pub fn key_header(
        &self,
        name: &'static str,
        prefix: &str,
        key: Option<&SecretString>,
    ) -> HeaderMap {
        let mut headers = HeaderMap::new();
        if let Some(key) = key.filter(|_| self.may_carry_a_key())
            && let Ok(mut value) = HeaderValue::try_from(format!("{prefix}{}", key.expose_secret()))
        {
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        headers
    }

    pub fn bearer(&self, key: Option<&SecretString>) -> HeaderMap {
        self.key_header("authorization", "Bearer ", key)
    }

    pub fn most_output(&self, call: &Call<'_>) -> u32 {
        call.most_output.min(self.longest_answer.load(Relaxed))
    }

    /// A fact about the server. `Null` when it does not tell.
    pub fn look_up(&self, url: Url, headers: HeaderMap, body: Option<&Value>) -> Value {
        let response = self.exchange(url, headers, body, LONGEST_LOOK_UP, &Unwatched).ok();
        let body = response.filter(|it| it.status == 200).map(|it| it.body);
        body.and_then(|body| serde_json::from_str(&body).ok()).unwrap_or_default()
    }

    /// `read` gets the JSON of a success, and gives `None` if that is not the API's reply.
    pub fn post(
        &self,
        call: &Call<'_>,
        url: Url,
        headers: HeaderMap,
        body: &Value,
        read: impl FnOnce(&Value) -> Option<Reply>,
    ) -> Result<Reply, Fault> {
        let response = self.exchange(url, headers, Some(body), call.timeout, call.watcher)?;
        let json: Value = serde_json::from_str(&response.body).unwrap_or_default();
        let is_success = (200..300).contains(&response.status) && json["error"].is_null();
        if is_success && let Some(reply) = read(&json) {
            return Ok(reply);
        }
        let fault = if is_success {
            let cause = format!("The reply of {} is not one of this back end's API", self.host());
            Fault::quoting(FaultKind::Unreachable, &cause, "")
        } else {
            self.fault(response.status, &json, call.key.is_some())
        };
        let mut retry_after = response.retry_after.filter(|_| is_outage(fault.kind));
        if fault.kind == FaultKind::Other && wants_a_shorter_answer(&response.body) {
            self.longest_answer.fetch_min(self.most_output(call) / 2, Relaxed);
            retry_after = Some(Duration::ZERO);
        }
        let tokens = Some(Default::default());
        Ok(Reply { text: response.body, tokens, fault: Some(fault), retry_after })
    }

    fn fault(&self, status: u16, json: &Value, has_key: bool) -> Fault {
        let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
        let said = places.into_iter().find_map(Value::as_str).unwrap_or_default();
        let cause = |what: &str| format!("The model's server {what} (HTTP {status})");
        let by_words = Fault::from_words(&cause("turned down the request"), said);
        match status {
            429 => Fault::quoting(FaultKind::RateLimited, &cause("hit a rate limit"), said),
            529 => Fault::quoting(FaultKind::RateLimited, &cause("is overloaded"), said),
            401 | 403 if has_key && !self.may_carry_a_key() => Fault::new(
                FaultKind::Denied,
                cause("wants a key") + ", and none is sent over plain http. Use an https address.",
            ),
            401 | 403 if has_key => {
                Fault::quoting(FaultKind::Denied, &cause("turned down the key"), said)
            }
            401 | 403 => Fault::new(
                FaultKind::Denied,
                cause("wants a key") + ". Save one in Settings, or with `localdost key set`.",
            ),
            413 => Fault::too_long(said),
            300..=399 => Fault::new(
                FaultKind::Other,
                cause("sent a redirect") + ", which is never followed. Give its final address.",
            ),
            _ if by_words.kind == FaultKind::TooLong => by_words,
            408 | 409 | 500.. => Fault::quoting(FaultKind::Unreachable, &cause("failed"), said),
            _ => by_words,
        }
    }

    fn exchange(
        &self,
        url: Url,
        headers: HeaderMap,
        body: Option<&Value>,
        timeout: Duration,
        watcher: &dyn Watcher,
    ) -> Result<Response, Fault> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| self.unreachable(&error.to_string()))?;
        let cancelled = async {
            while !watcher.is_cancelled() {
                tokio::time::sleep(TICK).await;
            }
        };
        let result = runtime.block_on(async {
            tokio::select! {
                response = self.fetch(url, headers, body) => response.map_err(|error| {
                    let causes = std::iter::successors(error.source(), |it| (*it).source());
                    self.unreachable(&causes.last().map(|it| it.to_string()).unwrap_or_default())
                }),
                () = tokio::time::sleep(timeout) => Err(Fault::timed_out(timeout)),
                () = cancelled => Err(Fault::cancelled()),
            }
        });
        // A name look-up that hangs must not hold us.
        runtime.shutdown_background();
        result
    }

    async fn fetch(
        &self,
        url: Url,
        headers: HeaderMap,
        body: Option<&Value>,
    ) -> reqwest::Result<Response> {
        let mut client = Client::builder()
            .redirect(redirect::Policy::none())
            .connect_timeout(LONGEST_CONNECT)
            .user_agent(concat!("localdost/", env!("CARGO_PKG_VERSION")));
        // A proxy would get the key in plain text.
        if self.is_this_machine() || self.url.scheme() == "http" && self.is_local() {
            client = client.no_proxy();
            if url.scheme() == "http" {
                // Reading the system's certificates takes longer than such a request.
                client = client.tls_certs_only([]);
            }
        }
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let mut request = client.build()?.request(method, url).headers(headers);
        if let Some(body) = body {
            request = request.json(body);
        }
        let mut response = request.send().await?;
        let retry_after = response.headers().get("retry-after").and_then(|value| {
            Duration::try_from_secs_f64(value.to_str().ok()?.trim().parse().ok()?).ok()
        });
        let mut bytes = Vec::new();
        while bytes.len() <= MOST_REPLY_BYTES
            && let Some(chunk) = response.chunk().await?
        {
            bytes.extend_from_slice(&chunk);
        }
        let body = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Response { status: response.status().as_u16(), retry_after, body })
    }

    fn unreachable(&self, why: &str) -> Fault {
        let cause = format!("The model's server at {} could not be reached", self.url.authority());
        Fault::quoting(FaultKind::Unreachable, &cause, why)
    }
}

fn wants_a_shorter_answer(error: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| error.contains(word));
    has(&["max_tokens", "max_completion_tokens"])
        && has(&["too large", "maximum", "at most", "range", "less than"])
}

pub(super) fn no_key(service: &str, slot: &str, variable: &str) -> Fault {
    let reason = format!(
        "No {service} key could be read. Save one in Settings or with `localdost key set {slot}`, \
         unlock the keyring, or set {variable}."
    );
    Fault::new(FaultKind::Denied, reason)
}
