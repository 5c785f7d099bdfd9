//! Lenses from the user's data directory.

use super::*;

const POINTS: &str = "---
name: qa-points
kind: money
description: Loyalty points changed
triggers:
  files: [\"src/**/*.ts\"]
  line_regex: 'LOYALTY(?!Logo)'
  line_flags: i
confidence_floor: 0.7
---

Points are worth money.

## What to test

- Earn points with one order
";

fn review_with(lens: &str, files: Files<'_>) -> Review {
    let lenses = vec![LensFile { name: "mine.md".into(), text: Ok(lens.to_owned()) }];
    Setup { lenses, ..Default::default() }.review(files)
}

#[test]
fn shows_with_its_own_words_in_its_own_files() {
    let review = review_with(POINTS, &[("src/a.ts", "+give(loyaltyBonus);")]);
    assert_eq!(shown_risk(&review, "lens:qa-points").title, "Loyalty points changed");
    assert_eq!(review.checks[0].steps, ["Earn points with one order."]);
    assert_eq!(review.lenses[0].name, "qa-points");
    for quiet in [
        ("src/a.js", "+give(loyaltyBonus);"),
        ("src/a.ts", "+draw(loyaltyLogo);"),
        ("src/a.ts", "+// loyalty"),
    ] {
        assert_eq!(review_with(POINTS, &[quiet]).risks, []);
    }
}

#[test]
fn reads_the_same_with_any_line_end() {
    let files = &[("src/a.ts", "+give(loyaltyBonus);")];
    for end in ["\r\n", "\r"] {
        let review = review_with(&POINTS.replace('\n', end), files);
        assert_eq!(review.checks, review_with(POINTS, files).checks);
    }
}

#[test]
fn its_floor_hides_a_weaker_risk() {
    let review =
        review_with(&POINTS.replace("0.7", "0.9"), &[("src/a.ts", "+give(loyaltyBonus);")]);
    assert_eq!(
        review.risks[0].hidden_reason.as_deref(),
        Some("Confidence is below the floor of 0.9")
    );
}

#[test]
fn a_broken_lens_is_named_and_the_rest_still_work() {
    for (from, to, cause) in [
        ("kind: money", "kind: cash", "line 3"),
        ("line_regex", "line_regexp", "line 7"),
        ("(?!Logo)", "(", "no regular expression"),
        ("line_flags: i", "line_flags: g", "line_flags"),
        ("0.7", "7", "from 0 to 1"),
        ("qa-points", "QA Points", "kebab-case"),
        ("---\nname", "name", "--- line"),
    ] {
        let review =
            review_with(&POINTS.replace(from, to), &[("src/a.ts", "+const due = price * 2;")]);
        assert!(
            review.notes[0].contains("mine.md") && review.notes[0].contains(cause),
            "{:?}",
            review.notes
        );
        assert_eq!(shown(&review), ["lens:qa-money"]);
    }
}

#[test]
fn at_most_four_lenses_are_in_use() {
    let lines = "+a = price * 2;\n+if (user.isAdmin) b();\n+c = timedelta(1);\n+d = debounce(e);\n+if (featureFlag.f) g();";
    let review = review(&[("src/a.js", lines)]);
    assert_eq!((shown(&review).len(), review.lenses.len()), (5, 4));
}
