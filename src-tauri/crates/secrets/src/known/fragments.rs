//! Parts of a random value: what is left once a tool has cut it, wrapped it or put it in words.
//!
//! Only letters and digits are compared, without their case, so no escape or line break hides a part.

use std::{collections::HashSet, ops::Range};

use aho_corasick::AhoCorasick;

use crate::find::class_changes;

/// A part is found by an anchor of this length, and then followed in both directions.
const ANCHOR: usize = 8;
const ANCHOR_EVERY: usize = 3;
const SHORTEST_PART: usize = ANCHOR + ANCHOR_EVERY - 1;
/// What a program puts where it leaves a part out. Beside these, less is enough.
const ELLIPSES: [&str; 4] = ["…", "...", "**", "•"];
const SHORTEST_STUB: usize = 4;
const LONGEST_STUB: usize = 16;

pub(super) struct Fragments {
    /// The letters and digits of each value.
    values: Vec<String>,
    /// For each pattern of the searcher: its value, and its offset there.
    anchors: Vec<(usize, usize)>,
    searcher: AhoCorasick,
    /// The starts and the ends of the values.
    stubs: HashSet<String>,
}

impl Fragments {
    pub fn of(random_values: &HashSet<String>) -> Self {
        let mut sorted: Vec<&String> = random_values.iter().collect();
        sorted.sort();
        let values: Vec<String> = (sorted.iter())
            .map(|value| value.chars().filter(char::is_ascii_alphanumeric).collect())
            .collect();
        let (mut anchors, mut patterns, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (number, value) in values.iter().enumerate() {
            let Some(last_offset) = value.len().checked_sub(ANCHOR) else { continue };
            for offset in (0..last_offset).step_by(ANCHOR_EVERY).chain([last_offset]) {
                let anchor = value[offset..offset + ANCHOR].to_ascii_lowercase();
                // Many values may share a start, and each hit must cost the same.
                if seen.insert(anchor.clone()) {
                    anchors.push((number, offset));
                    patterns.push(anchor);
                }
            }
        }
        let stubs = sorted.into_iter().flat_map(|value| stubs_of(value)).collect();
        Self { values, anchors, searcher: super::searcher_of(patterns.iter()), stubs }
    }

    pub fn in_text(&self, text: &str) -> Vec<Range<usize>> {
        if self.values.is_empty() {
            return Vec::new();
        }
        let mut found = self.parts_in(text);
        for ellipsis in ELLIPSES {
            let mut end = 0;
            for (start, _) in text.match_indices(ellipsis) {
                if start >= end {
                    let after = text[start..].trim_start_matches(|mark| ellipsis.contains(mark));
                    end = text.len() - after.len();
                    found.extend(self.stubs_beside(text, start..end));
                }
            }
        }
        found
    }

    fn parts_in(&self, text: &str) -> Vec<Range<usize>> {
        let kept = || text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_alphanumeric());
        let letters: Vec<u8> = kept().map(|(_, byte)| byte.to_ascii_lowercase()).collect();
        let mut parts: Vec<Range<usize>> = Vec::new();
        for hit in self.searcher.find_overlapping_iter(&letters) {
            if parts.last().is_none_or(|last| last.end < hit.end()) {
                parts.extend(self.part_around(&letters, hit.start(), hit.pattern().as_usize()));
            }
        }
        if parts.is_empty() {
            return parts;
        }
        let offsets: Vec<usize> = kept().map(|(offset, _)| offset).collect();
        parts.into_iter().map(|part| offsets[part.start]..offsets[part.end - 1] + 1).collect()
    }

    fn part_around(&self, letters: &[u8], start: usize, anchor: usize) -> Option<Range<usize>> {
        let (number, offset) = self.anchors[anchor];
        let value = &self.values[number];
        let is_same = |(ours, theirs): &(u8, &u8)| ours.eq_ignore_ascii_case(theirs);
        let backwards = value[..offset].bytes().rev().zip(letters[..start].iter().rev());
        let before = backwards.take_while(is_same).count();
        let after = value[offset..].bytes().zip(&letters[start..]).take_while(is_same).count();
        let part = &value[offset - before..offset + after];
        // A value may hold a word, as `production-9fK2xQ7b` does.
        let is_at_an_end = before == offset || offset + after == value.len();
        let is_telling = (part.len() >= SHORTEST_PART || is_at_an_end) && class_changes(part) >= 3;
        is_telling.then_some(start - before..start + after)
    }

    fn stubs_beside(&self, text: &str, ellipsis: Range<usize>) -> Vec<Range<usize>> {
        let is_stub = |range: &Range<usize>| {
            text.get(range.clone()).is_some_and(|stub| self.stubs.contains(stub))
        };
        let lengths = || (SHORTEST_STUB..=LONGEST_STUB).rev();
        let mut before = lengths()
            .filter_map(|length| Some(ellipsis.start.checked_sub(length)?..ellipsis.start));
        let mut after = lengths().map(|length| ellipsis.end..ellipsis.end + length);
        before.find(is_stub).into_iter().chain(after.find(is_stub)).collect()
    }
}

fn stubs_of(value: &str) -> impl Iterator<Item = String> {
    let lengths = SHORTEST_STUB..=LONGEST_STUB.min(value.len());
    let ends = lengths.flat_map(|length| [value.get(..length), value.get(value.len() - length..)]);
    ends.flatten().filter(|stub| class_changes(stub) >= 2).map(str::to_owned)
}
