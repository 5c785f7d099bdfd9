//! Tests that the change concerns, and that no suite has run.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use localdost_codemap::CodeMap;
use localdost_domain::{
    FileClass, FileStatus, Lack, LackCause, Outcome, Snapshot, SuiteRun, TestScope, extension,
    file_name, upwards,
    words::{count, some_of},
};
use localdost_runner::{Suite, detect, is_set_aside};

use crate::{
    Evidence, Request,
    select::{self, name_of},
};

const ADVICE: &str = "To run them, name a command in the tests block of .localdost/review.yml.";
/// Endings of files that one test framework can test, by the name of the first.
const LANGUAGES: [(&str, &str); 11] = [
    ("JavaScript", "js mjs cjs jsx ts mts cts tsx vue svelte"),
    ("Python", "py"),
    ("Go", "go"),
    ("Rust", "rs"),
    ("Java", "java kt scala groovy"),
    ("PHP", "php"),
    ("Ruby", "rb"),
    ("C#", "cs fs vb"),
    ("Elixir", "ex exs"),
    ("Swift", "swift"),
    ("Dart", "dart"),
];

/// Each says that it did not run.
pub(crate) fn suites(request: &Request<'_>, evidence: &Evidence) -> Vec<SuiteRun> {
    let testing = request.testing;
    let sides = request.scope.base.as_deref().zip(request.scope.head.as_deref());
    // A repo's own command, or a report, need not say which files its tests came from.
    let names_its_files = request.setup.command.is_none() && testing.junit.is_empty();
    let runs_tests = testing.options.scope != TestScope::None && !testing.findings_only;
    let Some((base, head)) = sides.filter(|_| names_its_files && runs_tests) else {
        return Vec::new();
    };
    let suites = detect(head, request.setup);
    let account = Account::new(request, evidence, &suites);
    let mut unrun = lost_suites(request, base, &suites, &account);
    let mut absent = head.lacking();
    absent.retain(|lack| lack.cause == LackCause::PartialClone && is_a_test_file(&lack.path));
    if !absent.is_empty() {
        unrun.push(not_run("Tests that the clone lacks".to_owned(), &Lack::describe(&absent)));
    }
    // With no test at all, the review says so already.
    if let Some(map) = request.map.filter(|_| !evidence.tests.is_empty()) {
        unrun.extend(left_alone(request, map, head, &account));
    }
    unrun
}

/// Which test files are accounted for.
struct Account<'a> {
    /// With whether a test of it passed or failed.
    with_results: HashMap<&'a str, bool>,
    /// Those of suites that have said that some of their tests did not run.
    told_of: HashSet<&'a str>,
    /// The folders of scripts whose results name no file.
    scripted: Vec<&'a str>,
    /// The path that each changed file has now, by the one that it had.
    renamed: HashMap<&'a str, &'a str>,
}

impl<'a> Account<'a> {
    fn new(request: &Request<'a>, evidence: &'a Evidence, suites: &'a [Box<dyn Suite>]) -> Self {
        let mut with_results: HashMap<&str, bool> = HashMap::new();
        for test in evidence.tests.iter().filter(|test| test.tests_repo.is_none()) {
            *with_results.entry(&test.file).or_default() |= test.outcome != Outcome::Skipped;
        }
        let has_told = |suite: &&dyn Suite| {
            let name = name_of(*suite);
            evidence.suites.iter().filter(|run| run.name == name).any(|run| {
                run.not_run.is_some() || !run.left_out.is_empty() || run.files_not_selected > 0
            })
        };
        let told_of =
            suites.iter().map(Box::as_ref).filter(has_told).flat_map(|suite| suite.test_files());
        let stats = request.scope.change.files.iter().map(|file| &file.stat);
        let renamed: HashMap<_, _> = stats.map(|stat| (stat.base_path(), &*stat.path)).collect();
        let missing = evidence.suites.iter().flat_map(|run| &run.missing);
        let missing = missing.map(|test| renamed.get(&*test.file).map_or(&*test.file, |now| *now));
        let scripts =
            suites.iter().filter(|suite| suite.test_files().is_empty() && !suite.only_lints());
        Self {
            with_results,
            told_of: told_of.map(String::as_str).chain(missing).collect(),
            scripted: scripts.map(|suite| suite.folder()).collect(),
            renamed,
        }
    }

    /// Whether nothing more needs to be said of it.
    fn is_explained(&self, file: &str) -> bool {
        self.told_of.contains(file) || self.may_be_scripted(file)
    }

    fn may_be_scripted(&self, file: &str) -> bool {
        language(file) == Some("JavaScript") && upwards(file).any(|up| self.scripted.contains(&up))
    }

    fn ran(&self, file: &str) -> bool {
        self.with_results.get(file) == Some(&true)
    }
}

