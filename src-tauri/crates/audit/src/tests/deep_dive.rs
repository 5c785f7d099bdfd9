use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
};

use localdost_domain::{AuditState::*, DiveProfile, Protocol::DeepDive, Severity};
use localdost_model::Request;
use serde_json::{Value, json};

use super::lab::*;

pub const HEADER: &str = "[CANDIDATE] | candidate_id | lane | severity | category | file:line | claim | evidence_summary | impact_context | confidence";

/// The size of each mission.
fn missions(lab: Lab) -> Vec<usize> {
    let wiring = lab.run().audit.result.wiring;
    assert_eq!(BTreeSet::from_iter(wiring.iter().map(|it| &it.path)).len(), wiring.len());
    wiring.chunk_by(|a, b| a.mission == b.mission).map(<[_]>::len).collect()
}

#[test]
fn a_mission_has_at_most_eight_files_and_3500_lines_and_the_map_fifty_files() {
    let of = |files, lines| missions(Lab::with_modules(DeepDive, files, lines));
    assert_eq!([of(8, 1), of(9, 1)], [vec![8], vec![8, 1]]);
    assert_eq!([of(2, 1750), of(2, 1751)], [vec![2], vec![1, 1]]);
    assert_eq!([of(50, 1), of(51, 1)].map(|it| it.iter().sum::<usize>()), [50, 50]);
    let notes = |files| Lab::with_modules(DeepDive, files, 1).run().audit.result.notes;
    assert!(notes(50).is_empty() && notes(51)[0].contains("left out 1 other file"));
}

#[test]
fn files_that_import_each_other_share_a_mission_and_a_topic_finds_its_files() {
    let mut lab = Lab::with_modules(DeepDive, 12, 1);
    lab.commit(
        "Wire",
        "2020-01-02",
        &[("a/payment.js", "import '../z/tax.js';\n"), ("z/tax.js", &code(1))],
    );
    let lab = lab.run();
    let mission = |path| lab.audit.result.wiring.iter().find(|it| it.path == path).unwrap().mission;
    assert_eq!(mission("a/payment.js"), mission("z/tax.js"));
    let lab = lab.order(|it| it.scope = Some("payments flow".into())).run();
    assert_eq!(
        Vec::from_iter(lab.audit.result.wiring.iter().map(|it| &*it.path)),
        ["a/payment.js"]
    );
}

#[test]
fn each_profile_has_its_lanes() {
    use DiveProfile::*;
    for (profile, wanted) in [
        (Standard, "SCOPE WIRING RUNTIME TEST"),
        (Security, "SCOPE WIRING SECURITY"),
        (Ux, "SCOPE UX"),
        (Architecture, "SCOPE WIRING RUNTIME PERFORMANCE"),
        (Full, "SCOPE WIRING RUNTIME UX SECURITY TEST PERFORMANCE DOCS"),
    ] {
        let lab = Lab::with_modules(DeepDive, 1, 1).order(|it| it.deep_dive.profile = profile);
        let lanes = lab.script(|_| Value::Null).run().audit.result.lanes;
        let names = lanes
            .iter()
            .filter(|it| it.stage.starts_with("Wave"))
            .filter_map(|it| it.name.split(' ').next());
        assert_eq!(Vec::from_iter(names).join(" ").to_uppercase(), wanted);
    }
}

#[test]
fn the_waves_grow_with_the_scope_up_to_the_cap() {
    use DiveProfile::*;
    for (files, profile, cap, most) in [
        (1, Standard, None, 2),
        (24, Ux, None, 3),
        (50, Ux, None, 6),
        (50, Full, None, 8),
        (50, Ux, Some(4), 4),
    ] {
        let gauge = Gauge::default();
        let held = gauge.clone();
        let lab = Lab::with_modules(DeepDive, files, 1)
            .order(|it| (it.deep_dive.profile, it.deep_dive.max_explorers) = (profile, cap));
        lab.script(move |_| held.hold(most)).run();
        assert_eq!(gauge.most(), most);
    }
}

