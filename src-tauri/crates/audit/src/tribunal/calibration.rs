//! The rules that turn a triager's opinion into a decision.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::records::{Decision, Finding, Level, Triage};
use crate::findings::{share, slug};

const MOST_LOWS_OF_A_LENS: usize = 5;
pub(super) const ROLLUP: &str = "-lows";

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Opinion {
    id: String,
    /// The strongest case that it is less severe, or false. Needed for critical and high.
    #[serde(default)]
    counter_argument: String,
    /// Why you decide as you do.
    #[serde(default)]
    rationale: String,
    decision: Decision,
    severity: Level,
    /// From 0 to 1.
    confidence: f64,
    /// Null unless the code shows one of these.
    #[serde(default)]
    prior: Option<Prior>,
    /// It could as well be one level more severe.
    #[serde(default)]
    borderline: bool,
    /// For combine: a short name of the shared fix.
    #[serde(default)]
    group: String,
    /// For duplicate: the id of an earlier finding on the same lines.
    #[serde(default)]
    duplicate_of: String,
    /// For decision-required: each way to go, with its price.
    #[serde(default)]
    options: Vec<String>,
    /// The ids of findings to fix before this one.
    #[serde(default)]
    depends_on: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Prior {
    /// A record can be reached by someone who does not own it.
    MissingOwnershipCheck,
    /// A user's input reaches an interpreter.
    ReachableInjection,
    /// A real secret is written in the code.
    LiteralSecret,
    /// Async work on a critical path has nothing to handle its failure.
    UnhandledAsyncFailure,
}

pub(super) struct Case<'a> {
    pub finding: &'a Finding,
    pub overlapping: Vec<&'a Finding>,
    pub is_in_suspect_code: bool,
}

fn undecided(finding: &Finding, rationale: String) -> Triage {
    Triage {
        schema: "triage/v1".to_owned(),
        id: finding.id.clone(),
        decision: Decision::Investigate,
        final_severity: finding.claim.severity,
        final_confidence: finding.claim.confidence,
        counter_argument: None,
        rationale,
        group_id: None,
        duplicate_of: None,
        options: Vec::new(),
        depends_on: Vec::new(),
        issue_ref: None,
        decided_at: crate::now(),
    }
}

pub(super) fn duplicate(finding: &Finding, first: &Finding) -> Triage {
    let triage = undecided(finding, format!("It has the dedup_key of {}.", first.id));
    Triage { decision: Decision::Duplicate, duplicate_of: Some(first.id.clone()), ..triage }
}

fn gate(level: Level) -> f64 {
    match level {
        Level::Critical | Level::High => 0.5,
        Level::Medium => 0.7,
        Level::Low => 0.75,
    }
}

/// Something serious is never dropped silently.
fn soft_landing(level: Level) -> Decision {
    if level >= Level::High { Decision::NeedsChoice } else { Decision::Investigate }
}

impl Case<'_> {
    fn opinion<'o>(&self, opinions: &'o [Opinion]) -> Option<&'o Opinion> {
        opinions.iter().find(|it| it.id == self.finding.id)
    }

    /// A prior adjusts a finding that stands, and makes none.
    fn severity(&self, opinion: &Opinion) -> Level {
        if matches!(opinion.decision, Decision::FalsePositive | Decision::Duplicate) {
            return opinion.severity;
        }
        let nudged = match opinion.severity {
            level if !(opinion.borderline && self.is_in_suspect_code) => level,
            Level::Low => Level::Medium,
            Level::Medium => Level::High,
            Level::High | Level::Critical => Level::Critical,
        };
        if opinion.prior.is_some() { nudged.max(Level::High) } else { nudged }
    }

    pub fn objection(&self, opinions: &[Opinion]) -> Option<String> {
        let id = &self.finding.id;
        let Some(opinion) = self.opinion(opinions) else {
            return Some(format!("{id} has no opinion."));
        };
        let is_blank = |text: &str| text.trim().is_empty();
        let lack = match opinion.decision {
            Decision::Duplicate
                if self.overlapping.iter().any(|it| it.id == opinion.duplicate_of) =>
            {
                return None;
            }
            Decision::Duplicate => "the id of an earlier finding on the same lines",
            Decision::FalsePositive if is_blank(&opinion.rationale) => "a rationale",
            Decision::Combine if slug(&opinion.group, 6).is_empty() => "a group",
            _ if self.severity(opinion) >= Level::High && is_blank(&opinion.counter_argument) => {
                "a counter_argument"
            }
            _ => return None,
        };
        Some(format!("{id} lacks {lack}."))
    }

    pub fn decide(&self, opinions: &[Opinion]) -> Triage {
        let (opinion, objection) = (self.opinion(opinions), self.objection(opinions));
        let Some(opinion) = opinion.filter(|_| objection.is_none()) else {
            let level =
                opinion.map_or(Level::Low, |it| self.severity(it)).max(self.finding.claim.severity);
            let triage = undecided(
                self.finding,
                format!("Triage gave no sound decision: {}", objection.unwrap_or_default()),
            );
            return Triage { decision: soft_landing(level), final_severity: level, ..triage };
        };
        let (level, confidence) = (self.severity(opinion), share(opinion.confidence));
        let is_put_off = matches!(opinion.decision, Decision::Defer | Decision::AcceptRisk);
        let is_gated = opinion.decision.is_kept() || is_put_off && level >= Level::High;
        let (decision, rationale) = match is_gated && confidence < gate(level) {
            true => (
                soft_landing(level),
                format!(
                    "{} Its confidence is below the gate of {}.",
                    opinion.rationale,
                    gate(level)
                ),
            ),
            false if opinion.decision == Decision::Investigate => {
                (soft_landing(level), opinion.rationale.clone())
            }
            false => (opinion.decision, opinion.rationale.clone()),
        };
        Triage {
            decision,
            final_severity: level,
            final_confidence: confidence,
            counter_argument: Some(opinion.counter_argument.trim().to_owned())
                .filter(|it| !it.is_empty()),
            group_id: (decision == Decision::Combine)
                .then(|| format!("group-{}", slug(&opinion.group, 6))),
            duplicate_of: (decision == Decision::Duplicate).then(|| opinion.duplicate_of.clone()),
            options: opinion.options.clone(),
            depends_on: opinion.depends_on.clone(),
            ..undecided(self.finding, rationale.trim().to_owned())
        }
    }
}

/// The kept lows of a lens beyond its five surest become one group.
pub(super) fn roll_up_lows(decided: &mut [(&Finding, Triage)]) {
    for lens in decided.iter().map(|(it, _)| it.lens.clone()).collect::<BTreeSet<_>>() {
        let own = decided.iter_mut().filter(|(finding, _)| finding.lens == lens).map(|(_, it)| it);
        let mut lows: Vec<_> = own
            .filter(|it| it.decision == Decision::Keep && it.final_severity == Level::Low)
            .collect();
        lows.sort_by(|a, b| b.final_confidence.total_cmp(&a.final_confidence));
        for triage in lows.into_iter().skip(MOST_LOWS_OF_A_LENS) {
            (triage.decision, triage.group_id) =
                (Decision::Combine, Some(format!("{lens}{ROLLUP}")));
        }
    }
}
