use localdost_domain::decode_text;
use proptest::prelude::*;

use super::{damaged, fixture};
use crate::{Status, formats::tap::parse, tests::outcomes::outcomes};

fn read(text: &str) -> (Vec<String>, Option<String>) {
    let results = parse(text).unwrap();
    (outcomes(&results.cases), results.cut_short)
}

#[test]
fn reads_what_real_tools_write() {
    for (name, count, rounds, other) in [
        (
            "mocha.tap",
            5,
            "cart rounds: Failed, Assertion, expected 3, got 2",
            "cart throws: Failed, Error",
        ),
        ("node.tap", 6, "cart > rounds: Failed, Assertion, expected 3, got 2", "soon: Skipped"),
        (
            "perl.tap",
            3,
            "cart > rounds: Failed, Assertion, expected '3', got '2'",
            "cart > later: Skipped",
        ),
        (
            "tape.tap",
            4,
            "cart > should be strictly equal (2): Failed, Assertion, expected 3, got 2",
            "tax > should be strictly equal: Passed",
        ),
    ] {
        let (lines, cut_short) = read(&decode_text(&fixture(name)));
        assert_eq!((lines.len(), cut_short), (count, None), "{name}");
        assert!(lines.contains(&rounds.into()) && lines.contains(&other.into()), "{lines:#?}");
    }
}

#[test]
fn a_group_counts_only_for_a_failure_of_its_own() {
    let text = "TAP version 14\n    ok 1 - a \\# SKIP\n    1..1\nnot ok 1 - hook\n    not ok 1\n    1..1\n\
        not ok 2 - soon # TODO\nok 3 - quoted\n  ---\n  output: |\n    not ok 1\n  ...\n1..3";
    let lines = [
        "hook > a # SKIP: Passed",
        "hook: Failed, Assertion",
        "soon > test 1: Skipped",
        "quoted: Passed",
    ];
    assert_eq!(read(text), (lines.map(String::from).into(), None));
}

#[test]
fn says_when_results_are_missing() {
    for (text, reason) in [
        ("1..3\nok 1", "The plan has 3 tests, but the output has 1 result."),
        ("1..2\nok 1\nBail out! no database\nok 2", "The tests bailed out: no database."),
        ("ok 1", "The output has no plan, so the tests may have stopped early."),
        (
            "1..1\n    1..2\n    ok 1\nok 1 a",
            "The plan of \"a\" has 2 tests, but the output has 1 result.",
        ),
    ] {
        let (lines, cut_short) = read(text);
        assert_eq!((lines.len(), cut_short.as_deref()), (1, Some(reason)));
    }
    assert_eq!(read("1..1\nok 1 a\n1..1\nok 1 b").1, None);
    assert_eq!(read("1..0 # SKIP no browser"), (Vec::new(), None));
}

#[test]
fn other_output_is_no_tap() {
    for text in ["", "ok  \texample.com/shop\t0.1s", "ok\nall good", "  ok 1 of 3 done"] {
        assert_eq!(parse(text), None, "{text}");
    }
}

proptest! {
    #[test]
    fn each_point_keeps_its_status_at_any_depth(
        passes in prop::collection::vec(any::<bool>(), 1..9),
        depth in 0..4usize,
        line_end in "\r?\n|\r",
    ) {
        let mut lines: Vec<String> = (1..).zip(&passes).map(|(at, it)| format!("{}ok {at}", if *it { "" } else { "not " })).collect();
        lines.push(format!("1..{}", passes.len()));
        for _ in 0..depth {
            lines.iter_mut().for_each(|it| it.insert_str(0, "    "));
            lines.extend(["ok 1 - group".into(), "1..1".into()]);
        }
        let results = parse(&lines.join(&line_end)).unwrap();
        prop_assert_eq!(results.cut_short, None);
        prop_assert!(results.cases.iter().all(|it| it.id.suites.len() == depth));
        prop_assert_eq!(Vec::from_iter(results.cases.iter().map(|it| it.status == Status::Passed)), passes);
    }

    #[test]
    fn damage_leaves_each_case_a_title(bytes in damaged(&["node.tap", "perl.tap", "tape.tap"])) {
        let cases = parse(&decode_text(&bytes)).unwrap_or_default().cases;
        prop_assert!(cases.iter().all(|it| !it.id.title.is_empty()));
    }
}
