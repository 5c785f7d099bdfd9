//! Why tests were skipped or no longer run, in words.

use std::collections::HashSet;

use localdost_domain::{MissingCause, Outcome, Review, SkipKind, TestCounts, TestResult};

use crate::wording::agree;

/// The sentence on the repo's own skipped tests.
pub fn of_own(review: &Review) -> Option<String> {
    sentence(review, false, ["automated test", "automated tests"].map(str::to_owned))
}

pub fn of_tests_repo(review: &Review, name: &str) -> Option<String> {
    sentence(review, true, ["test", "tests"].map(|noun| format!("{noun} from {name}")))
}

fn sentence(review: &Review, is_outside: bool, [test, tests]: [String; 2]) -> Option<String> {
    let counts = TestCounts::apart(&review.tests)[usize::from(is_outside)];
    let subject = match (counts.ran(), counts.skipped) {
        (_, 0) => return None,
        (0, 1) => format!("The only {test}"),
        (0, skipped) => format!("All {skipped} {tests}"),
        (_, skipped) => skipped.to_string(),
    };
    let reasons = Reasons::of(review);
    let own = skipped(review).filter(|test| test.tests_repo.is_some() == is_outside);
    let all: HashSet<[&str; 2]> = own.map(|test| reasons.of_test(test)).collect();
    let reason = match Vec::from_iter(all)[..] {
        [[of_one, of_many]] => agree(counts.skipped, of_one, of_many),
        _ => "Details says why",
    };
    Some(format!("{subject} {} skipped ({reason}).", agree(counts.skipped, "was", "were")))
}

pub fn skipped(review: &Review) -> impl Iterator<Item = &TestResult> {
    review.tests.iter().filter(|test| test.outcome == Outcome::Skipped)
}

pub struct Reasons<'a> {
    /// The ids of the tests that ran on the base and are skipped now.
    turned_off: HashSet<&'a str>,
    /// The files that are skipped as a whole, so that their tests have no result of their own.
    files_turned_off: HashSet<&'a str>,
}

impl<'a> Reasons<'a> {
    pub fn of(review: &'a Review) -> Self {
        let with_result: HashSet<&str> = skipped(review).map(|test| test.id.as_str()).collect();
        let missing = review.missing_tests().filter(|test| test.cause == MissingCause::Skipped);
        let (one_by_one, with_their_file): (Vec<_>, Vec<_>) =
            missing.partition(|test| with_result.contains(test.test_id.as_str()));
        Self {
            turned_off: one_by_one.iter().map(|test| test.test_id.as_str()).collect(),
            files_turned_off: with_their_file.iter().map(|test| test.file.as_str()).collect(),
        }
    }

    /// Said of one test, and of several.
    pub fn of_test(&self, test: &TestResult) -> [&'static str; 2] {
        let is_turned_off = self.turned_off.contains(test.id.as_str())
            || self.files_turned_off.contains(test.file.as_str());
        match test.skip.as_ref().map_or(SkipKind::Marked, |skip| skip.kind) {
            SkipKind::ExpectedFailure => ["it has a known failure", "they have known failures"],
            SkipKind::ToDo => ["it is still to do", "they are still to do"],
            SkipKind::Filtered => ["a filter leaves it out", "a filter leaves them out"],
            SkipKind::NoCases => ["it has no cases to run", "they have no cases to run"],
            SkipKind::Exited => ["its process ended early", "their process ended early"],
            SkipKind::Marked if is_turned_off => {
                ["this change turns it off", "this change turns them off"]
            }
            SkipKind::Marked => {
                ["it does not apply to this project", "they do not apply to this project"]
            }
        }
    }
}

pub fn why_missing(cause: MissingCause) -> &'static str {
    match cause {
        MissingCause::Skipped => "It is skipped with this change.",
        MissingCause::Removed => "The change removes it.",
        MissingCause::Renamed => "The test command does not find its file under the new name.",
        MissingCause::Filtered => "Its file is still there, but the run leaves it out.",
    }
}
