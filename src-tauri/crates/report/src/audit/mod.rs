//! An audit as Markdown, as SARIF, and as issues.

mod issue;
mod sarif;

use localdost_domain::{
    Audit, AuditFinding, AuditResult, Hotspot, Lane, Pause,
    words::{count, list},
};

pub use self::{
    issue::{issue_markdown, issue_of, marker_safe},
    sarif::audit_sarif,
};
use crate::escape::{code, text};

const MOST_ROWS: usize = 10;

/// The protocol's own report, between how the audit stands and what is known with no model.
pub fn audit_markdown(audit: &Audit) -> String {
    let Audit { summary, result, .. } = audit;
    let scope = audit.order.scope.as_ref().map(|it| format!(" Scope: {}.", code(it)));
    let sides = summary
        .sides
        .as_ref()
        .map(|names| format!("The change is {} into {}. ", code(&names.head), code(&names.base)));
    let marked = result
        .findings
        .iter()
        .filter_map(|it| Some(format!("{}: {}", brief(it), text(it.not_a_risk.as_ref()?))));
    let fixes = result.fixes.iter().map(|it| format!("Round {}: {}", it.round, text(&it.verdict)));
    let answers =
        audit.decisions.iter().map(|it| format!("{} {}", text(&it.question), code(&it.choice)));
    [
        format!(
            "# Audit of {}: {}\n\n{}\n\n{}Commit {}.{}\n\n",
            text(&summary.repo_name),
            summary.protocol,
            text(&summary.headline),
            sides.unwrap_or_default(),
            code(&format!("{:.7}", summary.head)),
            scope.unwrap_or_default()
        ),
        result.pause.as_ref().map(pause_markdown).unwrap_or_default(),
        bullets("Incomplete", result.incomplete.iter().map(|it| text(it))),
        without_title(&result.report).to_owned() + "\n",
        bullets("Marked Not a risk", marked),
        bullets("What each reviewer read", result.lanes.iter().filter_map(reading)),
        bullets("Fixes", fixes),
        bullets("Answers", answers),
        bullets("Notes", result.notes.iter().map(|it| text(it))),
        facts(result),
    ]
    .concat()
}

fn reading(lane: &Lane) -> Option<String> {
    let paths = paths_read(lane, usize::MAX, code)?;
    Some(format!("{}, {}: {paths}", text(&lane.stage), text(&lane.name)))
}

/// Such as `a.js, b.js and 3 other files`. `None` for a lane that read no file.
pub(crate) fn paths_read(lane: &Lane, most: usize, show: fn(&str) -> String) -> Option<String> {
    let mut names: Vec<String> = lane.paths.iter().take(most).map(|path| show(path)).collect();
    if let others @ 1.. = (lane.files_read as usize).saturating_sub(names.len()) {
        names.push(count(others, "other file"));
    }
    (!names.is_empty()).then(|| list(&names))
}

fn without_title(report: &str) -> &str {
    report.strip_prefix("# ").and_then(|it| it.split_once("\n\n")).map_or(report, |it| it.1)
}

/// A section that is left out when it is empty. Each item is Markdown.
pub fn bullets(heading: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("- {item}\n")).collect();
    if items.is_empty() { items } else { format!("## {heading}\n\n{items}\n") }
}

/// Its id, its first place and its title.
pub fn brief(finding: &AuditFinding) -> String {
    let place = finding.places.first().map(|it| format!(" · {}", code(&it.to_string())));
    format!("{}{} · {}", code(&finding.id), place.unwrap_or_default(), text(&finding.title))
}

pub fn pause_markdown(pause: &Pause) -> String {
    let details: String = pause.details.iter().map(|it| format!("{}\n\n", text(it))).collect();
    let choices = pause.choices.iter().map(|it| {
        let mark = if pause.recommended.as_ref() == Some(&it.id) { " (recommended)" } else { "" };
        format!("- {}{mark}: {}\n", code(&it.id), text(&it.effect))
    });
    format!("## {}\n\n{details}{}\n", text(&pause.question), choices.collect::<String>())
}

fn facts(result: &AuditResult) -> String {
    let inventory = &result.inventory;
    let languages =
        inventory.languages.iter().take(5).map(|it| format!("{} ({})", it.name, it.lines));
    let row = |it: &Hotspot| {
        let percent = (it.bug_rate * 100.0).round();
        format!(
            "| {} | {} | {} | {percent}% | {:.0} |\n",
            text(&it.path),
            it.touches,
            it.recent_touches,
            it.pain
        )
    };
    let table = |heading: &str, spots: &[Hotspot], none: &str| match spots {
        [] => format!("## {heading}\n\n{none}\n\n"),
        _ => format!(
            "## {heading}\n\n| File | Touches | In 90 days | By fixes | Pain |\n|---|---|---|---|---|\n{}\n",
            spots.iter().take(MOST_ROWS).map(row).collect::<String>()
        ),
    };
    let no_gaps = if inventory.lacks_history {
        "This clone lacks too much of its history to rule them out."
    } else {
        "No file is hot and changes without its tests."
    };
    format!(
        "## Inventory\n\n{} of code with {}, of which {} tests. Lines by language: {}. {} read.\n\n\
         {}{}## Estimate\n\n{}\n",
        count(inventory.files as usize, "file"),
        count(inventory.lines as usize, "line"),
        match inventory.test_files {
            1 => "1 holds".to_owned(),
            files => format!("{files} hold"),
        },
        languages.reduce(|all, it| all + ", " + &it).unwrap_or("none".to_owned()),
        count(inventory.commits as usize, "commit"),
        table("Hotspots", &result.hotspots, "The scope has no product code."),
        table("Test gaps", &result.test_gaps, no_gaps),
        text(&result.estimate.sentence()),
    )
}
