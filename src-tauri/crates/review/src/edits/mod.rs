//! What a change really edits. Every signal and lens reads these edits and not the raw diff, so
//! that formatting, moved code and renamed variables raise nothing anywhere.

mod compare;
mod lexer;
mod moves;
mod places;
mod renames;
mod syntax;
mod tokens;
mod version;

use localdost_codemap::{FileFacts, facts_of, parse};
use localdost_domain::{
    Cache, Citation, Content, FileChange, FileClass, FileStatus, Scope, Side, Snapshot,
};
use rayon::prelude::*;

pub(crate) use self::{
    compare::other,
    tokens::{Token, tokens},
    version::{Line, Version},
};
use places::Places;
use syntax::Syntax;

pub(crate) struct EditedFile<'a> {
    pub change: &'a FileChange,
    pub class: FileClass,
    syntax: Syntax,
    pub old: Version,
    pub new: Version,
    /// In the diff's order. Empty for files whose lines no rule reads.
    pub edits: Vec<Edit>,
    places: Places,
}

/// An added or a removed line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Edit {
    pub side: Side,
    pub line: u32,
    pub hunk: usize,
    /// The head's last line before its run of changed lines.
    head_line_before: u32,
    pub nature: Nature,
    /// The line on the other side that this one was, or became.
    pub partner: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nature {
    Code,
    /// An import or a log line.
    Plumbing,
    Comment,
    /// The same code is on the other side.
    Cosmetic,
}

pub(crate) fn read<'a>(scope: &'a Scope, cache: &dyn Cache) -> Vec<EditedFile<'a>> {
    let (base, head) = (scope.base.as_deref(), scope.head.as_deref());
    let facts = |snapshot: Option<&dyn Snapshot>, side| {
        let paths: Vec<&str> = scope.change.files.iter().map(|file| path_on(file, side)).collect();
        snapshot.map_or_else(|| vec![None; paths.len()], |it| facts_of(it, cache, &paths))
    };
    let facts = facts(base, Side::Old).into_par_iter().zip(facts(head, Side::New));
    let mut files: Vec<EditedFile<'_>> = (scope.change.files.par_iter().zip(facts))
        .map(|(change, (old_facts, new_facts))| {
            let mut file = EditedFile::unread(change);
            if file.has_lines_to_read() {
                file.old = file.read_version(Side::Old, base, old_facts);
                file.new = file.read_version(Side::New, head, new_facts);
                file.edits = compare::edits(&file);
            }
            file
        })
        .collect();
    moves::mark_moved_code(&mut files);
    files
}

fn path_on(file: &FileChange, side: Side) -> &str {
    match side {
        Side::Old => file.stat.base_path(),
        Side::New => &file.stat.path,
    }
}

impl<'a> EditedFile<'a> {
    fn unread(change: &'a FileChange) -> Self {
        Self {
            change,
            class: change.stat.class(),
            syntax: Syntax::of(&change.stat.path),
            old: Version::default(),
            new: Version::default(),
            edits: Vec::new(),
            places: Places::default(),
        }
    }

    fn has_lines_to_read(&self) -> bool {
        self.change.stat.content == Content::Text && self.class.counts_toward_size()
    }

    fn read_version(
        &self,
        side: Side,
        snapshot: Option<&dyn Snapshot>,
        facts: Option<FileFacts>,
    ) -> Version {
        let (path, hunks) = (path_on(self.change, side), &self.change.hunks);
        let text = snapshot.and_then(|snapshot| snapshot.read(path).ok().flatten());
        let agrees_with_diff = |version: &Version| {
            hunks
                .iter()
                .flat_map(|hunk| &hunk.lines)
                .all(|line| line.number(side).is_none_or(|number| version.line(number).is_some()))
        };
        let whole = text.map(|text| Version::of_file(&text, self.syntax)).filter(agrees_with_diff);
        let mut version = whole.unwrap_or_else(|| Version::of_hunks(hunks, side, self.syntax));
        version.whole |= matches!(self.change.stat.status, FileStatus::Added | FileStatus::Deleted);
        let exists = !matches!(
            (self.change.stat.status, side),
            (FileStatus::Added, Side::Old) | (FileStatus::Deleted, Side::New)
        );
        if exists {
            version.facts = facts.unwrap_or_else(|| match snapshot {
                Some(_) => FileFacts::default(),
                None => parse(path, &version.padded_text()),
            });
        }
        version
    }

