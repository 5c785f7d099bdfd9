//! Tests that need settings which are no part of the repo: an ignored `.env` file, or variables of
//! the user's shell. Most code passes over a missing one in silence, so no error tells. A run with
//! stand-ins does.
//!
//! Values come from the repo's example file alone. The user's own never enter the sandbox.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    env, fs,
    path::Path,
    sync::LazyLock,
};

use localdost_domain::{Side, decode_text, file_name, upwards, words::some_of};
use localdost_runner::Result;
use regex::Regex;

use crate::{
    bench::Bench,
    excuses,
    first_run::Ran,
    observed::{Choice, Key, Observed},
    verdict::Verdict,
};

const EXAMPLES: [&str; 4] = [".env.example", ".env.sample", ".env.template", ".env.dist"];
const USUAL_FILES: [&str; 3] = [".env", ".env.local", ".env.test"];
const LARGEST_FILE: u64 = 1 << 20;
const MOST_FILES_SEARCHED: usize = 200;
const MADE_UP_VALUE: &str = "1";

type Settings = BTreeMap<String, String>;

/// The reason for each test whose result hangs on such a setting. `retry` ran `choice` without it.
pub(crate) fn find(
    bench: &mut Bench<'_>,
    ran: &Ran<'_>,
    choice: &Choice,
    verdicts: &HashMap<Key, Verdict>,
    retry: &Observed,
) -> Result<HashMap<Key, String>> {
    // A test that passes on the base needs no such setting, unless the change brings a new one.
    // Otherwise a stand-in could only switch faulty code off.
    let mut changed = bench.edits.files.iter().map(|file| file_name(&file.stat.path));
    let adds_settings = changed.any(|name| EXAMPLES.contains(&name));
    let suspects =
        || verdicts.iter().filter(|(_, verdict)| adds_settings || !verdict.passed_on_base());
    if suspects().next().is_none() || ran.hung || ran.plan.tests_repo.is_some() {
        return Ok(HashMap::new());
    }
    let mut files = env_files(bench, ran.plan.suite.folder());
    files.retain(|path, _| !bench.head.workspace.exists(path));
    let variables = variables(bench, ran, suspects().map(|(key, _)| key), &files);
    let needed: Vec<&String> = variables.keys().chain(files.keys()).collect();
    if needed.is_empty() {
        return Ok(HashMap::new());
    }
    let needed = some_of(&needed);
    bench.log(&format!("Running them with stand-ins for {needed}"));
    let seen = run_with(bench, ran, choice, &files, &variables)?;

    let advice = format!(
        "It reads settings that are no part of the repo ({needed}). Give them under env in the \
         tests block of .localdost/review.yml."
    );
    let message = |run: &Observed, key| Some(run.case(key)?.failure.as_ref()?.message.clone());
    let mut excused = HashMap::new();
    for (key, verdict) in suspects() {
        let first_message = message(&ran.first, key);
        let fails_otherwise = seen.fails(key)
            && message(retry, key) == first_message
            && message(&seen, key) != first_message;
        if seen.passes(key) || (verdict.failed_on_base() && fails_otherwise) {
            excused.insert(key.clone(), excuses::sentences(&ran.failure(key).message, &advice));
        }
    }
    Ok(excused)
}

fn run_with(
    bench: &mut Bench<'_>,
    ran: &Ran<'_>,
    choice: &Choice,
    files: &BTreeMap<String, Settings>,
    variables: &Settings,
) -> Result<Observed> {
    for (path, settings) in files {
        let text: String =
            settings.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        bench.head.workspace.write(path, text.as_bytes())?;
    }
    for (name, value) in variables {
        bench.head.workspace.set_env(name, value.trim_matches(['"', '\'']));
    }
    let seen = bench.attempt(Side::New, ran.index, choice);
    variables.keys().for_each(|name| bench.head.workspace.unset_env(name));
    files.keys().try_for_each(|path| bench.head.workspace.remove(path))?;
    seen
}

