//! `telemetry.json`: counts and fixed words, and nothing of the code. It is never sent.

use std::collections::BTreeSet;

use localdost_domain::{Audit, Result};
use serde_json::{Map, Value, json};

use super::{
    docket::Docket,
    lenses::LENSES,
    records::{Decision, EventKind, Level, word},
};

impl Docket {
    /// `random_id` must owe nothing to the repo.
    pub fn write_telemetry(
        &self,
        audit: &Audit,
        random_id: &str,
        tag: Option<&str>,
    ) -> Result<Value> {
        let (events, decisions, inventory) =
            (self.events(), self.decisions(), &audit.result.inventory);
        let of = |kind| events.iter().filter(move |it| it.event == kind);
        let ended =
            |lens: &str| of(EventKind::LensCompleted).find(|it| it.lens.as_deref() == Some(lens));
        let exposure = LENSES.iter().map(|lens| {
            let is_own = |id: &str| id.rsplit_once('-').is_some_and(|it| it.0 == lens.name);
            let false_ones = decisions
                .values()
                .filter(|it| it.decision == Decision::FalsePositive && is_own(&it.id));
            let event = ended(lens.name);
            let counts = json!({
                "ran": event.is_some(),
                "surface_seen": event.and_then(|it| it.surface_seen).unwrap_or(0),
                "findings": event.and_then(|it| it.findings).unwrap_or(0),
                "false_positives": false_ones.count(),
            });
            (lens.name.to_owned(), counts)
        });
        let kept = || decisions.values().filter(|it| it.decision.is_kept());
        let severities = [Level::Critical, Level::High, Level::Medium, Level::Low].map(|level| {
            (word(level), kept().filter(|it| it.final_severity == level).count().into())
        });
        let verdicts = Decision::ALL.map(|kind| {
            (
                word(kind).replace('-', "_"),
                decisions.values().filter(|it| it.decision == kind).count().into(),
            )
        });
        let tier = |is_top| {
            LENSES.iter().filter(|it| it.is_top_tier == is_top && ended(it.name).is_some()).count()
        };
        let started = of(EventKind::RunStarted).next();
        let second = |at: &str| at.parse().map_or(0, |it: jiff::Timestamp| it.as_second());
        let last = events.iter().rfind(|it| it.event != EventKind::IssuesFiled);
        let mut payload = json!({
            "schema": "telemetry/v1",
            "skill_version": env!("CARGO_PKG_VERSION"),
            "run_id": random_id,
            "at": crate::now(),
            "loc_total": inventory.lines,
            "loc_by_language": Map::from_iter(inventory.languages.iter().map(|it| (it.name.clone(), it.lines.into()))),
            "files_scanned": inventory.files,
            "primary_language": inventory.languages.first().map(|it| &it.name),
            "lenses_run": of(EventKind::LensCompleted).count(),
            "lenses_skipped": of(EventKind::LensSkipped).count(),
            // The back end only: a model's name or a program's path can name its owner.
            "model_orchestrator": started.and_then(|it| it.model.as_deref()?.split(':').next()),
            "models_by_tier": { "opus": tier(true), "sonnet": tier(false), "haiku": 0 },
            "tokens_estimated": started.and_then(|it| it.tokens),
            "tokens_actual": of(EventKind::LensCompleted).filter_map(|it| it.tokens).reduce(|a, b| a + b),
            "lens_exposure": Map::from_iter(exposure),
            "issues_found": kept().map(|it| it.group_id.as_ref().unwrap_or(&it.id)).collect::<BTreeSet<_>>().len(),
            "severity_breakdown": Map::from_iter(severities),
            "decision_breakdown": Map::from_iter(verdicts),
            "issues_filed": decisions.values().filter(|it| it.issue_ref.is_some()).map(|it| it.group_id.as_ref().unwrap_or(&it.id)).collect::<BTreeSet<_>>().len(),
            "run_duration_sec": started.zip(last).map_or(0, |(first, last)| second(&last.at) - second(&first.at)),
        });
        if let Some(tag) = tag {
            payload["tag"] = tag.into();
        }
        self.folder.write_json("telemetry.json", &payload)?;
        Ok(payload)
    }
}
