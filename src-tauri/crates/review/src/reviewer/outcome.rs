//! What the model's pass leaves for the review, and what it owns up to.

use localdost_domain::{
    ModelPass, Review, RiskStatus, UnreadFile, file_name,
    words::{count, list},
};
use localdost_model::{Around, Fault, Model, Usage};
use localdost_proof::Evidence;
use localdost_report::ste;

use super::{
    Advice, MOCK, Material, answer::given, claims::Claim, extras, parts::MOST_PARTS, proven,
    read::Read, reading, session::Session,
};
use crate::{rules::Finding, signals::FACTS};

const MOST_NAMED: usize = 20;
const NOT_RAISED: &str = "The model read this line, and its own findings stand in for this guess";

pub(crate) struct Outcome {
    pub(super) read: Read,
    pub(super) claims: Vec<Claim>,
    /// The titles of risks that cite no changed line, even after correction.
    pub(super) uncited: Vec<String>,
    /// Risks beyond the most that one answer may hold.
    pub(super) surplus: usize,
    pub(super) verifier_fault: Option<Fault>,
    /// The room that a request turned out to have.
    pub(super) limit: usize,
    pass: ModelPass,
}

impl Outcome {
    pub(super) fn new(read: Read) -> Self {
        let (claims, uncited, pass) = Default::default();
        Self { read, claims, uncited, surplus: 0, verifier_fault: None, limit: 0, pass }
    }

