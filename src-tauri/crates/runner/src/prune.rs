//! Clears out installed packages that no run has used for long.

use std::{fs, io, path::Path, time::SystemTime};

use crate::scratch::Scratch;

/// Does nothing while tests run, as they may read any entry.
pub fn prune_dependencies(data_dir: &Path, unused_since: SystemTime) -> io::Result<()> {
    let is_old = |path: &Path| {
        fs::symlink_metadata(path).and_then(|it| it.modified()).is_ok_and(|at| at < unused_since)
    };
    let inside =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    // A package manager's own cache is one whole, and each of our entries is one by itself.
    let units = inside(&data_dir.join("dependencies")).flat_map(|kind| {
        match kind.to_string_lossy().ends_with("-downloads") {
            true => vec![kind],
            false => inside(&kind).collect(),
        }
    });
    let old: Vec<_> = units.filter(|it| is_old(it)).collect();
    if old.is_empty() {
        return Ok(());
    }
    let bin = Scratch::new(&data_dir.join("scratch"))?;
    // Moved first, so that no run ever finds half of one.
    for (number, path) in old.iter().enumerate() {
        if inside(&data_dir.join("scratch")).count() == 1 && is_old(path) {
            fs::rename(path, bin.path().join(number.to_string()))?;
        }
    }
    Ok(())
}
