//! Splits a patch into commits, files and hunks.

use localdost_domain::{Content, Error, FileStatus, Result};

use super::{
    FilePatch,
    message::{self, Header},
    names,
};
use crate::{
    errors::bad_input,
    hunks::{RawHunk, RawLine},
    objects::Mode,
};

const SAVE_AGAIN: &str = "Save it again with `git diff --output=change.patch`, and do not edit it.";
/// The start of the id of a file with nothing in it.
const EMPTY_BLOB: &str = "e69de29";
/// No real file has more lines, and sums of such numbers still fit their type.
const MAX_LINE_NUMBER: u32 = 1 << 30;

#[derive(Default)]
pub(super) struct Commit {
    pub header: Option<Header>,
    /// The lines before its first diff.
    preamble: Vec<u8>,
    pub files: Vec<FilePatch>,
}

impl Commit {
    pub fn message(&self) -> String {
        message::read(self.header, &self.preamble)
    }
}

pub(super) fn commits(name: &str, patch: &[u8]) -> Result<Vec<Commit>> {
    let lines = patch.split_inclusive(|&byte| byte == b'\n').collect();
    let mut reader = Reader { name, lines, at: 0, old_folder: None };
    let mut commits = Vec::new();
    let mut commit = Commit::default();
    let mut one_sided = Vec::new();
    while let Some(line) = reader.peek() {
        let in_message = commit.header.is_some() && commit.files.is_empty();
        if let Some(file) = reader.file(in_message)? {
            commit.files.push(file);
            continue;
        }
        // A mail's body is not indented, so it may quote a line such as `commit 1a2b3c4`.
        let header = Header::opened_by(line);
        if header.is_some_and(|it| it == Header::Mail || commit.header != Some(Header::Mail)) {
            commits.push(std::mem::replace(&mut commit, Commit { header, ..Commit::default() }));
        }
        if let Some(place) = line.strip_prefix(b"Only in ").filter(|_| !in_message) {
            one_sided.push((reader.at + 1, place));
        } else if commit.files.is_empty() {
            commit.preamble.extend(reader.lines[reader.at]);
        }
        reader.at += 1;
    }
    commit.files.extend(one_sided.into_iter().filter_map(|(at, it)| reader.one_sided(at, it)));
    commits.push(commit);
    if commits.iter().all(|it| it.files.is_empty()) && !patch.trim_ascii().is_empty() {
        return Err(bad_input(
            format!("{name} is not a patch: from line 1 on, no line starts a unified diff."),
            "Save the change with `git diff`, `git format-patch` or `diff -u`.",
        ));
    }
    Ok(commits)
}

struct Reader<'a> {
    name: &'a str,
    /// With their line ends.
    lines: Vec<&'a [u8]>,
    at: usize,
    /// The first of the two folders that `diff -r` compared.
    old_folder: Option<Vec<u8>>,
}

