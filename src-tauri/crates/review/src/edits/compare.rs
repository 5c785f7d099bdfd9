//! Sorts a file's changed lines into real edits and mere formatting.

use std::collections::{HashMap, HashSet};

use localdost_domain::{DiffLine, Hunk, Side};

use super::{
    Edit, EditedFile, Nature,
    lexer::Mark,
    renames::renamed_names,
    tokens::{Token, is_plumbing, levels, normalized, tokens},
    version::Line,
};

/// Comparing each line with each other line is quadratic, so a larger rewrite is all new.
const MOST_COMPARED_LINES: usize = 400;

/// A hunk beyond either of these is data or generated. Its tokens would take far more memory than
/// its text, so its two sides are not compared.
const MOST_HUNK_LINES: usize = 100_000;
const MOST_HUNK_BYTES: usize = 2 << 20;

pub(super) fn edits(file: &EditedFile<'_>) -> Vec<Edit> {
    let renames = renamed_names(file);
    let mut found = Vec::new();
    for (index, hunk) in file.change.hunks.iter().enumerate() {
        if is_comparable(hunk) {
            found.extend(compared_edits(file, index, &renames));
        } else {
            found.reserve_exact(hunk.lines.len());
            found.extend(lone_edits(file, index));
        }
    }
    found
}

pub(super) fn is_comparable(hunk: &Hunk) -> bool {
    hunk.lines.len() <= MOST_HUNK_LINES
        && hunk.lines.iter().map(|line| line.text.len()).sum::<usize>() <= MOST_HUNK_BYTES
}

