//! Rust's module tree, and the crates of a workspace.

use std::collections::HashMap;

use localdost_domain::{Result, file_name};

use super::{
    FileId, Link, Resolver,
    tree::{Tree, ancestors, closeness, join, parent},
};
use crate::{FileFacts, ImportKind};

/// Bounds modules that declare each other in a circle.
const MAX_DEPTH: usize = 64;

pub struct Rust<'a> {
    tree: &'a Tree<'a>,
    /// The root file of each library, by the name that other crates use.
    libraries: HashMap<String, Vec<FileId>>,
    children: HashMap<(FileId, &'a str), FileId>,
    parents: HashMap<FileId, FileId>,
}

impl<'a> Rust<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Result<Self> {
        let mut rust = Self {
            tree,
            libraries: HashMap::new(),
            children: HashMap::new(),
            parents: HashMap::new(),
        };
        for (folder, manifest) in tree.manifests("Cargo.toml")? {
            let name = setting(&manifest, "[lib]", "name")
                .or_else(|| setting(&manifest, "[package]", "name"));
            let root =
                tree.id(&join(folder, setting(&manifest, "[lib]", "path").unwrap_or("src/lib.rs")));
            if let (Some(name), Some(root)) = (name, root) {
                rust.libraries.entry(name.replace('-', "_")).or_default().push(root);
            }
        }
        for (file, facts) in tree.parsed_with("rs") {
            for import in facts.imports.iter().filter(|import| import.kind == ImportKind::Module) {
                if let (Some(child), Some(name)) =
                    (rust.module_file(file, &import.source), import.names.first())
                {
                    rust.children.insert((file, &name.local), child);
                    rust.parents.entry(child).or_insert(file);
                }
            }
        }
        Ok(rust)
    }

    fn module_file(&self, file: FileId, source: &str) -> Option<FileId> {
        let path = self.tree.path(file);
        // A crate's root may have any name, and keeps its modules beside it.
        let own_folder = path.strip_suffix(".rs").filter(|_| {
            !source.starts_with("./") && !matches!(file_name(path), "lib.rs" | "main.rs" | "mod.rs")
        });
        own_folder.into_iter().chain([parent(path)]).find_map(|folder| {
            let module = join(folder, source);
            self.tree
                .id(&format!("{module}.rs"))
                .or_else(|| self.tree.id(&format!("{module}/mod.rs")))
        })
    }

    fn crate_root(&self, file: FileId) -> FileId {
        let above = std::iter::successors(Some(file), |file| self.parents.get(file).copied());
        let top = above.take(MAX_DEPTH).last().unwrap_or(file);
        let path = self.tree.path(top);
        if matches!(file_name(path), "lib.rs" | "main.rs") || file_name(parent(path)) == "bin" {
            return top;
        }
        // A module that a macro declares has no parent here.
        let root_in = |folder| {
            ["lib.rs", "main.rs"].iter().find_map(|name| self.tree.id(&join(folder, name)))
        };
        ancestors(path).find_map(root_in).unwrap_or(top)
    }

    /// The file of the last module that a path names.
    fn resolve(&self, file: FileId, path: &str) -> Option<FileId> {
        let mut segments = path.trim_start_matches("::").split("::");
        let start = match segments.next()? {
            "crate" => self.crate_root(file),
            "self" => file,
            "super" => *self.parents.get(&file)?,
            name => self.children.get(&(file, name)).copied().or_else(|| {
                let near = |root: &FileId| closeness(self.tree.path(*root), self.tree.path(file));
                self.libraries.get(name)?.iter().copied().max_by_key(near)
            })?,
        };
        Some(self.descend(start, segments))
    }

    fn descend<'s>(&self, mut module: FileId, segments: impl Iterator<Item = &'s str>) -> FileId {
        for segment in segments {
            let next = match segment {
                "super" => self.parents.get(&module).copied(),
                name => self.children.get(&(module, name)).copied(),
            };
            let Some(next) = next else { break };
            module = next;
        }
        module
    }
}

impl Resolver for Rust<'_> {
    fn links(&self, file: FileId, facts: &FileFacts) -> Vec<Link> {
        let mut links = Vec::new();
        let mut in_scope: HashMap<&str, FileId> = HashMap::new();
        let mut globs = Vec::new();
        let find = |path: &str, in_scope: &HashMap<&str, FileId>, globs: &[FileId]| {
            self.resolve(file, path).or_else(|| {
                let mut segments = path.split("::");
                let first = segments.next()?;
                let from_glob =
                    || globs.iter().find_map(|&glob| self.children.get(&(glob, first)).copied());
                Some(self.descend(in_scope.get(first).copied().or_else(from_glob)?, segments))
            })
        };
        for (index, import) in facts.imports.iter().enumerate() {
            let target = match import.kind {
                ImportKind::Module => self.module_file(file, &import.source),
                _ => find(&import.source, &in_scope, &globs),
            };
            let (Some(target), Some(name)) = (target, import.names.first()) else { continue };
            links.push(Link::by_import(target, index, import.kind));
            if name.local == "*" {
                globs.push(target);
            } else {
                in_scope.insert(&name.local, target);
            }
        }
        let used = facts.references.iter().filter_map(|path| find(path, &in_scope, &globs));
        links.extend(used.map(Link::by_use));
        links
    }
}

/// A quoted value in one table of a Cargo manifest.
fn setting<'m>(manifest: &'m str, table: &str, key: &str) -> Option<&'m str> {
    let lines = manifest.lines().map(str::trim).skip_while(|line| !line.starts_with(table)).skip(1);
    let mut settings =
        lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    settings.find(|(name, _)| name.trim() == key)?.1.split(['"', '\'']).nth(1)
}
