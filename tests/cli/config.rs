//! A repo's own settings, and the user's own lenses.

use serde_json::json;

use crate::world::*;

const REVIEW_YML: &str = ".localdost/review.yml";
const AREAS: &str = "areas:\n  - name: Till\n    paths: [src/checkout]\n    flows: [Pay by card]\n";
const LENS: &str = "---
name: qa-loyalty
kind: other
description: The line gives loyalty points
triggers:
  line_regex: '\\baddPoints\\('
---

## What to test

- Earn points with one order.
";

fn as_windows_saves(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn config_files_work_with_a_bom_and_crlf() {
    let world = World::new();
    let shop = world.shop_with(&[
        (REVIEW_YML, &as_windows_saves(AREAS)),
        (".localdost/review.md", &as_windows_saves("Money is whole cents.\nNo floats.\n")),
        ("CODEOWNERS", &as_windows_saves("/src/checkout/ @shop/payments\n")),
    ]);
    let review = shop.reviewed(&[]);
    assert_eq!(each(&review["areas"], "name"), ["Till"]);
    assert_eq!(review["areas"][0]["owners"], json!(["@shop/payments"]));
    assert_eq!(review["ownerNotes"], "Money is whole cents.\nNo floats.");
    assert_has(text(&review["checks"][0]["startAt"]), "Pay by card");
}

#[test]
fn a_wrong_review_yml_is_skipped_and_details_gives_the_line() {
    let world = World::new();
    let review = world.shop_with(&[(REVIEW_YML, &AREAS.replace("flows", "flow"))]).reviewed(&[]);
    assert_eq!(each(&review["areas"], "name"), ["Checkout"]);
    let (_, details) = text(&review["comment"]).split_once("<details>").unwrap();
    assert_has(details, "review.yml was skipped");
    assert_has(details, "line 4");
}

#[test]
fn a_change_cannot_set_the_rules_of_its_own_review() {
    let world = World::new();
    let shop = world.shop();
    shop.commit("Name the areas", &[(REVIEW_YML, AREAS)]);
    let review = shop.reviewed(&[]);
    assert!(!each(&review["areas"], "name").contains(&"Till"));
    assert_has(&review["notes"].to_string(), "counts after the merge");
}

#[test]
fn an_own_lens_raises_a_risk_and_a_broken_one_beside_it_is_named() {
    let world = World::new();
    let repo = world.repo("shop", &[]);
    repo.commit("Reward", &[("src/club/join.js", "addPoints(member, 10);\n")]);
    assert!(shown_risks(&repo.reviewed(&[])).is_empty());

    world.write("data/lenses/loyalty.md", as_windows_saves(LENS));
    world.write("data/lenses/broken.md", LENS.replace("kind: other", "kind: points"));
    let review = repo.reviewed(&[]);
    assert_eq!(shown_risks(&review)[0]["source"], "lens:qa-loyalty");
    assert_eq!(review["checks"][0]["steps"], json!(["Earn points with one order."]));
    let notes = review["notes"].to_string();
    assert_has(&notes, "broken.md was skipped");
    assert_has(&notes, "line 3");
}

#[test]
fn an_own_lens_replaces_the_built_in_one_of_its_name() {
    let world = World::new();
    let shop = world.shop();
    assert_eq!(each(&shop.reviewed(&[])["risks"], "source"), ["lens:qa-money"]);
    world.write("data/lenses/mine.md", LENS.replace("qa-loyalty", "qa-money"));
    assert_eq!(shop.reviewed(&[])["risks"], json!([]));
}

#[test]
fn a_rule_that_reached_the_base_later_holds_for_an_older_branch() {
    let world = World::new();
    let shop = world.shop();
    shop.git(&["checkout", "-q", "main"]);
    shop.commit(
        "Name it",
        &[(".localdost/review.yml", "areas:\n  - name: Paying\n    paths: [src]\n")],
    );
    let review = shop.reviewed(&["--head", "topic"]);
    assert_eq!(
        (each(&review["areas"], "name"), each(&review["files"], "path")),
        (vec!["Paying"], vec![TOTAL])
    );
}
