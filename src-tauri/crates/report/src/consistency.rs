//! Reads a report's test counts back, and holds them against the run.

use std::sync::LazyLock;

use localdost_domain::{Review, TestCounts};
use regex::Regex;

/// Only at the start of a line or a list item, where a report states its own counts. Further in,
/// such words come from a test's title or its output.
static RAN: LazyLock<Regex> = LazyLock::new(|| {
    let opening = r"(?:Ran ([0-9]+) (?:selected )?tests?(?: from [^:]+:)?|([0-9]+) automated tests? (?:ran|passed))";
    Regex::new(&format!(r"^(?:- )?{opening}([^.(]*)")).expect("a valid pattern")
});
static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
    let subject = r"(?:[.)] ([0-9]+)|^(?:- )?(?:Tests did not run\. )?(?:All ([0-9]+) (?:automated tests|tests from [^:()]+)|The only (?:automated test|test from [^:()]+)))";
    Regex::new(&format!(r"{subject} (?:was|were) skipped \(")).expect("a valid pattern")
});
static PART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"([0-9]+) (passed|failed|flaky|skipped)").expect("a valid pattern")
});

static OF_TESTS_REPO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:- )?(?:Ran [0-9]+|All [0-9]+|The only) tests? from ").expect("a valid pattern")
});

static BUILD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^The build ran ([0-9]+) tests?: ([^.]*)").expect("a valid pattern")
});
static CI_JOB: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^(?:- )?Tests in CI: |\); )([0-9][^(]*) \(job ").expect("a valid pattern")
});

/// [`wrong_counts`], and the lines about the PR's own CI held against its jobs.
pub fn wrong_counts_of(markdown: &str, review: &Review) -> Vec<String> {
    let (ci, mut problems) =
        (review.ci.counts(), wrong_counts(markdown, TestCounts::apart(&review.tests)));
    let number = |text: &str| text.parse().unwrap_or(usize::MAX);
    for line in outside_fences(markdown) {
        let (ran, parts) = if let Some(build) = BUILD.captures(line) {
            (Some((number(&build[1]), ci.ran(), "ran")), build[2].to_owned())
        } else if line.trim_start_matches("- ").starts_with("Tests in CI: ") {
            (None, CI_JOB.captures_iter(line).map(|job| format!("{} ", &job[1])).collect())
        } else {
            continue;
        };
        let said = |what: &str| {
            let named = PART.captures_iter(&parts).filter(|part| &part[2] == what);
            named.fold(0, |sum: usize, part| sum.saturating_add(number(&part[1])))
        };
        let outcomes =
            [(said("passed"), ci.passed, "passed"), (said("failed"), ci.failed, "failed")];
        let wrong = ran.into_iter().chain(outcomes).filter(|(said, real, _)| said != real);
        problems.extend(wrong.map(|(said, real, what)| {
            format!("The report says that {said} {what} in CI, but its logs have {real}.")
        }));
    }
    problems
}

/// One sentence for each count in `markdown` that the run does not bear out. The line of a Tests
/// repo is held against that repo's tests, and every other line against the repo's own.
pub fn wrong_counts(markdown: &str, [own, outside]: [TestCounts; 2]) -> Vec<String> {
    let (of_outside, of_own): (Vec<_>, Vec<_>) =
        outside_fences(markdown).partition(|line| OF_TESTS_REPO.is_match(line));
    [wrong_in(&of_own, own, "the run"), wrong_in(&of_outside, outside, "the Tests repo")].concat()
}

fn wrong_in(lines: &[&str], counts: TestCounts, source: &str) -> Vec<String> {
    let mut problems = Vec::new();
    let mut compare = |said: Option<usize>, real: usize, what: &str| {
        if said != Some(real) {
            let said = said.map_or("a huge number".to_owned(), |it| it.to_string());
            problems.push(format!("The report says that {said} {what}, but {source} has {real}."));
        }
    };
    let (mut lists_skipped_as_ran, mut states_skipped, mut states_ran) = (false, false, false);
    for line in lines {
        let ran = RAN.captures(line);
        if let Some(ran) = &ran {
            states_ran = true;
            compare(
                ran.get(1).or(ran.get(2)).and_then(|it| it.as_str().parse().ok()),
                counts.ran(),
                "ran",
            );
            if ran[0].trim_end().ends_with("passed") && !PART.is_match(&ran[3]) {
                compare(Some(counts.ran()), counts.passed, "passed");
            }
            for part in PART.captures_iter(&ran[3]) {
                match &part[2] {
                    "passed" => compare(part[1].parse().ok(), counts.passed, "passed"),
                    "failed" => compare(part[1].parse().ok(), counts.failed, "failed"),
                    "flaky" => compare(part[1].parse().ok(), counts.flaky, "were flaky"),
                    _ => lists_skipped_as_ran = true,
                }
            }
        }
        let skipped =
            SKIPPED.captures_iter(line).last().filter(|it| ran.is_some() || it.get(1).is_none());
        if let Some(skipped) = skipped {
            states_skipped = true;
            let said =
                skipped.get(1).or(skipped.get(2)).map_or(Some(1), |it| it.as_str().parse().ok());
            compare(said, counts.skipped, "were skipped");
        }
    }
    if states_ran && !states_skipped {
        compare(Some(0), counts.skipped, "were skipped");
    }
    problems.extend(
        lists_skipped_as_ran
            .then(|| "The report counts skipped tests among those that ran.".to_owned()),
    );
    problems.dedup();
    problems
}

fn outside_fences(markdown: &str) -> impl Iterator<Item = &str> {
    let mut fence = None;
    markdown.lines().filter(move |line| {
        let was_open = fence.is_some();
        fence = crate::sticky::fence_after(fence, line);
        !was_open && fence.is_none()
    })
}
