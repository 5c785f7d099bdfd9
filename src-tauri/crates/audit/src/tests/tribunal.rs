use std::{collections::BTreeSet, fs, process::Command, sync::atomic::Ordering::SeqCst};

use localdost_domain::{AuditState::*, Protocol::Tribunal};
use localdost_model::Request;
use localdost_report::audit::issue_of;
use serde_json::{Value, json};

use super::lab::*;
use crate::Docket;

pub const FOLDER: &str = ".codearbiter/reports/2026-06-01-repo";

pub fn claim(title: &str, line: u32, severity: &str) -> Value {
    json!({
        "title": title, "category": "reliability", "severity": severity, "confidence": 0.9,
        "locations": [{ "path": "src/m0.js", "lines": line.to_string() }],
        "evidence": "The value is wrong.", "impact": "Totals are off.", "recommendation": "Mend the value.",
        "acceptance_criteria": ["The total is right."], "effort": "S",
    })
}

pub fn opinion(id: &str, severity: &str, confidence: f64) -> Value {
    json!({
        "id": id, "decision": "keep", "severity": severity, "confidence": confidence,
        "rationale": "The code shows it.", "counter_argument": "Nothing may call it.",
    })
}

/// A finding in the first wave and one in the last.
fn script(request: &Request) -> Value {
    match &*request.role {
        "appsec" => {
            json!({ "findings": [claim("Check `$(touch hit)` and it's \"owner\"", 1, "high")] })
        }
        "typesafety" => json!({ "findings": [claim("Narrow the type", 2, "medium")] }),
        "triage" => {
            json!({ "opinions": Value::from_iter(ids_in(&request.prompt).iter().map(|id| opinion(id, "high", 0.9))) })
        }
        _ => Value::Null,
    }
}

fn small() -> Lab {
    Lab::with_modules(Tribunal, 1, 100).script(script)
}

/// With something for each lens to read.
fn whole() -> Lab {
    let paths = [
        "src/m0.js",
        "package.json",
        "db/migrations/001.sql",
        "test/a.test.js",
        "Dockerfile",
        "src/jobs/mail.js",
    ];
    let text = code(3);
    Lab::new(Tribunal, &paths.map(|path| (path, &*text))).script(script)
}

fn events(lab: &Lab) -> Vec<Value> {
    lab.read(&format!("{FOLDER}/run.jsonl"))
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect()
}

fn report(lab: &Lab) -> String {
    lab.read(&format!("{FOLDER}/report.md"))
}

#[test]
fn the_estimate_follows_from_its_own_sentence() {
    // Four lenses have something to read.
    let large = Lab::new(Tribunal, &[("src/m0.js", &"export let a;\n".repeat(5_000))]);
    let estimate = large.run().audit.result.estimate;
    assert!(estimate.basis.contains("5000 lines at 72 tokens each"), "{}", estimate.basis);
    assert_eq!((estimate.low, estimate.point, estimate.high), (180_000, 5_000 * 72, 720_000));

    let estimate = small().run().audit.result.estimate;
    let figures = "17 KB to read at 340 tokens each, and 5 requests at 3000 tokens";
    assert!(estimate.basis.contains(figures), "{}", estimate.basis);
    assert_eq!(estimate.point, 17 * 340 + 5 * 3_000);
}

#[test]
fn the_estimate_comes_first() {
    let lab = small().order(|it| it.estimate_seen = false).run();
    assert_eq!((&*lab.pause().kind, lab.requests().len()), ("estimate", 0));
    let lab = lab.answer("abort", None);
    assert_eq!(
        (lab.ending().0, &events(&lab)[0]["event"], lab.requests().len()),
        (Aborted, &json!("run-aborted"), 0)
    );
}

#[test]
fn the_lenses_read_in_three_recorded_waves_with_a_triage_between() {
    let lab = whole().run();
    let plan: Value = serde_json::from_str(events(&lab)[0]["detail"].as_str().unwrap()).unwrap();
    let waves = [
        vec!["appsec", "architecture", "reliability"],
        vec!["secrets-supply", "migration", "test-fidelity"],
        vec!["coverage", "infra", "observability", "performance", "typesafety"],
    ];
    assert_eq!(plan["waves"], json!(waves));
    let roles: Vec<String> = lab.requests().into_iter().map(|it| it.0).collect();
    for (range, wave) in [0..3, 4..7, 7..12].into_iter().zip(&waves) {
        assert_eq!(
            BTreeSet::from_iter(roles[range].iter().map(|it| &**it)),
            BTreeSet::from_iter(wave.clone())
        );
    }
    assert_eq!([&roles[3], &roles[12]], ["triage"; 2]);
    let finding: Value = serde_json::from_str(
        &lab.read(&format!("{FOLDER}/findings/typesafety/typesafety-001.json")),
    )
    .unwrap();
    assert_eq!(
        (&finding["schema"], &finding["dedup_key"]),
        (&json!("finding/v1"), &json!("typesafety:src/m0.js:narrow-the-type"))
    );
}

#[test]
fn trimming_drops_the_second_tier_and_renumbers_no_wave() {
    let lab = small().order(|it| it.estimate_seen = false).run().answer("trim-tier-2", None);
    assert_eq!([lab.lanes("Wave 2"), lab.lanes("Wave 3")], ["triage", "coverage triage"]);
    assert!(report(&lab).contains("typesafety: skipped."));
}

