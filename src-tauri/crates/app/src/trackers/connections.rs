//! Which token goes to which Jira site, and to Linear.

use std::env;

use localdost_connect::{
    fault::Fault,
    jira::Site,
    linear::{self, Api},
    secrets::{SecretString, Slot},
    tracker::checked_url,
};
use localdost_domain::{
    Error, Result, TrackerConnection,
    TrackerService::{self, Jira, Linear},
};

use crate::{
    App,
    api::{
        Checkup, ConnectedTracker, NewTrackerConnection, Nothing, TrackerConnectionRef, TrackerTest,
    },
    keys::{self, Key},
};

const CLOUD_SITES: &str = ".atlassian.net";
const CLOUD_GATEWAYS: &str = "https://api.atlassian.com";
const JIRA_URL: &str = "JIRA_BASE_URL";

impl App {
    pub fn list_tracker_connections(&self, _: Nothing) -> Result<Vec<ConnectedTracker>> {
        let stored = self.store.view(|ledger| ledger.tracker_connections())?;
        let described = |connection: TrackerConnection| ConnectedTracker {
            key: keys::status(key(&connection)),
            stored: stored.contains(&connection),
            connection,
        };
        Ok(self.tracker_connections()?.into_iter().map(described).collect())
    }

    /// Nothing is saved unless the service takes the token.
    pub fn connect_tracker(&self, new: NewTrackerConnection) -> Result<TrackerTest> {
        let mut connection = connection(new.service, new.url, new.email)?;
        let slot = key(&connection).slot;
        let given = new.token.filter(|it| !it.trim().is_empty());
        let given = given.map(|it| keys::checked(&it)).transpose()?;
        let token = given.clone().map_or_else(|| token(&connection), Ok)?;
        let tested = match who(&connection, &token) {
            Err(fault) if fault.status() == Some(401) && connection.url.ends_with(CLOUD_SITES) => {
                connection.gateway = Site::new(&connection, &token)?.gateway(CLOUD_GATEWAYS).ok();
                who(&connection, &token)
            }
            tested => tested,
        }?;
        given.iter().try_for_each(|token| slot.save(token))?;
        let others = self.store.view(|ledger| ledger.tracker_connections())?;
        // A dot's Linear team names no address, so there is only one.
        let is_replaced = |it: &TrackerConnection| {
            [it.service, new.service] == [Linear; 2] && it.url != connection.url
        };
        for old in others.into_iter().filter(is_replaced) {
            self.disconnect_tracker(TrackerConnectionRef { url: old.url })?;
        }
        self.store.change(|ledger| ledger.put_tracker_connection(&connection))?;
        Ok(tested)
    }

    pub fn test_tracker_connection(&self, wanted: TrackerConnectionRef) -> Result<TrackerTest> {
        let connection = self.tracker_connection(&wanted.url)?;
        Ok(who(&connection, &token(&connection)?)?)
    }

    pub fn disconnect_tracker(&self, wanted: TrackerConnectionRef) -> Result<()> {
        let connection = self.tracker_connection(&wanted.url)?;
        key(&connection).slot.forget()?;
        self.store.change(|ledger| ledger.delete_tracker_connection(&connection.url))
    }

    pub(crate) fn tracker_keys(&self) -> Result<Vec<Key>> {
        let mut all = self.tracker_connections()?;
        // So that `key set linear` is all that Linear needs.
        if all.iter().all(|it| it.service != Linear) {
            all.push(connection(Linear, variable("LINEAR_API_URL"), None)?);
        }
        Ok(all.iter().map(key).collect())
    }

    pub(crate) fn tracker_checkups(&self) -> Result<Vec<Checkup>> {
        let checkup = |TrackerConnection { service, url, .. }| match self
            .test_tracker_connection(TrackerConnectionRef { url })
        {
            Ok(test) => Checkup::ok(service.name(), test.result),
            Err(error) => Checkup::missing(service.name(), error.message, error.hint),
        };
        let all = self.tracker_connections()?;
        let unusable = jira_of_environment()
            .and_then(Result::err)
            .filter(|_| all.iter().all(|it| it.service != Jira));
        let unusable =
            unusable.map(|error| Checkup::missing(Jira.name(), error.message, error.hint));
        Ok(all.into_iter().map(checkup).chain(unusable).collect())
    }

