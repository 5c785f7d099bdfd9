//! Who the server answers, and how it starts and stops.

use std::{fs, io::Write, net::TcpStream, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};

use crate::{served::*, world::*};

#[test]
fn a_request_needs_a_token_and_the_servers_own_host_and_origin() {
    let world = World::new();
    let server = world.serve(&["--public-url", "https://qa.example.test"]);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert!(server.phone_link.starts_with("https://qa.example.test/#token="));
    for line in ["GET /api/dots", "GET /api/nothing", "POST /api/commands/getOverview"] {
        assert_has(&server.send(line, &[], "").head, "www-authenticate: bearer");
        for wrong in ["", "wrong", &server.owner[1..], &format!("{}0", server.owner)] {
            server.with(wrong, line, &Value::Null).is(401);
        }
    }
    let bearer = format!("Bearer {}", server.owner);
    let with = |header| server.send("GET /api/dots", &[("Authorization", &bearer), header], "");
    let own = format!("http://{}", server.address);
    for header in [
        ("Origin", own.as_str()),
        ("Origin", "https://qa.example.test"),
        ("Host", "qa.example.test"),
    ] {
        assert_eq!(with(header).is(200), json!([]));
    }
    for header in [
        ("Origin", "https://other.example.test"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
        ("Host", "other.example.test"),
    ] {
        assert_has(text(&with(header).is(403)["message"]), header.0);
    }
    server.send("GET /", &[("Host", "other.example.test")], "").is(403);
    let signed = [("Authorization", &*bearer), ("X-Hub-Signature-256", "sha256=00")];
    server.send("POST /webhooks/github", &signed, "{}").is(401);
    server.call("GET /api/nothing", Value::Null).is(404);
    server.call("DELETE /api/inbox", Value::Null).is(405);
}

#[test]
fn the_page_is_served_with_a_strict_policy_and_nothing_beside_it() {
    let world = World::new();
    let server = world.serve(&[]);
    let page = server.send("GET /", &[], "");
    assert_eq!(page.status, 200);
    assert_has(&page.head, "default-src 'none'; script-src 'self';");
    if cfg!(feature = "desktop") {
        let script = page.body.split('"').find(|part| part.ends_with(".js")).unwrap();
        let script = server.send(&format!("GET {}", &script[1..]), &[], "");
        assert_has(&script.head, "content-type: text/javascript");
    }
    world.write("ui/index.html", "<p>Mine</p>");
    let mut command = world.localdost(&["serve", "--port", "0"]);
    let from_folder = Served::start(command.env("LOCALDOST_UI_DIR", "ui"));
    let is_mine = from_folder.send("GET /", &[], "").body == "<p>Mine</p>";
    assert_eq!(is_mine, cfg!(debug_assertions));
    for path in ["/../data/owner.token", world.path("data/owner.token").to_str().unwrap()] {
        from_folder.send(&format!("GET {path}"), &[], "").is(404);
    }
}

#[test]
fn tokens_are_kept_private_and_can_be_renewed_or_given() {
    let world = World::new();
    let (first, second) = (world.serve(&[]), world.serve(&[]));
    assert_eq!((&first.owner, &first.phone), (&second.owner, &second.phone));
    assert_ne!(first.owner, first.phone);
    let renewed = world.serve(&["--renew-tokens"]);
    for (old, new) in [(&first.owner, &renewed.owner), (&first.phone, &renewed.phone)] {
        first.with(old, "GET /api/dots", &Value::Null).is(401);
        first.with(new, "GET /api/dots", &Value::Null).is(200);
    }
    for file in ["data/owner.token", "data/phone.token"] {
        assert_eq!(fs::metadata(world.path(file)).unwrap().permissions().mode() & 0o777, 0o600);
    }

    let given = |owner, phone| {
        let mut command = world.localdost(&["serve", "--port", "0"]);
        command.envs([("LOCALDOST_TOKEN", owner), ("LOCALDOST_PHONE_TOKEN", phone)]);
        command
    };
    let server = Served::start(&mut given("a&b", "c"));
    assert_eq!(server.owner, "a%26b");
    let overview = |token| server.with(token, "POST /api/commands/getOverview", &Value::Null);
    assert_eq!(overview("a&b").is(200)["isOwner"], true);
    assert_eq!(overview("c").is(200)["isOwner"], false);
    overview(&renewed.owner).is(401);
    Ran::of(&mut given("same", "same"), b"").refuses("same as the owner", "LOCALDOST_PHONE_TOKEN");
    Ran::of(&mut given("a b", "c"), b"").refuses("LOCALDOST_TOKEN holds a space", "unset it");
}

#[test]
fn a_taken_port_is_named_and_a_signal_ends_the_server_cleanly() {
    let world = World::new();
    world.run(&["serve", "--port", "0", "--public-url", "qa"]).refuses("--public-url", "https://");
    for signal in ["INT", "TERM"] {
        let server = world.serve(&[]);
        world.run(&["serve", "--listen", &server.address]).refuses("is taken", "--port");
        let mut unfinished = TcpStream::connect(&server.address).unwrap();
        unfinished.write_all(b"GET / HTTP/1.1\r\n").unwrap();
        server.get("/api/dots");
        assert_eq!(server.stop(signal), Some(0));
    }
}
