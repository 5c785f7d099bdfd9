//! All that an install takes from the side being tested: what to install, and never how to reach
//! a registry, nor any code to run.

use std::collections::{BTreeMap, BTreeSet};

use localdost_domain::Snapshot;
use serde_json::{Map, Value};

use super::{
    super::{
        package::{DEPENDENCY_FIELDS, Package, below, join, strings, text, yaml},
        project::Project,
        test_files::is_script,
    },
    manager::Manager,
    npm_lock,
};

const PACKAGE_FIELDS: &str = "name version private dependencies devDependencies \
    optionalDependencies peerDependencies peerDependenciesMeta dependenciesMeta overrides \
    resolutions workspaces bin installConfig";
const PNPM_FIELDS: &str = "packages catalog catalogs overrides packageExtensions \
    patchedDependencies peerDependencyRules ignoredOptionalDependencies autoInstallPeers \
    nodeLinker shamefullyHoist hoistPattern publicHoistPattern linkWorkspacePackages \
    dedupePeerDependents excludeLinksFromLockfile injectWorkspacePackages";
const BERRY_FIELDS: &str = "packageExtensions catalog catalogs nmHoistingLimits compressionLevel";
const NPMRC_KEYS: &str = "legacy-peer-deps force auto-install-peers node-linker shamefully-hoist \
    hoist-pattern[] public-hoist-pattern[] link-workspace-packages dedupe-peer-dependents";
const FROM_THE_REGISTRY_OR_REPO: [&str; 8] =
    ["npm:", "jsr:", "workspace:", "catalog:", "patch:", "https:", "http:", "$"];

/// How much to install. Each is a fallback for the one before.
#[derive(Clone, Copy)]
pub enum Scope<'s> {
    All,
    /// Nothing from other web addresses, which a company's network often blocks.
    Registry,
    Only(&'s BTreeSet<String>),
}

