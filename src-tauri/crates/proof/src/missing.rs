//! Tests that ran on the base and do not run with the change: skipped, filtered, renamed away,
//! removed, or cut off by an exit. A run that lacks them can look like a pass.

use std::collections::{BTreeMap, HashMap, HashSet};

use localdost_domain::{
    FileClass, FileStatus, MissingCause, MissingTest, Side, Skip, SkipKind, steady_id,
    words::{count, some_of},
};
use localdost_runner::{Case, Failure, Fault, Result, Status, TestId, declares};

use crate::{
    Evidence,
    bench::Bench,
    cause::Search,
    environment::{Need, sign},
    first_run::Ran,
    naming,
    observed::{Choice, Key, Observed},
    verdict::Verdict,
    volatile,
};

pub(crate) struct Gone {
    /// As the base has it.
    pub key: Key,
    pub cause: MissingCause,
    pub successor: Successor,
}

/// Whether a new test in the same file may be this one under another name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Successor {
    None,
    /// Once the old test has passed against the new code, nothing is lost.
    Unchecked,
    Checked,
}

/// A run that was cut short has said already that tests are missing.
pub(crate) fn applies(bench: &Bench<'_>, ran: &Ran<'_>) -> bool {
    ran.can_swap_tests(bench)
        && ran.stopped.is_none()
        && bench.base_suite(ran.index).is_some()
        && !bench.request.testing.findings_only
}

/// Returns how many are missing.
pub(crate) fn find(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    evidence: &mut Evidence,
) -> Result<usize> {
    if !applies(bench, ran) || has_all_that_the_base_had(bench, ran) {
        return Ok(0);
    }
    let mut base = match ran.whole_base(bench)? {
        Ok(base) => base,
        Err(reason) => {
            let opening = "The base's tests could not run, so none is known to be missing.";
            ran.notes.push(format!("{opening} {reason}"));
            return Ok(0);
        }
    };
    if base.is_cut_short {
        ran.notes.push("The base's tests did not run to their end, so some may be missing.".into());
    }
    let in_files_with_new_names = Comparison::new(bench, &ran.first, &base).maybe_volatile();
    if !in_files_with_new_names.is_empty()
        && volatile::learn(bench, ran, &in_files_with_new_names, evidence)?
    {
        base = ran.known_base().unwrap_or(base);
    }
    if base.is_finished() {
        remember(bench, ran, &base);
    }
    ran.left_out.extend(fewer_counted(&ran.first, &base));
    ran.gone = Comparison::new(bench, &ran.first, &base).gone(bench);
    blame_the_product(bench, ran)?;
    Ok(ran.gone.len())
}

/// A command that lists no tests can still lose some.
fn fewer_counted(head: &Observed, base: &Observed) -> Option<String> {
    let has_passed = head.cases.iter().all(|(_, case)| case.status == Status::Passed);
    let before = base.counted.filter(|before| has_passed && Some(*before) > head.counted)?;
    let now = head.counted.map_or("none".to_owned(), |now| format!("only {now}"));
    let tests = count(before, "passed test");
    Some(format!("The test command counts {tests} on the base, and {now} with this change."))
}

/// The same tests are asked of the same files, under the same settings.
fn cache_key(bench: &Bench<'_>, ran: &Ran<'_>) -> Vec<u8> {
    let request = bench.request;
    let settings = format!("{:?} {:?} {:?}", request.setup, request.testing.options, ran.choice());
    let base = bench.edits.snapshot(Side::Old).id();
    format!("base tests {base} {}", steady_id("of", &[&ran.plan.name, &settings])).into_bytes()
}

fn remember(bench: &Bench<'_>, ran: &Ran<'_>, base: &Observed) {
    let ids = that_ran(base).map(|key| naming::test_id(key, ran.plan.source()));
    let ids: Vec<String> = ids.chain(base.counted.map(|number| number.to_string())).collect();
    bench.request.cache.put(vec![(cache_key(bench, ran), ids.join(" ").into_bytes())]);
}

/// An earlier review's list only spares the run. To call a test missing takes a fresh one.
fn has_all_that_the_base_had(bench: &Bench<'_>, ran: &Ran<'_>) -> bool {
    let Some(Some(list)) = bench.request.cache.get(&[cache_key(bench, ran)]).pop() else {
        return false;
    };
    let with_result = ran.first.cases.iter().filter(|(_, case)| case.status != Status::Skipped);
    let ids = with_result.map(|(key, _)| naming::test_id(key, ran.plan.source()));
    let own: HashSet<String> =
        ids.chain(ran.first.counted.map(|number| number.to_string())).collect();
    String::from_utf8_lossy(&list).split_whitespace().all(|id| own.contains(id))
}

