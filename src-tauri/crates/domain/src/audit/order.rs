//! What a person asks of an audit.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result, ReviewOptions, TestOptions};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    #[default]
    Project,
    Tribunal,
    DeepDive,
    Board,
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Project => "project",
            Self::Tribunal => "tribunal",
            Self::DeepDive => "deep-dive",
            Self::Board => "board",
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(optional_fields = nullable)]
pub struct AuditOrder {
    pub protocol: Protocol,
    /// A clone, bare or not.
    pub repo: String,
    /// A file or a folder. A deep dive also takes a topic. Default: the whole repo.
    pub scope: Option<String>,
    /// Default: HEAD.
    pub head: Option<String>,
    /// For the board. Default: the default branch.
    pub base: Option<String>,
    /// Default: the audit's folder in the data directory.
    pub out: Option<String>,
    /// Only its fields on the model and the prompt's size count.
    #[ts(as = "Option<ReviewOptions>", optional)]
    pub review: ReviewOptions,
    #[ts(as = "Option<TestOptions>", optional)]
    pub tests: TestOptions,
    /// The most requests in flight, from 1 to 5. A deep dive has `maxExplorers` instead.
    pub concurrency: Option<u32>,
    /// Take the recommended choice of each pause that has one.
    #[ts(as = "Option<bool>", optional)]
    pub yes: bool,
    /// The person who starts it has seen the estimate.
    #[ts(as = "Option<bool>", optional)]
    pub estimate_seen: bool,
    #[ts(as = "Option<bool>", optional)]
    pub no_fix: bool,
    #[ts(as = "Option<ProjectOptions>", optional)]
    pub project: ProjectOptions,
    #[ts(as = "Option<TribunalOptions>", optional)]
    pub tribunal: TribunalOptions,
    #[ts(as = "Option<DeepDiveOptions>", optional)]
    pub deep_dive: DeepDiveOptions,
    /// The board's full sweep, with effort and a roadmap.
    #[ts(as = "Option<bool>", optional)]
    pub production: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct ProjectOptions {
    /// Only the files of the last 5 commits.
    pub recent: bool,
    /// Only this reviewer.
    pub domain: Option<String>,
    /// Default: 5.
    pub max_iterations: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct TribunalOptions {
    pub skip_lenses: Vec<String>,
    /// A SPEC for all lenses but appsec, architecture and reliability.
    pub lighter_model: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct DeepDiveOptions {
    pub profile: DiveProfile,
    /// From 1 to 8. Default: 6, or 8 for the full profile.
    pub max_explorers: Option<u32>,
    /// End the report with its findings as JSON.
    pub json_block: bool,
    /// Fetch the default branch, and audit that.
    pub update_main: bool,
    pub allow_dirty: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DiveProfile {
    #[default]
    Standard,
    Security,
    Ux,
    Architecture,
    Full,
}

impl AuditOrder {
    pub const MOST_IN_FLIGHT: u32 = 5;

    pub fn validate(&self) -> Result<()> {
        let limits = [
            ("concurrency", self.concurrency, Self::MOST_IN_FLIGHT),
            ("maxExplorers", self.deep_dive.max_explorers, 8),
            ("maxIterations", self.project.max_iterations, 50),
        ];
        for (name, given, most) in limits {
            if let Some(given) = given.filter(|it| !(1..=most).contains(it)) {
                return Err(Error::bad_input(
                    format!("{name} is {given}, which is out of range."),
                    format!("Give a number from 1 to {most}."),
                ));
            }
        }
        self.review.validate().and_then(|()| self.tests.validate())
    }

    pub fn in_flight(&self) -> usize {
        self.concurrency.unwrap_or(Self::MOST_IN_FLIGHT) as usize
    }
}
