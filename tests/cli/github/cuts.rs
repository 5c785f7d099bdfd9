//! The connection ends before and after each write. Each later try is a new process.

use serde_json::json;

use super::hub::*;
use crate::world::*;

/// A PR opens: pending, comment, result. It moves: pending, notice, comment, result.
const WRITES: u32 = 7;

fn settle(hub: &Hub<'_>) {
    eventually("all was sent", || {
        hub.run(&["dot", "check", "shop"]);
        let drafts = hub.json(&["inbox", "list", "--all"]);
        let unsent: Vec<_> = list(&drafts).iter().filter(|it| it["state"] != "sent").collect();
        for draft in &unsent {
            assert_eq!(draft["state"], "approved");
            hub.run(&["inbox", "approve", text(&draft["id"])]);
        }
        unsent.is_empty()
    });
}

/// `ended` checks the results on one commit.
fn cut_each_write(hub: &Hub<'_>, cut: &str, ended: impl Fn(&str)) {
    let shop = hub.world.shop();
    hub.add_dot();
    for skip in 0..WRITES {
        let number = skip + 1;
        hub.fake
            .control("fault", json!({ "match": "^(POST|PATCH) /repos", "skip": skip, "cut": cut }));
        for _ in 0..2 {
            let head = shop.touch();
            hub.fake.push(&shop, number);
            settle(hub);
            let body = hub.body(number);
            assert!(body.contains(&head[..7]) && !body.contains("out of date"), "{body}");
            ended(&head);
        }
        assert_eq!(
            hub.fake.state()["faults"][skip as usize]["times"],
            0,
            "write {skip} never came"
        );
    }
}

fn with_a_token(cut: &str) {
    let world = World::new();
    let hub = world.hub();
    cut_each_write(&hub, cut, |head| {
        let states = hub.states(head);
        assert!(states == ["pending", "success"] || states == ["success"], "{states:?}");
    });
}

fn as_an_app(cut: &str) {
    let world = World::new();
    let hub = world.app_hub();
    cut_each_write(&hub, cut, |head| {
        let mut checks = hub.fake.all("checkRuns");
        checks.retain(|it| it["head_sha"] == head);
        let [check] = &checks[..] else { panic!("{checks:#?}") };
        assert_eq!((text(&check["conclusion"]), list(&check["annotations"]).len()), ("neutral", 1));
    });
}

#[test]
fn a_cut_before_any_write_leaves_one_comment_and_one_status() {
    with_a_token("before");
}

#[test]
fn a_cut_after_any_write_leaves_one_comment_and_one_status() {
    with_a_token("after");
}

#[test]
fn a_cut_before_any_write_leaves_one_comment_and_one_check_run() {
    as_an_app("before");
}

#[test]
fn a_cut_after_any_write_leaves_one_comment_and_one_check_run() {
    as_an_app("after");
}

#[test]
fn a_cut_around_the_write_that_ends_a_cancelled_runs_status_ends_it_once() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.add_dot();
    for cut in ["before", "after"] {
        let head = shop.touch();
        hub.fake.push(&shop, 1);
        let run = hub.json(&["dot", "check", "shop", "--no-wait"])["runs"][0].clone();
        hub.fake.control("fault", json!({ "match": "^POST /repos", "cut": cut }));
        hub.run(&["run", "cancel", text(&run["runId"])]).exits(0);
        hub.check();
        assert_eq!(hub.states(&head), ["pending", "error"]);
    }
}
