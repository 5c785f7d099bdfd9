//! What can be known of a repo with no model: its files, how they are wired, and their history.

mod commits;
mod history;
mod languages;
mod markers;
mod signals;
mod traits;

use std::collections::BTreeSet;

use localdost_codemap::CodeMap;
use localdost_domain::{Error, FileClass, Result, Snapshot, words::count};
use localdost_repo::Repo;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::{history::History, markers::Marker, traits::Trait};
use crate::session::Session;

/// A longer file of settings is data, and so is code with longer lines on average.
const MOST_LINES_OF_SETTINGS: u32 = 1_500;
const LONGEST_MEAN_LINE: usize = 300;
const FRAMEWORKS: [&str; 4] = ["react", "express", "django", "fastapi"];

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Facts {
    /// Sorted by path.
    pub files: Vec<File>,
    #[serde(flatten)]
    pub reach: history::Reach,
    /// Code that is binary or too large to read.
    pub unread: Vec<String>,
    /// Build output, which is nobody's to mend.
    pub minified: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unread {
    Minified,
    Unreadable,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct File {
    pub path: String,
    pub class: FileClass,
    /// `None` for settings and documents.
    pub language: Option<String>,
    pub lines: u32,
    pub bytes: usize,
    pub traits: BTreeSet<Trait>,
    pub frameworks: BTreeSet<String>,
    /// From 0 to 3, by how often it branches.
    pub complexity: u8,
    /// Lines with debug prints, placeholders, blanket ignores or commented-out code.
    pub slop: u32,
    pub markers: BTreeSet<Marker>,
    pub exports: Vec<String>,
    /// Files of the repo. Tests do not count among the importers.
    pub imports: Vec<String>,
    pub importers: Vec<String>,
    pub is_imported_by_tests: bool,
    /// Such as Rust's `#[cfg(test)]`.
    #[serde(default)]
    pub has_inline_tests: bool,
    pub history: History,
}

impl File {
    pub fn has(&self, traits: &[Trait]) -> bool {
        traits.iter().any(|it| self.traits.contains(it))
    }

    pub fn is_product(&self) -> bool {
        self.class.is_product_code()
    }

    pub fn is_test(&self) -> bool {
        matches!(self.class, FileClass::Test | FileClass::TestConfig)
    }

    pub fn is_script(&self) -> bool {
        self.class == FileClass::Build && self.language.is_some()
    }

    /// `Err` for code that cannot be read, and `Ok(None)` for a file that no audit reads.
    pub fn read(
        files: &dyn Snapshot,
        map: &CodeMap<'_>,
        path: &str,
    ) -> Result<Option<Self>, Unread> {
        let (class, language) = (FileClass::of(path), languages::of(path));
        let is_wanted = match class {
            FileClass::Lock | FileClass::Generated | FileClass::Asset => false,
            FileClass::Test => language.is_some(),
            _ => true,
        };
        let text = is_wanted.then(|| files.read(path).ok().flatten()).flatten();
        let lines = text.as_ref().map_or(0, |it| it.lines().count());
        let why = if text.is_some() { Unread::Minified } else { Unread::Unreadable };
        let Some(text) = text.filter(|it| it.len() <= lines.max(20) * LONGEST_MEAN_LINE) else {
            return if class.is_product_code() { Err(why) } else { Ok(None) };
        };
        let language = language.filter(|_| class != FileClass::Docs);
        if lines == 0 || language.is_none() && lines as u32 > MOST_LINES_OF_SETTINGS {
            return Ok(None);
        }
        let code = map.facts(path).unwrap_or_default();
        let owned = |paths: Vec<&str>| paths.into_iter().map(str::to_owned).collect::<Vec<_>>();
        let (tests, importers): (Vec<_>, Vec<_>) = owned(map.importers(path))
            .into_iter()
            .partition(|it| FileClass::of(it) == FileClass::Test);
        let packages = code.imports.iter().filter_map(|it| it.source.split(['/', '.']).next());
        let exported = code.symbols.iter().filter(|it| it.exported && it.container.is_none());
        Ok(Some(Self {
            path: path.to_owned(),
            class,
            language: language.map(str::to_owned),
            lines: lines as u32,
            bytes: text.len(),
            traits: traits::of(path, class, &text, &map.routes_served_by(path)),
            frameworks: packages.filter(|it| FRAMEWORKS.contains(it)).map(str::to_owned).collect(),
            complexity: markers::complexity(&text),
            slop: if class.is_product_code() { markers::slop(&text) } else { 0 },
            markers: if class.is_product_code() { markers::of(&text, &code) } else { [].into() },
            exports: exported.map(|it| it.name.clone()).collect(),
            imports: owned(map.imports(path)),
            importers,
            is_imported_by_tests: !tests.is_empty(),
            has_inline_tests: !code.test_ranges.is_empty(),
            history: History::default(),
        }))
    }
}

impl Facts {
    /// Of the files that `is_wanted` takes. They are worked out once for each audit.
    pub fn gather(
        session: &Session<'_>,
        repo: &Repo,
        commit: &str,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Self> {
        let snapshot = repo.files_at(Some(commit))?;
        // Outside the journal, as a resumed audit runs in a new process.
        localdost_repo::remember_secrets(&*snapshot, session.cache)?;
        repo.remember_env_files();
        let facts = session.journal.once(&["facts", commit], || {
            session.host.step_started("Mapping the code");
            let map = CodeMap::build(&*snapshot, session.cache)?;
            session.check_cancelled()?;
            let mut paths: Vec<String> = snapshot.files()?.into_iter().map(|it| it.path).collect();
            paths.retain(|path| is_wanted(path));
            let read: Vec<_> =
                paths.par_iter().map(|it| File::read(&*snapshot, &map, it)).collect();
            let [unread, minified] = [Unread::Unreadable, Unread::Minified].map(|why| {
                let own = paths.iter().zip(&read).filter(|(_, it)| it.as_ref().err() == Some(&why));
                own.map(|(path, _)| path.clone()).collect()
            });
            let mut files: Vec<File> = read.into_iter().flatten().flatten().collect();
            session.host.step_started("Reading the history");
            let now = session.started_at.parse().map_or(0, |it: jiff::Timestamp| it.as_second());
            let reach = history::add(&mut files, repo, commit, &*snapshot, now)?;
            Ok::<_, Error>(Self { files, reach, unread, minified })
        })?;
        for (paths, why) in [(&facts.unread, "binary or over 5 MB"), (&facts.minified, "minified")]
        {
            if let Some(first) = paths.first() {
                let files = count(paths.len(), "file");
                session.note(format!(
                    "No reviewer reads code that is {why}: {files}, such as {first}."
                ));
            }
        }
        facts.reach.notes().into_iter().for_each(|note| session.note(note));
        Ok(facts)
    }

    /// Of the order's scope at its commit, which must hold something to read.
    pub fn of_scope(session: &Session<'_>) -> Result<Self> {
        let scope = session.order.scope.as_deref();
        let facts = Self::gather(session, session.repo, &session.head, &|it| is_within(it, scope))?;
        if facts.files.is_empty() {
            return Err(Error::bad_input(
                format!(
                    "{} has no code at commit {:.7}.",
                    scope.unwrap_or("This repo"),
                    session.head
                ),
                "Give --scope a committed file or folder, as a path from the repo's root.",
            )
            .window_hint("Give the scope as a committed file or folder, from the repo's root."));
        }
        Ok(facts)
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|it| it.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    pub fn code(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|it| it.language.is_some())
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.files.iter().any(|it| it.traits.contains(&wanted))
    }

    /// The most used of those that the queue names.
    pub fn framework(&self) -> &'static str {
        let users =
            |name: &str| self.files.iter().filter(|it| it.frameworks.contains(name)).count();
        let used = FRAMEWORKS.into_iter().filter(|it| users(it) > 0).max_by_key(|it| users(it));
        used.unwrap_or(if self.code().next().is_some() { "generic" } else { "unknown" })
    }
}

pub(crate) fn is_within(path: &str, scope: Option<&str>) -> bool {
    let rest = |scope| path.strip_prefix(scope);
    scope.is_none_or(|scope| rest(scope).is_some_and(|it| it.is_empty() || it.starts_with('/')))
}
