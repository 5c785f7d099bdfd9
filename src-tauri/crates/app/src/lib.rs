//! The commands behind the window and the terminal.

pub mod api;
mod artifacts;
mod audits;
mod background;
#[cfg(test)]
mod bindings;
mod ci;
mod commands;
mod demo;
mod diagnostics;
mod doctor;
mod dots;
mod evals;
mod exchanges;
mod first_report;
mod fitness;
mod github;
pub mod http;
mod inbox;
mod job;
mod keys;
mod lens_files;
#[cfg(test)]
mod life_cycle_tests;
mod locks;
mod log;
mod marks;
mod models;
#[cfg(test)]
mod old_data;
mod preview;
mod recorder;
mod repo_secrets;
mod reviews;
mod run_folder;
mod runs;
mod secret_settings;
mod series;
mod settings_patch;
mod starting;
mod storage;
#[cfg(test)]
mod tests;
mod trackers;
mod typed;
mod upgrade;
#[cfg(test)]
mod window_tests;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use localdost_domain::{Actor, Error, Result};
use localdost_secrets::Masked;
use localdost_store::{DiskCache, Store};

use self::background::Background;
pub use localdost_repo::{expand_home, start_git_without_certificates};

pub use self::{
    ci::Import,
    dots::FIRST_BRANCHES,
    evals::samples_in,
    github::FetchedPull,
    job::{Job, Source, capped_budget},
    recorder::Console,
    reviews::FIRST_STEP,
    settings_patch::patch_settings,
};

const DATA_DIR_VARIABLE: &str = "LOCALDOST_DATA_DIR";

#[derive(Clone)]
pub struct App {
    data_dir: PathBuf,
    store: Arc<Store>,
    cache: Arc<DiskCache>,
    background: Arc<Background>,
    eval: Arc<evals::Running>,
    ask_login_shell: bool,
    actor: Actor,
}

impl App {
    /// `LOCALDOST_DATA_DIR`, or else the system's folder for application data.
    pub fn data_dir() -> Result<PathBuf> {
        let chosen =
            std::env::var_os(DATA_DIR_VARIABLE).and_then(|it| std::path::absolute(it).ok());
        chosen.or_else(|| Some(dirs::data_dir()?.join("localdost"))).ok_or_else(|| {
            Error::system(
                "This system names no folder for application data.",
                format!("Set {DATA_DIR_VARIABLE} to a folder that you can write to."),
            )
        })
    }

    pub fn open() -> Result<Self> {
        Self::open_at(&Self::data_dir()?)
    }

    pub fn open_at(data_dir: &Path) -> Result<Self> {
        let data_dir = std::path::absolute(data_dir).unwrap_or_else(|_| data_dir.to_owned());
        localdost_secrets::remember_environment();
        let store = Store::open(&data_dir)?;
        upgrade::finish(&store)?;
        let (store, cache) = (store.into(), DiskCache::open(&data_dir).into());
        Ok(Self {
            data_dir,
            store,
            cache,
            background: Arc::default(),
            eval: Arc::default(),
            ask_login_shell: false,
            actor: Actor::Terminal,
        })
    }

    /// A desktop launcher gives its programs a bare `PATH`, so tests look on the login shell's.
    pub fn with_login_shell(self) -> Self {
        Self { ask_login_shell: true, ..self }
    }

    /// Who the log of decisions names, and whose limits apply.
    pub fn as_actor(&self, actor: Actor) -> Self {
        Self { actor, ..self.clone() }
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

fn filled(text: Option<String>) -> Option<String> {
    text.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty())
}

/// Short enough to type.
fn short_id() -> String {
    format!("{:.12}", uuid::Uuid::new_v4().simple().to_string())
}

/// Nobody ever sees half of the file.
fn write_whole(path: &Path, content: &Masked<impl AsRef<[u8]>>) -> io::Result<()> {
    let part = path.with_extension("part");
    let mut file = File::create(&part)?;
    file.write_all(content.as_ref())?;
    file.sync_all()?;
    fs::rename(part, path)
}

/// Also makes the file's folder.
fn keep(path: &Path, content: &Masked<impl AsRef<[u8]>>) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| write_whole(path, content)).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::system(
        format!("{} could not be written: {error}.", path.display()),
        "Check that the data directory is writable and has room.",
    )
}

fn fit_to_store(text: &str, longest: usize) -> String {
    localdost_domain::words::shorten(&localdost_secrets::mask(text), longest)
}
