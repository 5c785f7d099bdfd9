//! The model's pass: the reviewer reads the change part by part, and the verifier checks each risk.
//! See `docs/review.md`.

mod adviser;
mod answer;
mod checks;
mod citations;
mod claims;
mod earlier;
mod excerpt;
mod extras;
mod mock;
mod outcome;
mod parts;
mod prompt;
mod proven;
mod read;
mod reading;
mod related;
mod session;
mod tools;
mod verifier;

use localdost_domain::{
    Error, FileClass, Result, ReviewOptions, RiskStatus, Scope, SecurityQuestion, Side, Steps,
    words::{self, count},
};
use localdost_model::{Around, FaultKind};

pub use self::prompt::REVIEWER_PROMPT;
pub(crate) use self::{adviser::Advice, claims::INJECTION, mock::MOCK, outcome::Outcome};
use self::{claims::Claim, session::Session};
use crate::{
    Inputs,
    edits::Nature,
    lead::{Context, Lead},
    lenses::Lenses,
};

/// What the earlier steps found.
pub(crate) struct Material<'a> {
    pub scope: &'a Scope,
    pub options: &'a ReviewOptions,
    pub context: &'a Context<'a>,
    pub leads: &'a [Lead],
    pub lenses: &'a Lenses,
    pub security_questions: &'a [SecurityQuestion],
    pub owner_notes: Option<&'a str>,
}

impl Material<'_> {
    /// Whether the description, a ticket, the owners' notes or new docs hold these words.
    fn states(&self, quote: &str) -> bool {
        let in_words = |text: &str| words::parts(text).collect::<Vec<_>>().join(" ").to_lowercase();
        let subject = &self.scope.change.subject;
        let tickets = subject.tickets.iter().flat_map(|it| [it.title.as_str(), &it.body]);
        let docs = self.context.files.iter().flat_map(|file| {
            let is_prose = |nature| file.class == FileClass::Docs || nature == Nature::Comment;
            let added =
                file.edits.iter().filter(move |it| it.side == Side::New && is_prose(it.nature));
            added.map(|edit| file.line(edit).text)
        });
        let own =
            [subject.title.as_str(), &subject.description].into_iter().chain(self.owner_notes);
        let quote = in_words(quote);
        quote.contains(' ')
            && in_words(&own.chain(tickets).chain(docs).collect::<Vec<_>>().join(" "))
                .contains(&quote)
    }
}

/// `None` with no model, or with nothing for one to read. Fails only when it is cancelled.
pub(crate) fn run(
    inputs: &Inputs<'_>,
    material: &Material<'_>,
    steps: &mut Steps<'_>,
) -> Result<Option<Outcome>> {
    let is_due = material.options.enabled && material.context.files.iter().any(parts::has_lines);
    let Some(model) = inputs.model.filter(|_| is_due) else { return Ok(None) };
    let watcher = steps.watcher;
    let (session, read) = steps.run(
        "Reviewer",
        || {
            let mut session =
                Session::new(model, material, Around { cache: inputs.cache, watcher });
            let read = read::read(material, inputs.reviewer_prompt, &mut session);
            (session, read)
        },
        |(_, read)| read.describe(),
    );
    let mut outcome = Outcome::new(read);
    let surplus = |it: &answer::Findings| it.risks.len().saturating_sub(MOST_RISKS_IN_A_PART);
    outcome.surplus = outcome.read.answers.iter().map(surplus).sum();
    for stated in
        outcome.read.answers.iter().flat_map(|it| it.risks.iter().take(MOST_RISKS_IN_A_PART))
    {
        match Claim::new(stated, material) {
            Some(claim) => outcome.claims.push(claim),
            None => outcome.uncited.push(answer::as_title(&stated.title)),
        }
    }
    if let Some(earlier) =
        inputs.memory.earlier.filter(|_| !model.is_mock() && !outcome.read.answers.is_empty())
    {
        earlier::carry_over(&mut outcome.claims, earlier, material);
    }
    let is_cancelled =
        |outcome: &Outcome| outcome.faults().any(|it| it.kind == FaultKind::Cancelled);
    if material.options.verify
        && !is_cancelled(&outcome)
        && outcome.claims.iter().any(|it| it.risk.shown)
    {
        let verify = || {
            let fault = verifier::verify(&mut outcome.claims, material, &session).err();
            (fault, describe_verdicts(&outcome.claims))
        };
        outcome.verifier_fault = steps.run("Verifier", verify, |(_, text)| text.clone()).0;
    }
    if is_cancelled(&outcome) {
        return Err(Error::cancelled());
    }
    outcome.account(model, material);
    outcome.limit = session.limit;
    Ok(Some(outcome))
}

const MOST_RISKS_IN_A_PART: usize = 20;

fn describe_verdicts(claims: &[Claim]) -> String {
    let with = |status| claims.iter().filter(|claim| claim.risk.status == status).count();
    let [confirmed, uncertain, refuted] =
        [RiskStatus::Confirmed, RiskStatus::Uncertain, RiskStatus::Refuted].map(with);
    format!("{} confirmed, {uncertain} uncertain, {refuted} refuted", count(confirmed, "risk"))
}
