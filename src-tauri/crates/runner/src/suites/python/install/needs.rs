//! Decides what to install, and what to settle for when that fails.

use std::collections::BTreeSet;

use localdost_domain::words::list;

use super::{
    super::{
        Framework, PythonSuite, below,
        read::{self, Imports, Requirement},
        split,
    },
    Checkout, Interpreter,
};
use crate::{Sides, declares};

/// Often listed with the test tools, though no test needs them unless it imports them.
const NOT_FOR_TESTS: &str = "black build codecov coverage coveralls flake8 isort mypy nox pip \
    pre-commit pylint pyright ruff sphinx tox twine types wheel";
const NO_OFFLINE_BUILD: [&str; 3] = ["maturin", "mesonpy", "scikit_build_core.build"];

#[derive(Debug, Default)]
pub struct Needs {
    runtime: BTreeSet<Requirement>,
    tools: BTreeSet<Requirement>,
    pins: BTreeSet<Requirement>,
    /// The names among these that the code imports, and pytest with its plugins.
    used: BTreeSet<String>,
    /// What our reporter needs. It is never loosened.
    framework: Vec<Requirement>,
    /// Versions that proved too new.
    pub limits: Vec<Requirement>,
    /// The repo's own packages, of which no copy may stay installed.
    pub own: Vec<String>,
    pub notes: Vec<String>,
}

/// One way to call pip.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Attempt {
    pub requirements: BTreeSet<String>,
    pub constraints: BTreeSet<String>,
    /// Ends the note that says why this fallback was taken.
    pub settles_for: Option<&'static str>,
}

impl Needs {
    pub fn of(
        suite: &PythonSuite,
        checkout: &Checkout<'_>,
        python: &Interpreter,
        sides: &Sides<'_>,
    ) -> Self {
        let main = checkout.main();
        let mut left_out = BTreeSet::new();
        let mut needs = Self::of_product(checkout, &mut left_out);
        let (by_tests, by_product) = imports(suite, checkout);
        let is_pytest = suite.framework == Framework::Pytest;
        let is_plugin = |name: &str| is_pytest && name.starts_with("pytest");
        let is_imported = |name: &str| by_tests.uses(name) || by_product.uses(name);

        let declared = needs.resolve(main.for_tests.clone(), checkout, &mut left_out);
        let is_linter = |name: &str| {
            NOT_FOR_TESTS
                .split_whitespace()
                .any(|it| name == it || name.starts_with(&format!("{it}-")))
        };
        let has_test_list = !declared.is_empty();
        needs.tools = declared;
        needs.tools.retain(|it| !is_linter(&it.name) || by_tests.uses(&it.name));
        let inherited = checkout.parents.iter().flat_map(|it| it.optional.values());
        let optional = main.optional.values().chain(inherited).flatten().cloned();
        for offered in needs.resolve(optional.collect(), checkout, &mut BTreeSet::new()) {
            let name = &offered.name;
            if !needs.names(name) && (by_tests.uses(name) || (is_plugin(name) && !has_test_list)) {
                needs.tools.insert(offered);
            }
        }
        if is_pytest {
            needs
                .framework
                .extend(Requirement::parse(&format!("pytest>={}", python.oldest_pytest())));
            needs
                .tools
                .extend(suite.settings.plugins.iter().filter_map(|it| Requirement::parse(it)));
        }
        needs.pins.extend(read::pins(sides.own, &suite.folder));
        needs.add_undeclared(checkout, sides, &by_tests, &by_product);
        let all = needs.runtime.iter().chain(&needs.tools).map(|it| it.name.clone());
        needs.used = all.filter(|it| is_plugin(it) || is_imported(it)).collect();
        needs.add_build_tools(checkout);
        if !left_out.is_empty() {
            needs.notes.push(format!(
                "Only packages from a registry are installed, which leaves out {}.",
                list(&Vec::from_iter(left_out))
            ));
        }
        needs
    }

