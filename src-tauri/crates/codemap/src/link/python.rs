//! Python's relative and absolute imports, with no knowledge of `sys.path`.

use std::collections::{HashMap, HashSet};

use localdost_domain::file_name;

use super::{
    FileId, Link, Resolver,
    tree::{Tree, ancestors, closeness, join, parent},
};
use crate::{FileFacts, ImportKind};

pub struct Python<'a> {
    tree: &'a Tree<'a>,
    packages: HashSet<&'a str>,
    /// For the first part of a module's name, the folders that hold it and may be on the path.
    roots: HashMap<&'a str, Vec<&'a str>>,
    /// Those among them that hold a package, or belong to a project with a manifest.
    installed: HashSet<(&'a str, &'a str)>,
}

impl<'a> Python<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let named = |names: &[&str]| -> HashSet<&str> {
            tree.paths().filter(|path| names.contains(&file_name(path))).map(parent).collect()
        };
        let packages = named(&["__init__.py"]);
        let projects = named(&["pyproject.toml", "setup.py", "setup.cfg"]);
        let mut python = Self { tree, packages, roots: HashMap::new(), installed: HashSet::new() };
        let mut seen = HashSet::new();
        for path in tree.paths().filter(|path| path.ends_with(".py") || path.ends_with(".pyi")) {
            for entry in
                [path].into_iter().chain(ancestors(path)).take_while(|entry| seen.insert(*entry))
            {
                let (root, name) = (parent(entry), file_name(entry));
                let name = name.split('.').next().unwrap_or(name);
                python.roots.entry(name).or_default().push(root);
                let is_top_package = python.packages.contains(entry)
                    && !ancestors(entry).any(|above| python.packages.contains(above));
                let in_source =
                    file_name(root) == "src" && (root == "src" || projects.contains(parent(root)));
                if is_top_package || in_source || projects.contains(root) {
                    python.installed.insert((root, name));
                }
            }
        }
        python
    }

    /// The folders that an absolute import may start from, best first.
    fn starts(&self, importer: &str, source: &str) -> Vec<&'a str> {
        let first = source.split('.').next().unwrap_or(source);
        let rank = |root: &'a str| {
            let above = ancestors(importer).any(|folder| folder == root);
            let rank = match () {
                () if above && (root.is_empty() || !self.packages.contains(root)) => 0,
                () if self.installed.contains(&(root, first)) => 1,
                // Inside a package, a plain `import json` is the standard library's.
                () if above && source.contains('.') => 2,
                () => return None,
            };
            Some((rank, std::cmp::Reverse(closeness(root, importer)), root))
        };
        let mut ranked: Vec<_> =
            self.roots.get(first).into_iter().flatten().filter_map(|root| rank(root)).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., root)| root).collect()
    }

    fn module(&self, path: &str) -> Option<FileId> {
        let candidates = [join(path, "__init__.py"), format!("{path}.py"), format!("{path}.pyi")];
        candidates.iter().find_map(|candidate| self.tree.id(candidate))
    }
}

impl Resolver for Python<'_> {
    fn links(&self, file: FileId, facts: &FileFacts) -> Vec<Link> {
        let path = self.tree.path(file);
        let is_package = file_name(path) == "__init__.py";
        let kind = if is_package { ImportKind::Reexport } else { ImportKind::Use };
        let mut links = Vec::new();
        for (index, import) in facts.imports.iter().enumerate() {
            let module = import.source.trim_start_matches('.');
            let starts = match import.source.len() - module.len() {
                0 => self.starts(path, module),
                dots => ancestors(path).nth(dots - 1).into_iter().collect(),
            };
            for start in starts {
                let module = join(start, &module.replace('.', "/"));
                let whole = self.module(&module);
                // `from shop import cart` names a module, or else something that `shop` declares.
                let targets = import
                    .names
                    .iter()
                    .filter_map(|name| self.module(&join(&module, &name.name)).or(whole));
                let before = links.len();
                links.extend(targets.map(|target| Link::by_import(target, index, kind)));
                if links.len() > before {
                    break;
                }
            }
        }
        links
    }
}
