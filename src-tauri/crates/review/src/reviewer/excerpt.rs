//! A file's changed lines among the code that a reader needs around them.

use std::{collections::BTreeSet, ops::RangeInclusive};

use localdost_domain::{DiffLine, FileStatus, Side};
use localdost_model::quote;

use crate::edits::EditedFile;

const LONGEST_WHOLE_FILE: usize = 250;
/// For tests, docs and settings.
const LONGEST_WHOLE_OTHER_FILE: usize = 100;
const LONGEST_WHOLE_FUNCTION: u32 = 300;
const WIDEST_FILLED_GAP: u32 = 4;
const MOST_IMPORT_LINES: usize = 40;
const REACH: u32 = 25;
/// In tests, docs and settings.
const SHORT_REACH: u32 = 8;

/// Some of one file's lines, in order.
#[derive(Clone)]
pub(super) struct Excerpt {
    /// Its index in the change.
    pub file: usize,
    pub lines: Vec<DiffLine>,
}

impl Excerpt {
    pub fn narrow(index: usize, file: &EditedFile<'_>) -> Self {
        Self::with(index, file, BTreeSet::new())
    }

    pub fn wide(index: usize, file: &EditedFile<'_>) -> Self {
        Self::with(index, file, surroundings(file))
    }

    fn with(index: usize, file: &EditedFile<'_>, mut wanted: BTreeSet<u32>) -> Self {
        let unchanged = |number: u32| {
            let text = file.new.line(number)?.text.to_owned();
            Some(DiffLine { old: Some(number), new: Some(number), text })
        };
        let mut lines = Vec::new();
        for hunk in &file.change.hunks {
            let mut own = hunk.lines.iter().filter_map(|line| line.new);
            let first = own.next().unwrap_or(hunk.new_start.saturating_add(1));
            let after = wanted.split_off(&own.next_back().unwrap_or(first).saturating_add(1));
            lines.extend(wanted.range(..first).copied().filter_map(unchanged));
            lines.extend(hunk.lines.iter().cloned());
            wanted = after;
        }
        lines.extend(wanted.into_iter().filter_map(unchanged));
        Self { file: index, lines }
    }

    pub fn changed(&self) -> impl Iterator<Item = (Side, u32)> + Clone {
        self.lines.iter().filter_map(DiffLine::changed)
    }

    pub fn shows(&self, head_line: u32) -> bool {
        self.lines.iter().any(|line| line.new == Some(head_line))
    }

    /// Whether it has the changed line with enough on both sides to judge it.
    pub fn surrounds(&self, place: (Side, u32)) -> bool {
        let at = self.lines.iter().position(|line| line.changed() == Some(place));
        let has_start = self.lines.first().is_some_and(|it| it.new == Some(1) || it.old == Some(1));
        at.is_some_and(|at| {
            (has_start || at >= REACH as usize)
                && (self.lines.len() <= LONGEST_WHOLE_FILE && has_start
                    || at + (REACH as usize) < self.lines.len())
        })
    }

    /// The lines nearest to a changed one, within `room` bytes.
    pub fn around(&self, place: (Side, u32), room: usize) -> Self {
        let at = self.lines.iter().position(|it| it.changed() == Some(place)).unwrap_or(0);
        let mut nearest: Vec<usize> = (0..self.lines.len()).collect();
        nearest.sort_by_key(|index| index.abs_diff(at));
        let mut used = 0;
        let fits = |index: &usize| {
            used += row(&self.lines[*index]).len();
            used <= room || *index == at
        };
        let kept: BTreeSet<usize> = nearest.into_iter().take_while(fits).collect();
        Self { file: self.file, lines: kept.iter().map(|it| self.lines[*it].clone()).collect() }
    }

    /// In pieces of at most `room` bytes. A changed line too long for any piece is left out.
    pub fn cut(self, room: usize) -> Vec<Self> {
        let mut pieces = Vec::new();
        let (mut lines, mut used) = (Vec::new(), 0);
        for line in self.lines {
            let size = row(&line).len() + GAP.len();
            if size > room {
                continue;
            }
            if used + size > room {
                pieces.push(Self { file: self.file, lines: std::mem::take(&mut lines) });
                used = 0;
            }
            used += size;
            lines.push(line);
        }
        pieces.push(Self { file: self.file, lines });
        pieces.retain(|piece| piece.changed().next().is_some());
        pieces
    }

