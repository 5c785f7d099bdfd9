//! HTML, SARIF and the terminal.

use localdost_domain::Review;
use proptest::{collection::vec, prelude::*};
use textwrap::core::display_width;

use super::{awkward_text, samples::*};
use crate::{safe_html, sarif, terminal};

#[test]
fn html_keeps_what_github_shows() {
    let html = safe_html(
        "- [x] ~~a~~ `b` <!-- localdost:check c -->\n\n| A |\n|--:|\n| [d](https://x.test) |\n\n\
         <details><summary>More</summary>\n\n[e](mailto:qa@x.test)\n\n</details>",
    );
    for kept in [
        "type=\"checkbox\"",
        "disabled=\"\"",
        "checked=\"\"",
        "<del>a</del> <code>b</code>",
        "<td align=\"right\"><a href=\"https://x.test\"",
        "<details><summary>More</summary>",
        "href=\"mailto:qa@x.test\"",
    ] {
        assert!(html.contains(kept), "{kept} in {html}");
    }
    assert!(!html.contains("localdost:"));
}

#[test]
fn html_runs_and_loads_nothing() {
    let html = safe_html(
        "a <script>alert(1)</script> <img src=x onerror=alert(1)> ![logo](https://x.test/a.png) \
         [b](javascript:alert(1)) [c](/local) [d](file:///a) <input type=text> <p style=color:red>",
    );
    for gone in ["alert", "<img", "x.test", "href", "\"text\"", "style"] {
        assert!(!html.contains(gone), "{gone} in {html}");
    }
    assert!(html.contains("logo"));
}

#[test]
fn sarif_has_bugs_shown_risks_and_the_gaps_of_the_review() {
    let incomplete = vec!["big.ts is too large.".into()];
    let mut review = Review { bugs: failing().bugs[..1].to_vec(), incomplete, ..usual() };
    let mut related = review.risks[0].citations[0].clone();
    related.path = "src/a:b/größe #1.ts".into();
    review.risks[0].citations.push(related);
    let mut log = sarif(&run(review));
    log.sort_all_objects();
    let json = serde_json::to_string_pretty(&log).unwrap();
    insta::assert_snapshot!(json.replace(env!("CARGO_PKG_VERSION"), "0.0.0"));
}

/// Removes colours, and leaves any other escape sequence.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |plain, piece| match piece.split_once('m') {
        Some(("0" | "1" | "2" | "4" | "31" | "32" | "33" | "36", rest)) => plain + rest,
        _ => plain + "\u{1b}[" + piece,
    })
}

#[test]
fn the_terminal_report() {
    let Review { conclusion, bugs, tests, questions, behavior_changes, .. } = failing();
    let review = Review {
        conclusion,
        bugs,
        tests,
        tests_not_run: None,
        questions,
        behavior_changes,
        ..usual()
    };
    let text = terminal(&run(review), 72);
    assert!(text.contains("\u{1b}[31m      10 - ") && text.contains("\u{1b}[32m      12 + "));
    insta::assert_snapshot!(without_colours(&text));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn terminal_text_fits_and_holds_no_control_character(
        texts in vec(awkward_text(), 1..8),
        width in 0..100_usize,
    ) {
        let texts: Vec<String> = texts.iter().map(|text| format!("{text}\u{1b}[2J")).collect();
        let text = terminal(&run(worded(&texts)), width);
        prop_assert!(without_colours(&text).chars().all(|c| c == '\n' || !c.is_control()));
        prop_assert!(!text.contains('\u{202e}'), "{}", text);
        for line in text.lines().filter(|line| !line.starts_with("\u{1b}[36m")) {
            prop_assert!(display_width(line) <= width.max(30), "{}", line);
        }
    }
}
