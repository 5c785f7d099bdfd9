//! Whether one changed line shows a lens's pattern.

use std::cell::OnceCell;

use localdost_domain::{FileClass, Side};

use super::{
    expression::Expression,
    file::{GuessRule, Lens, Lines, WordsNeeded},
    vocabulary::{Name, names_in},
};
use crate::{
    edits::{Edit, EditedFile, Line, Nature, tokens},
    pattern::Pattern,
};

const CONTEXT_LINES: u32 = 20;
const NEAR_LINES: u32 = 12;
const NEARBY_WORD_LINES: u32 = 4;
/// Longer lines are data or minified code.
const LONGEST_LINE: usize = 1000;

/// A line that only opens a function, a class or a type.
static DECLARATION: Pattern = Pattern::new(
    r"^\s*(export |default |public |private |protected |static |async |pub(\(\w+\))? )*(function|def|func|fn|class|interface|type|struct|enum)\b[^;]*[{:(,]\s*$",
);

/// A changed line, with what every lens asks about it worked out once.
pub(super) struct Subject<'a> {
    pub file: &'a EditedFile<'a>,
    pub edit: &'a Edit,
    pub line: Line<'a>,
    code_names: Vec<Name>,
    text_names: Vec<Name>,
    context: OnceCell<Vec<Name>>,
    nearby: OnceCell<Vec<Name>>,
}

/// The part of a line that shows a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    InCode,
    InCommentOrString,
}

impl<'a> Subject<'a> {
    pub(super) fn new(file: &'a EditedFile<'a>, edit: &'a Edit) -> Option<Self> {
        let line = file.line(edit);
        (line.text.len() <= LONGEST_LINE).then(|| Self {
            file,
            edit,
            line,
            code_names: names_in(code_of(file, line)),
            text_names: if line.text == line.code { Vec::new() } else { names_in(line.text) },
            context: OnceCell::new(),
            nearby: OnceCell::new(),
        })
    }

    fn names_around(&self, reach: u32) -> Vec<Name> {
        let (version, line) = (self.file.version(self.edit.side), self.edit.line);
        let text = version.uncommented_of(line.saturating_sub(reach)..=line.saturating_add(reach));
        let symbol = self.file.symbol_name(self.edit).unwrap_or_default();
        let text = text.get(..text.floor_char_boundary(8000)).unwrap_or_default();
        [text, symbol, self.file.path()].into_iter().flat_map(names_in).collect()
    }

    fn view(&self, shown: Shown) -> (&'a str, &[Name]) {
        match shown {
            Shown::InCode => (code_of(self.file, self.line), &self.code_names),
            Shown::InCommentOrString => (self.line.text, &self.text_names),
        }
    }
}

/// In settings and in migrations, keys and statements are written as strings.
fn code_of<'a>(file: &EditedFile<'_>, line: Line<'a>) -> &'a str {
    match file.class {
        FileClass::Config | FileClass::Migration | FileClass::Build => line.uncommented,
        _ => line.code,
    }
}

impl Lens {
    /// Where the line sets off the lens's own regex or words.
    pub(super) fn triggered_by(&self, subject: &Subject<'_>) -> Option<Shown> {
        let regex = match subject.edit.side {
            Side::New => &self.triggers.line_regex,
            Side::Old => &self.triggers.removed_regex,
        };
        [Shown::InCode, Shown::InCommentOrString].into_iter().find(|shown| {
            let (text, names) = subject.view(*shown);
            regex.as_ref().is_some_and(|regex| regex.is_match(text))
                || self.has_words(WordsNeeded::Sure, names, subject)
        })
    }

    pub(super) fn guess_for(&self, subject: &Subject<'_>) -> Option<(&GuessRule, Shown)> {
        [Shown::InCode, Shown::InCommentOrString].into_iter().find_map(|shown| {
            let is_in_view = shown != Shown::InCode || subject.edit.nature == Nature::Code;
            let mut rules = self.guesses.iter().filter(|_| is_in_view);
            Some((rules.find(|rule| self.fits(rule, subject, shown))?, shown))
        })
    }

