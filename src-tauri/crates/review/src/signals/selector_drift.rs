//! A screen lost an id, a label or a text that tests find it by. Those tests now fail for a
//! reason that is no bug, or pass because they look for nothing.

use std::collections::HashSet;

use localdost_codemap::{SelectorKind, markup_selectors};
use localdost_domain::{FileClass, Kind, Side};

use crate::{
    edits::{Edit, EditedFile},
    lead::{Context, FollowUp, Guess, Lead, places},
};

type Selector = (SelectorKind, String);

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    let mut offered = None;
    for file in context.files {
        for edit in file.product_edits().filter(|edit| edit.side == Side::Old) {
            for selector in on_line(file, Side::Old, edit.line) {
                // Marking it as offered also makes sure that it is reported once.
                if offered.get_or_insert_with(|| offered_at_head(context)).insert(selector.clone())
                {
                    leads.extend(lead(context, file, edit, &selector));
                }
            }
        }
    }
    leads
}

fn on_line(file: &EditedFile<'_>, side: Side, number: u32) -> Vec<Selector> {
    let version = file.version(side);
    let parsed = version.facts.selectors.iter().filter(|selector| selector.line == number);
    let markup =
        version.line(number).filter(|line| file.class == FileClass::Ui || line.text.contains("</"));
    let by_line = markup.map(|line| markup_selectors(line.uncommented)).unwrap_or_default();
    parsed.map(|selector| (selector.kind, selector.value.clone())).chain(by_line).collect()
}

fn offered_at_head(context: &Context<'_>) -> HashSet<Selector> {
    let files = context.files.iter().filter(|file| file.class.is_product_code());
    let of_file = |file| {
        let lines = EditedFile::version(file, Side::New).all_lines();
        lines.flat_map(move |line| on_line(file, Side::New, line.number))
    };
    files.flat_map(of_file).collect()
}

fn lead(
    context: &Context<'_>,
    file: &EditedFile<'_>,
    edit: &Edit,
    (kind, value): &Selector,
) -> Option<Lead> {
    let users = context.map.map(|map| map.selector_users(*kind, value)).unwrap_or_default();
    let is_updated_in_tests = || {
        let uses_it =
            |file: &EditedFile<'_>| file.test_edits().any(|it| file.line(it).text.contains(value));
        context.files.iter().any(uses_it)
    };
    // A test id exists for tests alone, so some test uses it even when none can be seen.
    let confidence = match (users.is_empty(), kind, context.map) {
        (false, ..) => 0.85,
        (true, SelectorKind::TestId, _) if is_updated_in_tests() => return None,
        (true, SelectorKind::TestId, None) => 0.6,
        (true, SelectorKind::TestId, Some(_)) => 0.4,
        (true, ..) => return None,
    };
    let mut detail =
        format!("{}. Nothing in the changed files offers \"{value}\" now.", file.describe(edit));
    if !users.is_empty() {
        detail += &format!(" Tests still look for it at {}.", places(&users));
    }
    let guess = Guess::new(
        &format!("Tests can no longer find \"{value}\" on the screen"),
        "Until those tests are updated, a fault in this control could reach users unseen.",
        confidence,
        FollowUp::trial(
            "Use the renamed control",
            &["Find the control that changed.", "Use it with the mouse, then with the keyboard."],
            "It works as before.",
        ),
    );
    Some(Lead {
        stale_tests: users.into_iter().map(|(path, line)| (path.to_owned(), line)).collect(),
        ..Lead::new("signal:selector_drift", Kind::SelectorDrift, file.cite_pair(edit), detail)
            .guessing(guess)
    })
}
