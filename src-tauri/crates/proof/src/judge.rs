//! Who is to blame for each failure: the change, the past, chance, the test, or this machine.

use std::{collections::HashMap, rc::Rc, time::Duration};

use localdost_domain::{Attempts, BaseOutcome, Blame, FileClass, Side, words::count};
use localdost_runner::{Failure, Fault, Result, Status};

use crate::{
    Evidence, artifacts,
    bench::Bench,
    cause::{Cause, Search},
    excuses,
    first_run::Ran,
    installs,
    observed::{Choice, Key, Observed, is_unloaded},
    settings,
    verdict::{Ruling, Verdict},
    volatile,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// For the first report. A failure that the base has too may come from running the test apart
    /// from the others, so it waits for the whole run.
    Alone,
    InOrder,
}

type Verdicts = HashMap<Key, Verdict>;

/// The second and the third try of the failed tests.
struct Retries {
    /// What they fail under.
    choice: Choice,
    rounds: [Observed; 2],
}

/// Returns how many failures it took up.
pub(crate) fn judge(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    depth: Depth,
    evidence: &mut Evidence,
) -> Result<usize> {
    // A hang has no second run to wait for, and is judged once.
    if ran.unjudged().is_empty() || (depth == Depth::Alone && !ran.has_more()) {
        return Ok(0);
    }
    bench.limit = None;
    if ran.hung {
        time_the_base(bench, ran)?;
    }
    let retries = retry(bench, ran, evidence)?;
    let failed = ran.unjudged();
    let (steady, flaky): (Vec<Key>, Vec<Key>) = failed.iter().cloned().partition(|key| {
        let attempts = retries.attempts(key);
        attempts.failed == attempts.total
    });
    rule_on_flaky(ran, &flaky, &retries);

    let mut choice = retries.choice.clone();
    let mut verdicts = against_base(bench, ran, &mut choice, &steady, depth, evidence)?;
    if depth == Depth::Alone {
        verdicts.retain(|_, verdict| matches!(verdict.blame, Blame::Regression | Blame::NewTest));
    }
    let mut excused = excuses::find(bench, ran, &verdicts)?;
    verdicts.retain(|key, _| !excused.contains_key(key));
    excused.extend(settings::find(bench, ran, &choice, &verdicts, &retries.rounds[0])?);
    verdicts.retain(|key, _| !excused.contains_key(key));

    let open: Vec<Key> = steady.into_iter().filter(|key| verdicts.contains_key(key)).collect();
    find_causes(bench, ran, &choice, &open, &mut verdicts)?;
    for (key, verdict) in verdicts {
        let attempts = retries.attempts(&key);
        ran.rulings.insert(key, Ruling::Failed(Verdict { attempts, ..verdict }));
    }
    ran.rulings.extend(excused.into_iter().map(|(key, why)| (key, Ruling::CouldNotRun(why))));
    Ok(failed.len())
}

/// After a hang, the first run's time says nothing of how long the failed tests need.
fn time_the_base(bench: &mut Bench<'_>, ran: &Ran<'_>) -> Result<()> {
    let ended = ran.first.failures().filter(|(key, _)| ran.failure(key).fault != Fault::Timeout);
    let seconds = ended.filter_map(|(_, case)| case.ms).sum::<f64>() / 1000.0;
    let full = bench.full_limit(ran.plan);
    let mut usual = Duration::try_from_secs_f64(seconds).unwrap_or_default().min(full);
    if !bench.tests_a_running_app(ran.plan) {
        bench.log("Timing the failed tests on the base");
        let choice = Choice::narrowest(&ran.unjudged(), &ran.choice());
        let base = bench.attempt(Side::Old, ran.index, &choice)?;
        if base.took < full * 9 / 10 {
            usual = usual.max(base.took);
        }
    }
    bench.expect(ran.plan, usual);
    Ok(())
}

