//! Each command-line back end against a stub, which is alone on the model's `PATH`.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;

struct Stub {
    folder: TempDir,
    spec: String,
}

impl Stub {
    /// It notes how it was called, and then runs the file `reply`.
    fn new(name: &str, spec: &str) -> Self {
        let stub = Self { folder: TempDir::new().unwrap(), spec: spec.to_owned() };
        let script = format!(
            r#"#!/bin/sh
PATH=/usr/bin:/bin here='{}'
printf '%s\n' "$@" >"$here/args"; cat >"$here/stdin"; ls -A >"$here/listing"; pwd >"$here/cwd"
for word; do [ -f "$word" ] && cat "$word"; done >"$here/files"
echo "$ANTHROPIC_API_KEY" | grep -c '^{KEY}$' >"$here/has-key"
env | grep '^CLAUDE_CODE_DISABLE_' >"$here/switches"
. "$here/reply"
"#,
            stub.folder.path().display()
        );
        fs::write(stub.folder.path().join("script"), script).unwrap();
        // A file that this process wrote could be open in a forked test, and so refuse to run.
        let mut install = Command::new("install");
        assert!(
            install.args(["script", name]).current_dir(&stub.folder).status().unwrap().success()
        );
        stub
    }

    fn running(&self, script: &str) -> Model {
        fs::write(self.folder.path().join("reply"), script).unwrap();
        open(&self.spec, None).with_path(self.folder.path().display().to_string())
    }

    fn printing(&self, text: impl ToString, status: u8) -> Model {
        fs::write(self.folder.path().join("text"), text.to_string()).unwrap();
        let model = self.running(&format!("cat \"$here/text\"; exit {status}"));
        // So that a rate limit is not waited for.
        Model { is_down: true.into(), ..model }
    }

