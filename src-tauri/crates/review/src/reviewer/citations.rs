//! Whether a place that a model names is a changed line.

use localdost_domain::{Citation, DiffLine, Side};
use localdost_model::quote;

use super::answer::Place;
use crate::edits::EditedFile;

const MOST_SUGGESTED: usize = 4;

/// A changed line, with its file's index in the change.
pub(super) type Cited = (usize, Citation);

/// The error is worded for the model.
pub(super) fn resolve(place: &Place, files: &[EditedFile<'_>]) -> Result<Cited, String> {
    let (path, line, side) = (place.path.trim().trim_start_matches("./"), place.line, place.side);
    let index = (files.iter().position(|file| file.path() == path))
        .or_else(|| files.iter().position(|file| file.change.stat.base_path() == path))
        .ok_or_else(|| format!("The change has no file {}.", quote::name(path)))?;
    let lines = files[index].change.hunks.iter().flat_map(|hunk| &hunk.lines);
    let mut changed: Vec<(Side, u32)> = lines.filter_map(DiffLine::changed).collect();
    if changed.contains(&(side, line)) {
        return Ok((index, Citation { path: files[index].path().to_owned(), line, side }));
    }
    changed.sort_by_key(|(_, number)| number.abs_diff(line));
    let nearest: Vec<String> = changed.into_iter().take(MOST_SUGGESTED).map(label).collect();
    Err(format!(
        "{} of {} is no changed line. Cite the changed line that causes it, or leave the item \
         out. The nearest: {}.",
        label((side, line)),
        quote::name(path),
        nearest.join(", ")
    ))
}

pub(super) fn label((side, line): (Side, u32)) -> String {
    format!("{}{line}", if side == Side::New { '+' } else { '-' })
}

/// An edited line is cited by its new side, whichever the model chose, so that its id holds.
pub(super) fn on_head(cited: Cited, files: &[EditedFile<'_>]) -> Cited {
    let (index, Citation { line, side, .. }) = cited;
    let file = &files[index];
    let edit = file.edits.iter().find(|edit| (edit.side, edit.line) == (side, line));
    edit.map_or(cited, |edit| (index, file.cite_pair(edit).swap_remove(0)))
}
