use localdost_domain::{Outcome, TestHistory};

use super::*;
use crate::history::RECENT_RUNS;

fn save(store: &Store, repo: &str, tests: &[(&str, Outcome)]) {
    let mut run = any_run("abc");
    run.review.subject.repo_path = Some(repo.to_owned());
    run.review.tests = tests.iter().map(|(id, outcome)| test(id, *outcome)).collect();
    store.save(&run, &[]).unwrap();
}

#[test]
fn flakes_are_counted_for_each_repo_and_a_skip_is_no_run() {
    let (_folder, store) = store();
    for outcome in [Outcome::Passed, Outcome::Flaky, Outcome::Skipped, Outcome::Flaky] {
        save(&store, "/shop", &[("pay", outcome), ("search", Outcome::Failed)]);
        save(&store, "/other", &[("pay", Outcome::Passed)]);
    }
    let pay = ("pay".to_owned(), TestHistory { runs: 3, flaky: 2 });
    assert_eq!(store.flaky_tests("/shop"), Ok([pay].into()));
    assert_eq!(store.flaky_tests("/other"), Ok([].into()));
}

#[test]
fn an_old_flake_is_forgotten() {
    let (_folder, store) = store();
    save(&store, "/shop", &[("pay", Outcome::Flaky)]);
    for _ in 1..RECENT_RUNS {
        save(&store, "/shop", &[("pay", Outcome::Passed)]);
    }
    let history = TestHistory { runs: RECENT_RUNS, flaky: 1 };
    assert_eq!(store.flaky_tests("/shop").unwrap()["pay"], history);
    save(&store, "/shop", &[("pay", Outcome::Passed)]);
    assert_eq!(store.flaky_tests("/shop"), Ok([].into()));
}
