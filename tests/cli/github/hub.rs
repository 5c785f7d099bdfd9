//! A world whose `localdost` is signed in to the fake GitHub.

use std::{process::Command, thread::sleep, time::Duration};

use serde_json::{Value, json};

use super::fake::*;
use crate::{served::Served, world::*};

pub const WEBHOOK_SECRET: &str = "a secret for webhooks";

pub struct Hub<'a> {
    pub world: &'a World,
    pub fake: FakeGithub,
    env: Vec<(&'static str, String)>,
}

impl World {
    pub fn hub(&self) -> Hub<'_> {
        let fake = self.github();
        let env = vec![
            ("GITHUB_SERVER_URL", fake.url.clone()),
            ("GITHUB_TOKEN", TOKEN.to_owned()),
            ("GITHUB_WEBHOOK_SECRET", WEBHOOK_SECRET.to_owned()),
        ];
        Hub { world: self, fake, env }
    }

    /// Signed in as an App.
    pub fn app_hub(&self) -> Hub<'_> {
        let mut hub = self.hub();
        let app = hub.fake.control("addApp", Value::Null);
        hub.env.push(("GITHUB_APP_ID", app["id"].to_string()));
        hub.env.push(("GITHUB_APP_PRIVATE_KEY", text(&app["privateKey"]).to_owned()));
        hub
    }
}

impl Hub<'_> {
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.world.localdost(args);
        command.envs(self.env.clone());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args), b"")
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--format", "json"]].concat()).exits(0).json()
    }

    /// It polls once at its start, and then only when a webhook or a test asks it to.
    pub fn serve(&self, args: &[&str]) -> Served {
        let mut command = self.command(&[&["serve", "--port", "0"], args].concat());
        Served::start(command.env("LOCALDOST_POLL_SECONDS", "3600"))
    }

    /// The dot `shop`, which posts its reports and runs no test.
    #[track_caller]
    pub fn add_dot(&self) -> Value {
        self.json(&[
            "dot",
            "add",
            &self.fake.repo_url(),
            "--tests",
            "none",
            "--post-report",
            "allow",
        ])
    }

    /// The runs that a poll has led to.
    #[track_caller]
    pub fn check(&self) -> Vec<Value> {
        list(&self.json(&["dot", "check", "shop"])["runs"]).to_vec()
    }

    pub fn review(&self, number: u32, flags: &[&str]) -> Ran {
        let url = format!("{}/pull/{number}", self.fake.repo_url());
        self.run(&[&["review", "--pr", &url, "--tests", "none"], flags].concat())
    }

    /// A control of the fake's, on the usual repo.
    pub fn act(&self, name: &str, mut input: Value) -> Value {
        input["repo"] = json!(REPO);
        self.fake.control(name, input)
    }

    pub fn give_access(&self, login: &str) {
        self.act("access", json!({ "login": login, "permission": "write" }));
    }

    #[track_caller]
    pub fn only_comment(&self, number: u32) -> Value {
        let mut own = self.fake.all("comments");
        own.retain(|it| it["number"] == number && text(&it["body"]).contains("localdost:edit"));
        assert_eq!(own.len(), 1, "{own:#?}");
        own.remove(0)
    }

    #[track_caller]
    pub fn body(&self, number: u32) -> String {
        text(&self.only_comment(number)["body"]).to_owned()
    }

    /// Each state that a commit's status has had.
    pub fn states(&self, sha: &str) -> Vec<String> {
        let own = self.fake.all("statuses").into_iter().filter(|it| it["sha"] == sha);
        own.map(|it| text(&it["state"]).to_owned()).collect()
    }

    /// The input of `editComment` that ticks the first empty box of PR 1.
    pub fn tick(&self, by: &str) -> Value {
        let id = self.only_comment(1)["id"].clone();
        json!({ "repo": REPO, "id": id, "by": by, "replace": ["- [ ]", "- [x]"] })
    }

    /// Each as its verdict and its note.
    pub fn marks(&self, served: &Served, run: &Value) -> Vec<String> {
        let context =
            served.call("POST /api/commands/getRunContext", json!({ "runId": run["runId"] }));
        let mark = |it: &Value| format!("{} {}", text(&it["verdict"]), text(&it["note"]));
        list(&context.is(200)["marks"]).iter().map(mark).collect()
    }
}

impl Repo<'_> {
    /// A new commit that leaves the findings as they are.
    pub fn touch(&self) -> String {
        self.commit("Add a note", &[("NOTES.md", &self.id("HEAD"))]);
        self.id("HEAD")
    }
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..600 {
        if holds() {
            return;
        }
        sleep(Duration::from_millis(200));
    }
    panic!("it never happened that {what}");
}
