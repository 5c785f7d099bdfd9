//! Reads the reports that test tools write. Nothing here touches a file or starts a program.

pub mod assertion;
pub mod ci_log;
pub mod coverage;
mod dotnet;
mod junit;
mod repo_files;
pub mod results;
pub mod tap;
pub mod totals;
mod xml;

use std::sync::LazyLock;

use regex::Regex;

pub use self::repo_files::RepoFiles;
use crate::{Failure, Fault};

/// In bytes. What a test prints beyond it is dropped as it is read.
const LONGEST_TEXT: usize = 16_000;

/// Surefire groups thousands with a comma, and some locales put one for the decimal point.
fn milliseconds(seconds: &str) -> Option<f64> {
    let seconds = seconds.trim().replace(',', if seconds.contains('.') { "" } else { "." });
    Some(seconds.parse::<f64>().ok()? * 1000.0).filter(|ms| ms.is_finite() && *ms >= 0.0)
}

/// Appends as much of `piece` as there is room for.
pub(crate) fn append(text: &mut String, piece: &str) {
    let room = LONGEST_TEXT.saturating_sub(text.len());
    text.push_str(&piece[..piece.floor_char_boundary(room)]);
}

/// Without colours, and with no control character but line ends and tabs.
fn printable(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    crate::output::plain(&text).replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")
}

/// Whether a stack trace is that of an exception other than an assertion's.
fn is_thrown(trace: &str) -> bool {
    static THROWN: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"[\w.$\\]*\w(?:Error|Exception)";
        Regex::new(&format!(r"(?m)^\s*(?:cause: )?({name})\b")).expect("a valid pattern")
    });
    THROWN.captures(trace).is_some_and(|it| !it[1].contains("Assert"))
}

impl Failure {
    /// An assertion gets its two values, where its text tells them.
    pub(crate) fn from_text(fault: Fault, message: &str, detail: &str) -> Self {
        let (message, detail) = (printable(message), printable(detail));
        let values = (fault == Fault::Assertion)
            .then(|| assertion::values(&message).or_else(|| assertion::values(&detail)));
        let (expected, actual) = values.flatten().unzip();
        let (message, detail) = (message.trim().to_owned(), detail.trim().to_owned());
        Self { fault, message, detail, expected, actual, ..Self::default() }
    }
}
