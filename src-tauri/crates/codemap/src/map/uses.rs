//! Routes, and the lines that name a URL or look for a selector.

use std::{collections::HashMap, sync::OnceLock};

use super::CodeMap;
use crate::{
    Route, SelectorKind,
    link::FileId,
    routes::{RoutePattern, url_segments},
};

/// Places in the map's lists. Each index is made at the first question that needs it.
#[derive(Default)]
pub(super) struct UseIndex {
    routes_by_file: OnceLock<HashMap<FileId, Vec<usize>>>,
    selectors: OnceLock<HashMap<(SelectorKind, String), Vec<usize>>>,
    urls_by_segment: OnceLock<HashMap<String, Vec<usize>>>,
}

impl CodeMap<'_> {
    /// Every route outside test code.
    pub fn routes(&self) -> Vec<(&str, &Route)> {
        self.linked.routes.iter().map(|placed| (self.path(placed.file), &placed.route)).collect()
    }

    /// The routes that this file declares, and those whose handler or component comes from it.
    pub fn routes_served_by(&self, path: &str) -> Vec<&Route> {
        let routes = &self.linked.routes;
        let index = self.uses.routes_by_file.get_or_init(|| {
            places_by(routes, |placed| placed.handler_files.iter().copied().chain([placed.file]))
        });
        let places = self.id(path).and_then(|file| index.get(&file));
        places.into_iter().flatten().map(|place| &routes[*place].route).collect()
    }

    /// The lines of test code that look for a selector. Text and labels match each other.
    pub fn selector_users(&self, kind: SelectorKind, value: &str) -> Vec<(&str, u32)> {
        let uses = &self.linked.selector_uses;
        let index = (self.uses.selectors)
            .get_or_init(|| places_by(uses, |(_, used)| [selector_key(used.kind, &used.value)]));
        let places = index.get(&selector_key(kind, value)).into_iter().flatten();
        self.sorted_lines(places.map(|place| (uses[*place].0, uses[*place].1.line)))
    }

    /// The lines of tests and product code that name a URL of this route.
    pub fn url_users(&self, route_path: &str) -> Vec<(&str, u32)> {
        let urls = &self.linked.urls;
        let index = (self.uses.urls_by_segment)
            .get_or_init(|| places_by(urls, |(url, _)| url_segments(url).map(str::to_owned)));
        let pattern = RoutePattern::new(route_path);
        let with_segment = |segment: &str| index.get(segment).map_or(&[][..], Vec::as_slice);
        let candidates =
            match pattern.fixed_segments().map(with_segment).min_by_key(|all| all.len()) {
                Some(places) => places.iter().map(|place| &urls[*place]).collect(),
                None => Vec::from_iter(urls),
            };
        let matching = candidates.into_iter().filter(|(url, _)| pattern.matches(url));
        self.sorted_lines(matching.flat_map(|(_, lines)| lines.iter().copied()))
    }
}

fn selector_key(kind: SelectorKind, value: &str) -> (SelectorKind, String) {
    match kind {
        SelectorKind::Text | SelectorKind::Label => (SelectorKind::Text, value.to_lowercase()),
        _ => (kind, value.to_owned()),
    }
}

fn places_by<'a, T, Keys>(
    items: &'a [T],
    keys_of: impl Fn(&'a T) -> Keys,
) -> HashMap<Keys::Item, Vec<usize>>
where
    Keys: IntoIterator<Item: Eq + std::hash::Hash>,
{
    let mut index: HashMap<_, Vec<usize>> = HashMap::new();
    for (place, item) in items.iter().enumerate() {
        for key in keys_of(item) {
            let places = index.entry(key).or_default();
            if places.last() != Some(&place) {
                places.push(place);
            }
        }
    }
    index
}