fn compared_edits<'a>(
    file: &'a EditedFile<'_>,
    hunk: usize,
    renames: &HashMap<&'a str, &'a str>,
) -> Vec<Edit> {
    let whole = Pair::new(file, &file.change.hunks[hunk].lines, renames);
    let is_whole_same = whole.is_same();
    let levels = Levels::of(&whole, file);
    let (starts, blocks): (Vec<u32>, Vec<Pair<'_>>) = placed_blocks(&file.change.hunks[hunk])
        .map(|(start, block)| (start, Pair::new(file, block, renames)))
        .unzip();
    let mut found = Vec::new();
    for (block, head_line_before) in blocks.iter().zip(starts) {
        let is_block_same = block.is_same();
        let is_reindented = is_block_same && levels.differ_in(block);
        let is_same = (is_whole_same || is_block_same) && !is_reindented;
        for side in [Side::Old, Side::New] {
            for line in block.lines(side) {
                let own = tokens(*line);
                let nature = if own.is_empty() {
                    block.nature_of_comment(*line, side)
                } else if is_same || !is_block_same && block.carries_over(*line, side, &blocks) {
                    block.nature_of_kept_code(*line, side)
                } else {
                    nature_of_new_code(&own)
                };
                let partner = (nature == Nature::Code).then(|| block.partner(&own, side)).flatten();
                found.push(Edit {
                    side,
                    line: line.number,
                    hunk,
                    head_line_before,
                    nature,
                    partner,
                });
            }
        }
    }
    mark_shortened_lines(&mut found);
    if whole.is_regrouped() {
        mark_regrouped_lines(file, &mut found);
    }
    found
}

/// Each line is judged by itself.
fn lone_edits(file: &EditedFile<'_>, hunk: usize) -> impl Iterator<Item = Edit> {
    placed_blocks(&file.change.hunks[hunk]).flat_map(move |(head_line_before, block)| {
        block.iter().filter_map(move |changed| {
            let (side, number) = changed.changed()?;
            let line = file.version(side).line(number)?;
            let own = tokens(line);
            let nature = if !own.is_empty() {
                nature_of_new_code(&own)
            } else if line.text.trim().is_empty() {
                Nature::Cosmetic
            } else {
                Nature::Comment
            };
            Some(Edit { side, line: number, hunk, head_line_before, nature, partner: None })
        })
    })
}

fn nature_of_new_code(tokens: &[Token<'_>]) -> Nature {
    if is_plumbing(tokens) { Nature::Plumbing } else { Nature::Code }
}

/// The nesting level of each statement of a hunk, by side. Empty where indentation means nothing.
#[derive(Default)]
struct Levels([HashMap<u32, usize>; 2]);

impl Levels {
    fn of(hunk: &Pair<'_>, file: &EditedFile<'_>) -> Self {
        if !file.syntax.indented {
            return Self::default();
        }
        Self(hunk.lines.each_ref().map(|lines| levels(lines).into_iter().collect()))
    }

    /// Whether a block of the hunk moved into or out of a branch or a loop by indentation alone.
    fn differ_in(&self, block: &Pair<'_>) -> bool {
        let [old, new] = [Side::Old, Side::New].map(|side| {
            let lines = block.lines(side).iter();
            Vec::from_iter(lines.filter_map(|line| self.0[side as usize].get(&line.number)))
        });
        old.len() == new.len() && old != new
    }
}

/// All of such a line's code was there before, and still it does something else.
fn mark_shortened_lines(hunk: &mut [Edit]) {
    let is_old_code = |it: &&Edit| it.side == Side::Old && it.nature == Nature::Code;
    let answered: HashSet<u32> =
        hunk.iter().filter(|it| it.side == Side::New).filter_map(|it| it.partner).collect();
    let unanswered = hunk.iter().filter(is_old_code).filter(|it| !answered.contains(&it.line));
    let became: HashMap<u32, u32> =
        unanswered.filter_map(|it| Some((it.partner?, it.line))).collect();
    for edit in hunk.iter_mut().filter(|it| it.side == Side::New && it.nature == Nature::Cosmetic) {
        if let Some(old) = became.get(&edit.line) {
            (edit.nature, edit.partner) = (Nature::Code, Some(*old));
        }
    }
}

/// Line by line nothing is new, as when a statement moves into the `if` above it.
fn mark_regrouped_lines(file: &EditedFile<'_>, hunk: &mut [Edit]) {
    if hunk.iter().all(|it| matches!(it.nature, Nature::Cosmetic | Nature::Comment)) {
        let names = |it: &&mut Edit| tokens(file.line(it)).iter().any(Token::is_name);
        hunk.iter_mut().filter(names).for_each(|it| it.nature = Nature::Code);
    }
}

/// Each run of removed and added lines.
pub(super) fn blocks(hunk: &Hunk) -> impl Iterator<Item = &[DiffLine]> {
    placed_blocks(hunk).map(|(_, block)| block)
}

/// Each with the head's last line before it.
fn placed_blocks(hunk: &Hunk) -> impl Iterator<Item = (u32, &[DiffLine])> {
    let mut line_before = hunk.new_start.max(1);
    let runs = hunk.lines.chunk_by(|one, next| one.changed().is_some() == next.changed().is_some());
    runs.filter_map(move |run| {
        if run[0].changed().is_some() {
            return Some((line_before, run));
        }
        line_before = run.last()?.new?;
        None
    })
}

/// The old and the new side of some lines of a diff.
pub(super) struct Pair<'a> {
    lines: [Vec<Line<'a>>; 2],
    tokens: [Vec<Token<'a>>; 2],
}

impl<'a> Pair<'a> {
    pub(super) fn new(
        file: &'a EditedFile<'_>,
        diff: &[DiffLine],
        renames: &HashMap<&'a str, &'a str>,
    ) -> Self {
        let lines = [Side::New, Side::Old].map(|side| {
            let numbers = diff.iter().filter_map(|line| line.number(side));
            numbers.filter_map(|number| file.version(side).line(number)).collect::<Vec<_>>()
        });
        let mut tokens = lines.each_ref().map(|lines| normalized(lines, file.syntax));
        for token in tokens[Side::Old as usize].iter_mut().filter(|token| token.is_name()) {
            token.text = renames.get(token.text).unwrap_or(&token.text);
        }
        Self { lines, tokens }
    }

    fn lines(&self, side: Side) -> &[Line<'a>] {
        &self.lines[side as usize]
    }

    pub(super) fn tokens(&self, side: Side) -> &[Token<'a>] {
        &self.tokens[side as usize]
    }

    fn tokens_of(&self, side: Side, line: u32) -> &[Token<'a>] {
        let all = self.tokens(side);
        let start = all.partition_point(|token| token.line < line);
        &all[start..start + all[start..].partition_point(|token| token.line == line)]
    }

    fn is_same(&self) -> bool {
        self.tokens[0] == self.tokens[1]
    }

    /// The same tokens in another order, or one more or fewer `else` with no jump to make up for it.
    fn is_regrouped(&self) -> bool {
        let [new, old] = self.tokens.each_ref().map(|all| {
            let mut texts: Vec<&str> = all.iter().map(|it| it.text).collect();
            texts.sort_unstable();
            texts
        });
        let elses = |texts: &[&str]| texts.iter().filter(|it| **it == "else").count();
        let jumps = || self.tokens[0].iter().any(|it| it.is("return throw raise continue break"));
        !self.is_same() && (old == new || elses(&old) != elses(&new) && !jumps())
    }

    fn is_small(&self) -> bool {
        self.lines.iter().all(|lines| lines.len() <= MOST_COMPARED_LINES)
    }

    fn nature_of_comment(&self, line: Line<'_>, side: Side) -> Nature {
        let text = line.text.trim();
        let is_kept = self.is_small()
            && self.lines(other(side)).iter().any(|other| other.text.trim() == text);
        if text.is_empty() || is_kept { Nature::Cosmetic } else { Nature::Comment }
    }

    /// The comment at its end may be new.
    fn nature_of_kept_code(&self, line: Line<'a>, side: Side) -> Nature {
        let start = line.marks.iter().position(|mark| *mark == Mark::Comment);
        let comment = start.and_then(|at| line.text.get(at..)).map(str::trim);
        let is_new = |comment: &str| {
            self.is_small() && !self.lines(other(side)).iter().any(|it| it.text.contains(comment))
        };
        if comment.is_some_and(is_new) { Nature::Comment } else { Nature::Cosmetic }
    }

    /// Whether the line's code is still there on the other side, only wrapped or indented anew.
    fn carries_over(&self, line: Line<'_>, side: Side, blocks: &[Self]) -> bool {
        let wanted = self.tokens_of(side, line.number);
        let holds = |block: &Self| {
            block.is_small()
                && block.tokens(other(side)).windows(wanted.len()).any(|run| run == wanted)
        };
        // The very same line in another place is a change of order, which can matter.
        let is_reordered =
            |block: &Self| block.lines(other(side)).iter().any(|other| other.text == line.text);
        wanted.iter().all(|token| token.is("( ) [ ] { } , else end"))
            || holds(self)
            || blocks.iter().take(50).any(|block| holds(block) && !is_reordered(block))
    }

    /// The line on the other side that shares the most tokens, and at least two fifths of them.
    fn partner(&self, own: &[Token<'_>], side: Side) -> Option<u32> {
        let weighty = |token: &&Token<'_>| !token.is("( ) [ ] { } , . ;");
        let own: Vec<&Token<'_>> = own.iter().filter(weighty).take(100).collect();
        let similarity = |line: &Line<'_>| {
            let theirs = self.tokens_of(other(side), line.number).iter().filter(weighty);
            let theirs: Vec<&Token<'_>> = theirs.take(100).collect();
            let shared = own.iter().filter(|token| theirs.contains(token)).count();
            (200 * shared.min(theirs.len()) / (own.len() + theirs.len()).max(1), line.number)
        };
        let candidates = self.lines(other(side)).iter().filter(|_| self.is_small());
        let (percent, line) = candidates.rev().map(similarity).max_by_key(|(it, _)| *it)?;
        (percent >= 40).then_some(line)
    }
}

pub(crate) fn other(side: Side) -> Side {
    match side {
        Side::New => Side::Old,
        Side::Old => Side::New,
    }
}
