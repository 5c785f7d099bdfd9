use localdost_domain::{AuditState::*, Conclusion::*, Protocol::Board};
use serde_json::{Value, json};

use super::{lab::*, project::with};

const FILE: &str = "backend/services/total.py";

fn changing(files: &[(&str, &str)]) -> Lab {
    let mut lab = Lab::new(Board, &[("README.md", "Shop\n")]);
    lab.commit("Change", "2020-01-02", files);
    lab.script(|_| Value::Null)
}

fn panel(lab: Lab) -> String {
    let names = lab.run().lanes("Audit");
    Vec::from_iter(names.split(' ').filter_map(|it| it.split('-').next())).join(" ")
}

#[test]
fn the_paths_choose_the_auditors() {
    for (path, text, wanted) in [
        (FILE, "blocked = 1\n", "architecture code performance security"),
        (FILE, "quota += 1\n", "architecture code performance reliability security"),
        ("shop/views.py", "x = 1\n", "architecture code performance security"),
        (
            "src/main/java/shop/controller/Cart.java",
            "x;\n",
            "architecture code performance security",
        ),
        ("alembic/versions/a.py", "x = 1\n", "architecture code performance production"),
        ("tools/ai/ask.py", "x = 1\n", "architecture code reliability security"),
        ("frontend/Cart.tsx", "x;\n", "accessibility code performance"),
        ("deploy/app.yaml", "x: 1\n", "production reliability"),
        ("requirements-dev.txt", "flask\n", "dependency security"),
        ("lib/sum.js", "x;\n", "code"),
        ("README.md", "More\n", ""),
    ] {
        assert_eq!(panel(changing(&[(path, text)])), wanted, "{path}");
    }
    assert_eq!(
        panel(changing(&[("lib/sum.js", "x;\n")]).order(|it| it.production = true)),
        "code production reliability"
    );
}

#[test]
fn the_table_of_the_base_replaces_the_default_and_a_change_cannot_choose() {
    let table = (
        ".localdost/board.yml",
        "\u{feff}rules:\r\n  - paths: ['backend/**']\r\n    auditors: [accessibility-auditor]\r\n",
    );
    let mut lab = changing(&[table]);
    lab.commit("Change", "2020-01-03", &[(FILE, "x = 1\n")]);
    assert_eq!(panel(lab), "accessibility code");
    assert_eq!(
        panel(changing(&[table, (FILE, "x = 1\n")])),
        "architecture code performance security"
    );
}

fn said(severity: &str, line: u32, title: &str) -> Value {
    json!({ "severity": severity, "title": title, "file": FILE, "line": line, "problem": title, "fix": "Add a guard.", "effort": "M" })
}

#[test]
fn one_line_is_one_finding_and_the_roadmap_goes_by_severity_and_effort() {
    let lab = changing(&[(FILE, "a = 1\nb = 2\nc = 3\nd = 4\n")]).order(|it| it.production = true).script(|it| match &*it.role {
        "code-reviewer" => json!({ "findings": [said("low", 1, "Unclear"), said("medium", 2, "Long"), with(said("medium", 3, "Quick"), json!({ "effort": "S" }))] }),
        "security-auditor" => json!({ "findings": [said("low", 2, "Open")] }),
        _ => Value::Null,
    });
    let lab = lab.run();
    assert_eq!(
        (lab.ending(), lab.findings().len(), lab.prompts("fixer").len()),
        ((Done, Success), 3, 0)
    );
    assert_eq!((lab.findings()[0].lanes.len(), &*lab.findings()[0].evidence), (2, "Long\n\nOpen"));
    let report = lab.read("review-board.md");
    let steps = report
        .split_once("## Roadmap\n\n")
        .unwrap()
        .1
        .lines()
        .filter_map(|it| it.rsplit(' ').next());
    assert_eq!(Vec::from_iter(steps.take(3)), ["Quick", "Long", "Unclear"]);
}

/// The finding stays until it has had this many fixes.
fn needing(rounds: usize) -> Lab {
    changing(&[(FILE, "a = 1\n"), ("backend/services/other.py", "b = 2\n")]).script(move |it| {
        match &*it.role {
            "code-reviewer" if it.prompt.matches("+ guard").count() < rounds => {
                json!({ "findings": [said("high", 1, "Wrong total")] })
            }
            "fixer" => edit(FILE, "a = 1", "a = 1 + guard"),
            _ => Value::Null,
        }
    })
}

#[test]
fn code_that_git_takes_for_binary_is_never_a_pass() {
    let lab = changing(&[(FILE, "a = 1\n"), ("backend/auth.js", "// \0\nallow();\n")]).run();
    assert_eq!(lab.ending(), (Done, Neutral));
    assert!(lab.audit.result.incomplete[0].starts_with("backend/auth.js"));
}

#[test]
fn a_finding_that_comes_back_in_other_words_is_not_fixed() {
    let lab = changing(&[(FILE, "a = 1\nb = 2\n")]).script(|it| match &*it.role {
        "code-reviewer" => {
            let title = if it.prompt.contains("guard") { "Sum is off" } else { "Wrong total" };
            json!({ "findings": [said("high", 1, title)] })
        }
        "fixer" => edit(FILE, "b = 2", "b = 2 + guard"),
        _ => Value::Null,
    });
    let lab = lab.run();
    assert_eq!(Vec::from_iter(lab.findings().iter().map(|it| &*it.verdict)), ["must-fix"]);
}

#[test]
fn self_correction_gets_three_rounds_and_reads_only_what_changed() {
    let lab = needing(3).run();
    assert_eq!((&*lab.pause().kind, lab.audit.result.fixes.len()), ("commit", 3));
    let read = Vec::from_iter(lab.prompts("code-reviewer").iter().map(|it| files_in(it).len()));
    assert_eq!(read, [2, 1, 1, 1]);
    assert!(lab.prompts("fixer")[0].contains(
        "> - file: backend/services/total.py:1\n> - problem: Wrong total\n> - fix: Add a guard."
    ));

    let lab = needing(4).run();
    assert_eq!((lab.ending(), lab.prompts("fixer").len()), ((Done, Failure), 3));
    assert!(lab.audit.summary.headline.contains("needs revision after 3 rounds"));
}

#[test]
fn only_a_person_makes_a_branch() {
    let branches = |lab: &Lab| lab.git(&["branch", "--format=%(refname:short)"], "2020-01-02");
    assert_eq!(branches(&needing(1).order(|it| it.yes = true).run()), "main");
    let lab = needing(1).run().answer("create-branch", None);
    assert_eq!(branches(&lab), "localdost/audit-01234567\nmain");
    assert_eq!(
        lab.git(&["show", &format!("localdost/audit-01234567:{FILE}")], "2020-01-02"),
        "a = 1 + guard"
    );
    assert_eq!(lab.git(&["status", "--porcelain"], "2020-01-02"), "");
}

#[test]
fn a_finding_that_a_person_has_marked_is_not_fixed_and_blocks_nothing() {
    let first = needing(1).order(|it| it.no_fix = true).run();
    let mut lab = needing(1);
    lab.host.false_alarms = marked(&first.findings()[0], "It is meant.");
    let lab = lab.run();
    assert_eq!(
        (first.ending().1, lab.ending().1, lab.prompts("fixer").len()),
        (Failure, Success, 0)
    );
}
