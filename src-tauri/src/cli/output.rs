//! Everything that the command prints.

use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use localdost_domain::{Error, Result, Run};
use localdost_report::terminal_safe;

use crate::args::Format;

const WIDEST_TEXT: usize = 100;

pub fn print_run(run: &Run, format: Format) -> Result<()> {
    match format {
        Format::Text => print(&localdost_report::terminal(run, width())),
        Format::Markdown => print(&run.report.comment),
        Format::Json => print_json(run),
        Format::Sarif => print_json(&localdost_report::sarif(run)),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(|error| {
        Error::system(format!("The result could not be encoded: {error}."), "Please report this.")
    })?;
    print(&json)
}

/// Colours are dropped when the output is no terminal, or `NO_COLOR` is set.
pub fn print(text: &str) -> Result<()> {
    match writeln!(anstream::stdout(), "{}", text.trim_end()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::system(
            format!("The result could not be written: {error}."),
            "Check where standard output goes. `localdost run list` shows what was stored.",
        )),
        _ => Ok(()),
    }
}

pub fn print_error(error: &Error) {
    let red = Style::new().bold().fg_color(Some(AnsiColor::Red.into()));
    let (message, hint) = (terminal_safe(&error.message), terminal_safe(&error.hint));
    anstream::eprintln!("{red}error:{red:#} {message}\n{hint}");
}

pub fn print_log_line(line: &str) {
    // The review goes on when nobody reads its log.
    let _ = writeln!(anstream::stderr(), "{}", terminal_safe(line));
}

fn width() -> usize {
    let columns = console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    columns.unwrap_or(WIDEST_TEXT).min(WIDEST_TEXT)
}
