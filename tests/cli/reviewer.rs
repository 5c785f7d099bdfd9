//! A model's review from end to end, with `tests/fakes/reviewer.mjs` as the model.

use std::fs;

use serde_json::{Value, json};

use crate::world::*;

impl World {
    /// Returns its SPEC.
    pub fn stub_reviewer(&self) -> String {
        let program = self.path("reviewer.mjs");
        fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fakes/reviewer.mjs"), &program)
            .unwrap();
        format!("command:{}", program.display())
    }

    fn sent_to_reviewer(&self) -> String {
        fs::read_to_string(self.path("reviewer.mjs.log")).unwrap()
    }

    fn checked(&self) -> (String, Value) {
        let id =
            text(&self.json(&["dot", "check", "shop", "--branch", "topic"])["runs"][0]["runId"])
                .to_owned();
        let context = self.json(&["run", "marks", &id]);
        (id, context)
    }
}

/// Each line of the function's body is a bug with that title.
fn with_bugs(bugs: &[(&str, &str)]) -> String {
    let lines: String =
        bugs.iter().map(|(code, title)| format!("  {code}; // bug: {title}\n")).collect();
    OLD_TOTAL.replace("  return", &format!("{lines}  return"))
}

const TWICE: (&str, &str) = ("price -= discount", "A discount comes off twice");
const ROUNDED: (&str, &str) = ("price = Math.floor(price)", "Cents vanish from prices");
const NEGATIVE: (&str, &str) = ("discount = -discount", "Coupons raise the total");

fn watched_shop<'a>(world: &'a World, bugs: &[(&str, &str)]) -> Repo<'a> {
    let repo = world.repo("shop", &[(TOTAL, OLD_TOTAL)]);
    repo.commit("Tidy the total", &[(TOTAL, &with_bugs(bugs))]);
    world.json(&["dot", "add", "shop", "--tests", "none", "--model", &world.stub_reviewer()]);
    repo
}

#[test]
fn no_request_holds_a_planted_secret() {
    let secrets = [
        format!("ghp_{}", "Zq7x".repeat(9)),
        format!("sk-ant-api03-{}", "Ww3k".repeat(12)),
        format!("AKIA{}", "J5TQ".repeat(4)),
        format!("xoxb-123456789012-{}", "Mn8p".repeat(6)),
        "c0rrect-h0rse-9battery".to_owned(),
        format!("MIIEow{}", "Kd4vB9".repeat(10)),
        format!("glpat-{}", "Rt6y".repeat(5)),
    ];
    let [added, removed, caller, described, assigned, key, noted] = &secrets;
    let world = World::new();
    let old = format!("const old = '{removed}';\nconst password = '{assigned}';\n{OLD_TOTAL}");
    let repo = world.repo(
        "shop",
        &[
            (TOTAL, &old),
            ("src/pay.js", &format!("import {{ total }} from './checkout/total.js';\nconst sum = total(1, '{caller}');\n")),
            ("src/key.js", &format!("const pem = `-----BEGIN RSA PRIVATE KEY-----\\n{key}\\n-----END RSA PRIVATE KEY-----`;\n")),
            (".localdost/review.md", &format!("Staging uses {noted}.")),
        ],
    );
    let new = format!(
        "const fresh = '{added}';\nconst password = '{assigned}';\n{}",
        with_bugs(&[TWICE])
    );
    repo.commit(&format!("Rotate to {described}"), &[(TOTAL, &new)]);
    let review = repo.reviewed(&["--model", &world.stub_reviewer(), "--tool-mode", "read"]);
    assert_eq!(each(&review["bugs"], "evidence"), ["reading"]);

    let sent = world.sent_to_reviewer();
    assert_eq!(sent.lines().count(), 4, "two rounds for each role");
    for place in ["const fresh", "const old", "const sum", "const pem", "Rotate to", "Staging uses"]
    {
        assert_has(&sent, place);
    }
    for secret in &secrets {
        assert!(!sent.contains(secret) && !review.to_string().contains(secret), "{secret}");
    }
}

#[test]
fn checking_again_sends_nothing() {
    let world = World::new();
    let repo = world.repo("shop", &[(TOTAL, OLD_TOTAL)]);
    repo.commit("Tidy the total", &[(TOTAL, &with_bugs(&[TWICE]))]);
    let model = ["--model", &world.stub_reviewer()];
    let (first, second) = (repo.reviewed(&model), repo.reviewed(&model));
    assert_eq!(world.sent_to_reviewer().lines().count(), 2);
    assert_eq!(first["risks"], second["risks"]);
    assert_eq!(json!([second["model"]["requests"], second["model"]["cached"]]), json!([0, 2]));
    assert!(!text(&second["comment"]).contains(world.path("").to_str().unwrap()));
    repo.review(&[&model[..], &["--block-on", "high"]].concat()).exits(1);
}