    pub(super) fn tracker_sign_in(
        &self,
        service: TrackerService,
        url: Option<&str>,
    ) -> Result<(TrackerConnection, SecretString)> {
        let is_it =
            |it: &TrackerConnection| it.service == service && url.is_none_or(|url| it.url == url);
        let connection = self.tracker_connections()?.into_iter().find(is_it).ok_or_else(|| {
            if let Some(Err(error)) = jira_of_environment().filter(|_| service == Jira) {
                return error;
            }
            let (name, at) =
                (service.name(), url.map(|it| format!(" at {it}")).unwrap_or_default());
            Error::bad_input(
                format!("{name}{at} is not connected."),
                "Connect it in Settings, or with `localdost tracker connect`.",
            )
            .window_hint("Connect it in Settings.")
        })?;
        Ok((connection.clone(), token(&connection)?))
    }

    /// The stored ones, and those that the environment or a saved key describes.
    fn tracker_connections(&self) -> Result<Vec<TrackerConnection>> {
        let mut all = self.store.view(|ledger| ledger.tracker_connections())?;
        // It may be set for another tool, so a fault in it must stop nothing else.
        if let Some(Ok(given)) = jira_of_environment() {
            all.extend(all.iter().all(|it| it.url != given.url).then_some(given));
        }
        if all.iter().all(|it| it.service != Linear) {
            let usual = connection(Linear, variable("LINEAR_API_URL"), None)?;
            all.extend(token(&usual).is_ok().then_some(usual));
        }
        Ok(all)
    }

    /// `jira` or `linear` will do where it names only one.
    pub(super) fn tracker_connection(&self, wanted: &str) -> Result<TrackerConnection> {
        let url = checked_url("url", wanted).ok();
        let mut found = self.tracker_connections()?;
        found.retain(|it| {
            Some(&it.url) == url.as_ref() || it.service.name().eq_ignore_ascii_case(wanted)
        });
        <[TrackerConnection; 1]>::try_from(found).map(|[only]| only).map_err(|_| {
            Error::not_found(
                "That does not name one connection.",
                "Give an address from `localdost tracker list`.",
            )
            .window_message("This connection is gone.")
            .window_hint("Connect it again in Settings.")
        })
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty())
}

fn connection(
    service: TrackerService,
    url: Option<String>,
    email: Option<String>,
) -> Result<TrackerConnection> {
    let usual = if service == Linear { linear::API_URL } else { "" };
    let url =
        checked_url("url", url.as_deref().filter(|it| !it.trim().is_empty()).unwrap_or(usual))?;
    let email = email.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty() && service == Jira);
    // A page of the site, copied from the browser, names the site too.
    let cloud = url.find(&format!("{CLOUD_SITES}/")).map(|at| at + CLOUD_SITES.len());
    let url = url[..cloud.unwrap_or(url.len())].to_owned();
    if email.is_none() && url.ends_with(CLOUD_SITES) {
        return Err(Error::bad_input(
            "The email is empty, and Jira Cloud needs it.",
            "Give the email address of the account that the token is from.",
        ));
    }
    Ok(TrackerConnection { service, url, email, gateway: None })
}

fn key(TrackerConnection { service, url, .. }: &TrackerConnection) -> Key {
    let place = url.split_once("://").map_or(&**url, |(_, rest)| rest);
    // The usual variable is for the site that the environment names, if it names one.
    let is_other_site = variable(JIRA_URL).is_some_and(|it| {
        !checked_url("", &it).is_ok_and(|it| format!("{it}/").starts_with(&format!("{url}/")))
    });
    let (account, variable) = match service {
        Jira if is_other_site => (format!("jira:{place}"), "JIRA_SECOND_API_TOKEN"),
        Jira => (format!("jira:{place}"), "JIRA_API_TOKEN"),
        Linear if url == linear::API_URL => ("linear".to_owned(), "LINEAR_API_KEY"),
        Linear => (format!("linear:{place}"), "LINEAR_API_KEY"),
    };
    Key { label: service.name().to_owned(), slot: Slot { account, variable } }
}

fn token(connection: &TrackerConnection) -> Result<SecretString> {
    let Key { label, slot } = key(connection);
    slot.read()?.ok_or_else(|| {
        Error::bad_input(
            format!("There is no token for {label} at {}.", connection.url),
            format!(
                "Give one in Settings or to `localdost tracker connect`, or set {}.",
                slot.variable
            ),
        )
        .window_hint("Give its token in Settings.")
    })
}

fn who(connection: &TrackerConnection, token: &SecretString) -> Result<TrackerTest, Fault> {
    let name = match connection.service {
        Jira => Site::new(connection, token)?.who(),
        Linear => Api::new(connection, token)?.who(),
    }?;
    Ok(TrackerTest { result: format!("Signed in to {} as {name}.", connection.url) })
}

fn jira_of_environment() -> Option<Result<TrackerConnection>> {
    let given = connection(Jira, Some(variable(JIRA_URL)?), variable("JIRA_EMAIL"));
    Some(given.map_err(|error| Error {
        message: format!("{JIRA_URL} is set. {}", error.message),
        ..error
    }))
}
