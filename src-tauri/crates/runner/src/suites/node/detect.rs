//! Finds the suites of each package.

use std::collections::BTreeSet;

use localdost_domain::{FileClass, Snapshot, file_name};

use super::{
    NodeSuite, Target, Tests, coverage_limit,
    framework::{Call, Framework},
    package::{Package, below, parent},
    scripts::{self, Step},
    settings::Settings,
    shell::{self, Word},
    test_files::{TestFiles, is_script},
};
use crate::Suite;

const NOT_THE_PRODUCT: &str = "node_modules bower_components fixtures fixture __fixtures__ \
    testdata vendor third_party dist .yarn";
/// At the root, or around a package. Elsewhere, as in `src/email/templates`, it is the product's.
const SAMPLES: &str = "examples example samples templates template";
const HOUSEKEEPING: &str = "rm rimraf del del-cli shx cp mv mkdir cat kill pkill sleep";
const USUAL_SCRIPTS: [&str; 6] = ["test", "test:unit", "test:ci", "unit", "test:e2e", "e2e"];

pub fn detect(files: &dyn Snapshot) -> Vec<Box<dyn Suite>> {
    let all = files.files().unwrap_or_default();
    let lies_in = |path: &str, names: &str| {
        path.split('/').any(|part| names.split_whitespace().any(|it| it == part))
    };
    let mut paths: Vec<&str> = all.iter().map(|it| it.path.as_str()).collect();
    paths.retain(|it| {
        !lies_in(it, NOT_THE_PRODUCT) && !lies_in(it.split('/').next().unwrap_or_default(), SAMPLES)
    });
    let packages = paths.iter().filter(|it| file_name(it) == "package.json").map(|it| parent(it));
    let (samples, mut folders): (Vec<_>, Vec<_>) = packages.partition(|it| lies_in(it, SAMPLES));
    paths.retain(|path| samples.iter().all(|it| below(it, path).is_none()));
    folders.sort_unstable();
    let mut suites: Vec<NodeSuite> = Vec::new();
    for package in folders.into_iter().filter_map(|folder| Package::read(files, folder)) {
        let inside = |path: &&str| below(&package.folder, path).is_some() && is_script(path);
        let sources: Vec<&str> = paths.iter().copied().filter(inside).collect();
        let found = suites_of(files, &package, &sources, &suites);
        suites.extend(found);
    }
    // A file belongs to the innermost package that runs it.
    let mut taken = BTreeSet::new();
    for suite in suites.iter_mut().rev() {
        let files = std::mem::take(&mut suite.files).into_iter();
        let framework = suite.framework();
        (suite.files, suite.left_to_others) =
            files.partition(|file| taken.insert((framework, file.clone())));
    }
    suites.retain(|suite| !suite.files.is_empty() || suite.left_to_others.is_empty());
    suites.into_iter().map(|suite| Box::new(suite) as Box<dyn Suite>).collect()
}

