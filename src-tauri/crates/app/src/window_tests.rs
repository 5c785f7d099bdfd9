//! What a person types and reads in the window, through the commands that it sends.

use std::{fs, path::Path};

use localdost_domain::{Actor, Error, Run, TestOptions, TestScope};
use localdost_repo::NewRepo;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{App, Job, Source};

struct Window {
    folder: TempDir,
    app: App,
    run: Run,
}

impl Window {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("shop");
        let repo = NewRepo::init(&path).unwrap();
        for (branch, sum) in [("main", "price"), ("topic", "Math.round(price * 0.9)")] {
            let code = format!("export function total(price) {{\n  return {sum};\n}}\n");
            repo.commit(branch, "Total", &[("src/total.js", Some(code.as_bytes()))]).unwrap();
        }
        let app = App::open_at(&folder.path().join("data")).unwrap().as_actor(Actor::Window);
        let source = Source::Commits { repo: &path, base: Some("main"), head: Some("topic") };
        let tests = TestOptions { scope: TestScope::None, ..TestOptions::default() };
        let prepared = app.enqueue(Job { tests, ..Job::new(source) }).unwrap();
        let run = app.carry_out(prepared, None).unwrap();
        Self { folder, app, run }
    }

    fn call(&self, command: &str, input: Value) -> Value {
        self.app.dispatch(command, input).unwrap().into_inner()
    }

    fn refusal(&self, command: &str, input: Value) -> Error {
        self.app.dispatch(command, input).unwrap_err()
    }

    fn failure(&self, note: &str) -> Value {
        let finding_id = &self.run.review.checks[0].id;
        json!({ "runId": self.run.run_id, "findingId": finding_id, "verdict": "fail", "note": note })
    }

    fn only_draft(&self) -> Value {
        self.call("listDrafts", json!({ "offset": 0, "limit": 9 }))["drafts"][0].take()
    }

    fn dot_with(&self, more: Value) -> Value {
        let mut settings = more;
        settings["repos"] = json!([{ "path": self.folder.path().join("shop") }]);
        json!({ "settings": settings })
    }
}

#[test]
fn a_note_and_an_edit_are_exported_whole_and_as_prose() {
    let window = Window::new();
    let paragraph = "The total is wrong. ".repeat(2_000) + "End";
    let lines: Vec<String> = (1..=80).map(|number| format!("Row {number} is off.")).collect();
    window.call("mark", window.failure(&format!("{paragraph}\n{}", lines.join("\n"))));
    let draft_id = &window.only_draft()["id"];
    let page = window.call("getDraft", json!({ "draftId": draft_id }));
    assert!(page["html"].as_str().unwrap().contains(&format!("<p>{paragraph}<br>")));

    let expected = "It is 9.\n\n# Not a heading\n    <b>nor code</b>";
    let page = window.call("editDraft", json!({ "draftId": draft_id, "expected": expected }));
    let html = page["html"].as_str().unwrap();
    assert!(html.contains("<p>It is 9.</p>\n<p># Not a heading<br>"), "{html}");
    assert!(html.contains("&nbsp;&lt;b&gt;nor code&lt;/b&gt;</p>"), "{html}");

    window.call(
        "decideDrafts",
        json!({ "draftIds": [draft_id], "decision": "approve", "now": true }),
    );
    for format in ["markdown", "csv"] {
        let export = window.call("exportDefects", json!({ "format": format }));
        let text = export["text"].as_str().unwrap();
        assert!(lines.iter().chain([&paragraph]).all(|part| text.contains(part)), "{format}");
    }
}

#[test]
fn text_past_the_limit_is_refused_and_never_shortened() {
    let window = Window::new();
    let longest = "é ".repeat(49_999) + "é!";
    window.call("mark", window.failure(&longest));
    let draft = window.only_draft();
    assert!(draft["defect"]["actual"] == longest);

    let (id, too_long) = (&draft["id"], longest + "!");
    for (command, input) in [
        ("mark", window.failure(&too_long)),
        ("editDraft", json!({ "draftId": id, "title": "New", "actual": too_long })),
        ("editDraft", json!({ "draftId": id, "expected": too_long })),
        ("editDraft", json!({ "draftId": id, "steps": [too_long] })),
        ("decideDrafts", json!({ "draftIds": [id], "decision": "reject", "reason": too_long })),
        (
            "addMissedBug",
            json!({ "runId": window.run.run_id, "path": "src/total.js", "what": too_long }),
        ),
    ] {
        let message = window.refusal(command, input).message;
        assert!(
            message.contains("100001 characters, and the limit is 100000"),
            "{command}: {message}"
        );
    }
    assert!(window.only_draft() == draft);
}

