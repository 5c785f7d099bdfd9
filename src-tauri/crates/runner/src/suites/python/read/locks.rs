//! The versions that a lock file pins. Its download addresses are never used.

use std::collections::BTreeMap;

use localdost_domain::Snapshot;
use serde_json::Value;

use super::{
    super::{join, text, upwards},
    Requirement, entries, items, parse_toml,
};

pub const LOCKS: [&str; 5] = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock"];

/// From the nearest lock file at or above `folder`.
pub fn pins(files: &dyn Snapshot, folder: &str) -> Vec<Requirement> {
    let mut paths = upwards(folder).flat_map(|folder| LOCKS.map(|name| join(folder, name)));
    let Some(path) = paths.find(|it| files.blob_id(it).is_some()) else { return Vec::new() };
    let content = text(files, &path);
    let lock: Value = serde_json::from_str(&content).unwrap_or_else(|_| parse_toml(&content));
    let listed = items(&lock["package"]).chain(items(&lock["packages"]));
    let listed = listed.filter_map(|it| Some((it["name"].as_str()?, it)));
    let keyed = entries(&lock["default"]).chain(entries(&lock["develop"]));
    let mut by_name: BTreeMap<String, Vec<Requirement>> = BTreeMap::new();
    for (name, package) in listed.chain(keyed.map(|(name, it)| (name.as_str(), it))) {
        let source = &package["source"];
        let is_local = ["editable", "virtual", "directory"].iter().any(|it| !source[it].is_null());
        let Some(version) = package["version"].as_str().filter(|_| !is_local) else { continue };
        // uv locks one version for each range of Pythons or platforms.
        let markers = super::strings(&package["resolution-markers"]);
        let markers: Vec<_> = markers.iter().map(|it| format!("({it})")).collect();
        let pin = format!("{name}=={}", version.trim_start_matches('='));
        let pin = if markers.is_empty() { pin } else { format!("{pin}; {}", markers.join(" or ")) };
        if let Some(pin) = Requirement::parse(&pin) {
            by_name.entry(pin.name.clone()).or_default().push(pin);
        }
    }
    let is_decided = |pins: &Vec<Requirement>| {
        pins.iter().all(|it| *it == pins[0]) || pins.iter().all(|it| !it.marker.is_empty())
    };
    by_name.into_values().filter(is_decided).flatten().collect()
}
