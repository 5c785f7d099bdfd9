//! The packages that are installed together: a workspace, or one package alone.

use localdost_domain::{Snapshot, file_name};

use super::package::{Package, globs, join, parent, strings, text, upwards, yaml};

pub struct Project {
    /// The first one is the root.
    pub packages: Vec<Package>,
}

impl Project {
    pub fn around(files: &dyn Snapshot, package: &Package) -> Self {
        for root in upwards(&package.folder).filter_map(|folder| Package::read(files, folder)) {
            let project = Self::at(files, root);
            let is_member = project.packages.iter().any(|it| it.folder == package.folder);
            if is_member && project.packages.len() > 1 {
                return project;
            }
        }
        // A package that asks for nothing finds its tools in the one above.
        let above = upwards(&package.folder).filter_map(|folder| Package::read(files, folder));
        let root = above.into_iter().find(|it| it.dependencies().next().is_some());
        Self::at(files, root.unwrap_or_else(|| package.clone()))
    }

    pub fn at(files: &dyn Snapshot, root: Package) -> Self {
        let listed = &root.json["workspaces"];
        let mut patterns = strings(listed.get("packages").unwrap_or(listed));
        let for_pnpm = text(files, &join(&root.folder, "pnpm-workspace.yaml")).unwrap_or_default();
        patterns.extend(strings(&yaml(&for_pnpm)["packages"]));
        if patterns.is_empty() {
            return Self { packages: vec![root] };
        }
        let (left_out, wanted): (Vec<_>, Vec<_>) =
            patterns.iter().partition(|it| it.starts_with('!'));
        let [left_out, wanted] = [left_out, wanted].map(|list| {
            globs(list.iter().map(|it| join(&root.folder, it.trim_start_matches('!'))))
        });
        let all = crate::suites::layout::paths_with_submodules(files);
        let manifests =
            all.iter().map(String::as_str).filter(|path| file_name(path) == "package.json");
        let members = manifests.map(parent).filter(|it| {
            wanted.is_match(it)
                && !left_out.is_match(it)
                && *it != root.folder
                && !it.contains("node_modules")
        });
        let members: Vec<_> = members.filter_map(|folder| Package::read(files, folder)).collect();
        Self { packages: [vec![root], members].concat() }
    }

    pub fn root(&self) -> &Package {
        &self.packages[0]
    }

    /// The members that a package needs, each after those that it needs itself.
    pub fn needed_by(&self, package: &Package) -> Vec<&Package> {
        let mut order = Vec::new();
        self.visit(package, &mut vec![package.folder.clone()], &mut order);
        order
    }

    fn visit<'p>(
        &'p self,
        package: &Package,
        seen: &mut Vec<String>,
        order: &mut Vec<&'p Package>,
    ) {
        for member in &self.packages {
            if member.name().is_some_and(|it| package.depends_on(it))
                && !seen.contains(&member.folder)
            {
                seen.push(member.folder.clone());
                self.visit(member, seen, order);
                order.push(member);
            }
        }
    }
}