/// The tests that passed or failed in their own right.
fn that_ran(run: &Observed) -> impl Iterator<Item = &Key> {
    let is_a_result = |case: &Case| match &case.failure {
        Some(failure) if case.status == Status::Failed => {
            !matches!(failure.fault, Fault::Load | Fault::Command) && sign(failure).is_none()
        }
        _ => case.status != Status::Skipped,
    };
    let cases =
        run.cases.iter().filter(move |(key, case)| !key.is_whole_file() && is_a_result(case));
    cases.map(|(key, _)| key)
}

struct Comparison<'c> {
    head: &'c Observed,
    /// Each as the base has it, and with the name that its file has now.
    lost: Vec<(&'c Key, Key)>,
    /// The head's tests that the base does not have.
    new: Vec<&'c Key>,
}

impl<'c> Comparison<'c> {
    fn new(bench: &Bench<'_>, head: &'c Observed, base: &'c Observed) -> Self {
        let stats = bench.edits.files.iter().map(|file| &file.stat);
        let renamed: HashMap<&str, &str> =
            stats.map(|stat| (stat.base_path(), stat.path.as_str())).collect();
        let as_now = |key: &Key| {
            let file = renamed.get(key.id.file.as_str()).map_or(&*key.id.file, |path| *path);
            Key { id: TestId { file: file.to_owned(), ..key.id.clone() }, repeat: key.repeat }
        };
        let known: HashSet<Key> = base.cases.iter().map(|(key, _)| as_now(key)).collect();
        let pairs = that_ran(base).map(|key| (key, as_now(key)));
        Self {
            head,
            lost: pairs.filter(|(_, now)| !head.ran(now)).collect(),
            new: that_ran(head).filter(|key| !known.contains(key) && !key.is_whole_run()).collect(),
        }
    }

    /// The new tests in the files that have lost one without a word.
    fn maybe_volatile(&self) -> Vec<Key> {
        let silent = self.lost.iter().filter(|(_, now)| !self.head.has(now));
        let files: HashSet<&str> = silent.map(|(_, now)| now.id.file.as_str()).collect();
        let new = self.new.iter().filter(|key| files.contains(key.id.file.as_str()));
        new.map(|key| (*key).clone()).collect()
    }

    fn gone(self, bench: &Bench<'_>) -> Vec<Gone> {
        let mut new_by_title: HashMap<&str, Vec<&Key>> = HashMap::new();
        for key in &self.new {
            new_by_title.entry(&key.id.title).or_default().push(key);
        }
        // A test that keeps its title in another file or group has only moved.
        let mut lost = self.lost;
        lost.retain(|(_, now)| {
            let moved = new_by_title.get_mut(now.id.title.as_str());
            skip_of(self.head, now).is_some() || moved.and_then(Vec::pop).is_none()
        });
        let mut new_in_file: HashMap<&str, usize> = HashMap::new();
        for key in new_by_title.into_values().flatten() {
            *new_in_file.entry(&key.id.file).or_default() += 1;
        }
        let mut sources = Sources::new(bench);
        let mut gone = Vec::new();
        for (old, now) in lost {
            let skip = skip_of(self.head, &now);
            let cause = sources.cause(old, &now, skip.as_ref());
            let spare = new_in_file.get_mut(now.id.file.as_str()).filter(|spare| **spare > 0);
            let successor = match spare {
                Some(spare) if skip.is_none() && sources.may_be_renamed(&now, cause) => {
                    *spare -= 1;
                    sources.successor(old)
                }
                _ => Successor::None,
            };
            gone.push(Gone { key: old.clone(), cause, successor });
        }
        gone
    }
}

/// The test's own skip, or that of its whole file.
fn skip_of(run: &Observed, key: &Key) -> Option<Skip> {
    let case = run.case(key).or_else(|| run.case(&Key::whole_file(&key.id.file)))?;
    (case.status == Status::Skipped).then(|| case.skip.clone().unwrap_or_default())
}

/// What the change does to the files of the missing tests.
struct Sources<'s, 'a> {
    bench: &'s Bench<'a>,
    statuses: HashMap<&'a str, FileStatus>,
    texts: HashMap<String, String>,
}

impl<'s, 'a> Sources<'s, 'a> {
    fn new(bench: &'s Bench<'a>) -> Self {
        let stats = bench.edits.files.iter().map(|file| &file.stat);
        let statuses = stats.map(|stat| (stat.base_path(), stat.status)).collect();
        Self { bench, statuses, texts: HashMap::new() }
    }

    fn cause(&mut self, old: &Key, now: &Key, skip: Option<&Skip>) -> MissingCause {
        let status = self.statuses.get(old.id.file.as_str()).copied();
        match (skip, status) {
            (Some(skip), _) if skip.kind == SkipKind::Filtered => MissingCause::Filtered,
            (Some(_), _) => MissingCause::Skipped,
            (None, Some(_)) if !self.is_written(now) => MissingCause::Removed,
            (None, Some(FileStatus::Renamed)) => MissingCause::Renamed,
            (None, _) => MissingCause::Filtered,
        }
    }

