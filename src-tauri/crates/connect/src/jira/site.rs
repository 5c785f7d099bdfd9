//! Calls to one Jira site: version 3 of the API on Cloud, and version 2 on Data Center.

use base64::{Engine, prelude::BASE64_STANDARD};
use localdost_domain::{Choice, TrackerConnection};
use reqwest::{Method, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use super::{SERVICE, adf, wiki};
use crate::{
    fault::{Fault, masked_body},
    tracker::{
        Result,
        http::{Effect, Http},
        items, text,
    },
};

const PAGE: usize = 100;
const MOST_PAGES: usize = 100;

pub struct Site {
    pub(super) url: String,
    pub(super) is_cloud: bool,
    pub(super) http: Http,
    api: String,
    auth: SecretString,
}

impl Site {
    pub fn new(connection: &TrackerConnection, token: &SecretString) -> Result<Self> {
        let TrackerConnection { url, email, gateway, .. } = connection;
        let token = token.expose_secret();
        let (version, auth) = match email {
            Some(email) => {
                (3, format!("Basic {}", BASE64_STANDARD.encode(format!("{email}:{token}"))))
            }
            None => (2, format!("Bearer {token}")),
        };
        Ok(Self {
            url: url.clone(),
            is_cloud: email.is_some(),
            http: Http::new(SERVICE, url)?,
            api: format!("{}/rest/api/{version}", gateway.as_ref().unwrap_or(url)),
            auth: auth.into(),
        })
    }

    /// The name of the account.
    pub fn who(&self) -> Result<String> {
        Ok(text(&self.get("myself", &[])?["displayName"]))
    }

    /// A scoped token works only at an address below `gateways`, which the site's id completes.
    pub fn gateway(&self, gateways: &str) -> Result<String> {
        let request =
            self.http.request(Method::GET, &format!("{}/_edge/tenant_info", self.url), None);
        let id = text(&self.call(request, Effect::Read)?["cloudId"]);
        let is_id = !id.is_empty() && id.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        let gateway = is_id.then(|| format!("{gateways}/ex/jira/{id}"));
        gateway.ok_or_else(|| Fault::refused(SERVICE, 0, "the site does not tell its id"))
    }

    pub(super) fn projects(&self) -> Result<Vec<Choice>> {
        let rows = if self.is_cloud {
            self.get_all("project/search", &[("action", "create")], &["values"], usize::MAX)?
        } else {
            items(&self.get("project", &[])?).to_vec()
        };
        let choice = |row: &Value| {
            let key = text(&row["key"]);
            Choice { label: format!("{} ({key})", text(&row["name"])), value: key }
        };
        Ok(rows.iter().map(choice).collect())
    }

    pub(super) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, &format!("{}/{path}", self.api), Some(&self.auth))
    }

    pub(super) fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Value> {
        self.call(self.request(Method::GET, path).query(query), Effect::Read)
    }

    pub(super) fn write(&self, path: &str, body: &Value) -> Result<Value> {
        self.call(
            self.request(Method::POST, path).json(&masked_body(self.http.service, body)?),
            Effect::Write,
        )
    }

    /// A page holds its rows under one of `names`, which differ between editions.
    pub(super) fn get_all(
        &self,
        path: &str,
        query: &[(&str, &str)],
        names: &[&str],
        most: usize,
    ) -> Result<Vec<Value>> {
        let mut rows: Vec<Value> = Vec::new();
        for _ in 0..MOST_PAGES {
            let paging = [("startAt", rows.len()), ("maxResults", PAGE)];
            let request = self.request(Method::GET, path).query(query).query(&paging);
            let page = self.call(request, Effect::Read)?;
            let more = names.iter().map(|name| items(&page[name])).find(|it| !it.is_empty());
            rows.extend_from_slice(more.unwrap_or_default());
            let is_whole = page["total"].as_u64().is_some_and(|total| rows.len() as u64 >= total);
            if more.is_none() || is_whole || page["isLast"] == true || rows.len() >= most {
                return Ok(rows);
            }
        }
        Err(too_many_pages())
    }

    /// With each issue's summary and description.
    pub(super) fn search(&self, jql: &str, most: usize) -> Result<Vec<Value>> {
        if !self.is_cloud {
            let query = [("jql", jql), ("fields", "summary,description")];
            return self.get_all("search", &query, &["issues"], most);
        }
        let mut query =
            json!({ "jql": jql, "fields": ["summary", "description"], "maxResults": PAGE });
        let mut rows = Vec::new();
        for _ in 0..MOST_PAGES {
            let request = self.request(Method::POST, "search/jql").json(&query);
            let page = self.call(request, Effect::Read)?;
            rows.extend_from_slice(items(&page["issues"]));
            // A short page need not be the last.
            if page["isLast"] == true || page["nextPageToken"].is_null() || rows.len() >= most {
                return Ok(rows);
            }
            query["nextPageToken"] = page["nextPageToken"].clone();
        }
        Err(too_many_pages())
    }

    pub(super) fn call(&self, request: RequestBuilder, effect: Effect) -> Result<Value> {
        let reply = self.http.send(request, effect)?;
        // With a bad token, Jira answers some calls as it would to a stranger: with nothing found.
        if reply.header("x-seraph-loginreason").is_some_and(|it| it.contains("AUTHENTICAT")) {
            return Err(Fault::refused(SERVICE, 401, "the sign-in failed"));
        }
        if reply.is_success() && !reply.body.is_null() {
            return Ok(reply.body);
        }
        let of_fields = reply.body["errors"].as_object().into_iter().flatten();
        let of_fields = of_fields.map(|(field, message)| format!("{field}: {}", text(message)));
        let messages: Vec<_> =
            items(&reply.body["errorMessages"]).iter().map(text).chain(of_fields).collect();
        Err(self.http.fault(&reply, effect, &messages.join(" ")))
    }

    pub(super) fn rich_text(&self, markdown: &str) -> Value {
        if self.is_cloud {
            adf::from_markdown(markdown)
        } else {
            wiki::from_markdown(markdown).into()
        }
    }
}

pub(super) fn plain_text(rich: &Value) -> String {
    match rich {
        Value::String(markup) => wiki::to_text(markup),
        _ => adf::to_text(rich).trim().to_owned(),
    }
}

fn too_many_pages() -> Fault {
    Fault::refused(SERVICE, 0, &format!("a list has more than {MOST_PAGES} pages"))
}
