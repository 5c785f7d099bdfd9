//! What can go wrong with a database, and what to tell the user about it.

use std::{io, path::Path};

use localdost_domain::Error;
use rusqlite::ErrorCode;

#[derive(Debug)]
pub(crate) enum Fault {
    /// It has migrations that this program does not know.
    Newer,
    /// Not SQLite, not ours, or corrupt.
    Damaged(String),
    Busy,
    Other(String),
    /// The caller has stopped its own transaction.
    Explained(Error),
}

impl Fault {
    pub fn explain(self, database: &Path) -> Error {
        let path = database.display();
        match self {
            Self::Explained(error) => error,
            Self::Newer => Error::system(
                format!("The database {path} was written by a newer version of localdost."),
                "Update localdost, or set LOCALDOST_DATA_DIR to another folder.",
            ),
            Self::Damaged(cause) => Error::system(
                format!("The database {path} is damaged: {cause}. It was left as it is."),
                "To start afresh, move it out of the folder with its -wal and -shm files.",
            ),
            Self::Busy => Error::system(
                format!("Another program keeps the database {path} locked."),
                "Close that program, then try again.",
            ),
            Self::Other(cause) => Error::system(
                format!("The database {path} could not be used: {cause}."),
                "Check that its folder can be written to and that the disk has room, or set \
                 LOCALDOST_DATA_DIR to another folder.",
            ),
        }
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                Self::Damaged(error.to_string())
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<rusqlite_migration::Error> for Fault {
    fn from(error: rusqlite_migration::Error) -> Self {
        match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(format!("a stored run cannot be read ({error})"))
    }
}
