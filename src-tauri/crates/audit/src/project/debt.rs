//! TECHNICAL_DEBT.md, which anyone who reads the repo may see.

use localdost_domain::{Result, Severity, Snapshot};
use localdost_report::escape::{code, text};

use super::{
    queue::Queue,
    row::{Row, Status, WITHHELD},
};
use crate::session::Session;

const FILE: &str = "TECHNICAL_DEBT.md";
const SECTION: &str = "## From audit-project";
const DATE: &str = "Last updated:";

/// Adds to the out folder's file, or else to a copy of the repo's. `listed` holds this audit's
/// items so far, of which those that were fixed or have moved are taken out.
pub(super) fn write(
    session: &Session<'_>,
    head: &dyn Snapshot,
    queue: &Queue,
    listed: &mut Vec<String>,
) -> Result<()> {
    let is_debt = |it: &&Row| {
        it.status == Status::Deferred || it.status == Status::Open && it.severity == Severity::Low
    };
    let items: Vec<String> = queue.items.iter().filter(is_debt).map(item).collect();
    if items == *listed {
        return Ok(());
    }
    // Once, as a person may edit the file during a pause.
    session.journal.once(&["debt", &listed.concat(), &items.concat()], || {
        let old = session.out.read(FILE).map_or_else(|| head.read(FILE), |it| Ok(Some(it)))?;
        let is_stale = |line: &str| listed.iter().any(|it| it == line && !items.contains(it));
        let kept = Vec::from_iter(old.iter().flat_map(|it| it.lines()).filter(|it| !is_stale(it)));
        session.out.write(FILE, merged(&kept.join("\n"), &session.started_at[..10], &items))
    })?;
    *listed = items;
    Ok(())
}

fn item(row: &Row) -> String {
    let Row { file, line, severity, confidence, .. } = row;
    if row.is_security {
        let place = if *severity == Severity::Low {
            code(&format!("{file}:{line}"))
        } else {
            code(&row.finding().id)
        };
        return format!("- [ ] {place} [{severity}][security][{confidence}] {WITHHELD}");
    }
    let [category, description, suggestion] =
        [&row.category, &row.description, &row.suggestion].map(|it| text(it));
    let place = code(&format!("{file}:{line}"));
    format!(
        "- [ ] {place} [{severity}][{category}][{confidence}] {description} Suggested fix: {suggestion}"
    )
}

fn merged(old: &str, date: &str, items: &[String]) -> String {
    let mut lines: Vec<String> = old.trim_end().lines().map(str::to_owned).collect();
    if lines.is_empty() {
        lines.push("# Technical Debt".to_owned());
    }
    match lines.iter().position(|it| it.starts_with(DATE)) {
        Some(at) => lines[at] = format!("{DATE} {date}"),
        None => drop(lines.splice(1..1, [String::new(), format!("{DATE} {date}")])),
    }
    if !lines.iter().any(|it| it == SECTION) {
        lines.extend(["", SECTION].map(str::to_owned));
    }
    let start = lines.iter().position(|it| it == SECTION).unwrap_or(0) + 1;
    let length = lines[start..].iter().take_while(|it| !it.starts_with('#')).count();
    let end = start
        + lines[start..start + length].iter().rposition(|it| !it.is_empty()).map_or(0, |at| at + 1);
    // One that somebody has ticked counts as listed.
    let is_new = |item: &&String| !lines.iter().any(|it| it.get(5..) == item.get(5..));
    let new: Vec<String> = items.iter().filter(is_new).cloned().collect();
    lines.splice(end..end, (end == start).then(String::new).into_iter().chain(new));
    lines.join("\n") + "\n"
}

#[test]
fn it_keeps_what_people_wrote_and_lists_nothing_twice() {
    let items = ["- [ ] one".to_owned(), "- [ ] two".to_owned()];
    let new =
        "# Technical Debt\n\nLast updated: D\n\n## From audit-project\n\n- [ ] one\n- [ ] two\n";
    assert_eq!(merged("", "D", &items), new);
    let old =
        "# Debt\n\nLast updated: C\n\n## From audit-project\n\n- [x] one\n\n## Ours\n\n- mine\n";
    let merged = merged(old, "D", &items);
    assert_eq!(merged, old.replace(": C", ": D").replace("one\n", "one\n- [ ] two\n"));
}
