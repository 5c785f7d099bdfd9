//! The board's one report and its ending, from its findings and their marks.

use std::cmp::Reverse;

use localdost_domain::{Audit, AuditFinding, Conclusion, Result, Severity, tally_of, words::count};
use localdost_report::{
    audit::brief,
    escape::{code, text},
};

use super::{FIRST_STAGE, remark::Remarks};
use crate::{
    fix::PATCH,
    session::Session,
    standing::{Ending, inconclusive},
};

const FILE: &str = "review-board.md";

pub(super) fn show(session: &Session<'_>, remarks: &Remarks) -> Result<()> {
    session.update(|result| result.findings = remarks.findings(session.order.production));
    let report = report(&session.audit());
    session.out.write(FILE, &report)?;
    session.update(|result| result.report = report);
    Ok(())
}

pub(crate) fn report(audit: &Audit) -> String {
    let findings = &audit.result.findings;
    let section = |heading: &str, verdict: &str| {
        let stands = |it: &&AuditFinding| it.verdict == verdict && it.not_a_risk.is_none();
        let entries: String = findings.iter().filter(stands).map(entry).collect();
        if entries.is_empty() { entries } else { format!("## {heading}\n\n{entries}") }
    };
    let auditors = audit.result.lanes.iter().filter(|lane| lane.stage == FIRST_STAGE);
    let names: Vec<_> = auditors.map(|lane| lane.name.as_str()).collect();
    [
        format!("# Review board\n\nAuditors: {}.\n\n", names.join(", ")),
        section("Must fix", "must-fix"),
        section("Fixed in the patch", "fixed"),
        section("Follow-ups", "follow-up"),
        section("Optional", "note"),
        if audit.order.production { roadmap(findings) } else { String::new() },
    ]
    .concat()
}

pub(crate) fn ending(audit: &Audit) -> Ending {
    let open: Vec<_> = audit.open_findings().collect();
    let tally = tally_of(open.iter().copied());
    if audit.has_blocker() {
        let after = match audit.result.fixes.len() {
            0 => String::new(),
            rounds => format!(" after {} of fixes", count(rounds, "round")),
        };
        let sentence = format!("The change needs revision{after}. Open: {tally}.");
        return Ending { conclusion: Conclusion::Failure, sentence };
    }
    let fixes = audit.branch.as_ref().map_or(PATCH.to_owned(), |name| format!("the branch {name}"));
    if audit.summary.is_incomplete {
        let mut ending = inconclusive(&open);
        if audit.has_patch() {
            ending.sentence += &format!(" Its fixes are in {fixes}.");
        }
        return ending;
    }
    if audit.has_patch() {
        let sentence =
            format!("The change passes only with the fixes in {fixes}. Follow-ups: {tally}.");
        return Ending { conclusion: Conclusion::Neutral, sentence };
    }
    let sentence = format!("Nothing critical or high is open. Follow-ups: {tally}.");
    Ending { conclusion: Conclusion::Success, sentence }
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
