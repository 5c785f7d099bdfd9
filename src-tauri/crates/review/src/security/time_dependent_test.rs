//! A test asserts on the real clock, so it can fail on another day or near midnight.

use localdost_domain::Side;

use crate::{
    edits::{Edit, EditedFile, Line},
    lead::{Context, FollowUp, Guess, Lead},
    pattern::{Pattern, identifiers, mentions, names},
    signals::removed_assertion::is_assertion,
};

pub(super) static CLOCK: Pattern = Pattern::new(
    r"\bnew Date\(\)|\bDate\.now\(|\b(moment|dayjs)\(\)|\b(datetime|date|timezone|Local\w+|ZonedDateTime|Instant|Carbon|Utc|Local|SystemTime)(\.|::)(now|today|utcnow)\(|\btime\.(Now|time)\(|\bDateTime\.(Utc)?Now\b",
);
static FIXED_CLOCK: Pattern = Pattern::new(
    r"(?i)FakeTimers|setSystemTime|mock\.timers|mockdate|freeze_?(time|gun)|time_machine|timecop|setTestNow|Clock\.fixed|\bclock\.(install|setFixedTime)|cy\.clock",
);

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        let mut added = file.test_edits().filter(|edit| edit.side == Side::New);
        let found = added.find(|edit| asserts_on_the_clock(file, edit));
        let found = found.filter(|_| !FIXED_CLOCK.is_match(file.new.code()));
        leads.extend(found.map(|edit| {
            let guess = Guess::new(
                "A test depends on the real clock",
                "The test could fail near midnight or on a slow machine, and hide a real failure.",
                0.65,
                FollowUp::Ask(
                    "A changed test reads the real clock. Can it use a fixed time?".into(),
                ),
            );
            let detail = format!(
                "{}. It asserts on the time, and the file fixes no clock.",
                file.describe(edit)
            );
            super::lead("time_dependent_test", vec![file.cite(edit)], detail, guess)
        }));
    }
    leads
}

fn reads_the_clock(code: &str) -> bool {
    mentions(code, "date now today utcnow time moment dayjs") && CLOCK.is_match(code)
}

fn asserts_on_the_clock(file: &EditedFile<'_>, edit: &Edit) -> bool {
    let code = file.line(edit).code;
    let feeds_it = |earlier: Line<'_>| {
        earlier.code.split_once('=').is_some_and(|(target, value)| {
            reads_the_clock(value) && identifiers(target).any(|name| names(code, name))
        })
    };
    let start =
        file.new.facts.test_at(edit.line).map_or(edit.line.saturating_sub(10), |it| it.start_line);
    is_assertion(code) && (reads_the_clock(code) || file.new.lines(start..=edit.line).any(feeds_it))
}
