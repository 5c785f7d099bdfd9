//! Line differences: first as bytes, then as decoded text.

use std::borrow::Cow;

use git2::{DiffLineType, DiffOptions, Patch};
use localdost_domain::{DiffLine, Hunk, Result, decode_text};

use crate::errors::{cause, system};

#[derive(Debug, Clone, Default)]
pub(crate) struct RawHunk {
    pub old_start: u32,
    pub new_start: u32,
    pub heading: Vec<u8>,
    pub lines: Vec<RawLine>,
}

#[derive(Debug, Clone)]
pub(crate) struct RawLine {
    pub old: Option<u32>,
    pub new: Option<u32>,
    /// With its line end, where it has one.
    pub bytes: Vec<u8>,
}

/// Lines added and lines removed.
pub(crate) type Counts = (u32, u32);

/// For both versions of a file together. A comparison takes over 100 bytes for each line.
const MOST_LINES: usize = 2_500_000;

pub(crate) fn has_too_many_lines(old: &[u8], new: &[u8]) -> bool {
    old.len() + new.len() > MOST_LINES && line_count(old) + line_count(new) > MOST_LINES
}

fn line_count(bytes: &[u8]) -> usize {
    bytes.split_inclusive(|&byte| byte == b'\n').count()
}

/// The hunks that `git diff` gives with its default settings.
pub(crate) fn diff(old: &[u8], new: &[u8]) -> Result<Vec<RawHunk>> {
    with_patch(old, new, |patch| (0..patch.num_hunks()).map(|at| read_hunk(patch, at)).collect())
}

/// The counts of [`diff`], with no copy of the lines. Zero for versions too long to compare.
pub(crate) fn count_only(old: &[u8], new: &[u8]) -> Result<Counts> {
    if old.is_empty() || new.is_empty() {
        return Ok((line_count(new) as u32, line_count(old) as u32));
    }
    if has_too_many_lines(old, new) {
        return Ok((0, 0));
    }
    let (_, added, removed) = with_patch(old, new, |patch| patch.line_stats())?;
    Ok((added as u32, removed as u32))
}

pub(crate) fn count(hunks: &[RawHunk]) -> Counts {
    let lines = || hunks.iter().flat_map(|hunk| &hunk.lines);
    let added = lines().filter(|line| line.old.is_none()).count();
    (added as u32, lines().filter(|line| line.new.is_none()).count() as u32)
}

/// Buffers belong to no repo, so no setting or attribute has a say.
fn with_patch<T>(
    old: &[u8],
    new: &[u8],
    read: impl FnOnce(&Patch) -> Result<T, git2::Error>,
) -> Result<T> {
    let mut options = DiffOptions::new();
    options.force_text(true).indent_heuristic(true);
    let patch = Patch::from_buffers(old, None, new, None, Some(&mut options));
    patch.and_then(|patch| read(&patch)).map_err(|error| {
        system(
            format!("Two versions of a file could not be compared: {}.", cause(&error)),
            "Free some memory, then try again.",
        )
    })
}

fn read_hunk(patch: &Patch, at: usize) -> Result<RawHunk, git2::Error> {
    let (hunk, length) = patch.hunk(at)?;
    let mut lines = Vec::with_capacity(length);
    for index in 0..length {
        let line = patch.line_in_hunk(at, index)?;
        if let DiffLineType::Context | DiffLineType::Addition | DiffLineType::Deletion =
            line.origin_value()
        {
            let bytes = line.content().to_vec();
            lines.push(RawLine { old: line.old_lineno(), new: line.new_lineno(), bytes });
        }
    }
    let mut heading =
        hunk.header().splitn(5, |&byte| byte == b'@').nth(4).unwrap_or_default().to_vec();
    // git cuts it at 80 bytes, and masking would not know half of a secret.
    if heading.len() >= 80 {
        heading.truncate(heading[..80].iter().rposition(|byte| *byte == b' ').unwrap_or(0));
    }
    Ok(RawHunk { old_start: hunk.old_start(), new_start: hunk.new_start(), heading, lines })
}

/// Decodes each line.
pub(crate) fn to_text(hunks: Vec<RawHunk>) -> Vec<Hunk> {
    let hunk_to_text = |hunk: RawHunk| {
        let heading = decode_text(hunk.heading.trim_ascii()).into_owned();
        // Each line is given up as it is decoded, so that a large file is never held twice.
        let to_line = |line: RawLine| DiffLine {
            old: line.old,
            new: line.new,
            text: line_text(&line).into_owned(),
        };
        let lines = hunk.lines.into_iter().map(to_line).collect();
        Hunk { old_start: hunk.old_start, new_start: hunk.new_start, heading, lines }
    };
    hunks.into_iter().map(hunk_to_text).collect()
}

fn line_text(line: &RawLine) -> Cow<'_, str> {
    let mut bytes = line.bytes.as_slice();
    while let [rest @ .., b'\n' | b'\r'] = bytes {
        bytes = rest;
    }
    decode_text(bytes)
}