#[test]
fn a_spent_token_limit_makes_the_review_incomplete() {
    let world = World::new();
    let flags = ["--model", &world.stub_reviewer(), "--max-tokens", "1000", "--format", "json"];
    let review = world.shop().review(&flags).exits(3).json();
    assert_has(text(&review["incomplete"][0]), "The model review did not happen");
    assert!(!world.path("reviewer.mjs.log").exists());
}

#[test]
fn a_draft_from_reading_is_labelled_and_follows_the_pushes() {
    let world = World::new();
    let repo = watched_shop(&world, &[TWICE, ROUNDED]);
    let drafts = world.json(&["inbox", "list"]);
    assert_eq!(each(&drafts, "kind"), ["file_defect"; 2]);
    assert_has(&drafts[0].to_string(), "\"reading\"");
    let shown = world.run(&["inbox", "show", text(&drafts[0]["id"])]).exits(0).stdout;
    for part in ["Found by reading the code", "not reproduced", "A price of 50", "total.js:"] {
        assert_has(&shown, part);
    }

    repo.commit("Mend one", &[(TOTAL, &with_bugs(&[NEGATIVE, ROUNDED]))]);
    let since = &world.checked().1["since"];
    let titles = ["fixed", "stillOpen", "new"].map(|list| each(&since[list], "title"));
    assert_eq!(titles, [[TWICE.1], [ROUNDED.1], [NEGATIVE.1]]);
    assert_eq!(each(&world.json(&["inbox", "list"]), "title"), [NEGATIVE.1, ROUNDED.1]);

    fs::write(world.path("reviewer.mjs"), "#!/bin/sh\nexit 1\n").unwrap();
    repo.commit("Mend all", &[(TOTAL, NEW_TOTAL)]);
    let since = &world.checked().1["since"];
    assert_eq!((list(&since["fixed"]).len(), list(&since["notChecked"]).len()), (0, 2));
    assert_eq!(list(&world.json(&["inbox", "list"])).len(), 2);
}

#[test]
fn a_dismissed_risk_stays_dismissed_when_it_moves_and_is_reworded() {
    let world = World::new();
    let repo = watched_shop(&world, &[TWICE]);
    let (run, _) = world.checked();
    let risk = world.json(&["run", "show", &run])["risks"][0]["id"].clone();
    world.json(&["run", "not-a-risk", &run, text(&risk)]);
    assert_eq!(world.only_defect()["state"], "expired");

    let moved = "// A note.\n".repeat(5) + &with_bugs(&[(TWICE.0, "Shoppers pay too little")]);
    repo.commit("Add notes", &[(TOTAL, &moved)]);
    assert_eq!(each(&world.checked().1["marks"], "findingId"), [text(&risk)]);
    assert_eq!(world.only_defect()["state"], "expired");
}

#[test]
fn what_testers_said_shows_beside_a_similar_risk_and_never_reaches_the_model() {
    let world = World::new();
    let repo = watched_shop(&world, &[TWICE]);
    let draft = world.only_defect();
    world.json(&["inbox", "reject", text(&draft["id"]), "--reason", "Finance wants this"]);
    let on_branch = |branch: &str| {
        repo.git(&["checkout", "-q", "-b", branch, "main"]);
        repo.commit("Tidy", &[(TOTAL, &with_bugs(&[(&format!("price -= {branch}"), TWICE.1)]))]);
        let run =
            world.json(&["dot", "check", "shop", "--branch", branch])["runs"][0]["runId"].clone();
        let risk = world.json(&["run", "show", text(&run)])["risks"][0].clone();
        assert_eq!(risk["shown"], true);
        let mark =
            ["run", "not-a-risk", text(&run), text(&risk["id"]), "--note", "Staff get double"];
        (world.json(&mark)["memory"][0].clone(), run)
    };
    let (memory, _) = on_branch("second");
    assert_eq!(each(&memory["remarks"], "reason"), ["Finance wants this"]);
    assert_eq!(memory["rule"], Value::Null);
    let (memory, run) = on_branch("third");
    assert_eq!(each(&memory["remarks"], "reason"), ["Staff get double", "Finance wants this"]);
    let rule = format!("- Do not flag risks like \"{}\" in {TOTAL}. Staff get double", TWICE.1);
    assert_eq!(memory["rule"], rule);
    assert_has(&world.run(&["run", "marks", text(&run)]).exits(0).stdout, "Finance wants this");
    let sent = world.sent_to_reviewer();
    assert!(!sent.contains("Staff get") && !sent.contains("Finance"));
}