fn retry(bench: &mut Bench<'_>, ran: &mut Ran<'_>, evidence: &mut Evidence) -> Result<Retries> {
    let mut failed = ran.unjudged();
    bench.log(&format!("Running {} again", count(failed.len(), "failed test")));
    let mut choice = Choice::narrowest(&failed, &ran.choice());
    let mut second = bench.attempt(Side::New, ran.index, &choice)?;
    let unseen: Vec<Key> = failed.iter().filter(|key| !second.ran(key)).cloned().collect();
    if !unseen.is_empty() && !ran.hung && volatile::learn(bench, ran, &unseen, evidence)? {
        failed = ran.unjudged();
        choice = Choice::narrowest(&failed, &ran.choice());
        second = bench.attempt(Side::New, ran.index, &choice)?;
    }
    let rounds = [second, bench.attempt(Side::New, ran.index, &choice)?];

    // One that never fails alone may need the tests before it, which is no flakiness.
    let never_fails = |key: &&Key| !rounds.iter().any(|round| round.fails(key));
    let not_alone: Vec<&Key> = failed.iter().filter(never_fails).collect();
    if !not_alone.is_empty() && choice != ran.choice() && !ran.hung {
        let together = bench.attempt(Side::New, ran.index, &ran.choice())?;
        if not_alone.iter().any(|key| together.fails(key) || !rounds[0].ran(key)) {
            let rounds = [together, bench.attempt(Side::New, ran.index, &ran.choice())?];
            return Ok(Retries { choice: ran.choice(), rounds });
        }
    }
    Ok(Retries { choice, rounds })
}

impl Retries {
    /// With the first try.
    fn attempts(&self, key: &Key) -> Attempts {
        let failed = 1 + self.rounds.iter().filter(|round| round.fails(key)).count() as u32;
        let passed = self.rounds.iter().filter(|round| round.passes(key)).count() as u32;
        Attempts { failed, total: failed + passed }
    }
}

fn rule_on_flaky(ran: &mut Ran<'_>, flaky: &[Key], retries: &Retries) {
    // In a slow suite, some test is under way when the time is up.
    let timed_out = |key: &&Key| ran.hung && ran.failure(key).fault == Fault::Timeout;
    let interrupted = flaky.iter().rfind(timed_out).filter(|key| retries.attempts(key).failed == 1);
    for key in flaky {
        let ruling = if Some(key) == interrupted {
            ran.stopped = ran.stopped.take().or(Some(ran.failure(key).message));
            Ruling::Interrupted
        } else {
            let why = "It passed on another try, with the same code and fresh files.";
            let attempts = retries.attempts(key);
            Ruling::Failed(Verdict { attempts, ..Verdict::new(Blame::Flaky, None, why) })
        };
        ran.rulings.insert(key.clone(), ruling);
    }
}

