//! A finding that is marked Not a risk counts nowhere, and nothing is done about it.

use localdost_domain::{AuditState::*, Conclusion::*, Protocol::*};
use localdost_model::Request;
use serde_json::{Value, json};

use super::{
    deep_dive::HEADER,
    lab::*,
    project::row,
    tribunal::{claim, opinion},
};

const FILE: &str = "src/m0.js";

/// One high finding, titled "Fault number2", in whichever audit asks.
fn one_high_finding(request: &Request) -> Value {
    let title = "Fault number2";
    let ids = ids_in(&request.prompt);
    match &*request.role {
        "code-quality" => json!({ "findings": [row(2, "high")] }),
        "code-reviewer" => json!({ "findings": [{
            "severity": "high", "title": title, "file": FILE, "line": 2,
            "problem": "It is off.", "fix": "Mend it.", "effort": "S",
        }] }),
        "appsec" => json!({ "findings": [claim(title, 2, "high")] }),
        "triage" => json!({ "opinions": [opinion(ids[0], "high", 0.9)] }),
        "explorer" => {
            let candidate =
                format!("[CANDIDATE] | C-1 | X | HIGH | bug | {FILE}:2 | {title} | e | i | HIGH");
            json!({ "rows": [HEADER, candidate] })
        }
        "reviewer-1" | "reviewer-2" => json!({ "verdicts": [
            { "id": ids[0], "reasoning": "It holds.", "verdict": "VERIFIED", "confidence": 0.9 },
        ] }),
        "critic-cause" | "critic-impact" => {
            json!({ "reasoning": "It holds.", "verdict": "SURVIVES", "severity": "high" })
        }
        "fixer" => edit(FILE, "value2 = 2;", BREAKS),
        _ => Value::Null,
    }
}

fn changed(protocol: localdost_domain::Protocol) -> Lab {
    let mut lab = Lab::new(protocol, &[("README.md", "Shop\n")]);
    lab.commit("Add values", "2020-01-02", &[(FILE, &code(9))]);
    lab.script(one_high_finding)
}

#[test]
fn in_each_audit_the_headline_and_the_report_follow_a_mark_and_its_undoing() {
    for protocol in [Project, Tribunal, DeepDive, Board] {
        let mut lab = changed(protocol).order(|order| order.no_fix = true).run();
        let unmarked = lab.audit.clone();
        assert!(unmarked.summary.headline.contains("1 finding (1 high)"), "{protocol}");
        assert!(unmarked.result.report.contains("Fault number2"), "{protocol}");

        lab.mark(0);
        let headline = &lab.audit.summary.headline;
        assert!(headline.contains("no findings") && !headline.contains("1 high"), "{headline}");
        assert!(!lab.audit.result.report.contains("Fault number2"), "{protocol}");
        assert_ne!(lab.ending().1, Failure);

        lab.audit.result.findings[0].not_a_risk = None;
        crate::restate(&mut lab.audit);
        assert_eq!(lab.audit, unmarked);
    }
}

#[test]
fn whatever_the_answer_a_finding_that_was_marked_during_the_pause_is_left_alone() {
    for choice in ["continue-fixing", "create-issues-for-rest", "move-remainder-to-TECHNICAL_DEBT"]
    {
        let mut lab = changed(Project).run();
        lab.mark(0);
        assert!(lab.pause().details[0].contains("0 high"));
        let lab = lab.answer(choice, None);
        assert_eq!((lab.ending(), lab.prompts("fixer").len()), ((Done, Success), 1), "{choice}");
        assert!(lab.host.drafted.lock().unwrap().is_empty());
        assert!(!lab.path("out/TECHNICAL_DEBT.md").exists());
    }
}

#[test]
fn the_answer_holds_for_the_findings_that_are_not_marked() {
    let mut lab = changed(Project)
        .script(|request| match &*request.role {
            "code-quality" => json!({ "findings": [row(2, "high"), row(8, "high")] }),
            _ => one_high_finding(request),
        })
        .run();
    lab.mark(0);
    let lab = lab.answer("continue-fixing", None);
    let rounds = lab.prompts("fixer");
    let mentions = |round: &String| ["Fault number2", "Fault number8"].map(|it| round.contains(it));
    assert_eq!(Vec::from_iter(rounds.iter().map(mentions)), [[true, true], [false, true]]);
}

#[test]
fn a_round_whose_fixer_failed_is_not_tried_again_for_a_marked_finding() {
    for protocol in [Project, Board] {
        let fixer_is_down = |request: &Request| match &*request.role {
            "fixer" => json!("It is down."),
            _ => one_high_finding(request),
        };
        let mut lab = changed(protocol).script(fixer_is_down).order(|order| order.yes = true).run();
        let asked = lab.prompts("fixer").len();
        assert!(asked > 0 && lab.audit.can_resume());
        lab.mark(0);
        let lab = lab.script(one_high_finding).run();
        assert_eq!((lab.ending(), lab.prompts("fixer").len()), ((Done, Success), asked));
    }
}
