//! What the first lines say of the probes.

use localdost_domain::{BehaviorChange, Evidence, NotProbed, ProbeState, Probed, Review};

use super::{assert_readable, report, samples};
use crate::probes::summary;

const TOTAL: &str = "src/checkout/total.ts";

fn ended() -> Review {
    let mut review = samples::quiet();
    review.probes.state = ProbeState::Done;
    review
}

fn probed() -> Review {
    let mut review = ended();
    review.probes.probed.push(Probed { path: TOTAL.into(), function: "total".into(), calls: 90 });
    review
}

fn difference(bug_id: Option<&str>) -> BehaviorChange {
    BehaviorChange {
        cause: Some("cause-1".into()),
        bug_id: bug_id.map(str::to_owned),
        ..BehaviorChange::default()
    }
}

#[test]
fn finding_nothing_confirms_nothing() {
    let review = probed();
    assert!(summary(&review).ends_with("but other inputs may show one."));
    assert!(!summary(&review).contains("confirmed"));
    assert_readable(&report(&review).comment);
}

#[test]
fn a_bug_in_the_probed_code_is_a_difference() {
    let mut review = probed();
    review.bugs.push(samples::bug("bug-1", Evidence::Test));
    assert!(summary(&review).contains("A failed test shows that this code behaves differently."));

    review.behavior_changes.push(difference(Some("bug-1")));
    assert!(summary(&review).ends_with("confirmed 1 difference. It is part of a bug."));
    review.behavior_changes.push(difference(None));
    assert!(summary(&review).ends_with("confirmed 2 differences. 1 of them is part of a bug."));
}

#[test]
fn a_lack_of_time_is_told_as_that() {
    for (mut review, said) in [
        (ended(), "Nothing was probed, as the time ran out."),
        (probed(), "Their time ran out before they could finish."),
    ] {
        review.probes.not_probed.push(NotProbed { path: TOTAL.into(), ..NotProbed::default() });
        assert!(!summary(&review).contains("time"));
        review.probes.ran_out_of_time = true;
        assert!(summary(&review).contains(said), "{}", summary(&review));
        assert_readable(&report(&review).comment);
    }
}