    pub(crate) fn path(&self) -> &'a str {
        &self.change.stat.path
    }

    pub(crate) fn is_deleted(&self) -> bool {
        self.change.stat.status == FileStatus::Deleted
    }

    pub(crate) fn version(&self, side: Side) -> &Version {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }

    pub(crate) fn line(&self, edit: &Edit) -> Line<'_> {
        self.version(edit.side).line(edit.line).expect("each edit is made from a known line")
    }

    pub(crate) fn partner(&self, edit: &Edit) -> Option<Line<'_>> {
        self.version(other(edit.side)).line(edit.partner?)
    }

    /// The edits that can change what the file does.
    pub(crate) fn code_edits(&self) -> impl Iterator<Item = &Edit> + Clone {
        self.edits.iter().filter(|edit| edit.nature == Nature::Code)
    }

    pub(crate) fn is_test_code(&self, edit: &Edit) -> bool {
        let mut ranges = self.version(edit.side).facts.test_ranges.iter();
        self.class == FileClass::Test || ranges.any(|(from, to)| (from..=to).contains(&&edit.line))
    }

    /// The edits to code that runs for users.
    pub(crate) fn product_edits(&self) -> impl Iterator<Item = &Edit> + Clone {
        self.code_edits().filter(|edit| self.class.is_product_code() && !self.is_test_code(edit))
    }

    pub(crate) fn test_edits(&self) -> impl Iterator<Item = &Edit> + Clone {
        self.code_edits().filter(|edit| self.is_test_code(edit))
    }

    pub(crate) fn cite(&self, edit: &Edit) -> Citation {
        Citation { path: self.path().to_owned(), line: edit.line, side: edit.side }
    }

    /// The line and its partner. The one on the head side leads, since a reader can open it.
    pub(crate) fn cite_pair(&self, edit: &Edit) -> Vec<Citation> {
        let partner = edit.partner.map(|line| Edit { side: other(edit.side), line, ..*edit });
        let mut pair: Vec<Citation> =
            [Some(*edit), partner].iter().flatten().map(|it| self.cite(it)).collect();
        pair.sort_by_key(|citation| citation.side);
        pair
    }

    /// Where a line is, or would be, on the head side.
    pub(crate) fn head_line(&self, edit: &Edit) -> u32 {
        match edit.side {
            Side::New => edit.line,
            Side::Old => edit.partner.unwrap_or(edit.head_line_before),
        }
    }

    /// The name of the function or class that holds the line.
    pub(crate) fn symbol_name(&self, edit: &Edit) -> Option<&str> {
        Some(&self.version(edit.side).facts.symbol_at(edit.line)?.name)
    }

    /// `The change edits line 4 of a.ts, in total`, with no full stop.
    pub(crate) fn describe(&self, edit: &Edit) -> String {
        let verb = match (edit.partner, edit.side) {
            (Some(_), _) => "edits",
            (None, Side::New) => "adds",
            (None, Side::Old) => "removes",
        };
        let line = self.cite_pair(edit)[0].line;
        let within = self.symbol_name(edit).map(|name| format!(", in {name}")).unwrap_or_default();
        format!("The change {verb} line {line} of {}{within}", self.path())
    }

    /// Whether the line went with its whole file or function, and not out of code that stays.
    pub(crate) fn went_with_its_function(&self, edit: &Edit) -> bool {
        let Some(symbol) = self.old.facts.symbol_at(edit.line).filter(|_| edit.side == Side::Old)
        else {
            return self.is_deleted();
        };
        let stays = self.new.facts.symbols_named(&symbol.name).next().is_some();
        !stays && edit.partner.is_none() && symbol.end_line > symbol.start_line
    }
}
