//! Go's packages. A link goes to the files that declare the names in use, not to a whole package.

use std::collections::HashMap;

use localdost_domain::Result;

use super::{
    FileId, Link, Resolver,
    tree::{Tree, closeness, join, parent},
};
use crate::{FileFacts, ImportKind, SymbolKind};

pub struct Go<'a> {
    tree: &'a Tree<'a>,
    /// Each module's name and folder.
    modules: Vec<(String, &'a str)>,
    /// By folder. One may also hold an external test package, or a script.
    packages: HashMap<&'a str, Vec<Package<'a>>>,
}

#[derive(Default)]
struct Package<'a> {
    name: &'a str,
    files: Vec<FileId>,
    /// The files that were not parsed, and so may declare any name.
    outlines: Vec<FileId>,
    names: HashMap<&'a str, Vec<FileId>>,
    /// Each method's files, with its receiver's type.
    methods: HashMap<&'a str, Vec<(FileId, &'a str)>>,
}

impl<'a> Go<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Result<Self> {
        let module = |(folder, text): (&'a str, String)| {
            let name = text.lines().find_map(|line| line.trim().strip_prefix("module"))?;
            Some((name.split_whitespace().next()?.trim_matches('"').to_owned(), folder))
        };
        let modules = tree.manifests("go.mod")?.into_iter().filter_map(module).collect();
        let mut packages: HashMap<&str, Vec<Package>> = HashMap::new();
        for (file, facts) in tree.parsed_with("go") {
            let name = facts.package.as_deref().unwrap_or("");
            let in_folder = packages.entry(parent(tree.path(file))).or_default();
            let index =
                in_folder.iter().position(|package| package.name == name).unwrap_or_else(|| {
                    in_folder.push(Package { name, ..Package::default() });
                    in_folder.len() - 1
                });
            let package = &mut in_folder[index];
            package.files.push(file);
            if facts.is_outline {
                package.outlines.push(file);
            }
            for symbol in &facts.symbols {
                match &symbol.container {
                    Some(receiver) if symbol.kind == SymbolKind::Method => {
                        package.methods.entry(&symbol.name).or_default().push((file, receiver));
                    }
                    // Any number of files may declare these, and none can call them.
                    _ if matches!(symbol.name.as_str(), "init" | "main") => {}
                    _ => package.names.entry(&symbol.name).or_default().push(file),
                }
            }
        }
        Ok(Self { tree, modules, packages })
    }

    fn imported(&self, importer: &str, source: &str) -> Option<&Package<'a>> {
        let inside = self.modules.iter().filter_map(|(name, folder)| {
            let rest = source.strip_prefix(name.as_str())?;
            (rest.is_empty() || rest.starts_with('/')).then_some((name.len(), *folder, rest))
        });
        let (_, folder, rest) =
            inside.max_by_key(|(length, folder, _)| (*length, closeness(folder, importer)))?;
        let packages = self.packages.get(join(folder, rest).as_str())?;
        packages.iter().find(|package| package.name != "main" && !package.name.ends_with("_test"))
    }
}

impl Package<'_> {
    /// The files behind the names that a file writes after `qualifier`, and behind its methods.
    fn used_by(&self, user: &FileFacts, qualifier: &str) -> Vec<FileId> {
        if user.is_outline {
            return self.files.clone();
        }
        let references = &user.references;
        let starting = |start: &str| {
            let from = references.partition_point(|name| name.as_str() < start);
            let names = references[from..].iter().map_while(|name| name.strip_prefix(start));
            names.collect::<Vec<_>>()
        };
        let names = starting(qualifier);
        let mut files: Vec<FileId> =
            names.iter().filter_map(|name| self.names.get(name)).flatten().copied().collect();
        // Without types, a method counts when its name is unique or its type is named too.
        for declared in starting(".").into_iter().filter_map(|name| self.methods.get(name)) {
            let likely = declared.iter().filter(|(_, receiver)| {
                declared.len() == 1 || names.binary_search(receiver).is_ok()
            });
            files.extend(likely.map(|(file, _)| file));
        }
        files.extend(&self.outlines);
        files
    }
}

impl Resolver for Go<'_> {
    fn links(&self, file: FileId, facts: &FileFacts) -> Vec<Link> {
        let path = self.tree.path(file);
        let is_test = |file: FileId| self.tree.path(file).ends_with("_test.go");
        let mut links = Vec::new();
        for (index, import) in facts.imports.iter().enumerate() {
            let Some(package) = self.imported(path, &import.source) else { continue };
            let files = match import.names.first().map_or(package.name, |alias| &alias.local) {
                "_" => package.files.clone(),
                "." => package.used_by(facts, ""),
                name => package.used_by(facts, &format!("{name}.")),
            };
            let files = files.into_iter().filter(|&target| !is_test(target));
            links.extend(files.map(|target| Link::by_import(target, index, ImportKind::Use)));
        }
        let mut in_folder = self.packages.get(parent(path)).into_iter().flatten();
        if let Some(own) = in_folder.find(|package| Some(package.name) == facts.package.as_deref())
        {
            let files = own.used_by(facts, "").into_iter();
            links.extend(
                files.filter(|&target| is_test(file) || !is_test(target)).map(Link::by_use),
            );
        }
        links
    }
}
