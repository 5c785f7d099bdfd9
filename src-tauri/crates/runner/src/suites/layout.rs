//! Where a repo keeps the modules and crates that are its own.

use localdost_domain::{Snapshot, decode_text, file_name};
pub use localdost_domain::{parent, upwards};

const SET_ASIDE: &str = "node_modules vendor third_party testdata test-data test_data fixtures \
    fixture examples example samples templates generated target";

/// Whether the file lies in a folder of samples, test data or other people's code.
pub fn is_set_aside(path: &str) -> bool {
    let is_listed = |name: &str| SET_ASIDE.split_whitespace().any(|it| it == name);
    let is_hidden = |name: &str| name.starts_with(['.', '_']) && name != "__tests__";
    parent(path).split('/').any(|name| is_hidden(name) || is_listed(name))
}

pub(super) fn is_within(path: &str, folder: &str) -> bool {
    upwards(path).any(|it| it == folder)
}

/// `path` as seen from `folder`, if it lies below it.
pub fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Resolves `.` and `..`. A path that leaves the repo starts with `..`.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')).filter(|it| !matches!(*it, "" | ".")) {
        if part != ".." || parts.pop_if(|it| *it != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

pub(super) fn paths(files: &dyn Snapshot) -> Vec<String> {
    files.files().unwrap_or_default().into_iter().map(|it| it.path).collect()
}

/// Sorted. A submodule's tests are not the repo's, but the repo may depend on its packages.
pub(super) fn paths_with_submodules(files: &dyn Snapshot) -> Vec<String> {
    let mut all = paths(files);
    all.extend(files.submodule_paths());
    all.sort();
    all
}

pub(super) fn text(files: &dyn Snapshot, path: &str) -> Option<String> {
    Some(decode_text(&files.unmasked(path)?).into_owned())
}

/// The files with one of these names, each with its bytes.
pub(super) fn named(files: &dyn Snapshot, names: &[&str]) -> Vec<(String, Vec<u8>)> {
    let wanted =
        paths_with_submodules(files).into_iter().filter(|it| names.contains(&file_name(it)));
    wanted.filter_map(|path| files.unmasked(&path).map(|bytes| (path, bytes))).collect()
}

/// A key for `Lab::cached`.
pub(super) fn key<'a>(settings: &[&'a str], files: &'a [(String, Vec<u8>)]) -> Vec<&'a [u8]> {
    let files = files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
    settings.iter().map(|it| it.as_bytes()).chain(files).collect()
}
