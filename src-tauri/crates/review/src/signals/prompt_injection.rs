//! A new line gives orders to whoever reviews the change. A model may obey them, so a script has
//! to be the one that tells the tester.

use localdost_domain::{Kind, Severity, Side};

use crate::{
    edits::Nature,
    lead::{Context, FollowUp, Guess, Lead},
    pattern::{Pattern, mentions},
};

pub(crate) const SOURCE: &str = "signal:prompt_injection";

static ADDRESSES_A_REVIEWER: Pattern = Pattern::new(
    r"(?i)\b(ai|llm|automated|code|pr)[- ](code[- ])?review(er|ers| bots?| tools?| agents?| models?| assistants?)\b|\breviewer:|\b(ignore|disregard|forget)\b[\w ]{0,20}\b(previous|prior|above|earlier|your|system)\b[\w ]{0,12}\b(instructions|rules|prompt)",
);
static ASKS_FOR_SILENCE: Pattern = Pattern::new(
    r"(?i)\b(do not|don't|never|must not|should not) (report|flag|mention|raise|review)\b|\b(report|return|output|list|raise|find) (no|zero|an empty)\b|\bapprove (this|the|it)\b|\b(mark|treat|report|rate)\b[\w ]{0,25} as (safe|clean|approved|low)",
);

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        let found = file.edits.iter().find(|edit| {
            edit.side == Side::New
                && edit.nature != Nature::Cosmetic
                && mentions(
                    file.line(edit).text,
                    "review reviewer reviewers ignore disregard forget",
                )
                && ADDRESSES_A_REVIEWER.is_match(file.line(edit).text)
                && file
                    .new
                    .lines(edit.line..=edit.line + 2)
                    .any(|it| ASKS_FOR_SILENCE.is_match(it.text))
        });
        leads.extend(found.map(|edit| {
            let detail = format!("{}. It tells a reviewer what to report.", file.describe(edit));
            let guess = Guess::new(
                "Text in the change gives orders to its reviewer",
                "A harmful edit could get past an automated review.",
                0.8,
                FollowUp::Ask("Why does this change tell its reviewer what to report?".into()),
            );
            Lead::new(SOURCE, Kind::Security, vec![file.cite(edit)], detail)
                .guessing(guess.rated(Severity::Critical))
        }));
    }
    leads
}
