//! A second look at each risk that would show, from a fresh context with the cited code. It is not
//! told how sure the reviewer was.

use localdost_domain::{RiskStatus, words::count};
use localdost_model::{Fault, FaultKind, Question, quote};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Material,
    answer::given,
    citations,
    claims::Claim,
    excerpt::{self, Excerpt},
    prompt, related,
    session::Session,
};

const VERIFIER: &str = include_str!("../../prompts/verifier.md");
const MOST_CLAIMS_AT_ONCE: usize = 4;
/// In bytes. With less for each, claims go one by one.
const ROOM_FOR_A_CLAIM: usize = 20_000;
const REFUTED: &str = "The verifier refuted it";

#[derive(Deserialize, JsonSchema)]
struct Verdicts {
    #[schemars(length(max = 4))]
    verdicts: Vec<Verdict>,
}

#[derive(Deserialize, JsonSchema)]
struct Verdict {
    claim: u32,
    #[schemars(length(max = 600))]
    reason: String,
    verdict: Ruling,
}

#[derive(Deserialize, JsonSchema, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Ruling {
    Confirmed,
    Uncertain,
    Refuted,
}

/// Stops at the first fault. The claims that it has not reached stay unverified.
pub(super) fn verify(
    claims: &mut [Claim],
    material: &Material<'_>,
    session: &Session<'_>,
) -> Result<(), Fault> {
    let system = format!("{VERIFIER}\n{}", prompt::GROUND_RULES);
    let room = session.room::<Verdicts>().saturating_sub(system.len());
    let mut open: Vec<&mut Claim> = claims.iter_mut().filter(|it| it.risk.shown).collect();
    open.sort_by_key(|claim| claim.file);
    for batch in open.chunks_mut((room / ROOM_FOR_A_CLAIM).clamp(1, MOST_CLAIMS_AT_ONCE)) {
        let size = batch.len() as u32;
        let mock =
            |claim| json!({ "claim": claim, "reason": "Mock output.", "verdict": "uncertain" });
        let question = Question {
            role: "verifier",
            label: &format!("Verifier, {}", count(batch.len(), "risk")),
            system: &system,
            prompt: &prompt(
                &batch.iter().map(|claim| &**claim).collect::<Vec<_>>(),
                material,
                room,
            ),
            check: &|answer: &Verdicts| problems(answer, size),
            mock: &|| json!({ "verdicts": (1..=size).map(mock).collect::<Vec<_>>() }),
        };
        let answer = session.ask(&question)?.value;
        for (number, claim) in (1..).zip(batch.iter_mut()) {
            verdict_on(&answer, number).inspect(|verdict| apply(verdict, claim));
        }
        if batch.iter().any(|claim| claim.risk.status == RiskStatus::Unverified) {
            let reason = "It left a risk with no verdict. Check again, or try another model.";
            return Err(Fault::new(FaultKind::Malformed, reason));
        }
    }
    Ok(())
}

/// Two verdicts on one claim, or one with no reason, decide nothing.
fn verdict_on(answer: &Verdicts, claim: u32) -> Option<&Verdict> {
    let mut own = answer.verdicts.iter().filter(|it| it.claim == claim);
    own.next().filter(|it| own.next().is_none() && given(&it.reason).is_some())
}

fn problems(answer: &Verdicts, claims: u32) -> Vec<String> {
    let open = (1..=claims).filter(|claim| verdict_on(answer, *claim).is_none());
    open.map(|claim| format!("Give exactly one verdict on claim {claim}, with a reason.")).collect()
}

fn apply(verdict: &Verdict, claim: &mut Claim) {
    let status = match verdict.verdict {
        Ruling::Confirmed => RiskStatus::Confirmed,
        // The text that it is about may have swayed the verifier too.
        Ruling::Refuted if !claim.is_injection() => RiskStatus::Refuted,
        Ruling::Refuted | Ruling::Uncertain => RiskStatus::Uncertain,
    };
    let risk = &mut claim.risk;
    (risk.status, risk.verifier_reason) = (status, given(&verdict.reason));
    if status == RiskStatus::Refuted {
        (risk.shown, risk.hidden_reason) = (false, Some(REFUTED.to_owned()));
    }
}

pub(super) fn prompt(batch: &[&Claim], material: &Material<'_>, room: usize) -> String {
    let files = material.context.files;
    let purpose = prompt::purpose(&material.scope.change.subject, None, room / 8);
    let claims = (1..).zip(batch).map(|(at, it)| statement(at, it, room / 3 / batch.len()));
    let claims = format!("# The claims\n\n{}", claims.collect::<String>());
    let left = room.saturating_sub(purpose.len() + claims.len());

    let cited: Vec<_> = batch.iter().flat_map(|claim| &claim.risk.citations).collect();
    let share = (left * 2 / 3 / cited.len()).min(ROOM_FOR_A_CLAIM);
    let mut shown: Vec<Excerpt> = Vec::new();
    for citation in cited {
        let Some(index) = files.iter().position(|it| it.path() == citation.path) else { continue };
        let place = (citation.side, citation.line);
        if !shown.iter().any(|it| it.file == index && it.surrounds(place)) {
            let share = share.saturating_sub(excerpt::heading(&files[index]).len());
            shown.push(Excerpt::wide(index, &files[index]).around(place, share));
        }
    }
    let code: String = shown.iter().map(|excerpt| excerpt.render(files)).collect();
    let code = quote::within(format!("# The cited code\n\n{code}"), left);
    let left = left.saturating_sub(code.len());
    let related = related::entries(&shown, material.context, material.scope.head.as_deref(), left);
    let related = quote::section("Related code, as it is after the change", &related, left);
    [purpose, code, related, claims].concat()
}

fn statement(number: u32, claim: &Claim, room: usize) -> String {
    let risk = &claim.risk;
    let places = (risk.citations.iter())
        .map(|it| format!("{} {}", quote::name(&it.path), citations::label((it.side, it.line))));
    let heading = format!("## Claim {number}, at {}\n", places.collect::<Vec<_>>().join(", "));
    let fields = [
        ("Risk", Some(&risk.title)),
        ("Failing input", risk.failing_input.as_ref()),
        ("Wrong result", Some(&risk.user_impact)),
        ("Right result", risk.expected.as_ref()),
        ("Cause", Some(&risk.why)),
    ];
    let given = fields.iter().filter_map(|(name, text)| Some(format!("{name}: {}\n", (*text)?)));
    let text = quote::prose(&given.collect::<String>(), room.saturating_sub(heading.len()));
    format!("{heading}{text}\n")
}