    fn noted(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    /// `wrap` makes the program's output of a model's words.
    fn has_each_fault(&self, wrap: impl Fn(&str) -> String) {
        assert_good(&self.printing(wrap(GOOD), 0), "diff");
        assert_eq!(self.noted("listing"), "");
        assert!(!Path::new(self.noted("cwd").trim()).exists());
        for (words, kind, requests) in [
            (PROSE, FaultKind::Malformed, 6),
            (CUT, FaultKind::CutOff, 3),
            ("", FaultKind::Empty, 3),
            ("I can't help with that.", FaultKind::Refused, 1),
        ] {
            assert_fault(&self.printing(wrap(words), 0), "diff", kind, requests);
        }
        assert_fault(&self.printing("", 0), "diff", FaultKind::Empty, 3);
        assert_fault(&self.printing(wrap(GOOD), 3), "diff", FaultKind::Other, 1);
        let hanging = Model { timeout: Duration::from_millis(100), ..self.running("sleep 600") };
        assert_fault(&hanging, "diff", FaultKind::TimedOut, 2);
    }
}

#[test]
fn claude_gets_no_mention_of_a_file_to_expand() {
    let stub = Stub::new("claude", "claude-cli");
    let result = json!({ "subtype": "success", "is_error": false, "result": GOOD });
    assert_good(&stub.printing(result, 0), "@notes.txt and @\"my notes.txt\" by @app.route");
    assert_eq!(stub.noted("stdin"), "＠notes.txt and ＠\"my notes.txt\" by ＠app.route");
    assert_has(&stub.noted("switches"), "CLAUDE_CODE_DISABLE_ATTACHMENTS=1");
    assert_has(&stub.noted("switches"), "CLAUDE_CODE_DISABLE_FILE_MENTIONS=1");
}

#[test]
fn claude_runs_with_its_tools_off_and_each_fault_is_named() {
    let stub = Stub::new("claude", "claude-cli:m");
    let result = |words: &str| {
        let parsed = serde_json::from_str::<Value>(words).ok();
        json!({
            "type": "result", "subtype": "success", "is_error": false, "result": words,
            "structured_output": parsed, "usage": { "input_tokens": 70, "output_tokens": 9 },
        })
    };
    let model = stub.printing(result(GOOD), 0);
    assert_good(&model, "diff");
    assert_eq!((model.usage().input_tokens, model.usage().estimated), (70, false));
    let args = stub.noted("args").replace('\n', " ");
    assert_has(&args, "-p --output-format json --json-schema {");
    assert_has(
        &args,
        "--tools  --strict-mcp-config --disallowedTools mcp__* --setting-sources user",
    );
    assert_has(&args, "--safe-mode --no-session-persistence --system-prompt-file /");
    assert!(args.ends_with("--model m ") && !args.contains(KEY) && !args.contains("maxItems"));
    assert_eq!([stub.noted("stdin"), stub.noted("has-key")], ["diff", "1\n"]);
    assert!(stub.noted("files").starts_with("Find bugs."));

    stub.has_each_fault(|words| result(words).to_string());
    let failed =
        |subtype: &str, said: &str| json!({ "subtype": subtype, "is_error": true, "result": said });
    for (output, status, kind, requests) in [
        (failed("success", "API Error: 429 rate_limit_error"), 1, FaultKind::RateLimited, 1),
        (failed("success", "Prompt is too long"), 0, FaultKind::TooLong, 1),
        (failed("error_max_turns", GOOD), 0, FaultKind::Other, 1),
        (failed("error_max_structured_output_retries", ""), 1, FaultKind::Malformed, 6),
    ] {
        assert_fault(&stub.printing(output, status), "diff", kind, requests);
    }
    assert_fault(&stub.printing("Not logged in · Run /login", 1), "diff", FaultKind::Denied, 1);
}

#[test]
fn codex_runs_with_its_tools_off_and_each_fault_is_named() {
    let stub = Stub::new("codex", "codex-cli");
    let events = |words: &str| {
        let said = |text| json!({ "type": "item.completed", "item": { "type": "agent_message", "text": text } });
        let mended = json!({ "type": "error", "message": "Reconnecting" });
        let done = json!({ "type": "turn.completed", "usage": { "input_tokens": 70, "output_tokens": 9 } });
        format!("{}\n{mended}\n{}\n{done}\n", said("Let me look."), said(words))
    };
    let model = stub.printing(events(GOOD), 0);
    assert_good(&model, "diff");
    assert_eq!((model.usage().output_tokens, model.usage().estimated), (9, false));
    let args = stub.noted("args").replace('\n', " ");
    assert!(args.starts_with("exec --json --output-schema /"), "{args}");
    assert!(args.ends_with(
        "--sandbox read-only --ephemeral --skip-git-repo-check --ignore-user-config \
         --ignore-rules --disable shell_tool --disable unified_exec --disable apps \
         -c web_search=\"disabled\" -c project_doc_max_bytes=0 - "
    ));
    assert_has(&stub.noted("files"), r#""additionalProperties":false"#);
    assert!(stub.noted("stdin").starts_with("Find bugs.") && stub.noted("stdin").ends_with("diff"));

    stub.has_each_fault(events);
    let failed = json!({ "type": "turn.failed", "error": { "message": "429 Too Many Requests" } });
    assert_fault(&stub.printing(failed, 1), "diff", FaultKind::RateLimited, 1);
    let unfinished = events(GOOD).lines().next().unwrap().to_owned();
    assert_fault(&stub.printing(unfinished, 0), "diff", FaultKind::CutOff, 3);
}

#[test]
fn a_program_gets_the_request_as_json_and_each_fault_is_named() {
    let stub = Stub::new("own", "command:own --tone 'very dry'");
    let model = stub.printing(GOOD, 0);
    assert_good(&model, "diff");
    assert!(model.usage().estimated);
    let request: Value = serde_json::from_str(&stub.noted("stdin")).unwrap();
    assert_eq!([&request["role"], &request["prompt"]], ["reviewer", "diff"]);
    assert_has(request["system"].as_str().unwrap(), "Find bugs.");
    assert_eq!(request["schema"]["required"], json!(["risks", "note"]));
    assert_eq!([stub.noted("args"), stub.noted("has-key")], ["--tone\nvery dry\n", "0\n"]);

    stub.has_each_fault(str::to_owned);
    let limited =
        Model { is_down: true.into(), ..stub.running("echo 'Rate limit hit' >&2; exit 1") };
    assert_has(&assert_fault(&limited, "diff", FaultKind::RateLimited, 1).reason, "Rate limit hit");
    assert_has(&assert_fault(&stub.running("yes"), "diff", FaultKind::Other, 1).reason, "8 MB");
    let absent = open("claude-cli", None).with_path(stub.folder.path().display().to_string());
    assert_has(&assert_fault(&absent, "diff", FaultKind::Other, 1).reason, "claude was not found");
}

#[test]
fn an_edited_program_is_asked_again() {
    let (stub, run) = (Stub::new("own", "command:own"), Run::default());
    let requests = || {
        let model = stub.printing(GOOD, 0);
        run.ask(&model, "diff").unwrap();
        model.usage().requests
    };
    assert_eq!([requests(), requests()], [1, 0]);
    let mut edit = Command::new("sh");
    edit.args(["-c", "echo '# edited' >>own"]).current_dir(&stub.folder).status().unwrap();
    assert_eq!(requests(), 1);
}

#[test]
fn a_cancel_ends_all_that_the_program_started() {
    let (stub, run) = (Stub::new("own", "command:own"), Run::default());
    let model = stub.running("sleep 600 & echo $! >\"$here/pid\"; wait");
    let wait_until = |holds: &dyn Fn() -> bool| {
        while !holds() {
            thread::sleep(Duration::from_millis(10));
        }
    };
    thread::scope(|scope| {
        let asking = scope.spawn(|| run.ask(&model, "diff"));
        wait_until(&|| stub.noted("pid").ends_with('\n') || asking.is_finished());
        run.cancelled.store(true, Relaxed);
        assert_eq!(asking.join().unwrap().unwrap_err().kind, FaultKind::Cancelled);
    });
    let is_gone = || {
        let mut ps = Command::new("ps");
        ps.args(["-o", "stat=", "-p", stub.noted("pid").trim()]).stderr(Stdio::null());
        matches!(ps.output().unwrap().stdout.trim_ascii(), [] | [b'Z', ..])
    };
    assert!((0..1000).any(|_| is_gone()));
}
