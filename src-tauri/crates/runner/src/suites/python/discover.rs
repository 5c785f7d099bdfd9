//! Finds the Python projects that have tests, and which framework each uses.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use localdost_domain::Snapshot;
use regex::Regex;

use super::{
    Framework, PythonSuite, below,
    coverage_limit::CoverageLimit,
    join,
    read::{self, PytestSettings},
    split, text, upwards,
};
use crate::Suite;

const NOT_PRODUCT: &str = "fixtures __fixtures__ testdata test_data examples example samples \
    vendor vendored _vendor third_party thirdparty node_modules site-packages venv build dist \
    generated";
/// Enough to tell the style of a project's tests.
const MOST_FILES_SAMPLED: usize = 100;

pub(in crate::suites) fn detect(files: &dyn Snapshot) -> Vec<Box<dyn Suite>> {
    let paths: Vec<String> =
        files.files().unwrap_or_default().into_iter().map(|it| it.path).collect();
    let projects = project_folders(&paths);
    let mut by_project: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in &paths {
        if [".py", ".txt", ".rst", ".md"].iter().any(|it| path.ends_with(it)) {
            let project = upwards(split(path).0).find(|it| projects.contains(it));
            by_project.entry(project.unwrap_or("")).or_default().push(path);
        }
    }
    let mut suites: Vec<PythonSuite> =
        by_project.iter().filter_map(|(folder, own)| suite_in(files, folder, own)).collect();
    for suite in &mut suites {
        let nested = projects.iter().filter(|it| **it != suite.folder);
        let nested: Vec<_> = nested.filter(|it| below(&suite.folder, it).is_some()).collect();
        suite.left_out.extend(nested.into_iter().map(|it| it.to_string()));
    }
    let mut all: Vec<Box<dyn Suite>> = Vec::new();
    for suite in suites {
        let has_limit = suite.framework == Framework::Pytest && suite.settings.has_coverage_limit;
        let limit = has_limit.then(|| CoverageLimit(suite.clone()));
        all.push(Box::new(suite));
        all.extend(limit.map(|limit| Box::new(limit) as Box<dyn Suite>));
    }
    all
}

/// A manifest among the tests, or inside a package, does not start a project.
pub(super) fn project_folders(paths: &[String]) -> BTreeSet<&str> {
    let exists = |path: String| paths.binary_search(&path).is_ok();
    let manifests = paths.iter().map(|it| split(it)).filter(|it| read::MANIFESTS.contains(&it.1));
    manifests
        .filter(|(folder, name)| {
            let is_among_tests = folder.split('/').any(|it| ["test", "tests"].contains(&it));
            let is_package = *name != "pyproject.toml" && exists(join(folder, "__init__.py"));
            folder.is_empty() || !(is_among_tests || is_package || aside(folder).is_some())
        })
        .map(|(folder, _)| folder)
        .collect()
}

/// The start of `folder`, up to its first part that holds no code of the product.
pub(super) fn aside(folder: &str) -> Option<&str> {
    let is_aside =
        |name: &str| name.starts_with('.') || NOT_PRODUCT.split_whitespace().any(|it| it == name);
    upwards(folder).filter(|it| is_aside(split(it).1)).last()
}

fn suite_in(files: &dyn Snapshot, folder: &str, own: &[&str]) -> Option<PythonSuite> {
    if !own.iter().any(|it| it.ends_with(".py")) {
        return None;
    }
    let settings = PytestSettings::read(files, folder);
    let mut left_out = BTreeSet::new();
    let mut candidates = Vec::new();
    for path in own {
        match aside(split(path).0).filter(|it| !settings.names(it)) {
            Some(folder) => _ = left_out.insert(folder.to_owned()),
            None => candidates.push(*path),
        }
    }
    let for_pytest: Vec<&str> =
        candidates.iter().copied().filter(|it| settings.collects(files, it)).collect();
    let for_unittest =
        || candidates.iter().copied().filter(|it| has_unittests(files, it)).collect();
    let uses_pytest = !for_pytest.is_empty()
        && (settings.is_present
            || candidates.iter().any(|it| split(it).1 == "conftest.py")
            || read::MANIFESTS.iter().any(|it| text(files, &join(folder, it)).contains("pytest"))
            || for_pytest.iter().take(MOST_FILES_SAMPLED).any(|it| needs_pytest(&text(files, it))));
    let (framework, test_files): (_, Vec<&str>) = if uses_pytest {
        (Framework::Pytest, for_pytest)
    } else {
        (Framework::Unittest, for_unittest())
    };
    (!test_files.is_empty()).then(|| PythonSuite {
        framework,
        folder: folder.to_owned(),
        test_files: test_files.into_iter().map(str::to_owned).collect(),
        left_out: left_out.into_iter().collect(),
        settings,
    })
}

fn needs_pytest(source: &str) -> bool {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| read::pattern(r"(?m)^(import|from) pytest\b"));
    static PLAIN_TEST: LazyLock<Regex> = LazyLock::new(|| {
        read::pattern(r"(?m)^((async )?def test_|class Test\w*(\((object)?\))?:)")
    });
    IMPORT.is_match(source) || (PLAIN_TEST.is_match(source) && !source.contains("unittest"))
}

fn has_unittests(files: &dyn Snapshot, path: &str) -> bool {
    static TEST: LazyLock<Regex> = LazyLock::new(|| {
        read::pattern(r"(?m)^\s+(async )?def test\w*\(\s*self|^def load_tests\(|^class .*Test.*\):")
    });
    let (folder, name) = split(path);
    if name == "__init__.py" {
        return split(folder).1.starts_with("test") && TEST.is_match(&text(files, path));
    }
    let is_named_so = name.starts_with("test") || name.ends_with("_test.py");
    is_named_so && name.ends_with(".py") && TEST.is_match(&text(files, path))
}
