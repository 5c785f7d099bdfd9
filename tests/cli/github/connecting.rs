//! Making a connection, testing it, and where its token may go.

use serde_json::json;

use super::fake::*;
use crate::world::*;

#[test]
fn a_test_of_the_connection_names_each_missing_permission_and_changes_nothing() {
    let world = World::new();
    let hub = world.hub();
    let url = hub.fake.repo_url();
    assert_has(&hub.run(&["github", "test", &url]).exits(0).stdout, "tester");
    hub.add_dot();
    hub.fake
        .control("set", json!({ "denied": ["statuses:write", "contents:read", "issues:write"] }));
    let lacking = hub.run(&["github", "test", &url, "--format", "json"]).exits(2).json();
    assert_eq!(lacking["missing"], json!(["Contents: read", "Commit statuses: write"]));
    assert_eq!(lacking["missingOptional"], json!(["Issues: write"]));
    assert_has(&hub.run(&["doctor"]).stdout, "Commit statuses: write");
    assert!(hub.fake.all("statuses").is_empty());

    hub.fake.push(&world.shop(), 1);
    hub.run(&["dot", "check", "shop"]).refuses("could not be fetched", "Contents: read");
}

#[test]
fn an_app_is_tested_by_what_its_installation_grants() {
    let world = World::new();
    let hub = world.app_hub();
    hub.fake.control("set", json!({ "denied": ["checks:write"] }));
    let ran = hub.run(&["github", "test", &hub.fake.repo_url()]).exits(2);
    assert_has(&ran.stdout, "qa-dot[bot]");
    assert_has(&ran.stderr, "Checks: write");
}

#[test]
fn a_token_goes_only_to_the_server_that_it_is_for() {
    let world = World::new();
    let (hub, other) = (world.hub(), world.github());
    let url = format!("{}/pull/1", other.repo_url());
    hub.run(&["review", "--pr", &url]).refuses("is not connected", "localdost github connect");
    assert_eq!(other.state()["requests"][0]["signed"], false);

    other.push(&world.shop(), 1);
    let with_token =
        |args: &[&str]| Ran::of(hub.command(args).env("GITHUB_ENTERPRISE_TOKEN", TOKEN), b"");
    with_token(&["review", "--pr", &url]).exits(2);
    with_token(&["github", "connect", "--server", &other.url]).exits(0);
    with_token(&["review", "--pr", &url, "--tests", "none"]).exits(0);
    assert_eq!(each(&hub.json(&["github", "list"]), "server"), [&other.url, &hub.fake.url]);
    hub.run(&["github", "disconnect", "--server", &other.url]).exits(0);
    with_token(&["review", "--pr", &url]).exits(2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_token_and_an_apps_key_are_kept_in_the_keyring_and_leave_with_the_connection() {
    let world = World::new();
    let (fake, keyring) = (world.github(), crate::keys::Keyring::start(&world));
    let github = |args: &[&str], input: &str| {
        keyring.run(world.localdost(&[&["github"], args].concat()), input)
    };
    let test = || github(&["test", &fake.repo_url()], "");
    github(&["connect", "--server", &fake.url], &format!("{TOKEN}\n")).exits(0);
    assert_has(&test().exits(0).stdout, "as tester");

    let app = fake.control("addApp", json!(null));
    let (id, key) = (app["id"].to_string(), text(&app["privateKey"]));
    github(&["connect", "--server", &fake.url, "--app-id", &id], key).exits(0);
    assert_has(&test().exits(0).stdout, "as qa-dot[bot]");
    for (path, bytes) in files_below(&world.path("data")) {
        let stored = String::from_utf8_lossy(&bytes);
        assert!(!stored.contains(TOKEN) && !stored.contains(&key[40..80]), "{path:?}");
    }

    github(&["disconnect", "--server", &fake.url], "").exits(0);
    test().refuses("is not connected", "localdost github connect");
    github(&["connect", "--server", &fake.url], "").refuses("secret is empty", "a token");
}

#[test]
fn a_public_repo_is_reviewed_with_no_token_but_gets_no_comment() {
    let world = World::new();
    let mut fake = world.github();
    fake.bare = text(&fake.control("addRepo", json!({ "name": REPO, "private": false }))).into();
    fake.push(&world.shop(), 1);
    let url = format!("{}/pull/1", fake.repo_url());
    assert_has(&world.review(&["--pr", &url]).exits(0).stdout, TOTAL);
    world.review(&["--pr", &url, "--post"]).refuses("is not connected", "localdost github connect");
}

#[test]
fn bad_input_is_named() {
    let world = World::new();
    let hub = world.hub();
    let connect = |args: &[&str], input: &str| {
        let args = [&["github", "connect", "--server", "http://127.0.0.1:1"], args].concat();
        Ran::of(&mut world.localdost(&args), input.as_bytes())
    };
    connect(&[], "").refuses("secret is empty", "GITHUB_ENTERPRISE_TOKEN");
    connect(&["--app-id", "7"], "no key").refuses("no RSA key", "Settings");
    connect(&["--api-url", "ftp://127.0.0.1"], "").refuses("apiUrl", "https://");
    // This world has no keyring.
    connect(&[], "a-token").refuses("keyring", "GITHUB_ENTERPRISE_TOKEN");
    assert_eq!(world.json(&["github", "list"]), json!([]));

    hub.run(&["review", "--pr", &hub.fake.repo_url()])
        .refuses("not the address of a pull", "/pull/12");
    hub.review(9, &[]).refuses("was not found", "Check");
    hub.run(&["dot", "add", &format!("{}/acme/nothing", hub.fake.url)])
        .refuses("acme/nothing", "Check");
    let wrong = Ran::of(
        hub.command(&["github", "test", &hub.fake.repo_url()]).env("GITHUB_TOKEN", "old"),
        b"",
    );
    wrong.refuses("does not accept the credentials", "Connect again");
}
