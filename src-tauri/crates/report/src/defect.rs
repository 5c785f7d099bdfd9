//! A defect as Markdown, and a list of them as Markdown or CSV.

use localdost_domain::{Basis, Defect, Draft, Question, words::shorten};

use crate::{
    escape, location,
    sections::{NOT_REPRODUCED, how_often},
};

const MOST_OUTPUT_LINES: usize = 60;

/// The body that is sent, without the title.
pub fn draft_markdown(draft: &Draft) -> String {
    let Some(defect) = &draft.defect else { return draft.body.clone().unwrap_or_default() };
    if let Some(audited) = &defect.audited {
        return crate::audit::issue_markdown(defect, audited);
    }
    let steps =
        defect.steps.iter().zip(1..).map(|(step, at)| format!("{at}. {}\n", escape::text(step)));
    let is_typed = draft.edited || defect.basis == Basis::ByHand;
    let notes: Vec<String> = defect.notes.iter().map(|note| escape::prose(note)).collect();
    let parts = [
        ("Steps", steps.collect()),
        ("Expected", value(&defect.expected, is_typed)),
        ("Actual", value(&defect.actual, is_typed)),
        ("Tester's notes", notes.join("\n\n")),
        ("Evidence", evidence(defect)),
        ("Found in", origin(draft)),
    ];
    let parts = parts.iter().filter(|(_, body)| !body.trim().is_empty());
    parts.map(|(heading, body)| format!("### {heading}\n\n{}\n\n", body.trim_end())).collect()
}

/// The body of a comment that asks a ticket's readers.
pub fn questions_markdown(questions: &[Question], draft: &Draft) -> String {
    let item = |question: &Question| format!("- {}\n", escape::text(&question.text));
    let items: String = questions.iter().map(item).collect();
    format!(
        "The review of this change left these questions open:\n\n{items}\nFrom {}.\n",
        origin(draft)
    )
}

/// A person's words are prose. A test's value of several lines is code. Neither is shortened.
fn value(text: &str, is_typed: bool) -> String {
    if is_typed || !text.trim().contains('\n') {
        return escape::prose(text);
    }
    escape::fence("text", text.lines().map(str::to_owned))
}

/// The start of some output or of a diff.
fn fenced(language: &'static str, text: &str) -> String {
    let clip = |line: &str| shorten(&escape::terminal_safe(line), 300);
    let mut lines: Vec<String> = text.lines().take(MOST_OUTPUT_LINES).map(clip).collect();
    lines.extend(text.lines().nth(MOST_OUTPUT_LINES).map(|_| "…".to_owned()));
    escape::fence(language, lines.into_iter())
}

fn basis(defect: &Defect) -> String {
    match defect.basis {
        Basis::Reproduced => defect.attempts.map_or_else(|| "Reproduced.".to_owned(), how_often),
        Basis::BehaviorChange => {
            "The old and the new code ran, and gave different results.".to_owned()
        }
        Basis::ByHand => "A tester found it by hand.".to_owned(),
        Basis::Reading => NOT_REPRODUCED.to_owned(),
    }
}

fn evidence(defect: &Defect) -> String {
    let mut blocks = vec![basis(defect)];
    blocks.extend((!defect.output.trim().is_empty()).then(|| fenced("text", &defect.output)));
    blocks.extend(location::of_defect(defect).map(|lines| {
        let is_proven = defect.cause.is_some();
        let lead =
            if is_proven { "The test passes again when this edit is undone" } else { "The edit" };
        format!("{lead}: {}", escape::code(&lines))
    }));
    let diff: Vec<String> = defect.excerpt.iter().map(location::diff_line).collect();
    blocks.extend((!diff.is_empty()).then(|| fenced("diff", &diff.join("\n"))));
    if let Some(reproducer) = &defect.reproducer {
        let (name, command) =
            (escape::code(&reproducer.file_name), escape::code(&reproducer.command.join(" ")));
        blocks
            .push(format!("To see it, save this as {name} in the repo's root and run {command}."));
        blocks.push(escape::fence("text", reproducer.source.lines().map(escape::terminal_safe)));
    }
    blocks.extend(
        defect.screenshot.as_ref().map(|name| format!("Screenshot: {}", escape::code(name))),
    );
    blocks.iter().map(|block| block.trim_end()).collect::<Vec<_>>().join("\n\n")
}

fn origin(draft: &Draft) -> String {
    let mut text = escape::text(&draft.repo_name);
    let pull = draft.pull.as_ref().and_then(|pull| {
        escape::link_as(&format!("{}#{}", pull.repo.full_name(), pull.number), &pull.url)
    });
    text.extend(pull.map(|link| format!(", pull request {link}")));
    text.extend(draft.branch.as_ref().map(|branch| format!(", branch {}", escape::code(branch))));
    text.extend(
        draft.head.as_ref().map(|head| format!(", commit {}", escape::code(&format!("{head:.7}")))),
    );
    text
}

/// With its title and labels, as a file of its own.
pub fn draft_document(draft: &Draft) -> String {
    let facts = draft.defect.iter().map(|defect| {
        format!(
            "Severity: {}. Labels: {}.\n\n",
            defect.severity,
            escape::text(&defect.labels.join(", "))
        )
    });
    format!(
        "## {}\n\n{}{}",
        escape::text(&draft.title),
        facts.collect::<String>(),
        draft_markdown(draft)
    )
}

/// One row for each defect. The BOM makes Excel read it as UTF-8.
pub fn defects_csv(drafts: &[Draft]) -> String {
    let header =
        "Id,Title,Severity,Labels,Steps,Expected,Actual,Evidence,Where,Repo,Branch,Commit,Found";
    let row = |draft: &Draft| {
        let defect = draft.defect.as_ref()?;
        let steps = defect.steps.iter().zip(1..).map(|(step, at)| format!("{at}. {step}"));
        let mut evidence = vec![basis(defect)];
        evidence.extend(defect.notes.iter().map(|note| format!("Tester's note: {note}")));
        evidence.push(defect.output.clone());
        let cells = [
            draft.id.clone(),
            draft.title.clone(),
            defect.severity.to_string(),
            defect.labels.join(", "),
            steps.collect::<Vec<_>>().join("\n"),
            defect.expected.clone(),
            defect.actual.clone(),
            evidence.join("\n").trim().to_owned(),
            location::of_defect(defect).unwrap_or_default(),
            draft.repo_name.clone(),
            draft.branch.clone().unwrap_or_default(),
            draft.head.clone().unwrap_or_default(),
            draft.created_at.clone(),
        ];
        Some(cells.map(|text| cell(&text)).join(",") + "\r\n")
    };
    format!("\u{feff}{header}\r\n{}", drafts.iter().filter_map(row).collect::<String>())
}

/// A spreadsheet runs a cell that opens like a formula, so such a cell gets a leading apostrophe.
fn cell(text: &str) -> String {
    let lines: Vec<String> = text.lines().map(escape::terminal_safe).collect();
    let text = lines.join("\n");
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::cell;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(300))]

        #[test]
        fn a_cell_is_one_cell_and_never_a_formula(text in "[ \t\r\n=+@\",;a1-]{0,8}") {
            let cell = cell(&text);
            let inner = cell.strip_prefix('"').unwrap().strip_suffix('"').unwrap();
            prop_assert!(!inner.replace("\"\"", "").contains('"'));
            prop_assert!(!inner.trim_start().starts_with(['=', '+', '-', '@']));
            prop_assert_eq!(inner.matches('a').count(), text.matches('a').count());
        }
    }
}
