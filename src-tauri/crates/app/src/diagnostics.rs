//! `localdost.log`: what went wrong outside any one run. Each process adds to it.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::{Mutex, PoisonError},
};

use localdost_domain::{Error, ErrorKind, words::shorten};
use localdost_report::terminal_safe;

use crate::App;

const FILE: &str = "localdost.log";
const LARGEST_FILE: u64 = 1 << 20;
const OLDER_FILES: u32 = 2;
const LONGEST_ENTRY: usize = 2_000;

/// For each kind of work, so that one which fails on each tick is logged once.
static LAST_FAILURES: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

impl App {
    pub fn log_line(&self, text: &str) {
        // There is nowhere else to tell of a log that cannot be written.
        let _ = append(&self.data_dir, text);
    }

    /// Only a fault of the machine or of a service. Bad input may quote a secret that was mistyped.
    pub fn log_failure(&self, work: &str, error: Option<&Error>) {
        let mut last = LAST_FAILURES.lock().unwrap_or_else(PoisonError::into_inner);
        match error {
            Some(error) if error.kind == ErrorKind::System => {
                if last.insert(work.to_owned(), error.message.clone()).as_ref()
                    != Some(&error.message)
                {
                    self.log_line(&format!("{work} failed. {}", error.message));
                }
            }
            _ => drop(last.remove(work)),
        }
    }

    /// From now on, in this process.
    pub fn log_panics(&self) {
        let (folder, usual) = (self.data_dir.clone(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            // Its message may quote any value, so only its place is kept.
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            let _ = append(&folder, &format!("localdost has a bug at {place}."));
            usual(panic);
        }));
    }
}

fn append(folder: &Path, text: &str) -> io::Result<()> {
    let turn = File::create(folder.join(format!("{FILE}.lock")))?;
    turn.lock()?;
    let path = |age| folder.join(if age == 0 { FILE.to_owned() } else { format!("{FILE}.{age}") });
    if fs::metadata(path(0)).is_ok_and(|it| it.len() >= LARGEST_FILE) {
        for age in (0..OLDER_FILES).rev().filter(|age| path(*age).exists()) {
            fs::rename(path(age), path(age + 1))?;
        }
    }
    let text = terminal_safe(&shorten(&localdost_secrets::mask(text), LONGEST_ENTRY));
    let line = format!("{} [{}] {text}\n", crate::now(), std::process::id());
    File::options().create(true).append(true).open(path(0))?.write_all(line.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_rotates_and_keeps_three_files() {
        let folder = tempfile::tempdir().unwrap();
        (0..2_200).for_each(|number| {
            append(folder.path(), &format!("{number} {}", "x ".repeat(990))).unwrap()
        });
        let read = |end: &str| fs::read_to_string(folder.path().join(format!("{FILE}{end}"))).ok();
        assert!(read("").unwrap().contains("] 2199 ") && !read(".2").unwrap().contains("] 0 "));
        assert!(read(".1").unwrap().len() as u64 <= LARGEST_FILE + 2_100 && read(".3").is_none());
    }

    #[test]
    fn a_failure_is_logged_once_on_one_line_with_no_secret() {
        let folder = tempfile::tempdir().unwrap();
        let (app, token) =
            (App::open_at(folder.path()).unwrap(), format!("ghp_{}", "a1B2".repeat(9)));
        let failed = Error::system(format!("It refused\n{token}."), "");
        let mistyped = Error::bad_input("hunter2", "");
        for error in [Some(&failed), Some(&failed), None, Some(&failed), Some(&mistyped)] {
            app.log_failure("Sending in this test", error);
        }
        let log = fs::read_to_string(folder.path().join(FILE)).unwrap();
        assert_eq!((log.lines().count(), log.matches("[masked]").count()), (2, 2), "{log}");
    }
}
