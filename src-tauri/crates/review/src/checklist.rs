//! What a person should try by hand, and what only the team can answer.

use std::{cmp::Reverse, collections::HashMap};

use localdost_domain::{
    AreaSource, Check, ExistingTest, FileClass, Question, ReviewOptions, steady_id, words,
};

use crate::{
    impact::{FileImpact, names::in_words, route_label},
    lead::{Context, FollowUp, Trial},
    pattern::mentions,
    rules::Finding,
};

const MOST_AREAS_IN_A_TITLE: usize = 2;
const MOST_GENERAL_STARTS: usize = 3;

/// Risks that call for the same steps from the same start share one item.
pub(crate) fn checks(findings: &[Finding<'_>], context: &Context<'_>) -> Vec<Check> {
    let mut groups: Vec<(&Trial, Option<String>, Vec<&Finding<'_>>)> = Vec::new();
    for finding in findings.iter().filter(|finding| finding.risk.shown) {
        let FollowUp::Try(trial) = &finding.guess.follow_up else { continue };
        let start = trial
            .start_at
            .clone()
            .or_else(|| known_start(&context.impact.files[finding.file], &clues(finding, context)));
        let is_same = |(other, at, _): &&mut (&Trial, _, _)| {
            !finding.risk.by_model && other.steps == trial.steps && *at == start
        };
        match groups.iter_mut().find(is_same) {
            Some((.., members)) => members.push(finding),
            None => groups.push((trial, start, vec![finding])),
        }
    }
    let mut uses: HashMap<String, u32> = HashMap::new();
    let mut checks = Vec::new();
    for (trial, start, members) in groups {
        let mut check = check(trial, start, &members, context);
        let count = uses.entry(check.id.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            check.id += &format!("-{count}");
        }
        checks.push(check);
    }
    checks
}

/// From the rule and the function that it fired in. The steps would not do: an edit to the line
/// rewords them, and another screen's code gets the very same ones.
fn id_of(finding: &Finding<'_>, context: &Context<'_>) -> String {
    let (risk, cited) = (&finding.risk, &finding.risk.citations[0]);
    let symbol = context.files[finding.file].version(cited.side).facts.symbol_at(cited.line);
    let function = symbol.map_or("", |symbol| &symbol.name);
    steady_id("check", &[&risk.source, risk.kind.as_str(), &cited.path, function])
}

fn check(
    trial: &Trial,
    start: Option<String>,
    members: &[&Finding<'_>],
    context: &Context<'_>,
) -> Check {
    let areas = members.iter().map(|member| &context.impact.files[member.file]);
    let (id, title) = match &members[0].risk {
        // A model words its steps anew on each push, and a tick must carry over.
        risk if risk.by_model => {
            let title = if trial.action.is_empty() { &risk.title } else { &trial.action };
            (steady_id("check", &[&risk.id]), title.clone())
        }
        _ => (id_of(members[0], context), titled(&trial.action, areas)),
    };
    Check {
        id,
        title,
        area: members[0].risk.area.clone(),
        start_at: start.or_else(|| feature_in_words(members[0], context)),
        steps: trial.steps.clone(),
        test_data: trial.test_data.clone(),
        expected: Some(trial.expected.clone()),
        on_purpose: members.iter().all(|member| member.guess.on_purpose),
        risk_ids: members.iter().map(|member| member.risk.id.clone()).collect(),
        citation: None,
        existing_test: None,
        result: None,
    }
}

fn titled<'a>(action: &str, impacts: impl Iterator<Item = &'a FileImpact>) -> String {
    let mut areas: Vec<&str> = Vec::new();
    for area in impacts.map(|impact| &impact.area).filter(|it| it.source != AreaSource::PathGroup) {
        if !areas.contains(&area.name.as_str()) && !action.starts_with(&area.name) {
            areas.push(&area.name);
        }
    }
    if areas.len() > MOST_AREAS_IN_A_TITLE {
        areas.truncate(MOST_AREAS_IN_A_TITLE);
        areas.push("other areas");
    }
    if areas.is_empty() {
        action.to_owned()
    } else {
        format!("{action} in {}", words::list(&areas))
    }
}

/// One item for the edited areas that no risk leads to. With no flow or screen to name it would
/// be filler, unless the review is off and it is all that a tester gets.
pub(crate) fn general_idea(
    findings: &[Finding<'_>],
    context: &Context<'_>,
    options: &ReviewOptions,
) -> Option<Check> {
    let has_risk = |area: &str| findings.iter().any(|it| it.risk.shown && it.risk.area == area);
    let mut edited: Vec<_> = (context.files.iter().zip(&context.impact.files))
        .filter(|(file, impact)| !file.is_deleted() && !has_risk(&impact.area.name))
        .map(|(file, impact)| {
            (file.product_edits().count(), impact, known_start(impact, file.path()))
        })
        .filter(|(edits, _, start)| *edits > 0 && (start.is_some() || !options.enabled))
        .collect();
    edited.sort_by_key(|(edits, _, start)| (start.is_none(), Reverse(*edits)));
    let mut starts: Vec<&str> = Vec::new();
    for start in edited.iter().filter_map(|(.., start)| start.as_deref()) {
        if starts.len() < MOST_GENERAL_STARTS && !starts.contains(&start) {
            starts.push(start);
        }
    }
    let mut steps =
        vec!["Use it as most people do, then with an empty or a wrong value.".to_owned()];
    steps.extend((starts.len() > 1).then(|| format!("Repeat at {}.", words::list(&starts[1..]))));
    Some(Check {
        id: steady_id("check", &[&["normal use"], starts.as_slice()].concat()),
        title: titled("Try normal use", edited.iter().map(|(_, impact, _)| *impact)),
        area: edited.first()?.1.area.name.clone(),
        start_at: starts.first().map(|start| (*start).to_owned()),
        steps,
        test_data: None,
        expected: Some("Only the intended things differ.".to_owned()),
        on_purpose: false,
        risk_ids: Vec::new(),
        citation: None,
        existing_test: (starts.len() == 1)
            .then(|| test_of_flow(edited[0].1, starts[0], context))
            .flatten(),
        result: None,
    })
}

/// A test that is named after the flow at which an item starts.
fn test_of_flow(impact: &FileImpact, start: &str, context: &Context<'_>) -> Option<ExistingTest> {
    let flow = impact.flows.iter().find(|flow| start.contains(*flow))?.to_lowercase();
    impact.near_tests.iter().find_map(|file| {
        let tests = context.map?.facts(file)?.tests;
        let test = tests.into_iter().find(|test| test.title.to_lowercase().contains(&flow))?;
        Some(ExistingTest { file: file.clone(), title: Some(test.title) })
    })
}

fn clues(finding: &Finding<'_>, context: &Context<'_>) -> String {
    let cited = &finding.risk.citations[0];
    let version = context.files[finding.file].version(cited.side);
    format!("{} {}", cited.path, version.uncommented_of(version.around(cited.line, 3)))
}

/// The flow that shares the most words with the code, or else the nearest screen or request.
fn known_start(impact: &FileImpact, clues: &str) -> Option<String> {
    let shared_words = |flow: &&String| {
        words::parts(flow).filter(|word| word.len() > 3 && mentions(clues, word)).count()
    };
    let flow = impact.flows.iter().rev().max_by_key(shared_words);
    flow.map(|flow| format!("the \"{flow}\" flow")).or_else(|| {
        let route = impact.routes.iter().min_by_key(|route| !route.page)?;
        let required: Vec<&str> =
            route.path.split('/').filter(|it| !it.ends_with(['?', '*'])).collect();
        Some(match (route.page, required.join("/").as_str()) {
            (true, "" | "/") => "the home page".to_owned(),
            (true, path) => format!("the {path} page"),
            (false, _) => format!("the {} request", route_label(route)),
        })
    })
}

/// With no flow and no screen, the function's name is the best hint of where to look.
fn feature_in_words(finding: &Finding<'_>, context: &Context<'_>) -> Option<String> {
    let (file, cited) = (&context.files[finding.file], &finding.risk.citations[0]);
    let symbol = file.version(cited.side).facts.symbol_at(cited.line)?;
    let is_feature = matches!(file.class, FileClass::Source | FileClass::Ui);
    let name = in_words(&symbol.name).filter(|name| is_feature && name.contains(' '))?;
    Some(format!("the feature behind \"{}\"", name.to_lowercase()))
}

pub(crate) fn questions(findings: &[Finding<'_>]) -> Vec<Question> {
    let mut questions: Vec<Question> = Vec::new();
    for Finding { risk, guess, .. } in findings.iter().filter(|finding| finding.risk.shown) {
        let FollowUp::Ask(text) = &guess.follow_up else { continue };
        match questions.iter_mut().find(|question| question.text == *text) {
            Some(same) => same.risk_ids.push(risk.id.clone()),
            None => questions.push(Question {
                id: steady_id("question", &[if risk.by_model { &risk.id } else { text }]),
                text: text.clone(),
                risk_ids: vec![risk.id.clone()],
            }),
        }
    }
    questions
}
