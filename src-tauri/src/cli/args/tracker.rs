//! The flags of `localdost tracker`, and those that set a dot's tracker.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use localdost_domain::TrackerService;

use super::{Printing, named};

#[derive(Subcommand)]
pub enum TrackerCommand {
    /// List the connections to Jira and Linear
    List(Printing),
    /// Test a token and save it in the keyring. It is read from a hidden prompt or standard
    /// input, and an empty one means JIRA_API_TOKEN or LINEAR_API_KEY
    Connect {
        #[arg(value_parser = named::<TrackerService>(&["jira", "linear"]))]
        service: TrackerService,
        /// Jira's site, or another address for Linear's API
        #[arg(long)]
        url: Option<String>,
        /// The account on Jira Cloud. Leave it out for Data Center
        #[arg(long)]
        email: Option<String>,
        #[command(flatten)]
        printing: Printing,
    },
    /// Forget a connection and its token
    Disconnect {
        /// Its address, or `jira` or `linear`
        connection: String,
    },
    /// Test a connection, or all that a dot's tracker needs. It writes nothing
    Test {
        /// Its address, or `jira` or `linear`
        #[arg(required_unless_present = "dot", conflicts_with = "dot")]
        connection: Option<String>,
        #[arg(long)]
        dot: Option<String>,
        #[command(flatten)]
        printing: Printing,
    },
    /// List the projects, teams, issue types and required fields that a dot's tracker offers
    Choices {
        dot: String,
        #[command(flatten)]
        printing: Printing,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Tracker")]
pub struct TrackerArgs {
    /// Have no tracker: a GitHub repo gets issues, and other defects stay in the app
    #[arg(long, group = "tracker")]
    pub no_tracker: bool,
    /// Write each approved defect and report to this folder as Markdown, or `none`
    #[arg(long, value_name = "DIR", group = "tracker")]
    pub tracker_folder: Option<PathBuf>,
    /// File defects as issues of this GitHub repo
    #[arg(long, value_name = "REPO", group = "tracker")]
    pub github_issues: Option<String>,
    /// File defects in the Jira project with this key
    #[arg(long, value_name = "KEY", group = "tracker")]
    pub jira_project: Option<String>,
    /// [default: the one that is connected]
    #[arg(long, value_name = "URL")]
    pub jira_site: Option<String>,
    /// [default: Bug]
    #[arg(long, value_name = "NAME")]
    pub jira_issue_type: Option<String>,
    /// A value for a field that the project requires. An empty one removes it. Can be repeated
    #[arg(long, value_name = "FIELD=VALUE")]
    pub jira_field: Vec<String>,
    /// File defects in the Linear team with this key
    #[arg(long, value_name = "KEY", group = "tracker")]
    pub linear_team: Option<String>,
    /// A project of that team, or `none`
    #[arg(long, value_name = "NAME")]
    pub linear_project: Option<String>,
    /// A label for each issue, in place of the dot's, or `none`. Can be repeated
    #[arg(long, value_name = "LABEL")]
    pub tracker_label: Vec<String>,
}