impl Scope<'_> {
    fn has_package(self, name: &str) -> bool {
        !matches!(self, Self::Only(names) if !names.contains(name))
    }

    fn has_address(self, address: &str) -> bool {
        let is_web = address.starts_with("http");
        let is_git =
            address.starts_with("git") || address.ends_with(".git") || address.contains(".git#");
        // A registry keeps its archives in a folder of one of these names.
        let is_registry = ["/-/", "/download/"].iter().any(|it| address.contains(it))
            && !address.contains("/releases/");
        !is_git && (!is_web || is_registry || matches!(self, Self::All))
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Manifests {
    /// Of the project's root.
    pub folder: String,
    /// By their paths from the repo's root.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Where a `node_modules` may appear.
    pub package_folders: Vec<String>,
    /// Packages that cannot be had without running code, or reading outside the repo.
    pub left_out: BTreeSet<String>,
    pub npmrc: String,
    pub berry_settings: Map<String, Value>,
}

impl Manifests {
    pub fn of(files: &dyn Snapshot, project: &Project, manager: Manager, scope: Scope<'_>) -> Self {
        let folder = project.root().folder.clone();
        let read = |name: &str| text(files, &join(&folder, name));
        let is_layout = |line: &&str| {
            let key = line.split('=').next().unwrap_or_default().trim();
            NPMRC_KEYS.split_whitespace().any(|it| it == key) && !line.contains(['$', '\r'])
        };
        let npmrc = read(".npmrc").unwrap_or_default();
        let mut all = Self {
            folder: folder.clone(),
            npmrc: npmrc.lines().filter(is_layout).flat_map(|line| [line, "\n"]).collect(),
            berry_settings: only(&yaml(&read(".yarnrc.yml").unwrap_or_default()), BERRY_FIELDS),
            ..Self::default()
        };
        for package in &project.packages {
            all.add_package(files, package, project.packages.len() > 1, scope);
        }
        if let Some(settings) = read("pnpm-workspace.yaml") {
            let kept = Value::Object(only(&yaml(&settings), PNPM_FIELDS));
            all.files.insert(join(&folder, "pnpm-workspace.yaml"), kept.to_string().into_bytes());
        }
        let mut copied: Vec<_> = manager.lock_files().iter().map(|it| join(&folder, it)).collect();
        if matches!(manager, Manager::Pnpm(_) | Manager::Berry) {
            let paths = files.files().unwrap_or_default().into_iter().map(|it| it.path);
            let is_patch = |it: &String| it.ends_with(".patch") && it.contains("patches/");
            copied.extend(paths.filter(|it| is_patch(it) && below(&folder, it).is_some()));
        }
        all.files.extend(
            copied.into_iter().filter_map(|path| Some((path.clone(), files.unmasked(&path)?))),
        );
        if let Some(lock) = all.files.get_mut(&join(&folder, "package-lock.json")) {
            all.left_out.extend(npm_lock::remove_packages(lock, &|it| !scope.has_address(it)));
            let lock = lock.clone();
            all.files
                .entry(join(&folder, "package.json"))
                .and_modify(|it| npm_lock::keep_optional_peers(&lock, it));
        }
        all
    }

    pub fn has_lock(&self, manager: Manager) -> bool {
        manager.lock_files().iter().any(|it| self.files.contains_key(&join(&self.folder, it)))
    }

    fn add_package(
        &mut self,
        files: &dyn Snapshot,
        package: &Package,
        is_linked: bool,
        scope: Scope<'_>,
    ) {
        if self.package_folders.contains(&package.folder) {
            return;
        }
        self.package_folders.push(package.folder.clone());
        let mut kept = only(&package.json, PACKAGE_FIELDS);
        kept.insert("pnpm".to_owned(), only(&package.json["pnpm"], PNPM_FIELDS).into());
        if is_linked {
            // A manager links only the programs that exist.
            let programs =
                strings(&package.json["bin"]).into_iter().map(|it| join(&package.folder, &it));
            let programs = programs.filter(|it| !it.starts_with("..") && is_script(it));
            self.files.extend(
                programs
                    .filter(|it| !it.contains("/.") && !it.starts_with('.'))
                    .map(|it| (it, b"#!/usr/bin/env node\n".to_vec())),
            );
        } else {
            // A release then keeps its cache entry.
            kept.remove("version");
        }
        for field in DEPENDENCY_FIELDS {
            let Some(Value::Object(wanted)) = kept.get_mut(field) else { continue };
            wanted.retain(|name, source| {
                let source = source.as_str().unwrap_or_default();
                let can_be_had = self.add_source(files, &package.folder, source, scope);
                self.left_out.extend((!can_be_had).then(|| name.clone()));
                can_be_had && scope.has_package(name)
            });
        }
        self.files.insert(
            join(&package.folder, "package.json"),
            Value::Object(kept).to_string().into_bytes(),
        );
    }

    /// Whether a dependency can be installed. One from the repo brings its manifest or archive.
    fn add_source(
        &mut self,
        files: &dyn Snapshot,
        folder: &str,
        source: &str,
        scope: Scope<'_>,
    ) -> bool {
        let local = ["file:", "link:", "portal:"].iter().find_map(|it| source.strip_prefix(it));
        let Some(local) = local.or(source.starts_with('.').then_some(source)) else {
            let is_known = FROM_THE_REGISTRY_OR_REPO.iter().any(|it| source.starts_with(it));
            return scope.has_address(source) && (is_known || !source.contains([':', '/']));
        };
        let path = join(folder, local);
        if local.starts_with(['/', '~']) || path.starts_with("..") {
            return false;
        }
        if let Some(package) = Package::read(files, &path) {
            self.add_package(files, &package, true, scope);
            return true;
        }
        let archive = files.unmasked(&path).filter(|_| path.ends_with("gz"));
        archive.map(|bytes| self.files.insert(path, bytes)).is_some()
    }
}

/// Without any that reads a variable, which could be one of the user's tokens.
fn only(settings: &Value, fields: &str) -> Map<String, Value> {
    let kept =
        fields.split_whitespace().filter_map(|it| Some((it.to_owned(), settings.get(it)?.clone())));
    kept.filter(|(_, value)| !value.to_string().contains("${")).collect()
}
