//! Each sample is a database as some version stored it. Every row of it must still come back.

use std::{collections::BTreeSet, fs, path::PathBuf};

use localdost_domain::Result;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{DraftQuery, Ledger, Record, Store};

/// How to compare one table of a sample with what today's store reads.
struct Table {
    name: &'static str,
    /// Gives each row's key and its content, both as JSON.
    stored: &'static str,
    read_back: fn(&Store, &Value) -> Result<Value>,
}

const TABLES: [Table; 20] = [
    Table {
        name: "runs",
        stored: "SELECT json_array(id), summary FROM runs",
        read_back: |store, key| Ok(json!(store.summary(text(key, 0))?)),
    },
    Table {
        name: "run_bodies",
        stored: "SELECT json_array(id), body FROM run_bodies JOIN runs ON number = run",
        read_back: |store, key| Ok(json!(store.run(text(key, 0))?)),
    },
    Table {
        name: "file_diffs",
        stored: "SELECT json_array(id, path), hunks FROM file_diffs JOIN runs ON number = run",
        read_back: |store, key| {
            let diffs = store.diffs(text(key, 0), &[text(key, 1).to_owned()])?;
            Ok(json!(diffs[0].hunks))
        },
    },
    Table {
        name: "live_runs",
        stored: "SELECT json_array(id), json_object('order', json(run_order), 'progress', json(progress))
                 FROM live_runs JOIN runs ON number = run",
        read_back: |store, key| Ok(json!(store.live_run(text(key, 0), 0)?)),
    },
    Table {
        name: "live_tests",
        stored: "SELECT json_array(id), json_object('tests', json_group_array(json(result)))
                 FROM live_tests JOIN runs ON runs.number = run GROUP BY id",
        read_back: |store, key| Ok(json!(store.live_run(text(key, 0), 0)?)),
    },
    Table {
        name: "repos",
        stored: "SELECT json_array(path), CAST(count(*) FILTER (WHERE flakes != 0) AS TEXT)
                 FROM repos JOIN test_history ON repo = number GROUP BY path",
        read_back: |store, key| Ok(json!(store.flaky_tests(text(key, 0))?.len())),
    },
    Table {
        name: "test_history",
        stored: "SELECT json_array(path, test), iif(flakes != 0, 'true', 'false')
                 FROM test_history JOIN repos ON repo = number",
        read_back: |store, key| {
            Ok(json!(store.flaky_tests(text(key, 0))?.contains_key(text(key, 1))))
        },
    },
    Table {
        name: "dots",
        // A dot with the old default has moved to the new one.
        stored: r#"SELECT json_array(id), json_array(
                       json(replace(body, '"scope":"selected"', '"scope":"all"')), json(problems)
                   ) FROM dots"#,
        read_back: |store, key| {
            let id = text(key, 0);
            view(store, |ledger| Ok((ledger.dot(id)?, ledger.problems(id)?)))
        },
    },
    Table {
        name: "branches",
        stored: "SELECT json_array(dot, repo), json_object(name, head) FROM branches",
        read_back: |store, key| view(store, |ledger| ledger.branches(text(key, 0), text(key, 1))),
    },
    Table {
        name: "queue",
        stored: "SELECT json_array(run), body FROM queue",
        read_back: |store, key| {
            let queue = store.view(|ledger| ledger.queue())?;
            Ok(json!(queue.iter().find(|entry| entry.run_id == text(key, 0))))
        },
    },
    Table {
        name: "drafts",
        stored: "SELECT json_array(id, kind, state), body FROM drafts",
        read_back: |store, key| {
            // A list finds it by its columns, which must agree with its body.
            let query = DraftQuery {
                search: Some(text(key, 0).to_owned()),
                kind: serde_json::from_value(key[1].clone()).unwrap(),
                states: serde_json::from_value(json!([key[2]])).unwrap(),
                limit: 1,
                ..DraftQuery::default()
            };
            view(store, |ledger| Ok(ledger.drafts(&query)?.pop()))
        },
    },
    Table {
        name: "marks",
        stored: "SELECT json_array(pr), json_group_array(json(body) ORDER BY number)
                 FROM marks GROUP BY pr",
        read_back: |store, key| view(store, |ledger| ledger.marks(text(key, 0))),
    },
    Table {
        name: "decisions",
        stored: "SELECT json_array(row_number() OVER (ORDER BY number DESC) - 1), body FROM decisions",
        read_back: |store, key| {
            let offset = serde_json::from_value(key[0].clone()).unwrap();
            view(store, |ledger| Ok(ledger.decisions(offset, 1)?.pop()))
        },
    },
    Table {
        name: "notices",
        stored: "SELECT json_array(row_number() OVER (ORDER BY number) - 1), json_array(title, body)
                 FROM notices",
        read_back: |store, key| {
            let notices = view(store, |ledger| ledger.notices())?;
            Ok(notices[key[0].as_u64().unwrap() as usize].clone())
        },
    },
    Table {
        name: "github",
        stored: "SELECT json_array(kind, key), body FROM github",
        read_back: |store, key| match text(key, 0) {
            "connection" => view(store, |ledger| {
                ledger.record::<localdost_domain::GithubConnection>(text(key, 1))
            }),
            "sticky" => view(store, |ledger| ledger.record::<Sticky>(text(key, 1))),
            "watch" => view(store, |ledger| ledger.record::<Watch>(text(key, 1))),
            kind => panic!("no reader for records of the kind {kind}"),
        },
    },
    Table {
        name: "tracker_connections",
        stored: "SELECT json_array(url), body FROM tracker_connections",
        read_back: |store, key| {
            let connections = store.view(|ledger| ledger.tracker_connections())?;
            Ok(json!(connections.iter().find(|connection| connection.url == text(key, 0))))
        },
    },
    Table {
        name: "tracker_limits",
        stored: "SELECT json_array(server), CAST(until AS TEXT) FROM tracker_limits",
        read_back: |store, key| view(store, |ledger| ledger.tracker_limit(text(key, 0))),
    },
    Table {
        name: "audits",
        stored: "SELECT json_array(id), json_array(json(summary), json(body)) FROM audits",
        read_back: |store, key| {
            view(store, |ledger| {
                let mut summaries = ledger.audits()?.into_iter();
                let summary = summaries.find(|summary| summary.run_id == text(key, 0));
                Ok((summary, ledger.audit(text(key, 0))?))
            })
        },
    },
    Table {
        name: "audit_notes",
        stored: "SELECT json_array(repo), json_object(key, json(body)) FROM audit_notes",
        read_back: |store, key| view(store, |ledger| ledger.finding_notes(text(key, 0))),
    },
    Table {
        name: "settings",
        stored: "SELECT json_array(name), body FROM settings",
        read_back: |store, key| view(store, |ledger| ledger.setting::<Value>(text(key, 0))),
    },
];

