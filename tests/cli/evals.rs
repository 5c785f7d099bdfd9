use std::fs;

use serde_json::{Value, json};

use crate::{served::Served, world::*};

const ONE: [&str; 3] = ["eval", "--only", "selector-renamed"];

fn json_of(world: &World, args: &[&str]) -> Value {
    world.run(&[args, &["--format", "json"]].concat()).exits(0).json()
}

/// Marks the shop's risk, and gives the id of its candidate.
fn not_a_risk(world: &World, review: &Value) -> String {
    let (run, risk) = (text(&review["runId"]), text(&shown_risks(review)[0]["id"]));
    world.run(&["run", "not-a-risk", run, risk, "--reason", "Finance wants it"]).exits(0);
    text(&json_of(world, &["eval", "candidates"])[0]["id"]).to_owned()
}

#[test]
fn only_the_gate_turns_a_missed_target_into_a_failure() {
    let world = World::new();
    assert_has(&world.run(&[&ONE[..], &["--gate"]].concat()).exits(0).stdout, "The gate passes.");
    let hard = ["eval", "--only", "label-splits-digits"];
    assert_has(&world.run(&hard).exits(0).stdout, "Recall: 0.00 (0 of 1)");
    world.run(&[&hard[..], &["--gate"]].concat()).exits(1);
    assert_eq!(list(&json_of(&world, &["eval", "results"])).len(), 3);
    world.run(&["eval", "--only", "selector"]).refuses("\"selector\"", "dogfood");
    world.run(&["eval", "--runs", "0"]).refuses("runs is 0", "from 1");
    world.run(&["eval", "--variant", "promises-first"]).refuses("no model", "--backend");
}

#[test]
fn a_mock_is_labelled_and_never_passes_the_gate() {
    let world = World::new();
    let ran = world.run(&["eval", "--backend", "mock", "--gate"]).exits(1);
    assert_has(&ran.stdout, "MOCK: the answers are canned");
    let saved = &json_of(&world, &["eval", "results"])[0];
    assert_eq!((&saved["isMock"], &saved["metrics"][5]["met"]), (&json!(true), &json!(true)));
    assert_has(&world.run(&["eval", "results"]).stdout, "mock answers, no figures");
}

#[test]
fn each_run_asks_the_model_again() {
    let world = World::new();
    let answer = json!({
        "risks": [], "thingsToTry": [], "testsAtRisk": [], "testGaps": [], "questions": [],
        "behaviorChanges": [], "regressionScope": [], "releaseNote": "",
        "summary": "This change edits a form. Users see no difference.",
    });
    let asked = world.path("asked");
    world.write(
        "model.sh",
        format!("cat >/dev/null; echo >>'{}'; echo '{answer}'", asked.display()),
    );
    for _ in 0..2 {
        let args = ["--backend", "command:sh model.sh", "--runs", "2", "--gate"];
        assert_has(
            &world.run(&[&ONE[..], &args].concat()).exits(1).stdout,
            "0.00 (0 of 1, 0 of 1)",
        );
    }
    assert_eq!(fs::read(asked).unwrap().len(), 4);
}