#[test]
fn a_kill_after_any_event_gives_the_same_report_and_repeats_no_request() {
    let unbroken = whole().run();
    let (mut wanted, count) = (unbroken.requests(), unbroken.host.events.load(SeqCst));
    wanted.sort();
    assert_eq!(count, 1 + 11 * 2 + 3 * 2 + 1);
    for event in 1..=count {
        let lab = whole().killed_after(event).run();
        let mut asked = lab.requests();
        asked.sort();
        assert_eq!(asked, wanted, "after event {event}");
        assert_eq!(
            (report(&lab), events(&lab).len()),
            (report(&unbroken), count),
            "after event {event}"
        );
        assert_eq!(lab.findings(), unbroken.findings());
    }
}

#[test]
fn the_projections_are_made_again_from_the_logs_though_a_line_was_cut() {
    let lab = whole().run();
    let (before, asked, folder) =
        (report(&lab), lab.requests().len(), lab.path("out").join(FOLDER));
    fs::remove_file(folder.join("report.md")).unwrap();
    fs::write(folder.join("manifest.yaml"), "{{ broken").unwrap();
    fs::write(
        folder.join("run.jsonl"),
        lab.read(&format!("{FOLDER}/run.jsonl")) + "{\"schema\":\"run/",
    )
    .unwrap();
    fs::remove_dir_all(lab.path("private/journal")).unwrap();
    let lab = lab.run();
    assert_eq!((report(&lab), lab.requests().len()), (before, asked));
    assert!(lab.read(&format!("{FOLDER}/manifest.yaml")).contains("last_triaged_wave: 3"));
}

#[test]
fn a_lens_that_fails_blocks_until_it_works_or_is_left_out() {
    let lab = whole()
        .script(|it| if it.role == "migration" { json!("It is down.") } else { script(it) })
        .run();
    assert_eq!((lab.ending().0, lab.prompts("coverage").len()), (Blocked, 0));
    let lab = lab.order(|it| it.tribunal.skip_lenses = vec!["migration".into()]).run();
    assert_eq!((lab.ending().0, lab.prompts("appsec").len(), lab.findings().len()), (Done, 1, 2));
}

#[test]
fn a_claim_without_evidence_is_dropped() {
    let lab = small().script(|it| match &*it.role {
        "appsec" => json!({ "findings": [claim("Past the end", 101, "high"), claim("On the last line", 100, "high")] }),
        "typesafety" => Value::Null,
        _ => script(it),
    });
    let lab = lab.run();
    assert_eq!(Vec::from_iter(lab.findings().iter().map(|it| &*it.title)), ["On the last line"]);
    assert!(report(&lab).contains("1 dropped for lack of evidence"));
}

#[cfg(unix)]
#[test]
fn the_script_files_each_title_as_text_and_nothing_twice() {
    use std::os::unix::fs::PermissionsExt;
    let lab = small().run();
    let docket = Docket::of(&lab.audit, &lab.path("private")).unwrap();
    let issues = [issue_of(&[&lab.findings()[0]], false)];
    docket.write_bodies(&issues).unwrap();
    let script = docket.write_commands(&issues, Some(&"acme/shop".parse().unwrap())).unwrap();
    let gh = "#!/bin/sh\nif [ \"$2\" = list ]; then cat bodies.seen 2>/dev/null; exit 0; fi\n\
              if [ \"$1\" = label ]; then echo \"$3\" >> labels; exit 0; fi\n\
              grep -qx \"$6\" labels && [ ! -e down ] || exit 1\n\
              printf '%s\\n' \"$GH_REPO\" \"$4\" \"$6\"; cat \"$8\" >> bodies.seen\n";
    fs::write(lab.path("gh"), gh).unwrap();
    fs::set_permissions(lab.path("gh"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", lab.path("").display(), std::env::var("PATH").unwrap());
    let run = || {
        Command::new("sh").arg(&script).env("PATH", &path).env_remove("GH_REPO").output().unwrap()
    };
    fs::write(docket.path().join("down"), "").unwrap();
    let refused = run();
    assert!(!refused.status.success() && refused.stderr.starts_with(b"Not filed: "));
    fs::remove_file(docket.path().join("down")).unwrap();
    assert_eq!(
        String::from_utf8_lossy(&run().stdout),
        format!("github.com/acme/shop\n{}\nhigh\n", lab.findings()[0].title)
    );
    let second = run();
    assert!(
        second.status.success() && second.stdout.is_empty() && !docket.path().join("hit").exists()
    );
    assert!(second.stderr.starts_with(b"Skipped"));
    assert!(!docket.path().join("bodies/typesafety-001.md").exists());
}

#[test]
fn telemetry_holds_counts_and_nothing_of_the_code() {
    let lab = small().run();
    assert!(!lab.path("out").join(FOLDER).join("telemetry.json").exists());
    let docket = Docket::of(&lab.audit, &lab.path("private")).unwrap();
    let payload = docket.write_telemetry(&lab.audit, "random", None).unwrap();
    assert_eq!(
        payload["lens_exposure"]["appsec"],
        json!({ "ran": true, "surface_seen": 1, "findings": 1, "false_positives": 0 })
    );
    assert_eq!(
        (&payload["issues_found"], &payload["loc_total"], payload.get("tag")),
        (&json!(2), &json!(100), None)
    );
    for private in ["m0", "owner", "value", "repo", &lab.audit.summary.head[..7]] {
        assert!(!payload.to_string().contains(private), "{private}");
    }
}
