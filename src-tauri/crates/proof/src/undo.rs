//! The change as pieces that can be undone one by one in a scratch checkout.

use std::{collections::BTreeSet, ops::Range};

use localdost_domain::{
    Citation, Content, DiffLine, FileChange, FileClass, FileStatus, Side, Snapshot, words,
};
use localdost_runner::{Result, TestId, Workspace};

use crate::Request;

const MOST_CITED_LINES: usize = 5;
const MOST_LINES_TRIED: usize = 32;

/// A run of changed lines with no unchanged line in it, or a whole file. Or one line of such a run.
#[derive(Debug, Clone)]
pub(crate) struct Piece {
    /// Its index in the change.
    pub file: usize,
    /// The base's lines and the head's, from 0. `None` for a whole file.
    lines: Option<(Range<usize>, Range<usize>)>,
    pub class: FileClass,
    /// Its lines, the telling ones first. Empty for a file without lines.
    pub citations: Vec<Citation>,
    pub code: String,
    /// The run that it is one line of.
    line_of: Option<usize>,
}

impl Piece {
    pub fn is_of_tests(&self) -> bool {
        matches!(self.class, FileClass::Test | FileClass::TestConfig)
    }

    /// Its lines in the new code, from 1. For a removal, the line above the gap.
    pub fn new_lines(&self) -> Range<u32> {
        let Some((_, new)) = &self.lines else { return 0..0 };
        let first = if new.is_empty() { new.start } else { new.start + 1 };
        first as u32..new.end as u32 + 1
    }

    pub fn holds(&self, line: u32) -> bool {
        self.lines.as_ref().is_none_or(|(_, new)| new.contains(&(line as usize).wrapping_sub(1)))
    }
}

pub(crate) struct Edits<'a> {
    pub files: &'a [FileChange],
    pub pieces: Vec<Piece>,
    base: &'a dyn Snapshot,
    head: &'a dyn Snapshot,
}

impl<'a> Edits<'a> {
    pub fn new(request: &'a Request<'a>, base: &'a dyn Snapshot, head: &'a dyn Snapshot) -> Self {
        let files = &request.scope.change.files;
        let pieces = files.iter().zip(request.files).enumerate();
        let pieces =
            pieces.flat_map(|(index, (file, facts))| pieces_of(index, file, &facts.code_lines));
        let mut pieces: Vec<Piece> = pieces.collect();
        for at in 0..pieces.len() {
            let file = pieces[at].file;
            let lines = single_lines(&pieces[at], &files[file], &request.files[file].code_lines);
            pieces.extend(lines.into_iter().map(|it| Piece { line_of: Some(at), ..it }));
        }
        Self { files, pieces, base, head }
    }

