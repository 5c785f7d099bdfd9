//! A model writes a test for each risk, meant to pass on the base and fail on the head. Only its
//! runs count against the budget.

mod placing;
mod verdict;

use std::time::Duration;

use localdost_domain::{
    Reproducer,
    Side::{self, New, Old},
    Steps,
    words::{count, shorten, told_apart},
};
use localdost_runner::{Failure, Pick, Result, Sides, Stop, Suite};

use self::verdict::Seen;
use crate::{
    Adviser, Evidence, Suspect, TestOrder, Written, WrittenTest, bench::Bench, budget::Budget,
    further::Further, outcome,
};

const MOST_TESTS: usize = 5;
const MOST_REPAIRS: usize = 2;
const TIMES: u32 = 3;
const LONGEST_VALUE: usize = 80;
const SHORTEST_RUN: Duration = Duration::from_secs(1);
const NO_TIME: &str = "The budget ran out.";

/// Those that no failed test has proven already.
pub(crate) fn suspects(adviser: Option<&dyn Adviser>, evidence: &Evidence) -> Vec<Suspect> {
    let is_open =
        |it: &Suspect| evidence.bugs.iter().all(|bug| !bug.citations.contains(&it.citation));
    adviser.iter().flat_map(|it| it.suspects()).filter(is_open).take(MOST_TESTS).collect()
}

/// Uses at most `part` of the budget. Fails only when it is cancelled.
pub(crate) fn run(
    further: &mut Further<'_, '_>,
    adviser: &dyn Adviser,
    suspects: &[Suspect],
    part: f64,
    steps: &mut Steps<'_>,
) -> Result<()> {
    let work = || {
        let Further { bench, evidence, budget, .. } = further;
        let detect =
            |side| localdost_runner::detect(bench.edits.snapshot(side), bench.request.setup);
        let suites = [New, Old].map(detect);
        let left = budget.left().mul_f64(part);
        let mut prover =
            Prover { bench, budget, adviser, suites: &suites, prepared: Vec::new(), left };
        let mut proven = 0;
        for suspect in suspects {
            let result = match prover.prove(suspect) {
                Err(Stop::NotRun(reason)) => Written::Undecided(reason),
                other => other?,
            };
            proven += usize::from(matches!(result, Written::Reproduced { .. }));
            evidence.written.push(WrittenTest { suspect: suspect.number, result });
        }
        Ok(proven)
    };
    let describe =
        |proven: &usize| format!("{proven} of {} reproduced", count(suspects.len(), "risk"));
    steps.run("Tests by the model", work, |it| outcome(it, describe)).map(drop)
}

struct Prover<'p, 'a> {
    bench: &'p mut Bench<'a>,
    budget: &'p mut Budget,
    adviser: &'p dyn Adviser,
    /// By [`Side`].
    suites: &'p [Vec<Box<dyn Suite>>; 2],
    /// The head's suites that were set up here, as no selected test needed them.
    prepared: Vec<usize>,
    left: Duration,
}

