//! Signed events, on a server that would not poll again for an hour.

use serde_json::{Value, json};

use super::hub::*;
use crate::{served::*, world::*};

fn deliver(
    hub: &Hub<'_>,
    served: &Served,
    [event, id, secret]: [&str; 3],
    payload: &Value,
) -> Reply {
    let body = payload.to_string();
    let signature = hub.fake.control("sign", json!({ "secret": secret, "body": body }));
    let headers = [
        ("X-GitHub-Event", event),
        ("X-GitHub-Delivery", id),
        ("X-Hub-Signature-256", text(&signature)),
    ];
    served.send("POST /webhooks/github", &headers, &body)
}

#[test]
fn a_signed_event_starts_one_run_and_changes_the_footer() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.add_dot();
    let served = hub.serve(&["--public-url", "https://qa.example.test/dots"]);
    hub.fake.push(&shop, 1);
    let repository = json!({ "html_url": hub.fake.repo_url() });
    let opened = json!({ "action": "opened", "number": 1, "repository": repository });
    let send = |event, id, payload| deliver(&hub, &served, [event, id, WEBHOOK_SECRET], payload);
    deliver(&hub, &served, ["pull_request", "1", "another secret"], &opened).is(401);
    served.send("POST /webhooks/github", &[], &opened.to_string()).is(401);
    assert_eq!(send("pull_request", "1", &opened).is(202)["duplicate"], false);
    assert_eq!(send("pull_request", "1", &opened).is(202)["duplicate"], true);
    let not_an_event = json!([]);
    send("pull_request", "2", &not_an_event).is(400);

    let ends =
        |count| hub.states(&shop.id("HEAD")).iter().filter(|it| *it == "success").count() == count;
    eventually("the PR got its status", || ends(1));
    let link = format!(
        "https://qa.example.test/dots/#/runs/{}",
        text(&served.get("/api/runs")[0]["runId"])
    );
    assert_has(&hub.body(1), &format!("[Open the full check]({link}) · Reply `/localdost review`"));
    assert_eq!(hub.fake.all("statuses").last().unwrap()["target_url"], link);

    let comment =
        hub.act("comment", json!({ "number": 1, "by": "tester", "body": "/localdost review" }));
    let asked = json!({ "action": "created", "comment": comment, "repository": repository });
    send("issue_comment", "3", &asked).is(202);
    eventually("the PR was checked again", || ends(2));
    // The poll has seen that comment too.
    assert!(hub.check().is_empty());
    assert_eq!(list(&served.get("/api/runs")).len(), 2);
}

#[test]
fn an_edit_event_credits_a_tick_and_brings_it_back_where_there_is_no_history() {
    let world = World::new();
    let (hub, shop) = (world.hub(), world.shop());
    hub.fake.control("fault", json!({ "match": "graphql", "status": 404, "times": 99 }));
    hub.fake.push(&shop, 1);
    hub.add_dot();
    let race = json!({ "match": "^PATCH .*/comments/", "control": "editComment", "input": hub.tick("tester") });
    hub.fake.control("fault", race);
    shop.touch();
    hub.fake.push(&shop, 1);
    let run = hub.check().remove(0);
    assert!(!hub.body(1).contains("- [x]"));

    let mut comment = hub.only_comment(1);
    let versions = comment["edits"].clone();
    comment["body"] = versions[1]["diff"].clone();
    let edited = json!({
        "action": "edited",
        "changes": { "body": { "from": versions[0]["diff"] } },
        "comment": comment,
        "repository": { "html_url": hub.fake.repo_url() },
        "sender": { "login": "tester", "type": "User" },
    });
    let served = hub.serve(&[]);
    deliver(&hub, &served, ["issue_comment", "1", WEBHOOK_SECRET], &edited).is(202);
    eventually("the tick came back", || hub.body(1).contains("- [x]"));
    assert_eq!(hub.marks(&served, &run), ["pass Ticked on GitHub by tester."]);
}
