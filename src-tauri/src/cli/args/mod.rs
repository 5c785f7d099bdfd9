//! The commands and flags. Scripts rely on these names.

mod audit;
mod dot;
mod eval;
mod github;
mod inbox;
mod model;
mod run;
mod serve;
mod storage;
mod tracker;

use std::path::PathBuf;

use clap::{
    Args, Parser, Subcommand, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use localdost_domain::{Severity, TestOptions, TestScope};
use serde::de::DeserializeOwned;

pub use self::{
    audit::*, dot::*, eval::*, github::*, inbox::*, model::*, run::*, serve::*, storage::*,
    tracker::*,
};

const EXIT_STATUS: &str = "Exit status: 0 nothing failed, 1 the check failed, 2 the command could \
    not do its job, 3 the review is incomplete.";

/// Reviews a change the way a QA engineer would.
#[derive(Parser)]
#[command(name = "localdost", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Review two revisions, uncommitted work, a saved patch or a pull request
    #[command(after_help = EXIT_STATUS)]
    Review(Box<ReviewArgs>),
    /// Audit a whole codebase in one of four ways, and act on the findings
    #[command(subcommand)]
    Audit(Box<AuditCommand>),
    /// Make a sample shop repo and review its branches
    Demo {
        #[arg(long, value_enum, default_value_t)]
        format: ListFormat,
    },
    /// Add and manage dots, which check each branch or pull request that moves
    #[command(subcommand)]
    Dot(DotCommand),
    /// List, show and mark runs
    #[command(subcommand)]
    Run(RunCommand),
    /// Edit, approve, reject and export drafts
    #[command(subcommand)]
    Inbox(InboxCommand),
    /// Measure the review on fixtures, or on real commits
    #[command(after_help = EVAL_STATUS)]
    Eval(Box<EvalArgs>),
    /// Run the dots, the HTTP API and the UI, with no window
    Serve(ServeArgs),
    /// Connect GitHub, and test the connection
    #[command(subcommand)]
    Github(GithubCommand),
    /// Save, remove and list the keys of models and other services
    #[command(subcommand)]
    Key(KeyCommand),
    /// Connect to Jira or Linear, and test a connection or a dot's tracker
    #[command(subcommand)]
    Tracker(TrackerCommand),
    /// Say what works on this machine and how to mend the rest, and test a model
    Doctor(DoctorArgs),
    /// Show what the data directory holds, and set when old files are pruned
    Storage(StorageArgs),
    /// Print a script that completes commands and flags in your shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Copy)]
pub struct Printing {
    #[arg(long, value_enum, default_value_t)]
    pub format: ListFormat,
}

/// Some of an enum's values, by the names that they have in JSON.
fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

#[derive(Args)]
pub struct ReviewArgs {
    /// A clone, bare or not
    #[arg(default_value = ".")]
    pub repo: PathBuf,
    /// What the change goes into [default: the default branch; with --worktree, HEAD]
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// The change, read from its merge base with --base [default: HEAD]
    #[arg(long, value_name = "REV")]
    pub head: Option<String>,
    /// Review staged, unstaged and untracked work
    #[arg(long, conflicts_with = "head")]
    pub worktree: bool,
    /// Review a saved patch, or - for standard input. It needs no clone
    #[arg(long, value_name = "FILE", conflicts_with_all = ["base", "head", "worktree"])]
    pub diff: Option<PathBuf>,
    /// What the change is meant to do [default: its commit messages]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub description: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Print the run's log to standard error
    #[arg(long)]
    pub verbose: bool,
    /// Fail the check on a bug or a confirmed risk of this severity or worse
    #[arg(long, value_name = "SEVERITY")]
    pub block_on: Option<Severity>,
    /// The lowest severity that shows: critical, high, medium, low or info [default: medium]
    #[arg(long, value_name = "SEVERITY")]
    pub show_from: Option<Severity>,
    /// The lowest confidence that shows, from 0 to 1. A lens can raise it [default: 0.6]
    #[arg(long, value_name = "NUMBER")]
    pub min_confidence: Option<f64>,
    #[command(flatten)]
    pub testing: TestArgs,
    #[command(flatten)]
    pub pull: PullArgs,
    #[command(flatten)]
    pub model: ModelArgs,
    #[command(flatten)]
    pub reviewer: ReviewerArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Tests")]
pub struct TestArgs {
    /// Which tests to run: all, only those that reach the change, or none
    #[arg(long, value_enum, default_value_t)]
    pub tests: Tests,
    /// A clone with end-to-end tests, which run against the app of the change
    #[arg(long, value_name = "PATH")]
    pub tests_repo: Option<String>,
    /// The branch of the Tests repo [default: its default branch]
    #[arg(long, value_name = "NAME", requires = "tests_repo")]
    pub tests_repo_branch: Option<String>,
    /// Read test results from a JUnit, TRX, NUnit or xUnit.net report. Can be repeated
    #[arg(long, value_name = "FILE")]
    pub junit: Vec<PathBuf>,
    /// Read coverage from an LCOV, Cobertura, JaCoCo, Clover or Go report. Can be repeated
    #[arg(long, value_name = "FILE")]
    pub coverage: Vec<PathBuf>,
    /// Let the tests use the network
    #[arg(long)]
    pub allow_network: bool,
    /// Where no sandbox works, run the tests without one and do not ask
    #[arg(long)]
    pub allow_unsandboxed: bool,
    /// A running environment for browser tests, in place of starting the app
    #[arg(long, value_name = "URL")]
    pub app_url: Option<String>,
    /// The time limit of each test command [default: that of .localdost/review.yml, or 600]
    #[arg(long, value_name = "SECONDS")]
    pub test_timeout: Option<u32>,
    /// The memory limit of each test command, with all that it starts
    #[arg(long, value_name = "MB", default_value_t = TestOptions::default().memory_mb)]
    pub test_memory: u32,
    /// The most seconds for running the old and the new code side by side. 0 turns that off
    #[arg(long, value_name = "SECONDS", default_value_t = TestOptions::default().budget_seconds)]
    pub budget: u32,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Markdown,
    Json,
    Sarif,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Tests {
    None,
    Selected,
    #[default]
    All,
}

impl From<Tests> for TestScope {
    fn from(tests: Tests) -> Self {
        match tests {
            Tests::None => Self::None,
            Tests::Selected => Self::Selected,
            Tests::All => Self::All,
        }
    }
}
