//! A test checks less than it did, or is gone. It still passes, whatever the code does.

use std::{cell::OnceCell, collections::HashSet};

use localdost_domain::{Kind, Side, file_name, words};

use super::disabled_test::{UNGUARDED, by_hand, plain_title};
use crate::{
    edits::{Edit, EditedFile, Version},
    lead::{Context, Guess, Lead},
    pattern::Pattern,
};

static ASSERTION: Pattern = Pattern::new(
    r"\b(expect|verify|Assert\.\w+|require\.[A-Z]\w*|pytest\.(raises|warns)|t\.(Error|Fatal)f?|t\.(is|not|true|false|deepEqual|equal|throws|ok))\(|\b(prop_)?assert\w*\b[ .(!]|\.should\b|\.andExpect\(",
);
/// Passes for almost any value.
static WEAK: Pattern = Pattern::new(
    r"\.(toBeDefined|toBeTruthy|not\.toBeNull|not\.toBeUndefined)\(\)|\bassert(Is)?NotN(one|ull)\(|\bassert\.NotNil\(|\bassert (\w+ is not None|True)\s*$|\bexpect\(true\)|\bassert(True|!)?\((true|True)\)",
);

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        let removed = file.test_edits().filter(|edit| edit.side == Side::Old);
        let mut reported = HashSet::new();
        let file_weights = OnceCell::new();
        for edit in removed.filter(|edit| weight(file.line(edit).code) > 0) {
            let test = file.old.facts.test_at(edit.line).map(|test| test.start_line);
            if !reported.contains(&test) && !is_replaced(file, edit) {
                reported.insert(test);
                leads.extend(lead(context, file, edit, &file_weights));
            }
        }
    }
    leads
}

pub(crate) fn is_assertion(code: &str) -> bool {
    ASSERTION.is_match(code)
}

fn weight(code: &str) -> usize {
    match () {
        () if !is_assertion(code) => 0,
        () if WEAK.is_match(code) => 1,
        () => 2,
    }
}

fn weight_of(version: &Version, from: u32, to: u32) -> usize {
    version.lines(from..=to).map(|line| weight(line.code)).sum()
}

fn is_replaced(file: &EditedFile<'_>, edit: &Edit) -> bool {
    file.partner(edit).is_some_and(|new| weight(new.code) >= weight(file.line(edit).code))
}

fn lead(
    context: &Context<'_>,
    file: &EditedFile<'_>,
    edit: &Edit,
    file_weights: &OnceCell<(usize, usize)>,
) -> Option<Lead> {
    let old = file.old.facts.test_at(edit.line);
    let kept = old.and_then(|old| {
        file.new.facts.tests_titled(&old.title).find(|new| new.suites == old.suites)
    });
    // A test that stays answers for itself. One that was renamed or split, only its file can.
    let (before, now) = match old.zip(kept) {
        Some((old, new)) => (
            weight_of(&file.old, old.start_line, old.end_line),
            weight_of(&file.new, new.start_line, new.end_line),
        ),
        None => *file_weights
            .get_or_init(|| (weight_of(&file.old, 1, u32::MAX), weight_of(&file.new, 1, u32::MAX))),
    };
    if now >= before {
        return None;
    }
    let title = match (old, kept) {
        (Some(old), None) if file.new.whole => format!("The test \"{}\" is gone", plain_title(old)),
        (Some(old), _) => format!("The test \"{}\" checks less than before", plain_title(old)),
        (None, _) => "A test checks less than before".to_owned(),
    };
    let confidence = if goes_with_its_subject(context, file) { 0.4 } else { 0.8 };
    let detail =
        format!("{}. It held an assertion, and none as strict replaces it.", file.describe(edit));
    let mut citations = file.cite_pair(edit);
    citations.sort_by_key(|citation| citation.side != Side::Old);
    let guess = Guess::new(&title, UNGUARDED, confidence, by_hand(old));
    Some(Lead::new("signal:removed_assertion", Kind::Test, citations, detail).guessing(guess))
}

/// Tests that are deleted along with the file that they test leave nothing unguarded.
fn goes_with_its_subject(context: &Context<'_>, test: &EditedFile<'_>) -> bool {
    let is_subject = |file: &EditedFile<'_>| {
        file.class.is_product_code() && is_named_for(test.path(), file.path())
    };
    test.is_deleted() && context.files.iter().any(|file| file.is_deleted() && is_subject(file))
}

/// Whether `cart.test.ts`, `test_cart.py` or `CartTest.java` stands beside a file named `cart`.
pub(crate) fn is_named_for(test: &str, subject: &str) -> bool {
    let stem = |path| -> Vec<String> {
        let stem = file_name(path).split('.').next().unwrap_or_default();
        let parts = words::parts(stem).map(str::to_lowercase);
        parts.filter(|part| !["test", "tests", "spec"].contains(&part.as_str())).collect()
    };
    !stem(subject).is_empty() && stem(test) == stem(subject)
}