#[test]
fn a_marked_risk_becomes_a_fixture_that_a_team_can_run_without_the_clone() {
    let world = World::new();
    let secret = format!("ghp_{}", "a1B2c3".repeat(6));
    let with_key = |code: &str| format!("{code}\n\n\n\nconst key = \"{secret}\";\n");
    let shop = world.repo("shop", &[(TOTAL, &with_key(OLD_TOTAL))]);
    shop.commit("Double the discount", &[(TOTAL, &with_key(NEW_TOTAL))]);
    let candidate = not_a_risk(&world, &shop.reviewed(&[]));
    world.run(&["eval", "add", &candidate]).exits(0);
    assert_eq!(json_of(&world, &["eval", "candidates"]), json!([]));
    world.run(&["eval", "export", "team"]).exits(0);
    fs::remove_dir_all(shop.path()).unwrap();

    let [(file, bytes)] = &files_below(&world.path("team"))[..] else { panic!() };
    let fixture = String::from_utf8_lossy(bytes);
    assert_has(&fixture, "const key = \"[masked]\"");
    assert_has(&fixture, "Finance wants it");
    assert!(!fixture.contains(&secret) && !fixture.contains(world.path("").to_str().unwrap()));
    let team = world.path("team").display().to_string();
    let result = json_of(&World::new(), &["eval", "--fixtures", &team, "--only", "team"]);
    assert_eq!(result["fixtures"][0]["runs"][0]["outcome"], "1 must-not-flag hit");

    fs::write(file, fixture.replace("mustNotFlag", "mustNotFlg")).unwrap();
    assert_has(&world.run(&["eval", "export", "team"]).exits(0).stdout, "was left alone");
    let ran = world.run(&[&ONE[..], &["--fixtures", "team", "--only", "team"]].concat()).exits(2);
    assert_has(&ran.stderr, ".yml is malformed. Line 5: unknown field `mustNotFlg`");
    assert_has(&ran.stdout, "The gate fails");
}

#[test]
fn a_candidate_whose_clone_is_gone_becomes_a_fixture_of_its_hunks() {
    let world = World::new();
    let shop = world.shop();
    let candidate = not_a_risk(&world, &shop.reviewed(&[]));
    fs::remove_dir_all(shop.path()).unwrap();
    world.run(&["eval", "add", &candidate]).exits(0);
    assert_has(&world.run(&["eval", "--only", "own"]).exits(0).stdout, "1 must-not-flag hit");
    world.run(&["eval", "add", "../localdost"]).refuses("No candidate", "eval candidates");
}

#[test]
fn a_failure_by_hand_that_no_risk_led_to_becomes_a_must_find_fixture() {
    let world = World::new();
    let greeting =
        |word| format!("export function greet(who) {{\n  return `{word} ${{who}}`;\n}}\n");
    let owner_map =
        "areas:\n  - name: Home\n    paths: [src/**]\n    flows: [Open the home page]\n";
    let files = [("src/home/greet.js", &*greeting("Hello")), (".localdost/review.yml", owner_map)];
    let repo = world.repo("site", &files);
    repo.commit("Shorten the greeting", &[("src/home/greet.js", &greeting("Hell"))]);
    let review = repo.reviewed(&[]);
    let (run, check) = (text(&review["runId"]), text(&review["checks"][0]["id"]));
    world.run(&["run", "tested", run, check, "fail", "--note", "It swears"]).exits(0);
    let candidate = &json_of(&world, &["eval", "candidates"])[0];
    assert_eq!((&candidate["missed"], &candidate["reason"]), (&json!(true), &json!("It swears")));
    world.run(&["eval", "add", text(&candidate["id"])]).exits(0);
    assert_has(&world.run(&["eval", "--only", "own", "--gate"]).exits(1).stdout, "1 missed");
}

#[test]
fn a_missed_bug_is_not_found_by_another_risk_on_its_lines() {
    let world = World::new();
    let review = world.shop().reviewed(&[]);
    let risk = text(&shown_risks(&review)[0]["title"]).to_owned();
    let served = Served::start(&mut world.localdost(&["serve", "--port", "0"]));
    let outcome = |what: &str, flags: &[&str]| {
        let missed = json!({ "runId": review["runId"], "path": TOTAL, "what": what });
        let candidate = served.call("POST /api/commands/addMissedBug", missed).is(200);
        world.run(&[&["eval", "add", text(&candidate["id"])], flags].concat()).exits(0);
        let fixture = json_of(&world, &["eval", "--only", "own"])["fixtures"][0].clone();
        served.call("POST /api/commands/deleteFixture", json!({ "name": fixture["name"] })).is(200);
        text(&fixture["runs"][0]["outcome"]).to_owned()
    };
    assert_eq!(outcome(&format!("{risk}, but also vouchers expire early"), &[]), "1 missed");
    assert_eq!(outcome("The sum is off", &["--word", &risk]), "Passed");
    world.run(&["eval", "add", "x", "--lines", "total.js"]).exits(2);
}

