//! A new line holds something shaped like a secret. Whoever can read the repo can use it.

use localdost_domain::{FileClass, Kind, MASK, Severity, Side};

use crate::{
    edits::Nature,
    lead::{Context, FollowUp, Guess, Lead},
};

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in
        context.files.iter().filter(|it| !matches!(it.class, FileClass::Test | FileClass::Docs))
    {
        let found = file.edits.iter().find(|edit| {
            edit.side == Side::New
                && edit.nature != Nature::Cosmetic
                && file.line(edit).text.contains(MASK)
                && !file.is_test_code(edit)
                && !file.partner(edit).is_some_and(|old| old.text.contains(MASK))
        });
        leads.extend(found.map(|edit| {
            let detail = format!("{}. It holds text shaped like a secret.", file.describe(edit));
            let guess = Guess::new(
                "A password or a key may be in the code",
                "Anyone who can read the repo could use it to reach users' data.",
                0.7,
                FollowUp::Ask(
                    "Is the password or key in this change real? If so, replace it.".into(),
                ),
            );
            Lead::new("signal:added_secret", Kind::Security, vec![file.cite(edit)], detail)
                .guessing(guess.rated(Severity::Critical))
        }));
    }
    leads
}