    pub fn render(&self, files: &[EditedFile<'_>]) -> String {
        let mut text = heading(&files[self.file]);
        let mut next = 1;
        for line in &self.lines {
            if let Some(number) = line.new {
                text += if number == next { "" } else { GAP };
                next = number.saturating_add(1);
            }
            text += &row(line);
        }
        text + "\n"
    }
}

const GAP: &str = "...\n";

pub(super) fn heading(file: &EditedFile<'_>) -> String {
    format!("## {}{}\n", quote::name(file.path()), fate(file))
}

pub(super) fn fate(file: &EditedFile<'_>) -> String {
    let from = quote::name(file.change.stat.base_path());
    match file.change.stat.status {
        FileStatus::Added => " (new)".to_owned(),
        FileStatus::Deleted => " (deleted)".to_owned(),
        FileStatus::Renamed => format!(" (was {from})"),
        FileStatus::Copied => format!(" (copy of {from})"),
        FileStatus::Modified => String::new(),
    }
}

fn row(line: &DiffLine) -> String {
    match line.changed() {
        Some((Side::New, number)) => format!("+{number}| {}\n", quote::visible(&line.text)),
        Some((Side::Old, number)) => format!("-{number}| {}\n", quote::visible(&line.text)),
        None => quote::unchanged_line(line.new.unwrap_or_default(), &line.text),
    }
}

/// Head lines: all of a short file, or else the imports and each function that changed.
fn surroundings(file: &EditedFile<'_>) -> BTreeSet<u32> {
    if super::tools::is_for_secrets(file.path()) {
        return BTreeSet::new();
    }
    let is_product = file.class.is_product_code();
    let longest = if is_product { LONGEST_WHOLE_FILE } else { LONGEST_WHOLE_OTHER_FILE };
    if file.new.all_lines().nth(longest).is_none() {
        return file.new.all_lines().map(|line| line.number).collect();
    }
    let facts = &file.new.facts;
    let imports =
        facts.imports.iter().filter(|it| is_product && facts.symbol_at(it.line).is_none());
    let mut wanted: BTreeSet<u32> = imports.map(|it| it.line).take(MOST_IMPORT_LINES).collect();
    for hunk in &file.change.hunks {
        let mut at = hunk.new_start;
        let mut places = BTreeSet::new();
        for line in &hunk.lines {
            at = line.new.unwrap_or(at);
            places.extend(line.changed().map(|_| at));
        }
        let mut covered = 0;
        for place in places {
            if place > covered {
                let [start, near] = context_of(file, place);
                covered = near.end().saturating_sub(SHORT_REACH);
                wanted.extend(start.chain(near));
            }
        }
    }
    let gaps =
        wanted.iter().zip(wanted.iter().skip(1)).filter(|(a, b)| *b - *a <= WIDEST_FILLED_GAP + 1);
    let filled: Vec<u32> = gaps.flat_map(|(a, b)| *a..*b).collect();
    wanted.extend(filled);
    wanted
}

/// How the function opens, and the lines near `line`.
fn context_of(file: &EditedFile<'_>, line: u32) -> [RangeInclusive<u32>; 2] {
    let facts = &file.new.facts;
    let near = |reach: u32| line.saturating_sub(reach)..=line.saturating_add(reach);
    // The outermost function, so that a callback comes with what it closes over.
    let functions = facts.symbols.iter().filter(|it| it.kind.is_callable());
    let spans = (functions.map(|it| (it.start_line, it.end_line)))
        .chain(facts.tests.iter().map(|it| (it.start_line, it.end_line)))
        .filter(|(first, last)| (first..=last).contains(&&line));
    let whole = spans.clone().filter(|(first, last)| last - first <= LONGEST_WHOLE_FUNCTION).min();
    let opening = spans.min().map_or(line..=line, |(first, _)| first..=first + 4);
    match whole {
        // With the comment above it.
        Some((first, last)) => [opening, first.saturating_sub(SHORT_REACH)..=last],
        None if file.class.is_product_code() => [opening, near(REACH)],
        None => [opening, near(SHORT_REACH)],
    }
}
