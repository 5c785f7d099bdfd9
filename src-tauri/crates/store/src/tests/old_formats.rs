//! Each sample is a database as some version stored it. All of it must still come back.

use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{DraftQuery, Store};

/// Fields may have been added since.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => {
            now == then
                || now.as_f64().zip(then.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-9)
        }
    }
}

fn read_back(store: &Store) -> Vec<Value> {
    let mut all = Vec::new();
    let runs = store.runs(0, u32::MAX).unwrap();
    for summary in &runs {
        let run = store.run(&summary.run_id).unwrap().unwrap();
        let paths = Vec::from_iter(run.review.files.iter().map(|it| it.stat.path.clone()));
        all.extend(store.diffs(&run.run_id, &paths).unwrap().iter().map(|it| json!(it.hunks)));
        all.extend([json!(summary), json!(run)]);
    }
    let read = store.view(|ledger| {
        let drafts = ledger.drafts(&DraftQuery { limit: u32::MAX, ..Default::default() })?;
        let mut lists =
            vec![json!(drafts), json!(ledger.dots()?), json!(ledger.decisions(0, u32::MAX)?)];
        for pr in runs.iter().filter_map(|it| it.pr.as_ref()) {
            lists.push(json!(ledger.marks(pr)?));
        }
        for summary in ledger.audits()? {
            lists.push(json!([ledger.audit(&summary.run_id)?]));
        }
        Ok(lists)
    });
    all.extend(read.unwrap().iter().flat_map(|it| it.as_array().unwrap().clone()));
    all
}

#[test]
fn each_sample_opens_whole() {
    let samples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/samples")).unwrap();
    let mut compared = 0;
    for sample in samples.map(|it| it.unwrap().path()) {
        let folder = TempDir::new().unwrap();
        let old = Connection::open(folder.path().join("localdost.db")).unwrap();
        old.execute_batch(&fs::read_to_string(&sample).unwrap()).unwrap();
        let tables = ["run_bodies", "dots", "drafts", "marks", "decisions", "audits"];
        let query = tables.map(|it| format!("SELECT body FROM {it} UNION ALL ")).concat()
            + "SELECT summary FROM runs UNION ALL SELECT hunks FROM file_diffs";
        let mut select = old.prepare(&query).unwrap();
        let stored: Vec<String> =
            select.query_map([], |row| row.get(0)).unwrap().flatten().collect();

        let now = read_back(&Store::open(folder.path()).unwrap());
        for body in &stored {
            let then = serde_json::from_str(body).unwrap();
            assert!(now.iter().any(|it| holds(it, &then)), "{sample:?} has lost {body:.200}");
        }
        compared += stored.len();
    }
    assert!(compared > 10);
}
