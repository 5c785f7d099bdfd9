//! The board's one report.

use std::cmp::Reverse;

use localdost_domain::{AuditFinding, Result, Severity};
use localdost_report::{
    audit::brief,
    escape::{code, text},
};

use super::{panel::Auditor, remark::Remarks};
use crate::session::Session;

const FILE: &str = "review-board.md";

pub(super) fn show(
    session: &Session<'_>,
    remarks: &Remarks,
    auditors: &[Auditor],
) -> Result<Vec<AuditFinding>> {
    let findings = remarks.findings(session.order.production);
    let section = |heading: &str, verdict: &str| {
        let stands = |it: &&AuditFinding| it.verdict == verdict && it.not_a_risk.is_none();
        let entries: String = findings.iter().filter(stands).map(entry).collect();
        if entries.is_empty() { entries } else { format!("## {heading}\n\n{entries}") }
    };
    let names: Vec<_> = auditors.iter().map(|it| it.name()).collect();
    let report = [
        format!("# Review board\n\nAuditors: {}.\n\n", names.join(", ")),
        section("Must fix", "must-fix"),
        section("Fixed in the patch", "fixed"),
        section("Follow-ups", "follow-up"),
        section("Optional", "note"),
        if session.order.production { roadmap(&findings) } else { String::new() },
    ]
    .concat();
    session.out.write(FILE, &report)?;
    session.update(|result| (result.findings, result.report) = (findings.clone(), report));
    Ok(findings)
}

fn entry(finding: &AuditFinding) -> String {
    let effort = finding.effort.as_ref().map(|it| format!("- effort: {it}\n"));
    format!(
        "**[{}] {}** ({}, {})\n\n- file: {}\n- problem: {}\n- fix: {}\n{}\n",
        finding.severity.as_str().to_uppercase(),
        text(&finding.title),
        finding.id,
        finding.lanes.join(", "),
        code(&finding.places[0].to_string()),
        text(&finding.evidence),
        text(&finding.recommendation),
        effort.unwrap_or_default()
    )
}

/// The worst first, and of equals the cheapest.
fn roadmap(findings: &[AuditFinding]) -> String {
    let cost = |it: &AuditFinding| {
        ["S", "M", "L"].iter().position(|size| it.effort.as_deref() == Some(size))
    };
    let mut open: Vec<_> =
        findings.iter().filter(|it| it.is_open() && it.severity > Severity::Info).collect();
    open.sort_by_key(|it| (Reverse(it.severity), cost(it)));
    let step = |(it, number): (&&AuditFinding, u32)| {
        format!(
            "{number}. {} · effort {} · {}\n",
            it.severity,
            it.effort.as_deref().unwrap_or("?"),
            brief(it)
        )
    };
    let steps: String = open.iter().zip(1..).map(step).collect();
    format!("## Roadmap\n\n{}\n", if steps.is_empty() { "Nothing is open.\n" } else { &steps })
}
