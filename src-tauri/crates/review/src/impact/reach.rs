//! The routes and the tests that lead to a changed file.

use std::collections::BTreeSet;

use localdost_codemap::{CodeMap, Route};
use localdost_domain::FileClass;

use crate::{config::OwnedArea, edits::EditedFile, pattern::among};

/// A test this many imports away still runs the file. Only whole-app tests are further.
const TEST_DEPTH: u32 = 12;
/// Past this, a route is too far from the file to be a fair place to start.
const ROUTE_DEPTH: u32 = 3;
/// A page shows all that it imports, but a request runs only some of it.
const API_DEPTH: u32 = 2;
const MOST_ROUTES: usize = 5;
/// Requests that watch a server. No user makes them.
const FOR_OPERATORS: &str = "debug healthz readyz livez ping";

/// The routes whose handlers hold the file's edits, or else all that the file serves.
pub(super) fn own_routes<'a>(
    file: &'a EditedFile<'_>,
    map: Option<&'a CodeMap<'_>>,
) -> Vec<&'a Route> {
    let declared = &file.new.facts.routes;
    let served =
        map.map_or_else(|| declared.iter().collect(), |it| it.routes_served_by(file.path()));
    let is_edited = |route: &&Route| {
        file.product_edits().any(|edit| {
            let is_inside = (route.line..=route.end_line).contains(&file.head_line(edit));
            (is_inside
                && declared.iter().any(|own| own.line == route.line && own.path == route.path))
                || route.handler.as_deref().is_some_and(|it| file.symbol_name(edit) == Some(it))
        })
    };
    let edited: Vec<&Route> = served.iter().copied().filter(is_edited).collect();
    if edited.is_empty() { served } else { edited }
}

/// The nearest routes that use the file, pages first.
pub(super) fn routes_leading_to<'a>(file: &EditedFile<'_>, map: &'a CodeMap<'_>) -> Vec<&'a Route> {
    let mut symbols: Vec<&str> =
        file.product_edits().filter_map(|it| file.symbol_name(it)).collect();
    symbols.dedup();
    let callers: Vec<(&str, u32)> =
        symbols.iter().take(10).flat_map(|symbol| map.callers(file.path(), symbol)).collect();
    let mut found: Vec<(bool, u32, &Route)> = Vec::new();
    for (user, depth) in map.dependents(file.path(), ROUTE_DEPTH) {
        if is_example(user) && !is_example(file.path()) {
            continue;
        }
        let served = map.routes_served_by(user);
        let calls_inside = |route: &Route| {
            let lines = route.line..=route.end_line;
            callers.iter().any(|(path, line)| *path == user && lines.contains(line))
        };
        // A router imports every screen, so its other routes say nothing about this file.
        let is_router = served.len() > 2;
        let leading = served.into_iter().filter(|route| !is_router || calls_inside(route));
        // `/*` and `/list` say nothing without the prefix that another file mounts them under.
        let is_telling = |route: &Route| {
            super::names::from_route(&route.path).is_some_and(|it| !among(&it, FOR_OPERATORS))
        };
        let leading = leading.filter(|it| it.page || (depth <= API_DEPTH && is_telling(it)));
        found.extend(leading.map(|route| (!route.page, depth, route)));
    }
    found.sort_by_key(|(is_api, depth, route)| (*is_api, *depth, route.path.len()));
    found.into_iter().map(|(.., route)| route).take(MOST_ROUTES).collect()
}

/// A library's sample apps use its code, but their routes are no way into the product.
fn is_example(path: &str) -> bool {
    // In Java, `com/example` is a package and no sample.
    path.split('/').take_while(|it| *it != "src").any(|it| among(it, "example examples samples"))
}

pub(super) struct ReachingTests {
    /// Tests that import the file itself, or that the owner map names for its area.
    pub near: BTreeSet<String>,
    pub all: BTreeSet<String>,
}

pub(super) fn tests_reaching(
    file: &EditedFile<'_>,
    routes: &[&Route],
    area: Option<&OwnedArea>,
    map: &CodeMap<'_>,
) -> ReachingTests {
    let is_test = |path: &&str| FileClass::of(path) == FileClass::Test || map.has_tests(path);
    let mut near: BTreeSet<&str> = map.importers(file.path()).into_iter().collect();
    near.retain(|path| FileClass::of(path) == FileClass::Test && map.has_tests(path));
    near.extend(Some(file.path()).filter(|path| map.has_tests(path)));
    if let Some(area) = area.filter(|area| !area.specs.is_empty()) {
        near.extend(map.test_files().into_iter().filter(|path| area.specs.is_match(path)));
    }
    let by_import = map.dependents(file.path(), TEST_DEPTH).into_iter();
    let by_url = routes.iter().take(MOST_ROUTES).flat_map(|route| map.url_users(&route.path));
    let selectors = file.new.facts.selectors.iter().take(200);
    let by_selector = selectors.flat_map(|it| map.selector_users(it.kind, &it.value));
    let far = by_import.chain(by_url).chain(by_selector).map(|(path, _)| path).filter(is_test);
    ReachingTests {
        all: far.chain(near.iter().copied()).map(str::to_owned).collect(),
        near: near.into_iter().map(str::to_owned).collect(),
    }
}
