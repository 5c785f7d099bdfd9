use super::{assert_readable, failed_checks};

const OPENING: &str = "**localdost: nothing blocks this PR.**\n\nTests did not run.\n\n";

#[track_caller]
fn fails_only(name: &str, comment: &str) {
    let failed = failed_checks(comment);
    assert!(failed.len() == 1 && failed[0].starts_with(name), "{failed:?}");
}

fn opened(rest: &str) -> String {
    format!("{OPENING}{rest}")
}

fn details(text: &str) -> String {
    opened(&format!("<details>\n<summary>Details</summary>\n\n{text}\n\n</details>\n"))
}

#[test]
fn summary_first() {
    fails_only("Summary first", "Here is our report.\n\nNothing blocks this PR.");
    fails_only("Summary first", "");
}

#[test]
fn no_merge_advice() {
    fails_only("No merge advice", &opened("It is **safe** to merge."));
    fails_only("No merge advice", &details("Recommendation: hold."));
    assert_readable(&opened("Approve the refund. Hold the button. Merge two carts."));
    assert_readable(&details("```\n// safe to merge\n```"));
}

#[test]
fn bugs_reproducible() {
    let bug = opened("### Bugs found\n\n- **Wrong total**\n  - Expected: $9\n");
    fails_only("Bugs reproducible", &bug);
    assert_readable(&(bug + "  - What happened: $8\n"));
}

#[test]
fn checklist_actionable() {
    let item = |item: &str| opened(&format!("### Please try by hand\n\n- [ ] {item}\n"));
    let with_words = |words: usize| item(&format!("Pay\n  1. {}", "Go. ".repeat(words - 1)));
    fails_only("Checklist actionable", &item("The total\n  1. Pay."));
    fails_only("Checklist actionable", &item("Check the total"));
    fails_only("Checklist actionable", &with_words(45));
    assert_readable(&with_words(44));
}

#[test]
fn plain_words() {
    let one_long_in =
        |all: usize| opened(&format!("{}{}", "Go. ".repeat(all - 3), "go ".repeat(21)));
    fails_only("Plain words", &one_long_in(9));
    assert_readable(&one_long_in(10));
}

#[test]
fn no_jargon() {
    for text in ["See 7c6d5e4.", "See `money-0a1b2c3d`.", "Coverage fell.", "The regression scope."]
    {
        fails_only("No jargon", &opened(text));
        assert_readable(&details(text));
    }
    assert_readable(&opened("Choose \"full coverage\" for order 1234567."));
}

#[test]
fn length() {
    let summary = "### What this change does\n\nIt adds. It cuts.\n\n| Area |\n|-|\n| Cart |\n\n";
    let with_words = |words: usize| opened(&format!("{summary}{}", "Go. ".repeat(words - 9)));
    fails_only("Length", &with_words(351));
    assert_readable(&with_words(350));
}

#[test]
fn ste_summary() {
    fails_only("STE summary", "**localdost: nothing blocks this PR.**\n\nNo test covers cart.ts.");
    fails_only("STE summary", &format!("<!-- localdost:areas 2 -->\n\n{OPENING}"));
    for text in ["It adds a cart.", "The cart was changed. It works."] {
        let summary = format!("### What this change does\n\n{text}\n\n| Area |\n|-|\n| Cart |");
        fails_only("STE summary", &opened(&summary));
    }
}
