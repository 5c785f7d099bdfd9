use localdost_domain::{AuditState::*, Conclusion::*, Protocol::Project, Severity};
use serde_json::{Value, json};

use super::lab::*;

const FILE: &str = "src/m0.js";

pub fn row(line: u32, severity: &str) -> Value {
    json!({
        "file": FILE, "line": line, "severity": severity, "category": "logic",
        "description": format!("Fault number{line}."), "suggestion": "Mend it.", "confidence": "high",
    })
}

pub fn with(mut row: Value, fields: Value) -> Value {
    row.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    row
}

fn raising(rows: Vec<Value>) -> Lab {
    let lab = Lab::with_modules(Project, 1, 20).order(|it| it.no_fix = true);
    lab.script(
        move |it| if it.role == "code-quality" { json!({ "findings": rows }) } else { Value::Null },
    )
}

pub fn queue(lab: &Lab) -> Value {
    serde_json::from_str(&lab.read(".outline/audit/queue.json")).unwrap()
}

fn dismissing(dismissed: u32, total: u32) -> Lab {
    let dismissal = json!({ "falsePositive": true, "falsePositiveReason": "It is guarded." });
    let one = |line| {
        if line <= dismissed {
            with(row(line, "high"), dismissal.clone())
        } else {
            row(line, "medium")
        }
    };
    raising((1..=total).map(one).collect())
}

#[test]
fn the_ratio_blocks_from_ten_findings_with_more_than_half_dismissed() {
    for (dismissed, total, blocks) in [(6, 10, true), (10, 10, true), (5, 10, false), (9, 9, false)]
    {
        let lab = dismissing(dismissed, total).run();
        assert_eq!(
            lab.ending(),
            if blocks { (Waiting, Neutral) } else { (Done, Success) },
            "{dismissed} of {total}"
        );
        assert_eq!(queue(&lab)["falsePositive"]["blocked"], blocks);
    }
}

#[test]
fn each_answer_to_a_blocked_ratio_has_its_effect_and_is_recorded() {
    for (choice, ending, high) in [
        ("treat-all-as-open", (Done, Failure), 6),
        ("override-and-accept-dismissals", (Done, Success), 0),
        ("abort", (Aborted, Neutral), 0),
    ] {
        let lab = dismissing(6, 10).run().answer(choice, None);
        let queue = queue(&lab);
        assert_eq!((lab.ending(), &queue["counts"]["high"]), (ending, &json!(high)));
        assert_eq!(queue["items"].as_array().unwrap().len(), 10);
        assert_eq!(queue["decisions"][1]["choice"], choice);
        assert_eq!(lab.prompts("code-quality").len(), 1);
    }
    let unattended = dismissing(6, 10).order(|it| it.yes = true).run();
    assert_eq!(unattended.audit.decisions[1].choice, "treat-all-as-open");
}

#[test]
fn rows_are_normalised_by_the_contract() {
    let lab = raising(vec![
        with(row(1, "BLOCKER"), json!({ "description": "  Padded.  ", "category": "" })),
        with(row(2, "HIGH"), json!({ "falsePositive": true, "falsePositiveReason": "  " })),
        with(row(3, "low"), json!({ "line": -4 })),
        with(
            row(4, "critical"),
            json!({ "falsePositive": "true", "falsePositiveReason": "Text is no flag." }),
        ),
        with(row(5, "critical"), json!({ "file": "", "description": "" })),
        row(6, "medium"),
        row(6, "medium"),
    ])
    .run();
    let items = &queue(&lab)["items"];
    let column = |field: &str| {
        Value::from_iter(items.as_array().unwrap().iter().map(|it| it[field].clone()))
    };
    assert_eq!(column("severity"), json!(["critical", "high", "medium", "medium", "low"]));
    assert_eq!(column("line"), json!([4, 2, 1, 6, 1]));
    assert_eq!(column("status"), json!(vec!["open"; 5]));
    assert_eq!(column("reasonMissing"), json!([false, true, false, false, false]));
    assert_eq!(column("severityNormalized"), json!([false, false, true, false, false]));
    assert_eq!(column("locationWeak"), json!([false, false, false, false, true]));
    assert_eq!(items[2]["id"], "code-quality:src/m0.js:1:Padded.");
    assert_eq!(
        (&items[2]["category"], &items[3]["duplicates"]),
        (&json!("code-quality"), &json!(["code-quality"]))
    );
}

#[test]
fn the_consequence_settles_the_severity() {
    use Severity::*;
    let cases = [
        ("low", "exploitable", Critical),
        ("low", "data-loss", Critical),
        ("critical", "likely-bug", Critical),
        ("low", "likely-bug", High),
        ("medium", "unguarded-fix", High),
        ("critical", "maintainability", Medium),
        ("high", "style", Low),
    ];
    let rows = (1..)
        .zip(cases)
        .map(|(line, (given, why, _))| with(row(line, given), json!({ "consequence": why })));
    let lab = raising(rows.collect()).run();
    assert_eq!(Vec::from_iter(lab.findings().iter().map(|it| it.severity)), cases.map(|it| it.2));
}

#[test]
fn lows_become_debt_without_exploit_details_and_block_nothing() {
    let hardening = with(
        row(2, "low"),
        json!({ "category": "SQL injection", "description": "Send ?debug=1 to see the key." }),
    );
    let lab = raising(vec![row(1, "low"), hardening, row(3, "medium")]).run();
    let debt = lab.read("TECHNICAL_DEBT.md");
    assert!(
        debt.contains(
            "- [ ] `src/m0.js:1` [low][logic][high] Fault number1. Suggested fix: Mend it."
        ),
        "{debt}"
    );
    assert!(
        debt.contains("`src/m0.js:2`") && !debt.contains("debug") && !debt.contains("number3"),
        "{debt}"
    );
    assert_eq!(
        (lab.ending(), queue(&lab)["lowDebt"].as_array().unwrap().len()),
        ((Done, Success), 2)
    );
}

