//! The queue: all reviewers' findings as one list, with the state of the fix loop.

use std::collections::{BTreeMap, HashMap, HashSet};

use localdost_domain::{AuditFinding, PauseAnswer, Result, Severity, steady_id, words::are_alike};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    roster::{Assignment, Signal},
    row::{RawResult, Row, Status},
};
use crate::{
    facts::{Facts, Trait},
    findings,
    fix::Outcome,
    session::{FalseAlarms, Session},
};

pub(super) const FILE: &str = ".outline/audit/queue.json";
pub(super) const DEFAULT_MAX_ITERATIONS: u32 = 5;
const LEAST_FINDINGS_TO_BLOCK: usize = 10;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Queue {
    scope: Value,
    framework: &'static str,
    flags: Value,
    priority_signals: Value,
    selected_reviewers: Vec<&'static str>,
    pub iteration: u32,
    pub max_iterations: u32,
    pub raw_results: Vec<RawResult>,
    pub items: Vec<Row>,
    low_debt: Vec<Row>,
    pub counts: BTreeMap<&'static str, usize>,
    pub false_positive: Dismissals,
    hash_history: Vec<String>,
    pub stalled: bool,
    deferred: bool,
    pub verification: Vec<Verification>,
    decisions: Vec<PauseAnswer>,
    updated_at: String,
    /// The dismissals that a person has accepted. A new one asks again.
    #[serde(skip)]
    accepted: HashSet<String>,
    #[serde(skip)]
    pub false_alarms: FalseAlarms,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Dismissals {
    pub dismissed: usize,
    pub total: usize,
    ratio: f64,
    pub blocked: bool,
    block_reason: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Verification {
    iteration: u32,
    pub green: bool,
    pub files: Vec<String>,
    pub detail: String,
}

impl Queue {
    pub fn new(session: &Session<'_>, facts: &Facts, plan: &[Assignment]) -> Self {
        let (options, path) =
            (&session.order.project, session.order.scope.as_deref().unwrap_or("."));
        let (kind, value) = match &options.domain {
            Some(domain) => ("domain", domain.as_str()),
            None => (if options.recent { "recent" } else { "path" }, path),
        };
        let paths =
            |signal: Signal| Value::from_iter(signal.files(facts).iter().map(|it| it.path.clone()));
        Self {
            scope: json!({ "type": kind, "value": value }),
            framework: facts.framework(),
            flags: json!({
                "HAS_DB": facts.has(Trait::Database),
                "HAS_API": facts.has(Trait::Api),
                "FRONTEND": facts.has(Trait::Ui),
                "BACKEND": facts.has(Trait::Service),
                "CICD": facts.has(Trait::Deploy),
            }),
            priority_signals: json!({
                "testGaps": paths(Signal::TestGaps),
                "painHotspots": paths(Signal::PainHotspots),
                "bugspots": paths(Signal::Bugspots),
                "slopConcentration": paths(Signal::Slop),
                "entryPoints": paths(Signal::EntryPoints),
            }),
            selected_reviewers: plan
                .iter()
                .filter(|it| it.idle.is_none())
                .map(|it| it.reviewer.name)
                .collect(),
            max_iterations: options.max_iterations.unwrap_or(DEFAULT_MAX_ITERATIONS),
            ..Self::default()
        }
    }

    pub fn consolidate(&mut self) {
        let (mut items, mut places) = (Vec::<Row>::new(), HashMap::new());
        for RawResult { reviewer, findings, .. } in &self.raw_results {
            for row in findings.iter().filter_map(|it| it.normalize(reviewer)) {
                match *places.entry(row.id.clone()).or_insert(items.len()) {
                    at if at < items.len() => items[at].duplicates.push(row.reviewer),
                    _ => items.push(row),
                }
            }
        }
        items.sort_by(|a, b| (b.severity, &a.file, a.line).cmp(&(a.severity, &b.file, b.line)));
        let keyed = findings::with_keys(items.iter().map(Row::finding).collect());
        for (row, reason) in items
            .iter_mut()
            .zip(self.false_alarms.not_a_risk(&keyed))
            .filter(|(it, _)| matches!(it.status, Status::Open | Status::Deferred))
        {
            if reason.is_some() {
                (row.status, row.false_positive_reason) = (Status::NotARisk, reason);
            }
        }
        let open = |level| {
            items.iter().filter(move |it| it.status == Status::Open && it.severity == level)
        };
        let levels = [Severity::Critical, Severity::High, Severity::Medium, Severity::Low];
        self.counts = levels.map(|level| (level.as_str(), open(level).count())).into();
        self.low_debt = open(Severity::Low).cloned().collect();
        let (total, dismissed) = (items.len(), items.iter().filter(|it| it.false_positive).count());
        let blocked = total >= LEAST_FINDINGS_TO_BLOCK
            && dismissed * 2 > total
            && items.iter().any(|it| it.false_positive && !self.accepted.contains(&it.id));
        self.false_positive = Dismissals {
            dismissed,
            total,
            ratio: dismissed as f64 / total.max(1) as f64,
            blocked,
            block_reason: blocked
                .then(|| format!("The reviewers dismissed {dismissed} of {total} findings.")),
        };
        self.items = items;
    }

    pub fn blockers(&self) -> impl Iterator<Item = &Row> {
        self.items.iter().filter(|it| it.is_blocker())
    }

    pub fn fixable(&self) -> impl Iterator<Item = &Row> {
        self.blockers().filter(|it| !it.location_weak)
    }

    pub fn reopen_dismissed(&mut self) {
        let all = self.raw_results.iter_mut().flat_map(|it| &mut it.findings);
        all.for_each(|it| it.raw.false_positive = Value::Bool(false));
    }

    pub fn accept_dismissals(&mut self) {
        self.accepted
            .extend(self.items.iter().filter(|it| it.false_positive).map(|it| it.id.clone()));
    }

    pub fn defer_the_rest(&mut self) {
        let all = self.raw_results.iter_mut().flat_map(|it| &mut it.findings);
        all.for_each(|it| it.fate = it.fate.or(Some(Status::Deferred)));
        self.deferred = true;
        self.consolidate();
    }

    pub fn record_hash(&mut self) {
        let line = |Row { pass, file, line, severity, description, suggestion, .. }: &Row| {
            format!("{pass}:{file}:{line}:{severity}:{description}:{suggestion}")
        };
        // A mark is no progress of the fixes.
        let unfixed = self.items.iter().filter(|row| {
            matches!(row.status, Status::Open | Status::NotARisk) && row.severity >= Severity::High
        });
        let mut lines: Vec<String> = unfixed.map(line).collect();
        lines.sort();
        let hash = steady_id("open", &[&lines.join("\n")]);
        self.stalled = self.hash_history.last() == Some(&hash);
        self.hash_history.push(hash);
    }

    pub fn record_verification(&mut self, outcome: &Outcome) {
        self.verification.push(Verification {
            iteration: self.iteration,
            green: !outcome.changed.is_empty(),
            files: outcome.touched.clone(),
            detail: outcome.verdict.clone(),
        });
    }

    /// A finding in a changed file gives way to one like it. One that the batch was for, and that
    /// its reviewer read again and did not raise, in any words on its unchanged line, is fixed.
    pub fn take_rereview(&mut self, changed: &[String], results: Vec<RawResult>) {
        for RawResult { reviewer, findings, .. } in &mut self.raw_results {
            let Some(again) = results.iter().find(|it| it.reviewer == *reviewer) else { continue };
            let raised: Vec<Row> =
                again.findings.iter().filter_map(|it| it.normalize(reviewer)).collect();
            findings.retain_mut(|seen| {
                let Some(old) = seen.normalize(reviewer).filter(|it| changed.contains(&it.file))
                else {
                    return true;
                };
                if again.is_whole && old.is_blocker() && !old.location_weak {
                    seen.fate = Some(Status::Fixed);
                }
                let is_fixed = seen.fate == Some(Status::Fixed);
                !raised.iter().any(|new| {
                    let is_alike = are_alike(&new.description, &old.description);
                    let is_reworded = is_fixed
                        && new.is_blocker()
                        && new.cited_text().is_some_and(|it| Some(it) == old.cited_text());
                    new.file == old.file
                        && (is_reworded || is_alike && (is_fixed || new.severity >= old.severity))
                })
            });
        }
        self.raw_results.extend(results);
    }

    pub fn findings(&self) -> Vec<AuditFinding> {
        findings::with_keys(self.items.iter().map(Row::finding).collect())
    }

    pub fn save(&mut self, session: &Session<'_>) -> Result<()> {
        (self.decisions, self.updated_at) = (session.audit().decisions.clone(), crate::now());
        let findings = self.findings();
        let report = super::report(&findings);
        session.update(|result| (result.findings, result.report) = (findings, report));
        session.out.write_json(FILE, self)
    }
}
