//! Git checks out a commit that an event names, and nothing in the file verifies the event.

use localdost_domain::{FileClass, Severity, Side};

use crate::{
    edits::{Edit, EditedFile},
    lead::{Context, FollowUp, Guess, Lead},
    pattern::{Pattern, identifiers, mentions, names},
};

static CHECKOUT: Pattern = Pattern::new(
    r"(?i)git\w*\W.*\b(checkout|clone|fetch|reset)\b|\b(git_?)?(checkout|clone)_?(commit|ref|repo|sha|tree)\w*\(|\b(repo|repository)\.checkout\(",
);
static FROM_EVENT: Pattern = Pattern::new(
    r"(?i)\b(event|evt|payload|body|webhook|hook|req|request|push|pull_?request)\b[\w.\[\]()?\x22'>-]*(sha|ref|commit|head|after|branch|clone_?url)",
);
static VERIFIED: Pattern = Pattern::new(
    r"(?i)signature|hmac|timingSafeEqual|compare_digest|(verify|confirm|check|validate)_?(head|commit|webhook|payload|event)|(sha|head)\w*\s*[!=]==?\s*[a-z]",
);
/// This trigger runs with the repo's secrets, so it must not check out a fork's commit.
static WORKFLOW_CHECKOUT: Pattern = Pattern::new(r"\bref:.*github\.(event\.|head_ref)");

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in
        context.files.iter().filter(|it| !matches!(it.class, FileClass::Test | FileClass::Docs))
    {
        let mut added =
            file.code_edits().filter(|it| it.side == Side::New && !file.is_test_code(it));
        let found = added.find(|edit| checks_out_an_event(file, edit) || trusts_a_fork(file, edit));
        leads.extend(found.map(|edit| {
            let guess = Guess::new(
                "A forged event could choose which code runs",
                "A stranger who sends an event with their own commit could run code on your server.",
                0.75,
                FollowUp::trial(
                    "Send an unsigned event",
                    &["Use a test server.", "Send an event that names a commit from a fork."],
                    "The server refuses it and runs nothing.",
                ),
            );
            let detail = format!(
                "{}. It checks out a commit that an event names, and the file verifies neither a \
                 signature nor the head.",
                file.describe(edit)
            );
            let guess = guess.rated(Severity::Critical);
            super::lead("attacker_choice", file.cite_pair(edit), detail, guess)
        }));
    }
    leads
}

fn checks_out_an_event(file: &EditedFile<'_>, edit: &Edit) -> bool {
    let line = file.line(edit);
    let is_assigned_from_event = |earlier: crate::edits::Line<'_>| {
        earlier.uncommented.split_once('=').is_some_and(|(target, value)| {
            identifiers(target).any(|name| names(line.uncommented, name))
                && (FROM_EVENT.is_match(value)
                    || (target.contains('{') && mentions(value, "event payload body")))
        })
    };
    let earlier = *file.new.around(edit.line, 30).start()..=edit.line.saturating_sub(1);
    mentions(line.uncommented, "checkout clone fetch reset")
        && CHECKOUT.is_match(line.uncommented)
        && (FROM_EVENT.is_match(line.uncommented)
            || file.new.lines(earlier).any(is_assigned_from_event))
        && !VERIFIED.is_match(file.new.uncommented())
}

fn trusts_a_fork(file: &EditedFile<'_>, edit: &Edit) -> bool {
    let text = file.line(edit).uncommented;
    text.contains("ref:")
        && WORKFLOW_CHECKOUT.is_match(text)
        && names(file.new.code(), "pull_request_target")
}