impl<'a> Reader<'a> {
    fn line(&self, at: usize) -> Option<&'a [u8]> {
        let mut line = *self.lines.get(at)?;
        while let [rest @ .., b'\n' | b'\r'] = line {
            line = rest;
        }
        Some(line)
    }

    fn peek(&self) -> Option<&'a [u8]> {
        self.line(self.at)
    }

    fn take(&mut self, prefix: &str) -> Option<&'a [u8]> {
        let rest = self.peek()?.strip_prefix(prefix.as_bytes())?;
        self.at += 1;
        Some(rest)
    }

    fn starts(&self, ahead: usize, prefix: &str) -> bool {
        self.line(self.at + ahead).is_some_and(|line| line.starts_with(prefix.as_bytes()))
    }

    fn fault(&self, what: &str) -> Error {
        let state = if self.at < self.lines.len() { "garbled" } else { "cut off" };
        let line = self.lines.len().min(self.at + 1);
        bad_input(format!("The patch {} is {state} at line {line}: {what}.", self.name), SAVE_AGAIN)
    }

    /// Reads one file's diff, if one starts here.
    fn file(&mut self, in_message: bool) -> Result<Option<FilePatch>> {
        let line = self.at + 1;
        if let Some(pair) = self.take("diff --git ") {
            return self.git_file(line, pair).map(Some);
        }
        if self.starts(0, "diff --cc ") || self.starts(0, "diff --combined ") {
            return Err(bad_input(
                format!("The patch {} has a merge's combined diff at line {line}.", self.name),
                "Save the diff against one parent, with `git show --first-parent`.",
            ));
        }
        if self.starts(0, "--- ") && self.starts(1, "+++ ") {
            let mut file = FilePatch::modified(line, Vec::new());
            self.sides_and_hunks(&mut file)?;
            return Ok(Some(file));
        }
        if in_message {
            return Ok(None);
        }
        if self.starts(0, "@@ -") || self.starts(0, "+++ ") {
            return Err(self.fault("these changes have no file header before them"));
        }
        if self.starts(0, "--- ") && self.at + 1 == self.lines.len() {
            self.at += 1;
            return Err(self.fault("a file's header stops halfway"));
        }
        let pair =
            self.peek().and_then(|it| it.strip_prefix(b"Binary files ")?.strip_suffix(b" differ"));
        let path = pair.and_then(|pair| names::path_of_pair(pair, b" and "));
        self.at += usize::from(path.is_some());
        Ok(path
            .map(|it| FilePatch { unread: Some(Content::Binary), ..FilePatch::modified(line, it) }))
    }

    fn git_file(&mut self, line: usize, pair: &[u8]) -> Result<FilePatch> {
        let mut file =
            FilePatch::modified(line, names::path_of_pair(pair, b" ").unwrap_or_default());
        let mut needs_hunks = self.git_headers(&mut file)?;
        if self.take("Binary files ").or_else(|| self.take("GIT binary patch")).is_some() {
            (file.unread, needs_hunks) = (Some(Content::Binary), false);
        } else if self.starts(0, "--- ") {
            self.sides_and_hunks(&mut file)?;
            needs_hunks = false;
        }
        let is_bare =
            self.at == line || (file.status == FileStatus::Renamed && file.path.is_empty());
        if needs_hunks || is_bare || file.path.is_empty() {
            return Err(self.fault("a file's header is not followed by its changes"));
        }
        Ok(file)
    }

    /// Reads the lines after `diff --git`, and says whether they promise changed content.
    fn git_headers(&mut self, file: &mut FilePatch) -> Result<bool> {
        let mut needs_hunks = false;
        loop {
            if let Some(mode) = self.take("old mode ") {
                file.old_mode = Some(self.mode(mode)?);
            } else if let Some(mode) = self.take("new mode ") {
                file.new_mode = Some(self.mode(mode)?);
            } else if let Some(mode) = self.take("new file mode ") {
                (file.status, file.new_mode) = (FileStatus::Added, Some(self.mode(mode)?));
            } else if let Some(mode) = self.take("deleted file mode ") {
                (file.status, file.old_mode) = (FileStatus::Deleted, Some(self.mode(mode)?));
            } else if let Some(from) = self.take("rename from ") {
                (file.status, file.old_path) = (FileStatus::Renamed, Some(names::unquote(from)));
                file.path.clear();
            } else if let Some(from) = self.take("copy from ") {
                (file.status, file.old_path) = (FileStatus::Copied, Some(names::unquote(from)));
                file.path.clear();
            } else if let Some(to) = self.take("rename to ").or_else(|| self.take("copy to ")) {
                file.path = names::unquote(to);
            } else if let Some(share) = self.take("similarity index ") {
                needs_hunks = share != b"100%";
            } else if let Some(index) = self.take("index ") {
                let index = String::from_utf8_lossy(index);
                let (ids, mode) = index.split_once(' ').unwrap_or((&index, ""));
                let is_empty =
                    |id: &str| id.starts_with(EMPTY_BLOB) || id.bytes().all(|it| it == b'0');
                needs_hunks = !ids.split("..").all(is_empty);
                if !mode.is_empty() {
                    file.new_mode = Some(self.mode(mode.as_bytes())?);
                    file.old_mode = file.new_mode;
                }
            } else if self.take("dissimilarity index ").is_none() {
                return Ok(needs_hunks);
            }
        }
    }

    /// Reads a mode from the line that was just taken.
    fn mode(&mut self, octal: &[u8]) -> Result<Mode> {
        let octal = str::from_utf8(octal.trim_ascii()).ok().filter(|it| it.len() == 6);
        octal.and_then(|it| u32::from_str_radix(it, 8).ok()).map(Mode).ok_or_else(|| {
            self.at -= 1;
            self.fault("this is no file mode")
        })
    }

    fn sides_and_hunks(&mut self, file: &mut FilePatch) -> Result<()> {
        let (Some(old), Some(new)) = (self.take("--- "), self.take("+++ ")) else {
            return Err(self.fault("a `+++` line should follow the `---` line"));
        };
        while self.starts(0, "@@") {
            file.hunks.push(self.hunk()?);
        }
        let Some(first) = file.hunks.first() else {
            return Err(self.fault("a hunk that starts with `@@` should follow the `+++` line"));
        };
        if names::of_side(old).is_none() && first.old_start == 0 {
            file.status = FileStatus::Added;
        } else if names::of_side(new).is_none() && first.new_start == 0 {
            file.status = FileStatus::Deleted;
        }
        let (old, new) = (names::as_written(old), names::as_written(new));
        if file.path.is_empty() {
            file.path = names::path(&old, &new);
            let folder = old.strip_suffix(file.path.as_slice()).filter(|it| !it.is_empty());
            self.old_folder = folder.map(<[u8]>::to_vec).or(self.old_folder.take());
        }
        while self.peek().is_some_and(|line| line.trim_ascii().is_empty()) {
            self.at += 1;
        }
        let next = self.peek().unwrap_or_default().trim_ascii_end();
        // Two dashes open a mail's signature.
        let is_next_part = self.starts(0, "--- ") || next == b"--";
        if !is_next_part && matches!(next, [b'+' | b'-' | b' ', ..]) {
            return Err(self.fault("the hunk has more lines than its `@@` line says"));
        }
        Ok(())
    }

    fn hunk(&mut self) -> Result<RawHunk> {
        let (mut hunk, mut old_left, mut new_left) = self
            .peek()
            .and_then(hunk_header)
            .ok_or_else(|| self.fault("this should read like `@@ -1,4 +1,5 @@`"))?;
        let (mut old, mut new) = (hunk.old_start, hunk.new_start);
        self.at += 1;
        while old_left > 0 || new_left > 0 {
            let line = self.lines.get(self.at).copied().unwrap_or_default();
            let (in_old, in_new, text) = match line {
                [b' ', text @ ..] => (true, true, text),
                [b'-', text @ ..] => (true, false, text),
                [b'+', text @ ..] => (false, true, text),
                // Editors and mail programs strip the space from an empty line of context.
                [b'\n' | b'\r', ..] => (true, true, line),
                _ => return Err(self.fault("the hunk has fewer lines than its `@@` line says")),
            };
            if (in_old && old_left == 0) || (in_new && new_left == 0) {
                return Err(self.fault("the hunk's lines do not add up to what its `@@` line says"));
            }
            self.at += 1;
            let mut bytes = text.strip_suffix(b"\n").unwrap_or(text).to_vec();
            // `\ No newline at end of file`, in any language.
            if self.take("\\").is_none() {
                bytes.push(b'\n');
            }
            hunk.lines.push(RawLine {
                old: in_old.then_some(old),
                new: in_new.then_some(new),
                bytes,
            });
            (old, old_left) = (old + u32::from(in_old), old_left - u32::from(in_old));
            (new, new_left) = (new + u32::from(in_new), new_left - u32::from(in_new));
        }
        Ok(hunk)
    }

    /// `Only in FOLDER: NAME`: without `-N`, `diff -r` names such a file and leaves out its lines.
    fn one_sided(&self, line: usize, place: &[u8]) -> Option<FilePatch> {
        let colon = place.windows(2).position(|pair| pair == b": ")?;
        let folder = place[..colon].strip_suffix(b"/").unwrap_or(&place[..colon]);
        let whole = [folder, b"/", &place[colon + 2..]].concat();
        let (status, path) = match self.old_folder.as_deref() {
            Some(old) if whole.starts_with(old) => (FileStatus::Deleted, &whole[old.len()..]),
            Some(old) => {
                let depth = old.iter().filter(|&&byte| byte == b'/').count();
                (FileStatus::Added, whole.splitn(depth + 1, |&byte| byte == b'/').last()?)
            }
            None => (FileStatus::Modified, whole.as_slice()),
        };
        let unread = Some(Content::Missing);
        Some(FilePatch { status, unread, ..FilePatch::modified(line, path.to_vec()) })
    }
}

/// An empty hunk, and how many lines it should have on the old and on the new side.
fn hunk_header(line: &[u8]) -> Option<(RawHunk, u32, u32)> {
    let rest = line.strip_prefix(b"@@ -")?;
    let end = rest.windows(3).position(|marker| marker == b" @@")?;
    let (old, new) = str::from_utf8(&rest[..end]).ok()?.split_once(" +")?;
    let range = |range: &str| {
        let (start, length) = range.split_once(',').unwrap_or((range, "1"));
        let (start, length): (u32, u32) = (start.parse().ok()?, length.parse().ok()?);
        (start.max(length) < MAX_LINE_NUMBER && (start > 0 || length == 0))
            .then_some((start, length))
    };
    let ((old_start, old_length), (new_start, new_length)) = (range(old)?, range(new)?);
    let heading = rest[end + 3..].to_vec();
    Some((RawHunk { old_start, new_start, heading, lines: Vec::new() }, old_length, new_length))
}
