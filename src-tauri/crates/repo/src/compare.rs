//! From changed paths to changed files, with their counts and hunks.

use localdost_domain::{
    Content, Error, FileChange, FileStat, FileStatus, Hunk, ModeChange, Result,
};

use crate::{
    attributes::{Attributes, State},
    checkout::lfs::Pointer,
    decode,
    hunks::{self, Counts},
    objects::{Blob, Blobs, Entry, MAX_COUNTED_BYTES, MAX_FILE_BYTES, Mode},
    renames,
    text::{is_binary, is_text, path_text},
    trees::Delta,
};

const MOST_FILES: usize = 100_000;
const LARGEST_CHANGE_MB: usize = 512;

pub(crate) fn files(
    deltas: Vec<Delta>,
    blobs: &dyn Blobs,
    attributes: &mut Attributes,
) -> Result<Vec<FileChange>> {
    check_count(deltas.len())?;
    let (mut files, mut bytes) = (Vec::new(), 0);
    for delta in renames::pair(deltas, blobs)? {
        let file = file(&delta, blobs, attributes)?;
        let lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
        bytes += lines.map(|line| size_of_val(line) + line.text.len()).sum::<usize>();
        if bytes > LARGEST_CHANGE_MB << 20 {
            return Err(too_large(&format!("takes more than {LARGEST_CHANGE_MB} MB to hold")));
        }
        files.push(file);
    }
    files.sort_by(|a, b| a.stat.path.cmp(&b.stat.path));
    Ok(files)
}

pub(crate) fn check_count(files: usize) -> Result<()> {
    match files > MOST_FILES {
        true => {
            Err(too_large(&format!("has {files} files, and a review reads {MOST_FILES} at most")))
        }
        false => Ok(()),
    }
}

fn too_large(cause: &str) -> Error {
    let hint = "Check that the base is the right one, or review the change in parts.";
    Error::bad_input(format!("The change {cause}."), hint)
}

pub(crate) fn mode_change(old: Option<Mode>, new: Option<Mode>) -> Option<ModeChange> {
    let (old, new) = old.zip(new).filter(|(old, new)| old != new)?;
    Some(ModeChange { from: format!("{:06o}", old.0), to: format!("{:06o}", new.0) })
}

/// What a file of this mode holds, unless it is binary or unread.
pub(crate) fn readable_content(mode: Option<Mode>) -> Content {
    match mode {
        Some(Mode::SYMLINK) => Content::Symlink,
        Some(Mode::SUBMODULE) => Content::Submodule,
        _ => Content::Text,
    }
}

fn file(delta: &Delta, blobs: &dyn Blobs, attributes: &mut Attributes) -> Result<FileChange> {
    let (old_mode, new_mode) = (delta.old.map(|it| it.mode), delta.new.map(|it| it.mode));
    let mut lines = match (load(delta.old, blobs)?, load(delta.new, blobs)?) {
        (Blob::Bytes(old), Blob::Bytes(new)) => {
            let old_path = delta.renamed_from.as_ref().unwrap_or(&delta.path);
            let mut binary_to_git = |mode: Option<Mode>, path: &[u8], bytes: &[u8]| {
                mode.is_some_and(Mode::is_regular)
                    && match attributes.state(path, "diff") {
                        State::Set => false,
                        State::Unset => true,
                        _ => is_binary(bytes),
                    }
            };
            if binary_to_git(old_mode, old_path, &old) || binary_to_git(new_mode, &delta.path, &new)
            {
                Lines::uncounted(&old, &new)?
            } else {
                Lines::counted(&old, &new)?
            }
        }
        (Blob::Missing, _) | (_, Blob::Missing) => Lines::unread(Content::Missing),
        _ => Lines::unread(Content::TooLarge),
    };
    if lines.content == Content::Text {
        lines.content = readable_content(new_mode.or(old_mode));
    }
    let status = match (delta.old, delta.new) {
        _ if delta.renamed_from.is_some() => FileStatus::Renamed,
        (None, _) => FileStatus::Added,
        (_, None) => FileStatus::Deleted,
        _ => FileStatus::Modified,
    };
    let stat = FileStat {
        path: path_text(&delta.path),
        old_path: delta.renamed_from.as_deref().map(path_text),
        status,
        added: lines.counts.0,
        removed: lines.counts.1,
        content: lines.content,
        mode_change: mode_change(old_mode, new_mode),
    };
    Ok(FileChange { stat, hunks: lines.hunks })
}

fn load(entry: Option<Entry>, blobs: &dyn Blobs) -> Result<Blob> {
    match entry {
        None => Ok(Blob::Bytes(Vec::new())),
        Some(Entry { mode: Mode::SUBMODULE, id }) => {
            let state = blobs.submodule_state(id);
            Ok(Blob::Bytes(format!("Subproject commit {state}\n").into_bytes()))
        }
        Some(entry) => blobs.blob(entry.id, MAX_COUNTED_BYTES),
    }
}

struct Lines {
    content: Content,
    counts: Counts,
    hunks: Vec<Hunk>,
}

impl Lines {
    fn unread(content: Content) -> Self {
        Self { content, counts: (0, 0), hunks: Vec::new() }
    }

    fn counted(old: &[u8], new: &[u8]) -> Result<Self> {
        if is_too_large(old, new) {
            let counts = hunks::count_only(old, new)?;
            return Ok(Self { counts, ..Self::unread(Content::TooLarge) });
        }
        // The lines of a pointer say nothing of the file that it stands for.
        if Pointer::parse(old).or_else(|| Pointer::parse(new)).is_some() {
            let counts = hunks::count_only(old, new)?;
            return Ok(Self { counts, ..Self::unread(Content::Binary) });
        }
        let raw = hunks::diff(old, new)?;
        let counts = hunks::count(&raw);
        let hunks = hunks::to_text(raw);
        Ok(Self { content: Content::Text, counts, hunks })
    }

    /// Git counts no lines here. Source in UTF-16, or marked `-diff`, still has to be reviewed.
    fn uncounted(old: &[u8], new: &[u8]) -> Result<Self> {
        // A picture with no NUL byte at its start is still no source.
        let is_source =
            |bytes: &[u8]| is_text(bytes) && (is_binary(bytes) || str::from_utf8(bytes).is_ok());
        if !is_source(if new.is_empty() { old } else { new }) {
            return Ok(Self::unread(Content::Binary));
        }
        if is_too_large(old, new) {
            return Ok(Self::unread(Content::TooLarge));
        }
        let [old, new] = [old, new].map(|bytes| decode(bytes).unwrap_or_default());
        let hunks = hunks::to_text(hunks::diff(old.as_bytes(), new.as_bytes())?);
        Ok(Self { hunks, ..Self::unread(Content::Text) })
    }
}

fn is_too_large(old: &[u8], new: &[u8]) -> bool {
    old.len().max(new.len()) as u64 > MAX_FILE_BYTES || hunks::has_too_many_lines(old, new)
}