#[test]
fn architecture_is_reviewed_above_fifty_files() {
    let lanes =
        |files| Lab::with_modules(Project, files, 2).script(|_| Value::Null).run().lanes("Review");
    assert_eq!(lanes(50), "code-quality performance security test-quality");
    assert_eq!(lanes(51), "architecture code-quality performance security test-quality");
}

const SURFACES: [(&str, &str); 6] = [
    ("database", "src/db/orders.js"),
    ("api", "src/routes/orders.js"),
    ("frontend", "src/Cart.tsx"),
    ("backend", "src/jobs/mail.js"),
    ("devops", "Dockerfile"),
    ("devops", "scripts/cleanup.sh"),
];

#[test]
fn a_conditional_reviewer_wakes_for_its_surface_and_reads_only_that() {
    for (reviewer, path) in SURFACES {
        let lab =
            Lab::new(Project, &[(FILE, &code(2)), (path, &code(2))]).script(|_| Value::Null).run();
        assert_eq!(lab.lanes("Review").split(' ').count(), 5, "{}", lab.lanes("Review"));
        assert_eq!(files_in(&lab.prompts(reviewer)[0]), [path]);
    }
}

#[test]
fn at_most_five_requests_are_in_flight() {
    for (asked, most) in [(None, 5), (Some(2), 2)] {
        let (gauge, text) = (Gauge::default(), code(2));
        let held = gauge.clone();
        let lab = Lab::new(Project, &SURFACES.map(|(_, path)| (path, &*text)))
            .order(|it| it.concurrency = asked);
        lab.script(move |_| held.hold(most)).run();
        assert_eq!(gauge.most(), most);
    }
}

#[test]
fn a_reviewer_that_fails_makes_it_incomplete_and_a_resume_asks_only_that_one() {
    let failing = |it: &localdost_model::Request| {
        if it.role == "security" { json!("It is down.") } else { Value::Null }
    };
    let lab = Lab::with_modules(Project, 1, 2).script(failing).run();
    assert_eq!(lab.ending(), (Done, Neutral));
    assert!(
        lab.audit.summary.headline.starts_with("The audit is incomplete.")
            && lab.audit.can_resume()
    );
    let lab = lab.script(|_| Value::Null).run();
    assert_eq!((lab.ending(), lab.prompts("code-quality").len()), ((Done, Success), 1));
}

#[test]
fn recent_means_the_last_five_commits() {
    let mut lab = Lab::with_modules(Project, 1, 2);
    for number in 1..=6 {
        lab.commit("More", "2020-01-02", &[(&format!("src/n{number}.js"), &code(2))]);
    }
    let lab = lab
        .order(|it| (it.project.recent, it.project.domain) = (true, Some("code-quality".into())));
    let lab = lab.script(|_| Value::Null).run();
    assert_eq!(lab.requests().len(), 1);
    assert_eq!(
        files_in(&lab.requests()[0].1),
        ["src/n2.js", "src/n3.js", "src/n4.js", "src/n5.js", "src/n6.js"]
    );
}

#[test]
fn a_minified_file_is_named_and_only_an_unreadable_one_leaves_a_gap() {
    for (text, ending) in [("run();".repeat(2_000), Success), ("run();\0".to_owned(), Neutral)] {
        let lab = Lab::new(Project, &[(FILE, &code(2)), ("src/chart.js", &text)]);
        let lab = lab.script(|_| Value::Null).run();
        assert_eq!(lab.ending(), (Done, ending));
        assert!(lab.audit.result.notes[0].contains("src/chart.js"));
    }
}

#[test]
fn with_nothing_to_read_it_is_never_a_pass() {
    let mut lab = Lab::with_modules(Project, 1, 2);
    (0..5).for_each(|it| lab.commit("Elsewhere", "2020-01-02", &[("other.js", &code(it + 1))]));
    let lab = lab.order(|it| (it.project.recent, it.scope) = (true, Some("src".into())));
    assert_eq!(lab.script(|_| Value::Null).run().ending(), (Done, Neutral));
}

#[test]
fn a_page_that_is_too_long_is_halved_and_never_sent_again() {
    let lab = Lab::with_modules(Project, 2, 50)
        .order(|it| it.project.domain = Some("code-quality".into()));
    let lab =
        lab.script(|it| if files_in(&it.prompt).len() > 1 { json!(false) } else { Value::Null });
    let lab = lab.run().run();
    assert_eq!((lab.ending(), lab.requests().len()), ((Done, Success), 3));
}

#[test]
fn a_mark_holds_for_its_own_place_and_not_for_a_line_like_it() {
    let text = "a();\nrun();\nb();\nrun();\nc();\n";
    let audit = |line, false_alarms| {
        let mut lab = Lab::new(Project, &[(FILE, text)]).order(|it| it.no_fix = true);
        lab.host.false_alarms = false_alarms;
        lab.script(move |it| {
            if it.role == "security" {
                json!({ "findings": [row(line, "high")] })
            } else {
                Value::Null
            }
        })
        .run()
    };
    let marks = marked(&audit(2, Default::default()).findings()[0], "It is safe.");
    let endings = [2, 4].map(|line| audit(line, marks.clone()).ending().1);
    assert_eq!(endings, [Success, Failure]);
}
