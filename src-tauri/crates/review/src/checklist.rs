//! What a person should try by hand, and what only the team can answer.

use localdost_domain::{AreaSource, Check, Question, ReviewOptions, words};

use crate::{
    identity::steady_id,
    impact::{FileImpact, route_label},
    lead::{Context, FollowUp, Trial},
    rules::Finding,
};

const MOST_GENERAL_IDEAS: usize = 3;

pub(crate) fn checks(
    findings: &[Finding<'_>],
    context: &Context<'_>,
    options: &ReviewOptions,
) -> Vec<Check> {
    let mut checks: Vec<Check> = Vec::new();
    for finding in findings.iter().filter(|finding| finding.risk.shown) {
        let FollowUp::Try(trial) = &finding.guess.follow_up else { continue };
        let cited = &finding.risk.citations[0];
        let version = context.files[finding.file].version(cited.side);
        let code = version.uncommented_of(version.around(cited.line, 3));
        let clues = format!("{} {code} {}", cited.path, finding.risk.title);
        let check = Check {
            on_purpose: finding.guess.on_purpose,
            risk_ids: vec![finding.risk.id.clone()],
            ..check(trial, &context.impact.files[finding.file], &clues)
        };
        match checks.iter_mut().find(|other| other.id == check.id) {
            Some(same) => same.risk_ids.extend(check.risk_ids),
            None => checks.push(check),
        }
    }
    let general = general_ideas(&checks, context, options);
    checks.extend(general);
    checks
}

/// One for each edited area that has no check yet. With no flow or screen to name, it is a
/// task only when the review is off and such ideas are all that a tester gets.
fn general_ideas(checks: &[Check], context: &Context<'_>, options: &ReviewOptions) -> Vec<Check> {
    let mut edited: Vec<_> = (context.files.iter().zip(&context.impact.files))
        .map(|(file, impact)| (file.product_edits().count(), file, impact))
        .filter(|(edits, file, _)| *edits > 0 && !file.is_deleted())
        .collect();
    edited.sort_by_key(|(edits, _, it)| {
        (it.flows.is_empty(), it.routes.is_empty(), std::cmp::Reverse(*edits))
    });
    let mut ideas: Vec<Check> = Vec::new();
    for (_, file, impact) in edited {
        if checks.iter().chain(&ideas).any(|check| check.area == impact.area.name) {
            continue;
        }
        let trial = Trial::new(
            "Try normal use",
            &["Go through it as most users do.", "Repeat with an empty or a wrong value."],
            "Only what the change describes is different.",
        );
        let idea = check(&trial, impact, file.path());
        let is_task =
            (idea.start_at.is_some() || !options.enabled) && ideas.len() < MOST_GENERAL_IDEAS;
        ideas.push(if is_task {
            idea
        } else {
            Check { steps: Vec::new(), expected: None, ..idea }
        });
    }
    ideas
}

fn check(trial: &Trial, impact: &FileImpact, clues: &str) -> Check {
    let area = &impact.area.name;
    Check {
        id: steady_id("check", &[area, &trial.action]),
        title: match impact.area.source {
            AreaSource::PathGroup => trial.action.clone(),
            _ => format!("{} in {area}", trial.action),
        },
        area: area.clone(),
        start_at: trial.start_at.clone().or_else(|| start_at(impact, clues)),
        steps: trial.steps.clone(),
        test_data: trial.test_data.clone(),
        expected: Some(trial.expected.clone()),
        on_purpose: false,
        risk_ids: Vec::new(),
    }
}

/// The flow that shares the most words with the code, or else the nearest screen or request.
fn start_at(impact: &FileImpact, clues: &str) -> Option<String> {
    let clues = clues.to_lowercase();
    let shared_words = |flow: &&String| {
        words::parts(flow)
            .filter(|word| word.len() > 3 && clues.contains(&word.to_lowercase()))
            .count()
    };
    let flow = impact.flows.iter().rev().max_by_key(shared_words);
    flow.map(|flow| format!("the \"{flow}\" flow")).or_else(|| {
        let route = impact.routes.iter().min_by_key(|route| !route.page)?;
        Some(match (route.page, route.path.as_str()) {
            (true, "/") => "the home page".to_owned(),
            (true, path) => format!("the {path} page"),
            (false, _) => format!("the {} request", route_label(route)),
        })
    })
}

pub(crate) fn questions(findings: &[Finding<'_>]) -> Vec<Question> {
    let mut questions: Vec<Question> = Vec::new();
    for Finding { risk, guess, .. } in findings.iter().filter(|finding| finding.risk.shown) {
        let FollowUp::Ask(text) = &guess.follow_up else { continue };
        match questions.iter_mut().find(|question| question.text == *text) {
            Some(same) => same.risk_ids.push(risk.id.clone()),
            None => questions.push(Question {
                id: steady_id("question", &[text]),
                text: text.clone(),
                risk_ids: vec![risk.id.clone()],
            }),
        }
    }
    questions
}
