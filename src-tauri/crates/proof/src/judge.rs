//! Who is to blame for each failure: the change, the past, chance, or the test.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use localdost_domain::{
    Attempts, BaseOutcome, Blame, FileClass, Outcome, Side, Snapshot, TestResult,
    words::{count, shorten},
};
use localdost_runner::{Failure, Fault, Result, Status};

use crate::{
    Evidence, artifacts,
    bench::Bench,
    bugs,
    cause::{Cause, Search},
    environment::{lack, misses_own_module, missing_module},
    first_run::Ran,
    observed::{Choice, Key, Observed, is_unloaded},
};

pub(crate) struct Verdict {
    pub blame: Blame,
    pub why: String,
    pub on_base: Option<BaseOutcome>,
    pub cause: Cause,
}

fn verdict(blame: Blame, on_base: Option<BaseOutcome>, why: impl Into<String>) -> Verdict {
    Verdict { blame, why: why.into(), on_base, cause: Cause::new() }
}

pub(crate) fn judge(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    evidence: &mut Evidence,
) -> Result<()> {
    let failures: HashMap<Key, Failure> = (ran.first.failures())
        .map(|(key, case)| (key.clone(), case.failure.clone().unwrap_or_default()))
        .collect();
    let failed: Vec<Key> = ran.first.failures().map(|(key, _)| key.clone()).collect();
    if failed.is_empty() {
        return Ok(());
    }
    bench.limit = None;
    if ran.hung {
        time_the_base(bench, ran, &failed)?;
    }
    let (choice, attempts) = repeat(bench, ran, &failed)?;
    // In a slow suite, some test is under way when the time is up. It has no result.
    let interrupted = failed.iter().rfind(|it| ran.hung && failures[*it].fault == Fault::Timeout);
    if let Some(key) = interrupted.filter(|it| attempts[*it] == Attempts { failed: 1, total: 3 }) {
        ran.tests.retain(|(it, _)| it != key);
        if ran.summary.left_out.is_empty() {
            ran.summary.left_out.push(failures[key].message.clone());
        }
    }
    let steady: Vec<Key> =
        failed.iter().filter(|it| attempts[*it].failed == attempts[*it].total).cloned().collect();
    let mut verdicts = against_base(bench, ran, &choice, &steady, evidence)?;
    leave_out_what_could_not_run(bench, ran, &failures, &mut verdicts);

    let is_open = |key: &&Key| {
        verdicts.get(*key).is_some_and(|it| matches!(it.blame, Blame::Regression | Blame::NewTest))
    };
    let open: Vec<Key> = steady.iter().filter(is_open).cloned().collect();
    let choice = if choice == ran.choice() { choice } else { Choice::narrowest(&open, &choice) };
    let changes_product = bench.edits.changes_product();
    Search::with(bench, ran.index, &choice, &[], |search| {
        let mut causes: Vec<Cause> = Vec::new();
        for key in &open {
            let Some(verdict) = verdicts.remove(key) else { continue };
            let verdict = trace(search, key, &failures[key], verdict, changes_product)?;
            causes.extend((verdict.blame == Blame::Regression).then(|| verdict.cause.clone()));
            verdicts.insert(key.clone(), verdict);
        }
        // A new test has no old result to return to, but may show the same bug as an old one.
        for (key, verdict) in verdicts.iter_mut().filter(|it| it.1.blame == Blame::NewTest) {
            let shared =
                causes.iter().find(|cause| search.is_altered_by(cause, key, &failures[key]));
            verdict.cause = shared.cloned().unwrap_or_default();
        }
        Ok(())
    })?;

    let mut judged = Vec::new();
    for (key, test) in ran.tests.iter_mut().filter(|(key, _)| failures.contains_key(key)) {
        let flaky = || verdict(Blame::Flaky, None, "It passed on another try, with the same code.");
        let verdict = verdicts.remove(key).unwrap_or_else(flaky);
        record(test, &verdict, attempts[key], &failures[key]);
        judged.push((test, verdict.cause));
    }
    evidence.bugs.extend(bugs::of_run(bench, judged));
    Ok(())
}

/// After a hang, the first run's time says nothing of how long the failed tests need.
fn time_the_base(bench: &mut Bench<'_>, ran: &Ran<'_>, failed: &[Key]) -> Result<()> {
    let ended = ran.first.failures().map(|(_, case)| case);
    let ended = ended.filter(|it| it.failure.as_ref().is_some_and(|it| it.fault != Fault::Timeout));
    let seconds = ended.filter_map(|it| it.ms).sum::<f64>() / 1000.0;
    let full = bench.full_limit(ran.plan);
    let mut usual = Duration::try_from_secs_f64(seconds).unwrap_or_default().min(full);
    if !bench.tests_a_running_app(ran.plan) {
        bench.log("Timing the failed tests on the base");
        let base =
            bench.attempt(Side::Old, ran.index, &Choice::narrowest(failed, &ran.choice()))?;
        if base.took < full * 9 / 10 {
            usual = usual.max(base.took);
        }
    }
    bench.expect(ran.plan, usual);
    Ok(())
}

