//! The settings that decide which tests run, or what counts as a pass, changed. A green build
//! can mean less afterwards.

use localdost_domain::{FileClass, Kind, Severity, Side};

use crate::{
    edits::{Edit, EditedFile},
    lead::{Context, FollowUp, Guess, Lead},
    pattern::{Pattern, mentions},
};

static RUNS_TESTS: Pattern = Pattern::new(
    r#""test(:[\w:-]+)?"\s*:|\b(npm|pnpm|yarn|bun|cargo|go|make|mvn|gradlew?|dotnet|playwright)( run)? test\b|(run:|-m|^\s*-?)\s*(npx )?(pytest|jest|vitest|phpunit|rspec)( [-\w./]|\s*$)|skipTests|testFailureIgnore"#,
);
static TEST_SECTION: Pattern = Pattern::new(
    r#"^\s*(\[(tool[.:])?(pytest|coverage)\b|"(jest|mocha|nyc|ava)"\s*:\s*\{|test\s*:\s*\{)"#,
);
const NARROWING: &str = "ignore exclude omit skip deselect match include testpaths grep only retries \
    retry reruns threshold thresholds under lines branches statements pass addopts spec dir projects";

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    context.files.iter().filter_map(lead).collect()
}

fn lead(file: &EditedFile<'_>) -> Option<Lead> {
    if !matches!(file.class, FileClass::TestConfig | FileClass::Build) {
        return None;
    }
    let edits = file.code_edits().filter(|edit| {
        file.class == FileClass::TestConfig
            || RUNS_TESTS.is_match(file.line(edit).uncommented)
            || parents(file, edit).any(|line| TEST_SECTION.is_match(line))
    });
    let is_new_file = file.old.all_lines().next().is_none();
    let narrowing = edits.clone().find(|edit| !is_new_file && may_narrow(file, edit));
    let edit = narrowing.or_else(|| edits.clone().next())?;
    let guess = Guess::new(
        "The test settings changed",
        "Fewer tests could run, or a failure could pass, so a fault could reach users unseen.",
        0.7,
        FollowUp::Ask(
            "The test settings changed. Do all the same tests still run and count?".into(),
        ),
    );
    let severity = if narrowing.is_some() { Severity::Medium } else { Severity::Low };
    let detail = format!("{}. It is part of how tests run.", file.describe(edit));
    Some(
        Lead::new("signal:test_config", Kind::Test, file.cite_pair(edit), detail)
            .guessing(guess.rated(severity)),
    )
}

fn may_narrow(file: &EditedFile<'_>, edit: &Edit) -> bool {
    let text = file.line(edit).uncommented;
    let is_setting = file.class != FileClass::TestConfig || !file.path().ends_with("conftest.py");
    (edit.side == Side::Old && RUNS_TESTS.is_match(text))
        || text.contains("|| true")
        || (mentions(text, NARROWING) && (is_setting || mentions(text, "skip ignore deselect")))
        || (is_setting && parents(file, edit).take(1).any(|parent| mentions(parent, NARROWING)))
}

/// The lines that the edit is nested in, then its `[section]`.
fn parents<'a>(file: &'a EditedFile<'_>, edit: &Edit) -> impl Iterator<Item = &'a str> {
    let indent_of = |text: &str| text.len() - text.trim_start().len();
    let above =
        file.version(edit.side).lines(edit.line.saturating_sub(100)..=edit.line.saturating_sub(1));
    let above = above.rev().map(|line| line.uncommented).filter(|text| !text.trim().is_empty());
    let (mut indent, mut has_section) = (indent_of(file.line(edit).text), false);
    above.filter(move |text| {
        let is_section = text.starts_with('[') && !std::mem::replace(&mut has_section, true);
        let is_outer = indent_of(text) < indent;
        indent = indent.min(indent_of(text));
        is_section || is_outer
    })
}
