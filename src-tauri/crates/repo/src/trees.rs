//! Which paths differ between two trees.

use git2::Oid;
use localdost_domain::Result;

use crate::objects::{Entry, Listing, Mode, Objects};

/// One changed file.
pub(crate) struct Delta {
    pub path: Vec<u8>,
    pub renamed_from: Option<Vec<u8>>,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

const MOST_ENTRIES: usize = 2_000_000;

/// The changed files, sorted by path. A folder that is the same on both sides is never opened.
pub(crate) fn changes(objects: &Objects, old: Option<Oid>, new: Oid) -> Result<Vec<Delta>> {
    let open = |id: Option<Oid>| id.map(|id| objects.tree(id)).transpose();
    let folder = |entry: Option<Entry>| entry.filter(|it| it.mode == Mode::FOLDER).map(|it| it.id);
    let file = |entry: Option<Entry>| entry.filter(|it| it.mode != Mode::FOLDER);
    let (mut deltas, mut visited) = (Vec::new(), 0);
    let mut folders = vec![(Vec::new(), old, Some(new))];
    while let Some((prefix, old, new)) = folders.pop() {
        let (old, new) = (open(old)?.unwrap_or_default(), open(new)?.unwrap_or_default());
        // A few trees that name each other can stand for billions of paths.
        visited += old.len().max(new.len());
        if visited > MOST_ENTRIES {
            let message = format!("The repo has more than {MOST_ENTRIES} files and folders.");
            return Err(crate::errors::bad_input(
                message,
                "Review a patch of the change, with --diff.",
            ).window_hint("The window cannot review a repo of this size. A terminal can review a patch of it."));
        }
        for Delta { path: name, old, new, .. } in differences(&old, &new) {
            let path = [prefix.as_slice(), &name].concat();
            if folder(old).or(folder(new)).is_some() {
                folders.push(([path.as_slice(), b"/"].concat(), folder(old), folder(new)));
            }
            if file(old).or(file(new)).is_some() {
                deltas.push(Delta { path, renamed_from: None, old: file(old), new: file(new) });
            }
        }
    }
    deltas.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(deltas)
}

/// Every file under a tree, by its whole path.
pub(crate) fn flatten(objects: &Objects, root: Oid) -> Result<Listing> {
    let added = changes(objects, None, root)?;
    Ok(added.into_iter().filter_map(|delta| Some((delta.path, delta.new?))).collect())
}

/// The entries that differ, sorted by path.
pub(crate) fn differences(old: &Listing, new: &Listing) -> Vec<Delta> {
    let changed = old.iter().map(|(path, entry)| (path, Some(*entry), new.get(path).copied()));
    let added = new.iter().filter(|(path, _)| !old.contains_key(*path));
    let mut deltas: Vec<Delta> = changed
        .chain(added.map(|(path, entry)| (path, None, Some(*entry))))
        .filter(|(_, old, new)| old != new)
        .map(|(path, old, new)| Delta { path: path.clone(), renamed_from: None, old, new })
        .collect();
    deltas.sort_by(|a, b| a.path.cmp(&b.path));
    deltas
}
