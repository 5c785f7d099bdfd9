//! An address is gone or new. Bookmarks, links and other programs still use the old one.

use std::{cell::LazyCell, collections::HashSet};

use localdost_codemap::{Route, is_mapped};
use localdost_domain::{Citation, FileClass, Kind, Severity, Side};

use crate::{
    edits::{EditedFile, other},
    impact::route_label,
    lead::{Context, FollowUp, Guess, Lead, Trial, places},
    pattern::Pattern,
};

const SOURCE: &str = "signal:changed_route";

/// For languages outside the code map: Laravel, Rails, Sinatra, ASP.NET and Ktor.
static ROUTE_LINE: Pattern = Pattern::new(
    r#"(?:Route::|^\s*|\.Map|\[Http)((?i:get|post|put|patch|delete))[ (]\s*["']([\w/{:][^"' ]*)["']"#,
);

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let files = context.files.iter().filter(|file| file.class.is_product_code());
    let on = |side| -> Vec<(&EditedFile<'_>, Route)> {
        files
            .clone()
            .flat_map(|file| routes(file, side).into_iter().map(move |it| (file, it)))
            .collect()
    };
    let (old, new) = (on(Side::Old), on(Side::New));
    let keys = |all: &[(_, Route)]| all.iter().map(|(_, it)| key(it)).collect::<HashSet<_>>();
    let (old_keys, new_keys) = (keys(&old), keys(&new));
    let gone = old.iter().filter(|(_, route)| !new_keys.contains(&key(route)));
    let added = new.iter().filter(|(_, route)| !old_keys.contains(&key(route)));
    let added = added.filter_map(|(file, route)| {
        let detail = format!("The change adds the address {}.", route_label(route));
        Some(Lead::new(SOURCE, Kind::RouteChanged, cite(file, route, Side::New)?, detail))
    });
    let served_paths: LazyCell<HashSet<Vec<String>>, _> = LazyCell::new(|| {
        let served = context.map.into_iter().flat_map(|map| map.routes());
        served.map(|(_, route)| key(route).1).collect()
    });
    let removed = gone.filter_map(|(file, route)| removed(context, file, route, &served_paths));
    removed.chain(added).collect()
}

fn routes(file: &EditedFile<'_>, side: Side) -> Vec<Route> {
    if is_mapped(file.path()) {
        return file.version(side).facts.routes.clone();
    }
    let lines = file.version(side).all_lines().filter(|line| line.code.contains(['"', '\'']));
    let route = |line: crate::edits::Line<'_>| {
        let [method, path] = ROUTE_LINE.captures(line.uncommented).pop()?.try_into().ok()?;
        Some(Route {
            method: Some(str::to_uppercase(method)),
            path: format!("/{}", str::trim_start_matches(path, '/')),
            page: false,
            handler: None,
            line: line.number,
            end_line: line.number,
        })
    };
    lines.filter_map(route).collect()
}

/// A parameter's name is not part of the address.
fn key(route: &Route) -> (Option<String>, Vec<String>) {
    let segments = route.path.split('/').filter(|segment| !segment.is_empty());
    let segment = |it: &str| if it.starts_with([':', '{', '<', '[']) { "*" } else { it }.to_owned();
    (route.method.clone(), segments.map(segment).collect())
}

/// The changed line that declares the route, or else the nearest one above: a shared prefix.
fn cite(file: &EditedFile<'_>, route: &Route, side: Side) -> Option<Vec<Citation>> {
    let own = file.code_edits_on(side, route.line..=route.line + 1).next();
    let edit = own.or_else(|| file.code_edits_on(side, 0..=route.line).next_back());
    match edit.or_else(|| file.code_edits_on(other(side), 0..=u32::MAX).next()) {
        Some(edit) => Some(file.cite_pair(edit)),
        // A page whose address is its file's name changes with a bare rename.
        None => (file.change.stat.old_path.is_some() || file.is_deleted())
            .then(|| vec![Citation { path: file.path().to_owned(), line: 1, side }]),
    }
}

fn removed(
    context: &Context<'_>,
    file: &EditedFile<'_>,
    route: &Route,
    served_paths: &HashSet<Vec<String>>,
) -> Option<Lead> {
    let label = route_label(route);
    let (tests, callers): (Vec<_>, Vec<_>) = (context.map.iter())
        .filter(|_| !served_paths.contains(&key(route).1))
        .flat_map(|map| map.url_users(&route.path))
        .partition(|(path, _)| FileClass::of(path) == FileClass::Test);
    let mut detail = format!("{} no longer declares {label}.", file.path());
    if !callers.is_empty() {
        detail += &format!(" It is still used at {}.", places(&callers));
    }
    let trial = Trial {
        start_at: route.page.then(|| format!("the {} page", route.path)),
        test_data: (!route.page).then(|| label.clone()),
        ..Trial::new(
            "Try the old address",
            &["Open or call the old address.", "Use each link and button that led to it."],
            "Each one still works, or leads to the new address.",
        )
    };
    let guess = Guess {
        on_purpose: route.path.len() > 1 && context.description.contains(&route.path),
        ..Guess::new(
            &format!("The address {label} is gone"),
            "Bookmarks, links and apps that use the old address could get an error.",
            if callers.is_empty() { 0.7 } else { 0.85 },
            FollowUp::Try(trial),
        )
    };
    Some(Lead {
        stale_tests: tests.into_iter().map(|(path, line)| (path.to_owned(), line)).collect(),
        ..Lead::new(SOURCE, Kind::RouteChanged, cite(file, route, Side::Old)?, detail)
            .guessing(guess.rated(Severity::High))
    })
}
