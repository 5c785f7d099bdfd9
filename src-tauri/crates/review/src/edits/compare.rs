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

pub(super) fn edits(file: &EditedFile<'_>) -> Vec<Edit> {
    let renames = renamed_names(file);
    let mut found = Vec::new();
    for (index, hunk) in file.change.hunks.iter().enumerate() {
        let whole = Pair::new(file, &hunk.lines, &renames);
        let blocks: Vec<Pair<'_>> =
            blocks(hunk).map(|block| Pair::new(file, block, &renames)).collect();
        let first = found.len();
        for block in &blocks {
            let reindented = whole.is_reindented(block, file);
            let is_same = (whole.is_same() || block.is_same()) && !reindented;
            for side in [Side::Old, Side::New] {
                for line in block.lines(side) {
                    let own = tokens(*line);
                    let nature = match () {
                        () if own.is_empty() => block.nature_of_comment(*line, side),
                        () if is_same
                            || !block.is_same() && block.carries_over(*line, side, &blocks) =>
                        {
                            block.nature_of_kept_code(*line, side)
                        }
                        () if is_plumbing(&own) => Nature::Plumbing,
                        () => Nature::Code,
                    };
                    let partner =
                        (nature == Nature::Code).then(|| block.partner(&own, side)).flatten();
                    found.push(Edit { side, line: line.number, hunk: index, nature, partner });
                }
            }
        }
        mark_shortened_lines(&mut found[first..]);
        if whole.is_regrouped() {
            mark_regrouped_lines(file, &mut found[first..]);
        }
    }
    found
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
    hunk.lines.split(|line| line.changed().is_none()).filter(|block| !block.is_empty())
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

    /// Whether a block of this hunk moved into or out of a branch or a loop by indentation alone.
    fn is_reindented(&self, block: &Self, file: &EditedFile<'_>) -> bool {
        let levels_in_block = |side| -> Vec<usize> {
            let numbers: HashSet<u32> = block.lines(side).iter().map(|line| line.number).collect();
            let all = levels(self.lines(side)).into_iter();
            all.filter(|(line, _)| numbers.contains(line)).map(|(_, level)| level).collect()
        };
        file.syntax.indented && block.is_same() && {
            let (old, new) = (levels_in_block(Side::Old), levels_in_block(Side::New));
            old.len() == new.len() && old != new
        }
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
