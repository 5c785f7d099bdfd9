//! A dot polls its repo, fetches what has moved, and waits when it must.

use serde_json::json;

use super::{fake::*, hub::*};
use crate::{served::*, world::*};

#[test]
fn a_pr_is_checked_when_it_opens_moves_reopens_and_merges_and_at_no_other_time() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    hub.act("pull", json!({ "number": 1, "title": "Bigger discounts", "body": "For the sale." }));
    let first = hub.add_dot()["runs"][0].clone();
    let subject = hub.json(&["run", "show", text(&first["runId"])])["subject"].clone();
    let url = format!("{}/pull/1", hub.fake.repo_url());
    assert_eq!(
        subject["pull"],
        json!({ "repo": hub.fake.repo_url(), "number": 1, "url": url, "fork": false })
    );
    let names = ["title", "description", "headName", "baseName"].map(|it| text(&subject[it]));
    assert_eq!(names, ["Bigger discounts", "For the sale.", "topic", "main"]);

    assert!(hub.check().is_empty());
    assert_eq!(hub.fake.answers_to("GET /repos/acme/shop/pulls").last(), Some(&304));
    hub.act("pull", json!({ "number": 1, "title": "A new title" }));
    assert!(hub.check().is_empty());

    let head = shop.touch();
    hub.fake.push(&shop, 1);
    let pushed = hub.check();
    assert_eq!((&pushed[0]["head"], &pushed[0]["pr"]), (&json!(head), &first["pr"]));

    hub.act("pull", json!({ "number": 1, "state": "closed" }));
    assert!(hub.check().is_empty());
    hub.act("pull", json!({ "number": 1, "state": "open" }));
    assert_eq!(hub.check().len(), 1);

    let (before, comment) = (shop.id("main"), hub.body(1));
    shop.git(&["checkout", "-q", "main"]);
    shop.git(&["merge", "-q", "--no-ff", "topic", "-m", "Merge"]);
    shop.git(&["push", "-q", &hub.fake.bare, "main"]);
    hub.act("merge", json!({ "number": 1 }));
    let merged = hub.json(&["run", "show", text(&hub.check()[0]["runId"])]);
    assert_eq!((&merged["base"], &merged["head"]), (&json!(before), &json!(shop.id("main"))));
    assert_eq!(merged["subject"]["afterMerge"], true);
    assert_eq!(hub.states(&shop.id("main")), ["pending", "success"]);
    hub.act("pull", json!({ "number": 1, "title": "Edited after its merge" }));
    assert!(hub.check().is_empty());
    assert_eq!(hub.body(1), comment);
}

#[test]
fn a_merge_whose_fetch_meets_a_pause_is_checked_after_it() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    hub.add_dot();
    shop.git(&["checkout", "-q", "main"]);
    shop.git(&["merge", "-q", "--no-ff", "topic", "-m", "Merge"]);
    shop.git(&["push", "-q", &hub.fake.bare, "main"]);
    hub.act("merge", json!({ "number": 1 }));
    let pause = [env!("CARGO_BIN_EXE_localdost"), "dot", "pause", "shop"];
    hub.fake.control("fault", json!({ "match": "info/refs", "control": "run", "input": pause }));
    hub.run(&["dot", "check", "shop"]);
    assert_eq!(hub.json(&["dot", "show", "shop"])["paused"], true);
    assert_eq!(list(&hub.json(&["run", "list"])).len(), 1);

    hub.json(&["dot", "resume", "shop"]);
    hub.check();
    assert_eq!(hub.states(&shop.id("main")), ["pending", "success"]);
}

#[test]
fn after_a_long_sleep_a_push_behind_a_full_page_of_news_is_found() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    (1..=7).for_each(|number| hub.fake.push(&shop, number));
    let first = hub.add_dot();
    let numbers: Vec<_> =
        list(&first["runs"]).iter().map(|it| it["pull"]["number"].clone()).collect();
    assert_eq!(numbers, [7, 6, 5, 4, 3], "five PRs on one branch name are five PRs");

    shop.touch();
    hub.fake.push(&shop, 1);
    hub.act("closedPulls", json!({ "from": 100, "count": 120 }));
    let found = hub.check();
    assert_eq!((found.len(), &found[0]["pull"]["number"]), (1, &json!(1)));
}

