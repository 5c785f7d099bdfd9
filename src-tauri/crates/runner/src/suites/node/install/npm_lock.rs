//! Reads and trims a `package-lock.json` of version 2 or later.

use std::collections::BTreeSet;

use serde_json::Value;

use super::super::package::DEPENDENCY_FIELDS;

/// Takes out the packages at some addresses, and every mention of them. Returns their names.
pub fn remove_packages(lock: &mut Vec<u8>, is_unwanted: &dyn Fn(&str) -> bool) -> BTreeSet<String> {
    let mut json: Value = serde_json::from_slice(lock).unwrap_or_default();
    let mut removed = BTreeSet::new();
    let Some(packages) = json.get_mut("packages").and_then(Value::as_object_mut) else {
        return removed;
    };
    packages.retain(|path, package| {
        let name = path.rsplit_once("node_modules/").map(|it| it.1.to_owned());
        let name = name.filter(|_| package["resolved"].as_str().is_some_and(is_unwanted));
        name.map(|it| removed.insert(it)).is_none()
    });
    for package in packages.values_mut() {
        for field in DEPENDENCY_FIELDS {
            if let Some(Value::Object(wanted)) = package.get_mut(field) {
                // Others may ask the registry for a package of the same name.
                wanted.retain(|name, source| {
                    !(removed.contains(name) && source.as_str().is_some_and(|it| it.contains('/')))
                });
            }
        }
    }
    if !removed.is_empty() {
        *lock = json.to_string().into_bytes();
    }
    removed
}

/// Asks outright for the optional peers that are locked. The npm that wrote the lock installed
/// them, and today's would drop them.
pub fn keep_optional_peers(lock: &[u8], manifest: &mut Vec<u8>) {
    let [lock, mut own]: [Value; 2] =
        [lock, manifest].map(|it| serde_json::from_slice(it).unwrap_or_default());
    let packages = lock["packages"].as_object().into_iter().flatten();
    let peers = packages
        .filter_map(|(_, it)| it["peerDependenciesMeta"].as_object())
        .flat_map(|it| it.keys());
    for name in peers {
        let locked = &lock["packages"][format!("node_modules/{name}")];
        let is_number = locked["version"].as_str().is_some_and(|it| !it.contains([':', '/']));
        let is_asked = DEPENDENCY_FIELDS.iter().any(|field| !own[field][name].is_null());
        let has_room = matches!(own["optionalDependencies"], Value::Object(_) | Value::Null);
        if locked["peer"] == true && is_number && !is_asked && has_room {
            own["optionalDependencies"][name] = locked["version"].clone();
        }
    }
    *manifest = own.to_string().into_bytes();
}

/// Whether it holds packages that are there only as another's peer.
pub fn has_peers(lock: &[u8]) -> bool {
    let lock: Value = serde_json::from_slice(lock).unwrap_or_default();
    lock["packages"].as_object().is_some_and(|all| all.values().any(|it| it["peer"] == true))
}

/// Whether the root, or a package that it asks for, needs a peer that is not installed.
pub fn lacks_a_peer(lock: &[u8]) -> bool {
    let lock: Value = serde_json::from_slice(lock).unwrap_or_default();
    let installed = |name: &str| &lock["packages"][format!("node_modules/{name}")];
    let names = |field: &Value| {
        Vec::from_iter(field.as_object().into_iter().flat_map(|it| it.keys().cloned()))
    };
    let own = &lock["packages"][""];
    let direct = DEPENDENCY_FIELDS.iter().flat_map(|field| names(&own[field]));
    direct.map(|name| installed(&name)).chain([own]).any(|package| {
        let is_optional = |peer: &String| package["peerDependenciesMeta"][peer]["optional"] == true;
        names(&package["peerDependencies"])
            .iter()
            .any(|it| installed(it).is_null() && !is_optional(it))
    })
}
