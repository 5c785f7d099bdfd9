//! How tests show a bug, and what a later run says of that.

use localdost_domain::{
    Bug, FileClass, Outcome, Review, StandIn, StandsFor, Symptom, TestResult, TestsState,
};

use crate::marks::values_fingerprint;

pub(super) fn of_bug(bug: &Bug, review: &Review) -> Symptom {
    let stand_in = |test: &TestResult| {
        Some(StandIn {
            test_id: test.id.clone(),
            stands_for: test.stands_for?,
            file: test.file.clone(),
            source: test.source.clone(),
        })
    };
    Symptom {
        functions: bug.functions.clone(),
        values: values_fingerprint(&bug.expected, &bug.actual),
        stand_ins: review.tests_of(bug).filter_map(stand_in).collect(),
    }
}

/// Either alone is not enough: a fault can move to a helper, and a failed fix gives new values.
pub(super) fn is_other_bug(old: &Symptom, new: &Symptom) -> bool {
    let are_known = !old.functions.is_empty() && !new.functions.is_empty();
    let share_a_function = old.functions.iter().any(|name| new.functions.contains(name));
    are_known && !share_a_function && old.values != new.values
}

/// Whether `later`, which has no result for a stand-in, got past what it stands for.
pub(super) fn has_passed(stand_in: &StandIn, later: &Review) -> bool {
    let suite: Vec<&TestResult> =
        later.tests.iter().filter(|test| test.source == stand_in.source).collect();
    let has_run = |test: &TestResult| test.stands_for.is_none() && test.outcome != Outcome::Skipped;
    let is_about_a_file = !stand_in.file.is_empty();
    if is_about_a_file && later.tests.iter().any(|test| test.file == stand_in.file && has_run(test))
    {
        return true;
    }
    if is_about_a_file && FileClass::of(&stand_in.file) == FileClass::Test {
        return false;
    }
    // A build, a helper or a command has no tests of its own, so its whole suite has to tell.
    let may_hide_it = |test: &TestResult| {
        let hides = test.stands_for.is_some() || stand_in.stands_for == StandsFor::Command;
        hides && test.outcome == Outcome::Failed
    };
    let has_ended = later.suites.iter().any(|run| {
        let is_enough = !is_about_a_file || run.files_not_selected == 0;
        run.name == stand_in.source && run.not_run.is_none() && run.left_out.is_empty() && is_enough
    });
    later.tests_state == TestsState::Done
        && has_ended
        && suite.iter().any(|test| has_run(test))
        && !suite.iter().any(|test| may_hide_it(test))
}
