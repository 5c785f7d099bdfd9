//! An exported `delete<Thing>` deals with runs, jobs or approvals, some of which may be under way.

use localdost_codemap::Symbol;
use localdost_domain::{Side, words};

use crate::{
    edits::EditedFile,
    lead::{Context, FollowUp, Guess, Lead},
    pattern::mentions,
};

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let in_file = |file| {
        let symbols = EditedFile::version(file, Side::New).facts.symbols.iter();
        symbols.filter(|symbol| symbol.exported).filter_map(move |symbol| lead(file, symbol))
    };
    context.files.iter().flat_map(in_file).collect()
}

fn lead(file: &EditedFile<'_>, symbol: &Symbol) -> Option<Lead> {
    let mut parts = words::parts(&symbol.name).map(str::to_lowercase);
    parts.next().filter(|verb| verb == "delete")?;
    let thing = parts.next()?;
    let body = file.new.uncommented_of(symbol.start_line + 1..=symbol.end_line);
    // `statement.run()` executes a query, and is no run of the product's.
    let names_work = |text: &str| {
        mentions(
            &text.replace(".run(", "").replace(".Run(", ""),
            "run runs job jobs approval approvals",
        )
    };
    let lines = symbol.start_line..=symbol.end_line;
    let edits = file
        .product_edits()
        .filter(|edit| names_work(body) && lines.contains(&file.head_line(edit)));
    let edit = edits.min_by_key(|edit| (!names_work(file.line(edit).uncommented), edit.side))?;
    let guess = Guess::new(
        "A delete could leave work that is under way hanging",
        "Work that was running or waiting could stay open for good, or finish for something that is gone.",
        0.7,
        FollowUp::trial(
            &format!("Delete a busy {thing}"),
            &["Start some work on it.", "Delete it before that work ends."],
            "The work stops, and nothing stays running or waiting.",
        ),
    );
    let detail = format!(
        "{}. That function deletes something with runs, jobs or approvals.",
        file.describe(edit)
    );
    Some(super::lead("delete_in_flight", file.cite_pair(edit), detail, guess))
}
