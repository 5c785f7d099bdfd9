//! Starts the fake GitHub. A request that GitHub's schemas refuse fails the test at its end.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    thread,
};

use serde_json::{Value, json};

use crate::world::*;

pub const REPO: &str = "acme/shop";
/// That of the user `tester`, who has write access.
pub const TOKEN: &str = "tester-token";

pub struct FakeGithub {
    process: Child,
    /// Its API is below `/api/v3`.
    pub url: String,
    /// The bare repo behind [`REPO`].
    pub bare: String,
}

impl World {
    /// With the empty private repo [`REPO`].
    pub fn github(&self) -> FakeGithub {
        let mut node = self.command("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fakes/github/server.mjs"));
        node.arg(self.path("github")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = node.spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let url = url.expect("the fake starts after `npm --prefix tests/fakes ci`").unwrap();
        let mut fake = FakeGithub { process, url, bare: String::new() };
        fake.bare = text(&fake.control("addRepo", json!({ "name": REPO }))).to_owned();
        fake
    }
}

impl FakeGithub {
    /// Calls one of the `controls` in `tests/fakes/github/routes`.
    #[track_caller]
    pub fn control(&self, name: &str, input: Value) -> Value {
        let input = input.to_string();
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        let head = format!("POST /_fake/{name} HTTP/1.0\r\nContent-Length: {}", input.len());
        stream.write_all(format!("{head}\r\n\r\n{input}").as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let output = serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1);
        output.unwrap_or_else(|_| panic!("{name} failed: {:#}", self.state()["violations"]))
    }

    pub fn state(&self) -> Value {
        self.control("state", Value::Null)
    }

    /// A list that the fake keeps for [`REPO`], such as `comments` or `statuses`.
    pub fn all(&self, name: &str) -> Vec<Value> {
        list(&self.state()["repos"][REPO][name]).to_vec()
    }

    /// The status of each request whose `METHOD /path` starts so. 0 for one that was cut.
    pub fn answers_to(&self, start: &str) -> Vec<u64> {
        let state = self.state();
        let own = list(&state["requests"]).iter().filter(|it| text(&it["line"]).starts_with(start));
        own.filter_map(|it| it["status"].as_u64()).collect()
    }

    pub fn repo_url(&self) -> String {
        format!("{}/{REPO}", self.url)
    }

    /// Pushes `main` and `HEAD`, and opens or updates the PR of that number.
    pub fn push(&self, repo: &Repo<'_>, number: u32) {
        repo.git(&["push", "-qf", &self.bare, "main", &format!("HEAD:refs/pull/{number}/head")]);
        self.control("pull", json!({ "repo": REPO, "number": number }));
    }
}

impl Drop for FakeGithub {
    fn drop(&mut self) {
        let violations = self.state()["violations"].clone();
        let _ = self.process.kill().and_then(|()| self.process.wait());
        assert!(thread::panicking() || list(&violations).is_empty(), "{violations:#}");
    }
}