#[test]
fn a_lane_gets_two_retries_and_one_alternative_before_it_blocks() {
    for (failures, state) in [(3, Done), (4, Blocked)] {
        let tries = AtomicUsize::new(0);
        let lab = Lab::with_modules(DeepDive, 1, 1)
            .order(|it| it.deep_dive.profile = DiveProfile::Ux)
            .script(move |it| {
                let is_ux = it
                    .system
                    .starts_with(include_str!("../../prompts/deep-dive/UX_FLOW.md").trim_end());
                if is_ux && tries.fetch_add(1, SeqCst) < failures {
                    json!("It is down.")
                } else {
                    Value::Null
                }
            });
        let lab = lab.run();
        assert_eq!((lab.ending().0, lab.prompts("explorer").len()), (state, 5));
        assert_eq!(lab.path("out/.swarm/deep-dive/report.md").exists(), state == Done);
    }
    let headless =
        Lab::with_modules(DeepDive, 1, 1).script(|_| json!({ "rows": ["I found nothing."] })).run();
    assert!(headless.audit.summary.headline.starts_with("BLOCKED."));
}

#[test]
fn a_row_that_cites_unseen_code_is_dropped_and_the_rest_stand() {
    let row = |place| format!("[CANDIDATE] | C | L | LOW | bug | {place} | Claim | E | I | HIGH");
    let rows = json!({ "rows": [HEADER, row("src/m0.js:1"), row("src/other.js:1")] });
    let verdicts = json!({ "verdicts": [{ "id": "DD-C001", "reasoning": "Seen.", "confidence": 0.8, "verdict": "VERIFIED" }] });
    let lab = Lab::with_modules(DeepDive, 1, 1).script(move |it| match &*it.role {
        "explorer" => rows.clone(),
        "assessor" => Value::Null,
        _ => verdicts.clone(),
    });
    let lab = lab.run();
    assert_eq!((lab.ending().0, lab.findings().len()), (Done, 1));
    assert!(lab.prompts("assessor")[0].contains("value1 = 1"));
    assert!(lab.audit.result.notes.iter().any(|it| it.starts_with("Dropped for citing")));

    let rows = json!({ "rows": [HEADER, row("m0.js:1")] });
    let astray = Lab::with_modules(DeepDive, 1, 1).script(move |_| rows.clone()).run();
    assert_eq!(astray.ending().0, Blocked);
}

#[test]
fn a_topic_finds_longer_words_and_short_ones() {
    let files = ["src/authentication.js", "src/db.js", "src/dbus.js"].map(|it| (it, "run();\n"));
    for (topic, found) in [("auth", files[0].0), ("the db", files[1].0)] {
        let lab = Lab::new(DeepDive, &files).order(|it| it.scope = Some(topic.into())).run();
        assert_eq!(Vec::from_iter(lab.audit.result.wiring.iter().map(|it| &*it.path)), [found]);
    }
}

/// Each lane raises the same candidates, 20 lines apart. Both reviewers verify, unless `judge` answers.
fn diving(
    severities: &[&str],
    judge: impl Fn(&str, &str) -> Option<Value> + Send + Sync + 'static,
) -> Lab {
    let row = |(severity, at): (&&str, u32)| {
        format!(
            "[CANDIDATE] | C | L | {severity} | bug | src/m0.js:{} | Claim{at} | E | I | HIGH",
            at * 20
        )
    };
    let rows =
        Vec::from_iter([HEADER.to_owned()].into_iter().chain(severities.iter().zip(1..).map(row)));
    let script = move |Request { role, prompt, .. }: &Request| match &**role {
        "explorer" => json!({ "rows": rows }),
        "reviewer-1" | "reviewer-2" => {
            let verdict = |id: &&str| json!({ "id": id, "reasoning": "Seen.", "confidence": 0.8, "verdict": judge(role, id).unwrap_or(json!("VERIFIED")) });
            json!({ "verdicts": Value::from_iter(ids_in(prompt).iter().map(verdict)) })
        }
        "assessor" => Value::Null,
        _ => judge(role, ids_in(prompt)[0]).unwrap_or(challenge("SURVIVES", "high")),
    };
    Lab::with_modules(DeepDive, 1, 300).script(script)
}

fn challenge(verdict: &str, severity: &str) -> Value {
    json!({ "reasoning": "Weighed.", "verdict": verdict, "severity": severity })
}

#[test]
fn both_reviewers_see_every_shard_of_ten_the_worst_first() {
    for (count, wanted) in [(10, vec![10]), (11, vec![10, 1])] {
        let lab = diving(&[vec!["LOW"; count - 1], vec!["MEDIUM"]].concat(), |_, _| None).run();
        assert_eq!((lab.findings().len(), lab.findings()[0].lanes.len()), (count, 4));
        for prompts in ["reviewer-1", "reviewer-2"].map(|it| lab.prompts(it)) {
            assert_eq!(Vec::from_iter(prompts.iter().map(|it| ids_in(it).len())), wanted);
            assert_eq!(ids_in(&prompts[0])[0], format!("DD-C0{count}"));
        }
    }
}

