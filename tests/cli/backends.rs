//! Choosing a model from the terminal, and reading what a run asked it.

use std::{fs, net::TcpListener, process::Stdio, thread, time::Duration};

use serde_json::{Value, json};

use crate::world::{Ran, World, assert_has, list, text};

const MODEL: &str = include_str!("../fakes/schema-model.mjs");
const QUIET: &str = "command:node model.mjs";

fn world() -> World {
    let world = World::new();
    world.write("model.mjs", MODEL);
    world.shop();
    world
}

fn requests(world: &World, run: &Value, more: &[&str]) -> Ran {
    world.run(&[&["run", "requests", text(&run["runId"])], more].concat())
}

fn wait_until(holds: impl Fn() -> bool) {
    let waited = || {
        thread::sleep(Duration::from_millis(20));
        holds()
    };
    assert!((0..6000).any(|_| waited()));
}

#[test]
fn a_run_keeps_exactly_what_it_sent_and_checking_again_sends_nothing() {
    let world = world();
    let heard = world.path("heard");
    world.write("own.sh", format!("tee -a {heard:?} | node {:?}", world.path("model.mjs")));
    let run = world.review(&["shop", "--model", "command:sh own.sh", "--format", "json"]);
    let run = run.exits(0).json();
    let sent: Value = serde_json::from_slice(&fs::read(&heard).unwrap()).unwrap();
    let kept = requests(&world, &run, &["1", "--format", "json"]).exits(0).json();
    assert_eq!([&kept["system"], &kept["prompt"]], [&sent["system"], &sent["prompt"]]);
    assert_has(text(&kept["reply"]), "It changes a sum.");
    assert_has(&requests(&world, &run, &[]).exits(0).stdout, "tokens in");
    assert_has(&requests(&world, &run, &["1"]).exits(0).stdout, "discount * 2");
    requests(&world, &run, &["2"]).refuses("no request number 2", "run requests");

    fs::remove_file(&heard).unwrap();
    let mut again = world.localdost(&["run", "again", text(&run["runId"]), "--format", "json"]);
    let again = Ran::of(again.current_dir(world.path("home")), b"").exits(0).json();
    assert_has(&requests(&world, &again, &[]).exits(0).stdout, "from the cache");
    assert!(!heard.exists());
}

#[test]
fn a_program_gets_no_token_and_frees_its_port_when_localdost_is_killed() {
    let world = world();
    let [variables, port] = ["variables", "port"].map(|name| world.path(name));
    let server = "net.createServer().listen(0, '127.0.0.1', function () { console.log(this.address().port) })";
    world.write("own.sh", format!("env >{variables:?}; node -e {server:?} >{port:?} & wait"));
    let mut review = world.localdost(&["review", "shop", "--tests", "none"]);
    let tokens =
        ["GITHUB_TOKEN", "GH_TOKEN", "JIRA_API_TOKEN", "LINEAR_API_KEY", "LOCALDOST_TOKEN"];
    review.envs(tokens.map(|name| (name, "hunter2"))).env("LOCALDOST_LLM", "command:sh own.sh");
    let mut review = review.env("OWN_KEY", "kept").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| fs::read_to_string(&port).is_ok_and(|it| it.ends_with('\n')));
    let address = format!("127.0.0.1:{}", fs::read_to_string(port).unwrap().trim());
    assert!(TcpListener::bind(&address).is_err());
    review.kill().unwrap();
    review.wait().unwrap();

    let variables = fs::read_to_string(variables).unwrap();
    assert!(variables.contains("OWN_KEY=kept") && !variables.contains("hunter2"), "{variables}");
    wait_until(|| TcpListener::bind(&address).is_ok());
}

#[test]
fn a_model_that_cannot_be_asked_makes_the_review_incomplete() {
    let world = world();
    world.write("hang.sh", "sleep 600");
    for (flags, reason) in [
        (&["--model", "command:./absent"][..], "absent was not found"),
        (&["--model", QUIET, "--max-tokens", "10"], "token limit of 10"),
        (&["--model", "command:sh hang.sh"], "LOCALDOST_LLM_TIMEOUT"),
    ] {
        let mut review =
            world.localdost(&["review", "shop", "--tests", "none", "--format", "json"]);
        let run = Ran::of(review.args(flags).env("LOCALDOST_LLM_TIMEOUT", "0.1"), b"").exits(3);
        assert_has(&run.json()["incomplete"].to_string(), reason);
    }
}

