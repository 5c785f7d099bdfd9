//! What people did with the findings of a repo's audits. It holds for each later audit too.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Anchor, AuditFinding, Likeness, Spot, pair_up, steady_id};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FindingNote {
    /// The finding as it was when the note was made.
    pub anchor: Anchor,
    pub not_a_risk: Option<String>,
    pub draft_id: Option<String>,
    /// An open issue that was there before any draft.
    pub found_issue: Option<String>,
}

/// By a key of their own, which a draft has among its `finding_ids`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindingNotes(pub BTreeMap<String, FindingNote>);

impl AuditFinding {
    pub fn anchor(&self) -> Anchor {
        let lane = self.lanes.first().map_or("", String::as_str);
        let place = self.places.first();
        let spot = place.map(|place| Spot::in_excerpt(&place.path, &self.excerpt, place.line));
        Anchor {
            id: steady_id("finding", &[&self.key, &self.title]),
            topic: format!("{lane} {}", self.category),
            wording: Some(self.title.clone()),
            severity: self.severity,
            base: None,
            spots: Vec::from_iter(spot),
        }
    }
}

impl FindingNotes {
    /// For each of an audit's findings, why a person marked it Not a risk.
    pub fn not_a_risk(&self, findings: &[AuditFinding]) -> Vec<Option<String>> {
        let notes = self.of(findings).into_iter();
        notes.map(|note| note.and_then(|(_, note)| note.not_a_risk.clone())).collect()
    }

    /// For each of an audit's findings, its note with that note's key. A note goes to one finding
    /// at most, and never to one that is worse than its own was.
    pub fn of(&self, findings: &[AuditFinding]) -> Vec<Option<(&str, &FindingNote)>> {
        let found: Vec<Anchor> = findings.iter().map(AuditFinding::anchor).collect();
        let known: Vec<&Anchor> = self.0.values().map(|note| &note.anchor).collect();
        let pairs = pair_up(&known, &found, |old, new| new.severity <= old.severity);
        let mut best: Vec<Option<(Likeness, &str, &FindingNote)>> = vec![None; findings.len()];
        for ((key, note), pair) in self.0.iter().zip(pairs) {
            let Some((index, likeness)) = pair else { continue };
            if best[index].is_none_or(|(other, ..)| other < likeness) {
                best[index] = Some((likeness, key, note));
            }
        }
        let chosen = |(finding, best): (&AuditFinding, Option<_>)| match best {
            Some((_, key, note)) => Some((key, note)),
            None => self.by_key(finding),
        };
        findings.iter().zip(best).map(chosen).collect()
    }

    /// A note whose audit was gone before notes had anchors has only its finding's key to go by.
    fn by_key(&self, finding: &AuditFinding) -> Option<(&str, &FindingNote)> {
        let (key, note) = self.0.get_key_value(&finding.key)?;
        (note.anchor == Anchor::default()).then_some((key, note))
    }

    /// The key under which each of an audit's findings has its note, or will have.
    pub fn keys(&self, findings: &[AuditFinding]) -> Vec<String> {
        let key = |(finding, note): (&AuditFinding, Option<(&str, &FindingNote)>)| {
            if let Some((key, _)) = note {
                return key.to_owned();
            }
            let (mut key, mut count) = (finding.key.clone(), 1);
            while self.0.contains_key(&key) {
                count += 1;
                key = format!("{}-{count}", finding.key);
            }
            key
        };
        findings.iter().zip(self.of(findings)).map(key).collect()
    }
}
