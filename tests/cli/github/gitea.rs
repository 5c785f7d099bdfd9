//! From a push to a filed defect, on a real Gitea: real git, real PRs and real webhooks.

use std::{
    env, fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

use super::hub::{WEBHOOK_SECRET, eventually};
use crate::{served::*, world::*};

/// Gitea refuses to run as root.
const NOBODY: u32 = 65534;

struct Gitea {
    process: Child,
    address: String,
    token: String,
}

impl Gitea {
    fn start(world: &World, program: &Path) -> Self {
        let (folder, is_root) =
            (world.path("gitea"), fs::metadata(world.path("")).unwrap().uid() == 0);
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let user =
            Ran::of(world.command("id").arg("-un").args(is_root.then(|| NOBODY.to_string())), b"")
                .stdout;
        let settings = format!(
            "RUN_USER={user}[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={port}\n\
             ROOT_URL=http://127.0.0.1:{port}/\nDISABLE_SSH=true\nOFFLINE_MODE=true\n\
             [database]\nDB_TYPE=sqlite3\n[security]\nINSTALL_LOCK=true\n\
             [webhook]\nALLOWED_HOST_LIST=loopback\n[cron.update_checker]\nENABLED=false\n"
        );
        world.write("gitea/app.ini", settings);
        // A copy, as that user may not be able to reach the original.
        fs::copy(program, folder.join("gitea")).unwrap();
        if is_root {
            fs::set_permissions(world.path(""), fs::Permissions::from_mode(0o755)).unwrap();
            for path in [folder.clone(), folder.join("app.ini")] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        let gitea = |args: &str| {
            let mut command = world.command(&folder.join("gitea").to_string_lossy());
            command.env("HOME", &folder).env("USER", user.trim());
            command
                .arg("-c")
                .arg(folder.join("app.ini"))
                .arg("-w")
                .arg(&folder)
                .args(args.split(' '));
            if is_root {
                command.uid(NOBODY).gid(NOBODY);
            }
            command
        };
        let run = |args| Ran::of(&mut gitea(args), b"").exits(0).stdout;
        run("migrate");
        run(
            "admin user create --username acme --random-password --email acme@example.test --must-change-password=false",
        );
        let token =
            run("admin user generate-access-token -u acme --scopes all --raw").trim().to_owned();
        let process = gitea("web").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let started = Self { process, address: format!("127.0.0.1:{port}"), token };
        eventually("Gitea listened", || TcpStream::connect(&started.address).is_ok());
        started
    }

    #[track_caller]
    fn call(&self, method: &str, path: &str, body: Value) -> Value {
        let (Self { address, token, .. }, body) = (self, body.to_string());
        let request = format!(
            "{method} /api/v1{path} HTTP/1.0\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        stream
            .write_all(request.as_bytes())
            .and_then(|()| stream.read_to_string(&mut answer))
            .unwrap();
        assert_eq!(&answer[9..10], "2", "{answer}");
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn list(&self, path: &str) -> Vec<Value> {
        list(&self.call("GET", &format!("/repos/acme/shop/{path}"), Value::Null)).to_vec()
    }

    fn localdost(&self, world: &World, args: &[&str]) -> Command {
        let mut command = world.localdost(args);
        command.env("GITHUB_API_URL", format!("http://{}/api/v1", self.address));
        command.env("GITHUB_TOKEN", &self.token).env("GITHUB_WEBHOOK_SECRET", WEBHOOK_SECRET);
        command.env("LOCALDOST_POLL_SECONDS", "2");
        command
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn a_pr_gets_one_comment_a_status_and_one_issue_and_keeps_its_tick() {
    let Some(program) = env::var_os("LOCALDOST_GITEA").map(PathBuf::from) else {
        // Past the test runner, which would hide it.
        let note = b"SKIPPED: the test against Gitea. Set LOCALDOST_GITEA to its program.\n";
        return std::io::stderr().write_all(note).unwrap();
    };
    let world = World::new();
    let gitea = Gitea::start(&world, &program);
    let post = |path: &str, body| gitea.call("POST", path, body);
    post("/user/repos", json!({ "name": "shop", "private": true, "default_branch": "main" }));
    let cart = world.cart(&[ADDS], &[(TOTAL, OLD_TOTAL)]);
    let remote = format!("http://acme:{}@{}/acme/shop.git", gitea.token, gitea.address);
    cart.git(&["push", "-q", &remote, "main"]);

    let served = Served::start(&mut gitea.localdost(&world, &["serve", "--port", "0"]));
    let url = format!("http://{}/webhooks/github", served.address);
    let config = json!({ "url": url, "content_type": "json", "secret": WEBHOOK_SECRET });
    let events = ["pull_request", "issue_comment", "pull_request_comment"];
    post(
        "/repos/acme/shop/hooks",
        json!({ "type": "gitea", "active": true, "config": config, "events": events }),
    );
    let repo = format!("http://{}/acme/shop", gitea.address);
    let dot = json!({ "repos": [repo], "rules": { "postReport": "allow" } });
    served.call("POST /api/dots", dot).is(201);
    let access = served.call("POST /api/commands/testGithub", json!({ "repo": repo })).is(200);
    assert_eq!((&access["login"], &access["missing"]), (&json!("acme"), &json!([])));

    let result_is = |state: &str| {
        let statuses = || gitea.list(&format!("commits/{}/statuses", cart.id("HEAD")));
        eventually(state, || statuses().iter().any(|it| it["status"] == state));
        assert_eq!(statuses().iter().filter(|it| it["status"] != "pending").count(), 1);
        let [comment] = &gitea.list("issues/1/comments")[..] else {
            panic!("there is not one comment")
        };
        comment.clone()
    };
    cart.write(TOTAL, NEW_TOTAL);
    cart.edit_cart("Double the discount", &[("a + b", "b + a")]);
    cart.git(&["push", "-q", &remote, "topic"]);
    post(
        "/repos/acme/shop/pulls",
        json!({ "title": "Bigger discounts", "head": "topic", "base": "main" }),
    );
    let first = result_is("success");

    cart.edit_cart("Tidy the sum", &[BREAK_ADD]);
    cart.git(&["push", "-q", &remote, "topic"]);
    let second = result_is("failure");
    assert_eq!(second["id"], first["id"]);
    assert_has(text(&second["body"]), "1 test failed");

    let ticked = text(&second["body"]).replacen("- [ ]", "- [x]", 1);
    gitea.call(
        "PATCH",
        &format!("/repos/acme/shop/issues/comments/{}", first["id"]),
        json!({ "body": ticked }),
    );
    let run = json!({ "runId": served.get("/api/runs")[0]["runId"] });
    let marks =
        || served.call("POST /api/commands/getRunContext", run.clone()).is(200)["marks"].clone();
    eventually("the tick became a pass", || each(&marks(), "verdict") == ["pass"]);

    let defect = served.get("/api/inbox?kind=issue_create")[0]["id"].clone();
    let approve = format!("POST /api/inbox/{}/approve", text(&defect));
    let filed = served.call(&approve, json!({})).is(200);
    served.call(&approve, json!({})).is(200);

    cart.touch();
    cart.git(&["push", "-q", &remote, "topic"]);
    let third = result_is("failure");
    assert_has(text(&third["body"]), "- [x]");
    assert_has(text(&third["body"]), text(&filed["issue"]["url"]));
    let [issue] = &gitea.list("issues?type=issues")[..] else { panic!("there is not one issue") };
    assert_eq!(issue["html_url"], filed["sentTo"]);
    assert!(each(&issue["labels"], "name").contains(&"localdost"));
}
