//! Java's imports, wildcards and uses inside a package.

use std::collections::HashMap;

use super::{
    FileId, Link, Resolver,
    tree::{Tree, closeness},
};
use crate::{FileFacts, ImportKind};

pub struct Java<'a> {
    tree: &'a Tree<'a>,
    /// By package and name. Several modules may declare the same one.
    types: HashMap<(&'a str, &'a str), Vec<FileId>>,
}

impl<'a> Java<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let mut types: HashMap<_, Vec<_>> = HashMap::new();
        for (file, facts) in tree.parsed_with("java") {
            let package = facts.package.as_deref().unwrap_or("");
            if facts.is_outline {
                // Java names a file after its public type.
                let name = localdost_domain::file_name(tree.path(file)).trim_end_matches(".java");
                types.entry((package, name)).or_default().push(file);
            }
            for symbol in facts.symbols.iter().filter(|symbol| symbol.container.is_none()) {
                types.entry((package, symbol.name.as_str())).or_default().push(file);
            }
        }
        Self { tree, types }
    }

    fn find(&self, importer: FileId, package: &str, name: &str) -> Option<FileId> {
        let near = |file: &FileId| closeness(self.tree.path(*file), self.tree.path(importer));
        self.types.get(&(package, name))?.iter().copied().max_by_key(near)
    }

    /// The file of `a.b.Type`, which may go on to a nested type or a member.
    fn qualified(&self, importer: FileId, name: &str) -> Option<FileId> {
        let mut splits =
            std::iter::successors(name.rsplit_once('.'), |(rest, _)| rest.rsplit_once('.'));
        splits.find_map(|(package, name)| self.find(importer, package, name))
    }
}

impl Resolver for Java<'_> {
    fn links(&self, file: FileId, facts: &FileFacts) -> Vec<Link> {
        let mut links = Vec::new();
        let mut packages = vec![facts.package.as_deref().unwrap_or("")];
        let mut imported = Vec::new();
        for (index, import) in facts.imports.iter().enumerate() {
            let target = self.qualified(file, &import.source);
            links.extend(target.map(|target| Link::by_import(target, index, ImportKind::Use)));
            match import.names.first().map(|name| name.name.as_str()) {
                Some("*") => packages.push(&import.source),
                name => imported.extend(name),
            }
        }
        for name in facts.references.iter().filter(|name| !imported.contains(&name.as_str())) {
            let in_scope = packages.iter().find_map(|package| self.find(file, package, name));
            links.extend(in_scope.or_else(|| self.qualified(file, name)).map(Link::by_use));
        }
        links
    }
}
