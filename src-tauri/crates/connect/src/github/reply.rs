//! What GitHub answered, and which fault an answer is.

use http::HeaderMap;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Result, SERVICE, transport::Request};
use crate::fault::{Fault, FaultKind};

/// GitHub asks for this wait when a limit names no end.
const LIMIT_SECONDS: u32 = 60;

pub struct Reply {
    pub status: u16,
    pub(super) headers: HeaderMap,
    pub body: Vec<u8>,
    /// The body goes on past the limit of the call.
    pub is_cut: bool,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(unreadable)
    }

    /// A page is a list, or an object with one list beside its `total_count`.
    pub fn rows<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let list = match self.json()? {
            Value::Object(page) => page.into_values().find(Value::is_array).unwrap_or_default(),
            list => list,
        };
        serde_json::from_value(list).map_err(unreadable)
    }

    pub(super) fn next_url(&self) -> Option<String> {
        let mut links = self.header("link")?.split('<').filter_map(|link| link.split_once('>'));
        links.find(|(_, about)| about.contains("rel=\"next\"")).map(|(url, _)| url.to_owned())
    }

    pub(super) fn moved_to(&self) -> Option<&str> {
        self.header("location").filter(|_| matches!(self.status, 307 | 308))
    }

    pub(super) fn checked(self, request: &Request<'_>) -> Result<Self> {
        if matches!(self.status, 200..300 | 304) {
            return Ok(self);
        }
        let message = self.message();
        let says = |words: &str| message.to_lowercase().contains(words);
        let is_limit =
            self.header("retry-after").is_some() || self.is_spent() || says("rate limit");
        let is_denied = ["not accessible", "permission", "scope", "must have", "forbidden"];
        Err(match self.status {
            429 => self.rate_limit(),
            403 | 503 if is_limit => self.rate_limit(),
            // Any other 403, such as for an archived repo or single sign-on, explains itself.
            403 if is_denied.into_iter().any(says) => missing(request.needs),
            500.. => Fault::server_error(SERVICE, request.is_write, self.status),
            status => Fault::refused(SERVICE, status, &message),
        })
    }

    /// GraphQL reports its faults with status 200.
    pub(super) fn graphql_data<T: DeserializeOwned>(&self, needs: &str) -> Result<T> {
        let mut reply: Value = self.json()?;
        let error = &reply["errors"][0];
        match (error["type"].as_str(), error["message"].as_str()) {
            (Some("RATE_LIMITED"), _) => Err(self.rate_limit()),
            (Some("FORBIDDEN" | "INSUFFICIENT_SCOPES"), _) => Err(missing(needs)),
            (_, Some(message)) => Err(Fault::refused(SERVICE, self.status, message)),
            (_, None) => {
                let data = reply.get_mut("data").map(Value::take).unwrap_or_default();
                serde_json::from_value(data).map_err(unreadable)
            }
        }
    }

    fn is_spent(&self) -> bool {
        self.header("x-ratelimit-remaining") == Some("0")
    }

    fn rate_limit(&self) -> Fault {
        let number = |name| self.header(name)?.parse::<u32>().ok();
        let reset = number("x-ratelimit-reset")
            .filter(|_| self.is_spent())
            .and_then(|at| u32::try_from(i64::from(at) - Timestamp::now().as_second()).ok());
        Fault::rate_limited(SERVICE, number("retry-after").or(reset).unwrap_or(LIMIT_SECONDS))
    }

    fn message(&self) -> String {
        let body: Value = self.json().unwrap_or_default();
        let errors = body["errors"].as_array().into_iter().flatten();
        let details = errors.filter_map(|it| it.as_str().or(it["message"].as_str()));
        let said: Vec<&str> = body["message"].as_str().into_iter().chain(details).collect();
        let usual =
            http::StatusCode::from_u16(self.status).ok().and_then(|it| it.canonical_reason());
        if said.is_empty() { usual.unwrap_or("no reason").to_owned() } else { said.join(": ") }
    }
}

fn missing(permission: &str) -> Fault {
    Fault::new(SERVICE, FaultKind::MissingPermission(permission.to_owned()))
}

/// A hotel's sign-in page answers 200 to anything.
fn unreadable(error: serde_json::Error) -> Fault {
    Fault::new(SERVICE, FaultKind::Offline(format!("the reply is not its own ({error})")))
}

#[cfg(test)]
mod tests {
    use http::Method;

    use super::*;

    fn reply(status: u16, headers: &[(&'static str, &str)], message: &str) -> Reply {
        let headers = headers.iter().map(|(name, it)| (name.parse().unwrap(), it.parse().unwrap()));
        let body = serde_json::json!({ "message": message }).to_string().into();
        Reply { status, headers: headers.collect(), body, is_cut: false }
    }

    fn fault(reply: Reply, is_write: bool) -> Fault {
        let (method, url, needs) = (Method::POST, String::new(), "Checks: write");
        let request = Request { method, url, body: None, etag: None, is_write, needs, most: 0 };
        reply.checked(&request).err().unwrap()
    }

    #[test]
    fn a_403_is_a_limit_a_missing_permission_or_a_refusal() {
        let wait = |reply| {
            let until = fault(reply, true).until().unwrap();
            (until.as_second() - Timestamp::now().as_second() + 30) / 60
        };
        let reset = (Timestamp::now().as_second() + 1200).to_string();
        let spent = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", &reset)];
        assert_eq!(wait(reply(403, &spent, "")), 20);
        assert_eq!(wait(reply(429, &[spent[0], spent[1], ("retry-after", "300")], "")), 5);
        assert_eq!(wait(reply(403, &[spent[1]], "You have exceeded a secondary rate limit")), 1);

        let denied = fault(reply(403, &[], "Resource not accessible by integration"), true);
        assert_eq!(denied, missing("Checks: write"));
        assert_eq!(fault(reply(403, &[], "Repository was archived"), true).status(), Some(403));
    }

    #[test]
    fn a_server_error_leaves_only_a_write_in_doubt() {
        assert!(matches!(fault(reply(502, &[], ""), true).kind, FaultKind::OutcomeUnknown { .. }));
        assert!(matches!(fault(reply(502, &[], ""), false).kind, FaultKind::Offline(_)));
    }

    #[test]
    fn the_next_page_is_the_one_that_link_names() {
        let link = r#"<http://a/?page=1>; rel="prev", <http://a/?l=x,y&page=3>; rel="next""#;
        let next = reply(200, &[("link", link)], "").next_url();
        assert_eq!(next.as_deref(), Some("http://a/?l=x,y&page=3"));
    }
}
