//! Runs the base's version of each edited, skipped or deleted test against the new code. One that
//! fails shows a behavior that the change alters, whatever the new tests say.

use std::collections::{BTreeSet, HashSet};

use localdost_domain::{BehaviorChange, FileClass, FileStatus, Side, steady_id};
use localdost_runner::{Result, Status, Stop};

use crate::{
    Evidence,
    bench::Bench,
    bugs,
    cause::{self, Search},
    first_run::Ran,
    naming,
    observed::{Choice, Key, Observed},
    probes::MOST_SHOWN,
};

/// Returns how many of them now fail.
pub(crate) fn run(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    evidence: &mut Evidence,
) -> Result<usize> {
    let Some(choice) = choice(bench, ran) else { return Ok(0) };
    let files = bench.edits.files;
    let old_tests = bench.edits.indexes(|it| {
        it.class == FileClass::Test && files[it.file].stat.status != FileStatus::Added
    });
    bench.log("Running the base's tests against the new code");
    bench.limit = None;
    let found = bench
        .edits
        .move_between(&bench.head.workspace, &[], &old_tests)
        .and_then(|()| compare(bench, ran, &choice, &old_tests, evidence));
    bench.edits.move_between(&bench.head.workspace, &old_tests, &[])?;
    ran.or_note(found, "The base's tests could not run against the new code.")
}

fn choice(bench: &Bench<'_>, ran: &Ran<'_>) -> Option<Choice> {
    if bench.prepared(ran.index).is_err() || !ran.can_swap_tests(bench) {
        return None;
    }
    let own: HashSet<String> = bench.base_test_files(ran.plan).into_iter().collect();
    let edited = bench.edits.test_files().filter(|it| it.stat.status != FileStatus::Added);
    let edited =
        edited.map(|it| it.stat.base_path()).filter(|it| it.starts_with(ran.plan.suite.folder()));
    let (tests, support): (Vec<&str>, Vec<&str>) = edited.partition(|path| own.contains(*path));
    let mut files: BTreeSet<String> = tests.into_iter().map(str::to_owned).collect();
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
        ran.summary.left_out.push(reason.to_owned());
    }
    // One that fails as the change has it is judged already.
    let failures = now.failures().map(|(key, _)| key.clone());
    let mut failed: Vec<Key> = failures.filter(|key| !ran.first.fails(key)).collect();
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
        None => "removes or renames",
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
