use std::{env, fs, path::Path, process::Command};

use rusqlite::Connection;
use tempfile::TempDir;

use super::*;
use crate::{
    Store,
    database::{Database, MAX_LOG_BYTES, sibling},
    runs::MIGRATIONS,
};

fn version(path: &Path) -> u32 {
    Connection::open(path).unwrap().query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

/// A data folder with one run in it.
fn used_folder() -> TempDir {
    let folder = TempDir::with_prefix("odd ?#% ü").unwrap();
    Store::open(folder.path()).unwrap().save(&any_run("abc"), &[]).unwrap();
    folder
}

#[track_caller]
fn assert_refused(folder: &Path, cause: &str) {
    let before = fs::read(folder.join("localdost.db")).unwrap();
    let error = Store::open(folder).err().unwrap();
    assert!(error.message.contains(cause), "{error}");
    assert_eq!(fs::read(folder.join("localdost.db")).unwrap(), before);
}

#[test]
fn an_older_database_is_backed_up_and_then_refused_by_the_older_program() {
    let folder = used_folder();
    let path = folder.path().join("localdost.db");
    let later = [MIGRATIONS, &["DELETE FROM runs"]].concat();
    Database::open(&path, &later).unwrap();
    assert_refused(folder.path(), "newer version");

    let restored = TempDir::new().unwrap();
    let backup = sibling(&path, &format!(".v{}.backup", MIGRATIONS.len()));
    fs::copy(backup, restored.path().join("localdost.db")).unwrap();
    assert_eq!(Store::open(restored.path()).unwrap().run("abc"), Ok(Some(any_run("abc"))));
    let mode = Connection::open(restored.path().join("localdost.db")).unwrap();
    assert_eq!(mode.query_row("PRAGMA journal_mode", [], |row| row.get(0)), Ok("wal".to_owned()));
}

#[test]
fn a_failed_migration_changes_nothing() {
    let folder = used_folder();
    let path = folder.path().join("localdost.db");
    assert!(
        Database::open(&path, &[MIGRATIONS, &["DELETE FROM runs; nonsense"]].concat()).is_err()
    );
    assert_eq!(version(&path) as usize, MIGRATIONS.len());
    assert_eq!(Store::open(folder.path()).unwrap().run_count(), Ok(1));
}

#[test]
fn a_damaged_or_foreign_database_is_left_alone() {
    let folder = used_folder();
    fs::write(folder.path().join("localdost.db"), "not a database".repeat(999)).unwrap();
    assert_refused(folder.path(), "damaged");

    let folder = TempDir::new().unwrap();
    let foreign = Connection::open(folder.path().join("localdost.db")).unwrap();
    foreign.execute_batch("CREATE TABLE recipes (name)").unwrap();
    assert_refused(folder.path(), "localdost's tables");
}

#[test]
fn a_data_folder_that_is_a_file_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(Store::open(file.path()).err().unwrap().hint.contains("LOCALDOST_DATA_DIR"));
}

#[cfg(unix)]
#[test]
fn the_data_folder_is_private() {
    use std::os::unix::fs::MetadataExt;

    let parent = TempDir::new().unwrap();
    let folder = parent.path().join("share/localdost");
    Store::open(&folder).unwrap();
    assert_eq!(folder.metadata().unwrap().mode() & 0o777, 0o700);
}

#[test]
fn the_log_stays_short_when_each_command_saves_once() {
    let folder = TempDir::new().unwrap();
    let diffs = [diff("a.js", &"x".repeat(MAX_LOG_BYTES as usize / 4))];
    for number in 0..12 {
        Store::open(folder.path()).unwrap().save(&any_run(&number.to_string()), &diffs).unwrap();
        assert!(folder.path().join("localdost.db-wal").metadata().unwrap().len() <= MAX_LOG_BYTES);
    }
    assert_eq!(Store::open(folder.path()).unwrap().diffs("0", &["a.js".into()]).unwrap(), diffs);
}

/// Starts this same test again in several processes, which then play the commands.
#[test]
fn several_processes_create_and_write_the_database_at_once() {
    const FOLDER: &str = "LOCALDOST_TEST_SHARED_FOLDER";
    if let Some(folder) = env::var_os(FOLDER) {
        for number in 0..5 {
            let run = any_run(&format!("{}-{number}", std::process::id()));
            let store = Store::open(Path::new(&folder)).unwrap();
            store.save(&run, &[diff("a.js", &"x".repeat(100_000))]).unwrap();
        }
        return;
    }
    let parent = TempDir::new().unwrap();
    let folder = parent.path().join("new");
    let start = |_| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.arg("several_processes").env(FOLDER, &folder).stdout(std::process::Stdio::piped());
        command.spawn().unwrap()
    };
    let commands = [(); 8].map(start);
    let window = Store::open(&folder).unwrap();
    for output in commands.map(|command| command.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    assert_eq!(window.run_count(), Ok(40));
}
