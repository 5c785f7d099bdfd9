//! Runs the base's version of each edited or missing test against the new code. One that
//! fails shows a behavior that the change alters, whatever the new tests say.

use std::collections::{BTreeSet, HashSet};

use localdost_domain::{
    BehaviorChange, FileClass, FileStatus, MissingCause, Side, steady_id, words::some_of,
};
use localdost_runner::{Case, Fault, Result, Status, Stop};

use crate::{
    Evidence,
    bench::Bench,
    bugs,
    cause::{self, Search},
    environment::{Need, sign},
    first_run::Ran,
    missing::Successor,
    naming,
    observed::{Choice, Key, Observed, is_unloaded},
    probes::MOST_SHOWN,
};

pub(crate) fn applies(bench: &Bench<'_>, ran: &Ran<'_>) -> bool {
    let has_old_tests = bench.edits.has_old_tests() || !ran.gone.is_empty();
    has_old_tests && bench.edits.changes_product() && ran.can_swap_tests(bench)
}

/// Returns how many of them now fail.
pub(crate) fn run(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    evidence: &mut Evidence,
) -> Result<usize> {
    if !applies(bench, ran) {
        return Ok(0);
    }
    let Some(choice) = choice(bench, ran) else { return Ok(0) };
    // The settings and the test script may be what leaves a test out.
    let is_filtered = ran.gone.iter().any(|gone| gone.cause != MissingCause::Removed);
    let old_tests = bench.edits.indexes(|piece| {
        let old_class = FileClass::of(bench.edits.files[piece.file].stat.base_path());
        old_class == FileClass::Test || (is_filtered && old_class == FileClass::TestConfig)
    });
    bench.log("Running the base's tests against the new code");
    bench.limit = None;
    bench.runs_as_the_base = is_filtered;
    let found = bench
        .edits
        .move_between(&bench.head.workspace, &[], &old_tests)
        .and_then(|()| compare(bench, ran, &choice, &old_tests, evidence));
    bench.runs_as_the_base = false;
    bench.edits.move_between(&bench.head.workspace, &old_tests, &[])?;
    ran.or_note(found, "The base's tests could not run against the new code.")
}

fn choice(bench: &Bench<'_>, ran: &Ran<'_>) -> Option<Choice> {
    let own: HashSet<&String> = bench.base_suite(ran.index)?.test_files().iter().collect();
    let edited = bench.edits.test_files().filter(|file| file.stat.status != FileStatus::Added);
    let edited = edited.map(|file| file.stat.base_path().to_owned());
    let edited = edited.filter(|path| path.starts_with(ran.plan.suite.folder()));
    let gone = ran.gone.iter().map(|gone| gone.key.id.file.clone());
    let (mut files, support): (BTreeSet<String>, BTreeSet<String>) =
        edited.chain(gone).partition(|path| own.contains(path));
    // Any test that ran may read an edited helper, snapshot or data file.
    match ran.choice() {
        _ if support.is_empty() => {}
        Choice::Files(selected) => files.extend(selected),
        _ => return Some(Choice::All),
    }
    (!files.is_empty()).then(|| Choice::Files(files.into_iter().collect()))
}

fn compare(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    choice: &Choice,
    old_tests: &[usize],
    evidence: &mut Evidence,
) -> Result<usize> {
    let now = bench.observe(Side::New, ran.index, choice)?.map_err(Stop::NotRun)?;
    if now.is_cut_short && ran.stopped.is_none() {
        let reason = "The base's tests did not run to their end against the new code.";
        ran.left_out.push(reason.to_owned());
    }
    for gone in &mut ran.gone {
        if gone.successor == Successor::Unchecked && now.passes(&gone.key) {
            gone.successor = Successor::Checked;
        }
    }
    // One that fails as the change has it is judged already.
    let failures = now.failures().filter(|(key, _)| !ran.first.fails(key));
    let (stranded, failed): (Vec<_>, Vec<_>) = failures.partition(|(_, case)| cannot_start(case));
    if !stranded.is_empty() {
        let files: BTreeSet<&str> = stranded.iter().map(|(key, _)| key.id.file.as_str()).collect();
        ran.notes.push(format!(
            "The base's version of {} cannot start on the new code, so it was not compared.",
            some_of(&Vec::from_iter(files))
        ));
    }
    let mut failed: Vec<Key> = failed.into_iter().map(|(key, _)| key.clone()).collect();
    if failed.is_empty() {
        return Ok(0);
    }
    let narrow = Choice::narrowest(&failed, choice);
    let before = bench.observe(Side::Old, ran.index, &narrow)?.map_err(Stop::NotRun)?;
    failed.retain(|key| before.passes(key));
    bench.expect(ran.plan, before.took.max(ran.first.took));
    for _ in 0..if failed.is_empty() { 0 } else { 2 } {
        let again = bench.attempt(Side::New, ran.index, &narrow)?;
        failed.retain(|key| again.fails(key));
    }
    let trace =
        |key: &Key| now.case(key).and_then(|it| it.failure.as_ref()).map_or("", |it| &it.detail);
    let causes = Search::with(bench, ran.index, &narrow, old_tests, |search| {
        failed.iter().map(|key| search.in_product(key, trace(key))).collect::<Result<Vec<_>>>()
    })?;
    let mut seen = HashSet::new();
    for (key, cause) in failed.iter().zip(causes) {
        let cause = cause.unwrap_or_default();
        let cited = cause::citations(bench, &cause, trace(key));
        let place = cited.first().map(|it| (it.path.clone(), it.line));
        let shown = evidence.behavior_changes.iter().filter(|it| it.shown).count() < MOST_SHOWN
            && (seen.insert(cause.clone()) || cause.is_empty());
        let change = behavior_change(ran, &now, key, place.unwrap_or((key.id.file.clone(), 1)));
        evidence.behavior_changes.extend(change.map(|it| BehaviorChange { shown, ..it }));
    }
    evidence.behavior_changes.sort_by_key(|change| !change.shown);
    Ok(failed.len())
}

/// It imports a module or a name that the change moves, which alters nothing for a user. Or it lacks
/// something else that is no result of the code.
fn cannot_start(case: &Case) -> bool {
    let Some(failure) = &case.failure else { return false };
    let is_an_import =
        ["ImportError", "Cannot find module"].iter().any(|name| failure.message.contains(name));
    let lacks_something = sign(failure).is_some_and(|sign| sign.need != Need::File);
    is_unloaded(case) || (is_an_import && failure.fault != Fault::Assertion) || lacks_something
}

fn behavior_change(
    ran: &Ran<'_>,
    now: &Observed,
    key: &Key,
    (path, line): (String, u32),
) -> Option<BehaviorChange> {
    let test = naming::result(key, now.case(key)?, ran.plan.source());
    let (before, after) = bugs::values(test.failure.as_ref()?);
    let verb = match ran.first.status(key) {
        Some(Status::Skipped) => "skips",
        Some(_) => "edits",
        None => match ran.gone.iter().find(|gone| gone.key == *key).map(|gone| gone.cause) {
            Some(MissingCause::Skipped) => "skips",
            Some(MissingCause::Filtered) => "leaves out",
            _ => "removes or renames",
        },
    };
    Some(BehaviorChange {
        id: steady_id("change", &[&test.id]),
        title: format!("The change {verb} a test that now fails"),
        path,
        line,
        input: format!("the old test \"{}\"", test.label),
        before: if before == "The test passes." { "The test passed.".to_owned() } else { before },
        after,
        shown: true,
        test_id: Some(test.id),
        ..BehaviorChange::default()
    })
}