    pub fn at_run_time(checkout: &Checkout<'_>) -> Self {
        let needs = Self::of_product(checkout, &mut BTreeSet::new());
        Self { used: needs.runtime.iter().map(|it| it.name.clone()).collect(), ..needs }
    }

    fn of_product(checkout: &Checkout<'_>, left_out: &mut BTreeSet<String>) -> Self {
        let names = checkout.projects.iter().filter_map(|it| it.name.as_deref());
        let mut needs = Self { own: names.map(Requirement::normal).collect(), ..Self::default() };
        let runtime = checkout.projects.iter().flat_map(|it| it.runtime.clone());
        needs.runtime = needs.resolve(runtime.collect(), checkout, left_out);
        needs
    }

    /// Follows the extras of the repo's own projects. Constraints go to `pins`.
    fn resolve(
        &mut self,
        mut lines: Vec<String>,
        checkout: &Checkout<'_>,
        left_out: &mut BTreeSet<String>,
    ) -> BTreeSet<Requirement> {
        let (mut found, mut seen) = (BTreeSet::new(), BTreeSet::new());
        while let Some(line) = lines.pop() {
            if !seen.insert(line.clone()) {
                continue;
            }
            let target = line.strip_prefix("-e").unwrap_or(&line).trim();
            if let Some(constraint) = line.strip_prefix("-c ") {
                let pin = Requirement::parse(constraint);
                self.pins.extend(pin.map(|it| Requirement { extras: Vec::new(), ..it }));
            } else if let Some(extras) = target.strip_prefix(".[") {
                let extras = extras.trim_end_matches(']').split(',');
                lines.extend(extras.flat_map(|it| checkout.main().extra(it)));
            } else if let Some(requirement) = Requirement::parse(target) {
                match checkout.project_named(&requirement.name) {
                    Some(own) => {
                        lines.extend(requirement.extras.iter().flat_map(|it| own.extra(it)))
                    }
                    None => _ = found.insert(requirement),
                }
            } else if target.contains("://") && !target.starts_with('-') {
                // The address itself may hold a password.
                let name = target.split_once("egg=").map_or(target, |it| it.1);
                let name = name.split(['@', '&']).next().and_then(Requirement::parse);
                let name = name.map_or("one given by its address".to_owned(), |it| it.name);
                left_out.extend(checkout.project_named(&name).is_none().then_some(name));
            }
        }
        found
    }

    fn add_undeclared(
        &mut self,
        checkout: &Checkout<'_>,
        sides: &Sides<'_>,
        by_tests: &Imports,
        by_product: &Imports,
    ) {
        // With a list of dependencies, a missing one is the change's fault and must show.
        let declares_nothing = self.runtime.is_empty() && checkout.main().name.is_none();
        let of_product =
            by_product.well_known().filter(|it| declares_nothing || it.1 == "setuptools");
        let folder = &checkout.main().folder;
        let is_removed = |package: &str| {
            declares(sides.base, folder, package) && !declares(sides.own, folder, package)
        };
        let local = checkout.module_names();
        let mut added = BTreeSet::new();
        for (module, package) in by_tests.well_known().chain(of_product) {
            if !local.contains(module)
                && !self.names(package)
                && checkout.project_named(package).is_none()
                && !is_removed(package)
            {
                self.tools.insert(Requirement::named(package));
                added.insert(package);
            }
        }
        // Every environment once had this module, and later versions of setuptools dropped it.
        if !self.is_empty() && [by_tests, by_product].iter().any(|it| it.uses("pkg-resources")) {
            self.tools.extend(Requirement::parse("setuptools<80"));
        }
        added.remove("setuptools");
        added.remove("pytest");
        if !added.is_empty() {
            let added = list(&Vec::from_iter(added));
            self.notes
                .push(format!("No manifest lists {added}, so the imports chose what to install."));
        }
    }

