//! The commands that connect GitHub and test a connection, and a dot's GitHub repos.

use std::collections::BTreeSet;

use localdost_connect::{
    github::{Credentials, OPTIONAL, needs},
    secrets::SecretString,
};
use localdost_domain::{DotSettings, Error, GithubConnection, GithubRepo, Result};
use serde_json::Value;

use super::{
    connections::{keys, slot, unseen, webhook_slot},
    reason,
    webhook::has_heard_from,
};
use crate::{App, api::*, filled};

impl App {
    /// Those that were made here, and one that has its credentials from the environment.
    pub fn list_github(&self, _: Nothing) -> Result<Vec<GithubStatus>> {
        let stored: Vec<GithubConnection> = self.store.view(|ledger| ledger.records())?;
        let mut all = Vec::new();
        for connection in self.connections()? {
            let is_stored = stored.contains(&connection);
            let status = self.github_status(connection)?;
            if is_stored || matches!(status.key.source, KeySource::Environment | KeySource::Keyring)
            {
                all.push(status);
            }
        }
        Ok(all)
    }

    fn github_status(&self, connection: GithubConnection) -> Result<GithubStatus> {
        let [key, webhook_secret] = keys(&connection).map(crate::keys::status);
        Ok(GithubStatus {
            key,
            webhook_secret,
            has_heard_webhook: self
                .store
                .view(|ledger| has_heard_from(ledger, &connection.server))?,
            connection,
        })
    }

    /// A secret that is left out stays as it is. Nothing is called: [`App::test_github`] does that.
    pub fn connect_github(&self, new: NewGithub) -> Result<GithubStatus> {
        let usual = GithubConnection::to(&new.server)?;
        let api_url = filled(new.api_url).unwrap_or(usual.api_url);
        let connection = GithubConnection { api_url, app_id: new.app_id, server: usual.server };
        connection.validate()?;
        let before = self.connections()?.into_iter().find(|it| it.server == connection.server);
        let own = slot(&connection);
        match filled(new.secret).map(SecretString::from) {
            Some(secret) => {
                Credentials::of(&connection, secret.clone()).validate()?;
                own.save(&secret)?;
            }
            // A saved secret must not follow a changed address to another host.
            None if own.in_environment().is_some() => {}
            None if before.is_some_and(|it| it.api_url == connection.api_url)
                && own.read()?.is_some() => {}
            None => {
                let what =
                    if connection.app_id.is_some() { "the App's private key" } else { "a token" };
                return Err(Error::bad_input(
                    "secret is empty.",
                    format!("Give {what}, or set {}.", own.variable),
                )
                .window_message("The token or the private key is missing.")
                .window_hint("Paste it into its field."));
            }
        }
        if let Some(secret) = filled(new.webhook_secret) {
            webhook_slot(&connection).save(&secret.into())?;
        }
        self.store.change(|ledger| ledger.put_record(&connection.server, &connection))?;
        self.github_status(connection)
    }

    pub fn disconnect_github(&self, ServerRef { server }: ServerRef) -> Result<()> {
        let server = GithubConnection::to(&server)?.server;
        let connection =
            self.connections()?.into_iter().find(|it| it.server == server).ok_or_else(|| {
                Error::not_found(
                    format!("{server} is not connected."),
                    "See the connections with `localdost github list`.",
                )
                .window_hint("Settings lists the connections.")
            })?;
        for app_id in [None, Some(0)] {
            slot(&GithubConnection { app_id, ..connection.clone() }).forget()?;
        }
        webhook_slot(&connection).forget()?;
        self.store.change(|ledger| ledger.delete_record::<GithubConnection>(&server))
    }

    pub fn test_github(&self, GithubRef { repo }: GithubRef) -> Result<GithubAccess> {
        let repo: GithubRepo = repo.parse()?;
        let github = self.signed_in(&repo)?;
        let missing = github.missing_permissions().map_err(|it| reason(unseen(&github, it)))?;
        let (optional, needed): (Vec<_>, Vec<_>) =
            missing.into_iter().map(str::to_owned).partition(|it| OPTIONAL.contains(&it.as_str()));
        Ok(GithubAccess {
            repo,
            login: github.own_login()?,
            missing: needed,
            missing_optional: optional,
        })
    }

    /// For `localdost doctor`: a test of the connection on each repo that a dot watches.
    pub(crate) fn github_checkups(&self) -> Result<Vec<Checkup>> {
        let dots = self.store.view(|ledger| ledger.dots())?;
        let repos = dots.iter().flat_map(|dot| &dot.settings.repos).flat_map(|it| &it.github);
        let repos: BTreeSet<String> = repos.map(GithubRepo::to_string).collect();
        let checkup = |repo: String| {
            let tested = self.test_github(GithubRef { repo });
            match tested.and_then(|access| access.lack().map_or(Ok(access), Err)) {
                Ok(access) => Checkup::ok("GitHub", access.summary()),
                Err(error) => Checkup {
                    state: Health::Failed,
                    ..Checkup::missing("GitHub", error.message, error.hint)
                },
            }
        };
        Ok(repos.into_iter().map(checkup).collect())
    }

    /// Gives each GitHub repo its clone's path. One that is new to the dot must be there.
    pub(crate) fn with_own_clones(
        &self,
        mut settings: DotSettings,
        before: Option<&DotSettings>,
    ) -> Result<DotSettings> {
        for repo in &mut settings.repos {
            if repo.path.contains("://") {
                repo.github = Some(repo.path.parse()?);
            }
            let Some(address) = &repo.github else { continue };
            repo.path = self.clone_path(address).to_string_lossy().into_owned();
            if before.is_none_or(|before| before.repos.iter().all(|it| it.github != repo.github)) {
                let github = self.github(address)?;
                github
                    .get::<Value>("", needs::METADATA)
                    .map_err(|it| reason(unseen(&github, it)))?;
            }
        }
        Ok(settings)
    }
}
