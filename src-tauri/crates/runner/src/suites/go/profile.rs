//! Turns a coverage profile into hits for the repo's files.

use std::path::Path;

use localdost_domain::decode_text;

use crate::{Coverage, Workspace, formats::coverage, suites::layout};

/// A profile names each file by its module's path. Empty when there is no sound profile.
pub(super) fn read(
    workspace: &Workspace<'_>,
    profile: &Path,
    module_path: &str,
    folder: &str,
) -> Coverage {
    let parsed = workspace.read(profile).and_then(|it| coverage::parse(&it).ok());
    let mut coverage = Coverage::new();
    for (name, mut hits) in parsed.unwrap_or_default() {
        let Some(inside) = name.strip_prefix(&format!("{module_path}/")) else { continue };
        let path = layout::join(folder, inside);
        let Some(source) = workspace.read(&path) else { continue };
        // A block spans its comments, blank lines and closing brackets too.
        for (number, line) in (1..).zip(decode_text(&source).lines().map(str::trim)) {
            if line.starts_with("//") || line.chars().all(|c| "{}(),".contains(c)) {
                hits.remove(&number);
            }
        }
        coverage.insert(path, hits);
    }
    coverage
}
