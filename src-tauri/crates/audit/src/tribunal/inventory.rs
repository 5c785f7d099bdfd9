//! `inventory.md`: the map of the scope, and where to look hardest. None of it is a finding.

use std::collections::{BTreeMap, BTreeSet};

use localdost_model::quote;
use localdost_report::{
    audit::bullets,
    escape::{code, text},
};

use crate::facts::{Facts, File, Trait};

const RISKS: [(Trait, &str); 4] = [
    (Trait::Input, "untrusted input"),
    (Trait::Money, "money"),
    (Trait::Auth, "access control"),
    (Trait::PersonalData, "personal data"),
];
const HIGH_CHURN: u32 = 20;
const MANY_MARKERS: usize = 2;
const MOST_LISTED: usize = 30;

fn reasons(file: &File) -> impl Iterator<Item = &'static str> {
    let traits = RISKS.iter().filter(|(it, _)| file.has(&[*it])).map(|(_, name)| *name);
    traits.chain((file.history.hotspot() >= HIGH_CHURN).then_some("high churn"))
}

/// A module that many depend on outranks all else.
pub(super) fn risk(file: &File) -> f64 {
    let shared = if file.is_widely_imported() { 10.0 } else { 0.0 };
    let churn = f64::from(file.history.hotspot().min(HIGH_CHURN)) / f64::from(HIGH_CHURN);
    shared + reasons(file).count() as f64 + f64::from(u8::from(is_suspect(file))) + churn / 2.0
}

/// Its markers or its history give a finding there a small upward prior.
pub(super) fn is_suspect(file: &File) -> bool {
    file.markers.len() >= MANY_MARKERS || file.history.is_high_iteration
}

fn is_boundary(file: &File) -> bool {
    file.has(&[Trait::Input]) && file.has(&[Trait::Entry, Trait::Api])
}

/// What stands before the code in a lens's prompts.
pub(super) fn context(files: &[&File]) -> String {
    let list = |heading: &str, holds: &dyn Fn(&File) -> bool| {
        let names: Vec<_> = files
            .iter()
            .filter(|it| holds(it))
            .take(MOST_LISTED)
            .map(|it| quote::name(&it.path))
            .collect();
        if names.is_empty() {
            String::new()
        } else {
            format!("- {heading}: {}\n", names.join(", "))
        }
    };
    [
        "# From the inventory\n\nThese say where to look. They are no findings.\n\n".to_owned(),
        list("Trust boundaries, where outside input comes in", &is_boundary),
        list("Many modules depend on these", &File::is_widely_imported),
        list("No test imports these directly", &|it| it.is_product() && !it.is_imported_by_tests),
        list("These look generated and little reviewed", &is_suspect),
    ]
    .concat()
}

pub(super) fn markdown(facts: &Facts) -> String {
    let mut product: Vec<&File> = facts.files.iter().filter(|it| it.is_product()).collect();
    let map: String = product.iter().map(|it| module(it)).collect();
    product.sort_by(|a, b| risk(b).total_cmp(&risk(a)));
    let section = |heading: &str, describe: &dyn Fn(&File) -> Option<String>| {
        let items =
            product.iter().filter_map(|it| Some(format!("{}: {}", code(&it.path), describe(it)?)));
        bullets(heading, items.take(MOST_LISTED))
    };
    let markers = |it: &File| {
        it.markers.iter().map(|it| it.label().to_owned()).reduce(|all, it| all + ", " + &it)
    };
    [
        "# Inventory\n\nIt ranks the scope by risk. Nothing here is a finding.\n\n".to_owned(),
        bullets("Folders by risk", folders(&product).into_iter().take(MOST_LISTED)),
        section("Trust boundaries", &|it| is_boundary(it).then(|| reasons(it).collect::<Vec<_>>().join(", "))),
        section("Critical shared dependencies", &|it| it.is_widely_imported().then(|| format!("imported by {}", it.importers.len()))),
        section("Likely god modules", &|it| it.imports_widely().then(|| format!("imports {}", it.imports.len()))),
        section("Signs of authorship by a model", &markers),
        section("High iteration", &|it| it.history.is_high_iteration.then(|| format!("{} lines, touched {} times", it.lines, it.history.touches))),
        format!("{MAP_HEADING}\n\n| Module | Exports | Imports | Imported by |\n|---|---|---|---|\n{map}"),
    ]
    .concat()
}

pub(super) const MAP_HEADING: &str = "## Structural map";

fn module(file: &File) -> String {
    let cell = |names: &[String]| match names.len().saturating_sub(12) {
        0 => text(&names.join(", ")),
        more => format!("{} and {more} more", text(&names[..12].join(", "))),
    };
    format!(
        "| {} | {} | {} | {} |\n",
        text(&file.path),
        cell(&file.exports),
        cell(&file.imports),
        cell(&file.importers)
    )
}

/// By how many kinds of risk each holds, and then by how much.
fn folders(files: &[&File]) -> Vec<String> {
    let mut folders = BTreeMap::<&str, (BTreeSet<&str>, f64)>::new();
    for file in files {
        let (kinds, sum) =
            folders.entry(file.path.rsplit_once('/').map_or(".", |it| it.0)).or_default();
        kinds.extend(reasons(file));
        *sum += risk(file);
    }
    let mut folders =
        Vec::from_iter(folders.into_iter().filter(|(_, (kinds, _))| !kinds.is_empty()));
    folders.sort_by(|(_, a), (_, b)| b.0.len().cmp(&a.0.len()).then(b.1.total_cmp(&a.1)));
    folders
        .into_iter()
        .map(|(path, (kinds, _))| format!("{}: {}", code(path), Vec::from_iter(kinds).join(", ")))
        .collect()
}
