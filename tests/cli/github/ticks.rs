//! Ticks that a poll learns of from the comment's history.

use serde_json::json;

use crate::world::*;

#[test]
fn a_tick_is_a_pass_only_from_a_person_with_write_access_and_stays_either_way() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    let run = hub.add_dot()["runs"][0].clone();
    hub.give_access("helper[bot]");
    let id = hub.only_comment(1)["id"].clone();
    let clear =
        |by| hub.act("editComment", json!({ "id": id, "by": by, "replace": ["- [x]", "- [ ]"] }));
    let marks = || {
        hub.check();
        hub.marks(&hub.serve(&[]), &run)
    };
    hub.fake.control("editComment", hub.tick("helper[bot]"));
    assert_eq!(marks(), [""; 0]);
    clear("visitor");
    hub.check();
    hub.fake.control("editComment", hub.tick("visitor"));
    assert_eq!(marks(), [""; 0]);
    clear("tester");
    hub.check();

    // The token is this same user's, and another edit comes before the poll.
    hub.fake.control("editComment", hub.tick("tester"));
    hub.act("editComment", json!({ "id": id, "by": "visitor", "replace": ["Details", "More"] }));
    assert_eq!(marks(), ["pass Ticked on GitHub by tester."]);
    clear("tester");
    assert_eq!(marks(), [""; 0]);

    hub.fake.control("fault", json!({ "match": "/permission$", "status": 404, "times": 9 }));
    hub.fake.control("editComment", hub.tick("tester"));
    assert_eq!(marks(), [""; 0]);
    shop.touch();
    hub.fake.push(&shop, 1);
    hub.check();
    assert_eq!(hub.body(1).matches("- [x]").count(), 1);
}

#[test]
fn a_tick_outlasts_a_push_that_drops_its_item() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    hub.add_dot();
    hub.fake.control("editComment", hub.tick("tester"));
    for (total, ticks) in [(OLD_TOTAL, 0), (NEW_TOTAL, 1)] {
        shop.commit("Rethink", &[(TOTAL, total)]);
        hub.fake.push(&shop, 1);
        hub.check();
        assert_eq!(hub.body(1).matches("- [x]").count(), ticks);
    }
}

#[test]
fn a_tick_that_lands_between_our_read_and_our_write_is_kept() {
    // Before the out-of-date notice, and before the new report.
    for skip in [0, 1] {
        let world = World::new();
        let (hub, shop) = (world.app_hub(), world.shop());
        hub.fake.push(&shop, 1);
        let run = hub.add_dot()["runs"][0].clone();
        let race = json!({ "match": "^PATCH .*/comments/", "skip": skip, "control": "editComment", "input": hub.tick("tester") });
        hub.fake.control("fault", race);
        shop.touch();
        hub.fake.push(&shop, 1);
        hub.check();
        let body = hub.body(1);
        assert!(body.matches("- [x]").count() == 1 && !body.contains("out of date"), "{body}");
        assert_eq!(hub.marks(&hub.serve(&[]), &run), ["pass Ticked on GitHub by tester."]);
    }
}

#[test]
fn the_comment_follows_the_results_that_are_recorded_in_the_app() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    let added = hub.add_dot();
    let run_id = text(&added["runs"][0]["runId"]);
    let run = hub.json(&["run", "show", run_id]);
    let told = |words: &[&str]| {
        hub.json(&[&["run", "tested", run_id, text(&run["checks"][0]["id"])], words].concat());
        let body = hub.body(1);
        (body.matches("- [x]").count(), body.contains("1 bug found by a tester."))
    };
    assert_eq!(told(&["pass"]), (1, false));
    assert_eq!(told(&["fail", "--note", "The total is 0."]), (0, true));
    assert_has(&hub.body(1), "What happened: The total is 0.");
    assert_eq!(told(&["--undo"]), (1, false));
    assert_eq!(told(&["--undo"]), (0, false));

    // A pass is about the code that was tried.
    told(&["pass"]);
    shop.commit("Say more", &[(TOTAL, &format!("{NEW_TOTAL}export const isOpen = true;\n"))]);
    hub.fake.push(&shop, 1);
    hub.check();
    assert!(!hub.body(1).contains("- [x]"));
    assert_has(&hub.body(1), "Try again");
}
