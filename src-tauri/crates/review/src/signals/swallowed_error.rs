//! New code catches every error and does nothing. To the user, a failure then looks like success.

use localdost_domain::{Kind, Side};

use crate::{
    lead::{Context, FollowUp, Guess, Lead},
    pattern::Pattern,
};

/// Matched with comments in place: a comment in the handler says that the silence is meant.
static EMPTY_HANDLER: Pattern = Pattern::new(
    r"\A[^\n]*(\bcatch\s*(\([^)\n]*\))?\s*\{\s*\}|\.catch\(\s*(\(\w*\)|\w+)\s*=>\s*(\{\s*\}|null|undefined)\s*\)|\bexcept( \(?(Base)?Exception\)?( as \w+)?)?:\s*pass[ \t]*(\n|\z)|\bif err != nil \{\s*\})",
);

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        for edit in file.product_edits().filter(|edit| edit.side == Side::New) {
            let code = file.line(edit).code;
            let opens_handler =
                ["catch", "except", "err != nil"].iter().any(|it| code.contains(it));
            let handler = || {
                let lines = file.new.lines(edit.line..=edit.line + 2).map(|line| line.text);
                lines.collect::<Vec<_>>().join("\n")
            };
            if opens_handler && EMPTY_HANDLER.is_match(&handler()) {
                let guess = Guess::new(
                    "An error is now ignored",
                    "A user could believe that something worked when it failed.",
                    0.65,
                    FollowUp::trial(
                        "Make the action fail",
                        &["Go offline, or use input that cannot work.", "Do the action."],
                        "A message says that it failed.",
                    ),
                );
                let detail =
                    format!("{}. It catches an error and does nothing.", file.describe(edit));
                let lead = Lead::new(
                    "signal:swallowed_error",
                    Kind::Robustness,
                    vec![file.cite(edit)],
                    detail,
                );
                leads.push(lead.guessing(guess));
            }
        }
    }
    leads
}
