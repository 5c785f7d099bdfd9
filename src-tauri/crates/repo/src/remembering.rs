//! Has the secrets of a repo remembered before anything quotes it.
//!
//! The cache keeps which files have none, and never a value. So a repeat review reads only the few
//! files that hold a secret.

use std::path::Path;

use localdost_domain::{
    Cache, FileChange, FileClass, Result, Scope, Side, Snapshot, SourceFile, steady_id,
};
use localdost_secrets::{remember_file, remember_text};
use rayon::prelude::*;

use crate::env_files;

/// Part of every key. Raise it when the rules find more.
const KEY_PREFIX: &str = "secrets/2/";

#[derive(Clone, Copy, PartialEq)]
enum Scanned {
    KnownClean,
    Clean,
    HasSecrets,
    Unread,
}

/// Those of the head, of each side of the changed files, of the description and of the env files
/// beside the change.
pub fn remember_secrets_of_change(scope: &Scope, cache: &dyn Cache) -> Result<()> {
    let (subject, changed) = (&scope.change.subject, &scope.change.files);
    remember_text(&subject.title);
    remember_text(&subject.description);
    if let Some(clone) = &subject.repo_path {
        env_files::remember(Path::new(clone), changed.iter().map(|file| file.stat.path.as_str()));
    }
    let (Some(base), Some(head)) = (scope.base.as_deref(), scope.head.as_deref()) else {
        changed.iter().for_each(remember_hunks);
        return Ok(());
    };
    let old_paths = changed.iter().map(|file| file.stat.base_path());
    scan(base, &listed(base, old_paths), cache);
    let new_paths = changed.iter().map(|file| file.stat.path.as_str());
    scan(head, &listed(head, new_paths.filter(|path| is_bulk(path))), cache);
    remember_secrets(head, cache)
}

pub fn remember_secrets(snapshot: &dyn Snapshot, cache: &dyn Cache) -> Result<()> {
    let key = format!("{KEY_PREFIX}snapshot/{}", snapshot.id()).into_bytes();
    let kept = cache.get(std::slice::from_ref(&key)).pop().flatten();
    if let Some(paths) = kept.and_then(|bytes| String::from_utf8(bytes).ok()) {
        let paths: Vec<&str> = paths.split_terminator('\0').collect();
        paths.into_par_iter().for_each(|path| _ = scan_file(snapshot, path));
        return Ok(());
    }
    let mut files = snapshot.files()?;
    files.retain(|file| !is_bulk(&file.path));
    let results = scan(snapshot, &files, cache);
    if !results.contains(&Scanned::Unread) {
        let mut paths = String::new();
        for (file, result) in files.iter().zip(results) {
            if result == Scanned::HasSecrets {
                paths.extend([&file.path, "\0"]);
            }
        }
        cache.put(vec![(key, paths.into_bytes())]);
    }
    Ok(())
}

/// Large, and written by no person. Such a file is read only when a change touches it.
fn is_bulk(path: &str) -> bool {
    matches!(FileClass::of(path), FileClass::Asset | FileClass::Generated | FileClass::Lock)
}

fn listed<'a>(snapshot: &dyn Snapshot, paths: impl Iterator<Item = &'a str>) -> Vec<SourceFile> {
    let file = |path: &str| Some(SourceFile { blob: snapshot.blob_id(path)?, path: path.into() });
    paths.filter_map(file).collect()
}

/// One result for each file.
fn scan(snapshot: &dyn Snapshot, files: &[SourceFile], cache: &dyn Cache) -> Vec<Scanned> {
    if files.is_empty() {
        return Vec::new();
    }
    let keys: Vec<Vec<u8>> = files.iter().map(key_of).collect();
    let results: Vec<Scanned> = (files.par_iter().zip(cache.get(&keys)))
        .map(|(file, kept)| match kept {
            Some(_) => Scanned::KnownClean,
            None => scan_file(snapshot, &file.path),
        })
        .collect();
    let clean = keys.into_iter().zip(&results).filter(|(_, result)| **result == Scanned::Clean);
    cache.put(clean.map(|(key, _)| (key, Vec::new())).collect());
    results
}

/// The path counts too, as it gives the file's format and may itself hold a token.
fn key_of(file: &SourceFile) -> Vec<u8> {
    [KEY_PREFIX.as_bytes(), &file.blob, steady_id("", &[&file.path]).as_bytes()].concat()
}

fn scan_file(snapshot: &dyn Snapshot, path: &str) -> Scanned {
    let text = match snapshot.read(path) {
        Ok(Some(text)) => text,
        Ok(None) if !snapshot.lacks(path) => String::new(),
        _ => return Scanned::Unread,
    };
    if remember_file(path, &text) { Scanned::HasSecrets } else { Scanned::Clean }
}

/// A saved patch has only these lines of a file.
fn remember_hunks(file: &FileChange) {
    for (side, path) in [(Side::Old, file.stat.base_path()), (Side::New, &file.stat.path)] {
        let lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
        let own_lines = lines.filter(|line| line.number(side).is_some());
        let text: String = own_lines.flat_map(|line| [&line.text, "\n"]).collect();
        remember_file(path, &text);
    }
}