/// The base's suites that the head has no way to run, as when its test script is gone.
fn lost_suites(
    request: &Request<'_>,
    base: &dyn Snapshot,
    suites: &[Box<dyn Suite>],
    account: &Account<'_>,
) -> Vec<SuiteRun> {
    let mut lost = Vec::new();
    for old in detect(base, request.setup).iter().filter(|old| !old.only_lints()) {
        let name = name_of(old.as_ref());
        if suites.iter().any(|suite| name_of(suite.as_ref()) == name) {
            continue;
        }
        let is_lost = |file: &&str| {
            let now = account.renamed.get(file).unwrap_or(file);
            !account.with_results.contains_key(now) && !account.told_of.contains(now)
        };
        let files: Vec<&str> =
            old.test_files().iter().map(String::as_str).filter(is_lost).collect();
        let reason = if old.test_files().is_empty() {
            "The base runs this test script, and the change takes it away.".to_owned()
        } else if !files.is_empty() {
            let number = count(files.len(), "test file");
            format!(
                "The base runs {number} that nothing runs with this change: {}.",
                some_of(&files)
            )
        } else {
            continue;
        };
        lost.push(not_run(name, &reason));
    }
    lost
}

fn left_alone(
    request: &Request<'_>,
    map: &CodeMap<'_>,
    head: &dyn Snapshot,
    account: &Account<'_>,
) -> Vec<SuiteRun> {
    let is_a_test = |file: &str| is_a_test_file(file) && !account.is_explained(file);
    // A helper may define tests that run under the name of the file that imports it.
    let has_no_result = |file: &str| {
        let has_result = |file: &str| account.with_results.contains_key(file);
        !has_result(file) && !map.importers(file).into_iter().any(has_result)
    };
    let dependents = select::dependents(request).into_iter().map(|dependent| dependent.path);
    let mut unrun: BTreeSet<&str> = dependents
        .filter(|file| map.has_tests(file) && is_a_test(file) && has_no_result(file))
        .collect();
    let mut untried_languages = BTreeSet::new();
    let mut reached = Vec::new();
    for (file, known) in request.scope.change.files.iter().zip(request.files) {
        let path = file.stat.path.as_str();
        let reaching = known.reached_by.iter().map(String::as_str);
        let is_product = FileClass::of(path).is_product_code();
        let only_skipped = is_product && !reaching.clone().any(|test| account.ran(test));
        let edited = (file.stat.status != FileStatus::Deleted).then_some(path);
        let tests = reaching.chain(edited).filter(|test| map.has_tests(test) && is_a_test(test));
        unrun.extend(tests.filter(|test| only_skipped || has_no_result(test)));
        untried_languages.extend(language(path).filter(|_| is_product));
        if !known.reached_by.is_empty() {
            reached.push(path);
        }
    }
    let further = request.dependents_of(&reached).into_iter();
    unrun.extend(
        further.filter(|test| map.has_tests(test) && is_a_test(test) && has_no_result(test)),
    );
    // Where the map shows no link, any test of the language may be the one.
    for file in account.with_results.keys().chain(&account.told_of) {
        language(file).inspect(|language| _ = untried_languages.remove(language));
    }
    let all_files = if untried_languages.is_empty() { Ok(Vec::new()) } else { head.files() };
    let all_files = all_files.unwrap_or_default();
    for path in all_files.iter().map(|file| file.path.as_str()) {
        let is_untried = language(path).is_some_and(|name| untried_languages.contains(name));
        if is_untried && is_a_test(path) && (map.has_tests(path) || is_named_as_a_test(path)) {
            unrun.insert(path);
        }
    }

    let mut by_language: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for file in unrun {
        by_language.entry(language(file).unwrap_or("other")).or_default().push(file);
    }
    let suite = |(language, files): (&str, Vec<&str>)| {
        let number = count(files.len(), "test file");
        let are_skipped = files.iter().all(|file| account.with_results.contains_key(file));
        let reason = if are_skipped {
            format!("All tests of the changed code were skipped, in {}.", some_of(&files))
        } else {
            format!("Nothing ran {number} of the changed code: {}. {ADVICE}", some_of(&files))
        };
        not_run(format!("{language} tests"), &reason)
    };
    by_language.into_iter().map(suite).collect()
}

fn language(path: &str) -> Option<&'static str> {
    let has_ending = |endings: &str| endings.split(' ').any(|ending| ending == extension(path));
    LANGUAGES.iter().find(|(_, endings)| has_ending(endings)).map(|(name, _)| *name)
}

fn is_a_test_file(path: &str) -> bool {
    FileClass::of(path) == FileClass::Test && !is_set_aside(path)
}

fn is_named_as_a_test(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    ["Test", "Tests", "Spec", "_test", "_spec"].iter().any(|end| stem.ends_with(end))
}

fn not_run(name: String, reason: &str) -> SuiteRun {
    SuiteRun { name, not_run: Some(reason.to_owned()), ..SuiteRun::default() }
}
