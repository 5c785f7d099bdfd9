//! One risk for each root cause. A risk that folds into one of another kind stays, hidden.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use localdost_domain::{Citation, Kind, Risk, RiskStatus, words};

use crate::{
    lead::Context,
    reviewer::{INJECTION, MOCK},
    rules::Finding,
    signals::removed_assertion::is_named_for,
};

const MOST_CITATIONS: usize = 12;
const SAME_LINE: &str = "Folded into another risk on the same line";
const SAME_CAUSE: &str = "Folded into the risk in the code that the test checks";

pub(crate) fn merge<'a>(mut findings: Vec<Finding<'a>>, context: &Context<'_>) -> Vec<Finding<'a>> {
    findings.sort_by_key(rank);
    fold_shared_lines(&mut findings);
    fold_tests_into_product_risks(&mut findings, context);
    let mut merged = fold_repeats(findings);
    merged.sort_by_key(rank);
    make_ids_unique(&mut merged);
    merged
}

fn rank(finding: &Finding<'_>) -> impl Ord + use<> {
    let Finding { risk, guess, file } = finding;
    let is_lens = risk.source.starts_with("lens:");
    let certainty = (is_confirmed(risk), (risk.confidence * 100.0) as u32);
    let strength = (risk.shown, risk.by_model, guess.severity, certainty, !is_lens);
    (Reverse(strength), risk.kind, *file, risk.citations[0].line)
}

fn is_confirmed(risk: &Risk) -> bool {
    risk.status == RiskStatus::Confirmed
}

/// A confirmed risk can fail the check, so it gives way only to one that would fail it too.
fn may_stand_for(other: &Risk, risk: &Risk) -> bool {
    !is_confirmed(risk) || is_confirmed(other) && other.severity >= risk.severity
}

fn hide(finding: &mut Finding<'_>, reason: &str) {
    (finding.risk.shown, finding.risk.shown_before_verifier) = (false, false);
    finding.risk.hidden_reason = Some(reason.to_owned());
}

fn fold_shared_lines(findings: &mut [Finding<'_>]) {
    let mut claimed: HashMap<Citation, Vec<usize>> = HashMap::new();
    for index in 0..findings.len() {
        let risk = &findings[index].risk;
        if !risk.shown {
            continue;
        }
        let mut others = risk.citations.iter().filter_map(|it| claimed.get(it)).flatten().copied();
        let Some(stronger) = others.find(|other| folds_into(risk, &findings[*other].risk)) else {
            risk.citations.iter().for_each(|it| claimed.entry(it.clone()).or_default().push(index));
            continue;
        };
        if risk.by_model {
            let also = format!(" Also: {}.", risk.title);
            findings[stronger].risk.why += &also;
        }
        hide(&mut findings[index], SAME_LINE);
    }
}

/// Two rules' risks of one kind are repeats, which [`fold_repeats`] joins.
fn folds_into(weaker: &Risk, stronger: &Risk) -> bool {
    // Each of these has a root cause of its own, whatever else is wrong on its line.
    let apart = |risk: &Risk| {
        [INJECTION, "added_secret", MOCK].iter().position(|source| risk.source.ends_with(source))
    };
    let has_one_cause = if stronger.by_model {
        apart(weaker) == apart(stronger)
    } else {
        weaker.kind != stronger.kind
    };
    has_one_cause && may_stand_for(stronger, weaker)
}

/// A test that is switched off beside a risky edit of its subject is evidence for that risk.
fn fold_tests_into_product_risks(findings: &mut [Finding<'_>], context: &Context<'_>) {
    for index in 0..findings.len() {
        let test = &findings[index].risk;
        if !(test.shown && test.kind == Kind::Test) {
            continue;
        }
        let test_path = &test.citations[0].path;
        let is_subject = |it: &Finding<'_>| {
            let path = context.files[it.file].path();
            it.risk.shown
                && it.risk.kind != Kind::Test
                && it.risk.source != MOCK
                && may_stand_for(&it.risk, test)
                && context.files[it.file].class.is_product_code()
                && (context.impact.files[it.file].near_tests.contains(test_path)
                    || is_named_for(test_path, path))
        };
        let Some(subject) = findings.iter().position(is_subject) else { continue };
        let (title, citation) = (test.title.clone(), test.citations[0].clone());
        let risk = &mut findings[subject].risk;
        if risk.citations.len() < MOST_CITATIONS {
            risk.why += &format!(" {title}, at {}:{}.", citation.path, citation.line);
            risk.citations.push(citation);
        }
        hide(&mut findings[index], SAME_CAUSE);
    }
}

/// Repeats of one kind within an area become further citations of the strongest.
fn fold_repeats(findings: Vec<Finding<'_>>) -> Vec<Finding<'_>> {
    let mut groups: Vec<Vec<Finding<'_>>> = Vec::new();
    let mut indexes = HashMap::new();
    for finding in findings {
        let risk = &finding.risk;
        // These two kinds gather unrelated questions, each with its own root cause.
        let question =
            matches!(risk.kind, Kind::Security | Kind::Robustness).then(|| risk.source.clone());
        // A model is asked for one risk for each root cause, so none of its risks is a repeat.
        let own = risk.by_model.then_some(groups.len());
        let key = (risk.area.clone(), risk.kind, question, own, risk.hidden_reason.clone());
        let index = *indexes.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(finding);
    }
    groups.into_iter().filter_map(fold_group).collect()
}

fn fold_group(group: Vec<Finding<'_>>) -> Option<Finding<'_>> {
    let mut group = group.into_iter();
    let mut first = group.next()?;
    let mut seen: HashSet<Citation> = first.risk.citations.iter().cloned().collect();
    let (mut repeats, mut other_titles) = (0, Vec::new());
    for Finding { risk, .. } in group {
        if seen.contains(&risk.citations[0]) {
            continue;
        }
        repeats += 1;
        if risk.title != first.risk.title && !other_titles.contains(&risk.title) {
            other_titles.push(risk.title);
        }
        first
            .risk
            .citations
            .extend(risk.citations.into_iter().filter(|it| seen.insert(it.clone())));
    }
    first.risk.citations.truncate(MOST_CITATIONS);
    if repeats > 0 {
        first.risk.why +=
            &format!(" The area has {} of this kind.", words::count(repeats, "more line"));
    }
    first.risk.why.extend(other_titles.iter().take(3).map(|title| format!(" Also: {title}.")));
    Some(first)
}

fn make_ids_unique(findings: &mut [Finding<'_>]) {
    let mut uses: HashMap<String, u32> = HashMap::new();
    for Finding { risk, .. } in findings {
        let count = uses.entry(risk.id.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            risk.id += &format!("-{count}");
        }
    }
}
