//! One call to Jira or Linear. It follows no redirect, so a token stays with its server.

use std::{net::IpAddr, time::Duration};

use jiff::{Timestamp, fmt::rfc2822};
use localdost_domain::Error;
use reqwest::{Client, Method, RequestBuilder, Url, header::HeaderMap, redirect::Policy};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::Result;
use crate::{
    fault::{Fault, FaultKind, root_cause},
    runtime::block_on,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT: Duration = Duration::from_secs(45);
const MOST_BYTES: usize = 50_000_000;
/// For a rate limit that names no time.
pub(crate) const USUAL_PAUSE_SECONDS: u32 = 60;
const LONGEST_PAUSE_SECONDS: i64 = 86_400;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Read,
    Write,
}

pub(crate) struct Http {
    pub service: &'static str,
    client: Client,
}

pub(crate) struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// `Null` unless it is JSON.
    pub body: Value,
}

impl Http {
    pub fn new(service: &'static str, url: &str) -> Result<Self> {
        let builder = Client::builder()
            .user_agent(concat!("localdost/", env!("CARGO_PKG_VERSION")))
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT)
            // A kept connection that died in the meantime would look like a lost reply.
            .pool_idle_timeout(Duration::from_secs(2));
        let is_local = Url::parse(url).is_ok_and(|url| is_loopback(&url));
        let client =
            block_on(async { if is_local { builder.no_proxy() } else { builder }.build() });
        let client = client.map_err(|error| Fault::refused(service, 0, &root_cause(&error)))?;
        Ok(Self { service, client })
    }

    pub fn request(
        &self,
        method: Method,
        url: &str,
        auth: Option<&SecretString>,
    ) -> RequestBuilder {
        let request = self.client.request(method, url).header("accept", "application/json");
        auth.into_iter().fold(request, |it, auth| it.header("authorization", auth.expose_secret()))
    }

    /// Any whole reply is `Ok`, whatever its status.
    pub fn send(&self, request: RequestBuilder, effect: Effect) -> Result<Reply> {
        let exchange = async {
            let mut response = request.send().await?;
            let mut bytes = Vec::new();
            while let Some(chunk) = response.chunk().await?.filter(|_| bytes.len() < MOST_BYTES) {
                bytes.extend_from_slice(&chunk);
            }
            let body = serde_json::from_slice(&bytes).unwrap_or_default();
            Ok(Reply {
                status: response.status().as_u16(),
                headers: response.headers().clone(),
                body,
            })
        };
        block_on(exchange).map_err(|error: reqwest::Error| {
            if error.is_builder() {
                return Fault::refused(self.service, 0, "its token or its address is malformed");
            }
            let cause = if error.is_timeout() { "it timed out".into() } else { root_cause(&error) };
            Fault::cut_off(self.service, effect == Effect::Write && !error.is_connect(), cause)
        })
    }

    /// What any service means by a status that is no success. `message` is its own account.
    pub fn fault(&self, reply: &Reply, effect: Effect, message: &str) -> Fault {
        let service = self.service;
        let message = if message.is_empty() { "it gave no reason" } else { message };
        match (reply.status, reply.retry_after()) {
            (429, seconds) => Fault::rate_limited(service, seconds.unwrap_or(USUAL_PAUSE_SECONDS)),
            (503, Some(seconds)) => Fault::rate_limited(service, seconds),
            (status @ (408 | 500..), _) => {
                Fault::server_error(service, effect == Effect::Write, status)
            }
            (300..400, _) => {
                let target = reply.header("location").and_then(|it| it.split('?').next());
                let target = target.unwrap_or("another address");
                Fault::refused(service, 0, &format!("it redirects to {target}"))
            }
            // Such as the sign-in page of a hotel's network.
            (200..300, _) => Fault::cut_off(
                service,
                effect == Effect::Write,
                "the reply is not its API's".into(),
            ),
            (status, _) => Fault::refused(service, status, message),
        }
    }

    pub fn missing_permission(&self, name: &str) -> Fault {
        Fault::new(self.service, FaultKind::MissingPermission(name.to_owned()))
    }
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// In seconds, whether the header has those or a date.
    pub fn retry_after(&self) -> Option<u32> {
        let given = self.header("retry-after")?.trim();
        let until = || Some(rfc2822::parse(given).ok()?.timestamp().as_second());
        let seconds = given.parse::<f64>().ok().map(|seconds| seconds.ceil() as i64);
        Some(pause(seconds.or_else(|| Some(until()? - Timestamp::now().as_second()))?))
    }
}

pub(crate) fn pause(seconds: i64) -> u32 {
    seconds.clamp(1, LONGEST_PAUSE_SECONDS) as u32
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// A service's address in one spelling, with no slash at its end. An error never repeats the
/// text, which may hold a password.
pub fn checked_url(field: &str, text: &str) -> localdost_domain::Result<String> {
    let text = text.trim();
    let whole = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
    let url = Url::parse(&whole).ok().filter(|url| {
        url.username().is_empty() && url.password().is_none() && url.query().is_none()
    });
    match url {
        Some(url) if url.scheme() == "https" || url.scheme() == "http" && is_loopback(&url) => Ok(
            format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/')),
        ),
        Some(url) if url.scheme() == "http" => Err(Error::bad_input(
            format!("{field} starts with http://, which would send the token in the clear."),
            "Give its https:// address.",
        )
        .window_message(
            "The address starts with http://, which would send the token in the clear.",
        )),
        _ => Err(Error::bad_input(
            format!("{field} is not the address of a site."),
            "Give one like https://acme.atlassian.net, with no password and no query in it.",
        )
        .window_message("That is not the address of a site.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_one_spelling_and_keeps_a_token_safe() {
        let checked = |text| checked_url("site", text);
        assert_eq!(checked(" Jira.Example.test/jira/ ").unwrap(), "https://jira.example.test/jira");
        assert_eq!(checked("http://127.0.0.1:81").unwrap(), "http://127.0.0.1:81");
        for text in ["", "http://jira.test", "ftp://jira.test", "https://me:hunter2@jira.test"] {
            assert!(!checked(text).unwrap_err().to_string().contains("hunter2"));
        }
    }

    #[test]
    fn a_pause_is_read_as_seconds_or_as_a_date() {
        let seconds = |value: &str| {
            let headers =
                HeaderMap::from_iter([("retry-after".parse().unwrap(), value.parse().unwrap())]);
            Reply { status: 429, headers, body: Value::Null }.retry_after()
        };
        assert_eq!([seconds("7"), seconds("0"), seconds("soon")], [Some(7), Some(1), None]);
        assert_eq!(seconds("Tue, 31 Dec 2999 23:59:59 GMT"), Some(86_400));
    }
}
