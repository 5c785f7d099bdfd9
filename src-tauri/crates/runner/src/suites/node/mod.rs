//! Vitest, Jest, Mocha, Jasmine, node:test, Playwright Test, and any other `npm test`.

mod build;
mod coverage_limit;
mod detect;
mod framework;
mod imports;
mod install;
mod lints;
mod package;
mod playwright;
mod probes;
mod project;
mod run;
mod script;
mod scripts;
mod settings;
mod shell;
mod test_files;
mod version;

use std::sync::LazyLock;

use localdost_domain::{FileClass, file_name};
use regex::Regex;

pub use self::{
    detect::detect,
    probes::{prepare_for_probes, probe_tools},
};
use self::{
    framework::{Call, Framework},
    imports::Imports,
    package::{Package, parent, upwards},
    project::Project,
    scripts::Step,
    test_files::TestFiles,
};
use crate::{Access, Command, Pick, Result, Results, Sides, Suite, Workspace, suites};

static SETTINGS_FILE: LazyLock<Regex> = LazyLock::new(|| {
    let whole =
        r"package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-.*\.yaml|\.env(\.test)?";
    let starts = r"\.(npm|yarn|babel|swc|mocha)rc|[tj]sconfig|jasmine\.\w+$|setupTests\.";
    let tools = r"(babel|jest|vite|vitest|playwright|rollup|webpack|tsup|esbuild)\.(config|setup|workspace)";
    Regex::new(&format!("^(({whole})$|{starts}|{tools})")).expect("a valid pattern")
});

struct NodeSuite {
    package: Package,
    tests: Tests,
    /// What the test script does before it calls the framework.
    builds: Vec<Step>,
    files: Vec<String>,
    /// Files that its framework would run, but that a package inside it runs too.
    left_to_others: Vec<String>,
}

enum Tests {
    /// A script may call its framework several times, as for several time zones.
    Known(Framework, Vec<Target>),
    Script(Vec<Step>),
    /// The steps of `npm test` that check the code and do not run it.
    Lints(Vec<Step>),
    /// The steps of `npm test` that fail for too little coverage.
    CoverageLimit(Vec<Step>),
}

struct Target {
    call: Call,
    files: TestFiles,
    /// The path of the framework's settings.
    settings: Option<String>,
    /// Whether they point names at files, as they do to test a package by its name, unbuilt.
    has_aliases: bool,
}

impl Suite for NodeSuite {
    fn framework(&self) -> &'static str {
        match self.tests {
            Tests::Known(framework, _) => framework.name(),
            Tests::Script(_) => "npm test",
            Tests::Lints(_) => "npm test checks",
            Tests::CoverageLimit(_) => "npm test coverage limit",
        }
    }

    fn folder(&self) -> &str {
        &self.package.folder
    }

    fn test_files(&self) -> &[String] {
        &self.files
    }

    fn depends_on(&self, path: &str) -> bool {
        let is_above = upwards(self.folder()).any(|folder| folder == parent(path));
        let is_named = |target: &Target| {
            let is_path = |it: &shell::Word| {
                let value = it.text.rsplit('=').next().unwrap_or_default();
                package::join(&target.call.start.folder, value) == path
            };
            target.settings.as_deref() == Some(path)
                || target.call.flags.iter().flatten().any(is_path)
        };
        (is_above && SETTINGS_FILE.is_match(file_name(path)))
            || path == package::join(self.folder(), "test/mocha.opts")
            || self.targets().iter().any(is_named)
    }

    fn uses_browser(&self) -> bool {
        matches!(self.tests, Tests::Known(Framework::Playwright, _))
    }

    fn only_lints(&self) -> bool {
        matches!(self.tests, Tests::Lints(_) | Tests::CoverageLimit(_))
    }

    fn prepare(&self, workspace: &mut Workspace<'_>, sides: &Sides<'_>) -> Result<Vec<String>> {
        workspace.use_tool("node")?;
        // Scripts and tests often call these, but not all do.
        let _ = ["npm", "npx"].map(|name| workspace.use_tool(name));
        let project = Project::around(sides.own, &self.package);
        let paths: Vec<_> =
            sides.own.files().unwrap_or_default().into_iter().map(|it| it.path).collect();
        let imports =
            Imports::from(&self.sources_of_tests(&paths), &|path| sides.own.unmasked(path));
        let builds = build::plan(self, &project, &imports, &paths);
        let mut notes =
            Vec::from_iter(version::note(workspace.lab.machine, sides.own, project.root()));
        // A change to the packages must install, even if no test loads them.
        let changes_packages = Package::read(sides.base, self.folder())
            .is_some_and(|old| !old.dependencies().eq(self.package.dependencies()));
        if !self.needs_only_node(&imports) || !builds.is_empty() || changes_packages {
            notes.extend(install::provide(workspace, sides, &project)?);
        } else if self.package.dependencies().next().is_some() {
            notes.push("The tests import no package, so none was installed for them.".to_owned());
        }
        build::save_plan(workspace, self, &builds)?;
        if self.uses_browser() {
            notes.extend(playwright::prepare(workspace, self)?);
        }
        Ok(notes)
    }

    fn run(&self, workspace: &Workspace<'_>, pick: Pick<'_>, coverage: bool) -> Result<Results> {
        build::then(workspace, self, || match &self.tests {
            Tests::Known(..) => run::run(workspace, self, pick, coverage),
            Tests::Script(steps) => script::run(workspace, &self.package, steps),
            Tests::Lints(steps) => lints::run(workspace, &self.package, steps),
            Tests::CoverageLimit(steps) => {
                let manifest = package::join(self.folder(), "package.json");
                let commands = steps.iter().map(|step| command_for(workspace, step, Access::Tests));
                suites::coverage_limit::check(workspace, manifest, commands)
            }
        })
    }
}

