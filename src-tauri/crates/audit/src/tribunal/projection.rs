//! The report, the plans and the manifest. They come from the logs alone, so they can always be made again.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use localdost_domain::{
    Audit, AuditFinding, Confidence, Filing, FindingStanding, Result, Severity,
    words::{capitalize, count},
};
use localdost_report::{
    audit::{brief, bullets},
    escape::{code, text},
};
use serde_json::json;

use super::{
    calibration::ROLLUP,
    docket::Docket,
    records::{Category, Decision, Event, EventKind, Finding, Plan, Triage, word},
};

const LENSES: &str = "Lenses";

/// Writes `report.md` and `manifest.yaml`. Returns the report, and the findings that are triaged.
pub(super) fn write(docket: &Docket) -> Result<(String, Vec<AuditFinding>)> {
    let (plan, events) = (docket.plan().unwrap_or_default(), docket.events());
    let findings = findings(docket, &plan);
    let report = header(docket, &plan, &events) + &body(&findings, |lens| plan.wave_of(lens));
    docket.folder.write("report.md", &report)?;
    let manifest = json!({
        "run_id": docket.run_id,
        "scope": plan.scope,
        "waves": plan.waves,
        "last_triaged_wave": docket.last_triaged_wave(),
        "last_event": events.last().map(|it| it.event),
        "lenses": Vec::from_iter(events.iter().filter(|it| matches!(it.event, EventKind::LensCompleted | EventKind::LensSkipped))),
    });
    docket.folder.write("manifest.yaml", serde_saphyr::to_string(&manifest).unwrap_or_default())?;
    Ok((report, findings))
}

/// The worst first, and then by lens. A lens's rolled-up lows are one finding.
fn findings(docket: &Docket, plan: &Plan) -> Vec<AuditFinding> {
    let (decisions, mut shown) = (docket.decisions(), Vec::<AuditFinding>::new());
    for finding in docket.findings(plan) {
        let Some(new) = decisions.get(&finding.id).map(|triage| calibrated(&finding, triage))
        else {
            continue;
        };
        let Some(group) = new.group.clone().filter(|it| *it == format!("{}{ROLLUP}", finding.lens))
        else {
            shown.push(new);
            continue;
        };
        let line = format!(
            "{}: {}",
            new.places.first().map(ToString::to_string).unwrap_or_default(),
            new.title
        );
        match shown.iter_mut().find(|it| it.id == group) {
            Some(rollup) => {
                rollup.places.extend(new.places);
                rollup.evidence += &format!("\n\n{line}");
                rollup.recommendation += &format!("\n\n{}", new.recommendation);
                rollup.acceptance.extend(new.acceptance);
            }
            None => {
                let title =
                    format!("Clear the remaining low findings of the {} lens", finding.lens);
                shown.push(AuditFinding { id: group, title, evidence: line, ..new });
            }
        }
    }
    shown.sort_by_key(|it| (Reverse(it.severity), it.lanes.clone()));
    shown
}

fn calibrated(
    Finding { id, lens, claim, dedup_key, .. }: &Finding,
    triage: &Triage,
) -> AuditFinding {
    let standing = match triage.decision {
        Decision::Keep | Decision::Combine => FindingStanding::Open,
        Decision::NeedsChoice => FindingStanding::Question,
        Decision::Investigate => FindingStanding::Unsure,
        Decision::Defer | Decision::AcceptRisk => FindingStanding::Deferred,
        Decision::Duplicate | Decision::FalsePositive => FindingStanding::Dismissed,
    };
    let recommendation = match &triage.options[..] {
        _ if standing != FindingStanding::Question => claim.recommendation.clone(),
        [] => format!("{}\n\nOr leave it, if a closer look rules it out.", claim.recommendation),
        options => options.join("\n\n"),
    };
    let duplicate = triage.duplicate_of.as_ref().filter(|it| !triage.rationale.contains(*it));
    AuditFinding {
        id: id.clone(),
        lanes: vec![lens.clone()],
        severity: triage.final_severity.into(),
        confidence: Some(Confidence::Number(triage.final_confidence)),
        category: word(claim.category),
        title: claim.title.clone(),
        evidence: claim.evidence.clone(),
        impact: claim.impact.clone(),
        recommendation,
        acceptance: claim.acceptance_criteria.clone(),
        effort: Some(word(claim.effort)),
        places: claim.places(),
        standing,
        verdict: word(triage.decision),
        reason: Some(
            duplicate.map(|it| format!("It repeats {it}. ")).unwrap_or_default()
                + &triage.rationale,
        ),
        counter_argument: triage.counter_argument.clone(),
        group: triage.group_id.clone(),
        dedup_key: dedup_key.clone(),
        is_security: claim.category == Category::Security || lens == "appsec",
        filing: triage.issue_ref.clone().map(|it| Filing { draft_id: None, issue: Some(it) }),
        ..AuditFinding::default()
    }
}

