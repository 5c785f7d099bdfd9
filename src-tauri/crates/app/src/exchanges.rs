//! What a run sent to its model and got back: a file for each request, and a list of them all.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use localdost_domain::{Error, Exchange, Result};
use localdost_secrets::Masked;

use crate::{
    App,
    api::{ExchangeRef, ExchangeRow, RunRef},
    log,
    run_folder::RunFolder,
};

const LIST: &str = "list.jsonl";

/// Counts a run's exchanges as it writes them.
#[derive(Default)]
pub(crate) struct Transcript(Mutex<u32>);

impl Transcript {
    /// Counts on from those that the folder has.
    pub fn after(folder: &RunFolder) -> Self {
        let is_there = |number: &u32| file(&folder.exchanges(), *number).exists();
        Self(Mutex::new((1..).take_while(is_there).last().unwrap_or(0)))
    }

    pub fn add(&self, folder: &RunFolder, exchange: &Masked<Exchange>) -> io::Result<()> {
        let mut count = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *count += 1;
        let folder = folder.exchanges();
        fs::create_dir_all(&folder)?;
        // Before its row, so that no reader is led to half a file.
        fs::write(file(&folder, *count), serde_json::to_vec(exchange)?)?;
        let Exchange { role, label, attempt, fault, tokens, ms, cached, .. } =
            Exchange::clone(exchange);
        let row = ExchangeRow { number: *count, role, label, attempt, fault, tokens, ms, cached };
        log::append(&folder.join(LIST), &(serde_json::to_string(&row)? + "\n"))
    }
}

impl App {
    /// Those so far, for a run that goes on.
    pub fn list_exchanges(&self, RunRef { run_id }: RunRef) -> Result<Vec<ExchangeRow>> {
        let path = self.exchanges_of(&run_id)?.join(LIST);
        match fs::read(&path) {
            // The last line may be half written.
            Ok(list) => Ok(serde_json::Deserializer::from_slice(&list)
                .into_iter()
                .map_while(Result::ok)
                .collect()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(unreadable(&path, &error)),
        }
    }

    pub fn get_exchange(&self, ExchangeRef { run_id, number }: ExchangeRef) -> Result<Exchange> {
        let path = file(&self.exchanges_of(&run_id)?, number);
        fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)).map_err(|error| {
            match error.kind() {
                ErrorKind::NotFound => Error::not_found(
                    format!("Run {run_id:.8} has no request number {number}."),
                    format!("List its requests with `localdost run requests {run_id:.8}`."),
                )
                .window_message("This run no longer has that request.")
                .window_hint("Old files are pruned. Check again to make new ones."),
                _ => unreadable(&path, &error),
            }
        })
    }

    fn exchanges_of(&self, run_id: &str) -> Result<PathBuf> {
        Ok(self.folder_of_run(run_id)?.exchanges())
    }
}

fn file(folder: &Path, number: u32) -> PathBuf {
    folder.join(format!("{number}.json"))
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::system(
        format!("{} could not be read: {error}.", path.display()),
        "Check that the file is yours to read.",
    )
}
