//! Compares the user's Node.js with the one that a repo asks for.

use localdost_domain::Snapshot;

use super::package::{Package, join, text};
use crate::Machine;

/// A sentence if it is too old, since tests may then fail on both sides for that alone.
pub fn note(machine: &Machine, files: &dyn Snapshot, root: &Package) -> Option<String> {
    let pinned = [".nvmrc", ".node-version"].map(|it| text(files, &join(&root.folder, it)));
    let least = root.json["engines"]["node"].as_str().map(str::to_owned);
    let wanted = pinned.into_iter().chain([least]).flatten().find_map(|it| major(&it))?;
    let own = major(&machine.ask(&machine.tool("node").ok()?.program, &["--version"])?)?;
    (own < wanted)
        .then(|| format!("The repo asks for Node.js {wanted}, but the tests ran on {own}."))
}

fn major(version: &str) -> Option<u32> {
    let digits = version.trim_start_matches(['v', '>', '=', '^', '~', ' ']);
    digits.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
