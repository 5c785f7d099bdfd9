//! The project audit's fix loop.

use std::sync::atomic::Ordering::SeqCst;

use localdost_domain::{AuditState::*, Conclusion::*, FindingStanding, Protocol::Project};
use localdost_model::Request;
use serde_json::{Value, json};

use super::{
    lab::*,
    project::{queue, row, with},
};

const BUG: &str = "value2 = 2;";

/// Its reviewer raises `finding` while the bug is there.
fn fixing(finding: Value, fix: Value) -> Lab {
    Lab::with_modules(Project, 2, 3).script(move |it| match &*it.role {
        "code-quality"
            if it.prompt.contains(BUG) && files_in(&it.prompt).contains(&"src/m0.js") =>
        {
            json!({ "findings": [finding] })
        }
        "fixer" => fix.clone(),
        _ => Value::Null,
    })
}

fn replacing_with(text: &str) -> Lab {
    fixing(row(2, "high"), edit("src/m0.js", BUG, text))
}

#[test]
fn a_kept_fix_is_reviewed_again_in_its_own_file_and_ends_as_a_patch() {
    let lab = replacing_with("value2 = 20;").run();
    assert_eq!(
        (lab.ending(), lab.findings()[0].standing),
        ((Done, Neutral), FindingStanding::Fixed)
    );
    assert_eq!(lab.lanes("After round 1"), "code-quality test-quality");
    assert_eq!(files_in(&lab.prompts("code-quality")[1]), ["src/m0.js"]);
    assert_eq!(lab.git(&["status", "--porcelain"], "2020-01-01"), "");
    lab.git(&["apply", "../out/fixes.patch"], "2020-01-01");
    assert!(lab.git(&["diff"], "2020-01-01").contains("+export const value2 = 20;"));
}

#[test]
fn a_fix_that_breaks_a_test_is_rolled_back_and_the_loop_has_stalled() {
    let lab = replacing_with(BREAKS).run();
    let batch = &lab.audit.result.fixes[0];
    assert!(
        !batch.is_kept
            && batch.verdict.contains("adds up")
            && !batch.verdict.contains("old failure")
    );
    assert!(!lab.path("out/fixes.patch").exists());
    assert_eq!(
        (&queue(&lab)["stalled"], lab.lanes("After round 1")),
        (&json!(true), String::new())
    );
    assert_eq!(lab.pause().recommended.as_deref(), Some("leave-in-queue"));

    let lab = lab.answer("continue-fixing", Some("Try a guard."));
    let second = &lab.prompts("fixer")[1];
    assert!(
        second.contains("> Try a guard.") && second.contains("Rolled back") && second.contains(BUG)
    );
}

#[test]
fn an_edit_to_the_debt_file_during_a_pause_is_kept() {
    let lab = Lab::with_modules(Project, 1, 20).script(|it| match &*it.role {
        "code-quality" => json!({ "findings": [row(2, "high"), row(15, "low")] }),
        "fixer" => edit("src/m0.js", BUG, BREAKS),
        _ => Value::Null,
    });
    let lab = lab.run();
    let edited = lab.read("TECHNICAL_DEBT.md").replace("[ ]", "[x]") + "\n## Ours\n";
    std::fs::write(lab.path("out/TECHNICAL_DEBT.md"), edited).unwrap();
    let debt = lab.answer("move-remainder-to-TECHNICAL_DEBT", None).read("TECHNICAL_DEBT.md");
    assert_eq!(["- [x]", "- [ ]", "## Ours"].map(|it| debt.matches(it).count()), [1; 3], "{debt}");
}

#[test]
fn a_test_that_fails_once_does_not_undo_a_fix() {
    let mut lab = replacing_with("value2 = 20;");
    lab.host.flaky_run = 2;
    let lab = lab.run();
    assert_eq!((lab.audit.has_patch(), lab.host.test_runs.load(SeqCst)), (true, 3));
}

#[test]
fn without_a_line_or_without_tests_nothing_is_fixed_and_it_asks_about_the_rest() {
    let weak = fixing(with(row(2, "high"), json!({ "line": 900 })), Value::Null).run();
    let mut untested = replacing_with("value2 = 20;");
    untested.host.has_no_tests = true;
    for lab in [weak, untested.run()] {
        assert_eq!(
            Vec::from_iter(lab.pause().choices.iter().map(|it| &*it.id)),
            ["create-issues-for-rest", "move-remainder-to-TECHNICAL_DEBT", "leave-in-queue"]
        );
        let lab = lab.answer("create-issues-for-rest", None);
        assert_eq!((lab.ending(), lab.prompts("fixer").len()), ((Done, Failure), 0));
        assert_eq!(lab.host.drafted.lock().unwrap().len(), 1);
    }
}

