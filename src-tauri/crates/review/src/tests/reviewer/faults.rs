//! A model that fails never passes for one that found nothing.

use localdost_domain::{RiskStatus, Unwatched};
use localdost_model::{FaultKind, Setup as ModelSetup, Spec};

use super::*;
use crate::{fitness, tests::shown};

fn mock() -> Model {
    let setup = ModelSetup {
        spec: Spec::Mock,
        url: None,
        key: None,
        max_tokens: None,
        context_tokens: None,
    };
    Model::open(setup).unwrap().unwrap()
}

#[test]
fn each_fault_gives_the_rules_review_labelled_and_incomplete() {
    let fault = |kind| Err(Fault::new(kind, "The server said no."));
    let text = |text: &str| Ok(text.to_owned());
    for reply in [
        fault(FaultKind::RateLimited),
        fault(FaultKind::TimedOut),
        fault(FaultKind::Refused),
        text("Looks good to me."),
        text(r#"{"risks": [{"why": "The"#),
        text(r#"{"risks": []}"#),
        text(SHOP[0].1),
        text(""),
    ] {
        let name = format!("{reply:?}");
        let script = Script::raw(move |_, _| reply.clone());
        let review = script.review(SHOP);
        assert!((1..=6).contains(&script.sent("reviewer").len()), "{name}");
        assert_eq!(shown(&review), ["lens:qa-money"], "{name}");
        assert!(review.incomplete[0].starts_with("The model review did not happen."), "{name}");
        assert!(review.engine.starts_with("Rule-based review"), "{name}");
        let report = localdost_report::render(&review, &[], &Default::default());
        assert!(report.headline.result.contains("The model review did not happen"), "{name}");
        assert!(report.check.title.starts_with("Incomplete: no model review"), "{name}");
    }
}

#[test]
fn a_verifier_that_fails_or_skips_a_risk_confirms_nothing() {
    for reply in ["No idea.", r#"{"verdicts": []}"#] {
        let script = Script::raw(move |request, _| match request.role.as_str() {
            "verifier" => Ok(reply.to_owned()),
            _ => Ok(found(&[risk(json!({}))]).to_string()),
        });
        let review = script.review(SHOP);
        assert_eq!((by_model(&review)[0].status, review.bugs.len()), (RiskStatus::Unverified, 0));
        assert!(review.incomplete[0].starts_with("The verifier did not finish."));
        assert!(visible(&review).contains("could not check its own findings"));
    }
}

#[test]
fn with_nothing_to_review_or_the_review_off_no_model_is_asked() {
    let script = Script::finding(&[]);
    let review = script.review(&[("package-lock.json", "-{}\n+{ \"a\": 1 }")]);
    assert!(review.summary.nothing_to_review && review.incomplete.is_empty());
    let script = script.options(|it| it.enabled = false);
    assert!(script.review(SHOP).model.is_none() && script.sent("reviewer").is_empty());
}

#[test]
fn mock_output_is_labelled_and_displaces_nothing() {
    let review = Setup { model: Some(mock()), ..Setup::default() }.review(SHOP);
    assert_eq!((shown(&review), review.bugs.len()), (vec!["mock", "lens:qa-money"], 0));
    assert!(visible(&review).contains("mock output") && review.incomplete.is_empty());
}

#[test]
fn only_a_model_that_tells_the_bug_from_the_clean_change_is_fit() {
    let flagging = |seats: &'static [u32], invoice: &'static [u32]| {
        Model::scripted(move |request| {
            let is_seats = request.prompt.contains("seats.js");
            let (path, lines) =
                if is_seats { ("src/seats.js", seats) } else { ("src/invoice.js", invoice) };
            let at = |line| {
                risk(json!({ "citations": [{ "path": path, "line": line, "side": "new" }] }))
            };
            Ok(match request.role.as_str() {
                "verifier" => verdicts(request, "confirmed").to_string(),
                _ => found(&lines.iter().map(at).collect::<Vec<_>>()).to_string(),
            })
        })
    };
    for (model, verdict) in [
        (flagging(&[14], &[]), "This model is fit"),
        (flagging(&[], &[]), "not fit to review. It missed"),
        (flagging(&[2], &[]), "not fit to review. It missed"),
        (flagging(&[14], &[2]), "1 risk on a change that alters nothing"),
        (flagging(&[2, 8, 14], &[]), "3 risks on a change with one bug"),
        (Model::scripted(|_| Ok("Hello".into())), "The model review did not happen"),
        (mock(), "The mock is not fit"),
    ] {
        let result = fitness(&model, &Unwatched);
        assert!(
            result.verdict.contains(verdict) && result.verdict.ends_with("seconds."),
            "{result:?}"
        );
        assert_eq!(result.fit, verdict == "This model is fit");
    }
}
