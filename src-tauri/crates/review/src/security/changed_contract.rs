//! An exported function returns or throws something new, and its callers were left as they are.

use std::collections::BTreeSet;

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
        let mut symbols = file.version(side).facts.symbols.iter();
        symbols.find(|it| it.name == own.name && it.container == own.container && it.exported)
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

/// How a line leaves its function, in words that compare: `returns nothing`, `throws TypeError`.
fn exit(tokens: &[Token<'_>]) -> Option<String> {
    let at = tokens.iter().position(|token| token.is("return throw raise"))?;
    let value: Vec<Token<'_>> =
        tokens[at + 1..].iter().copied().filter(|it| !it.is("; new")).collect();
    Some(match value.as_slice() {
        [error, ..] if !tokens[at].is("return") => format!("throws {}", error.text),
        [] if !tokens[at].is("return") => "throws again".to_owned(),
        [] => "returns nothing".to_owned(),
        [.., last]
            if last.is("null undefined None")
                && value.iter().rev().nth(1).is_none_or(|it| it.is("?? || or else :")) =>
        {
            "returns nothing".to_owned()
        }
        [first, ..] if first.is("{") => "returns an object".to_owned(),
        [first, ..] if first.is("[") => "returns a list".to_owned(),
        _ => A_VALUE.to_owned(),
    })
}

/// A return from a callback or an inner function is not the outer function's.
fn exit_at(version: &Version, number: u32) -> Option<String> {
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

const A_VALUE: &str = "returns a value";

fn exits(version: &Version, function: &Symbol) -> BTreeSet<String> {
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
    let sort_of = |edit: &Edit| exit(&tokens(file.line(edit))).unwrap_or_default();
    let differs = |edit: &&&Edit| match (edit.side, sort_of(edit)) {
        (_, sort) if sort == A_VALUE => false,
        // A function that returned nothing anywhere may return early too.
        (Side::New, sort)
            if sort == "returns nothing" && !before.iter().any(|it| it.starts_with("returns")) =>
        {
            false
        }
        // The value that it returned may have been a list or an object all along.
        (Side::New, sort) if sort.starts_with("returns a") && before.contains(A_VALUE) => false,
        (Side::New, sort) => !before.contains(&sort),
        (Side::Old, sort) => {
            sort.starts_with("throws") && !now.iter().any(|it| it.starts_with("throws"))
        }
    };
    let telling = edits.iter().find(differs);
    let edit = telling.unwrap_or(&edits[0]);
    let change = match (telling, edit.side) {
        (None, _) => "works out its result in a new way".to_owned(),
        (Some(_), Side::New) => format!("now {} in some cases", sort_of(edit)),
        (Some(_), Side::Old) => format!("no longer {}", sort_of(edit)),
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
    let file = context.files.iter().find(|file| file.path() == path);
    file.is_some_and(|it| {
        it.code_edits().any(|edit| (line..=line + 3).contains(&it.head_line(edit)))
    })
}
