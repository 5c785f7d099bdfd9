//! `localdost run import`, with files that the workflow's own script makes.

use std::{env, fs, path::Path};

use serde_json::{Value, json};

use crate::{served::*, tested::*, world::*};

const WORKFLOW: &str = include_str!("../../docs/workflows/localdost.yml");
const SECRET: &str = concat!("ghp_", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");

impl Repo<'_> {
    /// Runs the workflow's Review step on `topic`, as a runner with a data directory of its own.
    pub fn on_runner(&self, world: &World) -> Value {
        let step = WORKFLOW.split("- name: Review\n").nth(1).unwrap();
        let script = step.split("run: |\n").nth(1).unwrap().split("\n\n").next().unwrap();
        let programs = Path::new(env!("CARGO_BIN_EXE_localdost")).parent().unwrap();
        let mut bash = world.command("bash");
        bash.args(["-ec", script]).current_dir(self.path());
        bash.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
        bash.env("BASE", self.id("main")).env("HEAD", self.id("topic"));
        bash.env("RUNNER_TEMP", world.path("")).env("LOCALDOST_DATA_DIR", world.path("runner"));
        Ran::of(&mut bash, b"").exits(0);
        serde_json::from_slice(&fs::read(world.path("localdost.json")).unwrap()).unwrap()
    }
}

impl World {
    /// As the workflow's artifact. Returns its path.
    pub fn zipped(&self, content: impl AsRef<[u8]>) -> String {
        self.write("localdost.json", content);
        let zip = ["-m", "zipfile", "-c", "result.zip", "localdost.json"];
        Ran::of(self.command("python3").args(zip), b"").exits(0);
        self.path("result.zip").display().to_string()
    }

    fn import(&self, result: &Value, flags: &[&str]) -> Ran {
        self.write("result.json", result.to_string());
        self.run(&[&["run", "import", "result.json", "--format", "json"], flags].concat())
    }
}

#[test]
fn an_import_takes_what_ran_and_believes_nothing_else() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[]);
    repo.edit_cart("Tidy the sum", &[BREAK_ADD]);
    let made = repo.on_runner(&world);

    let zip = world.zipped(made.to_string());
    let run = world.run(&["run", "import", &zip, "--repo", "cart", "--format", "json"]);
    let run = run.exits(1).json();
    assert_eq!(each(&run["tests"], "id"), each(&made["tests"], "id"));
    assert_eq!(run["bugs"][0]["citations"], made["bugs"][0]["citations"]);
    assert_eq!((&run["coverage"], &run["probes"]), (&made["coverage"], &made["probes"]));

    assert_eq!(run["subject"]["headName"], "topic");
    assert!(!each(&run["steps"], "name").contains(&"Tests"));
    assert_has(text(&run["comment"]), "These test results come from an imported file.");
    assert_has(text(&run["comment"]), "the file `result.zip`");

    let mut forged = made.clone();
    let planted = world.path("planted");
    for (field, value) in [
        ("/conclusion", json!("success")),
        ("/comment", json!("forged")),
        ("/runId", json!("../forged")),
        ("/options/model", json!(format!("command:touch {}", planted.display()))),
        ("/testOptions/allowUnsandboxed", json!(true)),
        ("/subject/repoPath", json!("/forged")),
        ("/subject/dotId", json!("forged")),
        ("/artifacts", json!([{ "id": "../forged" }])),
        ("/tests/0/id", json!("forged --> @team")),
        ("/tests/0/file", json!("../../forged/cart.test.js")),
        ("/tests/0/failure/bugId", json!("forged")),
        ("/tests/0/failure/output", json!(format!("with {SECRET}"))),
        ("/bugs/0/id", json!("forged")),
        ("/bugs/0/report", json!("forged")),
        ("/bugs/0/reproducer", json!({ "fileName": "a", "source": "forged", "command": [] })),
        ("/bugs/0/areas", json!(["forged"])),
        ("/bugs/0/citations/0/path", json!("/forged")),
        ("/coverage/0/uncovered", json!([9, 2, 0])),
    ] {
        *forged.pointer_mut(field).expect(field) = value;
    }
    forged["behaviorChanges"] = json!([{
        "id": "forged", "title": "add now subtracts", "path": CART, "line": 2, "shown": true,
        "input": "add(2, 3)", "cause": "forged", "bugId": "forged", "riskId": "forged", "intended": true,
        "before": "5", "after": "-1",
        "reproducer": { "fileName": "../forged", "source": "forged", "command": ["forged"] },
    }]);
    // The earlier run of this commit names the clone.
    let ran = world.import(&forged, &[]).exits(1);
    for text in ["forged", "planted", SECRET] {
        assert!(!ran.stdout.contains(text), "{text} in {}", ran.stdout);
    }
    let run = ran.json();
    assert_eq!(each(&run["behaviorChanges"], "after"), ["-1"]);
    assert_eq!(run["behaviorChanges"][0]["intended"], false);
    assert_eq!(run["testOptions"]["allowUnsandboxed"], false);
    world.run(&["run", "again", text(&run["runId"])]).exits(1);
    assert!(!planted.exists());
}

