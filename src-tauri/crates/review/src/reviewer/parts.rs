//! Splits a change into prompts that fit, by area, and accounts for every changed line.

use std::collections::{HashMap, HashSet};

use localdost_domain::{AreaSource, Content, FileClass, ModelPass, Side, UnreadFile};

use super::excerpt::{self, Excerpt};
use crate::{edits::EditedFile, lead::Context};

/// Bounds what one run can cost. What does not fit is named as unread.
pub(super) const MOST_PARTS: usize = 40;

pub(super) type Part = Vec<Excerpt>;

pub(super) fn has_lines(file: &EditedFile<'_>) -> bool {
    file.class.counts_toward_size() && !file.change.hunks.is_empty()
}

/// Product code comes first, so that it is read even when the rest is not.
pub(super) fn split(context: &Context<'_>, room: usize, is_roomy: bool) -> Vec<Part> {
    let mut order: Vec<usize> =
        (0..context.files.len()).filter(|at| has_lines(&context.files[*at])).collect();
    order.sort_by_key(|at| {
        let (area, class) = (&context.impact.files[*at].area, context.files[*at].class);
        let is_aside = area.source == AreaSource::PathGroup;
        (is_aside, is_aside && !class.is_product_code(), class == FileClass::Docs, &area.name)
    });
    let packed = |excerpt: fn(usize, &EditedFile<'_>) -> Excerpt| {
        pack(order.iter().map(|at| excerpt(*at, &context.files[*at])), context, room)
    };
    let wide = is_roomy.then(|| packed(Excerpt::wide)).filter(|it| it.len() <= MOST_PARTS);
    wide.unwrap_or_else(|| packed(Excerpt::narrow))
}

/// An area that fits in one part is never divided.
pub(super) fn pack(
    excerpts: impl Iterator<Item = Excerpt>,
    context: &Context<'_>,
    room: usize,
) -> Vec<Part> {
    let pieces = excerpts.flat_map(|excerpt| {
        let heading = excerpt::heading(&context.files[excerpt.file]);
        excerpt.cut(room.saturating_sub(heading.len() + 1))
    });
    let sized: Vec<(usize, Excerpt)> =
        pieces.map(|piece| (piece.render(context.files).len(), piece)).collect();
    let area = |(_, piece): &(usize, Excerpt)| &context.impact.files[piece.file].area.name;
    let (mut parts, mut left): (Vec<Part>, usize) = (Vec::new(), 0);
    for members in sized.chunk_by(|one, next| area(one) == area(next)) {
        let whole: usize = members.iter().map(|(size, _)| size).sum();
        if whole > left && whole <= room {
            left = 0;
        }
        for (size, piece) in members {
            match parts.last_mut().filter(|_| *size <= left) {
                Some(part) => part.push(piece.clone()),
                None => {
                    parts.push(vec![piece.clone()]);
                    left = room;
                }
            }
            left = left.saturating_sub(*size);
        }
    }
    parts
}

/// The changed lines that a model has answered for, by file.
#[derive(Default)]
pub(super) struct Seen(HashMap<usize, HashSet<(Side, u32)>>);

impl Seen {
    pub fn add(&mut self, part: &Part) {
        for excerpt in part {
            self.0.entry(excerpt.file).or_default().extend(excerpt.changed());
        }
    }

    pub fn has(&self, file: usize, place: (Side, u32)) -> bool {
        self.0.get(&file).is_some_and(|lines| lines.contains(&place))
    }

    pub fn tally(&self, files: &[EditedFile<'_>], pass: &mut ModelPass) {
        for (index, file) in files.iter().enumerate() {
            let is_unreadable =
                matches!(file.change.stat.content, Content::TooLarge | Content::Missing);
            if !has_lines(file) && !is_unreadable {
                continue;
            }
            let lines = file.change.hunks.iter().flat_map(|hunk| &hunk.lines);
            let mut missed: Vec<_> =
                lines.filter_map(|it| it.changed()).filter(|it| !self.has(index, *it)).collect();
            missed.sort();
            let path = file.path().to_owned();
            if !self.0.contains_key(&index) {
                pass.files_unread += 1;
                pass.unread.push(UnreadFile { path, ranges: Vec::new() });
            } else if missed.is_empty() {
                pass.files_read += 1;
            } else {
                pass.files_partly_read += 1;
                pass.unread.push(UnreadFile { path, ranges: ranges(&missed) });
            }
        }
    }
}

fn ranges(places: &[(Side, u32)]) -> Vec<String> {
    let runs = places.chunk_by(|one, next| one.0 == next.0 && one.1 + 1 == next.1);
    let in_words = |run: &[(Side, u32)]| {
        let removed = if run[0].0 == Side::Old { "removed " } else { "" };
        match run {
            [(_, first), .., (_, last)] => format!("{removed}lines {first} to {last}"),
            _ => format!("{removed}line {}", run[0].1),
        }
    };
    runs.map(in_words).collect()
}
