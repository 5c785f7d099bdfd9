//! A new line holds a secret that its file did not have before. Whoever can read the repo can use it.

use std::collections::HashSet;

use localdost_domain::{FileClass, Kind, Severity, Side};
use localdost_secrets::secrets_in_file;

use crate::{
    edits::{Edit, EditedFile, Nature},
    lead::{Context, FollowUp, Guess, Lead},
};

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let files = context.files.iter();
    let shipped = files.filter(|file| !matches!(file.class, FileClass::Test | FileClass::Docs));
    shipped.filter_map(|file| Some(lead(file, first_new_secret(file)?))).collect()
}

fn first_new_secret<'a>(file: &'a EditedFile<'_>) -> Option<&'a Edit> {
    let new_text = file.new.padded_text();
    let secrets = secrets_in_file(file.path(), &new_text);
    if secrets.is_empty() {
        return None;
    }
    let old_text = file.old.padded_text();
    let old_secrets = secrets_in_file(file.change.stat.base_path(), &old_text);
    let old_values: HashSet<&str> = old_secrets.into_iter().map(|range| &old_text[range]).collect();

    let mut lines = HashSet::new();
    let (mut line, mut counted_to) = (1, 0);
    for secret in secrets {
        line += new_text[counted_to..secret.start].matches('\n').count();
        counted_to = secret.start;
        if !old_values.contains(&new_text[secret]) {
            lines.insert(line);
        }
    }
    file.edits.iter().find(|edit| {
        edit.side == Side::New
            && edit.nature != Nature::Cosmetic
            && lines.contains(&(edit.line as usize))
            && !file.is_test_code(edit)
    })
}

fn lead(file: &EditedFile<'_>, edit: &Edit) -> Lead {
    let detail = format!("{}. It holds text shaped like a secret.", file.describe(edit));
    let guess = Guess::new(
        "A password or a key may be in the code",
        "Anyone who can read the repo could use it to reach users' data.",
        0.7,
        FollowUp::Ask("Is the password or key in this change real? If so, replace it.".into()),
    );
    Lead::new("signal:added_secret", Kind::Security, vec![file.cite(edit)], detail)
        .guessing(guess.rated(Severity::Critical))
}
