//! Tests that need the `.env` file which git ignores. Most loaders pass over a missing one in
//! silence, so no error tells. A run with a stand-in for the file does.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::Path,
};

use localdost_domain::{Side, decode_text, upwards};
use localdost_runner::Result;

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

/// The reason for each test whose result hangs on such a file. `retry` ran `choice` without it.
pub(crate) fn find(
    bench: &mut Bench<'_>,
    ran: &Ran<'_>,
    choice: &Choice,
    verdicts: &HashMap<Key, Verdict>,
    retry: &Observed,
) -> Result<HashMap<Key, String>> {
    if verdicts.is_empty() || ran.hung || ran.plan.tests_repo.is_some() {
        return Ok(HashMap::new());
    }
    let mut files = stand_ins(bench, ran.plan.suite.folder());
    files.retain(|path, _| !bench.head.workspace.exists(path));
    let Some(first) = files.keys().next() else { return Ok(HashMap::new()) };
    bench.log(&format!("Running them with a stand-in for {first}"));
    for (path, text) in &files {
        bench.head.workspace.write(path, text.as_bytes())?;
    }
    let seen = bench.attempt(Side::New, ran.index, choice);
    files.keys().try_for_each(|path| bench.head.workspace.remove(path))?;
    let seen = seen?;

    let advice = format!(
        "It reads {first}, which is no part of the repo. Give its settings under env in the tests \
         block of .localdost/review.yml."
    );
    let message = |run: &Observed, key| Some(run.case(key)?.failure.as_ref()?.message.clone());
    let mut excused = HashMap::new();
    for (key, verdict) in verdicts {
        let first_message = message(&ran.first, key);
        let fails_otherwise = verdict.failed_on_base()
            && seen.fails(key)
            && message(retry, key) == first_message
            && message(&seen, key) != first_message;
        if seen.passes(key) || fails_otherwise {
            excused.insert(key.clone(), excuses::sentences(&ran.failure(key).message, &advice));
        }
    }
    Ok(excused)
}

/// By path. Values come from the repo's example alone: the user's own never enter the sandbox.
fn stand_ins(bench: &Bench<'_>, project: &str) -> BTreeMap<String, String> {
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
                let text =
                    stand_in(example.as_deref().unwrap_or_default(), &own.unwrap_or_default());
                files.insert(path_of(name), text);
            }
        }
    }
    files
}

fn small_file(path: &Path) -> Option<String> {
    let found = fs::metadata(path).ok()?;
    if !found.is_file() || found.len() > LARGEST_FILE {
        return None;
    }
    Some(decode_text(&fs::read(path).ok()?).into_owned())
}

/// The example's settings, and a made-up value for each name that has none there.
fn stand_in(example: &str, own: &str) -> String {
    let given: BTreeMap<&str, &str> =
        settings(example).filter(|(_, value)| !value.is_empty()).collect();
    let names: BTreeSet<&str> =
        settings(example).chain(settings(own)).map(|(name, _)| name).collect();
    names.iter().map(|name| format!("{name}={}\n", given.get(name).unwrap_or(&"1"))).collect()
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
    assert_eq!(stand_in("UNITS=10\r\nHOST=\r\n", own), "API_KEY=1\nHOST=1\nKEY=1\nUNITS=10\n");
}
