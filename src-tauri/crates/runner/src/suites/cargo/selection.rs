//! Turns a pick into Cargo's flags.

use std::collections::BTreeSet;

use super::{
    harness::DOC_TESTS,
    targets::{Package, Target, Targets},
};
use crate::{Pick, TestId, Workspace, suites::layout};

/// What one `cargo test` runs.
pub(super) struct Selection<'a> {
    pub targets: Vec<(&'a Package, &'a Target)>,
    pub kind: Kind,
    /// For the test programs.
    filter: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// With their doc tests.
    WholePackages,
    Targets,
    DocTests,
}

pub(super) fn of<'a>(
    workspace: &Workspace<'_>,
    targets: &'a Targets,
    pick: Pick<'_>,
) -> Vec<Selection<'a>> {
    let owned = |file: &str| targets.owner(file).filter(|_| workspace.exists(file));
    let holding = |file: &str| owned(file).map(|it| holders(it, file)).unwrap_or_default();
    let selections = match pick {
        Pick::All | Pick::AllBut(_) => {
            let all = targets.all().into_iter().flat_map(tested).collect();
            vec![Selection::new(Kind::WholePackages, all)]
        }
        Pick::Files(files) => {
            let (mut single, units): (Vec<_>, Vec<_>) =
                files.iter().flat_map(|it| holding(it)).partition(|it| it.1.is_integration_test());
            let whole: Vec<_> = units.into_iter().flat_map(|it| tested(it.0)).collect();
            single.retain(|(package, _)| whole.iter().all(|it| it.0.id != package.id));
            vec![Selection::new(Kind::WholePackages, whole), Selection::new(Kind::Targets, single)]
        }
        Pick::Tests(ids) => {
            let (docs, plain): (Vec<_>, Vec<_>) =
                ids.iter().partition(|it| it.suites == [DOC_TESTS]);
            let of_ids = |ids: &[&TestId]| ids.iter().flat_map(|it| holding(&it.file)).collect();
            let mut tests = Selection::new(Kind::Targets, of_ids(&plain));
            tests.targets.retain(|it| it.1.test);
            if plain.iter().all(|it| !it.title.is_empty()) {
                let name = |id: &&TestId| {
                    [&id.suites[..], std::slice::from_ref(&id.title)].concat().join("::")
                };
                tests.filter =
                    ["--exact".into()].into_iter().chain(plain.iter().map(name)).collect();
            }
            let mut docs = Selection::new(Kind::DocTests, of_ids(&docs));
            docs.targets.retain(|it| it.1.doctest);
            vec![tests, docs]
        }
    };
    selections.into_iter().filter(|it| !it.targets.is_empty()).collect()
}

fn tested(package: &Package) -> Vec<(&Package, &Target)> {
    package.targets.iter().filter(|it| it.test || it.doctest).map(|it| (package, it)).collect()
}

/// The targets that may compile this file.
fn holders<'a>(package: &'a Package, file: &str) -> Vec<(&'a Package, &'a Target)> {
    let mut targets = tested(package);
    let is_root = |it: &(_, &Target)| it.1.is_integration_test() && it.1.src_path == file;
    if targets.iter().any(is_root) {
        targets.retain(is_root);
        return targets;
    }
    let nearest = layout::upwards(file).find(|folder| {
        targets.iter().any(|(_, target)| layout::parent(&target.src_path) == *folder)
    });
    targets.retain(|it| nearest.is_none_or(|folder| layout::parent(&it.1.src_path) == folder));
    targets
}

impl<'a> Selection<'a> {
    fn new(kind: Kind, mut targets: Vec<(&'a Package, &'a Target)>) -> Self {
        let mut seen = BTreeSet::new();
        targets.retain(|(package, target)| seen.insert((&package.id, target.flag())));
        Self { targets, kind, filter: Vec::new() }
    }

    pub fn narrowed(&self, kind: Kind, targets: Vec<(&'a Package, &'a Target)>) -> Self {
        Self { targets, kind, filter: self.filter.clone() }
    }

    fn flags(&self, of_target: impl Fn(&Target) -> Option<String>) -> Vec<String> {
        let packages = self.targets.iter().map(|it| format!("--package={}", it.0.id));
        let targets = self.targets.iter().filter_map(|it| of_target(it.1));
        packages.chain(targets).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// For `cargo build`, which can go on after an error. It builds what `cargo test` will need.
    pub fn build_flags(&self) -> Vec<String> {
        let mut flags = self.flags(|target| {
            let is_named = self.kind == Kind::Targets && target.is_integration_test();
            Some(if is_named { name_or_all(target) } else { "--tests".to_owned() })
        });
        if self.kind == Kind::WholePackages {
            flags.push("--examples".to_owned());
        }
        if self.kind != Kind::Targets && self.targets.iter().any(|it| it.1.doctest) {
            flags.push("--lib".to_owned());
        }
        flags
    }

    pub fn test_flags(&self) -> Vec<String> {
        let mut flags = self.flags(|target| match self.kind {
            Kind::WholePackages => None,
            Kind::Targets => Some(name_or_all(target)),
            Kind::DocTests => Some("--doc".to_owned()),
        });
        flags.push("--".to_owned());
        flags.extend(self.filter.iter().cloned());
        flags
    }
}

/// Cargo skips a target that lacks its features, but refuses to when the target is named.
fn name_or_all(target: &Target) -> String {
    if target.required_features.is_empty() { target.flag() } else { "--tests".to_owned() }
}
