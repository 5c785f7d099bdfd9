//! GitHub over HTTPS, under a name that only a proxy knows.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::json;

use super::fake::*;
use crate::world::*;

const HOST: &str = "github.test";

#[test]
fn calls_and_fetches_go_through_the_proxy() {
    let world = World::new();
    let fake = world.github();
    fake.push(&world.shop(), 1);
    let certify = format!(
        "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN={HOST} \
         -addext subjectAltName=DNS:{HOST} -addext basicConstraints=CA:FALSE"
    );
    Ran::of(world.command("openssl").args(certify.split(' ')), b"").exits(0);
    let mut node = world.command("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fakes/proxy.mjs"));
    let mut proxy =
        node.arg(&fake.url).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let address = BufReader::new(proxy.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let (server, flags) = (format!("https://{HOST}"), ["--tests", "none", "--post"]);
    fake.control("set", json!({ "url": server }));
    let mut review = world.localdost(&["review", "--pr", &format!("{server}/{REPO}/pull/1")]);
    review.args(flags).env("SSL_CERT_FILE", world.path("cert.pem")).env("HTTPS_PROXY", address);
    Ran::of(review.env("GITHUB_SERVER_URL", server).env("GITHUB_TOKEN", TOKEN), b"").exits(0);
    assert_has(text(&fake.all("comments")[0]["body"]), TOTAL);
    // This closes its input.
    proxy.wait().unwrap();
}
