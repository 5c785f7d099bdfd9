use localdost_domain::{RunState, RunSummary};

use super::*;
use crate::{Order, Progress, Wishes};

fn begin(store: &Store, id: &str) {
    let run = any_run(id);
    let summary = RunSummary { state: RunState::Queued, conclusion: None, ..run.summary() };
    let (options, test_options, tests_repo) = Default::default();
    store
        .begin_run(
            &summary,
            &Order { subject: run.review.subject, options, test_options, tests_repo },
        )
        .unwrap();
}

fn update(store: &Store, id: &str, state: RunState, tests: &[TestResult]) {
    store.update_run(id, state, &Progress::default(), tests).unwrap();
}

#[test]
fn another_process_reads_each_result_once_until_the_run_is_saved() {
    let (folder, store) = store();
    let reader = Store::open(folder.path()).unwrap();
    let tests = [test("a", Outcome::Failed), test("a", Outcome::Flaky)];
    begin(&store, "abc");
    update(&store, "abc", RunState::Running, &tests[..1]);
    let first = reader.live_run("ab", 0).unwrap().unwrap();
    assert_eq!((first.summary.result.as_str(), &first.tests[..]), ("Running", &tests[..1]));
    update(&store, "abc", RunState::Running, &tests[1..]);
    assert_eq!(reader.live_run("ab", first.cursor).unwrap().unwrap().tests, tests[1..]);
    assert_eq!(reader.active_runs().unwrap(), ["abc"]);

    store.save(&any_run("abc"), &[]).unwrap();
    assert_eq!(reader.live_run("abc", 0), Ok(None));
    assert_eq!(reader.mark_interrupted("abc"), Ok(false));
    assert_eq!(reader.runs(0, 9), Ok(vec![any_run("abc").summary()]));
}

#[test]
fn a_cancelled_run_in_the_queue_never_starts() {
    let (_folder, store) = store();
    begin(&store, "abc");
    assert_eq!(store.ask_to_cancel("abc"), Ok(true));
    update(&store, "abc", RunState::Running, &[]);
    assert_eq!(store.summary("abc").unwrap().state, RunState::Cancelled);
    assert_eq!((store.ask_to_cancel("abc"), store.active_runs()), (Ok(false), Ok(Vec::new())));
}

#[test]
fn only_the_first_answer_after_the_question_counts() {
    let (_folder, store) = store();
    begin(&store, "abc");
    store.answer_unsandboxed("abc", true).unwrap();
    update(&store, "abc", RunState::Asking, &[]);
    store.answer_unsandboxed("abc", false).unwrap();
    store.answer_unsandboxed("abc", true).unwrap();
    assert_eq!(store.wishes("abc"), Ok(Wishes { cancel: false, allow_unsandboxed: Some(false) }));
}
