//! Tests whose names differ from run to run, as with a random id or the time in them.
//!
//! No look at one name can tell. Two runs of the same code can, and then the part that varies is
//! left out of the name on every side.

use std::collections::{HashMap, HashSet};

use localdost_domain::Side;
use localdost_runner::{Result, TestId};

use crate::{
    Evidence,
    bench::Bench,
    first_run::Ran,
    naming,
    observed::{Choice, Key, Observed},
};

/// Stands for the part that varies.
const GAP: char = '…';

#[derive(Default)]
pub(crate) struct Names {
    /// By file. Each has its suites and then its title.
    patterns: HashMap<String, Vec<Vec<String>>>,
    /// Those that were the same in both runs, though a pattern may fit them.
    fixed: HashSet<TestId>,
}

pub(crate) fn is_volatile(id: &TestId) -> bool {
    parts(id).any(|part| part.contains(GAP))
}

/// Runs the files of these tests again, and returns whether any name varied.
pub(crate) fn learn(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    tests: &[Key],
    evidence: &mut Evidence,
) -> Result<bool> {
    bench.log("Running again, to see whether the tests' names vary");
    let again = bench.attempt(Side::New, ran.index, &Choice::files_of(tests, &ran.choice()))?;
    if again.is_cut_short || !bench.names_mut(ran.index).compare(&ran.first, &again) {
        return Ok(false);
    }
    let id_of = |key: &Key| naming::test_id(key, ran.plan.source());
    let renamed = ran.rename(bench);
    let ids: HashMap<_, _> = renamed.iter().map(|(old, new)| (id_of(old), id_of(new))).collect();
    for artifact in &mut evidence.artifacts {
        if let Some(id) = ids.get(&artifact.test_id) {
            artifact.test_id.clone_from(id);
        }
    }
    Ok(true)
}

impl Names {
    /// The name without what is known to vary.
    pub fn steady(&self, id: &TestId) -> TestId {
        let fits = |pattern: &&Vec<String>| {
            pattern.len() == id.suites.len() + 1
                && pattern.iter().zip(parts(id)).all(|(pattern, part)| matches(pattern, part))
        };
        let pattern = self.patterns.get(&id.file).into_iter().flatten().find(fits);
        match pattern.and_then(|pattern| pattern.split_last()) {
            Some((title, suites)) if !self.fixed.contains(id) => {
                TestId { file: id.file.clone(), suites: suites.to_vec(), title: title.clone() }
            }
            _ => id.clone(),
        }
    }

    /// Takes two runs of the same code, and returns whether it found a new pattern.
    fn compare(&mut self, one: &Observed, other: &Observed) -> bool {
        let in_both = other.cases.iter().filter(|(key, case)| one.has(key) && key.id == case.id);
        self.fixed.extend(in_both.map(|(key, _)| key.id.clone()));
        let mut only_in_one = unmatched(one, other);
        let mut has_learned = false;
        for (file, later) in unmatched(other, one) {
            let earlier = only_in_one.remove(file).unwrap_or_default();
            if earlier.len() != later.len() {
                continue;
            }
            let known = self.patterns.entry(file.to_owned()).or_default();
            for (first, second) in earlier.into_iter().zip(later) {
                let pattern: Vec<_> =
                    parts(first).zip(parts(second)).map(|(a, b)| pattern_of(a, b)).collect();
                if first.suites.len() == second.suites.len() && !known.contains(&pattern) {
                    known.push(pattern);
                    has_learned = true;
                }
            }
        }
        has_learned
    }
}

/// By file, in the order in which they ran.
fn unmatched<'o>(own: &'o Observed, other: &Observed) -> HashMap<&'o str, Vec<&'o TestId>> {
    let mut by_file: HashMap<&str, Vec<&TestId>> = HashMap::new();
    for (key, case) in own.cases.iter().filter(|(key, _)| !other.has(key)) {
        if !key.is_whole_file() && !key.is_whole_run() {
            by_file.entry(&case.id.file).or_default().push(&case.id);
        }
    }
    by_file
}

fn parts(id: &TestId) -> impl Iterator<Item = &String> {
    id.suites.iter().chain([&id.title])
}

fn matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once(GAP) {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}

/// The words that both start and end with. One with a digit may be equal by chance, as a date is.
fn pattern_of(first: &str, second: &str) -> String {
    if first == second {
        return first.to_owned();
    }
    // pytest puts a test's parameters in brackets.
    if let Some((function, _)) = first.strip_suffix(']').and_then(|name| name.split_once('['))
        && matches(&format!("{function}[{GAP}]"), second)
    {
        return format!("{function}[{GAP}]");
    }
    let words = |name: &'_ str| name.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let (mut first, second) = (words(first), words(second));
    let is_shared = |(a, b): &(&String, &String)| a == b && !a.contains(char::is_numeric);
    let most = first.len().min(second.len()) - 1;
    let start = first.iter().zip(&second).take(most).take_while(is_shared).count();
    let ends = first.iter().rev().zip(second.iter().rev());
    let end = ends.take(most - start).take_while(is_shared).count();
    first.splice(start..first.len() - end, [GAP.to_string()]);
    first.join(" ")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use localdost_runner::{Case, Results, Status};
    use proptest::prelude::*;

    use super::*;

    fn run(titles: &[&str], names: &Names) -> Observed {
        let case = |title: &&str| {
            let id =
                TestId { file: "a.test.js".into(), suites: Vec::new(), title: (*title).into() };
            Case::new(id, Status::Passed)
        };
        let results = Results { cases: titles.iter().map(case).collect(), ..Results::default() };
        Observed::new(results, names, Duration::ZERO)
    }

    #[test]
    fn a_third_run_has_the_same_keys_whatever_its_names_hold() {
        let mut names = Names::default();
        let one =
            ["test_v2[a1]", "test_v2[b2]", "greets Ann Lee now", "greets all now", "on 1-2 3:4"];
        let two =
            ["test_v2[c3]", "test_v2[d4]", "greets Bo Kim now", "greets all now", "on 1-2 3:5"];
        assert!(names.compare(&run(&one, &Names::default()), &run(&two, &Names::default())));

        let three = ["test_v2[x]", "test_v2[y]", "greets Cy now", "greets all now", "on 1-3 0:0"];
        let keys = run(&three, &names).cases.into_iter().map(|(key, _)| (key.id.title, key.repeat));
        let expected = [
            ("test_v2[…]", 0),
            ("test_v2[…]", 1),
            ("greets … now", 0),
            ("greets all now", 0),
            ("on …", 0),
        ];
        assert_eq!(keys.collect::<Vec<_>>(), expected.map(|(title, nth)| (title.to_owned(), nth)));
    }

    #[test]
    fn runs_with_equal_names_or_unequal_counts_teach_nothing() {
        let plain = Names::default();
        let mut names = Names::default();
        assert!(!names.compare(&run(&["a", "b"], &plain), &run(&["b", "a"], &plain)));
        assert!(!names.compare(&run(&["a", "b"], &plain), &run(&["c"], &plain)));
    }

    proptest! {
        #[test]
        fn a_pattern_fits_both_of_its_names(first in "[ab1 \\[\\]é]{0,9}", second in "[ab1 \\[\\]é]{0,9}") {
            let pattern = pattern_of(&first, &second);
            prop_assert!(matches(&pattern, &first) && matches(&pattern, &second), "{pattern}");
        }
    }
}
