use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand};

use super::{ModelArgs, Printing, ReviewerArgs, Tests};

pub const EVAL_STATUS: &str = "Exit status: 0 it ran, 1 --gate was given and a target was missed, \
    2 it could not do its job, or a fixture is malformed.";

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
#[command(group(ArgGroup::new("reads").args(["readability", "readability_only"])))]
#[command(group(ArgGroup::new("judges").multiple(true).args(["readability", "readability_only", "variant"])))]
pub struct EvalArgs {
    #[command(subcommand)]
    pub command: Option<EvalCommand>,
    /// The reviewer's model: the same as --model
    #[arg(long, value_name = "SPEC", conflicts_with = "model")]
    pub backend: Option<String>,
    /// Review each fixture this often, and give the medians
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub runs: usize,
    /// Only this fixture or group. Can be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Also the fixtures in this folder, as a group with its name. Can be repeated
    #[arg(long, value_name = "DIR")]
    pub fixtures: Vec<PathBuf>,
    /// Show what changed since an earlier result: its file, its id or `last`
    #[arg(long, value_name = "RESULT", conflicts_with = "variant")]
    pub compare: Option<PathBuf>,
    /// Exit with 1 when a target is missed
    #[arg(long)]
    pub gate: bool,
    /// Also write the result to this file, as JSON
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub printing: Printing,

    /// Also score each comment with the eight checks
    #[arg(long, help_heading = "Readability", conflicts_with = "variant")]
    pub readability: bool,
    /// Score the comments, and leave out the metrics
    #[arg(long, help_heading = "Readability", conflicts_with_all = ["variant", "runs"])]
    pub readability_only: bool,
    /// A localdost.db to take real comments from. It is only read
    #[arg(long, value_name = "FILE", help_heading = "Readability", requires_all = ["pr", "reads"])]
    pub db: Option<PathBuf>,
    /// The newest review of this PR in --db: its number or branch. Can be repeated
    #[arg(long, value_name = "PR", help_heading = "Readability", requires = "db")]
    pub pr: Vec<String>,

    /// A reviewer prompt to try: a file, or promises-first
    #[arg(long, value_name = "PROMPT", help_heading = "Prompts and judges")]
    pub variant: Option<String>,
    /// The prompt to beat [default: current]. For readability, an earlier result
    #[arg(long, value_name = "PROMPT", help_heading = "Prompts and judges")]
    #[arg(requires = "judges", conflicts_with = "compare")]
    pub baseline: Option<String>,
    /// Keep each review in this file, and reuse those that it holds
    #[arg(long, value_name = "FILE", help_heading = "Prompts and judges", requires = "variant")]
    pub reviews: Option<PathBuf>,
    /// The model that compares two comments. It gets your code. With none named, none runs
    #[arg(long, value_name = "SPEC", help_heading = "Prompts and judges", requires = "judges")]
    pub judge: Option<String>,
    /// The judge's server
    #[arg(long, value_name = "URL", help_heading = "Prompts and judges", requires = "judge")]
    pub judge_url: Option<String>,
    /// The model that takes each call which the judge fails
    #[arg(long, value_name = "SPEC", help_heading = "Prompts and judges", requires = "judge")]
    pub fallback_judge: Option<String>,
    /// The fallback judge's server
    #[arg(
        long,
        value_name = "URL",
        help_heading = "Prompts and judges",
        requires = "fallback_judge"
    )]
    pub fallback_judge_url: Option<String>,

    /// Review the real commits in this file, in place of the fixtures
    #[arg(long, value_name = "FILE", help_heading = "Real history", requires = "clones")]
    #[arg(conflicts_with_all = ["judges", "runs", "fixtures", "compare", "gate"])]
    pub cases: Option<PathBuf>,
    /// A folder of clones named owner+name, bare or not
    #[arg(long, value_name = "DIR", help_heading = "Real history", requires = "cases")]
    pub clones: Option<PathBuf>,
    /// Which tests each case runs [default: selected, and none for a case with defects]
    #[arg(long, value_enum, help_heading = "Real history", requires = "cases")]
    pub tests: Option<Tests>,
    /// Where no sandbox works, run the tests without one and do not ask
    #[arg(long, help_heading = "Real history", requires = "cases")]
    pub allow_unsandboxed: bool,
    /// The most seconds for each case's probes [default: 60]
    #[arg(long, value_name = "SECONDS", help_heading = "Real history", requires = "cases")]
    pub budget: Option<u32>,
    /// Save each case's score in this file, and skip the cases that it holds
    #[arg(long, value_name = "FILE", help_heading = "Real history", requires = "cases")]
    pub resume: Option<PathBuf>,

    #[command(flatten)]
    pub model: ModelArgs,
    #[command(flatten)]
    pub reviewer: ReviewerArgs,
}

#[derive(Subcommand)]
pub enum EvalCommand {
    /// Propose cases from a clone's reverts and fix commits, one JSON object to a line
    Mine {
        /// A clone, bare or not
        repo: PathBuf,
        /// How many of the newest commits to look at
        #[arg(long, value_name = "N", default_value_t = 2000)]
        commits: usize,
        /// The most cases to propose
        #[arg(long, value_name = "N", default_value_t = 25)]
        limit: usize,
    },
    /// List the fixtures
    Fixtures(Printing),
    /// List the saved results
    Results(Printing),
    /// List the marks that can become fixtures
    Candidates(Printing),
    /// Make a fixture of a candidate
    Add {
        candidate: String,
        /// For a missed bug: a word that a right risk would use. Can be repeated [default: those
        /// of your description that no other risk there has]
        #[arg(long = "word", value_name = "WORD")]
        words: Vec<String>,
        /// The changed lines that hold it. Can be repeated [default: all of the candidate's]
        #[arg(long = "lines", value_name = "PATH:FIRST-LAST")]
        lines: Vec<localdost_eval::Place>,
    },
    /// Copy your own fixtures to a folder that a team can commit
    Export { folder: String },
}
