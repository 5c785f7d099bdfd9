//! The flags of `localdost audit`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use localdost_domain::{DiveProfile, Severity};

use super::{Format, ModelArgs, Printing, named};

pub const AUDIT_STATUS: &str = "Exit status: 0 nothing critical or high is open, or the audit only \
    advises, 1 something is, 2 the command could not do its job, 3 the audit waits for an answer, \
    is blocked or is incomplete.";
const PROFILES: [&str; 5] = ["standard", "security", "ux", "architecture", "full"];

#[derive(Subcommand)]
pub enum AuditCommand {
    /// Find bugs with up to ten reviewers, and fix the critical and high ones
    #[command(after_help = AUDIT_STATUS)]
    Project(ProjectArgs),
    /// Judge the codebase through eleven lenses, and plan the work
    #[command(after_help = AUDIT_STATUS)]
    Tribunal(TribunalArgs),
    /// Look closely at one area of up to 50 files
    #[command(after_help = AUDIT_STATUS)]
    DeepDive(DeepDiveArgs),
    /// Put a change before the auditors that its paths call for, and correct it
    #[command(after_help = AUDIT_STATUS)]
    Board(BoardArgs),
    /// List audits, the newest first
    List(Printing),
    /// Print an audit, or one of its findings with its code
    Show {
        /// The audit's id, or its first characters
        id: String,
        /// A finding's id
        #[arg(conflicts_with = "format")]
        finding: Option<String>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Answer the question that an audit waits on, and go on
    #[command(after_help = AUDIT_STATUS)]
    Answer {
        id: String,
        /// One of the choices that `localdost audit show` lists
        choice: String,
        /// Advice for the next round of fixes
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        note: Option<String>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Draft an issue in the Inbox for each finding named
    File {
        id: String,
        #[arg(value_name = "FINDING", required_unless_present = "from")]
        findings: Vec<String>,
        /// Select each open finding of this severity or worse
        #[arg(long, value_name = "SEVERITY")]
        from: Option<Severity>,
        /// Also draft those that need a decision, as questions
        #[arg(long)]
        questions: bool,
        /// For a tribunal: write issue-commands.sh, and no drafts
        #[arg(long)]
        script: bool,
        #[command(flatten)]
        printing: Printing,
    },
    /// Mark a finding as a false alarm. Later audits of the clone show the mark
    NotARisk {
        id: String,
        finding: String,
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        #[arg(required_unless_present = "undo")]
        reason: Option<String>,
        /// Take the mark back
        #[arg(long, conflicts_with = "reason")]
        undo: bool,
    },
    /// Print the fixes that were kept, for `git apply`
    Patch { id: String },
    /// Put the fixes that were kept on a new branch of the clone
    Branch {
        id: String,
        /// [default: localdost/audit-ID]
        #[arg(long)]
        name: Option<String>,
    },
    /// Write and print a tribunal's counts. They hold nothing of the code, and are not sent
    Telemetry {
        id: String,
        /// A label of your own, to tell your runs apart
        #[arg(long)]
        tag: Option<String>,
    },
    /// Stop a running audit. It can be resumed
    Cancel { id: String },
    /// Delete an audit. Its drafts, and its files under --out, stay
    Delete { id: String },
}

/// What all four audits take.
#[derive(Args)]
pub struct AuditArgs {
    /// A clone, bare or not
    #[arg(default_value = ".")]
    pub repo: String,
    /// A file or a folder. A deep dive also takes a topic [default: the whole repo]
    #[arg(long, value_name = "PATH")]
    pub scope: Option<String>,
    /// The commit to audit [default: HEAD]
    #[arg(long, value_name = "REV")]
    pub head: Option<String>,
    /// Where the audit's files go [default: its folder in the data directory]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Go on with an audit that has stopped. Its model and its token limits can change
    #[arg(long, value_name = "RUN", conflicts_with_all = ["scope", "head", "out", "estimate"])]
    pub resume: Option<String>,
    /// Take the recommended choice of each question that has one. It never files anything
    #[arg(long)]
    pub yes: bool,
    /// Print what it would read and cost, and stop
    #[arg(long)]
    pub estimate: bool,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Print the audit's log to standard error
    #[arg(long)]
    pub verbose: bool,
    #[command(flatten)]
    pub model: ModelArgs,
    /// The most tokens for the whole audit. Raise it with --resume
    #[arg(long, value_name = "TOKENS", help_heading = "Model")]
    pub max_tokens: Option<u32>,
    /// The largest prompt, from 16 to 1024 [default: 160]
    #[arg(long, value_name = "KB", help_heading = "Model", conflicts_with = "resume")]
    pub max_prompt_kb: Option<u32>,
}

#[derive(Args)]
pub struct Concurrency {
    /// The most requests in flight, from 1 to 5 [default: 5]
    #[arg(long, value_name = "N", help_heading = "Model")]
    pub concurrency: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "Fixes")]
#[group(conflicts_with = "resume")]
pub struct FixArgs {
    /// Report only, and run none of the repo's code
    #[arg(long)]
    pub no_fix: bool,
    /// Let the tests that verify a fix use the network
    #[arg(long)]
    pub allow_network: bool,
    /// Where no sandbox works, run them without one and do not ask
    #[arg(long)]
    pub allow_unsandboxed: bool,
    /// The time limit of each test command [default: that of .localdost/review.yml, or 600]
    #[arg(long, value_name = "SECONDS")]
    pub test_timeout: Option<u32>,
}

#[derive(Args)]
pub struct ProjectArgs {
    /// Only the files of the last 5 commits
    #[arg(long, conflicts_with = "resume")]
    pub recent: bool,
    /// Only this reviewer, such as security
    #[arg(long, value_name = "NAME", conflicts_with = "resume")]
    pub domain: Option<String>,
    /// After this many rounds of fixes, going on is no longer recommended [default: 5]
    #[arg(long, value_name = "N", conflicts_with = "resume")]
    pub max_iterations: Option<u32>,
    #[command(flatten)]
    pub common: AuditArgs,
    #[command(flatten)]
    pub concurrency: Concurrency,
    #[command(flatten)]
    pub fixes: FixArgs,
}

#[derive(Args)]
pub struct TribunalArgs {
    /// Leave a lens out. Can be repeated
    #[arg(long = "skip-lens", value_name = "NAME")]
    pub skip_lenses: Vec<String>,
    #[command(flatten)]
    pub common: AuditArgs,
    /// The model for all lenses but appsec, architecture and reliability
    #[arg(long, value_name = "SPEC", help_heading = "Model")]
    pub lighter_model: Option<String>,
    #[command(flatten)]
    pub concurrency: Concurrency,
}

#[derive(Args)]
pub struct DeepDiveArgs {
    /// Which lanes explore [default: standard]
    #[arg(long, value_parser = named::<DiveProfile>(&PROFILES), conflicts_with = "resume")]
    pub profile: Option<DiveProfile>,
    /// The most explorers at once, from 1 to 8 [default: 6, or 8 for the full profile]
    #[arg(long, value_name = "N", conflicts_with = "resume")]
    pub max_explorers: Option<u32>,
    /// Fetch the default branch into a scratch clone, and audit that
    #[arg(long, conflicts_with_all = ["resume", "head"])]
    pub update_main: bool,
    /// Do not ask about uncommitted changes. They are not audited
    #[arg(long, conflicts_with = "resume")]
    pub allow_dirty: bool,
    #[command(flatten)]
    pub common: AuditArgs,
}

#[derive(Args)]
pub struct BoardArgs {
    /// What the change goes into [default: the default branch]
    #[arg(long, value_name = "REV", conflicts_with = "resume")]
    pub base: Option<String>,
    /// Add the production sweep, with effort and a roadmap
    #[arg(long, conflicts_with = "resume")]
    pub production: bool,
    #[command(flatten)]
    pub common: AuditArgs,
    #[command(flatten)]
    pub concurrency: Concurrency,
    #[command(flatten)]
    pub fixes: FixArgs,
}
