//! An exported function returns or throws something new, and its callers were left as they are.

use std::{collections::BTreeSet, fmt};

use localdost_codemap::Symbol;
use localdost_domain::{FileClass, Side, words};

use crate::{
    edits::{Edit, EditedFile, Token, Version, tokens},
    lead::{Context, FollowUp, Guess, Lead, places},
    pattern::mentions,
};

/// A new expression may well give the old result. Only a new sort of result is sure to differ.
const REWORDED_CONFIDENCE: f64 = 0.45;
const NEW_SORT_CONFIDENCE: f64 = 0.7;

pub(super) fn in_exported_functions<'a>(
    file: &'a EditedFile<'_>,
) -> impl Iterator<Item = &'a Edit> {
    file.product_edits().filter(|edit| function_of(file, edit).is_some())
}

/// The function on the base and on the head.
fn function_of<'a>(file: &'a EditedFile<'_>, edit: &Edit) -> Option<[&'a Symbol; 2]> {
    let own = file.version(edit.side).facts.symbol_at(edit.line)?;
    let on = |side| {
        let mut symbols = file.version(side).facts.symbols_named(&own.name);
        symbols.find(|symbol| symbol.container == own.container && symbol.exported)
    };
    Some([on(Side::Old)?, on(Side::New)?]).filter(|_| own.kind.is_callable())
}

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        let exits = file
            .product_edits()
            .filter(|edit| exit_at(file.version(edit.side), edit.line).is_some());
        let mut exits: Vec<_> = exits.filter_map(|it| Some((function_of(file, it)?, it))).collect();
        exits.sort_by_key(|([_, new], edit)| (new.start_line, edit.side));
        for in_function in exits.chunk_by(|(a, _), (b, _)| a[1].start_line == b[1].start_line) {
            let edits: Vec<&Edit> = in_function.iter().map(|(_, edit)| *edit).collect();
            leads.extend(lead(context, file, in_function[0].0, &edits));
        }
    }
    leads
}

/// How a line leaves its function.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Throws(String),
    Nothing,
    Object,
    List,
    Value,
}

impl Exit {
    fn throws(&self) -> bool {
        matches!(self, Self::Throws(_))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Throws(error) => return write!(f, "throws {error}"),
            Self::Nothing => "returns nothing",
            Self::Object => "returns an object",
            Self::List => "returns a list",
            Self::Value => "returns a value",
        })
    }
}

fn exit(tokens: &[Token<'_>]) -> Option<Exit> {
    let at = tokens.iter().position(|token| token.is("return throw raise"))?;
    let value: Vec<Token<'_>> =
        tokens[at + 1..].iter().copied().filter(|it| !it.is("; new")).collect();
    Some(match value.as_slice() {
        [error, ..] if !tokens[at].is("return") => Exit::Throws(error.text.to_string()),
        [] if !tokens[at].is("return") => Exit::Throws("again".to_owned()),
        [] => Exit::Nothing,
        [.., last]
            if last.is("null undefined None")
                && value.iter().rev().nth(1).is_none_or(|it| it.is("?? || or else :")) =>
        {
            Exit::Nothing
        }
        [first, ..] if first.is("{") => Exit::Object,
        [first, ..] if first.is("[") => Exit::List,
        _ => Exit::Value,
    })
}

/// A return from a callback or an inner function is not the outer function's.
fn exit_at(version: &Version, number: u32) -> Option<Exit> {
    let line = version.line(number).filter(|line| mentions(line.code, "return throw raise"))?;
    let start = version.facts.symbol_at(number)?.start_line;
    let mut inner =
        version.enclosing_lines(number).take_while(|line| line.number > start).peekable();
    let mut opens_callback = false;
    while let Some(outer) = inner.next() {
        // The outermost is the function's own brace when its signature spans lines.
        let is_own_brace =
            inner.peek().is_none() && outer.code.trim_start().starts_with([')', '}']);
        opens_callback |=
            !is_own_brace && (outer.code.contains("=>") || mentions(outer.code, "function func"));
    }
    exit(&tokens(line)).filter(|_| !opens_callback)
}

fn exits(version: &Version, function: &Symbol) -> BTreeSet<Exit> {
    let lines = version.lines(function.start_line..=function.end_line);
    lines.filter_map(|line| exit_at(version, line.number)).collect()
}

fn lead(
    context: &Context<'_>,
    file: &EditedFile<'_>,
    [old, new]: [&Symbol; 2],
    edits: &[&Edit],
) -> Option<Lead> {
    let mut callers = context.map?.callers(file.path(), &new.name);
    callers.retain(|(path, line)| {
        FileClass::of(path).is_product_code() && !is_edited(context, path, *line)
    });
    if callers.is_empty() {
        return None;
    }
    let (before, now) = (exits(&file.old, old), exits(&file.new, new));
    let differs = |side: Side, exit: &Exit| match (side, exit) {
        (_, Exit::Value) => false,
        // A function that returned nothing anywhere may return early too.
        (Side::New, Exit::Nothing) if before.iter().all(Exit::throws) => false,
        // The value that it returned may have been a list or an object all along.
        (Side::New, Exit::Object | Exit::List) if before.contains(&Exit::Value) => false,
        (Side::New, exit) => !before.contains(exit),
        (Side::Old, exit) => exit.throws() && !now.iter().any(Exit::throws),
    };
    let telling = edits.iter().find_map(|edit| {
        let exit = exit(&tokens(file.line(edit)))?;
        differs(edit.side, &exit).then_some((*edit, exit))
    });
    let (edit, change) = match &telling {
        None => (edits[0], "works out its result in a new way".to_owned()),
        Some((edit, exit)) if edit.side == Side::New => {
            (*edit, format!("now {exit} in some cases"))
        }
        Some((edit, exit)) => (*edit, format!("no longer {exit}")),
    };
    let detail = format!(
        "{}. {} {change}. {} unchanged: {}.",
        file.describe(edit),
        new.name,
        words::count(callers.len(), "caller") + if callers.len() == 1 { " is" } else { " are" },
        places(&callers)
    );
    let guess = Guess::new(
        "Other code may still expect the old result",
        "A screen that this change leaves alone could fail or show a wrong value.",
        if telling.is_some() { NEW_SORT_CONFIDENCE } else { REWORDED_CONFIDENCE },
        FollowUp::trial(
            "Try missing and wrong input",
            &["Use each screen that shares this code.", "Try an empty value and an unknown one."],
            "Each works as before, with no error page.",
        ),
    );
    Some(super::lead("changed_contract", file.cite_pair(edit), detail, guess))
}

/// A caller counts as updated when the change edits the call or what follows it.
fn is_edited(context: &Context<'_>, path: &str, line: u32) -> bool {
    context.file(path).is_some_and(|file| file.edits_code_within(line..=line + 3))
}