    pub fn snapshot(&self, side: Side) -> &'a dyn Snapshot {
        if side == Side::Old { self.base } else { self.head }
    }

    pub fn path(&self, piece: usize) -> &'a str {
        &self.files[self.pieces[piece].file].stat.path
    }

    /// Every line of these pieces, such as `total.js:6-8 and tax.js:2 (removed line)`.
    pub fn lines_in_words(&self, pieces: &[usize]) -> String {
        let spans = pieces.iter().map(|&piece| Span::of(self.path(piece), &self.pieces[piece]));
        spans_in_words(spans.collect())
    }

    pub fn indexes(&self, keep: impl Fn(&Piece) -> bool) -> Vec<usize> {
        self.all(|piece| piece.line_of.is_none() && keep(piece))
    }

    /// The pieces that together undo the same as this one. Empty where it cannot be split.
    pub fn lines_of(&self, piece: usize) -> Vec<usize> {
        self.all(|it| it.line_of == Some(piece))
    }

    fn all(&self, keep: impl Fn(&Piece) -> bool) -> Vec<usize> {
        (0..self.pieces.len()).filter(|at| keep(&self.pieces[*at])).collect()
    }

    /// Test code, with its helpers, data and snapshots.
    pub fn test_files(&self) -> impl Iterator<Item = &'a FileChange> + use<'a> {
        self.files.iter().filter(|file| FileClass::of(&file.stat.path) == FileClass::Test)
    }

    pub fn changes_product(&self) -> bool {
        let is_product =
            |class| !matches!(class, FileClass::Docs | FileClass::Test | FileClass::TestConfig);
        self.pieces.iter().any(|piece| is_product(piece.class))
    }

    /// Whether the change edits the test's file, or writes its name elsewhere, as in a table of cases.
    pub fn may_add_test(&self, test: &TestId) -> bool {
        let (function, parameters) = test.title.split_once('[').unwrap_or((&test.title, ""));
        let name = if parameters.is_empty() { function } else { parameters.trim_end_matches(']') };
        let writes_it = |file: &FileChange| {
            let mut lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
            file.stat.path.contains(name)
                || lines.any(|line| line.old.is_none() && line.text.contains(name))
        };
        self.files.iter().any(|file| file.stat.path == test.file)
            || (!name.is_empty() && self.test_files().any(writes_it))
    }

    pub fn has_old_tests(&self) -> bool {
        self.changes_product() && self.test_files().any(|it| it.stat.status != FileStatus::Added)
    }

    pub fn has_new_tests(&self) -> bool {
        self.changes_product() && self.test_files().any(|it| it.stat.added > 0)
    }

    /// Takes the head's checkout from one set of undone pieces to another.
    pub fn move_between(
        &self,
        workspace: &Workspace<'_>,
        from: &[usize],
        to: &[usize],
    ) -> Result<()> {
        let (before, after) = (BTreeSet::from_iter(from), BTreeSet::from_iter(to));
        let differing = before.symmetric_difference(&after).map(|at| self.pieces[**at].file);
        for file in differing.collect::<BTreeSet<_>>() {
            let undone = after.iter().map(|at| &self.pieces[**at]).filter(|it| it.file == file);
            self.write(workspace, &self.files[file], &undone.collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn write(&self, workspace: &Workspace<'_>, file: &FileChange, undone: &[&Piece]) -> Result<()> {
        if undone.is_empty() || undone[0].lines.is_none() {
            return self.put(
                workspace,
                file,
                if undone.is_empty() { Side::New } else { Side::Old },
            );
        }
        let bytes = |side: &dyn Snapshot| side.unmasked(&file.stat.path).unwrap_or_default();
        let mut ranges: Vec<_> = undone.iter().filter_map(|piece| piece.lines.clone()).collect();
        ranges.sort_by_key(|(old, new)| (new.start, old.start));
        workspace.write(&file.stat.path, &spliced(&bytes(self.base), &bytes(self.head), &ranges))
    }

    /// Makes one changed file as it is on that side, under its old name and its new one.
    pub fn put(&self, workspace: &Workspace<'_>, file: &FileChange, side: Side) -> Result<()> {
        if !matches!(file.stat.content, Content::Text | Content::Binary) {
            return Ok(());
        }
        for path in BTreeSet::from([file.stat.base_path(), &file.stat.path]) {
            match self.snapshot(side).unmasked(path) {
                Some(bytes) => workspace.write(path, &bytes)?,
                None => workspace.remove(path)?,
            }
        }
        Ok(())
    }
}

/// The lines of a piece, from 0, on the side that a person would look at. Empty for a whole file.
struct Span<'a> {
    path: &'a str,
    is_removed: bool,
    lines: Range<usize>,
}

impl<'a> Span<'a> {
    fn of(path: &'a str, piece: &Piece) -> Self {
        match piece.lines.clone() {
            Some((old, new)) if new.is_empty() => Self { path, is_removed: true, lines: old },
            Some((_, new)) => Self { path, is_removed: false, lines: new },
            None => Self { path, is_removed: false, lines: 0..0 },
        }
    }

    fn label(&self) -> String {
        let (path, first, last) = (self.path, self.lines.start + 1, self.lines.end);
        match (self.lines.len(), self.is_removed) {
            (0, _) => path.to_owned(),
            (1, false) => format!("{path}:{first}"),
            (1, true) => format!("{path}:{first} (removed line)"),
            (_, false) => format!("{path}:{first}-{last}"),
            (_, true) => format!("{path}:{first}-{last} (removed lines)"),
        }
    }
}

/// Spans that touch become one.
fn spans_in_words(mut spans: Vec<Span<'_>>) -> String {
    spans.sort_by_key(|span| (span.path, span.is_removed, span.lines.start));
    spans.dedup_by(|next, span| {
        let touches = (span.path, span.is_removed, span.lines.end)
            == (next.path, next.is_removed, next.lines.start);
        if touches {
            span.lines.end = next.lines.end;
        }
        touches
    });
    words::list(&spans.iter().map(Span::label).collect::<Vec<_>>())
}

fn piece(
    index: usize,
    file: &FileChange,
    code_lines: &BTreeSet<u32>,
    lines: Option<(Range<usize>, Range<usize>)>,
    changed: &[&DiffLine],
) -> Piece {
    let mut places: Vec<(Side, u32)> = changed.iter().filter_map(|it| it.changed()).collect();
    let is_code = |(side, line): &(Side, u32)| *side == Side::New && code_lines.contains(line);
    if places.iter().any(is_code) {
        places.retain(is_code);
    }
    places.sort_by_key(|(side, _)| *side == Side::New);
    let cite = |(side, line)| Citation { path: file.stat.path.clone(), line, side };
    Piece {
        file: index,
        lines,
        class: FileClass::of(&file.stat.path),
        citations: places.into_iter().take(MOST_CITED_LINES).map(cite).collect(),
        code: changed.iter().flat_map(|it| it.text.split_whitespace()).collect(),
        line_of: None,
    }
}

/// Only where it is plain which old line each new one replaces, or none does.
fn single_lines(run: &Piece, file: &FileChange, code_lines: &BTreeSet<u32>) -> Vec<Piece> {
    let Some((old, new)) = &run.lines else { return Vec::new() };
    let length = old.len().max(new.len());
    let is_plain = old.len() == new.len() || old.is_empty() || new.is_empty();
    if !is_plain || !(2..=MOST_LINES_TRIED).contains(&length) {
        return Vec::new();
    }
    let holds = |old: &Range<usize>, new: &Range<usize>, line: &DiffLine| {
        line.changed().is_some_and(|(side, number)| {
            if side == Side::Old { old } else { new }.contains(&(number as usize - 1))
        })
    };
    let lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
    let lines: Vec<&DiffLine> = lines.filter(|line| holds(old, new, line)).collect();
    let single = |at: usize| {
        let [old, new] =
            [old, new].map(|it| (it.start + at).min(it.end)..(it.start + at + 1).min(it.end));
        let changed: Vec<_> = lines.iter().copied().filter(|it| holds(&old, &new, it)).collect();
        piece(run.file, file, code_lines, Some((old, new)), &changed)
    };
    (0..length).map(single).collect()
}

fn pieces_of(index: usize, file: &FileChange, code_lines: &BTreeSet<u32>) -> Vec<Piece> {
    let piece = |lines, changed: &[&DiffLine]| piece(index, file, code_lines, lines, changed);
    let lines = || file.hunks.iter().flat_map(|hunk| &hunk.lines);
    // Git counts no lines in UTF-16, whose bytes do not split at a line feed.
    let has_lines = file.stat.added + file.stat.removed > 0 && file.stat.content != Content::Binary;
    if file.stat.status != FileStatus::Modified || !has_lines {
        return vec![piece(None, &lines().filter(|it| it.changed().is_some()).collect::<Vec<_>>())];
    }
    let mut pieces = Vec::new();
    for hunk in &file.hunks {
        let first =
            |side| hunk.lines.iter().find_map(|it| it.number(side)).map_or(0, |it| it as usize - 1);
        let (mut old, mut new) = (first(Side::Old), first(Side::New));
        for run in hunk.lines.chunk_by(|a, b| a.changed().is_some() == b.changed().is_some()) {
            let length = |side| run.iter().filter(|it| it.number(side).is_some()).count();
            let ranges = (old..old + length(Side::Old), new..new + length(Side::New));
            (old, new) = (ranges.0.end, ranges.1.end);
            if run[0].changed().is_some() {
                pieces.push(piece(Some(ranges), &run.iter().collect::<Vec<_>>()));
            }
        }
    }
    pieces
}

/// The head's text with the base's lines put back, for ranges in ascending order.
fn spliced(base: &[u8], head: &[u8], ranges: &[(Range<usize>, Range<usize>)]) -> Vec<u8> {
    let [base, head] =
        [base, head].map(|it| it.split_inclusive(|byte| *byte == b'\n').collect::<Vec<_>>());
    let (mut lines, mut at) = (Vec::new(), 0);
    for (old, new) in ranges {
        lines.extend(head.get(at..new.start).unwrap_or_default());
        lines.extend(base.get(old.clone()).unwrap_or_default());
        at = new.end;
    }
    lines.extend(head.get(at..).unwrap_or_default());
    lines.into_iter().flat_map(|line: &&[u8]| line.iter().copied()).collect()
}

#[cfg(test)]
mod tests {
    use localdost_repo::{NewRepo, Repo};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_cause_names_each_of_its_lines() {
        let added = |path, lines| Span { path, is_removed: false, lines };
        let removed = |path, lines| Span { path, is_removed: true, lines };
        for (spans, words) in [
            (vec![added("a.js", 5..6)], "a.js:6"),
            (vec![added("a.js", 5..14)], "a.js:6-14"),
            (vec![added("a.js", 7..8), added("a.js", 5..6), added("a.js", 6..7)], "a.js:6-8"),
            (vec![added("a.js", 5..6), added("a.js", 7..8)], "a.js:6 and a.js:8"),
            (
                vec![added("new.js", 0..0), removed("a.js", 1..3)],
                "a.js:2-3 (removed lines) and new.js",
            ),
        ] {
            assert_eq!(spans_in_words(spans), words);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(60))]

        #[test]
        fn undoing_every_piece_gives_the_base(
            base in "([a-d]\r?\n){0,30}[a-d]?", head in "([a-d]\r?\n){0,30}[a-e]?",
        ) {
            prop_assume!(base != head);
            let folder = tempfile::tempdir().unwrap();
            let repo = NewRepo::init(folder.path()).unwrap();
            repo.commit("main", "Base", &[("a.py", Some(base.as_bytes()))]).unwrap();
            repo.commit("change", "Head", &[("a.py", Some(head.as_bytes()))]).unwrap();
            let scope = Repo::open(folder.path()).unwrap().between(Some("main"), Some("change"));
            let (file, none) = (&scope.unwrap().change.files[0], &BTreeSet::new());
            let runs = pieces_of(0, file, none);
            let split = |run: &Piece| match single_lines(run, file, none) {
                lines if lines.is_empty() => vec![run.clone()],
                lines => lines,
            };
            for pieces in [runs.iter().flat_map(split).collect(), runs] {
                let ranges: Vec<_> = pieces.into_iter().filter_map(|it| it.lines).collect();
                prop_assert_eq!(spliced(base.as_bytes(), head.as_bytes(), &ranges), base.as_bytes());
            }
        }
    }
}
