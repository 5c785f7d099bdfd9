use localdost_domain::{Error, GithubConnection, GithubRepo};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::KeyStatus;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GithubStatus {
    #[serde(flatten)]
    pub connection: GithubConnection,
    /// Its token, or its App's private key.
    pub key: KeyStatus,
    pub webhook_secret: KeyStatus,
    pub has_heard_webhook: bool,
}

/// Not `Debug`, so that no log can print it.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct NewGithub {
    pub server: String,
    /// Default: where GitHub has it for that server.
    pub api_url: Option<String>,
    pub app_id: Option<u64>,
    /// A token, or with `appId` the App's private key.
    pub secret: Option<String>,
    pub webhook_secret: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct ServerRef {
    pub server: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct GithubRef {
    /// Its address, or `owner/name` on github.com.
    pub repo: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GithubAccess {
    pub repo: GithubRepo,
    /// Who the comments come from.
    pub login: String,
    /// Permissions, by their names in GitHub's settings.
    pub missing: Vec<String>,
    /// Without these, a dot still reviews and posts.
    pub missing_optional: Vec<String>,
}

impl GithubAccess {
    pub fn summary(&self) -> String {
        let reached = format!("{} is reached as {}.", self.repo, self.login);
        match self.missing_optional.join(", ") {
            optional if optional.is_empty() => reached,
            optional => format!("{reached} Optional, and missing: {optional}."),
        }
    }

    pub fn lack(&self) -> Option<Error> {
        let message =
            format!("On {}, the connection lacks: {}.", self.repo, self.missing.join(", "));
        (!self.missing.is_empty()).then(|| Error::bad_input(message, "Grant that on GitHub."))
    }
}