#[test]
fn a_bug_that_a_models_test_showed_elsewhere_leaves_the_import_incomplete() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[]);
    repo.edit_cart("Tidy the sum", &[BREAK_ADD]);
    let mut made = repo.on_runner(&world);
    let mut reproduced = made["bugs"][0].clone();
    (reproduced["id"], reproduced["evidence"]) = (json!("by-a-model"), json!("reproducer"));
    made["bugs"].as_array_mut().unwrap().push(reproduced);
    let run = world.import(&made, &["--repo", "cart"]).json();
    assert_eq!(each(&run["bugs"], "evidence"), ["test"]);
    assert_has(text(&run["incomplete"][0]), "A model's tests showed 1 bug there.");
}

#[test]
fn a_file_that_cannot_be_believed_is_refused_and_leaves_no_run() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[]);
    repo.edit_cart("Tidy the sum", &[BREAK_ADD]);
    let made = repo.on_runner(&world);
    let with = |field: &str, value: Value| {
        let mut result = made.clone();
        *result.pointer_mut(field).unwrap() = value;
        world.import(&result, &["--repo", "cart"])
    };
    with("/schema", json!("review/v2")).refuses("review/v2", "--format json");
    with("/head", json!("a".repeat(40))).refuses("lacks the commit aaaaaaaaaa", "--repo");
    with("/head", json!("topic")).refuses("two commits", "--format json");
    with("/subject/pull", json!({ "fork": true })).refuses("from a fork", "localdost review");
    with("/tests/0/outcome", json!("fine")).refuses("tests[0].outcome", "--format json");
    let read_only = repo.reviewed(&[]);
    world.run(&["run", "delete", text(&read_only["runId"])]).exits(0);
    world.import(&read_only, &["--repo", "cart"]).refuses("No test ran", "again");
    world.import(&made, &[]).refuses("git", "--repo");

    let import = |file: &str| world.run(&["run", "import", file, "--repo", "cart"]);
    import("absent.json").refuses("absent.json could not be read", "path");
    world.write("half.json", &made.to_string()[..100]);
    import("half.json").refuses("not valid JSON", "--format json");
    import(&world.zipped(" ".repeat(33 << 20))).refuses("larger than 32 MB", "--format json");
    import("localdost.json").refuses("larger than 32 MB", "--format json");

    // A result that starts after the edit to a workflow must not hide that edit.
    repo.commit("Skip the tests", &[(".github/workflows/localdost.yml", "on: push\n")]);
    let edited = repo.id("HEAD");
    repo.edit_cart("Mend the sum", &[]);
    let mut later = made.clone();
    later["head"] = json!(repo.id("HEAD"));
    world
        .import(&later, &["--repo", "cart"])
        .refuses("edits .github/workflows", "localdost review");
    later["base"] = json!(edited);
    world.import(&later, &["--repo", "cart"]).refuses("starts from the commit", "--base");
    world
        .import(&made, &["--repo", "cart", "--head", "topic"])
        .refuses("is for the commit", "--head");
    assert_eq!(world.json(&["run", "list"]), json!([]));
}
