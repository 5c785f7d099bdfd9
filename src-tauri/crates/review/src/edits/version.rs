//! One side of a changed file: its lines, each with and without comments and strings.

use std::{
    collections::HashMap,
    ops::{Range, RangeInclusive},
    sync::OnceLock,
};

use localdost_codemap::FileFacts;
use localdost_domain::{Hunk, Side, steady_id};

use super::{
    lexer::{Mark, mark},
    syntax::Syntax,
};

use crate::pattern::identifiers;

/// Past this a line is data or minified code, which every rule would read again to no use.
const MOST_LINE_BYTES: usize = 4000;

/// A line's number and its bytes. They are 32-bit, as a file may have millions of lines.
type Entry = (u32, Range<u32>);

#[derive(Default)]
pub(crate) struct Version {
    text: String,
    marks: Vec<Mark>,
    /// These two have the same offsets as `text`.
    code: String,
    uncommented: String,
    /// In order. A saved patch has gaps between its hunks.
    lines: Vec<Entry>,
    /// Whether every line of the file is here.
    pub whole: bool,
    pub facts: FileFacts,
    /// The line on which each name first gets a value.
    assignments: OnceLock<HashMap<String, u32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: u32,
    pub text: &'a str,
    /// With comments and the insides of strings blanked.
    pub code: &'a str,
    /// With comments blanked.
    pub uncommented: &'a str,
    pub marks: &'a [Mark],
}

impl Version {
    pub(super) fn of_file(text: &str, syntax: Syntax) -> Self {
        let mut version = Self { whole: true, ..Self::default() };
        version.append(1, text, syntax, false);
        version
    }

    pub(super) fn of_hunks(hunks: &[Hunk], side: Side, syntax: Syntax) -> Self {
        let mut version = Self::default();
        for hunk in hunks {
            let lines = || hunk.lines.iter().filter(|line| line.number(side).is_some());
            let Some(first) = lines().next().and_then(|line| line.number(side)) else { continue };
            let text: String = lines().flat_map(|line| [&line.text, "\n"]).collect();
            version.append(first, &text, syntax, first > 1);
        }
        version.lines.sort_by_key(|(number, _)| *number);
        version
    }

    fn append(&mut self, first: u32, text: &str, syntax: Syntax, fragment: bool) {
        let (text, marks) = &cut_long_lines(text, &mark(text, syntax, fragment));
        let mut start = self.text.len();
        for (number, line) in (first..u32::MAX).zip(text.split_inclusive('\n')) {
            let end = start + line.trim_end_matches('\n').len();
            self.lines.push((number, start as u32..end as u32));
            start += line.len();
        }
        self.code += &blank(text, marks, |mark| matches!(mark, Mark::Text | Mark::Comment));
        self.uncommented += &blank(text, marks, |mark| mark == Mark::Comment);
        self.text += text;
        self.marks.extend(marks);
    }

