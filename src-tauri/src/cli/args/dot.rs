//! The flags of `localdost dot`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use localdost_domain::{Rule, TestScope};

use super::{ModelArgs, Printing, ReviewerArgs, named};

const RULES: [&str; 3] = ["allow", "ask", "never"];

#[derive(Subcommand)]
pub enum DotCommand {
    /// List dots
    List(Printing),
    /// Print a dot's state and settings
    Show(OneDot),
    /// Add a dot, and check its newest branches
    Add {
        /// Local clones, or addresses of GitHub repos [default: the current folder]
        #[arg(value_name = "REPO")]
        repos: Vec<PathBuf>,
        #[command(flatten)]
        checking: Checking,
        #[command(flatten)]
        printing: Printing,
        #[command(flatten)]
        settings: Box<SettingsArgs>,
    },
    /// Change a dot's settings. Those that are not named stay
    Edit {
        #[command(flatten)]
        dot: OneDot,
        /// Watch this clone in place of the dot's. Can be repeated
        #[arg(long = "repo", value_name = "REPO")]
        repos: Vec<PathBuf>,
        #[command(flatten)]
        settings: Box<SettingsArgs>,
    },
    /// Stop watching: its runs are cancelled, and its waiting drafts expire
    Pause(OneDot),
    /// Watch again
    Resume(OneDot),
    /// Check each branch that has moved
    Check {
        #[command(flatten)]
        dot: OneDot,
        /// Check this branch, or the pull request of this number or address, even if it has not moved
        #[arg(long)]
        branch: Option<String>,
        #[command(flatten)]
        checking: Checking,
    },
    /// Delete a dot. Its runs, sent defects and decisions stay
    Delete(OneDot),
}

#[derive(Args)]
pub struct OneDot {
    /// The dot's name, its id, or the id's first characters
    #[arg(value_name = "DOT")]
    pub id: String,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Checking {
    /// Only queue the runs, for the window or `localdost serve` to take
    #[arg(long)]
    pub no_wait: bool,
    /// Print the runs' logs to standard error
    #[arg(long)]
    pub verbose: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct SettingsArgs {
    /// Any settings as JSON, in the shape of `dot show --format json`. A flag wins over the file
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,
    /// [default: the first repo's name]
    #[arg(long)]
    pub name: Option<String>,
    /// The branch that changes go into [default: each clone's default branch]
    #[arg(long, value_name = "BRANCH")]
    pub base: Option<String>,
    /// Which tests to run [default: selected]
    #[arg(long, value_parser = named::<TestScope>(&["none", "selected", "all"]))]
    pub tests: Option<TestScope>,
    /// The most seconds for running the old and the new code side by side. 0 turns that off [default: 60]
    #[arg(long, value_name = "SECONDS")]
    pub budget: Option<u32>,
    /// A clone of end-to-end tests that are kept apart from the code, or `none`
    #[arg(long, value_name = "REPO")]
    pub tests_repo: Option<PathBuf>,
    /// The Tests repo's branch [default: its default branch]
    #[arg(long, value_name = "BRANCH")]
    pub tests_repo_branch: Option<String>,
    /// Let the tests use the network
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    pub allow_network: Option<bool>,
    /// A running environment for browser tests, or `none`
    #[arg(long, value_name = "URL")]
    pub app_url: Option<String>,
    /// Fail the check on a bug or a confirmed risk of this severity or worse, or `none`
    #[arg(long, value_name = "SEVERITY")]
    pub block_on: Option<String>,
    /// The lowest severity that shows [default: medium]
    #[arg(long, value_name = "SEVERITY")]
    pub show_from: Option<String>,
    /// The lowest confidence that shows, from 0 to 1 [default: 0.6]
    #[arg(long, value_name = "NUMBER")]
    pub min_confidence: Option<f64>,
    /// Take a PR's test results from localdost's workflow on GitHub Actions
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    pub adopt_ci: Option<bool>,
    /// File and post nothing, whatever the tracker. A model is still asked
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    pub demo_mode: Option<bool>,
    #[command(flatten)]
    pub tracker: super::TrackerArgs,
    #[command(flatten)]
    pub rules: RuleArgs,
    #[command(flatten)]
    pub model: ModelArgs,
    #[command(flatten)]
    pub reviewer: ReviewerArgs,
    /// Go back to LOCALDOST_LLM, and drop the URL, the context and the token limit
    #[arg(long, help_heading = "Model")]
    pub reset_model: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// File a defect that a review or a person found [default: ask]
    #[arg(long, value_name = "RULE", value_parser = named::<Rule>(&RULES))]
    pub file_defect: Option<Rule>,
    /// Create an issue for a failed test [default: ask]
    #[arg(long, value_name = "RULE", value_parser = named::<Rule>(&RULES))]
    pub issue_create: Option<Rule>,
    /// Add new evidence to a filed defect, or questions to a linked ticket [default: ask]
    #[arg(long, value_name = "RULE", value_parser = named::<Rule>(&RULES))]
    pub ticket_comment: Option<Rule>,
    /// Run a fork's tests, and any tests where no sandbox works [default: ask]
    #[arg(long, value_name = "RULE", value_parser = named::<Rule>(&RULES))]
    pub run_untrusted: Option<Rule>,
    /// Post a run's report [default: allow, or ask for a GitHub repo]
    #[arg(long, value_name = "RULE", value_parser = named::<Rule>(&RULES))]
    pub post_report: Option<Rule>,
}
