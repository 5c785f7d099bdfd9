//! A command to run in a workspace, and how it ended.

use std::{path::PathBuf, sync::LazyLock, time::Duration};

use localdost_domain::words::shorten;
use regex::Regex;

use crate::{Failure, Fault, Result, Stop};

const LONGEST_DETAIL: usize = 8_000;

/// What `with_app.sh` says and returns.
pub(crate) const APP_NOT_READY: (&str, i32) = ("localdost: the app is not ready", 97);

#[derive(Debug, Clone)]
pub struct Command {
    /// The program, by path or by a name on the workspace's `PATH`, then its arguments.
    pub words: Vec<String>,
    /// From the checkout's root.
    pub folder: String,
    pub env: Vec<(String, String)>,
    pub access: Access,
    /// Default: the workspace's.
    pub timeout: Option<Duration>,
    /// Whether the app of the `tests:` block runs beside it.
    pub needs_app: bool,
}

#[derive(Debug, Clone)]
pub enum Access {
    /// No network, whatever the user allows: for build scripts.
    Offline,
    /// The network only if the user allows it.
    Tests,
    /// The network and the user's registry settings. It must run none of the repo's code, nor
    /// that of a package.
    Download(Download),
}

/// What a package manager gets beyond the user's proxy and certificate settings.
#[derive(Debug, Clone, Default)]
pub struct Download {
    /// Settings files and folders that it may read. Those that do not exist are left out.
    pub readable: Vec<PathBuf>,
    /// Its store of downloads.
    pub writable: Vec<PathBuf>,
}

impl Command {
    pub fn new<S: Into<String>>(words: impl IntoIterator<Item = S>) -> Self {
        Self {
            words: words.into_iter().map(Into::into).collect(),
            folder: String::new(),
            env: Vec::new(),
            access: Access::Offline,
            timeout: None,
            needs_app: false,
        }
    }

    /// For a command line that the repo wrote. Put nothing else into `script` unquoted.
    pub fn shell(script: &str) -> Self {
        Self::new(["/bin/sh", "-c", script])
    }

    pub fn args<S: Into<String>>(mut self, words: impl IntoIterator<Item = S>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn folder(self, folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..self }
    }

    pub fn env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    pub fn with_app(self) -> Self {
        Self { needs_app: true, ..self }
    }
}

pub enum Line<'a> {
    /// From standard output or standard error, without colours.
    Output(&'a str),
    /// Appended to the file that `LOCALDOST_EVENTS` names.
    Event(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// A signal counts as 128 plus its number.
    Exited(i32),
    TimedOut(Duration),
    OutOfMemory {
        limit_mb: u32,
    },
    TooMuchOutput,
    /// The app of the `tests:` block stopped, or never answered.
    AppNotReady,
}

#[derive(Debug, Clone)]
pub struct Finished {
    pub ending: Ending,
    /// Standard output and error together. The middle of a long one is left out.
    pub output: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// `what` opens a sentence, such as `npm ci`.
    pub fn or_stop(self, what: &str) -> Result<Self> {
        if self.succeeded() { Ok(self) } else { Err(Stop::NotRun(self.explain(what))) }
    }

    /// Whole sentences on how it ended.
    pub fn explain(&self, what: &str) -> String {
        match self.ending {
            Ending::Exited(status) => match self.telling_line() {
                Some(line) => format!("{what} stopped with status {status}: {line}."),
                None => format!("{what} stopped with status {status}, and printed nothing."),
            },
            Ending::TimedOut(limit) => format!(
                "{what} did not end in {} seconds. If it needs longer, raise the timeout in the \
                 tests block of .localdost/review.yml (--test-timeout).",
                limit.as_secs()
            ),
            Ending::OutOfMemory { limit_mb } => format!(
                "{what} used more than {limit_mb} MB of memory. If it needs more, raise the \
                 memory limit (--test-memory)."
            ),
            Ending::TooMuchOutput => format!("{what} printed too much, so it was stopped."),
            Ending::AppNotReady => match self.telling_line().filter(|it| it != APP_NOT_READY.0) {
                Some(line) => format!("The app did not start: {line}."),
                None => "The app did not become ready. The log has its output.".into(),
            },
        }
    }

    /// A failed command as one failed test, with the end of its output.
    pub fn as_failure(&self, what: &str) -> Failure {
        static FAILED_TEST: LazyLock<Regex> = LazyLock::new(|| {
            let count =
                r"\b[1-9]\d* (tests? )?(failed|failing|failures?)\b|\b(failures|failed)[:=] *[1-9]";
            let assertion = r"Assertion ?(Error|failed)|FAILED \(errors=|^\W*(not ok|FAIL(ED)?)\b";
            Regex::new(&format!("(?m)(?i:{count})|{assertion}")).expect("a valid pattern")
        });
        let start = self.output.len().saturating_sub(LONGEST_DETAIL);
        Failure {
            fault: if FAILED_TEST.is_match(&self.output) { Fault::Error } else { Fault::Command },
            message: self.explain(what),
            detail: self.output[self.output.ceil_char_boundary(start)..].to_owned(),
            ..Failure::default()
        }
    }

    /// The line of the output that most likely names the cause.
    pub fn telling_line(&self) -> Option<String> {
        shorten_line(crate::output::telling_line(&self.output)?).into()
    }
}

fn shorten_line(line: &str) -> String {
    shorten(line.trim().trim_end_matches(['.', ':']), 240)
}
