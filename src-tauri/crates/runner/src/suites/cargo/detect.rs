//! Finds the workspaces, and the files that hold tests.

use std::{collections::BTreeMap, sync::LazyLock};

use globset::GlobBuilder;
use localdost_domain::{Snapshot, file_name};
use regex::bytes::Regex;
use serde::Deserialize;

use super::Crates;
use crate::{Suite, suites::layout};

#[derive(Default, Deserialize)]
struct Manifest {
    workspace: Option<Members>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Members {
    members: Vec<String>,
    exclude: Vec<String>,
}

pub(in crate::suites) fn detect(files: &dyn Snapshot, paths: &[String]) -> Vec<Box<dyn Suite>> {
    let read = |path: &str| toml::from_str(&layout::text(files, path)?).ok();
    let manifests = paths.iter().filter(|it| file_name(it) == "Cargo.toml");
    let manifests: BTreeMap<&str, Manifest> =
        manifests.map(|it| (layout::parent(it), read(it).unwrap_or_default())).collect();
    let roots: BTreeMap<&str, &str> =
        manifests.keys().filter_map(|it| Some((*it, root_of(it, &manifests)?))).collect();
    let mut tests: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for path in paths.iter().filter(|it| it.ends_with(".rs")) {
        if let Some(package) = layout::upwards(path).find(|it| manifests.contains_key(it))
            && let Some(root) = roots.get(package)
            && holds_tests(files, path, path[package.len()..].trim_start_matches('/'))
        {
            tests.entry(root).or_default().push(path.clone());
        }
    }
    let suite = |(root, test_files): (&str, _)| -> Box<dyn Suite> {
        let members = roots.iter().filter(|it| *it.1 == root).map(|it| it.0.to_string()).collect();
        Box::new(Crates { folder: root.to_owned(), members, test_files })
    };
    tests.into_iter().map(suite).collect()
}

/// `None` for a package that is only a sample or test data.
fn root_of<'a>(package: &'a str, manifests: &BTreeMap<&str, Manifest>) -> Option<&'a str> {
    let is_set_aside = |folder: &str| layout::is_set_aside(&format!("{folder}/"));
    let workspace = layout::upwards(package).find_map(|root| {
        let listed = manifests.get(root)?.workspace.as_ref()?;
        let is_excluded = |it: &String| layout::is_within(package, &layout::join(root, it));
        (!listed.exclude.iter().any(is_excluded)).then_some((root, listed))
    });
    let (root, members) = workspace.map_or((package, &[][..]), |(root, it)| (root, &it.members));
    let is_member = root != package
        && members.iter().any(|it| {
            let glob = GlobBuilder::new(&layout::join(root, it)).literal_separator(true).build();
            glob.is_ok_and(|it| it.compile_matcher().is_match(package))
        });
    let lies_in_tests = layout::upwards(package).skip(1).any(|it| {
        manifests.contains_key(it) && layout::is_within(package, &layout::join(it, "tests"))
    });
    (!is_set_aside(root) && (is_member || !(is_set_aside(package) || lies_in_tests)))
        .then_some(root)
}

/// Unit tests and doc tests lie among the product's code, so only a file's text tells.
fn holds_tests(files: &dyn Snapshot, path: &str, in_package: &str) -> bool {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)#\[(\w+::)*(rs)?test(_case)?\b|//[/!] *```").expect("a valid pattern")
    });
    match in_package.split('/').collect::<Vec<_>>()[..] {
        ["tests", _] | ["tests", _, "main.rs"] => true,
        ["benches" | "examples", ..] => false,
        [first, ..] if first != "src" && layout::is_set_aside(in_package) => false,
        _ => files.unmasked(path).is_some_and(|it| MARK.is_match(&it)),
    }
}
