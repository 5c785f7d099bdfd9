use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use localdost_model::FaultKind;

use super::*;
use crate::{EvalChanges, score::RiskGrade};

const FEW: [&str; 3] = ["admin-export-unguarded", "invoice-tax-rounding", "helper-extracted"];

#[test]
fn a_model_that_is_always_right_passes_every_shipped_fixture() {
    let result = eval(&oracle(), &library(&[]), 1);
    let failed: Vec<_> = result.fixtures.iter().filter(|it| !it.passed()).collect();
    assert!(
        failed.is_empty(),
        "{:?}",
        Vec::from_iter(failed.iter().map(|it| (&it.facts.name, it.outcome(), &it.runs[0].risks)))
    );
    assert_eq!(result.summary.shortfalls, [""; 0]);
}

#[test]
fn a_model_that_finds_nothing_fails_the_gate() {
    let result = eval(&model("confirmed", |_, _| Ok(Vec::new())), &library(&FEW), 1);
    assert_eq!(
        result.summary.shortfalls,
        ["Recall: 0.00 (0 of 2), and the target is 0.7 or more."]
    );
    assert_eq!(metric(&result, "precision"), ("does not apply", None));
}

#[test]
fn a_model_that_flags_everything_fails_the_gate() {
    let flags_all = model("confirmed", |fixture, _| {
        let mut risks = right_risks(fixture);
        for diff in fixture.diffs() {
            let changed = diff.hunks.iter().flat_map(|it| &it.lines).filter_map(|it| it.changed());
            let place = |(side, line)| Place { path: diff.path.clone(), side, lines: [line; 2] };
            risks.extend(changed.rev().take(7).map(|it| risk(&place(it), "It could break.")));
        }
        risks.truncate(8);
        Ok(risks)
    });
    let result = eval(&flags_all, &library(&FEW), 1);
    for id in ["precision", "controlFalsePositives", "mustNotFlagHits"] {
        assert_eq!(metric(&result, id).1, Some(false), "{id}");
    }
    assert_eq!(metric(&result, "located").0, "1.00 (2 of 2)");
}

#[test]
fn a_risk_on_the_right_line_must_also_name_the_fault() {
    // `cent` counts at the start of a word only.
    let vague =
        model("confirmed", |it, _| Ok(vec![risk(&it.facts.must_find[0].at[0], "A recent edit.")]));
    let result = eval(&vague, &library(&["invoice-tax-rounding"]), 1);
    assert_eq!(result.fixtures[0].outcome(), "1 missed, 1 vague risk");
    assert_eq!(metric(&result, "precision").0, "0.00 (0 of 1)");
}

#[test]
fn a_second_risk_for_one_fault_lowers_precision() {
    let library = library(&["skipped-test-hides-bug"]);
    let review =
        with_reviewer(Some(&oracle()), |it| it.read(&library.fixtures[0].scope()).unwrap());
    let risk = review.shown_risks().next().unwrap().clone();
    let review = localdost_domain::Review { risks: vec![risk.clone(), risk], ..review };
    let score = crate::FixtureScore::of(&library.fixtures[0].facts, &review, true);
    let grades: Vec<_> = score.risks.iter().map(|it| it.grade).collect();
    assert_eq!(grades, [RiskGrade::Right, RiskGrade::Duplicate]);
    assert_eq!((score.after_verifier.right, score.after_verifier.judged), (1, 2));
}

#[test]
fn a_failed_model_misses_what_the_rules_find() {
    let library = library(&["selector-renamed", "helper-extracted"]);
    let by_rules = with_reviewer(None, |reviewer| evaluate(reviewer, &library, 1).unwrap());
    assert_eq!(metric(&by_rules, "recall").0, "1.00 (1 of 1)");
    assert_eq!(metric(&by_rules, "verifierRecallLoss"), ("does not apply", None));

    let down = model("confirmed", |_, _| Err(Fault::new(FaultKind::Denied, "No key.")));
    let result = eval(&down, &library, 1);
    assert_eq!(metric(&result, "recall"), ("0.00 (0 of 1)", Some(false)));
    assert_eq!(metric(&result, "coverageComplete"), ("0 of 2", Some(false)));
    assert!(result.fixtures.iter().all(|it| it.outcome() == "The model failed"));
    assert_eq!(result.fixtures[1].runs[0].risks[0].grade, RiskGrade::NoCredit);

    let changes = EvalChanges::between(&by_rules, &result);
    assert_eq!((&*changes.metrics[1].name, changes.metrics[1].better), ("Recall", Some(false)));
    assert_eq!(changes.fixtures.last().unwrap().better, Some(false));
    assert!(changes.cautions.is_empty());
}

#[test]
fn what_the_verifier_refutes_is_its_recall_loss() {
    let result = eval(&model("refuted", |it, _| Ok(right_risks(it))), &library(&FEW), 1);
    assert_eq!(metric(&result, "verifierRecallLoss"), ("2", Some(false)));
    assert_eq!(metric(&result, "precisionBeforeVerifier").0, "1.00 (2 of 2)");
    assert_eq!(metric(&result, "recall").0, "0.00 (0 of 2)");
}

#[test]
fn several_runs_give_the_median() {
    let asked = AtomicUsize::new(0);
    let unsteady = model("confirmed", move |fixture, _| {
        Ok(if asked.fetch_add(1, Relaxed) == 1 { Vec::new() } else { right_risks(fixture) })
    });
    let result = eval(&unsteady, &library(&["invoice-tax-rounding"]), 3);
    assert_eq!(metric(&result, "recall"), ("1.00 (1 of 1, 0 of 1, 1 of 1)", Some(true)));
    assert_eq!(result.fixtures[0].outcome(), "1 missed (failed 1 of 3 runs)");
    assert_eq!(metrics::median(vec![4.0, 0.0, 1.0, 0.0]), Some(0.5));
}