#[test]
fn with_no_sandbox_only_a_person_lets_the_tests_run() {
    let bare = || {
        let mut lab = replacing_with("value2 = 20;");
        lab.host.has_no_sandbox = true;
        lab
    };
    let declined = bare().run().answer("skip-fixes", None).answer("leave-in-queue", None);
    for lab in [bare().order(|it| it.yes = true).run(), declined] {
        assert_eq!((lab.ending(), lab.host.test_runs.load(SeqCst)), ((Done, Failure), 0));
    }
    let lab = bare().run().answer("run-without-sandbox", None);
    assert!(lab.audit.has_patch() && crate::may_run_unsandboxed(&lab.audit));
}

#[test]
fn a_finding_that_comes_back_in_other_words_is_not_fixed() {
    let lab = Lab::with_modules(Project, 1, 3).script(|it| match &*it.role {
        "code-quality" if it.prompt.contains("value3 = 30") => {
            json!({ "findings": [with(row(2, "high"), json!({ "description": "The sum is off." }))] })
        }
        "code-quality" => json!({ "findings": [row(2, "high")] }),
        "fixer" => edit("src/m0.js", "value3 = 3", "value3 = 30"),
        _ => Value::Null,
    });
    let lab = lab.run();
    assert_eq!(
        Vec::from_iter(lab.findings().iter().map(|it| it.standing)),
        [FindingStanding::Open]
    );
    assert!(lab.prompts("code-quality")[1].contains("> src/m0.js: Fault number2."));
}

#[test]
fn a_fix_cannot_touch_another_file_or_leave_the_repo() {
    for (path, find) in
        [("src/m1.js", BUG), ("../escape.js", ""), (".git/hooks/run.js", ""), ("package.json", "")]
    {
        let lab = fixing(row(2, "high"), edit(path, find, "x")).run();
        assert_eq!(
            (lab.audit.has_patch(), lab.audit.result.fixes[0].diffs.len()),
            (false, 0),
            "{path}"
        );
    }
}

/// Each round's fix holds, and brings a new finding.
fn endless(request: &Request) -> Value {
    let round = request.prompt.matches("/* again */").count();
    match &*request.role {
        "code-quality" => {
            json!({ "findings": [with(row(2, "high"), json!({ "description": format!("Fault{round}") }))] })
        }
        "fixer" => edit("src/m0.js", BUG, &format!("{BUG}/* again */")),
        _ => Value::Null,
    }
}

#[test]
fn going_on_is_recommended_up_to_the_last_iteration() {
    for (most, rounds) in [(None, 5), (Some(2), 2)] {
        let lab = Lab::with_modules(Project, 1, 3)
            .order(|it| (it.yes, it.project.max_iterations) = (true, most));
        let lab = lab.script(endless).run();
        assert_eq!((lab.ending(), lab.audit.result.fixes.len()), ((Done, Failure), rounds));
        assert_eq!(lab.audit.decisions.last().unwrap().choice, "leave-in-queue");
    }
    let attended = Lab::with_modules(Project, 1, 3).script(endless).run();
    assert_eq!((attended.ending().0, attended.audit.result.fixes.len()), (Waiting, 1));
}

#[test]
fn the_rest_goes_to_issues_or_to_debt_with_no_exploit() {
    let exploit = with(
        row(2, "high"),
        json!({ "consequence": "exploitable", "description": "Post a quote." }),
    );
    let lab = fixing(exploit.clone(), Value::Null).run().answer("create-issues-for-rest", None);
    let drafted = lab.host.drafted.lock().unwrap();
    assert!(drafted.len() == 1 && !format!("{drafted:?}").contains("quote"));

    let lab = fixing(exploit, Value::Null).run().answer("move-remainder-to-TECHNICAL_DEBT", None);
    let debt = lab.read("TECHNICAL_DEBT.md");
    assert!(
        debt.contains("[critical][security]") && !debt.contains("quote") && !debt.contains("m0.js"),
        "{debt}"
    );
    assert_eq!((lab.ending(), &queue(&lab)["deferred"]), ((Done, Neutral), &json!(true)));
}

#[test]
fn a_fix_calls_back_the_reviewers_of_its_kind_of_file() {
    let lab = Lab::new(Project, &[("src/db/routes.js", &code(3))]).script(|it| match &*it.role {
        "api" if it.prompt.contains(BUG) => {
            json!({ "findings": [with(row(2, "high"), json!({ "file": "src/db/routes.js" }))] })
        }
        "fixer" => edit("src/db/routes.js", BUG, "value2 = 20;"),
        _ => Value::Null,
    });
    assert_eq!(lab.run().lanes("After round 1"), "api database performance security test-quality");
}
