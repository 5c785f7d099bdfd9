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

fn down() -> Model {
    model("confirmed", |_, _| Err(Fault::new(FaultKind::Denied, "No key.")))
}

fn verdicts(result: &EvalResult) -> Vec<(&str, bool)> {
    let metrics = result.summary.metrics.iter();
    metrics.filter_map(|metric| Some((metric.id.as_str(), metric.met?))).collect()
}

#[test]
fn a_model_that_fails_on_every_fixture_measures_nothing() {
    let library = library(&["selector-renamed", "helper-extracted"]);
    let by_rules = with_reviewer(None, |reviewer| evaluate(reviewer, &library, 1).unwrap());
    assert_eq!(metric(&by_rules, "recall").0, "1.00 (1 of 1)");
    assert_eq!(metric(&by_rules, "verifierRecallLoss"), ("does not apply", None));

    let result = eval(&down(), &library, 1);
    assert_eq!(metric(&result, "recall"), ("not measured", None));
    assert_eq!(metric(&result, "controlFalsePositives"), ("not measured", None));
    assert_eq!(verdicts(&result), [("coverageComplete", false)]);
    let reason = result.summary.model_failure.clone().unwrap();
    assert!(reason.starts_with("Nothing was measured") && reason.contains("No key."), "{reason}");
    assert_eq!(result.summary.shortfalls, [reason]);
    assert!(result.fixtures.iter().all(|it| it.outcome() == "The model failed"));
    assert_eq!(result.fixtures[1].runs[0].risks[0].grade, RiskGrade::NoCredit);

    for (old, new) in [(&by_rules, &result), (&result, &by_rules)] {
        let changes = EvalChanges::between(old, new);
        assert!(changes.metrics.iter().chain(&changes.fixtures).all(|it| it.better.is_none()));
        assert!(changes.cautions[0].contains("its model failed"));
    }
}

#[test]
fn a_model_that_fails_in_one_run_meets_no_target() {
    let asked = AtomicUsize::new(0);
    let unsteady = model("confirmed", move |fixture, _| match asked.fetch_add(1, Relaxed) {
        0 => Err(Fault::new(FaultKind::Other, "It is down.")),
        _ => Ok(right_risks(fixture)),
    });
    let result = eval(&unsteady, &library(&FEW), 3);
    assert_eq!(verdicts(&result), [("coverageComplete", false)]);
    assert!(metric(&result, "recall").0.starts_with("1.00"));
    assert!(result.summary.shortfalls[0].contains("failed on 1 of 3 fixtures"));
}

#[test]
fn a_saved_result_that_passed_off_failures_as_figures_is_read_without_them() {
    let result = eval(&down(), &library(&FEW), 1);
    let mut saved = json!(result);
    saved.as_object_mut().unwrap().remove("modelFailure");
    saved["metrics"][2]["met"] = json!(true);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, saved.to_string()).unwrap();
    assert_eq!(EvalResult::read(file.path()).unwrap(), result);
}

#[test]
fn more_runs_with_the_same_outcome_are_no_change() {
    let (library, blind) = (library(&FEW), model("confirmed", |_, _| Ok(Vec::new())));
    let (once, thrice) = (eval(&blind, &library, 1), eval(&blind, &library, 3));
    assert_eq!(EvalChanges::between(&once, &thrice).fixtures, []);
    let mended = EvalChanges::between(&thrice, &eval(&oracle(), &library, 1)).fixtures;
    assert_eq!(Vec::from_iter(mended.iter().map(|it| it.better)), [Some(true); 2]);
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
