//! Tells a test that was tried again from several tests that have one name.

use std::collections::HashMap;

use crate::{Case, Status, TestId};

/// What a second `<testcase>` with the same name means, by the tool that wrote it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Repeats {
    /// pytest's names are unique. It repeats one for a rerun, or for a tear-down that failed too.
    SameTest,
    /// Surefire marks its reruns, so a repeat is another row of data.
    OtherTest,
    #[default]
    Unknown,
}

pub(super) struct Listed {
    pub case: Case,
    /// The host name of its suite.
    pub host: String,
    pub repeats: Repeats,
}

/// The attempts of one test become one case, in the place of the first.
pub(super) fn merge(mut listed: Vec<Listed>) -> Vec<Case> {
    name_hosts(&mut listed);
    let mut namesakes: HashMap<&TestId, Vec<usize>> = HashMap::new();
    for (place, entry) in listed.iter().enumerate() {
        namesakes.entry(&entry.case.id).or_default().push(place);
    }
    let mut retried: Vec<Vec<usize>> = namesakes.into_values().collect();
    retried.retain(|places| places.len() > 1 && are_attempts(places, &listed));

    let mut cases: Vec<Option<Case>> = listed.into_iter().map(|entry| Some(entry.case)).collect();
    for places in retried {
        let attempts = places.iter().filter_map(|place| cases[*place].take()).collect();
        cases[places[0]] = outcome(attempts);
    }
    cases.into_iter().flatten().collect()
}

/// Playwright runs one test in several browsers, and names each as a host.
fn name_hosts(listed: &mut [Listed]) {
    let mut only_hosts: HashMap<TestId, Option<String>> = HashMap::new();
    for Listed { case, host, .. } in listed.iter() {
        let only = only_hosts.entry(case.id.clone()).or_insert_with(|| Some(host.clone()));
        only.take_if(|known| known != host);
    }
    for Listed { case, host, .. } in listed {
        if only_hosts[&case.id].is_none() {
            case.id.suites.insert(0, host.clone());
        }
    }
}

fn are_attempts(places: &[usize], listed: &[Listed]) -> bool {
    let first = &listed[places[0]];
    match first.repeats {
        Repeats::SameTest => true,
        Repeats::OtherTest => false,
        // No tool tries again after a pass.
        Repeats::Unknown => {
            let mut earlier = places[..places.len() - 1].iter().map(|place| &listed[*place].case);
            is_function(&first.case.id) && earlier.all(|case| case.status == Status::Failed)
        }
    }
}

/// A function's name is unique in its class. A title, even of one word, may be that of every row
/// of a table or an outline, and to take those for attempts would turn a failure into a pass.
fn is_function(id: &TestId) -> bool {
    let name = id.title.split(['[', '(']).next().unwrap_or_default();
    let class = id.suites.last().map_or("", String::as_str);
    let is_class = !class.contains(' ')
        && (class.contains(['.', '/', '\\', ':']) || class.trim_end_matches('s').ends_with("Test"));
    let is_code = name.to_lowercase().starts_with("test") || id.title.ends_with("()");
    !name.is_empty() && !name.contains(' ') && (is_class || is_code)
}

fn outcome(mut attempts: Vec<Case>) -> Option<Case> {
    let first = |status| attempts.iter().position(|attempt| attempt.status == status);
    let is_recovered = first(Status::Failed).is_some() && attempts.last()?.status == Status::Passed;
    let telling = [Status::Failed, Status::Flaky, Status::Passed, Status::Skipped];
    let case = attempts.swap_remove(telling.into_iter().find_map(first)?);
    Some(if is_recovered { Case { status: Status::Flaky, ..case } } else { case })
}
