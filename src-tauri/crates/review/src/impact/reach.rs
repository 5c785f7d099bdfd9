//! The routes and the tests that lead to a changed file.

use std::collections::{BTreeSet, HashMap, HashSet};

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

/// Behind an index file, every test and every page depends on every module. To list them all for
/// each changed file would grow with the square of the repo.
const MOST_NEARBY_TESTS: usize = 50;
const MOST_NEARBY_SERVERS: usize = 20;

/// The nearest files that import a changed one, directly or not, each with its depth.
#[derive(Default)]
pub(super) struct Nearby<'a> {
    tests: Vec<(&'a str, u32)>,
    /// They serve routes.
    servers: Vec<(&'a str, u32)>,
    /// This holds for a test at any place in the order.
    pub has_edited_test: bool,
}

impl<'a> Nearby<'a> {
    /// One for each file.
    pub fn of_each(
        files: &[EditedFile<'_>],
        edited_tests: &HashSet<&str>,
        map: Option<&'a CodeMap<'_>>,
    ) -> Vec<Self> {
        let mut all: Vec<Self> = files.iter().map(|_| Self::default()).collect();
        let Some(map) = map else { return all };
        let edited =
            files.iter().zip(&mut all).filter(|(file, _)| file.product_edits().next().is_some());
        let (paths, slots): (Vec<&str>, Vec<&mut Self>) =
            edited.map(|(file, slot)| (file.path(), slot)).unzip();

        let tests = map
            .nearest_dependents(&paths, TEST_DEPTH, MOST_NEARBY_TESTS, |path| is_test(path, map));
        let edited =
            map.nearest_dependents(&paths, TEST_DEPTH, 1, |path| edited_tests.contains(path));
        let pages = map.nearest_dependents(&paths, ROUTE_DEPTH, MOST_NEARBY_SERVERS, |path| {
            serves_page(path, map)
        });
        let apis = map.nearest_dependents(&paths, API_DEPTH, MOST_NEARBY_SERVERS, |path| {
            !map.routes_served_by(path).is_empty() && !serves_page(path, map)
        });
        for (place, (slot, tests)) in slots.into_iter().zip(tests).enumerate() {
            *slot = Self {
                tests,
                servers: [pages[place].as_slice(), &apis[place]].concat(),
                has_edited_test: !edited[place].is_empty(),
            };
        }
        all
    }
}

fn is_test(path: &str, map: &CodeMap<'_>) -> bool {
    map.has_tests(path) || FileClass::of(path) == FileClass::Test
}

fn serves_page(path: &str, map: &CodeMap<'_>) -> bool {
    map.routes_served_by(path).iter().any(|route| route.page)
}

/// The routes whose handlers hold the file's edits, or else all that the file serves.
pub(super) fn own_routes<'a>(
    file: &'a EditedFile<'_>,
    map: Option<&'a CodeMap<'_>>,
) -> Vec<&'a Route> {
    let declared = &file.new.facts.routes;
    let served =
        map.map_or_else(|| declared.iter().collect(), |it| it.routes_served_by(file.path()));
    if served.is_empty() {
        return served;
    }
    let lines: BTreeSet<u32> = file.product_edits().map(|edit| file.head_line(edit)).collect();
    let symbols: HashSet<&str> =
        file.product_edits().filter_map(|edit| file.symbol_name(edit)).collect();
    let own: HashSet<(u32, &str)> =
        declared.iter().map(|route| (route.line, &*route.path)).collect();
    let is_edited = |route: &&Route| {
        let is_inside =
            lines.range(route.line..).next().is_some_and(|line| *line <= route.end_line);
        (is_inside && own.contains(&(route.line, &*route.path)))
            || route.handler.as_deref().is_some_and(|handler| symbols.contains(handler))
    };
    let edited: Vec<&Route> = served.iter().copied().filter(is_edited).collect();
    if edited.is_empty() { served } else { edited }
}

/// The nearest routes that use the file, pages first.
pub(super) fn routes_leading_to<'a>(
    file: &EditedFile<'_>,
    nearby: &Nearby<'a>,
    map: &'a CodeMap<'_>,
) -> Vec<&'a Route> {
    let mut symbols: Vec<&str> =
        file.product_edits().filter_map(|it| file.symbol_name(it)).collect();
    symbols.dedup();
    if nearby.servers.is_empty() {
        return Vec::new();
    }
    let callers: BTreeSet<(&str, u32)> =
        symbols.iter().take(10).flat_map(|symbol| map.callers(file.path(), symbol)).collect();
    let mut found: Vec<(bool, u32, &Route)> = Vec::new();
    for (user, depth) in with_callers(&nearby.servers, &callers) {
        if is_example(user) && !is_example(file.path()) {
            continue;
        }
        let served = map.routes_served_by(user);
        let calls_inside = |route: &Route| {
            callers
                .range((user, route.line)..=(user, route.end_line.max(route.line)))
                .next()
                .is_some()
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

/// A file that calls the edited code comes first, and counts even where many others are as near.
fn with_callers<'a>(
    servers: &[(&'a str, u32)],
    callers: &BTreeSet<(&'a str, u32)>,
) -> Vec<(&'a str, u32)> {
    let depths: HashMap<&str, u32> = servers.iter().copied().collect();
    let depth_of = |path| depths.get(path).copied().unwrap_or(API_DEPTH);
    let calling = callers.iter().map(|(path, _)| (*path, depth_of(path)));
    let mut seen = HashSet::new();
    calling.chain(servers.iter().copied()).filter(|(path, _)| seen.insert(*path)).collect()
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
    nearby: &Nearby<'_>,
    routes: &[&Route],
    area: Option<&OwnedArea>,
    map: &CodeMap<'_>,
) -> ReachingTests {
    let mut near: BTreeSet<&str> = map.importers(file.path()).into_iter().collect();
    near.retain(|path| FileClass::of(path) == FileClass::Test && map.has_tests(path));
    near.extend(Some(file.path()).filter(|path| map.has_tests(path)));
    if let Some(area) = area.filter(|area| !area.specs.is_empty()) {
        near.extend(map.test_files().into_iter().filter(|path| area.specs.is_match(path)));
    }
    let by_url = routes.iter().take(MOST_ROUTES).flat_map(|route| map.url_users(&route.path));
    let selectors = file.new.facts.selectors.iter().take(200);
    let by_selector = selectors.flat_map(|it| map.selector_users(it.kind, &it.value));
    let visitors = by_url.chain(by_selector).filter(|(path, _)| is_test(path, map));
    let far = nearby.tests.iter().copied().chain(visitors).map(|(path, _)| path);
    ReachingTests {
        all: far.chain(near.iter().copied()).map(str::to_owned).collect(),
        near: near.into_iter().map(str::to_owned).collect(),
    }
}
