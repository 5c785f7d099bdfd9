//! Puts each file in exactly one area, from the strongest source that names it.

use std::collections::BTreeSet;

use localdost_codemap::{CodeMap, Route};
use localdost_domain::{AreaSource, FileClass, file_name};

use super::names;
use crate::config::RepoConfig;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Placement {
    pub name: String,
    pub source: AreaSource,
}

pub(super) struct Placer<'a> {
    pub config: &'a RepoConfig,
    pub map: Option<&'a CodeMap<'a>>,
    pub broad_folders: Vec<String>,
    pub repo_name: &'a str,
}

impl Placer<'_> {
    /// `routes` are those that the file's changed lines serve.
    pub(super) fn place(&self, path: &str, class: FileClass, routes: &[&Route]) -> Placement {
        let is_product = class.is_product_code()
            || matches!(class, FileClass::Style | FileClass::Config | FileClass::Asset);
        let from = |source| move |name| Placement { name, source };
        let by_product = || {
            self.by_name(path, routes).or_else(|| {
                let users = self.areas_that_import(path);
                let shared = (users.len() > 1).then(|| "Shared code".to_owned());
                (only(users).map(from(AreaSource::ImportGraph)))
                    .or_else(|| names::last_resort(path).map(from(AreaSource::Path)))
                    .or_else(|| shared.map(from(AreaSource::ImportGraph)))
            })
        };
        (self.by_owner_map(path))
            .or_else(|| is_product.then(by_product).flatten())
            .unwrap_or_else(|| from(AreaSource::PathGroup)(path_group(class).to_owned()))
    }

    fn by_owner_map(&self, path: &str) -> Option<Placement> {
        let area = self.config.owner_map.area_of(path)?;
        Some(Placement { name: area.name.clone(), source: AreaSource::OwnerMap })
    }

    fn by_name(&self, path: &str, routes: &[&Route]) -> Option<Placement> {
        let from = |source| move |name| Placement { name, source };
        (self.by_team(path).map(from(AreaSource::Codeowners)))
            .or_else(|| {
                let named = routes.iter().map(|route| names::from_route(&route.path));
                only(named.collect()).flatten().map(from(AreaSource::Route))
            })
            .or_else(|| self.by_path(path).map(from(AreaSource::Path)))
    }

    fn by_team(&self, path: &str) -> Option<String> {
        let ownership = self.config.codeowners.as_ref()?.of(path).filter(|it| !it.catch_all)?;
        ownership.owners.iter().find_map(|owner| names::from_team(owner))
    }

    fn by_path(&self, path: &str) -> Option<String> {
        let is_broad = |folder: &str| {
            self.broad_folders.iter().any(|broad| broad == folder)
                || names::in_words(file_name(folder)) == names::in_words(self.repo_name)
        };
        match FileClass::of(path) {
            FileClass::Migration => Some("Database".to_owned()),
            FileClass::Asset => names::from_folders(path, &is_broad),
            _ => names::from_folders(path, &is_broad).or_else(|| names::from_file_name(path)),
        }
    }

    /// A helper with no telling name is named for what uses it.
    fn areas_that_import(&self, path: &str) -> BTreeSet<String> {
        let importers = self.map.into_iter().flat_map(|map| map.importers(path));
        let users = importers.filter(|user| FileClass::of(user).is_product_code());
        let placed = users.filter_map(|it| self.by_owner_map(it).or_else(|| self.by_name(it, &[])));
        placed.map(|placement| placement.name).collect()
    }
}

fn only<T: Ord>(mut set: BTreeSet<T>) -> Option<T> {
    set.pop_first().filter(|_| set.is_empty())
}

fn path_group(class: FileClass) -> &'static str {
    match class {
        FileClass::Docs => "Documentation",
        FileClass::Test | FileClass::TestConfig => "Automated tests",
        FileClass::Build | FileClass::Lock | FileClass::Generated => "Build and setup",
        _ => "Other code",
    }
}
