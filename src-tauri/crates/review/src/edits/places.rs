//! Finds a file's edits by their lines. Rules ask once for each finding, so a search through all
//! edits would grow with the square of the file.

use std::{ops::RangeInclusive, sync::OnceLock};

use localdost_domain::{Hunk, Side};

use super::{Edit, EditedFile, Line, Nature};

const MOST_ADDED_LINES: usize = 400;

/// Each list is sorted, and is made at the first question that needs it.
#[derive(Default)]
pub(super) struct Places {
    head_lines: OnceLock<Vec<u32>>,
    code_edits: OnceLock<Vec<(SideLine, u32)>>,
    in_diff: OnceLock<Vec<(SideLine, [u32; 2])>>,
    added_by_hunk: OnceLock<Vec<Vec<u32>>>,
}

type SideLine = (Side, u32);

impl EditedFile<'_> {
    /// Whether an edit of code is, or would be, among these lines of the head side.
    pub(crate) fn edits_code_within(&self, lines: RangeInclusive<u32>) -> bool {
        let edited = (self.places.head_lines)
            .get_or_init(|| sorted(self.code_edits().map(|edit| self.head_line(edit))));
        let next = edited.get(edited.partition_point(|line| line < lines.start()));
        next.is_some_and(|line| lines.contains(line))
    }

    /// The edits of code among some lines of one side, in order.
    pub(crate) fn code_edits_on(
        &self,
        side: Side,
        lines: RangeInclusive<u32>,
    ) -> impl DoubleEndedIterator<Item = &Edit> {
        let places = self.places.code_edits.get_or_init(|| {
            let edits = self.edits.iter().zip(0..).filter(|(edit, _)| edit.nature == Nature::Code);
            sorted(edits.map(|(edit, place)| ((edit.side, edit.line), place)))
        });
        let start = places.partition_point(|(line, _)| *line < (side, *lines.start()));
        let end = places.partition_point(|(line, _)| *line <= (side, *lines.end()));
        places[start..end.max(start)].iter().map(|(_, place)| &self.edits[*place as usize])
    }

    /// The first lines that a hunk adds, for a rule that looks there for what it has removed.
    pub(crate) fn added_lines(&self, hunk: usize) -> impl Iterator<Item = Line<'_>> {
        let added = self.places.added_by_hunk.get_or_init(|| {
            let of_hunk = |hunk: &Hunk| {
                let added = hunk.lines.iter().filter(|line| line.old.is_none());
                added.filter_map(|line| line.new).take(MOST_ADDED_LINES).collect()
            };
            self.change.hunks.iter().map(of_hunk).collect()
        });
        added[hunk].iter().filter_map(|line| self.new.line(*line))
    }

    /// The hunk of an added or a removed line, and its place there.
    pub(crate) fn place_in_diff(&self, side: Side, line: u32) -> Option<(usize, usize)> {
        let places = self.places.in_diff.get_or_init(|| {
            sorted(self.change.hunks.iter().zip(0..).flat_map(|(hunk, index)| {
                let lines = hunk.lines.iter().zip(0..);
                lines.filter_map(move |(line, place)| Some((line.changed()?, [index, place])))
            }))
        });
        let found = places.binary_search_by_key(&(side, line), |(line, _)| *line).ok()?;
        let (_, [hunk, place]) = places[found];
        Some((hunk as usize, place as usize))
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}
