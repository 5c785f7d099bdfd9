//! Typed text now needs a least length. A one-letter search is real: `C`, `X`, and whole words
//! in Chinese.

use localdost_domain::{Kind, Severity, Side, words};

use crate::{
    edits::{Edit, EditedFile, Line},
    lead::{Context, FollowUp, Guess, Lead},
    pattern::{Pattern, among, identifiers, mentions},
};

const TYPED_TEXT: &str = "q query search term text input value keyword filter name title str s";
const SEARCH_WORDS: &str = "q query search term keyword filter suggest suggestions autocomplete";
/// A larger number is a limit on long text, and no guard against short text.
const LARGEST_GUARD: u32 = 10;

static LENGTH_GUARD: Pattern = Pattern::new(
    r"(?:(\w+)(?:\??\.(?:trim|toLowerCase|to_lowercase)\(\))*\??\.(?:length(?:\(\))?|len\(\)|Length)|\b(?:len|strlen|mb_strlen)\((?:\w+\.)*\$?(\w+)(?:\.(?:strip|lower)\(\))*\))\s*(>=|<=|>|<)\s*(\w+)",
);
static DERIVED: Pattern = Pattern::new(
    r"(?i)\.(trim|strip|lower|to_?lower_?case)\(|\b(trimspace|tolower|trim|use_?debounce\w*|usedeferredvalue)\(",
);

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        for edit in file.product_edits().filter(|edit| edit.side == Side::New) {
            let before = file.partner(edit).and_then(|line| least_length(file, Side::Old, line));
            let now = least_length(file, Side::New, file.line(edit));
            if let Some(least) = now.filter(|now| Some(*now) > before) {
                leads.push(lead(file, edit, least));
            }
        }
    }
    leads
}

fn least_length(file: &EditedFile<'_>, side: Side, line: Line<'_>) -> Option<u32> {
    if !line.code.contains(['<', '>']) || !(line.code.contains("len") || line.code.contains("Len"))
    {
        return None;
    }
    LENGTH_GUARD.captures(line.code).into_iter().find_map(|groups| {
        let [name, operator, limit] = groups.try_into().ok()?;
        let value =
            || file.version(side).assigned_to(limit)?.trim().trim_end_matches(';').parse().ok();
        let limit: u32 = limit.parse().ok().or_else(value)?;
        let least = limit.saturating_add(u32::from(operator == ">" || operator == "<="));
        ((2..=LARGEST_GUARD).contains(&least) && is_typed_text(file, side, name, 3))
            .then_some(least)
    })
}

fn is_typed_text(file: &EditedFile<'_>, side: Side, name: &str, hops: u32) -> bool {
    let is_made_from_typed_text = |value: &str| {
        DERIVED.is_match(value)
            && identifiers(value).any(|it| it != name && is_typed_text(file, side, it, hops - 1))
    };
    (words::parts(name).next().is_some() && words::parts(name).all(|part| among(part, TYPED_TEXT)))
        || (hops > 0 && file.version(side).assigned_to(name).is_some_and(is_made_from_typed_text))
}

fn lead(file: &EditedFile<'_>, edit: &Edit, least: u32) -> Lead {
    let around = file.new.code_of(file.new.around(edit.line, 5));
    let guess = if mentions(around, SEARCH_WORDS) || mentions(file.path(), SEARCH_WORDS) {
        Guess::new(
            "A one-letter search no longer runs",
            "A user who searches for a very short name could get nothing, with no hint why.",
            0.8,
            FollowUp::trial(
                "Search for one letter",
                &[
                    "Type one letter that a real name starts with.",
                    &format!("Type {least} letters, then delete all but one."),
                ],
                "Matches show, or a hint asks for more letters.",
            ),
        )
    } else {
        Guess::new(
            "One letter of text is no longer enough",
            "A user whose real text is very short could be ignored or refused.",
            0.7,
            FollowUp::trial(
                "Enter a single letter",
                &["Type one letter and submit.", &format!("Repeat with {least} letters.")],
                "The app takes both, or says how many letters it needs.",
            ),
        )
    };
    let detail =
        format!("{}. Typed text now needs {least} characters or more.", file.describe(edit));
    Lead::new("signal:one_letter_search", Kind::ValidationChanged, file.cite_pair(edit), detail)
        .guessing(guess.rated(Severity::High))
}