impl NodeSuite {
    fn targets(&self) -> &[Target] {
        match &self.tests {
            Tests::Known(_, targets) => targets,
            Tests::Script(_) | Tests::Lints(_) | Tests::CoverageLimit(_) => &[],
        }
    }

    /// Its test files, or what looks like them where it has no list.
    fn sources_of_tests(&self, paths: &[String]) -> Vec<String> {
        if !self.files.is_empty() {
            return self.files.clone();
        }
        let is_test = |it: &&String| {
            package::below(self.folder(), it).is_some() && FileClass::of(it) == FileClass::Test
        };
        paths.iter().filter(is_test).cloned().collect()
    }

    fn needs_only_node(&self, imports: &Imports) -> bool {
        let is_plain = |call: &Call| {
            let loaders = ["-r", "--require", "--import", "--loader", "--experimental-loader"];
            call.start.program() == "node"
                && call.values(&loaders).is_empty()
                && !call.start.line().contains("NODE_OPTIONS")
        };
        matches!(self.tests, Tests::Known(Framework::NodeTest, _))
            && self.targets().iter().all(|target| is_plain(&target.call))
            && !self.files.is_empty()
            && imports.packages.is_empty()
            && !imports.is_partial
    }
}

/// Installs the package in `folder`, if there is one, whatever its tests need.
pub(super) fn install_in(
    workspace: &mut Workspace<'_>,
    sides: &Sides<'_>,
    folder: &str,
) -> Result<Vec<String>> {
    let Some(package) = Package::read(sides.own, folder) else { return Ok(Vec::new()) };
    workspace.use_tool("node")?;
    install::provide(workspace, sides, &Project::around(sides.own, &package))
}

/// Runs a step as a package manager would, with the packages' programs on its `PATH`.
fn command_for(workspace: &Workspace<'_>, step: &Step, access: Access) -> Command {
    let programs =
        upwards(&step.folder).map(|it| workspace.root().join(it).join("node_modules/.bin"));
    let programs: Vec<_> = programs.map(|it| it.to_string_lossy().into_owned()).collect();
    let manifest = workspace.read(package::join(&step.folder, "package.json")).unwrap_or_default();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let field = |name: &str| manifest[name].as_str().unwrap_or_default();
    Command::shell(&format!("PATH=$LOCALDOST_BIN:$PATH; {}", step.line()))
        .env("npm_package_name", field("name"))
        .env("npm_package_version", field("version"))
        .folder(&step.folder)
        .env("LOCALDOST_BIN", programs.join(":"))
        .env("npm_config_update_notifier", "false")
        .access(access)
}