/// Runs the failed tests twice more. Returns the choice under which they fail, and how often.
fn repeat(
    bench: &mut Bench<'_>,
    ran: &Ran<'_>,
    failed: &[Key],
) -> Result<(Choice, HashMap<Key, Attempts>)> {
    bench.log(&format!("Running {} again", count(failed.len(), "failed test")));
    let mut choice = Choice::narrowest(failed, &ran.choice());
    let mut run = |choice: &Choice| bench.attempt(Side::New, ran.index, choice);
    let mut rounds = [run(&choice)?, run(&choice)?];
    // One that never fails alone may need the tests before it, which is no flakiness.
    let alone: Vec<&Key> =
        failed.iter().filter(|it| !rounds.iter().any(|round| round.fails(it))).collect();
    if !alone.is_empty() && choice != ran.choice() && !ran.hung {
        let together = run(&ran.choice())?;
        if alone.iter().any(|it| together.fails(it) || rounds[0].status(it).is_none()) {
            choice = ran.choice();
            rounds = [together, run(&choice)?];
        }
    }
    let attempts = |key: &Key| {
        let with = |test: fn(&Observed, &Key) -> bool| {
            rounds.iter().filter(|it| test(it, key)).count() as u32
        };
        let failed = 1 + with(Observed::fails);
        (key.clone(), Attempts { failed, total: failed + with(Observed::passes) })
    };
    Ok((choice, failed.iter().map(attempts).collect()))
}

fn against_base(
    bench: &mut Bench<'_>,
    ran: &Ran<'_>,
    choice: &Choice,
    tests: &[Key],
    evidence: &mut Evidence,
) -> Result<HashMap<Key, Verdict>> {
    let all_unknown = |why: &str| {
        tests.iter().map(|it| (it.clone(), verdict(Blame::Unknown, None, why))).collect()
    };
    if tests.is_empty() || bench.tests_a_running_app(ran.plan) {
        return Ok(all_unknown(
            "It ran against a running environment, so there is no base to compare with.",
        ));
    }
    bench.log("Running them on the base");
    let base = match bench.observe(Side::Old, ran.index, choice)? {
        Ok(base) => base,
        Err(reason) => return Ok(all_unknown(&format!("It could not run on the base. {reason}"))),
    };
    if !ran.hung {
        bench.expect(ran.plan, base.took.max(ran.first.took));
    }
    for (key, case) in tests.iter().filter_map(|key| Some((key, base.case(key)?))) {
        artifacts::keep(bench, ran.plan, Side::Old, key, case, evidence);
    }
    // One failure there could be chance.
    let again = match tests.iter().any(|it| base.fails(it)) {
        true => bench.attempt(Side::Old, ran.index, choice)?,
        false => Observed::default(),
    };
    let judge = |key: &Key| {
        let (passed, failed) = (Some(BaseOutcome::Passed), Some(BaseOutcome::Failed));
        let is_new_file = ran.plan.tests_repo.is_none()
            && bench.edits.snapshot(Side::Old).blob_id(&key.id.file).is_none()
            && bench.edits.snapshot(Side::New).blob_id(&key.id.file).is_some();
        match base.status(key) {
            Some(Status::Passed | Status::Flaky) => {
                verdict(Blame::Regression, passed, "It passes without this change.")
            }
            Some(Status::Failed) if again.passes(key) => verdict(
                Blame::Unknown,
                None,
                "It is flaky without this change, and fails each time with it.",
            ),
            // It never started there, so that is another failure than this one.
            Some(Status::Failed)
                if !is_new_file
                    && base.case(key).is_some_and(is_unloaded)
                    && !ran.first.case(key).is_some_and(is_unloaded) =>
            {
                verdict(
                    Blame::Unknown,
                    None,
                    "It cannot start on the base, so it has no old result.",
                )
            }
            Some(Status::Failed) if !is_new_file => {
                verdict(Blame::OldFailure, failed, "It fails without this change too.")
            }
            Some(Status::Skipped) => {
                verdict(Blame::NewTest, None, "It was skipped before this change.")
            }
            None if base.is_cut_short => {
                verdict(Blame::Unknown, None, "The run on the base ended before it.")
            }
            _ => verdict(Blame::NewTest, Some(BaseOutcome::Absent), "This change adds it."),
        }
    };
    Ok(tests.iter().map(|key| (key.clone(), judge(key))).collect())
}

