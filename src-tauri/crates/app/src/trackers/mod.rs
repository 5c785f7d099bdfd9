//! Jira, Linear and GitHub issues: what a dot reads from them, and what it files there.

mod connections;
mod filing;
mod matching;
mod parts;
mod settings;
mod tickets;

use jiff::Timestamp;
use localdost_connect::{
    fault::{Fault, FaultKind},
    jira::{Jira, Site},
    linear::{Api, Linear},
    tracker::Issues,
};
use localdost_domain::{
    DotSettings, Error, IssueLink, Result, Tracker, TrackerChoices, TrackerService,
};

pub(crate) use self::{
    matching::{Sought, signature},
    settings::checked,
};
use crate::{
    App,
    api::{TrackerQuery, TrackerTest},
};

/// A tracker, behind the rate limit that it last set. Never call it inside a transaction.
pub(crate) struct Desk<'a> {
    app: &'a App,
    issues: Box<dyn Issues>,
    pub tracker: Tracker,
}

impl Desk<'_> {
    pub fn ask<T>(&self, call: impl FnOnce(&dyn Issues) -> Result<T, Fault>) -> Result<T, Fault> {
        let (store, server) = (&self.app.store, self.issues.server());
        // A database that fails is reported by the next step that needs it.
        let until = store.view(|ledger| ledger.tracker_limit(&server)).ok().flatten();
        let until = until.and_then(|it| Timestamp::from_millisecond(it).ok());
        if let Some(until) = until.filter(|until| *until > Timestamp::now()) {
            return Err(Fault::new(self.issues.service(), FaultKind::RateLimited { until }));
        }
        call(&*self.issues).inspect_err(|fault| {
            if let Some(until) = fault.until() {
                let _ = store.change(|it| it.set_tracker_limit(&server, until.as_millisecond()));
            }
        })
    }

    pub fn owns(&self, link: &IssueLink) -> bool {
        self.issues.owns(link)
    }

    pub fn place(&self) -> String {
        self.tracker.place().unwrap_or_default()
    }
}

impl App {
    pub(crate) fn desk(&self, tracker: Tracker) -> Result<Desk<'_>> {
        let issues: Box<dyn Issues> = match &tracker {
            Tracker::Jira(project) => {
                let (connection, token) =
                    self.tracker_sign_in(TrackerService::Jira, Some(&project.site))?;
                Box::new(Jira::new(Site::new(&connection, &token)?, project.clone()))
            }
            Tracker::Linear(team) => {
                let (connection, token) = self.tracker_sign_in(TrackerService::Linear, None)?;
                Box::new(Linear::new(Api::new(&connection, &token)?, team.clone()))
            }
            Tracker::Github(issues) => Box::new(self.github(&issues.repo)?),
            Tracker::None | Tracker::Folder { .. } => {
                return Err(Error::bad_input(
                    "This tracker is no service, so there is nothing to ask.",
                    "Choose Jira, Linear or GitHub issues.",
                ));
            }
        };
        Ok(Desk { app: self, issues, tracker })
    }

    /// With only one Jira site connected, a dot need not name it.
    pub(crate) fn with_jira_site(&self, mut settings: DotSettings) -> Result<DotSettings> {
        if let Tracker::Jira(jira) = &mut settings.tracker
            && jira.site.trim().is_empty()
        {
            jira.site = self.tracker_connection("jira").map(|it| it.url).map_err(|_| {
                Error::bad_input(
                    "tracker.site is empty, and there is no single Jira site that is connected.",
                    "Name the site, or connect one with `localdost tracker connect jira`.",
                )
                .window_message("No Jira site is chosen.")
                .window_hint("Choose a site, or connect one in Settings.")
            })?;
        }
        Ok(settings)
    }

    /// The project or the team may still be empty.
    pub fn tracker_choices(
        &self,
        TrackerQuery { tracker }: TrackerQuery,
    ) -> Result<TrackerChoices> {
        Ok(self.desk(settings::tidied(tracker)?)?.ask(|it| it.choices())?)
    }

    pub fn test_tracker(&self, TrackerQuery { tracker }: TrackerQuery) -> Result<TrackerTest> {
        let desk = self.desk(checked(tracker)?)?;
        let is_public = desk.ask(|it| it.check().and_then(|()| it.is_public()))?;
        let readers =
            if is_public { " Anyone can read it, so a security finding always asks." } else { "" };
        Ok(TrackerTest {
            result: format!("Nothing is missing to file in {}.{readers}", desk.place()),
        })
    }
}
