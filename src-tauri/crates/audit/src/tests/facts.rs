//! What needs no model.

use localdost_domain::{AuditState, Conclusion, Protocol::*};

use super::lab::*;

#[test]
fn with_no_model_each_audit_gives_its_facts_and_says_that_no_reviewer_ran() {
    for protocol in [Project, Tribunal, DeepDive, Board] {
        let mut lab = Lab::with_modules(protocol, 2, 10);
        lab.commit("More", "2020-01-02", &[("src/m1.js", &code(30))]);
        let lab = lab.run();
        let result = &lab.audit.result;
        assert_eq!(lab.ending(), (AuditState::Done, Conclusion::Neutral));
        assert!(lab.audit.summary.headline.starts_with("No reviewer ran"));
        assert_eq!((result.inventory.lines, &*result.hotspots[0].path), (40, "src/m1.js"));
        assert!(result.estimate.point > 0 && result.test_gaps.len() == 1, "{protocol}");
    }
}

#[test]
fn pain_counts_the_last_ninety_days_twice_more_and_rises_with_fixes() {
    let mut lab = Lab::with_modules(Project, 2, 1);
    // The audit starts on 1 June, which is 90 days after 3 March.
    lab.commit("Fix the total", "2026-03-02", &[("src/m0.js", &code(2))]);
    lab.commit("Add a prefix", "2026-03-03", &[("src/m0.js", &code(3))]);
    lab.commit("Branch", "2026-03-04", &[("src/m0.js", &"if (a) b();\n".repeat(20))]);
    lab.commit(
        "With a test",
        "2020-01-02",
        &[("src/m1.js", &code(2)), ("test/m1.test.js", &code(1))],
    );
    let result = lab.run().audit.result;
    let spot = &result.hotspots[0];
    assert_eq!(
        (spot.touches, spot.recent_touches, spot.bug_rate, spot.complexity),
        (4, 2, 0.25, 1)
    );
    assert_eq!(spot.pain, 8.0 * 1.25 * 2.0);
    assert_eq!(Vec::from_iter(result.test_gaps.iter().map(|it| &*it.path)), ["src/m0.js"]);
}

fn gaps(lab: &Lab) -> Vec<&str> {
    lab.audit.result.test_gaps.iter().map(|spot| spot.path.as_str()).collect()
}

#[test]
fn a_bulk_commit_makes_no_file_hot_and_tests_none() {
    for (files, edited, subject) in
        [(8, 8, "Tidy"), (80, 51, "Tidy"), (8, 3, "Run prettier"), (3, 3, "Format")]
    {
        let mut lab = Lab::with_modules(Project, files, 1);
        lab.commit("Raise it", "2020-01-02", &[("src/m0.js", &code(2))]);
        (0..edited).for_each(|number| lab.write(&format!("src/m{number}.js"), &code(3)));
        lab.commit(subject, "2020-01-03", &[("test/m0.test.js", &code(1))]);
        let lab = lab.run();
        assert_eq!(gaps(&lab), ["src/m0.js"], "{edited} of {files}");
        assert_eq!(lab.audit.result.hotspots[1].touches, 1);
        assert!(lab.audit.result.notes[0].contains("1 bulk commit"));
    }
}

#[test]
fn a_commit_that_blame_ignores_is_a_bulk_commit() {
    let mut lab = Lab::with_modules(Project, 2, 1);
    lab.commit("Tidy", "2020-01-02", &[("src/m0.js", &code(2))]);
    let ignored = format!("# Formatting\n{}\n", lab.audit.summary.head);
    lab.commit("List it", "2020-01-03", &[(".git-blame-ignore-revs", &ignored)]);
    assert_eq!(gaps(&lab.run()), [""; 0]);
}

#[test]
fn tests_inside_a_file_count_when_they_change_with_it() {
    let source = |value: u32, expected: u32| {
        format!(
            "pub fn rate() -> u32 {{\n    {value}\n}}\n\n#[cfg(test)]\nmod tests {{\n    #[test]\n    \
             fn is_high() {{\n        assert!(super::rate() >= {expected});\n    }}\n}}\n"
        )
    };
    let first = source(1, 1);
    let mut lab = Lab::new(Project, &[("src/tested.rs", &first), ("src/stale.rs", &first)]);
    lab.commit("Raise one", "2020-01-02", &[("src/tested.rs", &source(2, 2))]);
    lab.commit("Raise the other", "2020-01-03", &[("src/stale.rs", &source(2, 1))]);
    assert_eq!(gaps(&lab.run()), ["src/stale.rs"]);
}

#[test]
fn a_shallow_clone_says_what_it_lacks_and_names_no_gap() {
    let mut lab = Lab::with_modules(Project, 2, 1);
    lab.commit("Test it", "2020-01-02", &[("src/m0.js", &code(2)), ("test/m0.test.js", &code(1))]);
    for lines in 3..6 {
        lab.commit("Raise it", "2020-01-03", &[("src/m0.js", &code(lines))]);
    }
    let oldest = lab.git(&["rev-parse", "HEAD~2"], "2020-01-03");
    lab.write(".git/shallow", &format!("{oldest}\n"));
    let lab = lab.run();
    let result = &lab.audit.result;
    assert!(result.inventory.lacks_history && result.notes[0].contains("only 3 commits"));
    assert_eq!((gaps(&lab).len(), result.hotspots[0].touches), (0, 2));
}

fn inventory(lab: Lab) -> String {
    lab.run().read(".codearbiter/reports/2026-06-01-repo/inventory.md")
}

#[test]
fn a_module_is_flagged_above_five_imports_or_ten_importers() {
    for (imports, importers, is_flagged) in [(5, 10, false), (6, 11, true)] {
        let mut lab = Lab::with_modules(Tribunal, 6, 1);
        let hub: String = (0..imports).map(|it| format!("import './m{it}.js';\n")).collect();
        (0..importers)
            .for_each(|it| lab.write(&format!("src/user{it}.js"), "import './hub.js';\n"));
        lab.commit("Wire", "2020-01-02", &[("src/hub.js", &hub)]);
        let inventory = inventory(lab);
        assert_eq!(inventory.contains("`src/hub.js`: imports 6"), is_flagged);
        assert_eq!(inventory.contains("`src/hub.js`: imported by 11"), is_flagged);
        assert_eq!(
            inventory.contains("god modules") || inventory.contains("shared dependencies"),
            is_flagged
        );
    }
}

#[test]
fn like_functions_are_a_marker_only_a_hundred_lines_apart() {
    let function =
        |name: &str| format!("function {name}() {{\n{}}}\n", code(7).replace("export ", ""));
    for (gap, is_marked) in [(99, false), (100, true)] {
        let text = function("one") + &"\n".repeat(gap) + &function("two");
        assert_eq!(
            inventory(Lab::new(Tribunal, &[("src/a.js", &text)])).contains("near-duplicate"),
            is_marked
        );
    }
}

#[test]
fn folders_rank_by_their_kinds_of_risk() {
    let files = [
        ("src/cart/a.js", "export const a = 1;\n"),
        ("src/pay/login.js", "refund(req.body);\n"),
        ("src/util/b.js", "b();\n"),
    ];
    let inventory = inventory(Lab::new(Tribunal, &files));
    assert!(
        inventory.contains(
            "- `src/pay`: access control, money, untrusted input\n- `src/cart`: money\n\n"
        ),
        "{inventory}"
    );
}