fn header(docket: &Docket, plan: &Plan, events: &[Event]) -> String {
    let of = |kind| events.iter().filter(move |it| it.event == kind);
    let started = of(EventKind::RunStarted).next();
    let models: BTreeSet<&str> = events.iter().filter_map(|it| it.model.as_deref()).collect();
    let ran = plan.lenses().filter_map(|lens| {
        let ended = of(EventKind::LensCompleted).find(|it| it.lens.as_ref() == Some(lens))?;
        let [files, findings] =
            [ended.surface_seen, ended.findings].map(|it| it.unwrap_or(0) as usize);
        let detail = ended.detail.as_ref().map(|it| format!(", {}", text(it))).unwrap_or_default();
        Some(format!("{lens}: read {}, raised {findings}{detail}", count(files, "file")))
    });
    let skipped = of(EventKind::LensSkipped).map(|it| {
        format!(
            "{}: skipped. {}",
            text(it.lens.as_deref().unwrap_or_default()),
            text(it.detail.as_deref().unwrap_or_default())
        )
    });
    let warnings = [
        models.contains("mock").then_some("**Mock model: nothing here is a real finding.**\n\n"),
        ((docket.last_triaged_wave() as usize) < plan.waves.len())
            .then_some("**Not all waves are triaged yet.**\n\n"),
    ];
    format!(
        "# Tribunal {}\n\n{}- Run: {}\n- Scope: {}\n- Date: {:.10}\n- Models: {}\n- Tokens: {} estimated, {} used by the lenses\n\n{}",
        text(&docket.run_id),
        warnings.into_iter().flatten().collect::<String>(),
        code(&docket.run_id),
        code(&plan.scope),
        started.map_or("", |it| &it.at),
        models.iter().map(|it| code(it)).collect::<Vec<_>>().join(", "),
        started.and_then(|it| it.tokens).unwrap_or(0),
        of(EventKind::LensCompleted).filter_map(|it| it.tokens).sum::<u64>(),
        bullets(LENSES, ran.chain(skipped))
    )
}

/// The stored report, with all that follows its list of lenses made again.
pub(crate) fn restated_report(audit: &Audit) -> String {
    let report = &audit.result.report;
    let Some((opening, rest)) = report.split_once(&format!("\n## {LENSES}\n\n")) else {
        return report.clone();
    };
    let lenses = rest.split("\n\n").next().unwrap_or_default();
    let wave_of = |lens: &str| {
        let lane = audit.result.lanes.iter().find(|lane| lane.name == lens)?;
        lane.stage.strip_prefix("Wave ")?.parse().ok()
    };
    format!("{opening}\n## {LENSES}\n\n{lenses}\n\n{}", body(&audit.result.findings, wave_of))
}

