//! A control sets state that nothing else reads, so it moves and changes nothing.

use localdost_domain::{Kind, Side};

use crate::{
    edits::EditedFile,
    lead::{Context, FollowUp, Guess, Lead},
    pattern::{Pattern, names},
};

static STATE: Pattern =
    Pattern::new(r"\[(\w+), (set\w+)\] = (?:React\.)?(?:useState|createSignal)\b");

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let files =
        context.files.iter().filter(|file| file.new.whole && file.new.code().contains(", set"));
    let files = files.filter(|file| file.product_edits().next().is_some());
    let in_file = |file| {
        let states = STATE.captures(EditedFile::version(file, Side::New).code());
        states.into_iter().filter_map(move |groups| lead(file, groups.first()?, groups.get(1)?))
    };
    files.flat_map(in_file).collect()
}

fn lead(file: &EditedFile<'_>, state: &str, setter: &str) -> Option<Lead> {
    let bindings = ["value", "checked", "selected"].map(|it| format!("{it}={{{state}}}"));
    let own_uses = [format!("[{state}, {setter}]"), format!("{setter}(!{state})")];
    let reads = |code: &str| {
        let others =
            bindings.iter().chain(&own_uses).fold(code.to_owned(), |rest, it| rest.replace(it, ""));
        names(&others, state)
    };
    let is_set = file.new.code().matches(setter).count() > 1;
    if !is_set || reads(file.new.code()) {
        return None;
    }
    let edit = file.product_edits().find(|edit| match edit.side {
        Side::Old => reads(file.line(edit).code),
        Side::New => file.line(edit).code.contains(&own_uses[0]),
    })?;
    let guess = Guess::new(
        "A control changes nothing but itself",
        "The control could show the user's choice while the result ignores it.",
        0.8,
        FollowUp::trial(
            "Try every value of the changed control",
            &["Set each value in turn.", "Look at the result each time."],
            "The result follows your choice.",
        ),
    );
    let detail =
        format!("{}. {setter} sets {state}, and no other code reads it.", file.describe(edit));
    Some(
        Lead::new("signal:unread_state", Kind::UiState, file.cite_pair(edit), detail)
            .guessing(guess),
    )
}
