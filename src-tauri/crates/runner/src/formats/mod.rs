//! Reads the reports that test tools write. Nothing here touches a file or starts a program.

pub mod assertion;
pub mod ci_log;
pub mod coverage;
pub mod junit;
pub mod tap;
mod xml;

use std::{borrow::Cow, sync::LazyLock};

use encoding_rs::UTF_8;
use regex::Regex;

use crate::{Failure, Fault};

/// In bytes. What a test prints beyond it is dropped as it is read.
const LONGEST_TEXT: usize = 16_000;

/// UTF-8, unless a byte order mark says otherwise.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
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
        Self { fault, message, detail, expected, actual }
    }
}
