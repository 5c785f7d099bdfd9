//! The four formats, and the JSON fields that scripts rely on.

use serde_json::{Value, json};

use crate::world::*;

#[test]
fn json_has_the_fields_that_scripts_rely_on() {
    let world = World::new();
    let shop = world.shop();
    let review = shop.reviewed(&[]);

    assert_eq!(review["schema"], "review/v1");
    assert!(!text(&review["runId"]).is_empty());
    assert_eq!(review["base"], shop.id("main"));
    assert_eq!(review["head"], shop.id("topic"));
    assert_eq!(review["conclusion"], "neutral");
    for empty in ["incomplete", "tests", "bugs", "behaviorChanges"] {
        assert_eq!(review[empty], json!([]), "{empty}");
    }
    assert_eq!(
        pick(&review["files"], &["path", "oldPath", "status", "added", "removed", "area"]),
        json!([[TOTAL, null, "modified", 1, 1, "Checkout"]])
    );
    assert_eq!(
        pick(&review["areas"], &["name", "size", "risk"]),
        json!([["Checkout", "small", "medium"]])
    );
    assert_eq!(
        pick(&review["risks"], &["kind", "severity", "confidence", "title", "shown"]),
        json!([["money", "medium", 0.75, "The calculation of an amount changed", true]])
    );
    assert!(text(&review["risks"][0]["id"]).starts_with("risk-"));
    assert_eq!(
        pick(&review["risks"][0]["citations"], &["path", "line", "side"]),
        json!([[TOTAL, 2, "new"], [TOTAL, 2, "old"]])
    );
    assert_eq!(
        pick(&review["testGaps"], &["path", "line", "reason"]),
        json!([[TOTAL, 2, "no-test"]])
    );
    assert_eq!(each(&review["steps"], "name")[0], "Scope");
    assert!(list(&review["steps"]).iter().all(|step| step["ms"].is_number()));
    assert!(text(&review["comment"]).starts_with("<!-- localdost:report -->"));
}

/// The named fields of each item. A field that is absent fails, where indexing would give null.
fn pick(items: &Value, fields: &[&str]) -> Value {
    let row = |item: &Value| -> Value {
        fields.iter().map(|field| item.get(field).expect(field).clone()).collect()
    };
    list(items).iter().map(row).collect()
}

#[test]
fn an_empty_change_says_so_and_still_has_every_list() {
    let world = World::new();
    let repo = world.repo("shop", &[(TOTAL, OLD_TOTAL)]);
    assert_has(&repo.review(&[]).exits(0).stdout, "the change is empty");
    let review = repo.reviewed(&[]);
    for name in "incomplete files areas risks tests bugs behaviorChanges testGaps".split(' ') {
        assert_eq!(review[name], json!([]), "{name}");
    }
}

#[test]
fn text_names_the_risk_and_its_line_with_no_colour_or_progress_in_a_pipe() {
    let world = World::new();
    let ran = world.shop().review(&[]).exits(0);
    assert_has(&ran.stdout, "The calculation of an amount changed");
    assert_has(&ran.stdout, &format!("{TOTAL}:2"));
    assert!(!ran.stdout.contains('\x1b'));
    assert_eq!(ran.stderr, "");
}

#[test]
fn markdown_is_the_comment() {
    let world = World::new();
    let markdown = world.shop().review(&["--format", "markdown"]).exits(0).stdout;
    assert_has(&markdown, "- [ ] ");
    let id = world.run(&["run", "list", "--format", "json"]).json()[0]["runId"].clone();
    let stored = world.run(&["run", "show", text(&id), "--format", "json"]).json();
    assert_eq!(markdown.trim_end(), text(&stored["comment"]).trim_end());
}

#[test]
fn sarif_places_each_shown_risk() {
    let world = World::new();
    let sarif = world.shop().review(&["--format", "sarif"]).exits(0).json();
    assert_eq!(sarif["version"], "2.1.0");
    let run = &sarif["runs"][0];
    let result = &run["results"][0];
    assert!(each(&run["tool"]["driver"]["rules"], "id").contains(&text(&result["ruleId"])));
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], TOTAL);
    assert_eq!(place["region"]["startLine"], 2);
}

#[test]
fn a_floor_hides_a_risk_but_keeps_it_with_the_reason() {
    let world = World::new();
    let shop = world.shop();
    for (floor, reason) in [
        (["--show-from", "high"], "Severity is below high"),
        (["--min-confidence", "0.9"], "Confidence is below the floor of 0.9"),
    ] {
        let risks = &shop.reviewed(&floor)["risks"];
        assert_eq!(pick(risks, &["shown", "hiddenReason"]), json!([[false, reason]]));
    }
}

#[test]
fn a_guess_never_fails_the_check() {
    let world = World::new();
    let review = world.shop().reviewed(&["--block-on", "low"]);
    assert_eq!(shown_risks(&review).len(), 1);
    assert_eq!(review["conclusion"], "neutral");
}