#[test]
fn a_finding_needs_both_reviewers() {
    let judge = |role: &str, id: &str| {
        (id == "DD-C003" || id == "DD-C002" && role == "reviewer-2").then(|| json!("REJECTED"))
    };
    let lab = diving(&["HIGH"; 3], judge).run();
    assert_eq!(
        Vec::from_iter(lab.findings().iter().map(|it| &*it.verdict)),
        ["VERIFIED", "NEEDS_MORE_EVIDENCE", "REJECTED"]
    );
    assert_eq!(lab.prompts("critic-cause").len(), 1);
}

#[test]
fn the_critic_sees_only_high_and_critical_and_only_survivors_twice() {
    let lab =
        diving(&["CRITICAL", "CRITICAL", "HIGH", "HIGH", "MEDIUM"], |role, id| match (role, id) {
            ("critic-cause", "DD-C002") => Some(challenge("DOWNGRADE", "critical")),
            ("critic-cause", "DD-C003") => Some(challenge("REJECT", "high")),
            ("critic-impact", "DD-C004") => Some(challenge("DOWNGRADE", "low")),
            _ => None,
        })
        .run();
    let critics = lab.requests().into_iter().filter(|it| it.0.starts_with("critic"));
    let order = Vec::from_iter(
        critics.map(|(role, prompt)| format!("{} {}", &role[7..], &ids_in(&prompt)[0][6..])),
    );
    assert_eq!(order, ["cause 1", "cause 2", "cause 3", "cause 4", "impact 1", "impact 4"]);
    let ended = |id| lab.audit.finding(id).map(|it| (it.severity, it.is_open())).unwrap();
    let wanted = [
        (Severity::High, true),
        (Severity::High, true),
        (Severity::High, false),
        (Severity::Low, true),
    ];
    assert_eq!(["DD-C001", "DD-C002", "DD-C003", "DD-C004"].map(ended), wanted);
}

#[test]
fn the_report_has_seven_parts_and_draws_the_wiring() {
    let mut lab =
        diving(&["MEDIUM", "INFO"], |_, _| None).order(|it| it.deep_dive.json_block = true);
    lab.commit("Wire", "2020-01-02", &[("src/main.js", "import './m0.js';\n")]);
    let report = lab.run().read(".swarm/deep-dive/report.md");
    let parts: Vec<_> = report.split("\n## ").skip(1).collect();
    assert_eq!(parts.len(), 7);
    assert!(
        parts[0].contains("src/main.js\n└─▶ src/m0.js")
            && parts[2].contains("DD-C001")
            && parts[4].contains("DD-C002"),
        "{report}"
    );
}

#[test]
fn uncommitted_work_asks_first_even_with_yes() {
    let dirty = |is_allowed| {
        let lab = Lab::with_modules(DeepDive, 1, 1)
            .order(|it| (it.yes, it.deep_dive.allow_dirty) = (true, is_allowed));
        lab.write("src/m0.js", "changed();\n");
        lab.script(|_| Value::Null).run()
    };
    let asked = dirty(false);
    assert_eq!((&*asked.pause().kind, asked.requests().len()), ("dirty", 0));
    for lab in [asked.answer("proceed", None), dirty(true)] {
        assert!(lab.ending().0 == Done && !lab.prompts("explorer")[0].contains("changed()"));
    }
}

#[test]
fn updating_main_asks_before_it_leaves_the_branch_and_fetches_elsewhere() {
    let mut lab = Lab::with_modules(DeepDive, 1, 1);
    let old = lab.audit.summary.head.clone();
    lab.commit("Newer", "2020-01-02", &[("src/m0.js", "newer();\n")]);
    let (newer, origin) =
        (lab.audit.summary.head.clone(), lab.path("origin.git").display().to_string());
    let steps: [&[&str]; 4] = [
        &["clone", "-q", "--bare", ".", &origin],
        &["remote", "add", "origin", &origin],
        &["reset", "-q", "--hard", &old],
        &["checkout", "-q", "-b", "topic"],
    ];
    steps.iter().for_each(|args| drop(lab.git(args, "2020-01-02")));
    lab.audit.summary.head.clone_from(&old);
    let lab = lab.order(|it| it.deep_dive.update_main = true).script(|_| Value::Null).run();
    assert_eq!(lab.pause().kind, "switch");
    let lab = lab.answer("proceed", None);
    assert_eq!((lab.ending().0, &lab.audit.summary.head), (Done, &newer));
    assert_eq!(lab.git(&["rev-parse", "main"], "2020-01-02"), old);
}
