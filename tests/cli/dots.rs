//! Dots and marks from the terminal.

use serde_json::json;

use crate::{served::*, tested::*, world::*};

#[test]
fn a_dot_takes_its_settings_from_flags_and_a_file() {
    let world = World::new();
    assert_has(&world.run(&["dot", "list"]).exits(0).stdout, "No dots yet");
    let shop = world.shop();
    let before = files_below(&shop.path());
    let file = json!({ "name": "Filed", "review": { "verify": false, "showFrom": "low" } });
    world.write("dot.json", file.to_string());
    let flags = ["--settings", "dot.json", "--name", "Shop", "--tests", "none", "--demo-mode"];
    let dot = world.json(&[&["dot", "add"], &flags[..], &["shop", "--block-on", "high"]].concat());
    assert_eq!(each(&dot["runs"], "headName"), ["topic"]);
    assert_eq!(
        json!([dot["name"], dot["review"]["verify"], dot["review"]["blockOn"], dot["demoMode"]]),
        json!(["Shop", false, "high", true])
    );
    assert_eq!(files_below(&shop.path()), before);

    let edited =
        world.json(&["dot", "edit", "Shop", "--block-on", "none", "--file-defect", "never"]);
    assert_eq!(
        json!([edited["review"]["blockOn"], edited["review"]["showFrom"], edited["repos"]]),
        json!([null, "low", dot["repos"]])
    );
    assert_has(&world.run(&["dot", "show", "Shop"]).exits(0).stdout, "File defects        never");
    world.write("dot.json", edited.to_string());
    assert_eq!(world.json(&["dot", "edit", "Shop", "--settings", "dot.json"]), edited);

    world.write("dot.json", r#"{ "rules": { "fileDefects": "ask" } }"#);
    let edit = |flags: &[&str]| world.run(&[&["dot", "edit", "Shop"], flags].concat());
    edit(&["--settings", "dot.json"]).refuses("rules.fileDefects", "fileDefect,");
    edit(&["--settings", "gone.json"]).refuses("gone.json", "--settings");
    edit(&["--show-from", "dire"]).refuses("showFrom", "critical");
    edit(&["--tests-repo-branch", "main"]).refuses("needs a Tests repo", "--tests-repo");
    assert_has(&world.run(&["dot", "add", "home"]).exits(2).stderr, "home");
    assert_eq!(each(&world.json(&["dot", "list"]), "name"), ["Shop"]);

    assert_has(&world.run(&["dot", "check", "Shop"]).exits(0).stdout, "No new commit");
    assert_eq!(list(&world.json(&["dot", "check", "Shop", "--branch", "topic"])["runs"]).len(), 1);
    shop.reviewed(&[]);
    let count = |filter: &[&str]| list(&world.json(&[&["run", "list"], filter].concat())).len();
    let filters = [&[][..], &["--dot", "Shop"], &["--search", "nothing"], &["--status", "active"]];
    assert_eq!(filters.map(count), [3, 2, 0, 0]);
}

#[test]
fn a_mark_follows_its_finding_across_pushes_and_can_be_taken_back() {
    let world = World::new();
    let shop = world.shop();
    let added = world.json(&["dot", "add", "shop", "--tests", "none"]);
    let first = text(&added["runs"][0]["runId"]);
    let run = world.json(&["run", "show", first]);
    let (risk, check) = (text(&shown_risks(&run)[0]["id"]), text(&run["checks"][0]["id"]));
    assert_has(&world.run(&["run", "show", first]).exits(0).stdout, check);
    world.json(&["run", "not-a-risk", first, risk, "--reason", "Agreed with \u{1b}[2Jsales"]);
    world.json(&["run", "tested", first, check]);
    assert_eq!(files_below(&world.path("data/eval-candidates")).len(), 1);
    world.run(&["run", "not-a-risk", first, "nothing"]).refuses("No risk has the id", "run marks");

    shop.commit("Add notes", &[("NOTES.md", "Notes\n")]);
    let checked = world.json(&["dot", "check", "shop"]);
    let second = text(&checked["runs"][0]["runId"]);
    let shown = world.run(&["run", "show", second]).exits(0).stdout;
    for part in ["(this run)", "Still open", "Not a risk on push 1 (Agreed", "Pass on push 1"] {
        assert_has(&shown, part);
    }
    assert!(!shown.contains('\u{1b}'));
    world.json(&["run", "not-a-risk", second, risk, "--undo"]);
    assert_eq!(world.json(&["run", "tested", second, check, "--undo"])["marks"], json!([]));

    world.write("shot.png", "no picture");
    let fail =
        ["run", "tested", second, check, "fail", "--note", "It is 0", "--screenshot", "shot.png"];
    assert_has(&world.run(&fail).exits(2).stderr, "PNG");
    world.write("shot.png", b"\x89PNG\r\n\x1a\n");
    world.json(&fail);
    let draft = world.only_defect();
    assert_eq!(json!([draft["kind"], draft["state"]]), json!(["file_defect", "waiting"]));
    assert_has(text(&draft["defect"]["actual"]), "It is 0");
}

#[test]
fn a_behavior_change_is_drafted_only_once_it_is_called_a_bug() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[]);
    repo.write(CART_TEST, cart_tests(&[(ADDS.0, "assert.equal(cart.add(2, 3), -1)")]));
    repo.edit_cart("Subtract", &[BREAK_ADD]);
    let added = world.json(&["dot", "add", "cart"]);
    let id = text(&added["runs"][0]["runId"]);
    let run = world.json(&["run", "show", id]);
    let say =
        |word| world.json(&["run", "behavior", id, text(&run["behaviorChanges"][0]["id"]), word]);
    assert_eq!(each(&say("intended")["marks"], "verdict"), ["intended"]);
    assert_eq!(world.json(&["inbox", "list", "--all"]), json!([]));
    assert_eq!(each(&say("bug")["drafts"], "state"), ["waiting"]);
    assert_eq!(each(&say("--undo")["marks"], "verdict"), ["intended"]);
    assert_eq!(world.json(&["inbox", "list"]), json!([]));
    assert_eq!(say("--undo")["marks"], json!([]));
}

#[test]
fn a_run_is_checked_again_with_or_without_a_dot() {
    let world = World::new();
    let shop = world.shop();
    let alone = shop.reviewed(&["--head", "topic"]);
    let of_dot = world.json(&["dot", "add", "shop", "--tests", "none"])["runs"][0].clone();
    for earlier in [alone, of_dot] {
        let again = world.json(&["run", "again", text(&earlier["runId"])]);
        assert_ne!(again["runId"], earlier["runId"]);
        assert_eq!(again["head"], shop.id("topic"));
    }
}

#[test]
fn a_settings_file_may_have_a_byte_order_mark_or_be_utf_16() {
    let settings = "\u{feff}{\"name\": \"Café checks\"}\r\n";
    let wide: Vec<u8> = settings.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [settings.as_bytes(), &wide] {
        let world = World::new();
        world.shop();
        world.write("dot.json", bytes);
        let dot = world.json(&["dot", "add", "shop", "--settings", "dot.json", "--tests", "none"]);
        assert_has(&dot.to_string(), "Café checks");
    }
}