// The app has the real types of these two, and its own test reads the sample with them.
#[derive(Serialize, Deserialize)]
struct Sticky(Value);

impl Record for Sticky {
    const KIND: &str = "sticky";
}

#[derive(Serialize, Deserialize)]
struct Watch(Value);

impl Record for Watch {
    const KIND: &str = "watch";
}

fn text(key: &Value, index: usize) -> &str {
    key[index].as_str().unwrap()
}

fn view<T: Serialize>(store: &Store, read: impl FnOnce(&Ledger<'_>) -> Result<T>) -> Result<Value> {
    Ok(json!(store.view(read)?))
}

/// Where `now` lacks something of `then`, as a JSON pointer. Fields may have been added since.
fn first_loss(now: &Value, then: &Value) -> Option<String> {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().find_map(|(field, then)| {
            let Some(now) = now.get(field) else { return Some(format!("/{field} is gone")) };
            Some(format!("/{field}{}", first_loss(now, then)?))
        }),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            let mut pairs = now.iter().zip(then).enumerate();
            pairs.find_map(|(index, (now, then))| {
                Some(format!("/{index}{}", first_loss(now, then)?))
            })
        }
        (Value::Number(now), Value::Number(then))
            if (now.as_f64().unwrap() - then.as_f64().unwrap()).abs() < 1e-9 =>
        {
            None
        }
        _ if now == then => None,
        _ => Some(format!(" was {then}, and is {now}")),
    }
}

fn samples() -> Vec<PathBuf> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/samples");
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn load(database: &Connection, script: &str) {
    database.execute_batch(script).unwrap();
    // Only a new notice is read back.
    database.execute("UPDATE notices SET at = unixepoch()", []).unwrap();
}

fn rows(database: &Connection, query: &str) -> Vec<(Value, Value)> {
    let parse = |json: String| serde_json::from_str::<Value>(&json).unwrap();
    let mut select = database.prepare(query).unwrap();
    let rows = select.query_map([], |row| Ok((parse(row.get(0)?), parse(row.get(1)?))));
    rows.unwrap().map(|row| row.unwrap()).collect()
}

#[test]
fn each_row_of_each_sample_comes_back() {
    let mut compared = BTreeSet::new();
    let mut losses = Vec::new();
    for sample in samples() {
        let script = fs::read_to_string(&sample).unwrap();
        let old = Connection::open_in_memory().unwrap();
        load(&old, &script);
        let folder = TempDir::new().unwrap();
        load(&Connection::open(folder.path().join("localdost.db")).unwrap(), &script);
        let store = Store::open(folder.path()).unwrap();

        for table in &TABLES {
            for (key, then) in rows(&old, table.stored) {
                let now = (table.read_back)(&store, &key).unwrap();
                if let Some(loss) = first_loss(&now, &then) {
                    losses.push(format!("{} {key}: {loss:.300}", table.name));
                }
                compared.insert(table.name);
            }
        }
    }
    assert!(losses.is_empty(), "{losses:#?}");
    assert_eq!(compared, TABLES.iter().map(|table| table.name).collect());
}

#[test]
fn each_table_of_a_sample_is_compared() {
    for sample in samples() {
        let old = Connection::open_in_memory().unwrap();
        load(&old, &fs::read_to_string(&sample).unwrap());
        let query = "SELECT json_array(name), 'null' FROM sqlite_schema WHERE type = 'table'";
        for (name, _) in rows(&old, query) {
            assert!(TABLES.iter().any(|table| table.name == text(&name, 0)), "{name}");
        }
    }
}
