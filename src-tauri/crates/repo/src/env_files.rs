//! The env files in a clone's folder. Git ignores them, so no commit has their values until
//! someone pastes one into the code.

use std::{collections::BTreeSet, fs, path::Path};

use localdost_secrets::remember_file;

use crate::{decode, disk};

const LARGEST_FILE: u64 = 256 * 1024;

/// Reads those at the top of the clone, and in each folder that leads to one of `paths`.
/// A file that cannot be read is skipped, as a review needs nothing else from it.
pub(crate) fn remember<'a>(clone: &Path, paths: impl IntoIterator<Item = &'a str>) {
    let mut folders = BTreeSet::from([Path::new("")]);
    let paths = paths.into_iter().filter(|path| disk::stays_inside(path.as_bytes()));
    folders.extend(paths.flat_map(|path| Path::new(path).ancestors().skip(1)));
    for folder in folders {
        let Ok(entries) = fs::read_dir(clone.join(folder)) else { continue };
        for entry in entries.flatten() {
            if is_env_file(&entry.file_name().to_string_lossy())
                && let Some(bytes) = disk::read_regular(&entry.path(), LARGEST_FILE)
                && let Some(text) = decode(&bytes)
            {
                remember_file(".env", &text);
            }
        }
    }
}

fn is_env_file(name: &str) -> bool {
    name == ".envrc" || name.starts_with(".env.") || name.ends_with(".env")
}
