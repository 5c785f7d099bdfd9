//! Folders that hold most of a repo's code, such as a package's root. They name no feature.

use std::collections::HashMap;

use localdost_domain::{Cache, FileClass, Snapshot};

const CACHE_PREFIX: &str = "broad-folders/1/";
const LEAST_FILES: usize = 8;
const LEAST_PERCENT: usize = 60;

pub(super) fn broad_folders(snapshot: &dyn Snapshot, cache: &dyn Cache) -> Vec<String> {
    let key = format!("{CACHE_PREFIX}{}", snapshot.id()).into_bytes();
    if let Some(stored) = cache.get(std::slice::from_ref(&key)).pop().flatten() {
        return String::from_utf8_lossy(&stored).split('\0').map(str::to_owned).collect();
    }
    let Ok(mut files) = snapshot.files() else { return Vec::new() };
    files.retain(|file| FileClass::of(&file.path).is_product_code());
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for file in &files {
        for (end, _) in file.path.match_indices('/') {
            *counts.entry(&file.path[..end]).or_default() += 1;
        }
    }
    let is_package = |folder: &str| snapshot.blob_id(&format!("{folder}/__init__.py")).is_some();
    counts.retain(|folder, count| {
        *count * 100 > files.len() * LEAST_PERCENT && (*count >= LEAST_FILES || is_package(folder))
    });
    let folders: Vec<String> = counts.into_keys().map(str::to_owned).collect();
    cache.put(vec![(key, folders.join("\0").into_bytes())]);
    folders
}
