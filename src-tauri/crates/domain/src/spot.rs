//! One place in the code, told by what stands there and around it, and not by a line number.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{DiffLine, Hunk, Side, steady_id};

/// Edits that lie further apart on one base are different edits.
const WIDEST_GAP: u32 = 2;
/// Git cuts a hunk's heading soon after this.
const LONGEST_SCOPE: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Spot {
    /// A renamed file has the path that it has on the base.
    pub path: String,
    /// `None` for the whole file.
    pub line: Option<SpotLine>,
}

/// Each text is kept as a hash, without its layout.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct SpotLine {
    pub code: String,
    /// The nearest lines that say something.
    pub before: Option<String>,
    pub after: Option<String>,
    /// Set for a line of a diff.
    pub edit: Option<SpotEdit>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct SpotEdit {
    /// The opening of the outermost declaration around it.
    pub scope: String,
    /// The line of the base that it replaces.
    pub replaced: Option<String>,
    /// The lines of the base that its run of changed lines lies between.
    pub base_lines: (u32, u32),
}

impl Spot {
    pub fn file(path: &str) -> Self {
        Self { path: path.to_owned(), line: None }
    }

    /// A line of code that is shown with its neighbours, as an audit's finding is.
    pub fn in_excerpt(path: &str, excerpt: &[DiffLine], line: u32) -> Self {
        let index = excerpt.iter().position(|shown| shown.new == Some(line));
        Self { path: path.to_owned(), line: index.map(|at| SpotLine::at(excerpt, at, Side::New)) }
    }

    pub fn in_diff(path: &str, hunks: &[Hunk], side: Side, line: u32) -> Self {
        let in_hunk = |hunk: &Hunk| {
            let index = hunk.lines.iter().position(|shown| shown.number(side) == Some(line))?;
            let edit = Some(SpotEdit::at(hunk, index, side));
            Some(SpotLine { edit, ..SpotLine::at(&hunk.lines, index, side) })
        };
        Self { path: path.to_owned(), line: hunks.iter().find_map(in_hunk) }
    }

    pub fn has_code_of(&self, other: &Self) -> bool {
        let codes = [self, other].map(|spot| spot.line.as_ref().map(|line| &line.code));
        self.path == other.path && codes[0] == codes[1]
    }

    /// Whether the two are one line of one declaration, in whichever file.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let (Some(one), Some(other)) = (&self.line, &other.line) else { return false };
        one.code == other.code && one.scope() == other.scope()
    }

    /// Whether `now` may be this line after an edit. It asks less than a mark needs to carry over.
    pub fn may_have_become(&self, now: &Self, same_base: bool) -> bool {
        if self.path != now.path {
            return false;
        }
        let (Some(old), Some(new)) = (&self.line, &now.line) else { return true };
        let is_far = match (&old.edit, &new.edit) {
            (Some(old), Some(new)) => same_base && !old.is_near(new),
            _ => false,
        };
        let is_alike = old.code == new.code || old.scope() == new.scope();
        (is_alike && !is_far) || old.likeness(new, false, same_base).is_some()
    }

    /// How many of the line and its two neighbours are as they were. `None` for another place.
    pub(crate) fn likeness(&self, now: &Self, same_id: bool, same_base: bool) -> Option<usize> {
        if self.path != now.path {
            return None;
        }
        match (&self.line, &now.line) {
            (Some(old), Some(new)) => old.likeness(new, same_id, same_base),
            _ => same_id.then_some(0),
        }
    }
}

impl SpotLine {
    fn at(lines: &[DiffLine], index: usize, side: Side) -> Self {
        let is_telling = |line: &&DiffLine| {
            line.number(side).is_some() && line.text.contains(char::is_alphanumeric)
        };
        Self {
            code: hash(&lines[index].text),
            before: lines[..index].iter().rfind(is_telling).map(|line| hash(&line.text)),
            after: lines[index + 1..].iter().find(is_telling).map(|line| hash(&line.text)),
            edit: None,
        }
    }

