//! A response lost a field. Apps and scripts that read it get nothing, and seldom say so.

use localdost_domain::{Kind, Severity, Side, words};

use crate::{
    edits::{Edit, EditedFile, Line, Token, tokens},
    lead::{Context, FollowUp, Guess, Lead, Trial},
    pattern::{Pattern, mentions, names},
};

/// What stands before the bracket that opens a response's fields.
static SENDS: Pattern = Pattern::new(
    r"(\.|->)(json|JSON|send|Encode)\(|\b(jsonify|JsonResponse|JSONResponse|Response|Json|ok|Ok|writeJSON|sendJson)\(|\bjson!\(|\bjson:|\.body\s*=|^\s*fields\s*=",
);
static JSON_TAG: Pattern = Pattern::new(r#"\bjson:"(\w+)"#);
static MEMBER: Pattern = Pattern::new(
    r"^\s*(?:pub )?(\w+)\??:|^\s*(?:private|public) (?:final )?[\w<>, \[\]]+ (\w+)\s*[;=]",
);
const SHAPING_NAMES: &str = "serialize serializer response dto json dict resource";
/// Go tags these types for JSON too, though no response holds them.
const NEVER_SENT: &str = "log config request";

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        let removed = file.product_edits().filter(|edit| edit.side == Side::Old);
        for edit in removed.filter(|edit| !file.went_with_its_function(edit)).take(500) {
            let mut lost = fields(file, edit, file.line(edit));
            lost.retain(|field| !is_still_sent(file, edit, field));
            if !lost.is_empty() {
                leads.push(lead(context, file, edit, &lost));
            }
        }
    }
    leads
}

/// The fields that a line puts in a response.
fn fields<'a>(file: &EditedFile<'_>, edit: &Edit, line: Line<'a>) -> Vec<&'a str> {
    let version = file.version(edit.side);
    let symbol = version.facts.symbol_at(edit.line);
    if line.text.contains("json:\"") {
        let is_other = |name| mentions(name, NEVER_SENT) && !mentions(name, SHAPING_NAMES);
        let is_sent = symbol.is_none_or(|symbol| !is_other(&symbol.name));
        return JSON_TAG.capture(line.text).filter(|_| is_sent).into_iter().collect();
    }
    let is_shaping = symbol.is_some_and(|symbol| mentions(&symbol.name, SHAPING_NAMES));
    if is_shaping
        && symbol.is_some_and(|it| !it.kind.is_callable())
        && !line.code.contains(['(', '['])
    {
        return MEMBER.capture(line.code).into_iter().collect();
    }
    let is_in_route = version
        .facts
        .routes
        .iter()
        .any(|route| !route.page && (route.line..=route.end_line).contains(&edit.line));
    let sends = |opener: &str| {
        SENDS.is_match(opener)
            || ((is_shaping || is_in_route) && opener.trim_start().starts_with("return"))
    };
    let own = tokens(line);
    let keys: Vec<&str> =
        (0..own.len()).filter(|at| is_key(&own, *at, line)).map(|at| own[at].text).collect();
    let is_sent = !keys.is_empty() && (sends(line.code) || openers(file, edit).any(sends));
    if is_sent { keys } else { Vec::new() }
}

fn is_key(tokens: &[Token<'_>], at: usize, line: Line<'_>) -> bool {
    let token = tokens[at];
    let before = |list| at > 0 && tokens[at - 1].is(list);
    let after = |list| tokens.get(at + 1).is_some_and(|next| next.is(list));
    let starts_entry = at == 0 || before("{ , [");
    let is_named = after(":") || (token.is_string && after("=>"));
    let is_in_braces =
        tokens[..at].iter().rfind(|it| it.is("{ ( [ } ) ]")).is_some_and(|it| it.is("{"));
    let is_shorthand = token.is_name() && after(", }") && (is_in_braces || tokens.len() == 2);
    let is_listed =
        token.is_string && (line.code.contains("fields") || tokens.len() == 2) && after(", ] )");
    (token.is_name() || token.is_string)
        && (starts_entry || before("(") && is_listed)
        && (is_named || is_shorthand || is_listed)
}

/// The lines whose brackets hold this one, as far up as the enclosing statement.
fn openers<'a>(file: &'a EditedFile<'_>, edit: &Edit) -> impl Iterator<Item = &'a str> {
    let opens_block = |code: &&str| {
        let head = code.trim_end().trim_end_matches('{').trim_end();
        [")", "=>", "else", "try"].iter().any(|end| head.ends_with(end))
    };
    let open = file.version(edit.side).enclosing_lines(edit.line).map(|line| line.code);
    open.take_while(move |code| !opens_block(code)).take(3)
}

/// As a key on an added line of the same hunk, or perhaps through a spread or a variable.
fn is_still_sent(file: &EditedFile<'_>, edit: &Edit, field: &str) -> bool {
    file.added_lines(edit.hunk).any(|line| {
        let own = tokens(line);
        let as_key = (0..own.len()).any(|at| own[at].text == field && is_key(&own, at, line));
        let as_member = || {
            MEMBER.capture(line.code) == Some(field) || JSON_TAG.capture(line.text) == Some(field)
        };
        line.code.contains("...") || (names(line.text, field) && (as_key || as_member()))
    })
}

fn lead(context: &Context<'_>, file: &EditedFile<'_>, edit: &Edit, lost: &[&str]) -> Lead {
    let named = words::list(&lost[..lost.len().min(3)]);
    let noun = if lost.len() == 1 { "field" } else { "fields" };
    let trial = Trial {
        test_data: Some(format!("the old {noun} {named}")),
        ..Trial::new(
            "Check what reads the response",
            &["Open each screen and app that shows this data."],
            "No value is blank or missing.",
        )
    };
    let guess = Guess {
        on_purpose: lost.iter().all(|field| names(context.description, field)),
        ..Guess::new(
            &format!("A response no longer has the {noun} {named}"),
            "An app or a script that reads the old field could show blanks or fail.",
            0.8,
            FollowUp::Try(trial),
        )
    };
    let detail = format!("{}. The response had the {noun} {named} there.", file.describe(edit));
    Lead::new("signal:response_shape", Kind::ResponseShape, file.cite_pair(edit), detail)
        .guessing(guess.rated(Severity::High))
}
