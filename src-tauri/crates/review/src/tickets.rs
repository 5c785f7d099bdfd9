//! What the linked tickets say with no model: what is intended, and which tests it outdates.

use std::collections::BTreeSet;

use localdost_domain::{FileClass, Scope, Side, Subject, TestAtRisk, Ticket, steady_id};

use crate::{
    edits::{Edit, EditedFile},
    lead::Context,
    pattern::{Pattern, names},
};

const MOST_TESTS: usize = 15;
const MOST_FILES_READ: usize = 200;
static QUOTED: Pattern = Pattern::new(r#""([^"\n]{3,80})"|`([^`\n]{3,80})`|\B'([^'\n]{3,80})'\B"#);
static FROM_TO: Pattern =
    Pattern::new(r"(?i)\bfrom \$?(\d+(?:\.\d+)?)\S*(?: \w+)? to \$?(\d+(?:\.\d+)?)");

/// All that says what the change is meant to do.
pub(crate) fn intent(subject: &Subject) -> String {
    let tickets = subject.tickets.iter().map(text_of);
    std::iter::once(subject.description.clone()).chain(tickets).collect::<Vec<_>>().join("\n\n")
}

fn text_of(ticket: &Ticket) -> String {
    format!("{}\n{}", ticket.title, ticket.body).replace(['“', '”'], "\"")
}

/// Puts the tests that a ticket changes and the change leaves alone before the `others`.
pub(crate) fn with_outdated_tests(
    scope: &Scope,
    context: &Context<'_>,
    others: Vec<TestAtRisk>,
) -> Vec<TestAtRisk> {
    let tickets = scope.change.subject.tickets.iter();
    let mut found: Vec<TestAtRisk> = tickets.flat_map(|it| outdated(it, scope, context)).collect();
    found.truncate(MOST_TESTS);
    found.extend(others);
    let mut seen = BTreeSet::new();
    found.retain(|test| seen.insert(test.id.clone()));
    found
}

fn outdated(ticket: &Ticket, scope: &Scope, context: &Context<'_>) -> Vec<TestAtRisk> {
    let (text, key) = (text_of(ticket), &ticket.key);
    let is_untouched = |path: &&String| context.file(path).is_none();
    let mut found = Vec::new();
    for (file, impact) in context.files.iter().zip(&context.impact.files) {
        let Some(first) = file.product_edits().next() else { continue };
        let replaced = replaced_values(&text, file);
        let tests: BTreeSet<&String> =
            impact.tests.iter().flatten().chain(&impact.near_tests).collect();
        let tests = tests
            .into_iter()
            .filter(is_untouched)
            .filter(|it| FileClass::of(it) == FileClass::Test);
        for path in tests.take(MOST_FILES_READ) {
            let facts = context.map.and_then(|map| map.facts(path)).unwrap_or_default();
            let outdated = |title: Option<String>, reason: String, edit: &Edit| TestAtRisk {
                id: steady_id("test", &[path, title.as_deref().unwrap_or_default()]),
                file: path.clone(),
                title,
                reason,
                needs_update: true,
                citation: file.cite(edit),
                result: None,
            };
            let before = found.len();
            let head = scope.head.as_ref().filter(|_| !replaced.is_empty());
            let source = head.and_then(|head| head.read(path).ok()?).unwrap_or_default();
            for (line, number) in source.lines().zip(1..) {
                if let Some((value, edit)) = replaced.iter().find(|(value, _)| names(line, value)) {
                    let reason = format!("It still has \"{value}\", which {key} changes.");
                    found.push(outdated(
                        facts.test_at(number).map(|it| it.title.clone()),
                        reason,
                        edit,
                    ));
                }
            }
            let named = || format!("{key} names it, and this change leaves it alone.");
            let quoted =
                facts.tests.iter().filter(|test| text.contains(&format!("\"{}\"", test.title)));
            found.extend(quoted.map(|test| outdated(Some(test.title.clone()), named(), first)));
            let name = path.rsplit('/').next().unwrap_or(path);
            if found.len() == before && names(&text, name) {
                found.push(outdated(None, named(), first));
            }
        }
    }
    found
}

/// Values that the ticket quotes or changes "from 5 to 7", and that the change takes out of the
/// file's code. Each comes with the line that had it.
fn replaced_values<'a>(text: &'a str, file: &'a EditedFile<'_>) -> Vec<(&'a str, &'a Edit)> {
    let edit_with = |side: Side, value: &str| {
        file.product_edits().find(|edit| edit.side == side && names(file.line(edit).text, value))
    };
    let quoted = QUOTED.captures(text).into_iter().flatten();
    let numbers =
        FROM_TO.captures(text).into_iter().filter(|pair| edit_with(Side::New, pair[1]).is_some());
    let gone = quoted
        .chain(numbers.map(|pair| pair[0]))
        .filter(|value| edit_with(Side::New, value).is_none());
    gone.filter_map(|value| Some((value, edit_with(Side::Old, value)?))).collect()
}
