//! Which risks are filed as "found by reading the code".

use localdost_domain::{Bug, Check, Evidence, Review, Risk, RiskStatus, words};

use super::claims::INJECTION;
use crate::pattern::among;

pub(super) fn bugs(review: &Review) -> Vec<Bug> {
    let wanted = if review.options.verify { RiskStatus::Confirmed } else { RiskStatus::Unverified };
    let risks = review.shown_risks().filter(|risk| risk.by_model && risk.status == wanted);
    let bug = |risk: &Risk| {
        let check = review.checks.iter().find(|check| check.risk_ids.contains(&risk.id));
        // Only a test makes a bug of what the security pass raises.
        let is_left_to_people = risk.source.starts_with("security:")
            || risk.source == INJECTION
            || check.is_some_and(|check| check.on_purpose);
        bug(risk, check).filter(|_| !is_left_to_people)
    };
    risks.filter_map(bug).collect()
}

fn bug(risk: &Risk, check: Option<&Check>) -> Option<Bug> {
    let input = risk.failing_input.as_ref().filter(|input| is_concrete(input))?;
    let expected = risk.expected.clone().filter(|expected| !expected.ends_with('?'))?;
    let start = check.and_then(|it| it.start_at.as_ref()).map(|at| format!("Start at {at}."));
    let steps = check.iter().flat_map(|check| check.steps.iter().cloned());
    let data = format!("Use this input: {input}");
    Some(Bug {
        functions: Vec::new(),
        cause: None,
        id: risk.id.clone(),
        title: risk.title.clone(),
        severity: risk.severity,
        areas: vec![risk.area.clone()],
        expected,
        actual: risk.user_impact.clone(),
        steps: start.into_iter().chain([data]).chain(steps).collect(),
        evidence: Evidence::Reading,
        output: format!("Failing input: {input}\nWhy: {}", risk.why),
        attempts: None,
        citations: risk.citations.clone(),
        report: None,
        reproducer: None,
        filed: None,
    })
}

/// It names something, once the words that could be said of any input are gone.
fn is_concrete(input: &str) -> bool {
    const VAGUE: &str = "a an the of in on with and or for when that under is are may might could \
        some any certain various many most all specific particular possible possibly unknown other \
        invalid bad wrong unexpected unusual malformed incorrect special rare edge corner \
        case cases input inputs value values data situation situations scenario scenarios \
        condition conditions circumstances user users request requests etc";
    let is_literal = input.contains(['"', '`', '[', '{']);
    is_literal || words::parts(input).any(|word| !among(word, VAGUE))
}

#[test]
fn an_input_must_name_something() {
    for vague in ["some edge cases", "Certain invalid inputs.", "unexpected user data", "?"] {
        assert!(!is_concrete(vague), "{vague}");
    }
    for concrete in ["a cart with two items", "\"\"", "[]", "any quantity over 99", "null"] {
        assert!(is_concrete(concrete), "{concrete}");
    }
}
