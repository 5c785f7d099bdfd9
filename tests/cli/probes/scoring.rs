//! `localdost eval --cases`, on regressions that probes can find.

use serde_json::json;

use super::*;

#[test]
fn only_a_reproducer_that_the_fix_restores_is_a_catch_and_a_run_can_be_resumed() {
    let world = World::with_probes();
    let repo = world.fees(&[]);
    let head = repo.id("HEAD");
    repo.commit("Describe it", &[("README.md", "Fees\n")]);
    let unmended = repo.id("HEAD");
    repo.commit("Mend the fee", &[(FEES, OLD_FEES)]);
    let case = |id: &str, base: &str, head: &str, fix: Option<&str>| {
        format!("{}\n", json!({ "id": id, "repo": "cart", "base": base, "head": head, "fix": fix }))
    };
    let cases = [
        case("mended", "main", &head, Some("topic")),
        case("unmended", "main", &head, Some(&unmended)),
        case("no fix", "main", &head, Some("gone")),
        case("control", &head, &unmended, None),
    ];
    world.write("cases.jsonl", cases.concat());
    let eval = ["eval", "--cases", "cases.jsonl", "--clones", ".", "--backend", "none"];
    let eval = [&eval[..], &BUDGET, &["--resume", "scores.jsonl"]].concat();
    let result = world.json(&eval);

    let [mended, unmended, no_fix, control] = list(&result["cases"]) else { panic!() };
    assert_eq!(json!([mended["caught"], mended["rank"]]), json!([true, 1]));
    assert_eq!(
        json!([unmended["caught"], unmended["examples"][0]["atFix"]]),
        json!([false, "500"])
    );
    assert_has(text(&no_fix["problem"]), "gone");
    assert_eq!(control["quiet"], true);
    let rate = |id: &str| {
        let rate = list(&result["totals"][0]["rates"]).iter().find(|it| it["id"] == id).unwrap();
        [&rate["count"], &rate["of"]].map(|it| it.as_u64().unwrap())
    };
    assert_eq!([rate("caught"), rate("caughtFirst")], [[1, 3], [1, 3]]);
    assert_eq!(rate("notReproduced")[0], 0);

    // With the clone gone, only saved scores can be the same.
    std::fs::remove_dir_all(repo.path()).unwrap();
    let resumed = world.json(&eval);
    assert_eq!([&resumed["cases"][0], &resumed["cases"][3]], [mended, control]);
    assert_has(&world.run(&eval).exits(0).stdout, "caught at rank 1");
}
