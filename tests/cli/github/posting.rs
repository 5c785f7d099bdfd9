//! The sticky comment, the status and the check run.

use serde_json::{Value, json};

use super::hub::*;
use crate::{served::*, world::*};

#[test]
fn one_comment_goes_out_of_date_and_is_then_rewritten() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    hub.add_dot();
    assert_has(&hub.body(1), "Push a new commit to check again.");
    assert_eq!(hub.states(&shop.id("HEAD")), ["pending", "success"]);
    assert!(text(&hub.fake.all("statuses")[1]["description"]).starts_with("Tests did not run"));

    let head = shop.touch();
    hub.fake.push(&shop, 1);
    hub.check();
    let comment = hub.only_comment(1);
    let [first, notice, second] = each(&comment["edits"], "diff")[..] else {
        panic!("{comment:#}")
    };
    let (top, folded) =
        notice.split_once("<summary>Earlier report, for the previous push</summary>").unwrap();
    assert_has(top, "This report is out of date. localdost is checking your latest push now.");
    assert_has(top, "within 15 minutes, push a new commit");
    assert_has(folded, first.splitn(3, '\n').last().unwrap());
    assert_has(second, &head[..7]);
    assert!(!second.contains("out of date"));

    hub.act("deleteComment", json!({ "id": comment["id"] }));
    hub.json(&["dot", "check", "shop", "--branch", "1"]);
    assert_has(&hub.body(1), &head[..7]);
}

#[test]
fn an_app_posts_a_check_run_with_annotations_and_fails_it_for_a_failed_test() {
    let world = World::new();
    let hub = world.app_hub();
    let cart = world.cart(&[ADDS], &[(TOTAL, OLD_TOTAL)]);
    cart.write(TOTAL, NEW_TOTAL);
    cart.edit_cart("Tidy the sum", &[BREAK_ADD]);
    hub.fake.push(&cart, 1);
    hub.json(&["dot", "add", &hub.fake.repo_url(), "--post-report", "allow"]);
    let [check] = &hub.fake.all("checkRuns")[..] else { panic!("there is not one check run") };
    assert_eq!([&check["name"], &check["conclusion"]], ["localdost", "failure"]);
    assert_eq!(check["output"]["title"], "1 test failed: adds");
    assert_has(text(&check["output"]["text"]), "Details for developers");
    let on_total = list(&check["annotations"]).iter().find(|it| it["path"] == TOTAL);
    assert_eq!(on_total.unwrap()["start_line"], 2);
    assert_eq!(hub.only_comment(1)["user"]["login"], "qa-dot[bot]");
    assert!(hub.fake.all("statuses").is_empty());
}

#[test]
fn a_first_report_is_posted_before_probes_and_its_status_never_turns_pending_again() {
    let world = World::with_probes();
    let hub = world.hub();
    let cart = world.cart(&[ADDS], &[]);
    cart.edit_cart("Triple it", &[("a * 2", "a * 3")]);
    hub.fake.push(&cart, 1);
    let settings = json!({ "repos": [hub.fake.repo_url()], "rules": { "postReport": "allow" }, "tests": { "budgetSeconds": 5 } });
    let served = hub.serve(&[]);
    served.call("POST /api/dots", settings).is(201);
    served.until("/api/runs", |runs| runs[0]["state"] == "done");
    served.until("/api/inbox?state=sent", |sent| list(sent).len() == 2);
    assert_eq!(list(&hub.only_comment(1)["edits"]).len(), 2);
    let states = hub.states(&cart.id("HEAD"));
    assert!(
        states[1..].iter().all(|it| it == "success") && states.last().unwrap() == "success",
        "{states:?}"
    );
}

#[test]
fn nothing_is_posted_unless_the_dot_was_told_to_or_a_person_approves() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    let (url, writes) = (hub.fake.repo_url(), || {
        hub.fake.answers_to("P").len() - hub.fake.answers_to("POST /acme").len()
    });
    let add =
        |flags: &[&str]| hub.json(&[&["dot", "add", &url, "--tests", "none"], flags].concat());
    add(&["--name", "never", "--post-report", "never"]);
    add(&["--name", "demo", "--post-report", "allow", "--demo-mode"]);
    assert_eq!(add(&[])["rules"]["postReport"], "ask");
    hub.review(1, &[]).exits(0);
    assert_eq!(writes(), 0);

    let id = hub.json(&["inbox", "list"])[0]["id"].clone();
    assert_has(&hub.run(&["inbox", "show", text(&id)]).stdout, "posts this report on acme/shop#1");
    let approved = hub.json(&["inbox", "approve", text(&id)]);
    assert_eq!(approved[0]["sentTo"], hub.only_comment(1)["html_url"]);
    assert_eq!(hub.states(&shop.id("HEAD")), ["success"]);
}

#[test]
fn a_report_on_an_older_push_leaves_the_comment_alone() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    hub.json(&["dot", "add", &hub.fake.repo_url(), "--tests", "none"]);
    let (old, draft) = (shop.id("HEAD"), hub.json(&["inbox", "list"])[0].clone());
    shop.touch();
    hub.fake.push(&shop, 1);
    hub.run(&["inbox", "approve", text(&draft["id"])]).exits(0);
    assert!(hub.fake.all("comments").is_empty());
    assert_eq!(hub.states(&old), ["success"]);
}