/// Widens `choice` where a test only shows the change among the others.
fn against_base(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    choice: &mut Choice,
    tests: &[Key],
    depth: Depth,
    evidence: &mut Evidence,
) -> Result<Verdicts> {
    let all_unknown =
        |why: &str| tests.iter().map(|key| (key.clone(), Verdict::unknown(why))).collect();
    if tests.is_empty() || bench.tests_a_running_app(ran.plan) {
        let why = "It ran against a running environment, so there is no base to compare with.";
        return Ok(all_unknown(why));
    }
    let is_whole = *choice == ran.choice() && !ran.hung;
    let base = if is_whole {
        ran.whole_base(bench)?
    } else {
        bench.log("Running them on the base");
        bench.observe(Side::Old, ran.index, choice)?.map(Rc::new)
    };
    let base = match base {
        Ok(base) => base,
        Err(reason) => return Ok(all_unknown(&format!("It could not run on the base. {reason}"))),
    };
    if !ran.hung {
        bench.expect(ran.plan, base.took.max(ran.first.took));
    }
    let mut verdicts = Verdicts::new();
    let mut old_failures = Vec::new();
    for key in tests {
        let old = counterpart(key, &ran.first, &base);
        if let Some(case) = base.case(&old) {
            artifacts::keep(bench, ran.plan, Side::Old, key, case, evidence);
        }
        let verdict = by_base(bench, ran, key, &old, &base);
        if verdict.blame == Blame::OldFailure {
            old_failures.push((key, old));
        }
        verdicts.insert(key.clone(), verdict);
    }
    if old_failures.is_empty() || depth == Depth::Alone {
        return Ok(verdicts);
    }

    // One failure there could be chance, or come from running the test apart from the others.
    let is_apart = !is_whole && !ran.hung;
    let again = if is_apart {
        ran.whole_base(bench)?.unwrap_or_default()
    } else {
        Rc::new(bench.attempt(Side::Old, ran.index, choice)?)
    };
    old_failures.retain(|(_, old)| again.passes(old));
    if old_failures.is_empty() {
        return Ok(verdicts);
    }
    let apart = if is_apart { Some(bench.attempt(Side::Old, ran.index, choice)?) } else { None };
    let in_order = match ran.is_in_order {
        true => Observed::nothing(),
        false => bench.attempt(Side::New, ran.index, &ran.choice())?,
    };
    for (key, old) in old_failures {
        if let Some(case) = in_order.case(key).filter(|case| case.status == Status::Passed) {
            // It only failed because we ran the tests in two parts.
            verdicts.remove(key);
            ran.first.put(key.clone(), case.clone());
        } else if apart.as_ref().is_some_and(|apart| apart.fails(&old)) {
            let why = "After the tests before it, it passes without this change.";
            verdicts.insert(key.clone(), Verdict::regression(why));
            *choice = ran.choice();
        } else {
            let why = "It is flaky without this change, and fails each time with it.";
            verdicts.insert(key.clone(), Verdict::unknown(why));
        }
    }
    Ok(verdicts)
}

/// The same test on the base. Among tests of one name, adding or removing one shifts the others.
fn counterpart(key: &Key, head: &Observed, base: &Observed) -> Key {
    let (now, before) = (head.namesakes(&key.id), base.namesakes(&key.id));
    if before.is_empty() || now.len() == before.len() {
        return key.clone();
    }
    let message = |case: &localdost_runner::Case| Some(case.failure.as_ref()?.message.clone());
    let own = head.case(key).and_then(message);
    let fails_alike = before.iter().find(|(_, case)| message(case) == own);
    let passes = before.iter().find(|(_, case)| case.status == Status::Passed);
    match fails_alike.or(passes.filter(|_| now.len() < before.len())) {
        Some((old, _)) => old.clone(),
        None => Key { repeat: before.len() as u32, ..key.clone() },
    }
}

fn by_base(bench: &Bench<'_>, ran: &Ran<'_>, key: &Key, old: &Key, base: &Observed) -> Verdict {
    let file = &key.id.file;
    let is_new_file = ran.plan.tests_repo.is_none()
        && bench.edits.snapshot(Side::Old).blob_id(file).is_none()
        && bench.edits.snapshot(Side::New).blob_id(file).is_some();
    let absent = Some(BaseOutcome::Absent);
    let only_starts_now =
        base.case(old).is_some_and(is_unloaded) && !ran.first.case(key).is_some_and(is_unloaded);
    match base.status(old) {
        Some(Status::Passed | Status::Flaky) => {
            Verdict::regression("It passes without this change.")
        }
        Some(Status::Failed) if is_new_file => Verdict::new(Blame::NewTest, absent, ADDED),
        Some(Status::Failed) if only_starts_now => {
            Verdict::unknown("It cannot start on the base, so it has no old result.")
        }
        Some(Status::Failed) => {
            let failed = Some(BaseOutcome::Failed);
            Verdict::new(Blame::OldFailure, failed, "It fails without this change too.")
        }
        Some(Status::Skipped) => {
            Verdict::new(Blame::NewTest, None, "It was skipped before this change.")
        }
        None if bench.edits.may_add_test(&key.id) && (is_new_file || !base.is_cut_short) => {
            Verdict::new(Blame::NewTest, absent, ADDED)
        }
        None if base.is_cut_short => Verdict::unknown("The run on the base ended before it."),
        None => {
            let why = "The change does not touch it, and the run on the base gave it no result.";
            Verdict::new(Blame::Unknown, absent, why)
        }
    }
}

