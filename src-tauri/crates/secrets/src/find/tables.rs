//! Values that are secret because of the column that they stand in: in CSV, Gherkin or Markdown.

use std::ops::Range;

use super::{
    Format, QUOTES,
    names::{self, Kind, LONGEST_NAME},
    range_of,
    values::{is_odd_secret, is_secret},
};

/// Each remembered value costs memory, so the rows of a huge export are not all read.
pub(super) const MOST_ROWS: usize = 2_000;
const LONGEST_HEADER: usize = 4_096;
const LONGEST_ROW: usize = 65_536;

pub(super) struct Scanned {
    pub secrets: Vec<Range<usize>>,
    /// No other table starts before this offset.
    pub end: usize,
}

/// Reads the table whose header is the line at `offset`, if that line is one.
pub(super) fn below(text: &str, offset: usize, format: Format) -> Scanned {
    let start = text[..offset].rfind('\n').map_or(0, |line_end| line_end + 1);
    let mut lines = text[start..].lines();
    let header = lines.next().unwrap_or_default();
    let mut scanned = Scanned { secrets: Vec::new(), end: start + header.len() };
    let is_data_file = format == Format::Table && start == 0;
    let Some(separator) = separator_of(header, is_data_file, format) else { return scanned };
    let titles = cells(header, separator);
    if let Some(secret) = value_beside_its_name(&titles) {
        scanned.secrets.push(range_of(text, secret));
        return scanned;
    }
    let kinds: Vec<Option<Kind>> = titles.iter().map(|title| kind_of_column(title)).collect();
    if kinds.iter().all(Option::is_none) {
        return scanned;
    }
    // Outside a data file, a cell may as well hold a word such as `wrong` or `optional`.
    let holds_secret = if is_data_file { is_secret } else { is_odd_secret };
    for line in lines.take(MOST_ROWS) {
        let row = cells(line, separator);
        if !is_data_file && row.len() != titles.len() {
            break;
        }
        scanned.end = range_of(text, line).end;
        for (cell, kind) in row.into_iter().zip(&kinds) {
            if kind.is_some_and(|kind| holds_secret(cell, kind)) {
                scanned.secrets.push(range_of(text, cell));
            }
        }
    }
    scanned
}

fn separator_of(header: &str, is_data_file: bool, format: Format) -> Option<char> {
    if header.len() > LONGEST_HEADER || format == Format::Translations {
        return None;
    }
    if header.trim_start().starts_with('|') {
        return Some('|');
    }
    let separator = ['\t', ';', ',', '|'].into_iter().find(|mark| header.contains(*mark));
    if is_data_file {
        return separator.or(Some(','));
    }
    if format != Format::Unknown {
        return None;
    }
    // A sentence has commas too, but with a space behind each.
    separator.filter(|mark| {
        let mut titles = header.split(*mark);
        titles.all(|title| is_title(title) && (*mark == '|' || !title.contains(' ')))
    })
}

/// Without their padding and their quotes.
fn cells(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_cell = |character: char| {
        is_quoted ^= character == '"' && separator != '|';
        character == separator && !is_quoted
    };
    let line = line.trim_start_matches('\u{feff}');
    let line = line.trim_start_matches(' ').strip_prefix('|').unwrap_or(line);
    let line = line.trim_end_matches(' ').strip_suffix('|').unwrap_or(line);
    let line = &line[..line.floor_char_boundary(LONGEST_ROW)];
    line.split(ends_cell).map(|cell| without_bold(cell.trim()).trim_matches(QUOTES)).collect()
}

fn without_bold(cell: &str) -> &str {
    cell.strip_prefix("**").and_then(|rest| rest.strip_suffix("**")).unwrap_or(cell)
}

/// `| password | value |`
fn value_beside_its_name<'a>(row: &[&'a str]) -> Option<&'a str> {
    let [name, value] = row else { return None };
    let is_other_title = is_title(value) && value.matches(char::is_numeric).count() < 2;
    (!is_other_title && is_odd_secret(value, kind_of_column(name)?)).then_some(value)
}

pub(super) fn kind_of_column(title: &str) -> Option<Kind> {
    if is_title(title) { names::kind_of(title) } else { None }
}

fn is_title(cell: &str) -> bool {
    let is_in_title = |character: char| character.is_alphanumeric() || " _-".contains(character);
    !cell.is_empty() && cell.len() <= LONGEST_NAME && cell.chars().all(is_in_title)
}

/// Each line of PostgreSQL's password file is `host:port:database:user:password`.
pub(super) fn pgpass_passwords(text: &str) -> Vec<Range<usize>> {
    let entries = text.lines().filter(|line| !line.starts_with('#')).take(MOST_ROWS);
    let passwords = entries.filter_map(|line| line.splitn(5, ':').nth(4));
    let secrets = passwords.filter(|password| is_secret(password, Kind::Password));
    secrets.map(|secret| range_of(text, secret)).collect()
}
