//! Judges one wave's findings from disk. The model weighs each, and `calibration` has the last word.

use std::collections::BTreeMap;

use localdost_domain::Snapshot;
use localdost_model::{Question, quote};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    calibration::{self, Case, Opinion},
    docket::Docket,
    inventory,
    records::{Finding, Plan, Triage, word},
};
use crate::{
    asking,
    facts::Facts,
    fan_out::fan_out,
    findings::{self, MOCK},
    session::{Halt, Session},
};

const PROMPT: &str = include_str!("../../prompts/tribunal/triage.md");
const MOST_IN_A_REQUEST: usize = 10;
const ROOM_FOR_A_CASE: usize = 6_000;
const MOST_OVERLAPS_SHOWN: usize = 5;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Answer {
    /// One for each finding.
    opinions: Vec<Opinion>,
}

/// Returns the tokens that it took.
pub(super) fn triage(
    session: &Session<'_>,
    facts: &Facts,
    docket: &Docket,
    plan: &Plan,
    wave: u32,
    head: &dyn Snapshot,
) -> Result<u64, Halt> {
    let mut all = docket.findings(plan);
    all.retain(|it| plan.wave_of(&it.lens) <= Some(wave));
    let (mut decided, mut cases) = (BTreeMap::<&str, Triage>::new(), Vec::new());
    for (at, finding) in
        all.iter().enumerate().filter(|(_, it)| plan.wave_of(&it.lens) == Some(wave))
    {
        match all[..at].iter().find(|it| it.dedup_key == finding.dedup_key) {
            Some(first) => {
                drop(decided.insert(&finding.id, calibration::duplicate(finding, first)))
            }
            None => cases.push(case(finding, &all[..at], facts)),
        }
    }
    let (model, system) = (session.model()?, asking::system(&[PROMPT]));
    let room = session.room::<Answer>(model, &system)?;
    let shards: Vec<&[Case<'_>]> =
        cases.chunks((room / ROOM_FOR_A_CASE).clamp(1, MOST_IN_A_REQUEST)).collect();
    let lane = session.lane(&format!("Wave {wave}"), "triage");
    let ask = |shard: &&[Case<'_>]| {
        let question = Question {
            role: "triage",
            label: &format!("Triage of {}", shard[0].finding.id),
            system: &system,
            prompt: &shard
                .iter()
                .map(|it| describe(it, head, room / shard.len()))
                .collect::<String>(),
            check: &|answer: &Answer| {
                shard.iter().filter_map(|it| it.objection(&answer.opinions)).collect()
            },
            mock: &|| json!({ "opinions": shard.iter().map(|it| mock(it.finding)).collect::<Vec<_>>() }),
        };
        session.ask(model, &question).inspect(|_| lane.step(shard.len()))
    };
    let answers: Vec<_> = lane.run(shards.len(), || {
        fan_out(&shards, session.order.in_flight(), ask).into_iter().collect()
    })?;
    for (shard, answer) in shards.iter().zip(&answers) {
        decided.extend(
            shard.iter().map(|it| (it.finding.id.as_str(), it.decide(&answer.value.opinions))),
        );
    }
    let mut ordered: Vec<(&Finding, Triage)> =
        all.iter().filter_map(|it| Some((it, decided.remove(&*it.id)?))).collect();
    calibration::roll_up_lows(&mut ordered);
    let logged = docket.decisions();
    for (_, triage) in ordered.iter().filter(|(it, _)| !logged.contains_key(&it.id)) {
        docket.decide(triage)?;
    }
    Ok(answers.iter().map(|it| it.tokens).sum())
}

fn case<'a>(finding: &'a Finding, earlier: &'a [Finding], facts: &Facts) -> Case<'a> {
    let places = finding.claim.places();
    let overlaps = |other: &&Finding| {
        other.claim.places().iter().any(|it| places.iter().any(|own| own.overlaps(it)))
    };
    Case {
        finding,
        overlapping: earlier.iter().filter(overlaps).take(MOST_OVERLAPS_SHOWN).collect(),
        is_in_suspect_code: places
            .iter()
            .filter_map(|it| facts.file(&it.path))
            .any(inventory::is_suspect),
    }
}

fn describe(
    Case { finding, overlapping, .. }: &Case<'_>,
    head: &dyn Snapshot,
    room: usize,
) -> String {
    let (claim, places) = (&finding.claim, finding.claim.places());
    let said = format!(
        "{}\nAt: {}\nThe lens says: {}, confidence {}\nEvidence: {}\nImpact: {}\nRecommendation: {}",
        claim.title,
        places.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
        word(claim.severity),
        claim.confidence,
        claim.evidence,
        claim.impact,
        claim.recommendation
    );
    let earlier = overlapping.iter().map(|it| {
        let words = quote::prose(&format!("{}\n{}", it.claim.title, it.claim.evidence), room / 30);
        format!("Earlier, on the same lines: {}\n\n{words}\n", it.id)
    });
    let shown = &places[..places.len().min(2)];
    let code = shown.iter().map(|it| findings::quoted_code(head, it, room / 2 / shown.len()));
    let text = format!(
        "# {}\n\n{}\n{}",
        finding.id,
        quote::prose(&said, room / 4),
        earlier.chain(code).collect::<String>()
    );
    quote::within(text, room)
}

fn mock(finding: &Finding) -> serde_json::Value {
    json!({
        "id": finding.id,
        "decision": "keep",
        "severity": finding.claim.severity,
        "confidence": finding.claim.confidence,
        "rationale": format!("{MOCK} Nothing was judged."),
    })
}
