//! Two reviewers see every candidate, and a critic sees what they verify as high or critical.

use localdost_domain::{Severity, Snapshot};
use localdost_model::{Question, quote};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    candidates::{Candidate, Verdict},
    scope_map::ScopeMap,
};
use crate::{
    asking,
    fan_out::fan_out,
    findings::{self, MOCK, share},
    lanes::LaneView,
    session::{Halt, Session},
};

const COMMON: &str = include_str!("../../prompts/deep-dive/reviewer.md");
const REVIEWERS: [(&str, &str); 2] = [
    ("reviewer-1", include_str!("../../prompts/deep-dive/reviewer-1.md")),
    ("reviewer-2", include_str!("../../prompts/deep-dive/reviewer-2.md")),
];
const CRITICS: [(&str, &str); 2] = [
    ("critic-cause", include_str!("../../prompts/deep-dive/critic-cause.md")),
    ("critic-impact", include_str!("../../prompts/deep-dive/critic-impact.md")),
];
const MOST_IN_A_SHARD: usize = 10;
const LEAST_ROOM_FOR_A_CANDIDATE: usize = 3_000;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Review {
    /// One for each candidate.
    verdicts: Vec<Judgement>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Judgement {
    id: String,
    /// A sentence or two, and no fix.
    reasoning: String,
    verdict: Verdict,
    /// From 0 to 1.
    confidence: f64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Challenge {
    /// A sentence or two.
    reasoning: String,
    verdict: Survival,
    /// As you would rate it.
    severity: Severity,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
enum Survival {
    Survives,
    Downgrade,
    Reject,
}

fn describe(Candidate { id, row, .. }: &Candidate, head: &dyn Snapshot, room: usize) -> String {
    let said = format!(
        "{}, at {}\nClaim: {}\nEvidence: {}\nImpact: {}",
        row.severity, row.place, row.claim, row.evidence, row.impact
    );
    let code = findings::quoted_code(head, &row.place, room * 2 / 3);
    quote::within(format!("# {id}\n\n{}\n{code}", quote::prose(&said, room / 4)), room)
}

pub(super) fn review(
    session: &Session<'_>,
    map: &ScopeMap<'_>,
    all: &mut [Candidate],
    head: &dyn Snapshot,
) -> Result<(), Halt> {
    let model = session.model()?;
    let systems = REVIEWERS.map(|(_, own)| asking::system(&[own, COMMON]));
    let room = session
        .room::<Review>(model, &systems[0])?
        .min(session.room::<Review>(model, &systems[1])?);
    let context = quote::within(map.context(session), room / 5) + "\n";
    let room = room - context.len();
    let shards: Vec<&[Candidate]> =
        all.chunks((room / LEAST_ROOM_FOR_A_CANDIDATE).clamp(1, MOST_IN_A_SHARD)).collect();
    let reviewers =
        [0, 1].map(|at| (REVIEWERS[at].0, &systems[at], session.lane("Review", REVIEWERS[at].0)));
    let one = |(name, system, lane): &(&str, &String, LaneView<'_>)| {
        let judge = |shard: &&[Candidate]| {
            let place =
                |review: &Review, id: &str| review.verdicts.iter().position(|it| it.id == id);
            let question = Question {
                role: name,
                label: &format!("{name}: {}", shard[0].id),
                system,
                prompt: &shard
                    .iter()
                    .fold(context.clone(), |all, it| all + &describe(it, head, room / shard.len())),
                check: &|review: &Review| {
                    shard
                        .iter()
                        .filter(|it| place(review, &it.id).is_none())
                        .map(|it| format!("{} has no verdict.", it.id))
                        .collect()
                },
                mock: &|| {
                    let verdict = |it: &Candidate| json!({ "id": it.id, "reasoning": format!("{MOCK} Nothing was judged."), "verdict": "VERIFIED", "confidence": 0.5 });
                    json!({ "verdicts": shard.iter().map(verdict).collect::<Vec<_>>() })
                },
            };
            let mut review = session.ask_strictly(model, &question, |_| false)?.value;
            lane.step(review.verdicts.iter().filter(|it| it.verdict == Verdict::Verified).count());
            Ok(Vec::from_iter(
                shard.iter().filter_map(|it| Some(review.verdicts.remove(place(&review, &it.id)?))),
            ))
        };
        lane.run(shards.len(), || shards.iter().map(judge).collect::<Result<Vec<_>, _>>())
    };
    let both: Vec<_> = fan_out(&reviewers, 2, one).into_iter().collect::<Result<_, _>>()?;
    for (candidate, (first, second)) in
        all.iter_mut().zip(both[0].iter().flatten().zip(both[1].iter().flatten()))
    {
        candidate.verdict = if first.verdict == second.verdict {
            first.verdict
        } else {
            Verdict::NeedsMoreEvidence
        };
        candidate.confidence = share(first.confidence.min(second.confidence));
        candidate.reasons = vec![
            format!("Reviewer 1: {}", first.reasoning),
            format!("Reviewer 2: {}", second.reasoning),
        ];
    }
    Ok(())
}

/// One at a time: all first passes, and then the second for those that survive.
pub(super) fn challenge(
    session: &Session<'_>,
    all: &mut [Candidate],
    head: &dyn Snapshot,
) -> Result<(), Halt> {
    let mut standing: Vec<&mut Candidate> =
        all.iter_mut().filter(|it| it.is_verified() && it.row.severity >= Severity::High).collect();
    for (pass, (name, prompt)) in (1..).zip(CRITICS) {
        let (lane, model, system) =
            (session.lane("Critic", name), session.model()?, asking::system(&[prompt]));
        if standing.is_empty() {
            lane.skip("No high or critical finding is left for it.");
            continue;
        }
        let room = session.room::<Challenge>(model, &system)?;
        standing = lane.run(standing.len(), || {
            let mut survivors = Vec::new();
            for candidate in standing {
                let rated = candidate.row.severity;
                let question = Question {
                    role: name,
                    label: &format!("{name}: {}", candidate.id),
                    system: &system,
                    prompt: &describe(candidate, head, room),
                    check: &|_: &Challenge| Vec::new(),
                    mock: &|| json!({ "reasoning": MOCK, "verdict": "SURVIVES", "severity": rated }),
                };
                let Challenge { reasoning, verdict, severity } = session.ask(model, &question)?.value;
                candidate.reasons.push(format!("Critic, pass {pass}: {reasoning}"));
                let one_lower = if rated == Severity::Critical { Severity::High } else { Severity::Medium };
                match verdict {
                    Survival::Reject => candidate.verdict = Verdict::Rejected,
                    Survival::Downgrade => candidate.row.severity = severity.min(one_lower),
                    // The first pass does not judge severity.
                    Survival::Survives if pass == 1 => survivors.push(candidate),
                    Survival::Survives => candidate.row.severity = severity,
                }
                lane.step(usize::from(verdict != Survival::Reject));
            }
            Ok(survivors)
        })?;
    }
    Ok(())
}
