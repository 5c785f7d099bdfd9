//! Faults that users of other review tools have hit on GitHub.

use localdost_connect::github::{CheckState, CommitCheck, Credentials};
use localdost_domain::{Review, Severity};
use localdost_report::{COMMENT_MARKER, Delivery};
use serde_json::{Value, json};

use super::client::client;
use crate::world::*;

#[test]
fn a_refused_second_write_shows_as_unsent_and_a_retry_adds_no_duplicate() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    let refusal = json!({ "message": "Validation Failed" });
    hub.fake.control(
        "fault",
        json!({ "match": "^POST /repos", "skip": 1, "status": 422, "body": refusal }),
    );
    assert_has(&hub.review(1, &["--post"]).exits(2).stderr, "Validation Failed");
    let drafts = hub.json(&["inbox", "list"]);
    assert_eq!(each(&drafts, "state"), ["failed"]);

    hub.run(&["inbox", "approve", text(&drafts[0]["id"])]).exits(0);
    assert_eq!(list(&hub.only_comment(1)["edits"]).len(), 1);
    assert_eq!(hub.states(&shop.id("HEAD")), ["success"]);
}

#[test]
fn a_pr_too_large_for_githubs_diff_is_read_whole_from_git() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    (0..300).for_each(|at| shop.write(&format!("docs/{at}.md"), format!("Page {at}\n")));
    shop.commit("Add pages", &[]);
    hub.fake.push(&shop, 1);
    let too_large = json!({ "match": "/files$|/compare/|\\.diff$", "status": 406, "times": 99 });
    hub.fake.control("fault", too_large);
    let review = hub.review(1, &["--format", "json"]).exits(0).json();
    assert_eq!((list(&review["files"]).len(), &review["incomplete"]), (301, &json!([])));
}

#[test]
fn of_500_findings_the_worst_survive_each_limit_and_each_cut() {
    let world = World::new();
    let (fake, shop) = (world.github(), world.shop());
    let mut review: Review = serde_json::from_value(shop.reviewed(&[])).unwrap();
    let risk = review.shown_risks().next().unwrap().clone();
    let copy = |at| {
        let severity = if at < 3 { Severity::Critical } else { Severity::Medium };
        let (id, title, why) =
            (format!("risk-{at}"), format!("Risk {at} 🧨"), "Why 🧨 ".repeat(300));
        localdost_domain::Risk { id, title, why, severity, ..risk.clone() }
    };
    review.risks = (0..500).map(copy).collect();
    let report = localdost_report::render(&review, &[], &Delivery::default());
    let app = fake.control("addApp", Value::Null);
    let (id, private_key) = (app["id"].as_u64().unwrap(), text(&app["privateKey"]).into());
    let github = client(&fake, Credentials::App { id, private_key });
    assert_has(&github.add_comment(1, &report.comment).unwrap().body, "Risk 0");

    for (skip, cut) in (0..4).flat_map(|skip| [(skip, "before"), (skip, "after")]) {
        fake.control("fault", json!({ "match": "^P.*check-runs", "skip": skip, "cut": cut }));
        let (sha, state) = (&format!("{skip}{cut}"), CheckState::Done(review.conclusion));
        let check = CommitCheck { run_id: "run", sha, state, text: &report.check, url: None };
        assert!(github.set_check(&check).unwrap_err().is_passing());
        github.set_check(&check).unwrap();
    }
    let checks = fake.all("checkRuns");
    assert_eq!(checks.len(), 8);
    for check in &checks {
        let worst: Vec<String> = (0..200).map(|at| format!("Risk {at} 🧨")).collect();
        assert_eq!(each(&check["annotations"], "title"), worst);
        assert_has(text(&check["output"]["summary"]), "Only the 200 worst of 500 findings");
    }
}

#[test]
fn a_report_of_70000_characters_fits_with_its_marker_its_ticks_and_closed_fences() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    hub.review(1, &["--post"]).exits(0);
    hub.fake.control("editComment", hub.tick("tester"));
    hub.json(&["dot", "add", &hub.fake.repo_url(), "--tests", "none", "--post-report", "ask"]);
    let served = hub.serve(&[]);
    let id = text(&served.get("/api/inbox")[0]["id"]).to_owned();
    let report =
        text(&served.get(&format!("/api/inbox/{id}"))["markdown"]).replace(COMMENT_MARKER, "");
    let body = format!(
        "{report}\n\n<details>\n\n````text\n{}````\n</details>",
        "🧨 ``` 🧨 🧨\n".repeat(7000)
    );
    served.call("POST /api/commands/editDraft", json!({ "draftId": id, "body": body })).is(200);
    served.call(&format!("POST /api/inbox/{id}/approve"), json!({})).is(200);

    let posted = hub.body(1);
    assert!(posted.len() < 65_536 && posted.starts_with(COMMENT_MARKER));
    assert_eq!(posted.matches("- [x]").count(), 1);
    assert!(
        posted.ends_with("🧨\n````\n\n</details>\n\nThe rest is cut, as GitHub takes no more.")
    );
}

#[test]
fn our_comment_is_found_on_the_second_page_and_a_copy_of_its_marker_is_left_alone() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    let say = |by, body: &str| hub.act("comment", json!({ "number": 1, "by": by, "body": body }));
    let copy = say("visitor", &format!("{COMMENT_MARKER}\nThis is mine."));
    say("tester", &format!("> {COMMENT_MARKER}\n\nI quote it."));
    (0..98).for_each(|_| drop(say("visitor", "+1")));
    let own = say("tester", &format!("{COMMENT_MARKER}\nAn earlier report."));
    for _ in 0..2 {
        hub.review(1, &["--post"]).exits(0);
        // As on a CI runner, which starts with nothing.
        std::fs::remove_dir_all(world.path("data")).unwrap();
    }
    let comments = hub.fake.all("comments");
    assert_eq!((comments.len(), &comments[0]), (101, &copy));
    assert_eq!(hub.only_comment(1)["id"], own["id"]);
}

#[test]
fn a_token_that_may_not_write_keeps_the_review_and_names_the_permission() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.push(&shop, 1);
    hub.fake.control("set", json!({ "denied": ["pull_requests:write", "statuses:write"] }));
    let refused = hub.review(1, &["--post"]).exits(2);
    assert_has(&refused.stdout, TOTAL);
    assert_has(&refused.stderr, "\"Pull requests: write\"");
    let id = text(&hub.json(&["inbox", "list"])[0]["id"]).to_owned();
    assert_has(&refused.stderr, &format!("localdost inbox show {id}"));
    assert_has(&hub.run(&["inbox", "show", &id]).exits(0).stdout, "### Please try by hand");

    // A dot's status still ends.
    hub.fake.control("set", json!({ "denied": ["pull_requests:write"] }));
    hub.run(&["dot", "add", &hub.fake.repo_url(), "--tests", "none", "--post-report", "allow"])
        .exits(2);
    assert_eq!(hub.states(&shop.id("HEAD")), ["pending", "success"]);
    assert_eq!(each(&hub.json(&["inbox", "list"]), "state"), ["failed"]);
}

#[test]
fn a_base_that_has_moved_on_is_no_part_of_the_change() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    shop.git(&["checkout", "-q", "main"]);
    shop.commit("Other work", &[("src/other.js", "export const other = 1;\n")]);
    shop.git(&["checkout", "-q", "topic"]);
    hub.fake.push(&shop, 1);
    assert_eq!(
        each(&hub.review(1, &["--format", "json"]).exits(0).json()["files"], "path"),
        [TOTAL]
    );
}