/// By path.
fn env_files(bench: &Bench<'_>, project: &str) -> BTreeMap<String, Settings> {
    let head = bench.edits.snapshot(Side::New);
    let clone = bench.request.scope.change.subject.repo_path.as_deref().map(Path::new);
    let mut files = BTreeMap::new();
    for folder in upwards(project) {
        let path_of = |name: &str| format!("{folder}/{name}").trim_start_matches('/').to_owned();
        let example = EXAMPLES.iter().find_map(|name| head.unmasked(&path_of(name)));
        let example = example.map(|bytes| decode_text(&bytes).into_owned());
        for name in USUAL_FILES {
            let own = clone.and_then(|clone| small_file(&clone.join(path_of(name))));
            if own.is_some() || (name == ".env" && example.is_some()) {
                let example = example.as_deref().unwrap_or_default();
                files.insert(path_of(name), stand_in(example, &own.unwrap_or_default()));
            }
        }
    }
    files
}

/// Those that the tests or their imports read, that the sandbox lacks, and that the user's shell,
/// one of `files` or the error itself shows to be expected.
fn variables<'k>(
    bench: &Bench<'_>,
    ran: &Ran<'_>,
    tests: impl Iterator<Item = &'k Key>,
    files: &BTreeMap<String, Settings>,
) -> Settings {
    let mut errors = String::new();
    let mut sources = BTreeSet::new();
    for key in tests.take(MOST_FILES_SEARCHED) {
        errors += &ran.failure(key).message;
        sources.insert(key.id.file.as_str());
        sources.extend(bench.request.map.iter().flat_map(|map| map.dependencies(&key.id.file, 3)));
    }
    let head = bench.edits.snapshot(Side::New);
    let texts =
        sources.into_iter().take(MOST_FILES_SEARCHED).filter_map(|path| head.read(path).ok()?);
    let mut names: BTreeSet<String> = texts.flat_map(|text| variables_read(&text)).collect();
    names.retain(|name| !bench.head.workspace.has_env(name));
    let stand_in = |name: String| {
        let given = files.values().find_map(|settings| settings.get(&name)).cloned();
        let is_expected = env::var_os(&name).is_some() || errors.contains(&name);
        Some((name, given.or(is_expected.then(|| MADE_UP_VALUE.to_owned()))?))
    };
    names.into_iter().filter_map(stand_in).collect()
}

fn variables_read(code: &str) -> Vec<String> {
    static READ: LazyLock<Regex> = LazyLock::new(|| {
        let reader = r#"process\.env\.|(?:process\.env\[|environ\[|environ\.get\(|[gG]etenv\(|env::var\()["']"#;
        Regex::new(&format!(r"(?:{reader})([A-Z][A-Z0-9_]+)")).expect("a valid pattern")
    });
    READ.captures_iter(code).map(|found| found[1].to_owned()).collect()
}

fn small_file(path: &Path) -> Option<String> {
    let found = fs::metadata(path).ok()?;
    if !found.is_file() || found.len() > LARGEST_FILE {
        return None;
    }
    Some(decode_text(&fs::read(path).ok()?).into_owned())
}

/// The example's settings, and a made-up value for each name that has none there.
fn stand_in(example: &str, own: &str) -> Settings {
    let made_up = settings(own).chain(settings(example)).map(|(name, _)| (name, MADE_UP_VALUE));
    let given = settings(example).filter(|(_, value)| !value.is_empty());
    made_up.chain(given).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn settings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    // A line inside a key of several lines can end in `=` too, but has small letters.
    let is_name = |name: &str| {
        !name.is_empty()
            && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
    };
    text.lines()
        .filter_map(|line| line.trim().trim_start_matches("export ").split_once('='))
        .map(|(name, value)| (name.trim(), value.trim()))
        .filter(move |(name, _)| is_name(name))
}

#[test]
fn a_stand_in_holds_no_value_of_the_users() {
    let own = "# Mine\nexport API_KEY=hunter2\nUNITS=99\nKEY=\"-----\nbWluZQ==\n\"\n";
    let expected = [("API_KEY", "1"), ("HOST", "1"), ("KEY", "1"), ("UNITS", "10")];
    let expected = expected.map(|(name, value)| (name.to_owned(), value.to_owned()));
    assert_eq!(stand_in("UNITS=10\r\nHOST=\r\n", own), Settings::from(expected));
}
