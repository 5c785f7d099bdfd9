//! A synchronous client for one GitHub repo, over octocrab.
//!
//! A path that starts with `/` counts from the API's root, and any other from the repo:
//! `pulls/12` is `/repos/OWNER/NAME/pulls/12`. Each call names the permission that it needs, so
//! that a refusal can name it too.

mod access;
mod auth;
mod checks;
pub mod ci;
mod comments;
mod pace;
mod pulls;
mod reply;
mod transport;
pub mod webhook;

use http::Method;
use localdost_domain::{GithubConnection, GithubRepo};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::transport::Request;
pub use self::{
    access::OPTIONAL,
    auth::Credentials,
    checks::{CHECK_NAME, CheckState, CommitCheck},
    comments::{Comment, Revision, User},
    pulls::{Changed, PullRequest},
    reply::Reply,
};
use crate::fault::{Fault, FaultKind, masked_body};

const SERVICE: &str = "GitHub";
const MOST_PAGES: usize = 100;
/// For a download. No JSON reply comes near it.
const MOST_BYTES: usize = 50_000_000;

pub type Result<T> = std::result::Result<T, Fault>;

/// Permissions, as GitHub's settings name them.
pub mod needs {
    pub const METADATA: &str = "Metadata: read";
    pub const CONTENTS: &str = "Contents: read";
    pub const PULLS_READ: &str = "Pull requests: read";
    pub const PULLS_WRITE: &str = "Pull requests: write";
    pub const ISSUES_READ: &str = "Issues: read";
    pub const ISSUES_WRITE: &str = "Issues: write";
    pub const STATUSES_WRITE: &str = "Commit statuses: write";
    pub const CHECKS_READ: &str = "Checks: read";
    pub const CHECKS_WRITE: &str = "Checks: write";
    pub const ACTIONS_READ: &str = "Actions: read";
}

/// Cheap to make: connections, App tokens and rate limits are shared by the whole process.
#[derive(Clone)]
pub struct Github {
    pub repo: GithubRepo,
    api_url: String,
    credentials: Credentials,
}

impl Github {
    pub fn new(connection: &GithubConnection, credentials: Credentials, repo: GithubRepo) -> Self {
        Self { repo, api_url: connection.api_url.trim_end_matches('/').to_owned(), credentials }
    }

    pub fn is_app(&self) -> bool {
        matches!(self.credentials, Credentials::App { .. })
    }

    pub fn is_signed_in(&self) -> bool {
        !matches!(self.credentials, Credentials::None)
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str, needs: &str) -> Result<T> {
        self.call(&self.request(Method::GET, path, needs))?.json()
    }

    /// `None` when the reply would have this ETag again. That costs no quota.
    pub fn get_if_changed(
        &self,
        path: &str,
        etag: Option<&str>,
        needs: &str,
    ) -> Result<Option<Reply>> {
        let reply = self.call(&Request { etag, ..self.request(Method::GET, path, needs) })?;
        Ok(Some(reply).filter(|it| it.status != 304))
    }

    /// The page that `Link` names after this one.
    pub fn next_page(&self, page: &Reply, needs: &str) -> Result<Option<Reply>> {
        let Some(url) = page.next_url() else { return Ok(None) };
        self.call(&Request { url, ..self.request(Method::GET, "", needs) }).map(Some)
    }

    /// The rows of all pages. A page may be a list, or an object that holds one list.
    pub fn get_all<T: DeserializeOwned>(&self, path: &str, needs: &str) -> Result<Vec<T>> {
        self.rows_from(self.call(&self.request(Method::GET, path, needs))?, needs, |_| true)
    }

    fn rows_from<T: DeserializeOwned>(
        &self,
        mut page: Reply,
        needs: &str,
        goes_on: impl Fn(&T) -> bool,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        for _ in 0..MOST_PAGES {
            rows.extend(page.rows()?);
            let next = rows.last().is_none_or(&goes_on).then(|| self.next_page(&page, needs));
            match next.transpose()?.flatten() {
                Some(next) => page = next,
                None => return Ok(rows),
            }
        }
        Err(Fault::refused(SERVICE, 0, &format!("a list has more than {MOST_PAGES} pages")))
    }

    /// At most `most` bytes of a log or a file. A redirect to another host gets no token.
    pub fn download(&self, path: &str, most: usize, needs: &str) -> Result<Reply> {
        self.call(&Request { most, ..self.request(Method::GET, path, needs) })
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, body: &Value, needs: &str) -> Result<T> {
        self.write(Method::POST, path, body, needs)
    }

    pub fn patch<T: DeserializeOwned>(&self, path: &str, body: &Value, needs: &str) -> Result<T> {
        self.write(Method::PATCH, path, body, needs)
    }

    /// A POST that changes nothing, such as `/markdown`.
    pub fn ask(&self, path: &str, body: &Value, needs: &str) -> Result<Reply> {
        self.call(&Request {
            body: Some(masked_body(SERVICE, body)?),
            ..self.request(Method::POST, path, needs)
        })
    }

    /// For queries only. Returns the reply's `data`.
    pub fn graphql<T: DeserializeOwned>(
        &self,
        query: &str,
        variables: Value,
        needs: &str,
    ) -> Result<T> {
        let url = format!("{}/graphql", self.api_url.trim_end_matches("/v3"));
        let body = json!({ "query": query, "variables": variables });
        let request = Request {
            url,
            body: Some(masked_body(SERVICE, &body)?),
            ..self.request(Method::POST, "", needs)
        };
        self.call(&request)?.graphql_data(needs)
    }

    fn write<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &Value,
        needs: &str,
    ) -> Result<T> {
        let request = Request {
            body: Some(masked_body(SERVICE, body)?),
            is_write: true,
            ..self.request(method, path, needs)
        };
        // It was written, but a reply that cannot be read does not say where.
        self.call(&request)?.json().map_err(|fault| match fault.kind {
            FaultKind::Offline(cause) => Fault::cut_off(SERVICE, true, cause),
            _ => fault,
        })
    }

    fn request<'a>(&self, method: Method, path: &str, needs: &'a str) -> Request<'a> {
        let (api, repo) = (&self.api_url, self.repo.full_name());
        let url = match path {
            "" => format!("{api}/repos/{repo}"),
            _ if path.starts_with('/') => format!("{api}{path}"),
            _ => format!("{api}/repos/{repo}/{path}"),
        };
        Request { method, url, body: None, etag: None, is_write: false, needs, most: MOST_BYTES }
    }

    fn call(&self, request: &Request<'_>) -> Result<Reply> {
        match self.send(request, self.token()?.as_ref()) {
            // An App's token can be revoked before its hour is over.
            Err(fault) if fault.status() == Some(401) && self.forget_token() => {
                self.send(request, self.token()?.as_ref())
            }
            result => result,
        }
    }
}