const ADDED: &str = "This change adds it.";

fn find_causes(
    bench: &mut Bench<'_>,
    ran: &Ran<'_>,
    choice: &Choice,
    tests: &[Key],
    verdicts: &mut Verdicts,
) -> Result<()> {
    let mut open = Vec::new();
    for key in tests {
        let Some(verdict) = verdicts.get_mut(key) else { continue };
        let is_the_changes = matches!(verdict.blame, Blame::Regression | Blame::NewTest)
            || verdict.on_base == Some(BaseOutcome::Absent);
        match ran.failure(key).fault {
            Fault::UnexpectedPass if !verdict.failed_on_base() => {
                verdict.blame = Blame::TestFault;
                verdict.why =
                    "It is marked as a known failure, and now passes. Remove the mark.".to_owned();
            }
            Fault::Lint => {
                verdict.blame = Blame::Lint;
                verdict.why +=
                    " It is a rule of the repo for its code, and shows no bug by itself.";
            }
            _ if is_the_changes => open.push(key.clone()),
            _ => {}
        }
    }
    let is_narrow = *choice != ran.choice();
    let choice = if is_narrow { Choice::narrowest(&open, choice) } else { choice.clone() };
    Search::with(bench, ran.index, &choice, &[], |search| {
        let mut causes: Vec<Cause> = Vec::new();
        for key in &open {
            let Some(verdict) = verdicts.remove(key) else { continue };
            let verdict = trace(search, ran, key, verdict)?;
            causes.extend((verdict.blame == Blame::Regression).then(|| verdict.cause.clone()));
            verdicts.insert(key.clone(), verdict);
        }
        // A new test has no old result to return to, but may show the same bug as an old one.
        for (key, verdict) in verdicts.iter_mut().filter(|(_, new)| new.blame == Blame::NewTest) {
            let failure = ran.failure(key);
            let shared = causes.iter().find(|cause| search.is_altered_by(cause, key, &failure));
            verdict.cause = shared.cloned().unwrap_or_default();
        }
        Ok(())
    })
}

/// Undoes parts of the change to see whether the product or the test is at fault.
fn trace(
    search: &mut Search<'_, '_>,
    ran: &Ran<'_>,
    key: &Key,
    mut verdict: Verdict,
) -> Result<Verdict> {
    let failure = ran.failure(key);
    let output = format!("{}\n{}", failure.message, failure.detail);
    let is_old = verdict.blame == Blame::Regression;
    if verdict.blame == Blame::Unknown {
        search.passing_when_absent.insert(key.clone());
    }
    if let Some(cause) = search.in_product(key, &output)? {
        match verdict.blame {
            Blame::Regression => {}
            Blame::Unknown => verdict.why = "The old code has no such failure.".to_owned(),
            _ => verdict.why += " It passes with the old code.",
        }
        return Ok(Verdict { blame: Blame::Regression, cause, ..verdict });
    }
    let bench = search.bench();
    let changes_product = bench.edits.changes_product();
    if is_old && let Some(cause) = installs::removal(bench, ran.plan, &failure) {
        verdict.why += " The change removes a package that it needs.";
        return Ok(Verdict { cause, ..verdict });
    }
    let why = if is_old && let Some(cause) = search.in_tests(key, &output)? {
        verdict.cause = cause;
        "It passes with the new code once the change's edit to the tests is undone."
    } else if is_old
        && let Some((submodule, _)) = search.bench().request.changed_submodules().next()
    {
        verdict.why += &format!(" The change touches the submodule {submodule}, so look there.");
        return Ok(verdict);
    } else if is_old {
        verdict.why += " Undoing the change's lines does not mend it, so look at its dependencies.";
        return Ok(verdict);
    } else if verdict.blame == Blame::Unknown {
        return Ok(verdict);
    } else if !changes_product {
        "The change edits no product code, and this new test does not pass."
    } else if failure.fault == Fault::Setup || is_slip(key, &failure) {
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
