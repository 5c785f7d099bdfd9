//! An audit that has not read the code never reads as clean.

use localdost_domain::{AuditState::*, Conclusion::Neutral, LaneState, Protocol, Protocol::*};
use serde_json::{Value, json};

use super::lab::*;

const PROTOCOLS: [Protocol; 4] = [Project, Tribunal, DeepDive, Board];
const MANIFEST: (&str, &str) = ("package.json", "{ \"dependencies\": { \"ms\": \"2\" } }\n");

fn with_code(protocol: Protocol) -> Lab {
    let mut lab = Lab::new(protocol, &[MANIFEST]);
    lab.commit("Add values", "2020-01-02", &[("src/m0.js", &code(3))]);
    lab
}

#[track_caller]
fn assert_incomplete(lab: &Lab) {
    let summary = &lab.audit.summary;
    let headline = &summary.headline;
    assert!(summary.is_incomplete && headline.contains("The audit is incomplete."), "{headline}");
    assert!(
        !headline.contains("Nothing critical") && !headline.contains("no findings"),
        "{headline}"
    );
    assert_eq!(summary.conclusion, Neutral);
}

#[test]
fn when_every_reviewer_fails_it_is_blocked_with_the_reason() {
    for protocol in PROTOCOLS {
        let lab = with_code(protocol).script(|_| json!("It is down.")).run();
        assert_incomplete(&lab);
        assert!(lab.ending().0 == Blocked && lab.audit.summary.headline.contains("It is down."));
        let lab = lab.script(|_| Value::Null).run();
        assert_eq!((lab.ending().0, lab.audit.summary.is_incomplete), (Done, false));
    }
}

#[test]
fn when_one_reviewer_fails_the_others_cannot_clear_the_code() {
    for (protocol, role) in [(Project, "security"), (Board, "reliability-auditor")] {
        let lab = with_code(protocol).order(|order| order.production = true);
        let script = move |request: &localdost_model::Request| {
            if request.role == role { json!("It is down.") } else { Value::Null }
        };
        assert_incomplete(&lab.script(script).run());
    }
}

#[test]
fn reading_settings_alone_is_no_audit_of_the_code() {
    let minified = "run();".repeat(2_000);
    for protocol in [Project, Tribunal, DeepDive] {
        let lab = Lab::new(protocol, &[MANIFEST, ("src/app.js", &minified)]);
        assert_incomplete(&lab.script(|_| Value::Null).run());
    }
    let lenses =
        ["appsec", "architecture", "reliability", "secrets-supply", "coverage", "typesafety"];
    let skipping =
        with_code(Tribunal).order(|it| it.tribunal.skip_lenses = lenses.map(Into::into).into());
    assert_incomplete(&skipping.script(|_| Value::Null).run());
}

#[test]
fn each_lane_lists_the_files_that_it_was_shown() {
    for protocol in PROTOCOLS {
        let lab = with_code(protocol).script(|_| Value::Null).run();
        let lanes = &lab.audit.result.lanes;
        assert!(
            lanes.iter().any(|lane| lane.paths.contains(&"src/m0.js".to_owned())),
            "{protocol}"
        );
        for lane in lanes.iter().filter(|lane| lane.state == LaneState::Done) {
            for prompt in lab.prompts(&lane.name).iter().filter(|_| lane.name != "assessor") {
                assert_eq!(lane.paths, files_in(prompt), "{}", lane.name);
            }
        }
        let read =
            |lab: &Lab| lab.audit.result.lanes.iter().map(|lane| lane.files_read).sum::<u32>();
        assert_eq!(read(&lab), read(&lab.run()), "{protocol} after a resume");
    }
}

#[test]
fn a_manifest_does_not_stand_for_the_code_in_a_lane_that_always_runs() {
    let lab = with_code(Project).script(|_| Value::Null).run();
    assert_eq!(files_in(&lab.prompts("security")[0]), ["package.json", "src/m0.js"]);
}
