//! The tribunal's calibration.

use localdost_domain::{Protocol::Tribunal, Severity};
use serde_json::{Value, json};

use super::{
    lab::*,
    project::with,
    tribunal::{FOLDER, claim, opinion},
};

/// One medium finding for each opinion, the first two on one line.
fn judging(lab: Lab, opinions: Vec<Value>) -> Lab {
    let claims = Value::from_iter(
        (1..=opinions.len() as u32).map(|it| claim(&format!("Mend n{it}"), it.max(2), "medium")),
    );
    let numbered = opinions
        .into_iter()
        .zip(1..)
        .map(|(it, number)| with(it, json!({ "id": format!("appsec-{number:03}") })));
    let opinions = Value::from_iter(numbered);
    lab.script(move |it| match &*it.role {
        "appsec" => json!({ "findings": claims }),
        "triage" => json!({ "opinions": opinions }),
        _ => Value::Null,
    })
    .run()
}

fn judged(opinions: Vec<Value>) -> Lab {
    judging(Lab::with_modules(Tribunal, 1, 20), opinions)
}

fn logged(lab: &Lab, field: &str) -> Value {
    let log = lab.read(&format!("{FOLDER}/triage.jsonl"));
    log.lines().map(|it| serde_json::from_str::<Value>(it).unwrap()[field].clone()).collect()
}

fn keep(severity: &str, fields: Value) -> Value {
    with(opinion("", severity, 0.9), fields)
}

#[test]
fn the_confidence_gate_is_tiered_by_severity() {
    let cases = [
        ("critical", 0.5, "keep"),
        ("critical", 0.49, "decision-required"),
        ("high", 0.5, "keep"),
        ("high", 0.49, "decision-required"),
        ("medium", 0.7, "keep"),
        ("medium", 0.69, "investigate"),
        ("low", 0.75, "keep"),
        ("low", 0.74, "investigate"),
    ];
    let lab =
        judged(cases.map(|(severity, confidence, _)| opinion("", severity, confidence)).into());
    assert_eq!(logged(&lab, "decision"), json!(cases.map(|it| it.2)));
}

#[test]
fn something_grave_that_is_undecided_or_put_off_in_doubt_needs_a_decision() {
    let cases = [
        ("critical", "investigate", 0.9, "decision-required"),
        ("high", "defer", 0.49, "decision-required"),
        ("high", "accept-risk", 0.5, "accept-risk"),
        ("medium", "defer", 0.3, "defer"),
    ];
    let opinions = cases.map(|(severity, decision, confidence, _)| {
        keep(severity, json!({ "decision": decision, "confidence": confidence }))
    });
    assert_eq!(logged(&judged(opinions.into()), "decision"), json!(cases.map(|it| it.3)));
}

#[test]
fn each_of_the_eight_decisions_lands_in_its_own_place() {
    let decisions = [
        "keep",
        "duplicate",
        "combine",
        "false-positive",
        "defer",
        "accept-risk",
        "decision-required",
        "investigate",
    ];
    let fields = |it| json!({ "decision": it, "duplicate_of": "appsec-001", "group": "One fix", "options": ["Split it.", "Leave it."] });
    let lab = judged(decisions.map(|it| keep("medium", fields(it))).into());
    assert_eq!(logged(&lab, "decision"), json!(decisions));
    let (report, plan) =
        (lab.read(&format!("{FOLDER}/report.md")), lab.read(&format!("{FOLDER}/plans/phase-1.md")));
    let heading_of = |number: u32| {
        let before = report.split_once(&format!("`appsec-00{number}`"))?.0;
        before.rsplit("## ").next()?.lines().next()
    };
    let wanted = [
        Some("Medium"),
        None,
        Some("Medium"),
        None,
        None,
        None,
        Some("Decisions needed"),
        Some("To investigate"),
    ];
    assert_eq!(Vec::from_iter((1..=8).map(heading_of)), wanted);
    assert!(
        report.contains("  - Split it.")
            && plan.contains("group-one-fix")
            && plan.contains("ADR-candidate")
    );
    assert!(!plan.contains("appsec-005") && !plan.contains("appsec-008"));
}

#[test]
fn an_opinion_that_lacks_its_grounds_decides_nothing() {
    let lab = judged(vec![
        keep("high", json!({ "counter_argument": "" })),
        keep("medium", json!({ "counter_argument": "" })),
        keep("medium", json!({ "decision": "false-positive", "rationale": " " })),
        keep("medium", json!({ "decision": "duplicate", "duplicate_of": "appsec-001" })),
    ]);
    assert_eq!(
        logged(&lab, "decision"),
        json!(["decision-required", "keep", "investigate", "investigate"])
    );
}

#[test]
fn a_prior_lifts_a_finding_that_stands_and_a_marker_nudges_one_level() {
    let opinions = vec![
        keep("low", json!({ "prior": "missing-ownership-check" })),
        keep("low", json!({ "prior": "literal-secret", "decision": "false-positive" })),
        keep("low", json!({ "borderline": true })),
        keep("low", json!({})),
    ];
    assert_eq!(
        logged(&judged(opinions.clone()), "final_severity"),
        json!(["high", "low", "low", "low"])
    );
    let mut generated = Lab::with_modules(Tribunal, 1, 20);
    for lines in 21..26 {
        generated.commit(
            "More\n\nCo-Authored-By: Copilot",
            "2020-01-02",
            &[("src/m0.js", &code(lines))],
        );
    }
    assert_eq!(
        logged(&judging(generated, opinions), "final_severity"),
        json!(["high", "low", "medium", "low"])
    );
}

#[test]
fn lows_beyond_five_roll_up_into_one_that_lists_each_place() {
    let lows = |count| judged(vec![opinion("", "low", 0.8); count]);
    assert!(lows(5).findings().iter().all(|it| it.group.is_none()));
    let lab = lows(7);
    let rollup = lab.findings().last().unwrap();
    assert_eq!(
        (lab.findings().len(), &*rollup.id, rollup.severity),
        (6, "appsec-lows", Severity::Low)
    );
    assert_eq!(Vec::from_iter(rollup.places.iter().map(|it| it.line)), [6, 7]);
}

#[test]
fn an_equal_key_is_a_duplicate_with_no_question_and_an_overlap_goes_to_triage() {
    let lab = Lab::with_modules(Tribunal, 1, 20).script(|it| match &*it.role {
        "appsec" => {
            json!({ "findings": [claim("Mend it", 1, "low"), claim("Mend it!", 9, "low")] })
        }
        "typesafety" => json!({ "findings": [claim("Other words", 1, "low")] }),
        "triage" => json!({ "opinions": [opinion(ids_in(&it.prompt)[0], "low", 0.9)] }),
        _ => Value::Null,
    });
    let lab = lab.run();
    assert_eq!(logged(&lab, "duplicate_of"), json!([null, "appsec-001", null]));
    assert_eq!(ids_in(&lab.prompts("triage")[0]), ["appsec-001"]);
    assert!(lab.prompts("triage")[1].contains("Earlier, on the same lines: appsec-001"));
}
