//! A cache on disk. Its file may be deleted at any time.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use localdost_domain::Cache;
use localdost_secrets::holds_remembered_value;
use rusqlite::{OptionalExtension, Transaction};

use crate::{database::Database, fault::Fault};

const MIGRATIONS: &[&str] = &[include_str!("../migrations/cache/001_entries.sql")];
const MAX_BYTES: i64 = 512 * 1024 * 1024;

pub struct DiskCache {
    path: PathBuf,
    max_bytes: i64,
    /// Opened on first use, and again after a failure.
    database: Mutex<Option<Database>>,
}

impl DiskCache {
    pub fn open(data_dir: &Path) -> DiskCache {
        Self::with_limit(data_dir, MAX_BYTES)
    }

    pub(crate) fn with_limit(data_dir: &Path, max_bytes: i64) -> DiskCache {
        DiskCache { path: data_dir.join("cache.db"), max_bytes, database: Mutex::new(None) }
    }

    /// `None` on any failure. A file that cannot serve is replaced, and `work` tried once more.
    fn attempt<T>(&self, work: impl Fn(&mut Database) -> Result<T, Fault>) -> Option<T> {
        let mut kept = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        let mut once = || {
            let open = || Database::open(&self.path, MIGRATIONS);
            let mut database = kept.take().map_or_else(open, Ok)?;
            let result = work(&mut database)?;
            *kept = Some(database);
            Ok(result)
        };
        match once() {
            Err(Fault::Damaged(_) | Fault::Newer) => {
                Database::delete(&self.path).ok()?;
                once().ok()
            }
            result => result.ok(),
        }
    }

    /// Drops the oldest tenth at a time. The file keeps its size, and its free pages are reused.
    fn shrink(&self, sql: &Transaction) -> Result<(), Fault> {
        let used = "SELECT (page_count - freelist_count) * page_size
                    FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        let drop_oldest = "DELETE FROM entries WHERE number IN (
                             SELECT number FROM entries ORDER BY number
                             LIMIT (SELECT count(*) / 10 + 1 FROM entries))";
        while sql.query_row(used, [], |row| row.get::<_, i64>(0))? > self.max_bytes {
            if sql.execute(drop_oldest, [])? == 0 {
                break;
            }
        }
        Ok(())
    }
}

impl Cache for DiskCache {
    fn get(&self, keys: &[Vec<u8>]) -> Vec<Option<Vec<u8>>> {
        let look_up = |sql: &Transaction| {
            let mut select = sql.prepare("SELECT value FROM entries WHERE key = ?1")?;
            keys.iter()
                .map(|key| Ok(select.query_row([key], |row| row.get(0)).optional()?))
                .collect()
        };
        self.attempt(|database| database.read(look_up)).unwrap_or_else(|| vec![None; keys.len()])
    }

    /// An entry cannot be masked, so one that holds a secret is not kept.
    fn put(&self, mut entries: Vec<(Vec<u8>, Vec<u8>)>) {
        entries.retain(|(_, value)| !holds_remembered_value(value));
        let insert_all = |sql: &Transaction| {
            let mut insert = sql.prepare("REPLACE INTO entries (key, value) VALUES (?1, ?2)")?;
            for (key, value) in &entries {
                insert.execute([key, value])?;
            }
            self.shrink(sql)
        };
        if !entries.is_empty() {
            self.attempt(|database| database.write(insert_all));
        }
    }
}
