//! A test no longer runs. The build stays green while nothing guards what it checked.

use localdost_codemap::TestCase;
use localdost_domain::{Kind, Side, words};

use crate::{
    edits::{Edit, EditedFile},
    lead::{Context, FollowUp, Guess, Lead, Trial},
    pattern::{Pattern, mentions},
};

const HINTS: &str = "skip skipf skipif skipped only fixme todo xit xtest xdescribe xcontext fit \
    fdescribe xfail ignore disabled incomplete failure";
static SKIP: Pattern = Pattern::new(
    r"\b(it|test|describe|context|suite|this|t)(\.\w+)?\.(skip|skipIf|fixme)\b|\bx(it|test|describe|context)\b\s*[(\x22']|\b(skip|todo):\s*(true|[\x22'])|\bpytest\.(mark\.)?(skip|skipif|xfail)\b|^\s*@(unittest\.)?(skip\w*|expectedFailure)\b|\.skipTest\(|\b[tb]\.Skip(f|Now)?\(|#\[ignore|^\s*@(Disabled\w*|Ignore)\b|markTest(Skipped|Incomplete)\(|\[Ignore\b|\(Skip\s*=|^\s*skip\b\s*([\x22']|$)",
);
static FOCUS: Pattern =
    Pattern::new(r"\b(it|test|describe|context|suite)\.only\b|^\s*f(it|describe)\(\s*[\x22'`]");
static CONDITIONAL: Pattern = Pattern::new(r"(?i)\bif\b|skip_?(if|unless)|Disabled(If|On)");

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        for edit in file.test_edits().filter(|edit| edit.side == Side::New) {
            let code = file.line(edit).code;
            let is_new = |pattern: &Pattern| {
                mentions(code, HINTS)
                    && pattern.is_match(code)
                    && !file.partner(edit).is_some_and(|old| pattern.is_match(old.code))
            };
            if is_new(&FOCUS) {
                leads.push(focused(file, edit));
            } else if is_new(&SKIP) {
                leads.push(skipped(file, edit));
            }
        }
    }
    leads
}

const SOURCE: &str = "signal:disabled_test";
pub(super) const UNGUARDED: &str = "A fault that the test would catch could now reach users.";

fn focused(file: &EditedFile<'_>, edit: &Edit) -> Lead {
    let question = "One test now runs alone and switches the others off. Is that on purpose?";
    let title = "One test is set to run alone, so the others do not";
    let detail = format!("{}. The runner skips the tests beside it.", file.describe(edit));
    Lead::new(SOURCE, Kind::Test, file.cite_pair(edit), detail).guessing(Guess::new(
        title,
        UNGUARDED,
        0.9,
        FollowUp::Ask(question.to_owned()),
    ))
}

fn skipped(file: &EditedFile<'_>, edit: &Edit) -> Lead {
    let facts = &file.new.facts;
    let test = (edit.line..=edit.line + 3).find_map(|line| facts.test_at(line));
    let is_new_test =
        test.is_some_and(|test| file.old.facts.tests_titled(&test.title).next().is_none());
    // A new test that steps aside on some machines takes nothing away.
    let is_harmless = is_new_test
        && edit.partner.is_none()
        && CONDITIONAL.is_match(file.new.code_of(edit.line.saturating_sub(1)..=edit.line));
    let title = test.map_or_else(
        || "A test is switched off".to_owned(),
        |test| format!("The test \"{}\" is switched off", plain_title(test)),
    );
    let guess = Guess::new(&title, UNGUARDED, if is_harmless { 0.4 } else { 0.9 }, by_hand(test));
    let detail = format!("{}. It makes the runner skip a test.", file.describe(edit));
    Lead::new(SOURCE, Kind::Test, file.cite_pair(edit), detail).guessing(guess)
}

/// What a test no longer checks, a person can.
pub(super) fn by_hand(test: Option<&TestCase>) -> FollowUp {
    match test {
        Some(test) => FollowUp::Try(Trial::new(
            "Check by hand what a test no longer does",
            &[&format!("Try this case: \"{}\".", plain_title(test))],
            "It still works as the test's name says.",
        )),
        None => {
            FollowUp::Ask("The tests now check less than before. Is that on purpose?".to_owned())
        }
    }
}

/// `test_applies_coupon` and `TestAppliesCoupon` become `applies coupon`.
pub(super) fn plain_title(test: &TestCase) -> String {
    let parts = words::parts(&test.title).map(str::to_lowercase).skip_while(|part| part == "test");
    let title = if test.title.contains(' ') {
        test.title.clone()
    } else {
        parts.collect::<Vec<_>>().join(" ")
    };
    if title.is_empty() { test.title.clone() } else { title }
}
