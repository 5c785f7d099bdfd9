//! The files being linked, and arithmetic on their paths. The root folder is the empty path.

use std::{
    collections::HashMap,
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

pub use localdost_domain::parent;
use localdost_domain::{Result, Snapshot, SourceFile, extension, file_name, upwards};

use super::FileId;
use crate::FileFacts;

pub struct Tree<'a> {
    snapshot: &'a dyn Snapshot,
    files: &'a [SourceFile],
    facts: &'a [Option<FileFacts>],
    ids: HashMap<&'a str, FileId>,
    has_passing_gap: AtomicBool,
}

impl<'a> Tree<'a> {
    pub fn new(
        snapshot: &'a dyn Snapshot,
        files: &'a [SourceFile],
        facts: &'a [Option<FileFacts>],
    ) -> Self {
        let ids = files.iter().map(|file| file.path.as_str()).zip(0..).collect();
        Self { snapshot, files, facts, ids, has_passing_gap: AtomicBool::new(false) }
    }

    pub fn ids(&self) -> Range<FileId> {
        0..self.files.len() as FileId
    }

    pub fn id(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    pub fn path(&self, file: FileId) -> &'a str {
        &self.files[file as usize].path
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    pub fn facts(&self, file: FileId) -> Option<&'a FileFacts> {
        self.facts[file as usize].as_ref()
    }

    pub fn parsed(&self) -> impl Iterator<Item = (FileId, &'a FileFacts)> {
        self.ids().filter_map(|file| Some((file, self.facts(file)?)))
    }

    pub fn parsed_with(&self, ending: &str) -> impl Iterator<Item = (FileId, &'a FileFacts)> {
        self.parsed().filter(move |(file, _)| extension(self.path(*file)) == ending)
    }

    pub fn read(&self, path: &str) -> Result<String> {
        let text = self.snapshot.read(path)?;
        if text.is_none() && self.id(path).is_some() && self.snapshot.lacks(path) {
            self.has_passing_gap.store(true, Ordering::Relaxed);
        }
        Ok(text.unwrap_or_default())
    }

    pub fn has_passing_gap(&self) -> bool {
        self.has_passing_gap.load(Ordering::Relaxed)
    }

    /// The folder and text of every file with this name.
    pub fn manifests(&self, name: &str) -> Result<Vec<(&'a str, String)>> {
        let paths = self.paths().filter(|path| file_name(path) == name);
        paths.map(|path| Ok((parent(path), self.read(path)?))).collect()
    }
}

/// The folders above a path, nearest first and the root last.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    upwards(parent(path))
}

/// Follows `.` and `..`. A path that leaves the root keeps its `..`, and so names no file.
pub fn join(folder: &str, relative: &str) -> String {
    let mut path = folder.to_owned();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if !path.is_empty() && !path.ends_with("..") => path.truncate(parent(&path).len()),
            _ if path.is_empty() => path.push_str(part),
            _ => path.extend(["/", part]),
        }
    }
    path
}

/// How many leading folders two paths share: among equal names, the nearest wins.
pub fn closeness(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}
