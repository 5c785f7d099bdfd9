//! The report in its seven parts.

use std::{cmp::Reverse, collections::BTreeSet};

use localdost_domain::{Audit, AuditFinding, FindingStanding, Severity, Snapshot, WiredFile};
use localdost_model::{Question, quote};
use localdost_report::{
    audit::brief,
    escape::{fence, text},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{candidates::Candidate, scope_map::ScopeMap};
use crate::{
    asking,
    facts::File,
    findings::{self, MOCK},
    session::{Halt, Session},
};

const FILE: &str = ".swarm/deep-dive/report.md";
const PROMPT: &str = include_str!("../../prompts/deep-dive/assessor.md");
const VERIFIED: &str = "Verified Findings";
const OPENING_LINES: u32 = 80;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Assessment {
    /// Three to six plain sentences.
    assessment: String,
}

pub(super) fn write(
    session: &Session<'_>,
    map: &ScopeMap<'_>,
    candidates: &[Candidate],
    head: &dyn Snapshot,
) -> Result<(), Halt> {
    let mut all = findings::with_keys(candidates.iter().map(|it| it.finding(head)).collect());
    all.sort_by_key(|it| Reverse(it.severity));
    let is_fault = |finding: &&AuditFinding| finding.is_open() && finding.severity > Severity::Info;
    let faults: Vec<_> = all.iter().filter(is_fault).collect();
    let assessment = assess(session, map, &faults, head)?;
    let report = format!(
        "# Deep dive at {:.12}\n\n## 1. Wiring Map\n\nEach file stands above those that it imports.\n\n\
         {}\n\n## 2. Functionality Assessment\n\n{}\n\n{}",
        session.audit().summary.head,
        fence("text", drawn(&map.wiring()).into_iter()).trim_end(),
        text(&assessment),
        parts_on_findings(&all, session.order.deep_dive.json_block),
    );
    session.out.write(FILE, &report)?;
    session.update(|result| (result.findings, result.report) = (all, report));
    Ok(())
}

/// The stored report, with its parts on the findings made again.
pub(crate) fn restated_report(audit: &Audit) -> String {
    let report = &audit.result.report;
    let Some((opening, _)) = report.split_once(&format!("\n## 3. {VERIFIED}\n")) else {
        return report.clone();
    };
    let parts = parts_on_findings(&audit.result.findings, audit.order.deep_dive.json_block);
    format!("{opening}\n{parts}")
}

/// From the third on.
fn parts_on_findings(all: &[AuditFinding], has_json_block: bool) -> String {
    let unmarked = all.iter().filter(|finding| finding.not_a_risk.is_none());
    let (verified, others): (Vec<_>, Vec<_>) =
        unmarked.partition(|it| it.standing == FindingStanding::Open);
    let (faults, ideas): (Vec<&AuditFinding>, Vec<_>) =
        verified.iter().partition(|it| it.severity > Severity::Info);
    let row = |it: &&AuditFinding| {
        let [place, title, evidence] =
            [&it.places[0].to_string(), &it.title, &it.evidence].map(|it| text(it));
        format!("| {} | {} | {place} | {title} | {evidence} |\n", it.id, it.severity)
    };
    let table = (!faults.is_empty()).then(|| {
        format!(
            "| Id | Severity | Where | What | Evidence |\n|---|---|---|---|---|\n{}",
            faults.iter().map(row).collect::<String>()
        )
    });
    let rejected = others.iter().map(|it| {
        format!(
            "- {} · {}. {}\n",
            brief(it),
            text(&it.verdict_in_words()),
            text(it.reason.as_deref().unwrap_or_default())
        )
    });
    let block = has_json_block.then(|| {
        let json =
            serde_json::to_string_pretty(&json!({ "findings": verified })).unwrap_or_default();
        ("JSON Block", fence("json", json.lines().map(str::to_owned)))
    });
    let parts = [
        (VERIFIED, table.unwrap_or_default()),
        ("Rejected Candidates", rejected.collect()),
        ("Enhancements", ideas.iter().map(|it| format!("- {}\n", brief(it))).collect()),
        ("Recommended Implementation Phases", phases(&faults)),
    ];
    let part = |((heading, body), number): ((&str, String), u32)| {
        format!(
            "## {number}. {heading}\n\n{}\n\n",
            if body.is_empty() { "None." } else { body.trim_end() }
        )
    };
    parts.into_iter().chain(block).zip(3..).map(part).collect()
}

fn assess(
    session: &Session<'_>,
    map: &ScopeMap<'_>,
    faults: &[&AuditFinding],
    head: &dyn Snapshot,
) -> Result<String, Halt> {
    let (model, system) = (session.model()?, asking::system(&[PROMPT]));
    let room = session.room::<Assessment>(model, &system)? / 3 - 50;
    let opening = |file: &File| {
        let text = head.read(&file.path).ok().flatten().unwrap_or_default();
        format!(
            "## File {}\n\n{}\n",
            quote::name(&file.path),
            quote::lines(&text, 1, OPENING_LINES)
        )
    };
    let openings: String = map.missions.iter().map(|files| opening(files[0])).collect();
    let listed: String = faults
        .iter()
        .map(|it| format!("{}, at {}: {}\n", it.severity, it.places[0], it.title))
        .collect();
    let question = Question {
        role: "assessor",
        label: "The assessment",
        system: &system,
        prompt: &format!(
            "{}\n# How its central files begin\n\n{}\n# Verified findings\n\n{}",
            quote::within(map.context(session), room),
            quote::within(openings, room),
            quote::prose(&listed, room)
        ),
        check: &|_: &Assessment| Vec::new(),
        mock: &|| json!({ "assessment": format!("{MOCK} Nothing was judged.") }),
    };
    let lane = session.lane("Report", "assessor");
    lane.run(1, || session.ask(model, &question).inspect(|_| lane.step(0)))
        .map(|it| it.value.assessment)
}

fn phases(faults: &[&AuditFinding]) -> String {
    let steps = [
        (Severity::Critical, "At once"),
        (Severity::High, "Before the next release"),
        (Severity::Medium, "In planned work"),
        (Severity::Low, "When the code is next touched"),
    ];
    let step = |(level, when): &(Severity, &str)| {
        let ids: Vec<&str> =
            faults.iter().filter(|it| it.severity == *level).map(|it| &*it.id).collect();
        (!ids.is_empty()).then(|| format!("{when}: {}", ids.join(", ")))
    };
    steps
        .iter()
        .filter_map(step)
        .zip(1..)
        .map(|(step, number)| format!("{number}. {step}\n"))
        .collect()
}

/// A tree for each file that nothing imports. A file's own imports are drawn once.
fn drawn(wiring: &[WiredFile]) -> Vec<String> {
    fn below<'a>(
        wiring: &'a [WiredFile],
        file: &'a WiredFile,
        indent: &str,
        seen: &mut BTreeSet<&'a str>,
        lines: &mut Vec<String>,
    ) {
        for (at, path) in file.imports.iter().enumerate() {
            let Some(child) = wiring.iter().find(|it| it.path == *path) else { continue };
            let (branch, rest) = if at + 1 == file.imports.len() {
                ("└─▶", "    ")
            } else {
                ("├─▶", "│   ")
            };
            let is_new = seen.insert(path);
            lines.push(format!(
                "{indent}{branch} {path}{}",
                if is_new || child.imports.is_empty() { "" } else { " (see above)" }
            ));
            if is_new {
                below(wiring, child, &format!("{indent}{rest}"), seen, lines);
            }
        }
    }
    let (mut seen, mut lines, mut files) = (BTreeSet::new(), Vec::new(), Vec::from_iter(wiring));
    files.sort_by_key(|file| wiring.iter().any(|it| it.imports.contains(&file.path)));
    for file in files {
        if seen.insert(file.path.as_str()) {
            lines.push(file.path.clone());
            below(wiring, file, "", &mut seen, &mut lines);
        }
    }
    lines
}
