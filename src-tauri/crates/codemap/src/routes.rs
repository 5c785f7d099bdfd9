//! Route paths: joining prefixes on, and matching URLs.

use std::collections::HashMap;

use crate::Route;

/// Bounds routers that are mounted on each other in a circle.
const MAX_MOUNTS: usize = 8;
/// Bounds prefixes that are built from each other again and again.
const MAX_PREFIX: usize = 500;

/// The upper-case HTTP method that a word names.
pub fn http_method(word: &str) -> Option<String> {
    let methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
    methods.into_iter().find(|method| method.eq_ignore_ascii_case(word)).map(str::to_owned)
}

pub fn join(prefix: &str, path: &str) -> String {
    let prefix = prefix[..prefix.floor_char_boundary(MAX_PREFIX)].trim_matches('/');
    match (prefix, path.trim_start_matches('/')) {
        ("", path) => format!("/{path}"),
        (prefix, "") => format!("/{prefix}"),
        (prefix, path) => format!("/{prefix}/{path}"),
    }
}

/// The routers of one file, by name. A router is often mounted after its routes are declared.
#[derive(Default)]
pub struct Routers {
    prefixes: HashMap<String, String>,
    /// For each mounted router: its parent, and the prefix between them.
    mounts: HashMap<String, (String, String)>,
    owners: Vec<(String, usize)>,
}

impl Routers {
    pub fn declare(&mut self, router: &str, prefix: String) {
        self.prefixes.insert(router.to_owned(), prefix);
    }

    pub fn is_declared(&self, router: &str) -> bool {
        self.prefixes.contains_key(router)
    }

    pub fn prefix(&self, router: &str) -> &str {
        self.prefixes.get(router).map_or("", String::as_str)
    }

    pub fn mount(&mut self, router: &str, parent: &str, prefix: &str) {
        if router != parent {
            let prefix = join(self.prefix(parent), prefix);
            self.mounts.insert(router.to_owned(), (parent.to_owned(), prefix));
        }
    }

    pub fn own(&mut self, router: &str, route: usize) {
        self.owners.push((router.to_owned(), route));
    }

    pub fn apply(&self, routes: &mut [Route]) {
        for (router, index) in &self.owners {
            let Some(route) = routes.get_mut(*index) else { continue };
            route.path = join(self.prefix(router), &route.path);
            let mounts = std::iter::successors(self.mounts.get(router), |(parent, _)| {
                self.mounts.get(parent)
            });
            for (_, prefix) in mounts.take(MAX_MOUNTS) {
                route.path = join(prefix, &route.path);
            }
        }
    }
}

/// The URLs that reach a route. The router may be mounted under a prefix, unless the route has
/// no fixed segment: `/:id` would then match every URL.
pub struct RoutePattern<'a>(Vec<Segment<'a>>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Segment<'a> {
    Fixed(&'a str),
    One,
    Optional,
    Rest,
}

impl<'a> RoutePattern<'a> {
    pub fn new(route_path: &'a str) -> Self {
        Self(segments(route_path).map(Segment::of).collect())
    }

    /// Each URL that matches has all of these among its [`url_segments`].
    pub fn fixed_segments(&self) -> impl Iterator<Item = &'a str> {
        let before_rest = self.0.iter().take_while(|segment| **segment != Segment::Rest);
        before_rest.filter_map(|segment| match segment {
            Segment::Fixed(text) => Some(*text),
            _ => None,
        })
    }

    pub fn matches(&self, url_path: &str) -> bool {
        let url_path = without_query(url_path);
        let mut mountable = false;
        for segment in &self.0 {
            match segment {
                Segment::Fixed(text) if !url_path.contains(text) => return false,
                Segment::Fixed(_) => mountable = true,
                _ => {}
            }
        }
        let url: Vec<&str> = segments(url_path).collect();
        let last_start = if mountable { url.len() } else { 0 };
        (0..=last_start).any(|start| self.matches_all(&url[start..]))
    }

    fn matches_all(&self, url: &[&str]) -> bool {
        let mut url = url.iter();
        for segment in &self.0 {
            match (segment, url.next()) {
                (Segment::Rest, next) => return next.is_some(),
                (Segment::Optional, _) | (Segment::One, Some(_)) => {}
                // `orders*` comes from `orders${query}`.
                (Segment::Fixed(text), Some(part)) if *text == part.trim_end_matches('*') => {}
                _ => return false,
            }
        }
        url.next().is_none()
    }
}

impl<'a> Segment<'a> {
    fn of(text: &'a str) -> Self {
        let takes_rest =
            ["[...", "[[...", "{*", "<path:"].iter().any(|start| text.starts_with(start))
                || ["...}", "..>", ":path}", ":.*}"].iter().any(|end| text.ends_with(end))
                || (text.len() > 1 && (text.starts_with('*') || text.ends_with('*')));
        match () {
            () if takes_rest => Self::Rest,
            () if text.starts_with("[[") || text.ends_with('?') => Self::Optional,
            () if text.starts_with([':', '*']) || text.contains(['{', '<', '[']) => Self::One,
            () => Self::Fixed(text),
        }
    }
}

pub fn url_segments(url: &str) -> impl Iterator<Item = &str> {
    segments(without_query(url)).map(|segment| segment.trim_end_matches('*'))
}

fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    // Go's `{$}` only marks the end of a path.
    path.split('/').filter(|segment| !matches!(*segment, "" | "{$}"))
}
