//! A candidate, from its row to its last verdict.

use std::cmp::Reverse;

use localdost_domain::{AuditFinding, Confidence, FindingStanding, Snapshot, words::are_alike};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rows::Row;
use crate::findings;

/// Findings this close, of one category or in like words, are related.
const NEARBY_LINES: u32 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(super) enum Verdict {
    Verified,
    Rejected,
    NeedsMoreEvidence,
}

pub(super) struct Candidate {
    pub id: String,
    pub row: Row,
    pub lanes: Vec<String>,
    pub verdict: Verdict,
    /// The lower of the reviewers'.
    pub confidence: f64,
    /// What the reviewers and the critic said, in turn.
    pub reasons: Vec<String>,
    pub merged_into: Option<String>,
    /// The ids of verified findings that are related to it.
    pub related: Vec<String>,
}

/// Merged, numbered, and the worst first.
pub(super) fn normalize(rows: Vec<Row>) -> Vec<Candidate> {
    let mut all = Vec::<Candidate>::new();
    for row in rows {
        let is_same =
            |it: &&mut Candidate| it.row.place == row.place && are_alike(&it.row.claim, &row.claim);
        match all.iter_mut().find(is_same) {
            Some(first) => {
                first.lanes.extend((!first.lanes.contains(&row.lane)).then_some(row.lane));
                first.row.severity = first.row.severity.max(row.severity);
            }
            None => all.push(Candidate {
                id: format!("DD-C{:03}", all.len() + 1),
                lanes: vec![row.lane.clone()],
                row,
                verdict: Verdict::NeedsMoreEvidence,
                confidence: 0.0,
                reasons: Vec::new(),
                merged_into: None,
                related: Vec::new(),
            }),
        }
    }
    all.sort_by_key(|it| Reverse(it.row.severity));
    all
}

/// A verified finding takes in one that repeats it, and a related one, no graver, that lacks evidence.
pub(super) fn merge_related(all: &mut [Candidate]) {
    for at in 0..all.len() {
        for other in (0..all.len()).filter(|other| *other != at) {
            let (own, host) = (&all[at], &all[other]);
            let is_alike = are_alike(&own.row.claim, &host.row.claim);
            let is_related = host.is_verified()
                && own.merged_into.is_none()
                && own.row.place.path == host.row.place.path
                && own.row.place.line.abs_diff(host.row.place.line) <= NEARBY_LINES
                && (is_alike || own.row.category.eq_ignore_ascii_case(&host.row.category));
            let id = host.id.clone();
            match own.verdict {
                _ if !is_related => {}
                // Or something grave would read as dismissed, for the sake of a trifle beside it.
                Verdict::NeedsMoreEvidence if host.row.severity < own.row.severity => {}
                Verdict::NeedsMoreEvidence => all[at].merged_into = Some(id),
                Verdict::Verified if is_alike && other < at => all[at].merged_into = Some(id),
                Verdict::Verified if !is_alike => all[at].related.push(id),
                Verdict::Verified | Verdict::Rejected => {}
            }
        }
    }
}

impl Candidate {
    pub fn is_verified(&self) -> bool {
        self.verdict == Verdict::Verified && self.merged_into.is_none()
    }

    pub fn finding(&self, head: &dyn Snapshot) -> AuditFinding {
        let (standing, verdict) = match self.verdict {
            _ if self.merged_into.is_some() => (FindingStanding::Dismissed, "MERGED"),
            Verdict::Verified => (FindingStanding::Open, "VERIFIED"),
            Verdict::Rejected => (FindingStanding::Dismissed, "REJECTED"),
            Verdict::NeedsMoreEvidence => (FindingStanding::Unsure, "NEEDS_MORE_EVIDENCE"),
        };
        let merged = self.merged_into.iter().map(|id| format!("It is merged into {id}."));
        let related =
            (!self.related.is_empty()).then(|| format!("Related: {}.", self.related.join(", ")));
        AuditFinding {
            id: self.id.clone(),
            lanes: self.lanes.clone(),
            severity: self.row.severity,
            confidence: Some(Confidence::Number(self.confidence)),
            category: self.row.category.clone(),
            title: self.row.claim.clone(),
            evidence: self.row.evidence.clone(),
            impact: self.row.impact.clone(),
            places: vec![self.row.place.clone()],
            excerpt: findings::excerpt(head, &self.row.place),
            standing,
            verdict: verdict.to_owned(),
            reason: Some(
                merged.chain(self.reasons.clone()).chain(related).collect::<Vec<_>>().join(" "),
            ),
            is_security: self.lanes.iter().any(|it| it == "SECURITY_TRUST")
                || findings::names_security(&self.row.category),
            ..AuditFinding::default()
        }
    }
}