#[test]
fn a_fixture_is_set_aside_while_its_mark_is_taken_back() {
    let world = World::new();
    let review = world.shop().reviewed(&[]);
    world.run(&["eval", "add", &not_a_risk(&world, &review)]).exits(0);
    let (run, risk) = (text(&review["runId"]), text(&shown_risks(&review)[0]["id"]));
    world.run(&["run", "not-a-risk", run, risk, "--undo"]).exits(0);
    let listed = world.run(&["eval", "fixtures"]).exits(0);
    assert_has(&listed.stderr, "its mark was taken back");
    assert!(!listed.stdout.contains("own/"));
    assert_eq!(json_of(&world, &["eval", "candidates"]), json!([]));

    world.run(&["run", "not-a-risk", run, risk, "--reason", "After all"]).exits(0);
    assert_has(&world.run(&["eval", "--only", "own"]).exits(0).stdout, "1 must-not-flag hit");
}

#[test]
fn a_failed_model_is_the_first_thing_said() {
    let world = World::new();
    let failing = [&ONE[..], &["--backend", "command:false"]].concat();
    let ran = world.run(&failing).exits(3);
    assert!(ran.stdout.starts_with("Nothing was measured") && !ran.stdout.contains(" met"));
    world.run(&[&failing[..], &["--gate"]].concat()).exits(1);
    assert_has(&world.run(&["eval", "results"]).stdout, "no measurement");
}

#[test]
fn a_result_is_compared_with_an_earlier_one() {
    let world = World::new();
    world.run(&["eval", "--only", "label-splits-digits", "--out", "out/old.json"]).exits(0);
    for earlier in ["last", "out/old.json"] {
        let changes = &json_of(&world, &[&ONE[..], &["--compare", earlier]].concat())["changes"];
        let recall = json!({ "name": "Recall", "before": "0.00 (0 of 1)", "after": "1.00 (1 of 1)", "better": null });
        assert_eq!(changes["metrics"][1], recall);
        assert_has(text(&changes["cautions"][0]), "different fixtures");
    }
    world.write("cut.json", "{\n  \"schema\":");
    world.run(&["eval", "--compare", "cut.json"]).refuses("line 2", "localdost wrote");
}

#[test]
fn readability_reads_a_database_and_leaves_it_as_it_was() {
    let (other, world) = (World::new(), World::new());
    other.shop().reviewed(&[]);
    let (before, database) = (files_below(&other.path("data")), other.path("data/localdost.db"));
    let read =
        [&ONE[..], &["--readability-only", "--gate", "--db", database.to_str().unwrap()]].concat();
    let result = json_of(&world, &[&read[..], &["--pr", "topic", "--out", "old.json"]].concat());
    assert_eq!(
        each(&result["readability"]["samples"], "name"),
        ["traps/selector-renamed", "PR topic"]
    );
    assert_eq!((&result["readability"]["rubric"], &result["metrics"]), (&json!(1.0), &Value::Null));
    assert!(files_below(&other.path("data")) == before);
    world.run(&[&read[..], &["--pr", "7"]].concat()).refuses("the PR `7`", "number or branch");

    let old = fs::read_to_string(world.path("old.json")).unwrap();
    world.write("old.json", old.replace("nothing blocks", "hardly anything blocks"));
    world.write("judge.sh", r#"cat >/dev/null; echo '{"a": 1, "b": 0}'"#);
    let judge = ["--pr", "topic", "--baseline", "old.json", "--judge", "command:sh judge.sh"];
    assert_has(&world.run(&[&read[..], &judge].concat()).exits(1).stdout, "0.500, 2 flips");
}