/// A test that this machine cannot run, with or without the change, did not fail.
fn leave_out_what_could_not_run(
    bench: &Bench<'_>,
    ran: &mut Ran<'_>,
    failures: &HashMap<Key, Failure>,
    verdicts: &mut HashMap<Key, Verdict>,
) {
    let mut reasons: BTreeMap<String, Vec<Key>> = BTreeMap::new();
    // Such as a generated module, which no checkout has.
    let old = verdicts.iter().filter(|(_, it)| it.blame == Blame::OldFailure);
    let always_missing: Vec<&str> =
        old.filter_map(|(key, _)| missing_module(failures.get(key)?)).collect();
    ran.tests.retain(|(key, _)| {
        let Some((failure, verdict)) = failures.get(key).zip(verdicts.get(key)) else {
            return true;
        };
        // The base runs it, so what is missing is the change's doing, unless it has new packages.
        let scope = bench.request.scope;
        let misses_own =
            |files: &dyn Snapshot| misses_own_module(failure, files, ran.plan.suite.folder());
        let is_own_doing = missing_module(failure).is_some_and(|it| !always_missing.contains(&it))
            && [scope.base.as_deref(), scope.head.as_deref()].into_iter().flatten().any(misses_own);
        let lack = lack(failure)
            .filter(|_| !is_own_doing)
            .filter(|_| verdict.blame != Blame::Regression || bench.changes_packages(ran.plan));
        let never_loads = failure.fault == Fault::Load && verdict.blame == Blame::OldFailure;
        if lack.is_none() && !never_loads {
            return true;
        }
        let error = shorten(
            failure.message.trim().lines().next().unwrap_or_default().trim_end_matches('.'),
            200,
        );
        let advice = lack.map_or("It does not load without this change either.", |it| it.advice());
        reasons.entry(format!("{error}. {advice}")).or_default().push(key.clone());
        verdicts.remove(key);
        false
    });
    for (reason, keys) in reasons {
        let first = match &keys[0].id {
            id if !id.title.is_empty() => format!("The test \"{}\"", id.title),
            id if !id.file.is_empty() => id.file.clone(),
            _ => ran.plan.name.clone(),
        };
        let more =
            if keys.len() > 1 { format!(" and {} more", keys.len() - 1) } else { String::new() };
        ran.summary.left_out.push(format!("{first}{more} could not run: {reason}"));
    }
}

/// Undoes parts of the change to see whether the product or the test is at fault.
fn trace(
    search: &mut Search<'_, '_>,
    key: &Key,
    failure: &Failure,
    mut verdict: Verdict,
    changes_product: bool,
) -> Result<Verdict> {
    let output = format!("{}\n{}", failure.message, failure.detail);
    let is_old = verdict.blame == Blame::Regression;
    if let Some(cause) = search.in_product(key, &output)? {
        if !is_old {
            verdict.why += " It passes with the old code.";
        }
        return Ok(Verdict { blame: Blame::Regression, cause, ..verdict });
    }
    let why = if is_old && let Some(cause) = search.in_tests(key, &output)? {
        verdict.cause = cause;
        "It passes with the new code once the change's edit to the tests is undone."
    } else if is_old {
        verdict.why += " Undoing the change's lines does not mend it, so look at its dependencies.";
        return Ok(verdict);
    } else if !changes_product {
        "The change edits no product code, and this new test does not pass."
    } else if failure.fault == Fault::Setup || is_slip(key, failure) {
        "This new test stops in its own code or set-up, before it checks the product."
    } else {
        verdict.why += " The new code does not do what it asks.";
        return Ok(verdict);
    };
    Ok(Verdict { blame: Blame::TestFault, why: why.to_owned(), ..verdict })
}

/// A mistake in the test's own text: its trace names no product file.
fn is_slip(key: &Key, failure: &Failure) -> bool {
    const SLIPS: [&str; 4] = ["SyntaxError", "ReferenceError", "NameError", "IndentationError"];
    let text = format!("{} {}", failure.message, failure.detail);
    let is_path =
        |word: &&str| word.contains('/') && !word.starts_with(['/', '<']) && *word != key.id.file;
    let mut paths =
        text.split(|it: char| it.is_whitespace() || "\"'():".contains(it)).filter(is_path);
    SLIPS.iter().any(|slip| text.contains(slip))
        && !paths.any(|path| FileClass::of(path).is_product_code())
}

pub(crate) fn record(test: &mut TestResult, verdict: &Verdict, attempts: Attempts, raw: &Failure) {
    test.on_base = verdict.on_base;
    if verdict.blame == Blame::Flaky {
        test.outcome = Outcome::Flaky;
    }
    let Some(failure) = &mut test.failure else { return };
    (failure.blame, failure.attempts) = (verdict.blame, attempts);
    failure.verdict = verdict.why.clone();
    if verdict.blame == Blame::OldFailure && raw.fault == Fault::Setup {
        failure.blame = Blame::TestFault;
        failure.verdict += " Its set-up fails before the test starts.";
    }
}