    /// Whether the head's file still has the test's whole title.
    fn is_written(&mut self, key: &Key) -> bool {
        let head = self.bench.edits.snapshot(Side::New);
        let read = || head.read(&key.id.file).ok().flatten().unwrap_or_default();
        let text = self.texts.entry(key.id.file.clone()).or_insert_with(read);
        let goes_on = |rest: &str| {
            rest.starts_with(|next: char| next.is_alphanumeric() || "_ ".contains(next))
        };
        text.split(key.id.title.as_str()).skip(1).any(|rest| !goes_on(rest))
    }

    /// Not while it still stands in its file, as beside a new test with `only`. A title that is
    /// made from data changes with that data.
    fn may_be_renamed(&mut self, now: &Key, cause: MissingCause) -> bool {
        cause == MissingCause::Removed || !self.is_written(now)
    }

    /// Only a test file's old version can be run against the new code.
    fn successor(&self, old: &Key) -> Successor {
        let file = old.id.file.as_str();
        let is_swapped = self.statuses.contains_key(file) && FileClass::of(file) == FileClass::Test;
        if is_swapped && self.bench.edits.changes_product() {
            Successor::Unchecked
        } else {
            Successor::Checked
        }
    }
}

/// An exit before the tests, or an import that now fails and is turned into a skip, is a regression
/// once undoing product code brings the tests back.
fn blame_the_product(bench: &mut Bench<'_>, ran: &mut Ran<'_>) -> Result<()> {
    let mut broken: BTreeMap<&str, (Key, String)> = BTreeMap::new();
    for Gone { key, .. } in &ran.gone {
        let message = skip_of(&ran.first, key).and_then(|skip| breakage(bench, ran, &skip));
        if let Some(message) = message {
            broken.entry(&key.id.file).or_insert((key.clone(), message));
        }
    }
    let broken: Vec<(Key, String)> = broken.into_values().collect();
    let choice = Choice::Files(broken.iter().map(|(key, _)| key.id.file.clone()).collect());
    bench.expect(ran.plan, ran.first.took);
    let causes = Search::with(bench, ran.index, &choice, &[], |search| {
        let cause_of = |(key, message): &(Key, String)| search.in_product(key, message);
        broken.iter().map(cause_of).collect::<Result<Vec<_>>>()
    })?;
    for ((key, message), cause) in broken.into_iter().zip(causes) {
        let Some(cause) = cause else { continue };
        let verdict =
            Verdict { cause, ..Verdict::regression("It runs and passes without this change.") };
        if ran.first.has(&key) {
            ran.add_failure(key, Failure { message, ..Failure::default() }, verdict);
        } else {
            let failure = Failure { fault: Fault::Load, message, ..Failure::default() };
            ran.add_failure(Key::whole_file(&key.id.file), failure, verdict);
        }
    }
    let Ran { gone, first, .. } = ran;
    gone.retain(|gone| !first.fails(&gone.key));
    Ok(())
}

fn breakage(bench: &Bench<'_>, ran: &Ran<'_>, skip: &Skip) -> Option<String> {
    if skip.kind == SkipKind::Exited {
        return Some("The process exited with status 0 before the file's first test.".to_owned());
    }
    let reason = Failure { message: skip.reason.clone(), ..Failure::default() };
    let missing = sign(&reason).filter(|sign| sign.need == Need::Package);
    let head = bench.edits.snapshot(Side::New);
    let is_declared =
        missing.is_some_and(|sign| declares(head, ran.plan.suite.folder(), sign.package()));
    (skip.reason.starts_with("could not import") && !is_declared).then(|| skip.reason.clone())
}

/// Those that no new test stands in for.
pub(crate) fn tests(ran: &Ran<'_>) -> Vec<MissingTest> {
    let missing = |gone: &Gone| MissingTest {
        test_id: naming::test_id(&gone.key, ran.plan.source()),
        file: gone.key.id.file.clone(),
        title: gone.key.id.title.clone(),
        cause: gone.cause,
    };
    ran.gone.iter().filter(|gone| gone.successor != Successor::Checked).map(missing).collect()
}

pub(crate) fn note_on_renamed(ran: &Ran<'_>) -> Option<String> {
    let renamed = ran.gone.iter().filter(|gone| gone.successor == Successor::Checked);
    let titles: Vec<String> = renamed.map(|gone| format!("\"{}\"", gone.key.id.title)).collect();
    let number = count(titles.len(), "old test");
    (!titles.is_empty())
        .then(|| format!("New tests take the place of {number}: {}.", some_of(&titles)))
}
