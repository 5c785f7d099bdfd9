use proptest::prelude::*;

use crate::cases::{CaseKind, file::parse, totals::wilson};

const CASE: &str = r#"{"id": "a", "repo": "acme/shop", "base": "1", "head": "2""#;

#[test]
fn a_case_has_its_kind_from_its_keys() {
    let kind = |keys: &str| parse(&format!("{CASE}{keys}}}")).unwrap()[0].kind();
    assert_eq!(kind(r#", "language": "go""#), CaseKind::Control);
    assert_eq!(kind(r#", "fix": "3", "path": "a.js", "lines": [1, 2]"#), CaseKind::Regression);
    assert_eq!(kind(r#", "defects": [{"path": "a.js", "lines": [1, 2]}]"#), CaseKind::PullRequest);
}

#[test]
fn a_slip_is_named_with_its_line() {
    for (rest, fault) in [
        ("", "EOF"),
        (r#", "fix": "3", "path": "a.js", "lines": [1, "2"]}"#, "lines[1]: invalid type"),
        ("}", "an earlier case has the id"),
        (r#", "Defect": []}"#, r#"should be "defects""#),
        (r#", "path": "a.js", "lines": [1, 2]}"#, "needs a fix"),
        (r#", "fix": " "}"#, "fix is empty"),
        (r#", "defects": [{"path": "a.js", "lines": [4, 2]}]}"#, "[4, 2] is no first and last"),
    ] {
        let (line, problem) = parse(&format!("{CASE}}}\n\n{CASE}{rest}\n")).unwrap_err();
        assert!(line == 3 && problem.contains(fault), "{line}: {problem}");
    }
    assert_eq!(parse("\n").unwrap_err().1, "it holds no case");
}

#[test]
fn the_interval_is_wilsons() {
    let rounded = |count, of| wilson(count, of).map(|it| (it * 1e4).round() / 1e4);
    assert_eq!([rounded(81, 263), rounded(0, 20)], [[0.2553, 0.3662], [0.0, 0.1611]]);
}

proptest! {
    #[test]
    fn a_line_that_is_cut_off_is_never_a_case(at in 1..CASE.len()) {
        prop_assert_eq!(parse(&CASE[..at]).unwrap_err().0, 1);
    }
}
