//! Counts a test once, however often a report lists it.

use std::collections::HashMap;

use crate::{Case, Status, TestId};

/// Each case comes with the host name of its suite.
pub(super) fn merge(listed: Vec<(Case, String)>) -> Vec<Case> {
    // Playwright runs one test in several browsers, and names each as a host.
    let mut hosts: HashMap<TestId, Option<String>> = HashMap::new();
    for (case, host) in &listed {
        let only = hosts.entry(case.id.clone()).or_insert_with(|| Some(host.clone()));
        only.take_if(|it| it != host);
    }
    let mut places: HashMap<TestId, usize> = HashMap::new();
    let mut tests: Vec<Vec<Case>> = Vec::new();
    for (mut case, host) in listed {
        if hosts[&case.id].is_none() {
            case.id.suites.insert(0, host);
        }
        let place = *places.entry(case.id.clone()).or_insert(tests.len());
        match tests.get_mut(place) {
            Some(attempts) => attempts.push(case),
            None => tests.push(vec![case]),
        }
    }
    tests.into_iter().filter_map(outcome).collect()
}

fn outcome(mut attempts: Vec<Case>) -> Option<Case> {
    let first = |status| attempts.iter().position(|it| it.status == status);
    let last_failure = attempts.iter().rposition(|it| it.status == Status::Failed);
    // No tool tries again after a pass, so a failure that follows one stands.
    let passes_later = last_failure.is_some() && first(Status::Passed) > last_failure;
    // A function's name is unique. A title in words may be that of another test.
    let name = attempts[0].id.title.split(['[', '(']).next().unwrap_or_default();
    let is_recovered = passes_later && !name.is_empty() && !name.contains(' ');
    let telling = [Status::Failed, Status::Flaky, Status::Passed, Status::Skipped];
    let case = attempts.swap_remove(telling.into_iter().find_map(first)?);
    Some(if is_recovered { Case { status: Status::Flaky, ..case } } else { case })
}