    pub(super) fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.read.fault.iter().chain(&self.verifier_fault)
    }

    pub(super) fn account(&mut self, model: &Model, material: &Material<'_>) {
        let name = model.name();
        let notes = self
            .read
            .answers
            .iter()
            .filter_map(|found| given(&found.release_note))
            .filter(|it| !ste::counts_tests(it));
        let for_testers =
            self.read.answers.iter().flat_map(|found| &found.test_notes).filter_map(|it| given(it));
        self.pass = ModelPass {
            // A report goes to others, who need not learn the program's folder or arguments.
            name: name.strip_prefix("command:").map_or(name.clone(), |it| {
                format!("command:{}", file_name(it.split_whitespace().next().unwrap_or_default()))
            }),
            is_mock: model.is_mock(),
            failure: self.failure(),
            parts: self.read.answers.len() as u32,
            test_notes: for_testers.filter(|it| !ste::counts_tests(it)).collect(),
            release_note: given(&notes.collect::<Vec<_>>().join(" ")),
            ..ModelPass::default()
        };
        self.read.seen.tally(material.context.files, &mut self.pass);
        for claim in self.claims.iter_mut().filter(|_| model.is_mock()) {
            MOCK.clone_into(&mut claim.risk.source);
        }
    }

    fn failure(&self) -> Option<String> {
        let reviewer = self.read.fault.as_ref().map(|fault| match self.read.answers.len() {
            0 => format!("The model review did not happen. {}", fault.reason),
            _ => format!("The model review covers only part of the change. {}", fault.reason),
        });
        let verifier = (self.verifier_fault.as_ref())
            .map(|fault| format!("The verifier did not finish. {}", fault.reason));
        reviewer.into_iter().chain(verifier).reduce(|one, other| format!("{one} {other}"))
    }

    /// The model's risks with the rules'. A rule's guess gives way where a real model has read its
    /// line, but a fact that a script saw stays whatever the model says.
    pub fn with_rules<'a>(
        &self,
        claims: &'a [Claim],
        mut rules: Vec<Finding<'a>>,
    ) -> Vec<Finding<'a>> {
        let is_trusted = !self.pass.is_mock
            && self.verifier_fault.is_none()
            && self.uncited.is_empty()
            && self.surplus == 0;
        for Finding { risk, file, .. } in rules.iter_mut().filter(|it| it.risk.shown && is_trusted)
        {
            let was_read =
                self.read.seen.has(*file, (risk.citations[0].side, risk.citations[0].line));
            if was_read && !FACTS.contains(&risk.source.as_str()) {
                (risk.shown, risk.shown_before_verifier) = (false, false);
                risk.hidden_reason = Some(NOT_RAISED.to_owned());
            }
        }
        rules.extend(claims.iter().map(Claim::finding));
        rules
    }

    /// `None` for the mock, and for a model that has failed.
    pub fn advice<'a>(
        &'a self,
        model: &'a Model,
        material: &'a Material<'a>,
        around: Around<'a>,
    ) -> Option<Advice<'a>> {
        let mut session = Session::new(model, material, around);
        session.limit = self.limit;
        let advice = Advice { material, claims: &self.claims, session, fault: Default::default() };
        (!self.pass.is_mock && self.pass.failure.is_none()).then_some(advice)
    }

    /// Its claims, as the tests that it wrote leave them.
    pub fn tested(&self, evidence: &mut Evidence, material: &Material<'_>) -> Vec<Claim> {
        proven::settle(&self.claims, evidence, material)
    }

    /// A real model's own ideas replace the general one.
    pub fn has_things_to_try(&self) -> bool {
        self.read.answers.iter().any(|found| !found.things_to_try.is_empty())
    }

    pub fn before_evidence(&self, usage: Usage, material: &Material<'_>, review: &mut Review) {
        self.read.answers.iter().for_each(|it| extras::add_for_testers(it, material, review));
        review.incomplete.extend(self.shortfalls());
        review.engine = self.engine(review);
        review.model = Some(ModelPass {
            requests: usage.requests,
            cached: usage.cached,
            input_tokens: usage.input_tokens,
            output_tokens: usage.output_tokens,
            tokens_estimated: usage.estimated,
            ..self.pass.clone()
        });
    }

    pub fn after_evidence(&self, material: &Material<'_>, review: &mut Review) {
        review.bugs.extend(reading::bugs(review));
        self.read.answers.iter().for_each(|it| extras::add_beside_evidence(it, material, review));
        let drafts = self.read.answers.iter().map(|found| found.summary.as_str());
        let best = drafts.min_by_key(|draft| ste::summary_problems(draft).len());
        review.summary.text = ste::summary(best, &review.areas);
    }

    fn shortfalls(&self) -> Vec<String> {
        let pass = &self.pass;
        let mut reasons = Vec::from_iter(pass.failure.clone());
        if self.surplus > 0 {
            let risks = count(self.surplus, "more risk");
            reasons.push(format!("The model raised {risks} than localdost takes from one answer."));
        }
        if !pass.unread.is_empty() && (pass.parts > 0 || pass.failure.is_none()) {
            let name = |UnreadFile { path, ranges }: &UnreadFile| match &ranges[..] {
                [] => path.clone(),
                ranges => format!("{path} ({})", some_of(ranges, "range")),
            };
            let names: Vec<String> = pass.unread.iter().map(name).collect();
            let hint = match pass.parts as usize >= MOST_PARTS {
                true => format!(
                    " A run has at most {MOST_PARTS} prompts: raise the size of the largest prompt, or use a model with a larger context."
                ),
                false => String::new(),
            };
            reasons.push(format!("The model did not read {}.{hint}", some_of(&names, "file")));
        }
        if !self.uncited.is_empty() {
            let titles: Vec<String> = self.uncited.iter().map(|it| format!("\"{it}\"")).collect();
            reasons.push(format!(
                "The model raised {} with no changed line to cite, even after correction. Left out: {}.",
                count(titles.len(), "risk"),
                some_of(&titles, "risk")
            ));
        }
        reasons
    }

    fn engine(&self, review: &Review) -> String {
        let ModelPass { name, is_mock, parts, failure, .. } = &self.pass;
        let is_verified = self.claims.iter().any(|it| it.risk.status != RiskStatus::Unverified);
        match () {
            () if *is_mock => "Mock output, beside the rule-based review".to_owned(),
            () if *parts == 0 => format!("Rule-based review, as {name} failed"),
            () if failure.is_some() => format!("Model review by {name}, and rules where it failed"),
            () if is_verified => format!("Model review by {name}, with the verifier"),
            () if review.options.verify => format!("Model review by {name}"),
            () => format!("Model review by {name}, with no verifier"),
        }
    }
}

fn some_of(names: &[String], noun: &str) -> String {
    let mut named = names[..names.len().min(MOST_NAMED)].to_vec();
    named.extend(
        names
            .get(MOST_NAMED..)
            .filter(|it| !it.is_empty())
            .map(|rest| count(rest.len(), &format!("more {noun}"))),
    );
    list(&named)
}
