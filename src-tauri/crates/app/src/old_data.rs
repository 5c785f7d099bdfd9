//! A data directory of a released version, opened by today's app as the window would.

use std::collections::BTreeSet;

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::App;

const SCHEMA_6: &str = include_str!("../../store/src/tests/samples/schema-6.sql");

pub(crate) struct OldData {
    pub app: App,
    /// The sample as it was stored, which no migration has touched.
    stored: Connection,
    _folder: TempDir,
}

impl OldData {
    pub fn open() -> Self {
        let folder = TempDir::new().unwrap();
        let file = Connection::open(folder.path().join("localdost.db")).unwrap();
        file.execute_batch(&format!("BEGIN; {SCHEMA_6} COMMIT;")).unwrap();
        drop(file);
        let stored = Connection::open_in_memory().unwrap();
        stored.execute_batch(SCHEMA_6).unwrap();
        Self { app: App::open_at(folder.path()).unwrap(), stored, _folder: folder }
    }

    /// The one column of a query, which must give a row.
    pub fn stored(&self, query: &str) -> BTreeSet<String> {
        let mut select = self.stored.prepare(query).unwrap();
        let rows = select.query_map([], |row| row.get(0)).unwrap();
        let values: BTreeSet<String> = rows.map(Result::unwrap).collect();
        assert!(!values.is_empty(), "{query}");
        values
    }

    #[track_caller]
    fn call(&self, command: &str, input: Value) -> Value {
        match self.app.dispatch(command, input.clone()) {
            Ok(output) => output.into_inner(),
            Err(error) => panic!("{command} {input}: {error}"),
        }
    }
}

fn column(list: &Value, field: &str) -> BTreeSet<String> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

fn everything() -> Value {
    json!({ "offset": 0, "limit": 200 })
}

#[test]
fn each_run_is_listed_and_shown() {
    let old = OldData::open();
    let listed = old.call("listRuns", everything());
    assert_eq!(column(&listed["runs"], "runId"), old.stored("SELECT id FROM runs"));

    for id in old.stored("SELECT id FROM runs JOIN run_bodies ON run = number") {
        let page = old.call("getRun", json!({ "runId": id }));
        assert_ne!(page["commentHtml"].as_str().unwrap(), "");
        let paths = column(&page["run"]["files"], "path");
        let diffs = old.call("getDiff", json!({ "runId": id, "paths": paths }));
        assert_eq!(column(&diffs, "path"), paths);
        old.call("getRunContext", json!({ "runId": id }));
    }
    let unfinished = old.stored("SELECT id FROM runs JOIN live_runs ON run = number");
    let state_of = |id: &String| {
        let live = old.call("getLiveRun", json!({ "runId": id, "cursor": 0 }));
        live["summary"]["state"].as_str().unwrap().to_owned()
    };
    let states: BTreeSet<String> = unfinished.iter().map(state_of).collect();
    assert_eq!(Vec::from_iter(states), ["cancelled", "queued"]);
}

#[test]
fn each_mark_shows_on_its_run_with_its_note() {
    let old = OldData::open();
    let mut verdicts = BTreeSet::new();
    for body in old.stored("SELECT body FROM marks") {
        let mark: Value = serde_json::from_str(&body).unwrap();
        let context = old.call("getRunContext", json!({ "runId": mark["runId"] }));
        let is_the_mark = |shown: &Value| {
            ["findingId", "verdict", "note", "screenshot"]
                .iter()
                .all(|field| shown[field] == mark[field])
        };
        assert!(context["marks"].as_array().unwrap().iter().any(is_the_mark), "{mark}");
        verdicts.insert(mark["verdict"].as_str().unwrap().to_owned());
    }
    let each_kind = ["blocked", "bug", "fail", "intended", "not-a-risk", "pass"];
    assert_eq!(Vec::from_iter(verdicts), each_kind);
}

#[test]
fn each_draft_is_listed_and_shown_in_its_state() {
    let old = OldData::open();
    let listed = old.call("listDrafts", everything());
    assert_eq!(column(&listed["drafts"], "id"), old.stored("SELECT id FROM drafts"));

    for body in old.stored("SELECT body FROM drafts") {
        let draft: Value = serde_json::from_str(&body).unwrap();
        let page = old.call("getDraft", json!({ "draftId": draft["id"] }));
        for field in ["kind", "state", "title", "sentTo"] {
            assert_eq!(page["draft"][field], draft[field], "{field} of {}", draft["id"]);
        }
        assert_ne!(page["markdown"].as_str().unwrap(), "");
        assert!(!page["history"].as_array().unwrap().is_empty());
    }
    let export = old.call("exportDefects", json!({ "format": "markdown" }));
    assert!(export["text"].as_str().unwrap().contains("A price of 10 gives a fee of 1."));
    let decisions = old.call("listDecisions", everything());
    assert_eq!(column(&decisions, "at"), old.stored("SELECT body ->> 'at' FROM decisions"));
}

#[test]
fn each_dot_is_listed_and_a_paused_one_gets_its_draft_back() {
    let old = OldData::open();
    let ids = old.stored("SELECT id FROM dots");
    assert_eq!(column(&old.call("listDots", json!({})), "id"), ids);
    for id in &ids {
        assert_eq!(old.call("getDot", json!({ "dotId": id }))["id"], *id);
    }

    let waiting = || old.call("getDot", json!({ "dotId": "blog" }))["waitingDrafts"].clone();
    assert_eq!(waiting(), 0);
    old.call("pauseDot", json!({ "dotId": "blog", "paused": false }));
    assert_eq!(waiting(), 1);
}

#[test]
fn each_audit_is_listed_shown_and_exported_with_its_marks() {
    let old = OldData::open();
    let ids = old.stored("SELECT id FROM audits");
    assert_eq!(column(&old.call("listAudits", json!({})), "runId"), ids);

    let mut reasons = BTreeSet::new();
    for id in ids {
        let page = old.call("getAudit", json!({ "runId": id }));
        assert_ne!(page["reportHtml"].as_str().unwrap(), "");
        for finding in page["audit"]["findings"].as_array().unwrap() {
            reasons.extend(finding["notARisk"].as_str().map(str::to_owned));
        }
        for format in ["markdown", "json", "sarif"] {
            old.call("exportAudit", json!({ "runId": id, "format": format }));
        }
    }
    let query = "SELECT body ->> 'notARisk' AS reason FROM audit_notes WHERE reason NOT NULL";
    assert_eq!(reasons, old.stored(query));
}
