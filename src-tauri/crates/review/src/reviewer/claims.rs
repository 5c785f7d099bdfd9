//! From a risk as the model states it to a risk of the review.

use std::collections::HashSet;

use localdost_domain::{Citation, Kind, Risk, RiskStatus, Severity, words};

use super::{
    Material,
    answer::{StatedRisk, Steps, as_title, given, tidy},
    citations,
};
use crate::{
    lead::{FollowUp, Guess, Trial},
    rules::{self, Finding},
    signals::prompt_injection,
};

pub(crate) const INJECTION: &str = "prompt_injection";
const OWN_SOURCE: &str = "reviewer";
const MOST_CITATIONS: usize = 6;
const MOST_STEPS: usize = 8;

#[derive(Clone)]
pub(crate) struct Claim {
    pub risk: Risk,
    pub guess: Guess,
    /// The index of its main citation's file in the change.
    pub file: usize,
}

impl Claim {
    /// `None` when it cites no changed line.
    pub(super) fn new(stated: &StatedRisk, material: &Material<'_>) -> Option<Self> {
        let files = material.context.files;
        let cited = stated.citations.iter().filter_map(|it| citations::resolve(it, files).ok());
        let mut seen = HashSet::new();
        let (indexes, cited): (Vec<usize>, Vec<Citation>) = cited
            .map(|it| citations::on_head(it, files))
            .filter(|(_, citation)| seen.insert(citation.clone()))
            .take(MOST_CITATIONS)
            .unzip();
        let file = *indexes.first()?;
        let source = source(stated, &cited, material);
        let (kind, severity) = match source.split_once(':') {
            None if source == INJECTION => (Kind::Security, stated.severity.max(Severity::High)),
            Some(("security", question)) => (crate::security::kind_of(question), stated.severity),
            _ => (stated.kind, stated.severity),
        };
        let expected = given(&stated.expected);
        let follow_up = match (&expected, given(&stated.question)) {
            (None, Some(question)) => FollowUp::Ask(question),
            _ => FollowUp::Try(trial(&stated.how_to_try, &stated.expected)),
        };
        let (title, confidence) = (as_title(&stated.title), share(stated.confidence));
        let guess = Guess {
            floor: material.lenses.floor_of(&source),
            on_purpose: given(&stated.intended_quote).is_some_and(|it| material.states(&it)),
            ..Guess::new(&title, &tidy(&stated.user_impact), confidence, follow_up).rated(severity)
        };
        let risk = Risk {
            // With no kind in it, since a model may name that differently on each push.
            id: rules::identity("model", &files[file], &cited[0]),
            kind,
            severity,
            confidence,
            title,
            why: tidy(&stated.why),
            user_impact: guess.user_impact.clone(),
            area: material.context.impact.files[file].area.name.clone(),
            source,
            status: RiskStatus::Unverified,
            shown: true,
            hidden_reason: None,
            blocking: false,
            excerpt: rules::excerpt(&files[file], &cited),
            citations: cited,
            by_model: true,
            shown_before_verifier: true,
            failing_input: given(&stated.failing_input),
            expected,
            verifier_reason: None,
        };
        Some(Self { risk, guess, file }.under_floors(material))
    }

    pub fn under_floors(mut self, material: &Material<'_>) -> Self {
        let Risk { severity, confidence, .. } = self.risk;
        // What could fail the check must show.
        let could_block = material.options.block_on.is_some_and(|least| severity >= least);
        let rated = if could_block { Severity::Critical } else { severity };
        let hidden = rules::hidden_reason(rated, confidence, self.guess.floor, material.options);
        self.risk.hidden_reason = hidden.filter(|_| !self.is_injection());
        self.risk.shown = self.risk.hidden_reason.is_none();
        self.risk.shown_before_verifier = self.risk.shown;
        self
    }

    pub fn is_injection(&self) -> bool {
        self.risk.source == INJECTION
    }

    pub fn finding(&self) -> Finding<'_> {
        Finding { risk: self.risk.clone(), guess: &self.guess, file: self.file }
    }
}

/// Some models answer in percent.
fn share(confidence: f64) -> f64 {
    let percent = if confidence > 1.0 { confidence } else { confidence * 100.0 };
    percent.clamp(0.0, 100.0).round() / 100.0
}

/// A source counts only if this review has it. A lens's floor also holds for a risk of its kind
/// on its line, whatever the model credits.
fn source(stated: &StatedRisk, cited: &[Citation], material: &Material<'_>) -> String {
    let named = stated.source.trim();
    let on_line = || material.leads.iter().filter(|lead| lead.citations.contains(&cited[0]));
    let is_flagged = on_line().any(|lead| lead.source == prompt_injection::SOURCE);
    if named.ends_with(INJECTION) || (is_flagged && stated.kind == Kind::Security) {
        return INJECTION.to_owned();
    }
    let questions = material.security_questions.iter().map(|it| format!("security:{}", it.id));
    let mut known = material.leads.iter().map(|lead| lead.source.clone()).chain(questions);
    let is_named = |it: &String| it == named || it.split_once(':').is_some_and(|it| it.1 == named);
    let lens = || on_line().find(|it| it.source.starts_with("lens:") && it.kind == stated.kind);
    let source = known.find(is_named).or_else(|| Some(lens()?.source.clone()));
    source.unwrap_or_else(|| OWN_SOURCE.to_owned())
}

pub(super) fn trial(steps: &Steps, otherwise_expected: &str) -> Trial {
    let start = given(&steps.start_at).map(|start| {
        let start = start.strip_prefix("Start at ").unwrap_or(&start);
        start.trim_end_matches('.').to_owned()
    });
    let expected = given(&steps.expected).or_else(|| given(otherwise_expected));
    Trial {
        action: words::capitalize(&as_title(&steps.title)),
        steps: steps.steps.iter().filter_map(|step| given(step)).take(MOST_STEPS).collect(),
        expected: expected.unwrap_or_else(|| "The problem does not occur.".to_owned()),
        test_data: given(&steps.test_data),
        start_at: start,
    }
}
