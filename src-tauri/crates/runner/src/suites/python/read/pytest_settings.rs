//! Which files pytest collects in a project, and which plugins its settings need.

use globset::{Glob, GlobSet};
use localdost_domain::Snapshot;
use serde_json::Value;

use super::{
    super::{below, join, split, text, upwards},
    ini_in, pattern, strings, toml_in,
};

/// The start of an option or a setting, and the plugin that defines it.
const PLUGINS: [(&str, &str); 14] = [
    ("--cov", "pytest-cov"),
    ("--no-cov", "pytest-cov"),
    ("-n", "pytest-xdist"),
    ("--numprocesses", "pytest-xdist"),
    ("--dist", "pytest-xdist"),
    ("--timeout", "pytest-timeout"),
    ("timeout", "pytest-timeout"),
    ("--benchmark", "pytest-benchmark"),
    ("--reruns", "pytest-rerunfailures"),
    ("--asyncio", "pytest-asyncio"),
    ("asyncio_", "pytest-asyncio"),
    ("--ds", "pytest-django"),
    ("--reuse-db", "pytest-django"),
    ("DJANGO_SETTINGS_MODULE", "pytest-django"),
];

#[derive(Clone, Default)]
pub struct PytestSettings {
    pub is_present: bool,
    pub plugins: Vec<String>,
    /// What pytest must be told beyond its settings.
    pub arguments: Vec<String>,
    /// Whether a plain `pytest` fails for too little coverage.
    pub has_coverage_limit: bool,
    /// These two are from the repo's root.
    test_paths: Vec<String>,
    ignored: Vec<String>,
    within: GlobSet,
    skipped_folders: GlobSet,
    test_names: GlobSet,
    doctest_names: GlobSet,
}

impl PytestSettings {
    pub fn read(files: &dyn Snapshot, folder: &str) -> Self {
        let found = upwards(folder).find_map(|it| Some((it, section_in(files, it)?)));
        let is_present = found.is_some();
        let (home, section) = found.unwrap_or((folder, Value::Null));
        let words = |key: &str| match &section[key] {
            Value::String(line) => shlex::split(line).unwrap_or_default(),
            list => strings(list),
        };
        let options = words("addopts");
        let values_of = |option: &str| -> Vec<String> {
            let joined = options.iter().filter_map(|it| it.strip_prefix(option)?.strip_prefix('='));
            let apart = options.windows(2).filter(|it| it[0] == option).map(|it| it[1].as_str());
            joined.chain(apart).map(str::to_owned).collect()
        };
        let mut test_names = words("python_files");
        if test_names.is_empty() {
            test_names = vec!["test_*.py".into(), "*_test.py".into()];
        }
        let mut doctest_names = values_of("--doctest-glob");
        doctest_names
            .extend(options.iter().any(|it| it == "--doctest-modules").then(|| "*.py".into()));
        let used = options.iter().chain(super::entries(&section).map(|(key, _)| key));
        let plugins = used.filter_map(|word| PLUGINS.iter().find(|it| word.starts_with(it.0)));
        let mut plugins: Vec<_> = plugins.map(|it| it.1.to_owned()).collect();
        plugins.extend(words("required_plugins"));
        let mut arguments = Vec::new();
        let django = django_settings(files, folder).filter(|_| !is_present);
        if let Some(module) = &django {
            test_names = vec!["test*.py".into()];
            plugins.push("pytest-django".into());
            arguments = vec![format!("--ds={module}"), "-opython_files=test*.py".into()];
        }
        // pytest follows `testpaths` only when it starts beside its settings.
        let test_paths = if home == folder { words("testpaths") } else { Vec::new() };
        let test_paths: Vec<_> = test_paths.iter().map(|it| join(folder, it)).collect();
        Self {
            is_present: is_present || django.is_some(),
            plugins,
            arguments,
            has_coverage_limit: has_coverage_limit(files, home, &options),
            ignored: values_of("--ignore").iter().map(|it| join(folder, it)).collect(),
            within: globs(&test_paths),
            test_paths,
            skipped_folders: globs(&words("norecursedirs")),
            test_names: globs(&test_names),
            doctest_names: globs(&doctest_names),
        }
    }

    /// Whether `testpaths` asks for this folder, or for something in it.
    pub fn names(&self, folder: &str) -> bool {
        self.test_paths.iter().any(|it| it == folder || below(folder, it).is_some())
    }

    pub fn collects(&self, files: &dyn Snapshot, path: &str) -> bool {
        let name = split(path).1;
        let is_test = name.ends_with(".py")
            && (self.test_names.is_match(name)
                || self.test_names.is_match(path)
                || self.test_paths.iter().any(|it| it == path));
        let is_skipped = |it: &str| {
            self.ignored.iter().any(|ignored| ignored == it)
                || self.skipped_folders.is_match(split(it).1)
                || self.skipped_folders.is_match(it)
        };
        (is_test || self.doctest_names.is_match(name))
            && (self.test_paths.is_empty() || upwards(path).any(|it| self.within.is_match(it)))
            && !upwards(path).any(|it| !it.is_empty() && is_skipped(it))
            && (is_test || text(files, path).contains(">>> "))
    }
}

/// In pytest's own order.
fn section_in(files: &dyn Snapshot, folder: &str) -> Option<Value> {
    let ini = |name: &str, section: &str| ini_in(files, folder, name)[section].clone();
    let tool = toml_in(files, folder, "pyproject.toml")["tool"]["pytest"].clone();
    let sections = [
        toml_in(files, folder, "pytest.toml")["pytest"].clone(),
        ini("pytest.ini", "pytest"),
        ini(".pytest.ini", "pytest"),
        tool["ini_options"].clone(),
        tool,
        ini("tox.ini", "pytest"),
        ini("setup.cfg", "tool:pytest"),
    ];
    sections.into_iter().find(Value::is_object)
}

fn has_coverage_limit(files: &dyn Snapshot, folder: &str, options: &[String]) -> bool {
    let measures = options.iter().any(|option| option == "--cov" || option.starts_with("--cov="));
    let sets_limit = |name: &&str| text(files, &join(folder, name)).contains("\nfail_under");
    measures
        && (options.iter().any(|option| option.starts_with("--cov-fail-under"))
            || [".coveragerc", "pyproject.toml", "setup.cfg", "tox.ini"].iter().any(sets_limit))
}

/// Django's tests need its set-up and a database, which pytest-django gives them.
fn django_settings(files: &dyn Snapshot, folder: &str) -> Option<String> {
    let manage = Some(text(files, &join(folder, "manage.py"))).filter(|it| !it.is_empty())?;
    let found = pattern(r#"DJANGO_SETTINGS_MODULE['"],\s*['"]([\w.]+)"#).captures(&manage)?;
    Some(found[1].to_owned())
}

fn globs(patterns: &[String]) -> GlobSet {
    GlobSet::new(patterns.iter().filter_map(|it| Glob::new(it).ok())).unwrap_or_default()
}
