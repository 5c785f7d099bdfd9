//! Which part of the product each changed file belongs to, and what leads to it.

mod layout;
pub(crate) mod names;
mod placement;
mod reach;

use std::collections::{BTreeSet, HashSet};

use localdost_codemap::{CodeMap, Route, is_mapped};
use localdost_domain::{AreaSource, Cache, FileClass, Scope, words};
use rayon::prelude::*;

pub(crate) use placement::Placement;
use placement::Placer;
use reach::Nearby;

use crate::{config::RepoConfig, edits::EditedFile};

const MOST_AREAS_IN_REGRESSION_SCOPE: usize = 12;
const MOST_UNMAPPED_NAMED: usize = 5;

pub(crate) struct Impact {
    /// One for each changed file, in the change's order.
    pub files: Vec<FileImpact>,
    pub regression_scope: Vec<String>,
}

pub(crate) struct FileImpact {
    pub area: Placement,
    pub flows: Vec<String>,
    /// The nearest first.
    pub routes: Vec<Route>,
    pub owners: Vec<String>,
    /// Tests that import the file itself, or that the owner map names for its area.
    pub near_tests: BTreeSet<String>,
    /// The tests that reach the file: of those that do by imports, only the nearest. `None` when
    /// that cannot be known.
    pub tests: Option<BTreeSet<String>>,
    /// Whether the change edits any test that reaches the file.
    pub has_edited_test: bool,
}

pub(crate) fn map_impact(
    scope: &Scope,
    files: &[EditedFile<'_>],
    config: &RepoConfig,
    map: Option<&CodeMap<'_>>,
    cache: &dyn Cache,
) -> Impact {
    let broad_folders = scope.head.as_deref().map(|head| layout::broad_folders(head, cache));
    let placer = Placer {
        config,
        map,
        broad_folders: broad_folders.unwrap_or_default(),
        repo_name: &scope.change.subject.repo_name,
    };
    let edited_tests = edited_tests(files);
    let nearby = Nearby::of_each(files, &edited_tests, map);
    let impact_of = |(file, nearby)| impact_of(file, nearby, &edited_tests, &placer);
    let mut impacts: Vec<FileImpact> = files.par_iter().zip(&nearby).map(impact_of).collect();
    unify_names(&mut impacts);
    let regression_scope = regression_scope(files, &impacts, &placer);
    Impact { files: impacts, regression_scope }
}

/// The files in which the change edits test code.
pub(crate) fn edited_tests<'a>(files: &[EditedFile<'a>]) -> HashSet<&'a str> {
    let edited = files.iter().filter(|file| file.test_edits().next().is_some());
    edited.map(EditedFile::path).collect()
}

fn impact_of(
    file: &EditedFile<'_>,
    nearby: &Nearby<'_>,
    edited_tests: &HashSet<&str>,
    placer: &Placer<'_>,
) -> FileImpact {
    let is_edited = file.product_edits().next().is_some();
    let map = placer.map.filter(|_| is_edited && !file.is_deleted());
    let mut routes = if is_edited { reach::own_routes(file, map) } else { Vec::new() };
    let area = placer.place(file.path(), file.class, &routes);
    if let (true, Some(map)) = (routes.is_empty(), map) {
        routes = reach::routes_leading_to(file, nearby, map);
    }
    let owned = placer.config.owner_map.area_of(file.path());
    let tests = map.map(|map| reach::tests_reaching(file, nearby, &routes, owned, map));
    let (near_tests, tests) = tests.map(|tests| (tests.near, tests.all)).unzip();
    let ownership = placer.config.codeowners.as_ref().and_then(|it| it.of(file.path()));
    FileImpact {
        area,
        flows: owned.map(|area| area.flows.clone()).unwrap_or_default(),
        routes: routes.into_iter().cloned().collect(),
        owners: ownership.map(|ownership| ownership.owners).unwrap_or_default(),
        near_tests: near_tests.unwrap_or_default(),
        has_edited_test: nearby.has_edited_test
            || tests.iter().flatten().any(|test| edited_tests.contains(test.as_str())),
        tests: tests.filter(|tests| is_mapped(file.path()) || !tests.is_empty()),
    }
}

/// `Order` from a file's name and `Orders` from a route are one area, named by the stronger source.
fn unify_names(impacts: &mut [FileImpact]) {
    let key = |area: &Placement| area.name.to_lowercase().trim_end_matches('s').to_owned();
    let mut areas: Vec<Placement> = impacts.iter().map(|impact| impact.area.clone()).collect();
    areas.sort_by(|a, b| (key(a), a.source, &a.name).cmp(&(key(b), b.source, &b.name)));
    areas.dedup_by_key(|area| key(area));
    for impact in impacts.iter_mut().filter(|impact| impact.area.source != AreaSource::OwnerMap) {
        if let Ok(index) = areas.binary_search_by_key(&key(&impact.area), key) {
            impact.area = areas[index].clone();
        }
    }
}

/// Areas that the change leaves alone, but whose code imports what it edits.
fn regression_scope(
    files: &[EditedFile<'_>],
    impacts: &[FileImpact],
    placer: &Placer<'_>,
) -> Vec<String> {
    let Some(map) = placer.map else { return Vec::new() };
    let edited = files.iter().filter(|file| file.product_edits().next().is_some());
    let users: BTreeSet<&str> = edited.flat_map(|file| map.importers(file.path())).collect();
    let users = users.into_iter().filter(|path| FileClass::of(path).is_product_code());
    let changed_areas: HashSet<&String> = impacts.iter().map(|impact| &impact.area.name).collect();
    let names: BTreeSet<String> =
        (users.take(200).map(|path| placer.place(path, FileClass::of(path), &[])))
            .filter(|area| area.source != AreaSource::PathGroup)
            .map(|area| area.name)
            .filter(|name| !changed_areas.contains(name))
            .collect();
    names.into_iter().take(MOST_AREAS_IN_REGRESSION_SCOPE).collect()
}

/// Says which changed files the map could not read. Unchanged ones would repeat in every review.
pub(crate) fn unmapped_note(files: &[EditedFile<'_>], map: Option<&CodeMap<'_>>) -> Option<String> {
    let skipped: BTreeSet<&str> = map?.skipped().into_iter().collect();
    let edited = files.iter().filter(|file| !file.edits.is_empty()).map(EditedFile::path);
    let mut paths = edited.filter(|path| skipped.contains(path));
    let mut named: Vec<String> = paths.by_ref().take(MOST_UNMAPPED_NAMED).map(Into::into).collect();
    named.extend(Some(paths.count()).filter(|more| *more > 0).map(|more| format!("{more} more")));
    (!named.is_empty()).then(|| {
        format!(
            "The code map skipped {} as minified, too large or too hard to parse. Routes and \
             tests there are unknown.",
            words::list(&named)
        )
    })
}

/// `/cart` for a page, `POST /api/orders` for an API.
pub(crate) fn route_label(route: &Route) -> String {
    match &route.method {
        Some(method) if !route.page => format!("{method} {}", route.path),
        _ => route.path.clone(),
    }
}
