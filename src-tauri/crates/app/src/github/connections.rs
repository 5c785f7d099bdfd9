//! Which credentials go to which server. A token never goes to a server that it was not given for.

use std::env;

use localdost_connect::{
    fault::Fault,
    github::{Credentials, Github},
    secrets::Slot,
};
use localdost_domain::{Error, GITHUB_COM, GithubConnection, GithubRepo, Result};

use crate::{App, inbox::Stop, keys::Key};

impl App {
    /// With no credentials for its server, the client can still read a public repo.
    pub fn github(&self, repo: &GithubRepo) -> Result<Github> {
        let (connection, credentials) = match self.connection_to(&repo.server)? {
            Some(connection) => (connection.clone(), credentials(&connection)?),
            None => (GithubConnection::to(&repo.server)?, Credentials::None),
        };
        Ok(Github::new(&connection, credentials, repo.clone()))
    }

    /// For whatever writes.
    pub fn signed_in(&self, repo: &GithubRepo) -> Result<Github> {
        Some(self.github(repo)?).filter(Github::is_signed_in).ok_or_else(|| not_connected(repo, ""))
    }

    /// For `localdost key`.
    pub(crate) fn github_keys(&self) -> Result<Vec<Key>> {
        Ok(self.connections()?.iter().flat_map(keys).collect())
    }

    fn connection_to(&self, server: &str) -> Result<Option<GithubConnection>> {
        Ok(self.connections()?.into_iter().find(|it| it.server == server))
    }

    /// The stored ones, and the one that the environment describes.
    pub(super) fn connections(&self) -> Result<Vec<GithubConnection>> {
        let mut all: Vec<GithubConnection> = self.store.view(|ledger| ledger.records())?;
        let given = from_environment()?;
        if all.iter().all(|it| it.server != given.server) {
            all.push(given);
        }
        Ok(all)
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty())
}

/// GitHub Actions sets the first two variables by itself.
fn from_environment() -> Result<GithubConnection> {
    let (server, api_url) = (variable("GITHUB_SERVER_URL"), variable("GITHUB_API_URL"));
    let beside_api = || Some(api_url.as_ref()?.rsplit_once("/api/")?.0.to_owned());
    let usual = GithubConnection::to(&server.or_else(beside_api).unwrap_or(GITHUB_COM.into()))?;
    let app_id = variable("GITHUB_APP_ID").map(|id| id.parse()).transpose().map_err(|_| {
        Error::bad_input("GITHUB_APP_ID is no number.", "Set it to the App ID on the App's page.")
    })?;
    Ok(GithubConnection { api_url: api_url.unwrap_or(usual.api_url), app_id, server: usual.server })
}

/// GitHub answers 404 for all that the caller may not see.
pub(super) fn unseen(github: &Github, fault: Fault) -> Stop {
    let repo = &github.repo;
    match fault.status() {
        Some(401 | 404) if !github.is_signed_in() => {
            not_connected(repo, &format!("{repo} shows nothing of that name to the public, and "))
                .into()
        }
        Some(404) => Stop::Failed(Error::bad_input(
            format!("{repo}, or what was asked of it, was not found."),
            "Check the address, and that the token or the App may see this repo.",
        )),
        _ => fault.into(),
    }
}

pub(super) fn keys(connection: &GithubConnection) -> [Key; 2] {
    let (host, is_app) = (connection.host(), connection.app_id.is_some());
    let label = format!("{} on {host}", if is_app { "The GitHub App" } else { "GitHub" });
    let webhooks = Key { label: format!("Webhooks from {host}"), slot: webhook_slot(connection) };
    [Key { label, slot: slot(connection) }, webhooks]
}

/// Of its token, or in App mode of its private key.
pub(super) fn slot(connection: &GithubConnection) -> Slot {
    let is_usual = from_environment().is_ok_and(|it| it.server == connection.server);
    let (kind, variable) = match connection.app_id {
        Some(_) => ("github-app", "GITHUB_APP_PRIVATE_KEY"),
        None if is_usual => ("github", "GITHUB_TOKEN"),
        None => ("github", "GITHUB_ENTERPRISE_TOKEN"),
    };
    Slot { account: format!("{kind}:{}", connection.host()), variable }
}

pub(super) fn webhook_slot(connection: &GithubConnection) -> Slot {
    let account = format!("github-webhook:{}", connection.host());
    Slot { account, variable: "GITHUB_WEBHOOK_SECRET" }
}

fn credentials(connection: &GithubConnection) -> Result<Credentials> {
    let secret = slot(connection).read()?;
    Ok(secret.map_or(Credentials::None, |secret| Credentials::of(connection, secret)))
}

fn not_connected(repo: &GithubRepo, cause: &str) -> Error {
    let flag = if repo.server == GITHUB_COM {
        String::new()
    } else {
        format!(" --server {}", repo.server)
    };
    Error::bad_input(
        format!("{cause}{} is not connected.", repo.server),
        format!("Connect GitHub in Settings, or run `localdost github connect{flag}`."),
    )
    .window_hint("Connect GitHub in Settings.")
}