#[test]
fn only_a_person_with_write_access_can_ask_for_another_check() {
    let world = World::new();
    let hub = world.hub();
    hub.fake.push(&world.shop(), 1);
    hub.add_dot();
    hub.give_access("helper[bot]");
    let say = |by, body| hub.act("comment", json!({ "number": 1, "by": by, "body": body }));
    say("visitor", "/localdost review");
    say("helper[bot]", "/localdost review");
    say("tester", "Should I type /localdost review here?");
    assert!(hub.check().is_empty());

    let asked = say("tester", " /localdost review\r\nThanks!");
    assert_eq!(hub.check().len(), 1);
    hub.act("editComment", json!({ "id": asked["id"], "by": "tester", "replace": ["!", "."] }));
    assert!(hub.check().is_empty());
    assert_eq!(list(&hub.json(&["dot", "check", "shop", "--branch", "#1"])["runs"]).len(), 1);
}

#[test]
fn a_dot_waits_and_says_why_while_github_is_away_behind_or_spent() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.add_dot();
    let waits_because = |cause: &str| {
        assert_has(&hub.run(&["dot", "check", "shop"]).exits(2).stderr, cause);
        let dot = hub.json(&["dot", "show", "shop"]);
        assert_has(text(&dot["delays"][0]["message"]), cause);
        assert_eq!(dot["problems"], json!([]));
    };
    hub.fake.push(&shop, 1);
    hub.fake.control("fault", json!({ "match": "/pulls$", "cut": "before" }));
    waits_because("GitHub cannot be reached");
    hub.fake.control("fault", json!({ "match": "info/refs", "cut": "before" }));
    waits_because("could not be fetched");

    // Git has the next push already, and the API does not.
    let head = shop.touch();
    shop.git(&["push", "-q", &hub.fake.bare, "HEAD:refs/pull/1/head"]);
    waits_because("sent another commit");
    hub.act("pull", json!({ "number": 1 }));
    assert_eq!(hub.check()[0]["head"], head);
    assert_eq!(hub.json(&["dot", "show", "shop"])["delays"], json!([]));

    let spent = json!({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": "4000000000" });
    hub.fake.control("fault", json!({ "match": "/pulls$", "status": 403, "headers": spent }));
    waits_because("rate limit");
    let calls = hub.fake.answers_to("").len();
    waits_because("rate limit");
    assert_eq!(hub.fake.answers_to("").len(), calls);
}

#[test]
fn a_forks_code_runs_only_once_a_person_allows_that_commit_and_sees_no_token() {
    let world = World::new();
    let hub = world.hub();
    let no_token =
        ("has no token", "assert.doesNotMatch(JSON.stringify(process.env), /GITHUB|tester-/)");
    let cart = world.cart(&[ADDS, no_token], &[]);
    cart.edit_cart("Swap the sum", &[("a + b", "b + a")]);
    cart.git(&["push", "-q", &hub.fake.bare, "main", "HEAD:refs/pull/1/head"]);
    hub.act("pull", json!({ "number": 1, "fork": true }));
    let dot = hub.json(&["dot", "add", &hub.fake.repo_url(), "--post-report", "allow"]);
    let tests =
        |run: &serde_json::Value| hub.json(&["run", "show", text(&run["runId"])])["tests"].clone();
    assert_eq!(tests(&dot["runs"][0]), json!([]));
    assert_has(&hub.body(1), "comes from a fork");
    let waiting = hub.json(&["inbox", "list"]);
    assert_eq!(each(&waiting, "kind"), ["run_untrusted"]);

    hub.run(&["inbox", "approve", text(&waiting[0]["id"])]).exits(0);
    hub.check();
    assert_eq!(each(&tests(&hub.json(&["run", "list"])[0]), "outcome"), ["passed", "passed"]);

    cart.touch();
    hub.fake.push(&cart, 1);
    assert_eq!(tests(&hub.check()[0]), json!([]));
    assert_eq!(each(&hub.json(&["inbox", "list"]), "kind"), ["run_untrusted"]);

    let url = format!("{}/pull/1", hub.fake.repo_url());
    assert_eq!(hub.json(&["review", "--pr", &url])["tests"], json!([]));
    assert_eq!(list(&hub.json(&["review", "--pr", &url, "--run-untrusted"])["tests"]).len(), 2);

    for (path, bytes) in files_below(&world.path("data")) {
        let stored = String::from_utf8_lossy(&bytes);
        assert!(!stored.contains(TOKEN) && !stored.contains(WEBHOOK_SECRET), "{path:?}");
    }
}

#[test]
fn a_personal_rewrite_of_git_addresses_does_not_redirect_a_fetch() {
    let world = World::new();
    let hub = world.hub();
    hub.fake.push(&world.shop(), 1);
    world.write(
        "home/.gitconfig",
        format!("[url \"{0}/elsewhere/\"]\ninsteadOf = {0}/\n", hub.fake.url),
    );
    hub.review(1, &[]).exits(0);
    assert_eq!(hub.fake.answers_to("GET /elsewhere"), [0; 0]);
}