#[test]
fn a_rate_limit_or_an_answer_of_thoughts_alone_is_said_in_each_place() {
    let thoughts = r#"{"choices":[{"message":{"content":"","reasoning":"Let me see"},"finish_reason":"length"}]}"#;
    for (status, body, reason) in
        [("429 Too Many Requests\r\nretry-after: 0", "{}", "rate"), ("200 OK", thoughts, "cut off")]
    {
        let url = crate::tested::answer_all(status, "application/json", body) + "/v1";
        let flags = ["shop", "--model", "openai:any", "--model-url", &url, "--format", "json"];
        let run = world().review(&flags).exits(3).json();
        assert_has(&run["incomplete"].to_string().to_lowercase(), reason);
        assert_has(text(&run["check"]["title"]), "Incomplete");
        assert_has(&text(&run["headline"]["result"]).to_lowercase(), "incomplete");
    }
}

#[test]
fn a_lock_file_alone_is_nothing_to_review_and_asks_no_model() {
    let world = World::new();
    world.repo("shop", &[]).commit("Update", &[("package-lock.json", "{}\n")]);
    let run =
        world.review(&["shop", "--model", "command:false", "--format", "json"]).exits(0).json();
    assert_eq!(json!([run["summary"]["nothingToReview"], run["incomplete"]]), json!([true, []]));
}

#[test]
fn a_choice_that_cannot_work_is_refused_when_it_is_given_or_saved() {
    let world = world();
    for command in [&["review", "shop"][..], &["dot", "add", "shop"], &["doctor"]] {
        let with = |flags: &[&str]| world.run(&[command, flags].concat());
        with(&["--model", "gpt"]).refuses("no known back end", "openai:MODEL");
        with(&["--model", "mock", "--model-url", "box:80"]).refuses("not an http", "/v1");
        with(&["--model", "mock", "--context-tokens", "8"]).refuses("contextTokens is 8", "1024");
    }
    assert_eq!(world.run(&["run", "list", "--format", "json"]).exits(0).json(), json!([]));
}

#[test]
fn a_dot_saves_its_model_so_that_it_holds_from_any_folder() {
    let world = world();
    let dot = |args: &[&str]| {
        world.run(&[&["dot"], args, &["--format", "json"]].concat()).exits(0).json()
    };
    dot(&["add", "shop", "--no-wait", "--model", QUIET, "--max-tokens", "9000", "--no-verify"]);
    let review = &dot(&["edit", "shop", "--tool-mode", "read", "--max-prompt-kb", "32"])["review"];
    assert!(text(&review["model"]).starts_with("command:node /"), "{review}");
    let saved = ["maxTokens", "verify", "toolMode", "maxPromptKb"].map(|name| &review[name]);
    assert_eq!(json!(saved), json!([9000, false, "read", 32]));

    let review = &dot(&["edit", "shop", "--reset-model", "--no-verify=false"])["review"];
    let saved = ["model", "maxTokens", "verify"].map(|name| &review[name]);
    assert_eq!(json!(saved), json!([null, null, true]));
}

#[test]
fn the_doctor_passes_only_a_model_that_finds_the_known_bug() {
    let world = world();
    for (spec, status, state, detail) in [
        ("command:node model.mjs sharp", 0, "ok", "is fit"),
        (QUIET, 1, "failed", "not fit"),
        ("command:./absent", 1, "failed", "absent was not found"),
    ] {
        let report =
            world.run(&["doctor", "--model", spec, "--format", "json"]).exits(status).json();
        let check = list(&report["checks"]).iter().find(|it| it["name"] == "Model").unwrap();
        assert_eq!(check["state"], state);
        assert_has(text(&check["detail"]), detail);
    }
}
