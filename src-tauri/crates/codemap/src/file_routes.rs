//! Routes that a file's place declares: Next.js, Nuxt and SvelteKit.

use localdost_domain::{Snapshot, extension};

use crate::{FileFacts, Route, languages::Dialect, routes::http_method};

const FRAMEWORKS: [&str; 4] = ["\"next\"", "\"nuxt\"", "\"@sveltejs/kit\"", "\"gatsby\""];
const SETTINGS: [&str; 5] =
    ["next.config.js", "next.config.mjs", "next.config.ts", "nuxt.config.ts", "svelte.config.js"];

/// The project's folder (empty, or ending in `/`) and the file's routes.
pub fn of<'p>(path: &'p str, facts: &FileFacts) -> Option<(&'p str, Vec<Route>)> {
    if !Dialect::of(path)?.is_javascript() {
        return None;
    }
    let (file, _) = path.rsplit_once('.')?;
    let (folder, stem) = file.rsplit_once('/')?;
    let (project, routes) = match stem {
        "+page" | "+page.server" | "+server" => {
            let (project, inside) = split_at_folder(folder, "routes")?;
            let url = url(inside);
            (project, if stem == "+server" { methods(&url, facts) } else { vec![page(url, facts)] })
        }
        "page" | "route" if let Some((project, inside)) = split_at_folder(folder, "app") => {
            let url = url(inside);
            if stem == "page" {
                facts.default_export.as_ref()?;
            }
            (project, if stem == "route" { methods(&url, facts) } else { vec![page(url, facts)] })
        }
        _ => {
            facts.default_export.as_ref()?;
            let (project, route) = nuxt_server(file, facts).or_else(|| pages(path, file, facts))?;
            (project, vec![route])
        }
    };
    let outside = |folder: &str| {
        project.strip_suffix(folder).filter(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    Some((outside("src/").or_else(|| outside("app/")).unwrap_or(project), routes))
}

/// Whether the project in a folder turns files into routes. With no manifest to ask, it may.
pub fn is_routed_by_folder(snapshot: &dyn Snapshot, project: &str) -> bool {
    let has = |folder: &str, name: &str| snapshot.blob_id(&format!("{folder}{name}")).is_some();
    // The project itself may be called `app` or `src`.
    let folders = [project.to_owned(), format!("{project}app/"), format!("{project}src/")];
    let routed = folders.iter().any(|folder| {
        let manifest = snapshot.read(&format!("{folder}package.json")).ok().flatten();
        manifest.is_some_and(|text| FRAMEWORKS.iter().any(|name| text.contains(name)))
            || SETTINGS.iter().any(|name| has(folder, name))
    });
    let above = project.match_indices('/').map(|(at, _)| &project[..=at]);
    routed || !above.chain(["", &folders[1]]).any(|folder| has(folder, "package.json"))
}

fn pages<'p>(path: &str, file: &'p str, facts: &FileFacts) -> Option<(&'p str, Route)> {
    let (project, inside) = split_at_folder(file, "pages")?;
    let is_helper = |part: &str| {
        part.starts_with('_') || part.contains('.') && !part.contains('[') || part == "components"
    };
    if inside.is_empty() || inside.split('/').any(is_helper) {
        return None;
    }
    let route = page(url(inside), facts);
    let draws = matches!(extension(path), "tsx" | "jsx" | "vue");
    if !draws && inside.starts_with("api/") {
        let answers = facts.imports.iter().any(|import| import.source == "next")
            || route.handler.as_deref() == Some("handler")
            || facts.calls.iter().any(|call| call.name == "status");
        return answers.then_some((project, Route { page: false, ..route }));
    }
    (draws || extension(path) == "js").then_some((project, route))
}

fn nuxt_server<'p>(file: &'p str, facts: &FileFacts) -> Option<(&'p str, Route)> {
    let (project, inside) = split_at_folder(file, "server")?;
    let inside = inside.strip_prefix("routes/").or(inside.starts_with("api/").then_some(inside))?;
    facts.calls.iter().find(|call| call.name.to_ascii_lowercase().ends_with("eventhandler"))?;
    let suffix = inside.rsplit_once('.').and_then(|(name, end)| Some((name, http_method(end)?)));
    let (name, method) = suffix.map_or((inside, None), |(name, method)| (name, Some(method)));
    Some((project, Route { method, page: false, ..page(url(name), facts) }))
}

fn page(path: String, facts: &FileFacts) -> Route {
    let name = facts.default_export.as_ref();
    let symbol = facts.symbols.iter().find(|symbol| Some(&symbol.name) == name);
    let (line, end_line) = symbol.map_or((1, 1), |symbol| (symbol.start_line, symbol.end_line));
    let handler = name.filter(|name| *name != "default").cloned();
    Route { method: None, path, page: true, handler, line, end_line }
}

/// One route for each exported `GET`, `POST` and so on.
fn methods(path: &str, facts: &FileFacts) -> Vec<Route> {
    let exported =
        facts.symbols.iter().filter(|symbol| symbol.exported && symbol.container.is_none());
    exported
        .filter(|symbol| http_method(&symbol.name).as_ref() == Some(&symbol.name))
        .map(|symbol| Route {
            method: Some(symbol.name.clone()),
            path: path.to_owned(),
            page: false,
            handler: Some(symbol.name.clone()),
            line: symbol.start_line,
            end_line: symbol.end_line,
        })
        .collect()
}

/// What comes before and after a folder. One under `src` wins over an earlier one.
fn split_at_folder<'p>(path: &'p str, name: &str) -> Option<(&'p str, &'p str)> {
    let splits = path.match_indices(name).map(|(at, _)| (&path[..at], &path[at + name.len()..]));
    let (before, after) = splits
        .filter(|(before, _)| before.is_empty() || before.ends_with('/'))
        .filter(|(_, after)| after.is_empty() || after.starts_with('/'))
        .min_by_key(|(before, _)| !before.ends_with("src/"))?;
    Some((before, after.trim_start_matches('/')))
}

/// Leaves out groups such as `(shop)`, slots such as `@modal`, and `index`.
fn url(inside: &str) -> String {
    let shown = |part: &&str| !part.starts_with(['(', '@']) && *part != "index";
    format!("/{}", inside.split('/').filter(shown).collect::<Vec<_>>().join("/"))
}
