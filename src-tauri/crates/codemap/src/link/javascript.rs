//! JavaScript's and TypeScript's imports. `oxc_resolver` applies the tsconfig rules.

use std::{
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use localdost_domain::Result;
use oxc_resolver::{
    FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery,
};

use super::{
    FileId, Link, Resolver,
    packages::{EXTENSIONS, Packages, module_at},
    tree::{Tree, ancestors, join, parent},
    tsconfig,
};
use crate::FileFacts;

/// Where the resolver believes that the repo is. The disk is never read.
const ROOT: &str = if cfg!(windows) { r"C:\repo" } else { "/repo" };

pub struct JavaScript<'a> {
    tree: &'a Tree<'a>,
    packages: Packages<'a>,
    /// `None` in a repo with no tsconfig.
    configured: Option<ResolverGeneric<SnapshotFiles>>,
}

impl<'a> JavaScript<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Result<Self> {
        let packages = Packages::new(tree, &tree.manifests("package.json")?);
        let configs = tsconfig::load(tree, &packages)?;
        let configured = (!configs.is_empty()).then(|| {
            ResolverGeneric::new_with_file_system(SnapshotFiles::of(tree, configs), options())
        });
        Ok(Self { tree, packages, configured })
    }

    fn resolve(&self, importer: &str, specifier: &str) -> Option<FileId> {
        // Bundlers take options after the path.
        let specifier = specifier.split('?').next()?;
        if specifier == "."
            || specifier == ".."
            || specifier.starts_with("./")
            || specifier.starts_with("../")
        {
            let path = join(parent(importer), specifier);
            let is_folder = specifier.ends_with(['/', '.']);
            let file =
                module_at(self.tree, &if is_folder { join(&path, "index") } else { path.clone() });
            return file.or_else(|| self.packages.entry(&path, ""));
        }
        if specifier.starts_with("node:") {
            return None;
        }
        (self.by_tsconfig(importer, specifier))
            .or_else(|| self.by_tsconfig(&self.stand_in(importer)?, specifier))
            .or_else(|| {
                specifier
                    .starts_with('#')
                    .then(|| self.packages.private_import(importer, specifier))?
            })
            .or_else(|| {
                let (folder, inside) = self.packages.split(importer, specifier)?;
                self.packages.entry(folder, inside)
            })
            .or_else(|| self.by_convention(importer, specifier))
    }

    fn by_tsconfig(&self, importer: &str, specifier: &str) -> Option<FileId> {
        let found =
            self.configured.as_ref()?.resolve_file(Path::new(ROOT).join(importer), specifier);
        self.tree.id(&in_repo(found.ok()?.path())?)
    }

    /// A tsconfig often excludes the tests, which still use the aliases of the code they test.
    fn stand_in(&self, importer: &str) -> Option<String> {
        let is_test = ["test", "spec"].iter().any(|word| importer.contains(word));
        is_test.then(|| join(self.packages.around(importer), "src/index.ts"))
    }

    /// Aliases that are set in a bundler's code, or in a config that a framework generates.
    fn by_convention(&self, importer: &str, specifier: &str) -> Option<FileId> {
        let (alias, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
        let folders: &[&str] = match alias {
            "@" | "~" => &["src", "", "app"],
            "$lib" => &["src/lib"],
            _ => return None,
        };
        let package = self.packages.around(importer);
        folders.iter().find_map(|folder| module_at(self.tree, &join(&join(package, folder), rest)))
    }
}

impl Resolver for JavaScript<'_> {
    fn links(&self, file: FileId, facts: &FileFacts) -> Vec<Link> {
        let path = self.tree.path(file);
        let link = |(index, import): (usize, &crate::Import)| {
            Some(Link::by_import(self.resolve(path, &import.source)?, index, import.kind))
        };
        facts.imports.iter().enumerate().filter_map(link).collect()
    }
}

fn options() -> ResolveOptions {
    let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
    let sources = [
        (".js", &[".js", ".ts", ".tsx", ".d.ts"][..]),
        (".jsx", &[".jsx", ".tsx"]),
        (".mjs", &[".mjs", ".mts"]),
        (".cjs", &[".cjs", ".cts"]),
    ];
    ResolveOptions {
        cwd: Some(ROOT.into()),
        tsconfig: Some(TsconfigDiscovery::Auto),
        extensions: owned(&EXTENSIONS),
        extension_alias: sources.map(|(written, real)| (written.to_owned(), owned(real))).into(),
        modules: Vec::new(),
        symlinks: false,
        node_path: false,
        ..ResolveOptions::default()
    }
}

fn in_repo(path: &Path) -> Option<String> {
    let inside = path.strip_prefix(ROOT).ok()?.to_str()?;
    Some(if cfg!(windows) { inside.replace('\\', "/") } else { inside.to_owned() })
}

/// The snapshot as the resolver sees it. Only configs can be read: [`Packages`] reads manifests.
#[derive(Default)]
struct SnapshotFiles {
    files: HashSet<String>,
    folders: HashSet<String>,
    configs: HashMap<String, String>,
}

impl SnapshotFiles {
    fn of(tree: &Tree, configs: HashMap<String, String>) -> Self {
        let mut folders = HashSet::new();
        for path in tree.paths() {
            ancestors(path).find(|&folder| !folders.insert(folder.to_owned()));
        }
        Self { files: tree.paths().map(str::to_owned).collect(), folders, configs }
    }
}

impl FileSystem for SnapshotFiles {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        let text = in_repo(path).and_then(|path| self.configs.get(&path).cloned());
        text.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        match in_repo(path) {
            Some(path) if self.files.contains(&path) => Ok(FileMetadata::new(true, false, false)),
            Some(path) if self.folders.contains(&path) => Ok(FileMetadata::new(false, true, false)),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _path: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}
