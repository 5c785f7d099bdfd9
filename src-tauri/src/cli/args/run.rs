//! The flags of `localdost run`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use localdost_app::api::RunStatus;
use localdost_domain::Verdict;

use super::{Format, Printing, named};

const STATUSES: [&str; 5] = ["failure", "success", "neutral", "active", "stopped"];

#[derive(Subcommand)]
pub enum RunCommand {
    /// List runs, the newest first
    List(RunFilters),
    /// Print a stored run again. As text, with its pushes, marks and drafts
    Show {
        /// The run's id, or its first characters
        id: String,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Print only a run's pushes, marks and drafts, and the ids of what can be marked
    Marks(OneRun),
    /// Mark a risk as Not a risk
    NotARisk(Marking),
    /// Record the result of a thing to try by hand. A fail drafts a defect
    Tested {
        #[command(flatten)]
        marking: Marking,
        #[arg(default_value = "pass", conflicts_with = "undo")]
        #[arg(value_parser = named::<Verdict>(&["pass", "fail", "blocked"]))]
        result: Verdict,
        /// A PNG or a JPEG of up to 10 MB
        #[arg(long, value_name = "FILE", conflicts_with = "undo")]
        screenshot: Option<PathBuf>,
    },
    /// Say whether a behavior change is intended. A bug drafts a defect
    Behavior {
        #[command(flatten)]
        marking: Marking,
        #[arg(required_unless_present = "undo", conflicts_with = "undo")]
        #[arg(value_parser = named::<Verdict>(&["intended", "bug"]))]
        verdict: Option<Verdict>,
    },
    /// Check a run's branch again, and print the new run
    Again {
        id: String,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Review a change with the test results in a JSON file from CI, and run no test
    Import(ImportArgs),
    /// Print what a run's commands have written so far
    Log { id: String },
    /// List what a run asked its model, or print one request and its reply
    Requests {
        #[command(flatten)]
        run: OneRun,
        number: Option<u32>,
    },
    /// Stop a run, wherever it was started
    Cancel { id: String },
    /// Delete a stored run
    Delete { id: String },
}

#[derive(Args)]
pub struct RunFilters {
    #[arg(long, default_value_t = 50)]
    pub limit: u32,
    /// Each word must be in the title, the repo, the branch, the result or the id
    #[arg(long, value_name = "WORDS")]
    pub search: Option<String>,
    /// Only this dot's
    #[arg(long)]
    pub dot: Option<String>,
    /// An active run is queued or under way. A stopped one ended with no result
    #[arg(long, value_parser = named::<RunStatus>(&STATUSES))]
    pub status: Option<RunStatus>,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct ImportArgs {
    /// What `localdost review --format json` printed, or the workflow's zip
    pub file: PathBuf,
    /// A clone with the file's commits [default: that of an earlier run of them, or else .]
    #[arg(long, value_name = "PATH")]
    pub repo: Option<PathBuf>,
    /// What the change goes into [default: that of the earlier run, or else the default branch]
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// Refuse a file that is for any other commit
    #[arg(long, value_name = "REV")]
    pub head: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct OneRun {
    /// The run's id, or its first characters
    #[arg(value_name = "RUN")]
    pub id: String,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Marking {
    #[command(flatten)]
    pub run: OneRun,
    /// Its id from `localdost run marks`, or the first characters
    pub finding: String,
    #[arg(long, visible_alias = "reason", value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Option<String>,
    /// Take the mark back
    #[arg(long, conflicts_with = "note")]
    pub undo: bool,
}
