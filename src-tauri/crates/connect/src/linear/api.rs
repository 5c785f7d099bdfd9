//! Calls to Linear's GraphQL API.

use jiff::Timestamp;
use localdost_domain::TrackerConnection;
use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use super::SERVICE;
use crate::{
    fault::{Fault, masked_body},
    tracker::{
        Result, checked_url,
        http::{Effect, Http, Reply, USUAL_PAUSE_SECONDS, pause},
        items, text,
    },
};

/// The status of a refusal that says that the id is taken: an earlier try made it.
pub(super) const CONFLICT: u16 = 409;

pub struct Api {
    pub(super) url: String,
    http: Http,
    auth: SecretString,
}

impl Api {
    pub fn new(connection: &TrackerConnection, token: &SecretString) -> Result<Self> {
        // An API key goes bare, and only an OAuth token takes the prefix.
        let token = token.expose_secret();
        let prefix = if token.starts_with("lin_oauth_") { "Bearer " } else { "" };
        let (url, auth) = (connection.url.clone(), format!("{prefix}{token}").into());
        Ok(Self { http: Http::new(SERVICE, &url)?, url, auth })
    }

    /// The name of the account.
    pub fn who(&self) -> Result<String> {
        Ok(text(&self.call("query { viewer { name } }", json!({}))?["viewer"]["name"]))
    }

    /// Returns the reply's `data`.
    pub(super) fn call(&self, query: &str, variables: Value) -> Result<Value> {
        let effect = if query.starts_with("mutation") { Effect::Write } else { Effect::Read };
        let variables = match effect {
            Effect::Write => masked_body(self.http.service, &variables)?.into_inner(),
            // A cursor or a search must stay as it is.
            Effect::Read => variables,
        };
        let request = self.http.request(Method::POST, &self.url, Some(&self.auth));
        let mut reply = self
            .http
            .send(request.json(&json!({ "query": query, "variables": variables })), effect)?;
        match items(&reply.body["errors"]).first() {
            Some(error) => Err(self.fault(&reply, error, effect)),
            None if reply.is_success() && reply.body["data"].is_object() => {
                Ok(reply.body["data"].take())
            }
            None => Err(self.http.fault(&reply, effect, "")),
        }
    }

    /// `query` takes `$after`, and `list` points at the connection in its data.
    pub(super) fn nodes(
        &self,
        query: &str,
        mut variables: Value,
        list: &str,
        most: usize,
    ) -> Result<Vec<Value>> {
        let mut nodes = Vec::new();
        loop {
            let data = self.call(query, variables.clone())?;
            let page = data.pointer(list).unwrap_or(&Value::Null);
            nodes.extend_from_slice(items(&page["nodes"]));
            let is_last =
                page["pageInfo"]["hasNextPage"] != true || items(&page["nodes"]).is_empty();
            if is_last || nodes.len() >= most {
                return Ok(nodes);
            }
            variables["after"] = page["pageInfo"]["endCursor"].clone();
        }
    }

    /// To the signed address that `fileUpload` gave, which needs no token and gets none.
    pub(super) fn upload(&self, target: &Value, media_type: &str, bytes: &[u8]) -> Result<()> {
        let url = text(&target["uploadUrl"]);
        checked_url("The address for the upload", url.split('?').next().unwrap_or_default())
            .map_err(|error| Fault::refused(SERVICE, 0, &error.message))?;
        let request = self.http.request(Method::PUT, &url, None).header("content-type", media_type);
        let headers =
            items(&target["headers"]).iter().map(|it| (text(&it["key"]), text(&it["value"])));
        let headers = headers.filter(|(key, _)| !key.eq_ignore_ascii_case("content-type"));
        let request = headers.fold(request, |request, (key, value)| request.header(key, value));
        // Nothing shows until it is attached, so a repeat does no harm.
        let reply = self.http.send(request.body(bytes.to_vec()), Effect::Read)?;
        if reply.is_success() { Ok(()) } else { Err(self.http.fault(&reply, Effect::Read, "")) }
    }

    /// An error may come with any status, so its own type decides.
    fn fault(&self, reply: &Reply, error: &Value, effect: Effect) -> Fault {
        let extensions = &error["extensions"];
        let kind =
            format!("{} {}", text(&extensions["type"]), text(&extensions["code"])).to_lowercase();
        let (own, shown) = (text(&error["message"]), text(&extensions["userPresentableMessage"]));
        let both = format!("{own} {shown}").to_lowercase();
        let message = if shown.is_empty() { own } else { shown };
        let is_any = |words: &[&str]| words.iter().any(|word| kind.contains(word));
        if is_any(&["ratelimited"]) || reply.status == 429 {
            Fault::rate_limited(
                SERVICE,
                reply.retry_after().or(reset(reply)).unwrap_or(USUAL_PAUSE_SECONDS),
            )
        } else if is_any(&["authentication"]) {
            Fault::refused(SERVICE, 401, &message)
        } else if is_any(&["forbidden"]) {
            self.http.missing_permission(if effect == Effect::Write { "Write" } else { "Read" })
        } else if both.contains("conflict on insert") {
            Fault::refused(SERVICE, CONFLICT, &message)
        } else if both.contains("entity not found") {
            Fault::refused(SERVICE, 404, &message)
        } else if is_any(&["internal", "network", "timeout"]) && extensions["userError"] != true {
            Fault::cut_off(SERVICE, effect == Effect::Write, message)
        } else if reply.is_success() {
            Fault::refused(SERVICE, 400, &message)
        } else {
            self.http.fault(reply, effect, &message)
        }
    }
}

/// The seconds until each quota that is used up is back.
fn reset(reply: &Reply) -> Option<u32> {
    let header = |quota: &str, part: &str| {
        reply.header(&format!("x-ratelimit-{quota}-{part}"))?.parse::<i64>().ok()
    };
    let spent =
        ["requests", "complexity"].into_iter().filter(|it| header(it, "remaining") == Some(0));
    let latest = spent.filter_map(|quota| header(quota, "reset")).max()?;
    // In seconds, a time of this size would be thousands of years away.
    let second = if latest > 100_000_000_000 { latest / 1000 + 1 } else { latest };
    Some(pause(second - Timestamp::now().as_second()))
}