    fn scope(&self) -> Option<&str> {
        self.edit.as_ref().map(|edit| edit.scope.as_str())
    }

    fn likeness(&self, now: &Self, same_id: bool, same_base: bool) -> Option<usize> {
        let neighbours =
            usize::from(self.before == now.before) + usize::from(self.after == now.after);
        let equal_lines = usize::from(self.code == now.code) + neighbours;
        let (Some(old), Some(new)) = (&self.edit, &now.edit) else {
            // Outside a diff, only its neighbours tell a line from its twin.
            return (equal_lines == 3).then_some(equal_lines);
        };
        let replaces_same_line = old.replaced.is_some() && old.replaced == new.replaced;
        let is_near = old.is_near(new);
        let is_same_place = if same_base && replaces_same_line && old.overlaps(new) {
            true
        } else if old.scope != new.scope {
            false
        } else if same_base && !is_near {
            equal_lines == 3
        } else {
            same_id || equal_lines + usize::from(replaces_same_line) >= 2
        };
        is_same_place.then_some(equal_lines)
    }
}

impl SpotEdit {
    fn at(hunk: &Hunk, index: usize, side: Side) -> Self {
        let run = changed_run(hunk, index);
        let removed = hunk.lines[run.clone()].iter().filter(|line| line.new.is_none()).count();
        let line_before = hunk.lines[..run.start].last().and_then(|line| line.old);
        let first = line_before.unwrap_or(hunk.old_start.saturating_sub(1));
        Self {
            scope: scope(hunk, index, side),
            replaced: replaced_line(hunk, index, side).map(|line| hash(&line.text)),
            base_lines: (first, first + removed as u32 + 1),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.base_lines.0 < other.base_lines.1 && other.base_lines.0 < self.base_lines.1
    }

    fn is_near(&self, other: &Self) -> bool {
        self.base_lines.0 < other.base_lines.1 + WIDEST_GAP
            && other.base_lines.0 < self.base_lines.1 + WIDEST_GAP
    }
}

/// The changed lines around this one, up to the context on each side.
fn changed_run(hunk: &Hunk, index: usize) -> Range<usize> {
    let lines = &hunk.lines;
    let is_context = |line: &DiffLine| line.changed().is_none();
    let start = lines[..index].iter().rposition(is_context).map_or(0, |at| at + 1);
    let end = lines[index..].iter().position(is_context).map_or(lines.len(), |at| index + at);
    start..end
}

/// An added line stands for the removed line of the same rank in its run.
fn replaced_line(hunk: &Hunk, index: usize, side: Side) -> Option<&DiffLine> {
    hunk.lines[index].changed()?;
    let run = changed_run(hunk, index);
    let rank =
        hunk.lines[run.start..index].iter().filter(|line| line.number(side).is_some()).count();
    hunk.lines[run].iter().filter(|line| line.new.is_none()).nth(rank)
}

/// As git chooses a hunk's heading: the nearest line above that opens with a name. It is taken as
/// the base has it, and without its parameters or its value, so that no edit to it matters.
fn scope(hunk: &Hunk, index: usize, side: Side) -> String {
    let declares = |line: &DiffLine| {
        line.text.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first))
    };
    let in_hunk =
        hunk.lines[..=index].iter().rposition(|line| line.number(side).is_some() && declares(line));
    let declaration = in_hunk.map_or(&hunk.heading, |at| {
        let on_base = replaced_line(hunk, at, side).filter(|line| declares(line));
        &on_base.unwrap_or(&hunk.lines[at]).text
    });
    let opening = declaration.chars().take(LONGEST_SCOPE).take_while(|c| !",)={".contains(*c));
    hash(&opening.collect::<String>())
}

/// A formatter changes spaces, separators and quotes.
fn hash(code: &str) -> String {
    let is_layout = |c: &char| c.is_whitespace() || ";,'\"".contains(*c);
    steady_id("line", &[&code.chars().filter(|c| !is_layout(c)).collect::<String>()])
}
