//! The routes of the HTTP API.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::world::*;

#[test]
fn a_dot_is_added_changed_and_deleted() {
    let world = World::new();
    let (shop, server) = (world.shop(), world.serve(&[]));
    server.call("POST /api/dots", json!({})).blames("repo");
    let added = json!({ "repos": [shop.path()], "tests": { "scope": "none" } });
    let dot = server.call("POST /api/dots", added).is(201);
    let path = format!("/api/dots/{}", text(&dot["id"]));
    assert_eq!(each(&server.get("/api/dots"), "name"), ["shop"]);

    let run_path = format!("/api/runs/{}", text(&dot["runIds"][0]));
    let mut run = server.until(&run_path, |run| run["state"] == "done");
    run.as_object_mut().unwrap().remove("state");
    let progress = run.as_object_mut().unwrap().remove("progress").unwrap();
    assert_eq!(progress["steps"], run["steps"]);
    assert_eq!(run, world.json(&["run", "show", text(&run["runId"])]));
    assert_eq!(list(&server.get("/api/runs?search=double+discount&status=neutral")).len(), 1);
    assert_eq!(server.get("/api/runs?status=failure"), json!([]));
    for (query, field) in [("limit=many", "limit"), ("status=odd", "status"), ("who=1", "who")] {
        server.call(&format!("GET /api/runs?{query}"), Value::Null).blames(field);
    }

    let review = |body| server.call(&format!("PUT {path}/review"), body);
    review(json!({ "blockOn": "high", "showFrom": "low" })).is(200);
    let options = review(json!({ "minConfidence": 0.8 })).is(200);
    assert_eq!((&options["blockOn"], &options["minConfidence"]), (&json!("high"), &json!(0.8)));
    for (field, wrong) in [
        ("minConfidence", json!(2)),
        ("maxPromptKb", json!(8)),
        ("blockOn", json!("dire")),
        ("verify", json!("yes")),
        ("blockon", json!("high")),
    ] {
        review(json!({ "showFrom": "high", field: wrong })).blames(field);
    }
    review(json!([])).blames("JSON object");
    assert_eq!(server.get(&format!("{path}/review")), options);

    let put = |body| server.call(&format!("PUT {path}"), body);
    let changed = put(json!({ "name": "Mine", "rules": { "fileDefect": "never" } })).is(200);
    assert_eq!((&changed["rules"]["fileDefect"], &changed["review"]), (&json!("never"), &options));
    assert_eq!(put(changed).is(200)["name"], "Mine");
    assert_eq!(put(json!({ "paused": true })).is(200)["paused"], true);
    put(json!({ "rules": { "fileDefects": "never" } })).blames("rules.fileDefects");
    put(json!({ "rules": { "postReport": "maybe" } })).blames("rules.postReport");

    assert_eq!(server.call(&format!("DELETE {path}"), Value::Null).status, 204);
    for line in [
        format!("GET {path}"),
        format!("PUT {path}"),
        format!("DELETE {path}"),
        format!("GET {path}/review"),
        format!("PUT {path}/review"),
        "GET /api/runs/nothing".into(),
        "POST /api/runs/nothing/review/tested".into(),
        "GET /api/inbox/nothing".into(),
        "POST /api/inbox/nothing/approve".into(),
        "POST /api/inbox/nothing/reject".into(),
        "POST /api/commands/nothing".into(),
    ] {
        assert_eq!(server.call(&line, Value::Null).status, 404, "{line}");
    }
}

#[test]
fn an_item_is_ticked_failed_with_a_large_screenshot_and_unticked() {
    let world = World::new();
    let (run, server) = (world.shop().reviewed(&[]), world.serve(&[]));
    let line = format!("POST /api/runs/{}/review/tested", text(&run["runId"]));
    let (id, tick) = (&run["checks"][0]["id"], |body| server.call(&line, body));
    assert_eq!(each(&tick(json!({ "itemId": id })).is(200)["marks"], "verdict"), ["pass"]);
    tick(json!({ "id": id, "result": "blocked" })).is(200);
    let undo = || tick(json!({ "checkId": id, "tested": false })).is(200)["marks"].clone();
    assert_eq!(each(&undo(), "verdict"), ["pass"]);
    assert_eq!(undo(), json!([]));
    tick(json!({ "id": id, "result": "great" })).blames("result");
    tick(json!({ "id": id, "reslt": "fail" })).blames("reslt");
    tick(json!({})).blames("id");
    tick(json!({ "id": "nothing" })).is(404);

    let mut picture = b"\x89PNG\r\n\x1a\n".to_vec();
    picture.resize(10_000_000, 0);
    let screenshot = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture));
    tick(json!({ "id": id, "result": "fail", "note": "It is 0", "screenshot": screenshot }))
        .is(200);
    let inbox = server.get("/api/inbox");
    assert_eq!(each(&inbox, "kind"), ["file_defect"]);
    assert!(inbox[0]["defect"]["screenshot"].is_string());
    let bearer = format!("Bearer {}", server.owner);
    server.send(&line, &[("Authorization", &bearer)], &" ".repeat((16 << 20) + 1)).is(413);
}

#[test]
fn the_phone_reads_and_decides_and_changes_nothing_else() {
    let world = World::new();
    world.broken_cart(&[]);
    let server = world.serve(&[]);
    let phone = |line: &str, body| server.with(&server.phone, line, &body);
    let inbox = phone("GET /api/inbox", Value::Null).is(200);
    assert_eq!(inbox, world.json(&["inbox", "list"]));
    let [id, dot, run] = ["id", "dotId", "runId"].map(|field| text(&inbox[0][field]));
    for path in ["dots".into(), format!("dots/{dot}/review"), format!("runs/{run}")] {
        phone(&format!("GET /api/{path}"), Value::Null).is(200);
    }
    for line in [
        "POST /api/dots".into(),
        format!("PUT /api/dots/{dot}"),
        format!("PUT /api/dots/{dot}/review"),
        format!("DELETE /api/dots/{dot}"),
        format!("POST /api/runs/{run}/review/tested"),
    ] {
        assert_eq!(phone(&line, json!({})).status, 403, "{line}");
    }
    for command in ["review", "demo", "checkAgain", "checkDot", "editDraft", "inspectRepo"] {
        phone(&format!("POST /api/commands/{command}"), json!({})).is(403);
    }

    let rejected = phone(&format!("POST /api/inbox/{id}/reject"), json!({ "reason": "Known" }));
    assert_eq!(rejected.is(200)["note"], "Known");
    assert_eq!(server.get("/api/inbox"), json!([]));
    assert_eq!(each(&server.get("/api/inbox?all=true"), "state"), ["rejected"]);
    let undo = json!({ "draftIds": [id], "decision": "undo" });
    phone("POST /api/commands/decideDrafts", undo).is(200);
    let sent = phone(&format!("POST /api/inbox/{id}/approve"), Value::Null).is(200);
    assert_eq!(sent["state"], "sent");
    assert!(each(&sent["history"], "by").contains(&"phone"));
}