    fn add_build_tools(&mut self, checkout: &Checkout<'_>) {
        for project in &checkout.projects {
            if project.has_extensions {
                let lines = project.for_building.iter().map(String::as_str).chain(["setuptools"]);
                let tools: Vec<_> = lines.filter_map(Requirement::parse).collect();
                self.used.extend(tools.iter().map(|it| it.name.clone()));
                self.tools.extend(tools);
            } else if let Some(backend) =
                project.backend.as_deref().filter(|it| NO_OFFLINE_BUILD.contains(it))
            {
                self.notes.push(format!(
                    "The modules that {backend} compiles were not built. To build them, add a \
                     setup command to the tests: block."
                ));
            }
        }
    }

    fn names(&self, name: &str) -> bool {
        self.runtime.iter().chain(&self.tools).any(|it| it.name == name)
    }

    pub fn is_empty(&self) -> bool {
        self.runtime.is_empty() && self.tools.is_empty() && self.framework.is_empty()
    }

    /// From the most faithful to the least.
    pub fn attempts(&self) -> Vec<Attempt> {
        let attempt = |wanted: Vec<Requirement>, pins: Vec<&Requirement>, settles_for| Attempt {
            requirements: wanted.iter().chain(&self.framework).map(|it| it.to_string()).collect(),
            constraints: pins.into_iter().chain(&self.limits).map(|it| it.to_string()).collect(),
            settles_for,
        };
        let all = || self.runtime.iter().chain(&self.tools);
        let is_runtime = |pin: &&Requirement| self.runtime.iter().any(|it| it.name == pin.name);
        // Only that bound keeps `pkg_resources` there.
        let loosen =
            |it: &Requirement| if it.name == "setuptools" { it.clone() } else { it.any_version() };
        let loose_tools = self.runtime.iter().cloned().chain(self.tools.iter().map(loosen));
        let imported = all().filter(|it| self.used.contains(&it.name) || it.name == "setuptools");
        let mut attempts = vec![
            attempt(all().cloned().collect(), self.pins.iter().collect(), None),
            attempt(
                loose_tools.collect(),
                self.pins.iter().filter(is_runtime).collect(),
                Some("other versions of the test tools"),
            ),
            // Settings, such as Django's, name packages that no code imports.
            attempt(all().map(loosen).collect(), Vec::new(), Some("any version of each package")),
            attempt(
                imported.map(loosen).collect(),
                Vec::new(),
                Some("only the packages that the code imports, in any version"),
            ),
        ];
        attempts.dedup_by(|a, b| {
            (&a.requirements, &a.constraints) == (&b.requirements, &b.constraints)
        });
        attempts
    }
}

/// What the tests import, and what the code under test does.
fn imports(suite: &PythonSuite, checkout: &Checkout<'_>) -> (Imports, Imports) {
    let beside_tests: BTreeSet<_> = suite.test_files.iter().map(|it| split(it).0).collect();
    let is_test = |path: &&String| {
        let (folder, name) = split(below(&suite.folder, path).unwrap_or(path));
        name == "conftest.py"
            || name.starts_with("test")
            || name.ends_with("_test.py")
            // Helpers lie beside the tests. Other folders there hold samples.
            || (folder.split('/').any(|it| it == "test" || it == "tests")
                && beside_tests.contains(split(path).0))
    };
    let is_product = |path: &&String| {
        let own = below(&suite.folder, path).unwrap_or(path);
        !["setup.py", "noxfile.py", "doc", "scripts/", "bench", "tests/"]
            .iter()
            .any(|it| own.starts_with(it))
    };
    let own = checkout.sources_in(&suite.folder);
    let own = own.filter(|path| !suite.left_out.iter().any(|it| below(it, path).is_some()));
    let (tests, others): (Vec<_>, Vec<_>) = own.partition(is_test);
    let product = others.into_iter().filter(is_product);
    (Imports::of(checkout.files, tests.into_iter()), Imports::of(checkout.files, product))
}
