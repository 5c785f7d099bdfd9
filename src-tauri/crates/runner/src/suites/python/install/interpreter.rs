//! Chooses among the user's Pythons.

use std::{ops::RangeInclusive, path::PathBuf};

use super::super::read::{Project, pattern};
use crate::{Machine, Result, Stop};

const SUPPORTED: RangeInclusive<u32> = 8..=20;

#[derive(Debug, Clone)]
pub struct Interpreter {
    /// As the user's `PATH` has it.
    pub name: String,
    pub program: PathBuf,
    /// The 11 of 3.11.
    pub minor: u32,
    /// Its folder in a virtual environment's `lib`.
    pub library: String,
    /// Tells builds and platforms apart.
    pub identity: String,
}

impl Interpreter {
    pub fn default_of(machine: &Machine) -> Result<Self> {
        let names = ["python3".to_owned(), "python".to_owned()].into_iter();
        let mut names = names.chain(SUPPORTED.rev().map(|minor| format!("python3.{minor}")));
        names.find_map(|name| Self::named(machine, &name)).ok_or_else(|| {
            let message = "Python 3.8 or later was not found. Install it, or put it on your PATH.";
            Stop::NotRun(message.into())
        })
    }

    fn named(machine: &Machine, name: &str) -> Option<Self> {
        let program = machine.tool(name).ok()?.program;
        let question = "import os, sys; print(sys.version_info[1], \
            os.path.basename(os.path.dirname(os.__file__)), os.uname().machine, sys.version)";
        let identity = machine.ask(&program, &["-I", "-S", "-c", question])?;
        let mut words = identity.split(' ');
        let minor = words.next()?.parse().ok().filter(|it| it >= SUPPORTED.start())?;
        let library = words.next()?.to_owned();
        Some(Self { name: name.to_owned(), program, minor, library, identity })
    }

    /// Itself if the project allows it, or else the nearest one that it does. With any note.
    pub fn suited_to(self, project: &Project, machine: &Machine) -> (Self, Vec<String>) {
        let allowed = allowed_minors(project.requires_python.as_deref().unwrap_or_default());
        if allowed.contains(&self.minor) {
            return (self, Vec::new());
        }
        let mut others: Vec<u32> = allowed.filter(|it| SUPPORTED.contains(it)).collect();
        others.sort_by_key(|it| it.abs_diff(self.minor));
        if let Some(other) =
            others.iter().find_map(|it| Self::named(machine, &format!("python3.{it}")))
        {
            return (other, Vec::new());
        }
        let note = format!(
            "The tests ran on Python 3.{}, which the project does not support. Put a version that \
             it supports on your PATH.",
            self.minor
        );
        (self, vec![note])
    }

    /// In Unix seconds: the February after its release, by when most packages worked on it.
    pub fn well_supported_since(&self) -> i64 {
        const FEBRUARY_2020: i64 = 1_580_515_200;
        FEBRUARY_2020 + i64::from(self.minor - 8) * 365 * 86_400
    }

    /// The first pytest that works both on it and with our reporter.
    pub fn oldest_pytest(&self) -> &'static str {
        match self.minor {
            ..=9 => "6.2",
            10 | 11 => "6.2.5",
            12 => "7.3.2",
            13 => "8.2.1",
            _ => "8.4",
        }
    }
}

fn allowed_minors(range: &str) -> RangeInclusive<u32> {
    let (mut low, mut high) = (0, 99);
    for found in pattern(r"(>=?|<=?|==|~=) *3\.(\d\d?)(\.[0-9*]+)?").captures_iter(range) {
        let minor: u32 = found[2].parse().unwrap_or_default();
        let patch = found.get(3).map(|it| it.as_str());
        match (&found[1], patch) {
            ("<", None | Some(".0")) => high = minor.saturating_sub(1),
            ("<" | "<=", _) => high = minor,
            ("==", _) | ("~=", Some(_)) => (low, high) = (minor, minor),
            _ => low = minor,
        }
    }
    low..=high
}
