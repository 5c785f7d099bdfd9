//! The flags of `localdost inbox`.

use clap::{Args, Subcommand, ValueEnum};
use localdost_domain::{ActionKind, DraftState, Severity};

use super::{Printing, named};

const KINDS: [&str; 6] = [
    "file_defect",
    "issue_create",
    "ticket_comment",
    "run_untrusted",
    "post_report",
    "audit_pause",
];
const STATES: [&str; 6] = ["waiting", "approved", "sent", "failed", "rejected", "expired"];

#[derive(Subcommand)]
pub enum InboxCommand {
    /// List the drafts that wait or failed to send, the newest first
    List(DraftFilters),
    /// Print a draft, where it will go, and its history
    Show {
        /// The draft's id, or its first characters
        id: String,
        #[command(flatten)]
        printing: Printing,
    },
    /// Change a draft before it goes out. What is not named stays
    Edit(EditArgs),
    /// Approve drafts, and send them at once
    Approve(Drafts),
    /// Reject drafts. They are not drafted again for their PR
    Reject {
        #[command(flatten)]
        drafts: Drafts,
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<String>,
    },
    /// Send drafts again that failed to send
    Retry(Drafts),
    /// Take back a rejection, or an approval that has not gone out
    Undo(Drafts),
    /// Print the defects that were approved and sent
    Export {
        #[arg(long, value_enum, default_value_t)]
        format: ExportAs,
        /// Only this dot's
        #[arg(long)]
        dot: Option<String>,
    },
    /// Print who decided what, the newest first
    Log {
        #[arg(long, default_value_t = 100)]
        limit: u32,
        #[command(flatten)]
        printing: Printing,
    },
}

#[derive(Args)]
pub struct DraftFilters {
    /// Add the drafts that no longer wait
    #[arg(long, conflicts_with = "state")]
    pub all: bool,
    /// Only drafts in this state. Can be repeated
    #[arg(long, value_parser = named::<DraftState>(&STATES))]
    pub state: Vec<DraftState>,
    #[arg(long, value_parser = named::<ActionKind>(&KINDS))]
    pub kind: Option<ActionKind>,
    /// Each word must be in the title, the dot, the repo, the branch or the labels
    #[arg(long, value_name = "WORDS")]
    pub search: Option<String>,
    /// Only this dot's
    #[arg(long)]
    pub dot: Option<String>,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Drafts {
    /// The drafts' ids, or their first characters
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct EditArgs {
    /// The draft's id, or its first characters
    pub id: String,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
#[group(required = true)]
pub struct Changes {
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    #[arg(long)]
    pub severity: Option<Severity>,
    /// A label, in place of the draft's. Can be repeated
    #[arg(long = "label", value_name = "LABEL")]
    pub labels: Option<Vec<String>>,
    /// A step, in place of the draft's. Can be repeated
    #[arg(long = "step", value_name = "TEXT", allow_hyphen_values = true)]
    pub steps: Option<Vec<String>>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub expected: Option<String>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub actual: Option<String>,
    /// The Markdown of a report
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub body: Option<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ExportAs {
    #[default]
    Markdown,
    Csv,
    Json,
}