fn body(findings: &[AuditFinding], wave_of: impl Fn(&str) -> Option<u32>) -> String {
    let with = |standing| {
        findings.iter().filter(move |it| it.standing == standing && it.not_a_risk.is_none())
    };
    let entry = |it: &AuditFinding| {
        let places: Vec<_> = it.places.iter().map(|it| code(&it.to_string())).collect();
        let wave = wave_of(&it.lanes[0]).unwrap_or(1);
        let (id, title, remedy) = (code(&it.id), text(&it.title), text(&it.recommendation));
        format!(
            "[ ] {id} · {} · {title} · {remedy} · {} · [plan](plans/phase-{wave}.md)",
            places.join(", "),
            it.verdict
        )
    };
    let levels =
        [Severity::Critical, Severity::High, Severity::Medium, Severity::Low].map(|level| {
            bullets(
                &capitalize(level.as_str()),
                with(FindingStanding::Open).filter(|it| it.severity == level).map(entry),
            )
        });
    let question = |it: &AuditFinding| {
        let options: String =
            it.recommendation.split("\n\n").map(|it| format!("\n  - {}", text(it))).collect();
        format!("{} ({}). Should this be done, and how?{options}", brief(it), it.severity)
    };
    levels.concat()
        + &bullets("Decisions needed", with(FindingStanding::Question).map(question))
        + &bullets("To investigate", with(FindingStanding::Unsure).map(brief))
        + "Critical and high findings should stop their code from shipping. The tribunal itself is no gate, and blocks nothing.\n"
}

/// `plans/phase-<n>.md`
pub(super) fn write_plan(docket: &Docket, plan: &Plan, wave: u32) -> Result<()> {
    let (decisions, mut all) = (docket.decisions(), findings(docket, plan));
    all.retain(|it| plan.wave_of(&it.lanes[0]) == Some(wave));
    let type_of = |it: &AuditFinding| {
        it.group.clone().unwrap_or_else(|| format!("{}: {}", it.lanes[0], it.category))
    };
    let mut groups = BTreeMap::<String, Vec<&AuditFinding>>::new();
    for finding in all.iter().filter(|it| it.standing == FindingStanding::Open) {
        groups.entry(type_of(finding)).or_default().push(finding);
    }
    let needs = |members: &[&AuditFinding]| -> BTreeSet<&String> {
        let ids =
            members.iter().filter_map(|it| decisions.get(&it.id)).flat_map(|it| &it.depends_on);
        ids.filter(|id| {
            decisions.get(*id).is_some_and(|it| it.decision.is_kept())
                && members.iter().all(|it| it.id != **id)
        })
        .collect()
    };
    let mut waiting = Vec::from_iter(groups);
    waiting.sort_by_key(|(_, members)| Reverse(members[0].severity));
    let mut page = format!(
        "# Phase {wave}\n\n{}",
        if waiting.is_empty() { "This wave kept no finding.\n\n" } else { "" }
    );
    for step in 1..=waiting.len() {
        // The worst group that waits for no other. In a cycle, the worst of all.
        let is_waiting =
            |id: &&String| waiting.iter().flat_map(|(_, members)| members).any(|it| it.id == **id);
        let next = waiting.iter().position(|(_, members)| !needs(members).iter().any(is_waiting));
        let (name, members) = waiting.remove(next.unwrap_or(0));
        let list = |heading: &str, items: Vec<String>| {
            let mut seen = BTreeSet::new();
            let items: String = items
                .into_iter()
                .filter(|it| seen.insert(it.clone()))
                .map(|it| format!("- {it}\n"))
                .collect();
            if items.is_empty() { items } else { format!("{heading}:\n\n{items}\n") }
        };
        page += &[
            format!("## {step}. {}\n\n", text(&name)),
            list("In this order", members.iter().map(|it| brief(it)).collect()),
            list("Approach", members.iter().map(|it| text(&it.recommendation)).collect()),
            list("Depends on", needs(&members).into_iter().map(|it| code(it)).collect()),
            list(
                "Done when",
                members.iter().flat_map(|it| &it.acceptance).map(|it| text(it)).collect(),
            ),
        ]
        .concat();
    }
    let questions = all.iter().filter(|it| it.standing == FindingStanding::Question);
    page += &bullets(
        "Decisions",
        questions.map(|it| format!("{} · ADR-candidate, for the team to decide", brief(it))),
    );
    docket.folder.write(&format!("plans/phase-{wave}.md"), page)
}
