//! One SQLite file in WAL mode: opened, migrated and written to cheaply.
//!
//! A command opens a database, writes once and ends. So a commit does not wait for the disk, and
//! closing does not checkpoint. A crash loses nothing; a power cut may lose the last commits, but
//! leaves the file sound.

use std::{
    fs::{self, DirBuilder, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior, config::DbConfig};
use rusqlite_migration::{M, Migrations};

use crate::fault::Fault;

const WAIT_FOR_WRITER: Duration = Duration::from_secs(15);
const WAIT_FOR_READERS: Duration = Duration::from_millis(100);
/// The first process to open a database reads its whole log, so the log is kept short.
pub(crate) const MAX_LOG_BYTES: u64 = 1024 * 1024;

pub(crate) struct Database {
    connection: Connection,
    path: PathBuf,
}

impl Database {
    /// `migrations` are SQL scripts, oldest first. A released one is never edited.
    pub fn open(path: &Path, migrations: &[&str]) -> Result<Self, Fault> {
        make_private_folder(path.parent().unwrap_or(path))?;
        check_header(path)?;
        let connection = Connection::open(path)?;
        connection.busy_timeout(WAIT_FOR_WRITER)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 0",
        )?;
        let mut database = Self { connection, path: path.into() };
        // A new file is not in WAL mode yet, and neither is a backup that was put back.
        if database.version(migrations)? < migrations.len() || !database.has_log()? {
            database.migrate(migrations)?;
        }
        Ok(database)
    }

    /// Removes a database with its log.
    pub fn delete(path: &Path) -> io::Result<()> {
        let _lock = lock(path)?;
        ["-wal", "-shm", ""].iter().try_for_each(|end| remove_if_present(&sibling(path, end)))
    }

    /// All that `work` reads is from one moment.
    pub fn read<T>(
        &mut self,
        work: impl FnOnce(&Transaction) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        work(&self.connection.transaction()?)
    }

    /// All that `work` writes is kept, or none of it.
    pub fn write<T>(
        &mut self,
        work: impl FnOnce(&Transaction) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = work(&transaction)?;
        transaction.commit()?;
        self.trim_log()?;
        Ok(result)
    }

    /// SQLite's automatic checkpoint leaves it to the next write to restart the log. A process
    /// that writes once never gets there, and the log would grow for ever.
    fn trim_log(&self) -> Result<(), Fault> {
        if fs::metadata(sibling(&self.path, "-wal")).is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
            self.connection.busy_timeout(WAIT_FOR_READERS)?;
            // The commit stands either way, and the next write tries again.
            self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").ok();
            self.connection.busy_timeout(WAIT_FOR_WRITER)?;
        }
        Ok(())
    }

    /// How many of the migrations it has had.
    fn version(&self, migrations: &[&str]) -> Result<usize, Fault> {
        let (version, has_tables): (i64, bool) = self.connection.query_row(
            "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_user_version",
            [],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?;
        match usize::try_from(version) {
            Ok(version) if version > migrations.len() => Err(Fault::Newer),
            Ok(version) if (version > 0) == has_tables => Ok(version),
            _ => Err(Fault::Damaged("it does not hold localdost's tables".to_owned())),
        }
    }

    fn has_log(&self) -> Result<bool, Fault> {
        let mode: String =
            self.connection.query_row("PRAGMA journal_mode", [], |row| row.get(0))?;
        Ok(mode == "wal")
    }

    fn migrate(&mut self, migrations: &[&str]) -> Result<(), Fault> {
        let _lock = lock(&self.path)?;
        // Another process may have done it while this one waited.
        let version = self.version(migrations)?;
        if (1..migrations.len()).contains(&version) {
            self.back_up(version)?;
        }
        self.connection.pragma_update(None, "journal_mode", "WAL")?;
        let steps = Migrations::new(migrations.iter().copied().map(M::up).collect());
        Ok(steps.to_latest(&mut self.connection)?)
    }

    /// The backup gets its name only once it is whole.
    fn back_up(&self, version: usize) -> Result<(), Fault> {
        let partial = sibling(&self.path, ".partial");
        remove_if_present(&partial)?;
        self.connection.execute("VACUUM INTO ?1", [uri(&partial)])?;
        File::options().write(true).open(&partial)?.sync_all()?;
        Ok(fs::rename(partial, sibling(&self.path, &format!(".v{version}.backup")))?)
    }
}

/// A log can hide that the file under it was overwritten, so the file is looked at alone. SQLite
/// does the looking: closing a handle of our own would drop this process's locks on the file.
fn check_header(path: &Path) -> Result<(), Fault> {
    if !path.is_file() {
        return Ok(());
    }
    let file_alone = Connection::open(format!("{}?immutable=1&mode=ro", uri(path)));
    match file_alone.and_then(|it| it.execute_batch("PRAGMA user_version")) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => {
            Err(error.into())
        }
        // Anything else may be no more than another process's checkpoint in progress.
        _ => Ok(()),
    }
}

fn uri(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.fold("file:".to_owned(), |uri, byte| uri + &format!("%{byte:02X}"))
}

/// Held until the file is dropped.
fn lock(database: &Path) -> io::Result<File> {
    let file = File::create(sibling(database, ".lock"))?;
    file.lock()?;
    Ok(file)
}

pub(crate) fn sibling(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Runs quote the user's code, so other users of the machine may not read them.
fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