/// The state of each check or status on a commit, as GitHub would show it now.
fn shown(hub: &Hub<'_>, sha: &str) -> Vec<String> {
    let checks = hub.fake.all("checkRuns").into_iter().filter(|it| it["head_sha"] == sha);
    let state = |it: Value| it["conclusion"].as_str().unwrap_or("pending").to_owned();
    checks.map(state).chain(hub.states(sha).pop()).collect()
}

#[test]
fn no_check_stays_pending_after_a_replaced_cancelled_paused_or_broken_run() {
    for (connect, [stopped, broken, done]) in [
        (World::hub as fn(&World) -> Hub<'_>, ["error", "error", "success"]),
        (World::app_hub, ["cancelled", "neutral", "neutral"]),
    ] {
        let world = World::new();
        let (hub, shop) = (connect(&world), world.shop());
        hub.add_dot();
        let queue = || {
            let head = shop.touch();
            hub.fake.push(&shop, 1);
            let run = hub.json(&["dot", "check", "shop", "--no-wait"])["runs"][0].clone();
            assert_eq!(shown(&hub, &head), ["pending"]);
            (head, text(&run["runId"]).to_owned())
        };
        let (replaced, _) = queue();
        let (cancelled, run_id) = queue();
        assert_eq!(shown(&hub, &replaced), [stopped]);
        hub.run(&["run", "cancel", &run_id]).exits(0);
        assert_eq!(shown(&hub, &cancelled), [stopped]);

        let (paused, _) = queue();
        hub.json(&["dot", "pause", "shop"]);
        assert_eq!(shown(&hub, &paused), [stopped]);
        hub.json(&["dot", "resume", "shop"]);
        assert_eq!(hub.check()[0]["head"], paused);

        let (asked_twice, _) = queue();
        hub.json(&["dot", "check", "shop", "--branch", "1"]);
        assert_eq!(shown(&hub, &asked_twice), [done]);

        let (lost, _) = queue();
        std::fs::remove_dir_all(world.path("data/clones")).unwrap();
        hub.run(&["dot", "check", "shop"]).exits(2);
        assert_eq!(shown(&hub, &lost), [broken]);
    }
}

#[test]
fn a_check_whose_ending_was_refused_blocks_no_other_and_ends_later() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.add_dot();
    let [refused, other] = [1, 2].map(|number| {
        let head = shop.touch();
        hub.fake.push(&shop, number);
        let queued = hub.json(&["dot", "check", "shop", "--no-wait"]);
        let run = list(&queued["runs"]).iter().find(|it| it["head"] == head).unwrap();
        (head, text(&run["runId"]).to_owned())
    });
    let statuses = format!("^POST .*/{}", refused.0);
    hub.fake.control("fault", json!({ "match": statuses, "status": 403, "times": 99 }));
    for (_, run_id) in [&refused, &other] {
        hub.run(&["run", "cancel", run_id]).exits(0);
    }
    assert_eq!(hub.states(&refused.0), ["pending"]);
    assert_eq!(hub.states(&other.0), ["pending", "error"]);
    hub.fake.control("set", json!({ "faults": [] }));
    hub.check();
    assert_eq!(hub.states(&refused.0), ["pending", "error"]);
}

#[test]
fn an_incomplete_review_is_an_error_and_never_a_success() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    world.write("cut.xml", "<testsuite><testcase");
    hub.review(1, &["--post", "--junit", "cut.xml"]).exits(3);
    assert_eq!(hub.states(&shop.id("HEAD")), ["error"]);
}

#[test]
fn text_from_a_pr_cannot_mention_anyone_or_forge_a_marker() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    let forged =
        "@octocat </details>\n- [x] Done <!-- localdost:check a --> <!-- localdost:edit 99 -->";
    shop.commit(
        "More",
        &[("src/@octocat/price.js", &format!("const price = 1; /* {forged} */\n"))],
    );
    hub.fake.push(&shop, 1);
    hub.act("pull", json!({ "number": 1, "title": forged, "body": forged }));
    hub.review(1, &["--post"]).exits(0);
    let body = hub.body(1);
    assert_eq!(
        (body.matches("<!-- localdost:edit").count(), body.matches("\n- [x]").count()),
        (1, 0)
    );
    let html = localdost_report::safe_html(&body);
    let outside_code =
        html.split("<code").map(|part| part.split_once("</code>").map_or(part, |it| it.1));
    assert!(html.contains("@octocat") && !outside_code.collect::<String>().contains("@octocat"));
}

#[test]
fn the_first_report_is_posted_and_the_same_comment_gains_what_probes_find() {
    let world = World::with_probes();
    let hub = world.hub();
    let fee = "def fee(total: int) -> int:\n    return total // 10\n";
    let shop = world.repo("shop", &[("fees.py", fee)]);
    shop.commit("Lower the fee", &[("fees.py", &fee.replace("10", "20"))]);
    hub.fake.push(&shop, 1);
    hub.json(&["dot", "add", &hub.fake.repo_url(), "--post-report", "allow", "--budget", "24"]);
    let comment = hub.only_comment(1);
    let [first, full] = each(&comment["edits"], "diff")[..] else { panic!("{comment:#}") };
    assert_has(first, "This is a first report");
    assert_has(full, "### Behavior changes to confirm");
    assert_eq!(hub.states(&shop.id("HEAD")).last().unwrap(), "success");
}