impl<'p> Prover<'p, '_> {
    fn prove(&mut self, suspect: &Suspect) -> Result<Written> {
        let (request, path) = (self.bench.request, &suspect.citation.path);
        let changed = request.scope.change.files.iter().zip(request.files);
        let near =
            changed.filter(|it| it.0.stat.path == *path).flat_map(|it| it.1.reached_by.clone());
        let place =
            placing::of(path, &self.suites[New as usize], &near.collect(), suspect.number + 1);
        let is_free = |file: &str| {
            [New, Old].iter().all(|it| self.bench.edits.snapshot(*it).blob_id(file).is_none())
        };
        let Some(place) = place.filter(|it| is_free(&it.file)) else {
            return Err(Stop::NotRun(
                "The repo has no tests in this language to add one to.".into(),
            ));
        };
        let suite = self.suite(New, place.suite);
        let framework = request.setup.command.as_deref().unwrap_or(suite.framework()).to_owned();
        let mut order =
            TestOrder { framework, file: place.file, sample: place.sample, rejected: None };
        for _ in 0..=MOST_REPAIRS {
            if self.left < SHORTEST_RUN {
                return Err(Stop::NotRun(NO_TIME.into()));
            }
            self.prepare(place.suite)?;
            let Some(source) = self.adviser.write_test(suspect, &order) else { break };
            match self.try_out(place.suite, &order.file, &source)? {
                Ok(None) => return Ok(Written::PassesOnBoth),
                Ok(Some(failure)) => {
                    let command =
                        placing::command(suite, request.setup.command.as_deref(), &order.file);
                    return Ok(reproduced(
                        Reproducer { file_name: order.file, source, command },
                        &failure,
                    ));
                }
                Err(why) => order.rejected = Some((source, why)),
            }
        }
        Err(Stop::NotRun(match order.rejected {
            Some((_, why)) => {
                format!("Its last test proved nothing. {}", why.lines().next().unwrap_or_default())
            }
            None => "It wrote none.".to_owned(),
        }))
    }

    /// The base may have the same suite with other settings.
    fn suite(&self, side: Side, index: usize) -> &'p dyn Suite {
        let own = &*self.suites[New as usize][index];
        let mut all = self.suites[side as usize].iter().map(|it| &**it);
        all.find(|it| (it.framework(), it.folder()) == (own.framework(), own.folder()))
            .unwrap_or(own)
    }

    fn prepare(&mut self, index: usize) -> Result<()> {
        let own = std::slice::from_ref(&self.suites[New as usize][index]);
        let is_planned = self.bench.plans().iter().any(|plan| plan.place_among(own).is_some());
        let (edits, date) =
            (self.bench.edits.clone(), self.bench.request.scope.change.committed_at);
        let suites = [New, Old].map(|side| (side, self.suite(side, index)));
        let workspaces = self.bench.both()?;
        if !is_planned && !self.prepared.contains(&index) {
            for ((side, suite), workspace) in suites.into_iter().zip(workspaces) {
                suite.prepare(
                    workspace,
                    &Sides { own: edits.snapshot(side), base: edits.snapshot(Old), date },
                )?;
            }
            self.prepared.push(index);
        }
        Ok(())
    }

    /// The head's failure, `None` when it passes there too, or what the model must mend.
    fn try_out(
        &mut self,
        suite: usize,
        file: &str,
        source: &str,
    ) -> Result<Result<Option<Failure>, String>> {
        let mut first = None;
        for time in 0..TIMES {
            let problem = match self.run_on(Old, suite, file, source)? {
                Seen::Failed(it) => {
                    format!("It fails on the old code too.\n{}", verdict::output(&it))
                }
                Seen::Broken(why) => format!("It does not run on the old code. {why}"),
                Seen::Passed => match self.run_on(New, suite, file, source)? {
                    Seen::Passed if time == 0 => return Ok(Ok(None)),
                    Seen::Passed => "It fails on the new code only some of the time.".to_owned(),
                    Seen::Broken(why) => format!("It does not run on the new code. {why}"),
                    Seen::Failed(failure) => {
                        first.get_or_insert(failure);
                        continue;
                    }
                },
            };
            return Ok(Err(problem));
        }
        Ok(Ok(first))
    }

    fn run_on(&mut self, side: Side, suite: usize, file: &str, source: &str) -> Result<Seen> {
        if self.left < SHORTEST_RUN {
            return Err(Stop::NotRun(NO_TIME.into()));
        }
        self.bench
            .log(&format!("Running {file} on the {}", if side == New { "head" } else { "base" }));
        let (suite, limit, before) = (self.suite(side, suite), self.left, self.budget.left());
        let workspace = &*self.bench.both()?[side as usize];
        workspace.write(file, source.as_bytes())?;
        let run = || workspace.run_tests(suite, Pick::Files(&[file.to_owned()]), false);
        let results = self.budget.spend(1.0, |_| workspace.within(Some(limit), run));
        self.left = limit.saturating_sub(before - self.budget.left());
        workspace.remove(file)?;
        verdict::of(results, file)
    }
}

fn reproduced(test: Reproducer, failure: &Failure) -> Written {
    let (expected, actual) = match (&failure.expected, &failure.actual) {
        (Some(expected), Some(actual)) if expected != actual => {
            told_apart(expected, actual, LONGEST_VALUE)
        }
        _ => {
            let message = &failure.message;
            let error =
                message.lines().find(|line| !line.trim().is_empty()).unwrap_or("The test fails.");
            ("The test passes.".to_owned(), shorten(error.trim(), 2 * LONGEST_VALUE))
        }
    };
    Written::Reproduced { test, times: TIMES, expected, actual, output: verdict::output(failure) }
}