/// `outer` holds the suites of the packages around it, among others.
fn suites_of(
    files: &dyn Snapshot,
    package: &Package,
    sources: &[&str],
    outer: &[NodeSuite],
) -> Vec<NodeSuite> {
    let named =
        package.script_names().filter(|it| it.starts_with("test") && !USUAL_SCRIPTS.contains(it));
    let scripts: Vec<_> =
        USUAL_SCRIPTS.into_iter().chain(named).map(|it| scripts::steps(package, it)).collect();
    let suite = |tests, builds, files| NodeSuite {
        package: package.clone(),
        tests,
        builds,
        files,
        left_to_others: Vec::new(),
    };
    let mut suites: Vec<NodeSuite> = Vec::new();
    // Their files are named like any test's, and other frameworks are set to leave them alone.
    let mut browser_folders: Vec<String> = Vec::new();
    for framework in Framework::ALL {
        let is_call = |step: &Step| Framework::called_by(step).is_some_and(|it| it.0 == framework);
        let scripted = scripts.iter().find(|steps| steps.iter().any(is_call));
        let is_covered = outer.iter().any(|it| {
            it.framework() == framework.name() && below(it.folder(), &package.folder).is_some()
        });
        // A script of the repo's own may be what starts the framework, with what it needs.
        let has_script = !scripts[0].is_empty() && framework != Framework::Playwright;
        let unscripted = || plain_call(package, framework).filter(|_| !is_covered && !has_script);
        let Some(steps) = scripted.cloned().or_else(|| Some(vec![unscripted()?])) else { continue };
        let mut targets: Vec<Target> = Vec::new();
        for call in steps.iter().filter(|it| is_call(it)).filter_map(Call::of) {
            if targets.iter().all(|it| it.call != call) {
                let settings = Settings::of(files, package, &call);
                let files = TestFiles::of(files, package, &call, &settings);
                if framework == Framework::Playwright {
                    browser_folders.extend(
                        files
                            .roots
                            .iter()
                            .filter(|it| it.contains("e2e") || it.contains("playwright"))
                            .cloned(),
                    );
                }
                let has_aliases = ["alias", "moduleNameMapper", "tsconfigPaths"]
                    .iter()
                    .any(|it| settings.mentions(it));
                targets.push(Target { call, files, has_aliases, settings: settings.path });
            }
        }
        let is_for_browser = |path: &str| {
            framework != Framework::Playwright
                && browser_folders.iter().any(|it| below(it, path).is_some())
        };
        let runs = |path: &&&str| {
            targets.iter().any(|it| it.files.contains(path)) && !is_for_browser(path)
        };
        let found: Vec<_> = sources.iter().filter(runs).map(|it| (*it).to_owned()).collect();
        let last = steps.iter().rposition(is_call).unwrap_or_default();
        let builds: Vec<_> =
            steps[..last].iter().filter(|it| Framework::called_by(it).is_none()).cloned().collect();
        // Tests that are compiled first have no file yet, and run only as a whole.
        let is_compiled =
            scripted.is_some() && sources.iter().any(|it| FileClass::of(it) == FileClass::Test);
        let is_set_up = scripted.is_some()
            || framework != Framework::Playwright
            || targets[0].settings.is_some();
        if is_set_up && (!found.is_empty() || is_compiled) {
            suites.push(suite(Tests::Known(framework, targets), builds, found));
        }
    }
    if has_own_tests(package, &scripts[0]) {
        let own = scripts[0].iter().filter(|it| Framework::called_by(it).is_none());
        let own = own.filter(|step| !tests_another_package(step));
        suites.push(suite(Tests::Script(own.cloned().collect()), Vec::new(), Vec::new()));
    }
    let first_call = scripts[0].iter().position(|step| Framework::called_by(step).is_some());
    let builds = &scripts[0][..first_call.unwrap_or_default()];
    let checks = scripts::checks(package);
    if !checks.is_empty() {
        suites.push(suite(Tests::Lints(checks), builds.to_vec(), Vec::new()));
    }
    let limits = coverage_limit::steps(files, package, &scripts[0]);
    if !limits.is_empty() {
        suites.push(suite(Tests::CoverageLimit(limits), builds.to_vec(), Vec::new()));
    }
    suites
}

/// Whether these steps of `npm test` check something that no known framework does.
fn has_own_tests(package: &Package, steps: &[Step]) -> bool {
    if let Some(last) = steps.iter().rposition(|it| Framework::called_by(it).is_some()) {
        let tidies = |step: &Step| HOUSEKEEPING.split_whitespace().any(|it| it == step.program());
        return steps[last + 1..].iter().any(|step| !tidies(step) && !tests_another_package(step));
    }
    !hands_tests_on(package)
        && steps.iter().any(|it| !["npm", "pnpm", "yarn", "tsc"].contains(&it.program()))
}

/// That package has suites of its own.
fn tests_another_package(step: &Step) -> bool {
    ["npm", "pnpm", "yarn"].contains(&step.program()) && step.has(&["test", "t"])
}

/// What is left of such a script only builds, and its success would read as a passed test.
fn hands_tests_on(package: &Package) -> bool {
    let hands_on =
        |step: &Step| step.has(&["turbo", "lerna", "nx", "wsrun"]) || step.runs_in_a_container();
    let commands = shell::commands(package.script("test").unwrap_or_default());
    let steps = Vec::from_iter(commands.into_iter().map(|words| Step { words, ..Step::default() }));
    steps.iter().any(|it| hands_on(it) && it.has(&["test"]))
        || steps.iter().rfind(|it| hands_on(it) || !it.is_chore()).is_some_and(hands_on)
}

fn plain_call(package: &Package, framework: Framework) -> Option<Step> {
    let (_, command) = framework.package().filter(|(name, _)| package.depends_on(name))?;
    let words = command.split(' ').map(Word::literal).collect();
    Some(Step { folder: package.folder.clone(), env: Vec::new(), words })
}
