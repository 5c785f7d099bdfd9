//! Runs the change's new tests against the old code. One that passes there does not show that
//! the change works.

use std::{collections::BTreeSet, rc::Rc};

use localdost_domain::{
    BaseOutcome, Side,
    words::{self, count, shorten},
};
use localdost_runner::{Result, Status, Stop};

use crate::{
    Evidence,
    bench::Bench,
    first_run::Ran,
    observed::{Choice, Key, Observed},
};

const FIX_WORDS: [&str; 8] =
    ["fix", "fixes", "fixed", "bug", "bugfix", "hotfix", "regression", "mend"];

/// Returns how many tests are new.
pub(crate) fn run(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    evidence: &mut Evidence,
) -> Result<usize> {
    let Some(choice) = choice(bench, ran) else { return Ok(0) };
    bench.log("Running the change's tests against the old code");
    // The test of a fix for a hang does hang there.
    bench.expect(ran.plan, ran.first.took);
    let found = compare(bench, ran, &choice, evidence);
    ran.or_note(found, "The new tests could not run against the old code.")
}

fn choice(bench: &Bench<'_>, ran: &Ran<'_>) -> Option<Choice> {
    let passed = ran.first.cases.iter().filter(|(_, case)| case.status == Status::Passed);
    let files_that_ran: BTreeSet<&str> = passed.map(|(key, _)| key.id.file.as_str()).collect();
    let edited =
        bench.edits.test_files().filter(|it| it.stat.added > 0).map(|it| it.stat.path.as_str());
    let edited: Vec<&str> = edited.filter(|it| it.starts_with(ran.plan.suite.folder())).collect();
    let files: Vec<String> = edited
        .iter()
        .filter(|it| files_that_ran.contains(*it))
        .map(|it| (*it).to_owned())
        .collect();
    if files_that_ran.is_empty() || edited.is_empty() || !ran.can_swap_tests(bench) {
        None
    } else if files.is_empty() {
        // A data file can hold the new cases.
        let is_data = |path: &&str| !ran.plan.suite.test_files().iter().any(|it| it == path);
        edited.iter().any(is_data).then(|| ran.choice())
    } else {
        Some(Choice::Files(files))
    }
}

fn compare(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    choice: &Choice,
    evidence: &mut Evidence,
) -> Result<usize> {
    let before = as_the_base_has_them(bench, ran, choice)?;
    let is_chosen =
        |key: &Key| !matches!(choice, Choice::Files(files) if !files.contains(&key.id.file));
    let mut new: Vec<(Key, String)> = Vec::new();
    let passed = ran.first.cases.iter().filter(|(_, case)| case.status == Status::Passed);
    for (key, _) in passed.filter(|(key, _)| is_chosen(key)) {
        let on_base = match before.status(key) {
            Some(Status::Passed | Status::Flaky) => BaseOutcome::Passed,
            Some(Status::Failed) => BaseOutcome::Failed,
            None if !before.is_cut_short && bench.edits.may_add_test(&key.id) => {
                BaseOutcome::Absent
            }
            _ => continue,
        };
        ran.on_base.insert(key.clone(), on_base);
        if on_base == BaseOutcome::Absent {
            new.push((key.clone(), key.id.title.clone()));
        }
    }
    if new.is_empty() {
        return Ok(0);
    }
    put_tests(bench, Side::New)?;
    let on_old_code = bench.observe(Side::Old, ran.index, choice);
    put_tests(bench, Side::Old)?;
    let on_old_code = on_old_code?.map_err(Stop::NotRun)?;
    let passing = new.iter().filter(|(key, _)| on_old_code.passes(key));
    let passing: Vec<String> =
        passing.map(|(_, title)| format!("\"{}\"", shorten(title, 100))).collect();
    let failing = new.iter().filter(|(key, _)| on_old_code.fails(key)).count();
    if failing > 0 {
        let of = count(new.len(), "new test");
        ran.notes.push(format!(
            "The old code fails {failing} of {of}, so the tests do notice this change."
        ));
    }
    let is_fix = is_fix(bench);
    if !passing.is_empty() && (failing == 0 || is_fix) {
        evidence.suggestions.push(suggestion(
            passing,
            if is_fix { "fix" } else { "change" },
            failing,
        ));
    }
    Ok(new.len())
}

fn as_the_base_has_them(
    bench: &mut Bench<'_>,
    ran: &Ran<'_>,
    choice: &Choice,
) -> Result<Rc<Observed>> {
    if let Some(known) = ran.known_base() {
        return Ok(known);
    }
    let base = bench.edits.snapshot(Side::Old);
    if matches!(choice, Choice::Files(files) if files.iter().all(|it| base.blob_id(it).is_none())) {
        return Ok(Rc::default());
    }
    bench.observe(Side::Old, ran.index, choice)?.map(Rc::new).map_err(Stop::NotRun)
}

/// Gives the base's checkout one side's tests.
fn put_tests(bench: &mut Bench<'_>, side: Side) -> Result<()> {
    let edits = Rc::clone(&bench.edits);
    let base = bench.base()?;
    edits.test_files().try_for_each(|file| edits.put(base, file, side))
}

fn is_fix(bench: &Bench<'_>) -> bool {
    let subject = &bench.request.scope.change.subject;
    let mut parts = words::parts(&subject.title).chain(words::parts(&subject.description));
    parts.any(|part| FIX_WORDS.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

fn suggestion(titles: Vec<String>, what: &str, failing: usize) -> String {
    let (tests, pass, they) = if titles.len() == 1 {
        ("test", "passes", "it does")
    } else {
        ("tests", "pass", "they do")
    };
    let advice = match failing {
        0 => "Add a test that fails on the old code.",
        _ => "That is fine for a test that guards what already worked.",
    };
    format!(
        "The new {tests} {} {pass} without the {what} too, so {they} not show that the {what} works. {advice}",
        words::some_of(&titles)
    )
}
