use localdost_domain::{Tracker, TrackerConnection, TrackerService};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::KeyStatus;

#[derive(Debug, Serialize, TS)]
pub struct ConnectedTracker {
    #[serde(flatten)]
    pub connection: TrackerConnection,
    pub key: KeyStatus,
    /// False when only environment variables describe it.
    pub stored: bool,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewTrackerConnection {
    pub service: TrackerService,
    /// Linear has a default.
    pub url: Option<String>,
    /// For Jira Cloud. Without it, the site is taken for Data Center.
    pub email: Option<String>,
    /// Default: the one that is saved, or in the environment.
    pub token: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct TrackerConnectionRef {
    pub url: String,
}

/// A test that passed. One that fails is an error.
#[derive(Debug, Serialize, TS)]
pub struct TrackerTest {
    /// A whole sentence.
    pub result: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct TrackerQuery {
    pub tracker: Tracker,
}
