//! The rule-based review: each lead's guess becomes a risk that is labelled as a guess.

use std::collections::{BTreeSet, HashMap};

use localdost_domain::{
    Citation, DiffLine, ReviewOptions, Risk, RiskStatus, Severity, Signal, steady_id, words,
};

use crate::{
    edits::{EditedFile, tokens},
    lead::{Context, Guess, Lead},
};

pub(crate) const TOO_MILD: &str = "Severity is below";

const EXCERPT_REACH: usize = 3;
pub(crate) const LONGEST_EXCERPT_LINE: usize = 300;

/// A risk, with what the merge and the checklist need to know about it.
#[derive(Clone)]
pub(crate) struct Finding<'a> {
    pub risk: Risk,
    pub guess: &'a Guess,
    /// The index of its main citation's file in the change.
    pub file: usize,
}

pub(crate) fn findings<'a>(
    leads: &'a [Lead],
    context: &Context<'_>,
    options: &ReviewOptions,
) -> Vec<Finding<'a>> {
    let indexes: HashMap<&str, usize> =
        context.files.iter().map(EditedFile::path).zip(0..).collect();
    let finding = |lead: &'a Lead| {
        let guess = lead.guess.as_ref().ok()?;
        let index = *indexes.get(lead.citations[0].path.as_str())?;
        let file = &context.files[index];
        let severity = guess.severity.min(Severity::Medium);
        let confidence = (guess.confidence * 100.0).round() / 100.0;
        let hidden_reason = hidden_reason(severity, confidence, guess.floor, options);
        let risk = Risk {
            id: identity(lead.kind.as_str(), file, &lead.citations[0]),
            kind: lead.kind,
            severity,
            confidence,
            title: guess.title.clone(),
            why: format!("{} {}", Risk::GUESS_LABEL, lead.detail),
            user_impact: guess.user_impact.clone(),
            area: context.impact.files[index].area.name.clone(),
            source: lead.source.clone(),
            status: RiskStatus::Unverified,
            shown: hidden_reason.is_none(),
            shown_before_verifier: hidden_reason.is_none(),
            hidden_reason,
            blocking: false,
            citations: lead.citations.clone(),
            excerpt: excerpt(file, &lead.citations),
            by_model: false,
            failing_input: None,
            expected: None,
            verifier_reason: None,
        };
        Some(Finding { risk, guess, file: index })
    };
    leads.iter().filter_map(finding).collect()
}

pub(crate) fn hidden_reason(
    severity: Severity,
    confidence: f64,
    lens_floor: f64,
    options: &ReviewOptions,
) -> Option<String> {
    let floor = options.min_confidence.max(lens_floor);
    if confidence < floor {
        Some(format!("Confidence is below the floor of {floor}"))
    } else if severity < options.show_from {
        Some(format!("{TOO_MILD} {}", options.show_from))
    } else {
        None
    }
}

/// From the code and not its line number, its formatting or the risk's wording.
pub(crate) fn identity(kind: &str, file: &EditedFile<'_>, cited: &Citation) -> String {
    let Citation { path, line, side } = cited;
    let code = file.version(*side).line(*line).map(tokens).unwrap_or_default();
    let code = code.iter().filter(|token| !token.is("; ,")).map(|token| token.text);
    steady_id("risk", &[kind, path].into_iter().chain(code).collect::<Vec<_>>())
}

/// The cited lines with a little of the diff around them.
pub(crate) fn excerpt(file: &EditedFile<'_>, citations: &[Citation]) -> Vec<DiffLine> {
    let cited = citations.iter().filter_map(|cited| file.place_in_diff(cited.side, cited.line));
    let cited: BTreeSet<(usize, usize)> = cited.collect();
    let Some(&(first_hunk, _)) = cited.first() else { return Vec::new() };
    let hunk = &file.change.hunks[first_hunk];
    let mut near = BTreeSet::new();
    for (_, place) in cited.iter().filter(|(hunk, _)| *hunk == first_hunk) {
        near.extend(place.saturating_sub(EXCERPT_REACH)..=place + EXCERPT_REACH);
    }
    let shortened = |line: &DiffLine| DiffLine {
        text: words::shorten(&line.text, LONGEST_EXCERPT_LINE),
        ..*line
    };
    near.into_iter().filter_map(|place| hunk.lines.get(place)).map(shortened).collect()
}

pub(crate) fn signal(lead: &Lead) -> Signal {
    Signal {
        source: lead.source.clone(),
        kind: lead.kind,
        detail: lead.detail.clone(),
        citation: lead.citations[0].clone(),
        dropped: lead.guess.as_ref().err().map(|reason| (*reason).to_owned()),
    }
}
