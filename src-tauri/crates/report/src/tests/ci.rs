use localdost_domain::{Adoption, Ci, CiJob, Review};

use super::{samples::*, *};
use crate::{safe_github_html, wrong_counts_of};

fn job(name: &str, passed: u32, failed: u32) -> CiJob {
    let conclusion = Some(if failed == 0 { "success" } else { "failure" }.to_owned());
    CiJob { name: name.into(), conclusion, passed, failed, ..CiJob::default() }
}

fn with_jobs(jobs: Vec<CiJob>) -> Review {
    Review { head: Some("7c6d5e4f".repeat(5)), ci: Ci { jobs, ..Ci::default() }, ..quiet() }
}

#[test]
fn only_jobs_with_test_lines_are_counted_and_details_lists_all() {
    let running = CiJob { name: "e2e".into(), ..CiJob::default() };
    let mut review = with_jobs(vec![running, job("lint", 0, 0), job("unit", 12, 0)]);
    review.ci.waiting = vec!["Pay by card".into()];
    review.ci.adopted = Some(Adoption::File { name: "a.json".into() });
    let comment = report(&review).comment;
    for line in ["The build ran 12 tests: 12 passed.", "results come from an imported file."] {
        assert!(visible(&comment).contains(line), "{comment}");
    }
    for line in [
        "- Tests in CI: 12 passed (job unit) on 7c6d5e4.",
        "- `lint`: success. It printed no test line.",
        "- Not run: \"Pay by card\". The CI job e2e is still running.",
    ] {
        assert!(comment.contains(line), "{comment}");
    }
    assert_readable(&comment);
    assert!(!report(&with_jobs(vec![job("lint", 0, 0)])).comment.contains("The build ran"));
}

#[test]
fn githubs_html_is_held_to_our_tags() {
    let html = r#"<p onclick="x()"><img src="https://a.test/p"><a href="javascript:x()">go</a></p>
        <script>x()</script><div class="highlight highlight-source-diff notranslate" dir="auto"><pre
        class="notranslate"><span class="pl-md">-a</span></pre></div><!-- localdost:report -->"#;
    let safe = safe_github_html(html);
    assert!(safe.contains(r#"<pre><code class="language-diff">-a</code></pre>"#), "{safe}");
    for part in ["x()", "img", "localdost"] {
        assert!(!safe.contains(part), "{safe}");
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config::with_cases(48))]

    #[test]
    fn our_ci_counts_hold_whatever_a_job_is_named_and_others_are_noticed(
        jobs in prop::collection::vec((awkward_text(), 1..50u32, 0..3u32), 1..4),
    ) {
        let named = |name| format!("{name}); 9 passed (job x");
        let mut review = with_jobs(jobs.iter().map(|it| job(&named(&it.0), it.1, it.2)).collect());
        let report = report(&review);
        prop_assert_eq!(report.wrong_counts, [""; 0], "{}", report.comment);
        review.ci.jobs[0].failed += 1;
        // What ran and what failed in the visible line, and what failed in Details.
        prop_assert_eq!(wrong_counts_of(&report.comment, &review).len(), 3);
    }
}
