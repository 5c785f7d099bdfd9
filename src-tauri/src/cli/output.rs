//! Everything that the command prints. All of it is masked on its way out.

use std::io::{self, ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use localdost_domain::{Audit, AuditFinding, Error, Result, Run};
use localdost_report::{
    audit::{audit_markdown, audit_sarif},
    terminal_safe,
};
use localdost_secrets::{Masked, mask, mask_json};

use crate::args::{Format, ListFormat, Printing};

const WIDEST_TEXT: usize = 100;

pub fn print_run(run: &Run, format: Format) -> Result<()> {
    match format {
        Format::Text => print(&localdost_report::terminal(run, width())),
        Format::Markdown => print(&run.report.comment),
        Format::Json => print_json(run),
        Format::Sarif => print_json(&localdost_report::sarif(run)),
    }
}

pub fn print_audit(audit: &Audit, format: Format) -> Result<()> {
    match format {
        Format::Text => print(&localdost_report::audit_terminal(audit, width())),
        Format::Markdown => print_file(&audit_markdown(audit)),
        Format::Json => print_json(audit),
        Format::Sarif => print_json(&audit_sarif(audit)),
    }
}

pub fn print_finding(finding: &AuditFinding) -> Result<()> {
    print(&localdost_report::finding_terminal(finding, width()))
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_masked(&mask_json(value)?.pretty())
}

impl Printing {
    pub fn print(self, value: &impl serde::Serialize, text: impl FnOnce() -> String) -> Result<()> {
        match self.format {
            ListFormat::Json => print_json(value),
            ListFormat::Text => print(&text()),
        }
    }
}

/// Rows with their cells lined up, each made safe for a terminal.
pub fn columns<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| terminal_safe(&cell))).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> =
        (0..N - 1).map(|column| width(column).unwrap_or(0).min(WIDEST_TEXT)).collect();
    let line = |row: &[String; N]| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        (padded.collect::<String>() + &row[N - 1]).trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn section(heading: &str, rows: &str) -> String {
    let style = Style::new().bold().underline();
    format!("{style}{heading}{style:#}\n  {}", rows.replace('\n', "\n  "))
}

pub fn safe_lines(text: &str) -> String {
    text.trim_end().lines().map(terminal_safe).collect::<Vec<_>>().join("\n")
}

/// Byte for byte, unless it goes to a terminal.
pub fn print_file(text: &str) -> Result<()> {
    print_masked_file(&mask(text))
}

pub fn print_masked_file(text: &Masked<String>) -> Result<()> {
    let mut stdout = io::stdout();
    if stdout.is_terminal() {
        return print_line(&safe_lines(text));
    }
    written(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

pub fn print(text: &str) -> Result<()> {
    print_masked(&mask(text))
}

pub fn print_masked(text: &Masked<String>) -> Result<()> {
    print_line(text)
}

/// Colours are dropped when the output is no terminal, or `NO_COLOR` is set.
fn print_line(text: &str) -> Result<()> {
    written(writeln!(anstream::stdout(), "{}", text.trim_end()))
}

fn written(result: io::Result<()>) -> Result<()> {
    match result {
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
    let (message, hint) = (terminal_safe(&mask(&error.message)), terminal_safe(&mask(&error.hint)));
    anstream::eprintln!("{red}error:{red:#} {message}\n{hint}");
}

pub fn print_log_line(line: &str) {
    // The review goes on when nobody reads its log.
    let _ = writeln!(anstream::stderr(), "{}", terminal_safe(&mask(line)));
}

fn width() -> usize {
    let columns = console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    columns.unwrap_or(WIDEST_TEXT).min(WIDEST_TEXT)
}
