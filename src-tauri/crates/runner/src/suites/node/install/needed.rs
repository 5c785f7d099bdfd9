//! The packages that tests cannot do without, for when a full install fails.

use std::collections::BTreeSet;

use localdost_domain::{FileClass, Snapshot, file_name};

use super::super::{
    SETTINGS_FILE,
    imports::Imports,
    package::{below, text},
    project::Project,
    scripts,
    test_files::is_script,
};

/// Tools load these by a short name, or with no mention at all.
const LOADED_UNNAMED: [&str; 10] = [
    "babel",
    "jest",
    "vitest",
    "playwright",
    "@swc/",
    "@types/",
    "typescript",
    "tslib",
    "jsdom",
    "happy-dom",
];

pub fn packages(files: &dyn Snapshot, project: &Project) -> BTreeSet<String> {
    let paths = files.files().unwrap_or_default().into_iter().map(|it| it.path);
    let paths = paths.filter(|it| below(&project.root().folder, it).is_some());
    let (settings, others): (Vec<_>, Vec<_>) =
        paths.partition(|it| SETTINGS_FILE.is_match(file_name(it)));
    let is_manifest = |it: &String| {
        ["package", "lock", "shrinkwrap"].iter().any(|word| file_name(it).contains(word))
    };
    let settings: Vec<_> = settings.into_iter().filter(|it| !is_manifest(it)).collect();
    let mut mentions: String = settings.iter().filter_map(|it| text(files, it)).collect();
    let mut start: Vec<_> = others
        .into_iter()
        .filter(|it| is_script(it) && FileClass::of(it) == FileClass::Test)
        .collect();
    start.extend(settings);
    for package in &project.packages {
        start.extend(package.entries());
        let names = package.script_names().filter(|it| it.starts_with("test") || *it == "build");
        mentions.extend(names.flat_map(|it| scripts::steps(package, it)).map(|it| it.line() + " "));
        mentions.extend(["jest", "mocha", "babel"].map(|it| package.json[it].to_string()));
    }
    let imported = Imports::from(&start, &|path| files.unmasked(path)).packages;
    let is_needed = |name: &&str| {
        imported.contains(*name)
            || mentions.contains(name)
            || LOADED_UNNAMED.iter().any(|it| name.contains(it))
    };
    let all = project.packages.iter().flat_map(|it| it.dependencies()).map(|(name, _)| name);
    let members = project.packages.iter().filter_map(|it| it.name());
    all.filter(is_needed).chain(members).map(str::to_owned).collect()
}