#[test]
fn runs_and_drafts_are_found_by_the_start_of_their_commit() {
    let window = Window::new();
    window.call("mark", window.failure("It is off."));
    let head = window.run.review.head.clone().unwrap();
    for command in ["listRuns", "listDrafts"] {
        let found = |search: &str| {
            window.call(command, json!({ "offset": 0, "limit": 9, "search": search }))["total"]
                .take()
        };
        assert_eq!(found(&head), 1, "{command}");
        assert_eq!(found(&format!("topic {}", head[..7].to_uppercase())), 1, "{command}");
        assert_eq!(found(&head[9..]), 0, "{command}");
    }
}

#[test]
fn a_tracker_folder_must_exist_when_it_is_chosen() {
    let window = Window::new();
    let path = window.folder.path().join("defects");
    let with_folder =
        |path: &Path| window.dot_with(json!({ "tracker": { "kind": "folder", "path": path } }));
    assert!(window.refusal("addDot", with_folder(&path)).message.ends_with("does not exist."));
    let file = window.folder.path().join("data/localdost.db");
    assert!(window.refusal("addDot", with_folder(&file)).message.ends_with("is a file."));

    fs::create_dir(&path).unwrap();
    let mut update = with_folder(&path);
    update["dotId"] = window.call("addDot", update.clone())["dotId"].take();
    fs::remove_dir(&path).unwrap();
    update["settings"]["name"] = json!("Renamed");
    assert_eq!(window.call("updateDot", update)["name"], "Renamed");
}

#[test]
fn a_refusal_names_no_flag_field_or_id_in_the_window() {
    const ID: &str = "0123abcd";
    let window = Window::new();
    window.call("mark", window.failure("It is off."));
    let draft_id = window.only_draft()["id"].as_str().unwrap().to_owned();
    window.call("decideDrafts", json!({ "draftIds": [draft_id], "decision": "reject" }));
    let (run_id, repo) = (&window.run.run_id, window.folder.path().join("shop"));
    for (command, input) in [
        ("getRun", json!({ "runId": ID })),
        ("getAudit", json!({ "runId": ID })),
        ("getDraft", json!({ "draftId": ID })),
        ("getDot", json!({ "dotId": ID })),
        ("getEvalResult", json!({ "resultId": ID })),
        ("dismissCandidate", json!({ "candidateId": ID })),
        ("getPastedScreenshot", json!({ "screenshotId": ID })),
        ("mark", json!({ "runId": run_id, "findingId": ID, "verdict": "pass" })),
        ("editDraft", json!({ "draftId": draft_id, "actual": "Too late" })),
        ("inspectRepo", json!({ "path": window.folder.path().join("data/localdost.db") })),
        ("review", json!({ "repo": repo, "head": "main..topic" })),
        ("review", json!({ "repo": repo, "tests": { "appUrl": "staging" } })),
        ("review", json!({ "repo": repo, "tests": { "budgetSeconds": -1 } })),
        ("addDot", window.dot_with(json!({ "review": { "contextTokens": 5 } }))),
        ("addDot", window.dot_with(json!({ "tracker": { "kind": "folder", "path": "here" } }))),
        ("addDot", window.dot_with(json!({ "tracker": { "kind": "linear", "team": "a b" } }))),
        ("previewAudit", json!({ "protocol": "project", "repo": repo, "scope": "nowhere" })),
    ] {
        let error = window.refusal(command, input);
        let wording = error.in_window.unwrap_or_default();
        let said = [wording.message.unwrap_or(error.message), wording.hint.unwrap_or(error.hint)];
        let said = said.join(" ");
        let fields = ["appUrl", "Seconds", "Tokens", "tracker."];
        let foreign = ["--", "`localdost ", ID, &run_id[..8], &draft_id];
        let named = fields.iter().chain(&foreign).find(|word| said.contains(**word));
        assert_eq!(named, None, "{command}: {said}");
    }
}
