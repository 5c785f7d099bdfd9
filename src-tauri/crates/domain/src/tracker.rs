//! Where approved defects go, and how localdost signs in there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Dot, GithubRepo};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Tracker {
    /// They become issues of the GitHub repo that they were found in, or else stay in the app.
    #[default]
    None,
    /// Each also becomes a Markdown file there, and so does each report.
    Folder {
        path: String,
    },
    Jira(JiraProject),
    Linear(LinearTeam),
    Github(GithubIssues),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct JiraProject {
    /// The address of a connected site.
    pub site: String,
    /// Its key, such as `SHOP`.
    pub project: String,
    /// A name or an id. Default: Bug.
    pub issue_type: Option<String>,
    /// Values for further fields, by the field's id or name.
    pub fields: BTreeMap<String, String>,
    /// For each issue, beside the defect's own.
    pub labels: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct LinearTeam {
    /// Its key, such as `ENG`.
    pub team: String,
    pub project_name: Option<String>,
    pub labels: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct GithubIssues {
    pub repo: GithubRepo,
    #[serde(default)]
    pub labels: Vec<String>,
}

impl Tracker {
    /// As a sentence names it. `None` unless it is a service.
    pub fn place(&self) -> Option<String> {
        match self {
            Self::None | Self::Folder { .. } => None,
            Self::Jira(jira) => Some(format!("the Jira project {}", jira.project)),
            Self::Linear(LinearTeam { team, project_name: Some(project), .. }) => {
                Some(format!("the project {project} of the Linear team {team}"))
            }
            Self::Linear(linear) => Some(format!("the Linear team {}", linear.team)),
            Self::Github(issues) => Some(format!("the GitHub repo {}", issues.repo.full_name())),
        }
    }

    pub fn labels(&self) -> &[String] {
        match self {
            Self::None | Self::Folder { .. } => &[],
            Self::Jira(JiraProject { labels, .. })
            | Self::Linear(LinearTeam { labels, .. })
            | Self::Github(GithubIssues { labels, .. }) => labels,
        }
    }
}

impl Dot {
    /// The services that hold the tickets of one of its repos: its tracker, then the repo's own
    /// issues. A dot in demo mode has none.
    pub fn ticket_services(&self, repo_path: Option<&str>) -> Vec<Tracker> {
        let own = self.settings.repos.iter().find(|repo| Some(&*repo.path) == repo_path);
        let own = own.and_then(|repo| repo.github.clone());
        let tracker = &self.settings.tracker;
        let own = own.filter(|repo| !matches!(tracker, Tracker::Github(it) if it.repo == *repo));
        let own = own.map(|repo| Tracker::Github(GithubIssues { repo, labels: Vec::new() }));
        let all = std::iter::once(tracker.clone()).chain(own);
        all.filter(|it| it.place().is_some() && !self.settings.demo_mode).collect()
    }

    /// The service that files the defects of one of its repos.
    pub fn defect_service(&self, repo_path: Option<&str>) -> Option<Tracker> {
        let is_folder = matches!(self.settings.tracker, Tracker::Folder { .. });
        self.ticket_services(repo_path).into_iter().next().filter(|_| !is_folder)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum TrackerService {
    Jira,
    Linear,
}

impl TrackerService {
    pub fn name(self) -> &'static str {
        match self {
            Self::Jira => "Jira",
            Self::Linear => "Linear",
        }
    }
}

/// All of a connection but its token, which is in the keyring.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrackerConnection {
    pub service: TrackerService,
    /// Jira's site, or Linear's API.
    pub url: String,
    /// The account on Jira Cloud. Data Center has none.
    pub email: Option<String>,
    /// Where a scoped token of Jira Cloud works, in place of the site.
    pub gateway: Option<String>,
}

/// What a service offers for a dot's tracker, as far as its settings are filled in.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrackerChoices {
    pub teams: Vec<Choice>,
    pub projects: Vec<Choice>,
    pub issue_types: Vec<Choice>,
    pub required_fields: Vec<RequiredField>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Choice {
    /// What the settings take.
    pub value: String,
    pub label: String,
}

/// One that Jira has no default for, and that localdost does not fill in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct RequiredField {
    pub id: String,
    pub name: String,
    /// Empty when it takes any text.
    pub choices: Vec<Choice>,
}
