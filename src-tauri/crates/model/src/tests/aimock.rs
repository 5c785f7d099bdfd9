//! Each HTTP back end against aimock, a stand-in that others wrote from the same APIs.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::json;
use tempfile::TempDir;

use super::*;

const PROGRAM: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../../tests/fakes/node_modules/@copilotkit/aimock/dist/cli.js"
);

struct Aimock {
    process: Child,
    url: String,
    _folder: TempDir,
}

impl Aimock {
    /// `refusal` is the API's own word for one.
    fn start(refusal: &str) -> Self {
        let on = |case: &str, response| json!({ "match": { "userMessage": case }, "response": response });
        let error = |status: u16, message: &str| json!({ "error": { "message": message }, "status": status, "retryAfter": 0 });
        let usage = json!({ "prompt_tokens": 70, "completion_tokens": 9, "input_tokens": 70, "output_tokens": 9 });
        let fixtures = json!({ "fixtures": [
            on("case-good", json!({ "content": GOOD, "reasoning": "Let me think.", "usage": usage })),
            on("case-limit", error(429, "Slow down")),
            on("case-key", error(401, &format!("Wrong key {KEY}"))),
            on("case-long", error(400, "prompt is too long: 210000 tokens > 200000 maximum")),
            on("case-prose", json!({ "content": PROSE })),
            on("case-cut", json!({ "content": CUT, "finishReason": "length" })),
            on("case-empty", json!({ "content": " " })),
            on("case-refusal", json!({ "content": "I can't help with that.", "finishReason": refusal })),
            {
                "match": { "userMessage": "case-slow" },
                "response": { "content": GOOD },
                "chaos": { "latencyMs": 30_000 },
            },
            { "match": { "userMessage": "case-busy", "sequenceIndex": 0 }, "response": error(529, "Overloaded") },
            { "match": { "userMessage": "case-busy", "sequenceIndex": 1 }, "response": { "content": GOOD } },
        ] });
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("fixtures.json");
        fs::write(&file, fixtures.to_string()).unwrap();
        let mut command = Command::new("node");
        command.args([PROGRAM, "-h", "127.0.0.1", "-p", "0", "-f"]).arg(file);
        let process = command.env("AIMOCK_API_KEYS", KEY).stdout(Stdio::piped()).spawn().unwrap();
        let mut aimock = Self { process, url: String::new(), _folder: folder };
        let mut lines = BufReader::new(aimock.process.stdout.take().unwrap()).lines();
        let url = lines.find_map(|line| Some(line.ok()?.split_once("listening on ")?.1.to_owned()));
        aimock.url = url.expect("aimock starts: scripts/test installs it");
        thread::spawn(move || lines.count());
        aimock
    }
}

impl Drop for Aimock {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn answers_and_each_fault(spec: &str, path: &str, refusal: &str) -> Exchange {
    let aimock = Aimock::start(refusal);
    let model = || open(spec, Some(&format!("{}{path}", aimock.url)));
    assert_good(&model(), "case-good");
    assert_good(&model(), "case-busy");
    let limited = assert_fault(&model(), "case-limit", FaultKind::RateLimited, 6);
    assert_has(&limited.reason, "rate limit (HTTP 429): Slow down.");
    let denied = assert_fault(&model(), "case-key", FaultKind::Denied, 1);
    assert!(!denied.reason.contains(KEY), "{denied}");
    assert_fault(&Model { key: None, ..model() }, "case-good", FaultKind::Denied, 1);
    assert_fault(&model(), "case-long", FaultKind::TooLong, 1);
    assert_fault(&model(), "case-prose", FaultKind::Malformed, 6);
    assert_fault(&model(), "case-cut", FaultKind::CutOff, 3);
    assert_fault(&model(), "case-empty", FaultKind::Empty, 3);
    assert_fault(&model(), "case-refusal", FaultKind::Refused, 1);
    let impatient = Model { timeout: Duration::from_millis(100), ..model() };
    assert_fault(&impatient, "case-slow", FaultKind::TimedOut, 2);

    let (run, again) = (Run::default(), model());
    assert_eq!(run.ask(&model(), "case-good"), run.ask(&again, "case-good"));
    assert_eq!((again.usage().requests, again.usage().cached), (0, 1));
    let [sent, cached] = run.exchanges().try_into().unwrap();
    assert_eq!((sent.cached, cached.cached, &cached.prompt), (false, true, &sent.prompt));
    assert_eq!(sent.reply, GOOD);
    sent
}

#[test]
fn anthropic_gives_an_answer_or_the_right_fault() {
    let tokens = answers_and_each_fault("anthropic:m", "", "refusal").tokens;
    assert_eq!((tokens.input, tokens.output, tokens.estimated), (70, 9, false));
}

#[test]
fn openai_gives_an_answer_or_the_right_fault() {
    let tokens = answers_and_each_fault("openai:m", "/v1", "content_filter").tokens;
    assert_eq!((tokens.input, tokens.output, tokens.estimated), (70, 9, false));
}

#[test]
fn ollama_gives_an_answer_or_the_right_fault() {
    assert!(answers_and_each_fault("ollama:m", "", "stop").tokens.input > 0);
}