    fn has_words(&self, needed: WordsNeeded, names: &[Name], subject: &Subject<'_>) -> bool {
        let triggers = &self.triggers;
        let is_real = |name: &&Name| !triggers.lookalike_words.has(name);
        let has_context = |around: &[Name]| {
            // A name is no context for itself.
            let mut around = around.iter().filter(is_real).filter(|name| {
                needed == WordsNeeded::Nearby
                    || !(triggers.ambiguous_words.has(name) && names.contains(name))
            });
            around.any(|name| triggers.words.has(name) || triggers.context_words.has(name))
        };
        let listed = |name: &&Name| triggers.words.has(name) || triggers.ambiguous_words.has(name);
        let found: Vec<&Name> = names.iter().filter(listed).filter(is_real).collect();
        let is_sure = || {
            let mut ambiguous =
                found.iter().flat_map(|name| triggers.ambiguous_words.in_name(name));
            let first = ambiguous.next();
            found.iter().any(|name| triggers.words.has(name))
                || ambiguous.any(|second| Some(second) != first)
                || has_context(subject.context.get_or_init(|| subject.names_around(CONTEXT_LINES)))
        };
        match needed {
            WordsNeeded::Sure => !found.is_empty() && is_sure(),
            WordsNeeded::Any => !found.is_empty(),
            WordsNeeded::Nearby => {
                has_context(subject.nearby.get_or_init(|| subject.names_around(NEARBY_WORD_LINES)))
            }
        }
    }

    fn fits(&self, rule: &GuessRule, subject: &Subject<'_>, shown: Shown) -> bool {
        let Subject { file, edit, .. } = subject;
        let (text, names) = subject.view(shown);
        let is_on_side = match rule.lines {
            Lines::Any => edit.side == Side::New || edit.partner.is_none(),
            Lines::Added => edit.side == Side::New,
            Lines::Edited | Lines::Stripped | Lines::Gone => edit.side == Side::Old,
        };
        let is_in_class = match rule.classes.as_slice() {
            [] => file.class.is_product_code(),
            classes => classes.contains(&file.class),
        };
        // The cheap tests come first: most patterns then never need compiling.
        let shows_pattern = || match rule.words {
            WordsNeeded::Nearby if shown != Shown::InCode => false,
            WordsNeeded::Nearby => {
                rule.pattern.is_match(text) && self.has_words(rule.words, names, subject)
            }
            _ => self.has_words(rule.words, names, subject) && rule.pattern.is_match(text),
        };
        is_on_side
            && is_in_class
            && shows_pattern()
            && (rule.words == WordsNeeded::Any || !DECLARATION.is_match(subject.line.code))
            && self.fits_the_edit(rule, subject)
            && fits_the_surroundings(rule, subject)
    }

    fn fits_the_edit(&self, rule: &GuessRule, subject: &Subject<'_>) -> bool {
        let Subject { file, edit, .. } = subject;
        let still_matches = |line: Line<'_>| {
            let code = code_of(file, line);
            rule.pattern.is_match(code) && self.has_words(rule.words, &names_in(code), subject)
        };
        match rule.lines {
            Lines::Any | Lines::Added => true,
            Lines::Edited => {
                let kept = file.partner(edit).map(tokens).unwrap_or_default();
                tokens(subject.line).iter().any(|token| !kept.contains(token) && !token.is(", ;"))
            }
            Lines::Stripped => file.partner(edit).is_some_and(|partner| {
                !file
                    .new
                    .lines(partner.number.saturating_sub(1)..=partner.number + 1)
                    .any(still_matches)
            }),
            Lines::Gone => !file.added_lines(edit.hunk).any(still_matches),
        }
    }
}

fn fits_the_surroundings(rule: &GuessRule, subject: &Subject<'_>) -> bool {
    let (version, line) = (subject.file.version(subject.edit.side), subject.edit.line);
    let near = version.around(line, NEAR_LINES);
    let before = version.uncommented_of(*near.start()..=line.saturating_sub(1));
    let name = subject.file.symbol_name(subject.edit).unwrap_or_default();
    let matches =
        |expression: &Option<Expression>, text| expression.as_ref().map(|it| it.is_match(text));
    matches(&rule.after, before) != Some(false)
        && matches(&rule.unless_after, before) != Some(true)
        && matches(&rule.unless_after, name) != Some(true)
        && matches(&rule.unless_near, version.uncommented_of(near)) != Some(true)
}
