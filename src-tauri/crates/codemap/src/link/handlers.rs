//! Which other files hold a route's handler or component.

use super::{FileId, Link, Links, tree::Tree};
use crate::FileFacts;

pub fn files(
    tree: &Tree,
    imports: &Links,
    file: FileId,
    facts: &FileFacts,
    route: usize,
) -> Vec<FileId> {
    let origin = facts.handler_origins.binary_search_by_key(&route, |(index, _)| *index);
    let (Ok(origin), Some(handler)) = (origin, &facts.routes[route].handler) else {
        return Vec::new();
    };
    let origin = &facts.handler_origins[origin].1;
    let declares = |facts: &FileFacts| facts.symbols.iter().any(|symbol| symbol.name == *handler);
    let declaring = |file: &FileId| tree.facts(*file).is_some_and(declares);
    let brings_origin = |link: &&Link| {
        link.import.and_then(|index| facts.imports.get(index as usize)).is_some_and(|import| {
            import.source == *origin || import.names.iter().any(|name| name.local == *origin)
        })
    };
    let links = imports.of(file);
    let named: Vec<FileId> = links.iter().filter(brings_origin).map(|link| link.file).collect();
    if named.is_empty() {
        // The handler is a method of some value, or lives in the same package.
        let is_local = origin == handler && declares(facts);
        let mut found: Vec<FileId> = links.iter().map(|link| link.file).filter(declaring).collect();
        found.dedup();
        found.retain(|_| !is_local);
        return found;
    }
    let mut reached = named.clone();
    let mut next = 0;
    while let Some(&barrel) = reached.get(next) {
        for link in imports.of(barrel).iter().filter(|link| link.reexport) {
            if !reached.contains(&link.file) && passes_on(tree, barrel, link, [handler, origin]) {
                reached.push(link.file);
            }
        }
        next += 1;
    }
    let found: Vec<FileId> = reached.into_iter().filter(declaring).collect();
    if found.is_empty() { named } else { found }
}

fn passes_on(tree: &Tree, barrel: FileId, link: &Link, wanted: [&String; 2]) -> bool {
    let import = link.import.and_then(|index| tree.facts(barrel)?.imports.get(index as usize));
    import.is_some_and(|import| {
        let mut locals = import.names.iter().map(|name| &name.local);
        import.names.is_empty()
            || locals.any(|local| local == "*" || local == "default" || wanted.contains(&local))
    })
}
