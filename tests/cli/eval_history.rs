use std::fs;

use serde_json::{Value, json};

use crate::world::*;

fn score(world: &World, cases: &str, flags: &[&str]) -> Ran {
    world.write("cases.jsonl", cases);
    world.run(&[&["eval", "--cases", "cases.jsonl", "--clones", "."], flags].concat())
}

#[test]
fn cases_are_scored_by_their_kind_and_one_with_no_clone_is_a_miss() {
    let world = World::new();
    let shop = world.repo("acme+shop", &[(TOTAL, OLD_TOTAL)]);
    shop.commit("Double the discount", &[(TOTAL, NEW_TOTAL)]);
    let case = |id, repo, rest: Value| {
        let mut case = json!({ "id": id, "repo": repo, "base": "main", "head": "topic" });
        case.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
        format!("{case}\n")
    };
    let at = |line| json!({ "path": TOTAL, "side": "new", "lines": [line, line] });
    let cases = [
        case("pr", "acme/shop", json!({ "defects": [at(3), at(4)] })),
        case("regression", "acme/shop", json!({ "fix": "main", "path": TOTAL, "lines": [2, 2] })),
        case("control", "acme/shop", json!({})),
        case("lost", "acme/gone", json!({})),
    ]
    .concat();
    let result = score(&world, &cases, &["--tests", "none", "--format", "json"]).exits(0).json();
    let [pr, regression, control, lost] = list(&result["cases"]) else { panic!() };
    assert_eq!((&pr["located"], &pr["defects"]), (&json!(1), &json!(2)));
    assert_eq!((&regression["located"], &regression["caught"]), (&json!(1), &json!(false)));
    assert_eq!((&control["quiet"], &control["testsRan"]), (&json!(true), &json!(false)));
    assert!(control["testsNotRun"].is_string());
    assert_eq!(lost["quiet"], false);
    assert_has(text(&lost["problem"]), "acme+gone");
    assert_has(&score(&world, &cases, &["--tests", "none"]).stdout, "1 of 2 (9% to 91%)");
    assert_eq!(world.run(&["run", "list", "--format", "json"]).json(), json!([]));

    score(&world, &format!("{cases}{{\"id\": 5}}"), &[]).refuses("at line 5", "one JSON object");
}

#[test]
fn a_control_whose_test_breaks_is_not_quiet() {
    let world = World::new();
    let test = "import assert from 'node:assert';\nimport { test } from 'node:test';\n\
        import { total } from '../src/checkout/total.js';\n\
        test('takes the discount off', () => assert.equal(total(10, 1), 9));\n";
    let manifest = r#"{ "type": "module", "scripts": { "test": "node --test" } }"#;
    world.shop_with(&[("package.json", manifest), ("test/total.test.js", test)]);
    let case = json!({ "id": "a", "repo": "shop", "base": "main", "head": "topic" });
    let result = score(&world, &case.to_string(), &["--format", "json"]).exits(0).json();
    assert_eq!(
        (&result["cases"][0]["quiet"], &result["cases"][0]["bugs"]),
        (&json!(false), &json!(1))
    );
}

#[test]
fn mining_traces_a_fix_and_a_revert_to_their_causes() {
    let world = World::new();
    let shop = world.shop();
    let cause = shop.id("HEAD");
    let commented = |code: &str| format!("// In cents.\n\n{code}");
    shop.commit("Name the unit", &[(TOTAL, &commented(NEW_TOTAL))]);
    shop.commit("Fix the doubled discount", &[(TOTAL, &commented(OLD_TOTAL))]);
    let fix = shop.id("HEAD");
    shop.commit("Add a fee", &[("src/fee.js", "export const fee = 'Fe';\n")]);
    shop.commit("Fix a typo", &[("src/fee.js", "export const fee = 'Fee';\n")]);
    shop.commit("Add a tax", &[("src/tax.js", "export const tax = 2;\n")]);
    let reverted = shop.id("HEAD");
    shop.git(&["revert", "--no-edit", "HEAD"]);
    shop.git(&["branch", "-f", "main"]);

    let mined = world.run(&["eval", "mine", "shop"]).exits(0);
    let cases: Vec<Value> =
        mined.stdout.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(each(&json!(cases), "head"), [&reverted, &cause]);
    let traced = json!([cases[1]["fix"], cases[1]["path"], cases[1]["lines"]]);
    assert_eq!(traced, json!([fix, TOTAL, [2, 2]]));
    assert_has(
        &score(&world, &mined.stdout, &["--tests", "none"]).exits(0).stdout,
        "1 of 1 located",
    );

    std::os::unix::fs::symlink(shop.path(), world.path("acme+store")).unwrap();
    assert_has(
        &world.run(&["eval", "mine", "acme+store"]).exits(0).stdout,
        r#""repo":"acme/store""#,
    );

    fs::create_dir(world.path("plain")).unwrap();
    world.run(&["eval", "mine", "plain"]).refuses("not a git repository", "clone");
}
