use rusqlite::Connection;
use tempfile::TempDir;

use crate::Store;

const OLD: &str = "/data/demo/trail-shop";

#[test]
fn all_that_is_keyed_by_a_clones_path_follows_it() {
    let folder = TempDir::new().unwrap();
    let database = Connection::open(folder.path().join("localdost.db")).unwrap();
    // With a mark from a review outside any dot, and a draft whose branch was merged.
    let sample = include_str!("samples/schema-6-demo.sql")
        .replace(r#""owner":"81793961bea0""#, &format!(r#""owner":"{OLD}""#))
        .replace(r#""mergedInto":null"#, &format!(r#""mergedInto":"{OLD}:main""#));
    database.execute_batch(&sample).unwrap();
    let store = Store::open(folder.path()).unwrap();
    store.change(|ledger| ledger.move_clone(OLD, "/new")).unwrap();

    for (table, key) in [
        ("runs", "pr"),
        ("run_bodies", "body ->> '$.subject.repoPath'"),
        ("marks", "pr"),
        ("marks", "body ->> '$.about.owner'"),
        ("drafts", "repo"),
        ("drafts", "body ->> 'pr'"),
        ("drafts", "body ->> 'mergedInto'"),
        ("audits", "body ->> '$.order.repo'"),
        ("audit_notes", "repo"),
        ("branches", "repo"),
        ("repos", "path"),
        ("series", "repo"),
    ] {
        let query = format!("SELECT group_concat({key}) FROM {table}");
        let values: String = database.query_row(&query, [], |row| row.get(0)).unwrap();
        assert!(values.contains("/new") && !values.contains(OLD), "{table}, {key}: {values}");
    }
}
