//! The JavaScript packages of a repo, found by name with no `node_modules`.

use std::collections::HashMap;

use serde_json::Value;

use super::{
    FileId,
    tree::{Tree, ancestors, closeness, join},
};

pub const EXTENSIONS: [&str; 12] = [
    ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte", ".d.ts",
    ".json",
];
const BUILD_FOLDERS: [&str; 9] =
    ["dist", "build", "out", "lib", "esm", "cjs", "es", "types", "src"];

/// The file that a path names as a module: with an extension added or swapped, or as a folder.
pub fn module_at(tree: &Tree, path: &str) -> Option<FileId> {
    let with_extension = |stem: &str| {
        let mut candidate = stem.to_owned();
        EXTENSIONS.iter().find_map(|extension| {
            candidate.replace_range(stem.len().., extension);
            tree.id(&candidate)
        })
    };
    let compiled =
        [".js", ".jsx", ".mjs", ".cjs", ".d.ts"].iter().find_map(|end| path.strip_suffix(end));
    (tree.id(path).or_else(|| with_extension(path)))
        .or_else(|| with_extension(compiled?))
        .or_else(|| with_extension(&join(path, "index")))
}

pub struct Packages<'a> {
    tree: &'a Tree<'a>,
    manifests: HashMap<&'a str, Value>,
    folders: HashMap<String, Vec<&'a str>>,
}

impl<'a> Packages<'a> {
    pub fn new(tree: &'a Tree<'a>, texts: &[(&'a str, String)]) -> Self {
        let mut packages = Self { tree, manifests: HashMap::new(), folders: HashMap::new() };
        for (folder, text) in texts {
            let Ok(manifest) = serde_json::from_str::<Value>(text) else { continue };
            if let Some(name) = manifest["name"].as_str() {
                packages.folders.entry(name.to_owned()).or_default().push(folder);
            }
            packages.manifests.insert(folder, manifest);
        }
        packages
    }

    pub fn is_package(&self, folder: &str) -> bool {
        self.manifests.contains_key(folder)
    }

    /// The folder of the package that holds a file.
    pub fn around<'p>(&self, path: &'p str) -> &'p str {
        ancestors(path).find(|folder| self.is_package(folder)).unwrap_or("")
    }

    /// The folder of the package that a specifier names, and the path inside it.
    pub fn split<'s>(&self, importer: &str, specifier: &'s str) -> Option<(&'a str, &'s str)> {
        let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
        let (name, inside) = specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at));
        let folder =
            self.folders.get(name)?.iter().max_by_key(|folder| {
                (closeness(folder, importer), std::cmp::Reverse(folder.len()))
            })?;
        Some((folder, inside.trim_start_matches('/')))
    }

    /// The source file behind a package's entry point, or behind a path inside it.
    pub fn entry(&self, folder: &str, inside: &str) -> Option<FileId> {
        let manifest = self.manifests.get(folder)?;
        let subpath = if inside.is_empty() { ".".to_owned() } else { format!("./{inside}") };
        let mut targets = mapped(&manifest["exports"], &subpath);
        if inside.is_empty() {
            let fields = ["source", "module", "main", "types"];
            targets.extend(
                fields.iter().filter_map(|field| manifest[field].as_str().map(str::to_owned)),
            );
        }
        targets.push(inside.to_owned());
        self.source_of(folder, &targets)
    }

    /// A `#name` from the `imports` of the importer's package.
    pub fn private_import(&self, importer: &str, specifier: &str) -> Option<FileId> {
        let folder = self.around(importer);
        self.source_of(folder, &mapped(&self.manifests.get(folder)?["imports"], specifier))
    }

    /// Build output is not in the repo, so `dist/esm/a.js` falls back to `src/a.ts`.
    fn source_of(&self, folder: &str, targets: &[String]) -> Option<FileId> {
        targets.iter().find_map(|target| {
            let parts =
                target.split('/').skip_while(|part| *part == "." || BUILD_FOLDERS.contains(part));
            let rest = parts.collect::<Vec<_>>().join("/");
            let candidates = [target.clone(), format!("src/{rest}"), format!("lib/{rest}"), rest];
            candidates.iter().find_map(|candidate| module_at(self.tree, &join(folder, candidate)))
        })
    }
}

/// What an `exports` or `imports` field gives for a key, under any condition. Types come last.
fn mapped(field: &Value, key: &str) -> Vec<String> {
    let by_key = field.as_object().filter(|map| map.keys().any(|key| key.starts_with(['.', '#'])));
    let found = match by_key {
        Some(map) => map.get(key).map(|value| (value, "")).or_else(|| {
            let patterns = map.iter().filter_map(|(pattern, value)| {
                let (start, end) = pattern.split_once('*')?;
                Some((value, key.strip_prefix(start)?.strip_suffix(end)?))
            });
            patterns.min_by_key(|(_, star)| star.len())
        }),
        None => (key == ".").then_some((field, "")),
    };
    let Some((value, star)) = found else { return Vec::new() };
    let mut targets = Vec::new();
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        match value {
            Value::String(target) => targets.push(target.replace('*', star)),
            Value::Array(choices) => pending.extend(choices.iter().rev()),
            Value::Object(conditions) => {
                let mut conditions: Vec<_> = conditions.iter().collect();
                conditions.sort_by_key(|(name, _)| {
                    matches!(name.as_str(), "default" | "import" | "source")
                });
                pending.extend(conditions.into_iter().map(|(_, value)| value));
            }
            _ => {}
        }
    }
    targets.sort_by_key(|target| target.ends_with(".d.ts"));
    targets
}