    fn view(&self, (number, range): &Entry) -> Line<'_> {
        let range = range.start as usize..range.end as usize;
        Line {
            number: *number,
            text: &self.text[range.clone()],
            code: &self.code[range.clone()],
            uncommented: &self.uncommented[range.clone()],
            marks: &self.marks[range.clone()],
        }
    }

    pub(crate) fn line(&self, number: u32) -> Option<Line<'_>> {
        // In a whole file, a line is found by its number alone.
        match self.lines.get((number as usize).wrapping_sub(1)) {
            Some(entry) if entry.0 == number => Some(self.view(entry)),
            _ => self.lines(number..=number).next(),
        }
    }

    /// Those of the lines that are known.
    pub(crate) fn lines(
        &self,
        numbers: RangeInclusive<u32>,
    ) -> impl DoubleEndedIterator<Item = Line<'_>> {
        self.entries(numbers).iter().map(|entry| self.view(entry))
    }

    pub(crate) fn all_lines(&self) -> impl DoubleEndedIterator<Item = Line<'_>> {
        self.lines(0..=u32::MAX)
    }

    fn entries(&self, numbers: RangeInclusive<u32>) -> &[Entry] {
        let start = self.lines.partition_point(|(number, _)| number < numbers.start());
        let end = self.lines.partition_point(|(number, _)| number <= numbers.end());
        self.lines.get(start..end).unwrap_or_default()
    }

    fn span<'a>(&self, text: &'a str, numbers: RangeInclusive<u32>) -> &'a str {
        let entries = self.entries(numbers);
        let ends = entries.first().zip(entries.last());
        ends.and_then(|(first, last)| text.get(first.1.start as usize..last.1.end as usize))
            .unwrap_or_default()
    }

    pub(crate) fn code_of(&self, numbers: RangeInclusive<u32>) -> &str {
        self.span(&self.code, numbers)
    }

    pub(crate) fn uncommented_of(&self, numbers: RangeInclusive<u32>) -> &str {
        self.span(&self.uncommented, numbers)
    }

    pub(crate) fn code(&self) -> &str {
        &self.code
    }

    pub(crate) fn uncommented(&self) -> &str {
        &self.uncommented
    }

    /// The lines within `reach` of a line that lie in the same function.
    pub(crate) fn around(&self, line: u32, reach: u32) -> RangeInclusive<u32> {
        let symbol = self.facts.symbol_at(line).filter(|it| it.end_line > it.start_line);
        let (start, end) = symbol.map_or((1, u32::MAX), |it| (it.start_line, it.end_line));
        line.saturating_sub(reach).max(start)..=line.saturating_add(reach).min(end)
    }

    /// The lines above whose brackets are still open at a line, the innermost first.
    pub(crate) fn enclosing_lines(&self, line: u32) -> impl Iterator<Item = Line<'_>> {
        const REACH: u32 = 200;
        let mut closed = 0;
        self.lines(line.saturating_sub(REACH)..=line.saturating_sub(1)).rev().filter(move |line| {
            let mut is_open = false;
            for character in line.code.chars().rev() {
                match character {
                    ')' | ']' | '}' => closed += 1,
                    '(' | '[' | '{' if closed == 0 => is_open = true,
                    '(' | '[' | '{' => closed -= 1,
                    _ => {}
                }
            }
            is_open
        })
    }

    /// The code after the `=` where a name first gets a value.
    pub(crate) fn assigned_to(&self, name: &str) -> Option<&str> {
        let line = self.assignments.get_or_init(|| self.find_assignments()).get(name)?;
        Some(self.line(*line)?.code.split_once('=')?.1)
    }

    fn find_assignments(&self) -> HashMap<String, u32> {
        let mut assignments = HashMap::new();
        for line in self.all_lines() {
            if let Some((target, _)) = line.code.split_once('=')
                && !target.contains(['(', '<', '>'])
            {
                for name in identifiers(target).take(6) {
                    assignments.entry(name.to_owned()).or_insert(line.number);
                }
            }
        }
        assignments
    }

    /// The known lines at their true line numbers, for a parser.
    pub(crate) fn padded_text(&self) -> String {
        const MOST_LINES: u32 = 200_000;
        let (mut text, mut next) = (String::new(), 1);
        for line in self.lines(1..=MOST_LINES) {
            text.extend(std::iter::repeat_n('\n', line.number.saturating_sub(next) as usize));
            text.extend([line.text, "\n"]);
            next = line.number + 1;
        }
        text
    }
}

/// A hash stands for the part that is cut, so that an edit there still makes the line differ.
fn cut_long_lines(text: &str, marks: &[Mark]) -> (String, Vec<Mark>) {
    let mut kept = (String::with_capacity(text.len()), Vec::with_capacity(marks.len()));
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let (head, rest) = line.split_at(line.floor_char_boundary(MOST_LINE_BYTES));
        kept.0 += head;
        kept.1.extend(&marks[start..start + head.len()]);
        if !rest.is_empty() {
            kept.0 += &(steady_id(" ", &[rest]) + "\n");
            kept.1.resize(kept.0.len(), marks[start + head.len()]);
        }
        start += line.len();
    }
    kept
}

fn blank(text: &str, marks: &[Mark], is_blanked: impl Fn(Mark) -> bool) -> String {
    let mut blanked = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        if character != '\n' && is_blanked(marks[at]) {
            blanked.push_str(&"    "[..character.len_utf8()]);
        } else {
            blanked.push(character);
        }
    }
    blanked
}
