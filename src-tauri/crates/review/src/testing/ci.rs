//! The PR's own CI settles the items that the review's run left open.

use localdost_domain::{CheckResult, CiLog, CiTest, Outcome, Review};

/// It never changes the conclusion: a CI job has a check of its own.
pub fn settle_by_ci(review: &mut Review, logs: Vec<CiLog>) {
    let mut waiting = Vec::new();
    for check in review.checks.iter_mut().filter(|check| check.result.is_none()) {
        let Some(test) = &check.existing_test else { continue };
        check.result = result_of(&logs, &test.file, test.title.as_deref());
        waiting.extend(check.result.is_none().then(|| check.title.clone()));
    }
    for test in review.tests_at_risk.iter_mut().filter(|test| test.result.is_none()) {
        test.result = result_of(&logs, &test.file, test.title.as_deref());
        test.needs_update &= test.result.as_ref().is_none_or(|result| !result.passed);
    }
    review.ci.jobs = logs.into_iter().map(|log| log.job).collect();
    review.ci.waiting = if review.ci.still_running().is_some() { waiting } else { Vec::new() };
}

/// A failure in any job outweighs a pass in another.
fn result_of(logs: &[CiLog], file: &str, title: Option<&str>) -> Option<CheckResult> {
    let title = title.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
    let is_named = |test: &CiTest| {
        let in_file = test.file.as_deref().map(|printed| is_same_file(printed, file));
        match &title {
            Some(title) => in_file != Some(false) && test.title.to_lowercase().contains(title),
            None => in_file == Some(true),
        }
    };
    let finished = logs.iter().filter(|log| log.job.conclusion.is_some());
    let mut found: Vec<(&CiLog, &CiTest)> = finished
        .flat_map(|log| log.tests.iter().filter(|it| is_named(it)).map(move |it| (log, it)))
        .collect();
    // "adds an item twice" must not answer for "adds an item", where the log has both.
    let is_exact = |test: &CiTest| {
        let whole = test.title.to_lowercase();
        let suites = title.as_ref().and_then(|title| whole.strip_suffix(title));
        suites.is_some_and(|it| {
            it.is_empty() || [" > ", " › ", "::"].iter().any(|end| it.ends_with(end))
        })
    };
    if found.iter().any(|(_, test)| is_exact(test)) {
        found.retain(|(_, test)| is_exact(test));
    }
    let failed = found.iter().find(|(_, test)| test.outcome == Outcome::Failed);
    // The rest of a file's tests may lie past the end of a log that was cut.
    let is_pass = |(log, test): &&(&CiLog, &CiTest)| {
        test.outcome == Outcome::Passed && (title.is_some() || !log.is_cut)
    };
    let (log, test) = failed.or_else(|| found.iter().find(is_pass))?;
    let passed = test.outcome == Outcome::Passed;
    let verb = if passed { "passed" } else { "failed" };
    Some(CheckResult { passed, note: format!("Its test {verb} in CI job {}.", log.job.name) })
}

/// A runner prints a path from its package's folder, or from the root of its disk.
fn is_same_file(printed: &str, file: &str) -> bool {
    let printed = printed.replace('\\', "/");
    let [printed, file] = [printed.trim_start_matches("./"), file].map(|it| format!("/{it}"));
    printed.ends_with(&file) || file.ends_with(&printed)
}

#[cfg(test)]
mod tests {
    use localdost_domain::{CiJob, Outcome::*};

    use super::*;

    const FILE: &str = "web/test/cart.test.js";

    fn log(name: &str, tests: &[(Option<&str>, &str, Outcome)]) -> CiLog {
        let test = |(file, title, outcome): &(Option<&str>, &str, Outcome)| CiTest {
            file: file.map(str::to_owned),
            title: (*title).to_owned(),
            outcome: *outcome,
            count: 1,
        };
        let job =
            CiJob { name: name.into(), conclusion: Some("failure".into()), ..CiJob::default() };
        CiLog { job, tests: tests.iter().map(test).collect(), is_cut: false }
    }

    fn passed(logs: &[CiLog], title: Option<&str>) -> Option<bool> {
        result_of(logs, FILE, title).map(|it| it.passed)
    }

    #[test]
    fn a_title_matches_in_any_case_unless_the_log_names_another_file() {
        let of = |file| {
            passed(&[log("a", &[(file, "Cart > Adds an item now", Passed)])], Some("adds AN item"))
        };
        for file in [None, Some("test/cart.test.js"), Some(r"D:\a\web\test\cart.test.js")] {
            assert_eq!(of(file), Some(true), "{file:?}");
        }
        assert_eq!(of(Some("test/minicart.test.js")), None);
        assert_eq!(of(Some("art.test.js")), None);
    }

    #[test]
    fn a_longer_title_does_not_answer_for_a_test_that_was_skipped() {
        let tests = [(None, "cart > adds an item", Skipped), (None, "adds an item twice", Passed)];
        assert_eq!(passed(&[log("a", &tests)], Some("adds an item")), None);
    }

    #[test]
    fn a_failure_in_one_job_outweighs_a_pass_and_a_running_job_settles_nothing() {
        let mut logs = [log("a", &[(None, "pays", Passed)]), log("b", &[(None, "pays", Failed)])];
        assert_eq!(
            result_of(&logs, FILE, Some("pays")).unwrap().note,
            "Its test failed in CI job b."
        );
        logs.iter_mut().for_each(|log| log.job.conclusion = None);
        assert_eq!(passed(&logs, Some("pays")), None);
    }

    #[test]
    fn a_whole_file_needs_its_name_in_a_whole_log() {
        assert_eq!(passed(&[log("a", &[(None, "pays", Passed)])], None), None);
        let named = log("a", &[(Some(FILE), "pays", Passed)]);
        assert_eq!(passed(std::slice::from_ref(&named), None), Some(true));
        assert_eq!(passed(&[CiLog { is_cut: true, ..named }], None), None);
    }
}
