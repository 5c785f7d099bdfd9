//! "Tests would not notice": small faults go into the changed lines one at a time, and those that
//! every test lets through become test gaps.

mod plan;
mod trial;

use std::{
    collections::HashSet,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use localdost_domain::{GapReason, Steps, TestGap, words::count};
use localdost_runner::{Result, Stop};

pub(crate) use self::plan::{Mutant, of as plan};
use self::trial::{Fate, Rig};
use crate::{Evidence, Request, further::Further, outcome};

const MOST_REPORTED: usize = 3;
/// With this many, the best few are among them.
const ENOUGH_SURVIVORS: usize = 6;
const MOST_CHECKOUTS: usize = 8;
/// A further checkout must run its tests once before it is of use.
const MUTANTS_FOR_A_CHECKOUT: usize = 4;
const ROOM_TO_START: Duration = Duration::from_secs(5);

struct Queue<'m> {
    mutants: &'m [Mutant],
    next: AtomicUsize,
    fates: Mutex<Vec<(usize, Fate)>>,
}

impl Queue<'_> {
    fn work(&self, rig: &mut Rig<'_, '_>) -> Result<()> {
        let fates = || self.fates.lock().unwrap_or_else(PoisonError::into_inner);
        let survivors = || fates().iter().filter(|it| matches!(it.1, Fate::Survived(_))).count();
        while rig.has_time() && survivors() < ENOUGH_SURVIVORS {
            let at = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(mutant) = self.mutants.get(at) else { break };
            let fate = rig.judge(mutant)?;
            fates().push((at, fate));
        }
        Ok(())
    }
}

/// Uses what is left of the budget. Fails only when it is cancelled.
pub(crate) fn run(
    further: &mut Further<'_, '_>,
    mutants: &[Mutant],
    steps: &mut Steps<'_>,
) -> Result<()> {
    let work = || {
        let queue = Queue { mutants, next: AtomicUsize::new(0), fates: Mutex::default() };
        let ended = try_each(further, &queue);
        let mut fates = queue.fates.into_inner().unwrap_or_else(PoisonError::into_inner);
        fates.sort_by_key(|(at, _)| *at);
        let fates: Vec<_> = fates.into_iter().map(|(at, fate)| (&mutants[at], fate)).collect();
        report(&fates, mutants.len(), further.bench.request, further.evidence);
        match ended {
            Err(Stop::NotRun(reason)) => further.evidence.notes.push(reason),
            other => other?,
        }
        Ok(fates.iter().filter(|it| matches!(it.1, Fate::Survived(_))).count())
    };
    let describe = |survivors: &usize| format!("{} went unnoticed", count(*survivors, "fault"));
    steps.run("Mutants", work, |it| outcome(it, describe)).map(drop)
}

fn try_each(further: &mut Further<'_, '_>, queue: &Queue<'_>) -> Result<()> {
    let Further { bench, ran, budget, .. } = further;
    let limits: Vec<Duration> = ran.iter().map(|it| it.first.took * 3 + ROOM_TO_START).collect();
    let (plans, spare) = (bench.plans(), bench.spare_checkouts());
    let cores = thread::available_parallelism().map_or(1, usize::from).min(MOST_CHECKOUTS);
    let checkouts = cores.min(queue.mutants.len() / MUTANTS_FOR_A_CHECKOUT);
    budget.spend(1.0, |clock| {
        let limits = &limits;
        thread::scope(|threads| {
            for spare in spare.iter().cycle().take(checkouts.saturating_sub(1)) {
                // If it cannot be set up, or its tests fail untouched, the first does all the work.
                threads.spawn(move || {
                    let mut rig = Rig { checkout: &mut spare().ok()?, plans, limits, clock };
                    let first = queue.mutants.first()?;
                    let check = first.nearest.as_ref().or(first.reaching.first())?;
                    rig.objection(check).ok()?.is_none().then(|| queue.work(&mut rig))
                });
            }
            queue.work(&mut Rig { checkout: &mut bench.head, plans, limits, clock })
        })
    })
}

fn report(
    fates: &[(&Mutant, Fate)],
    planned: usize,
    request: &Request<'_>,
    evidence: &mut Evidence,
) {
    let gap = |mutant: &Mutant, reason, detail: String| TestGap {
        path: mutant.path.clone(),
        line: mutant.mutation.line,
        reason,
        area: request.files[mutant.file].area.clone(),
        detail,
    };
    // A quote may be cut, so that masking no longer knows a secret in it.
    let is_safe = |mutant: &Mutant| {
        let mut lines = mutant.source.lines().skip(mutant.mutation.line as usize - 1).take(8);
        lines.all(|line| !localdost_secrets::holds_secret(line))
    };
    let survivors = fates.iter().filter_map(|(mutant, fate)| {
        let Fate::Survived(tests) = fate else { return None };
        let what = if is_safe(mutant) { &mutant.mutation.what } else { "a fault on this line" };
        let detail = match tests {
            1 => format!("The only test of this code still passes with {what}."),
            _ => format!("All {tests} tests still pass with {what}."),
        };
        Some(gap(mutant, GapReason::MutantSurvived, detail))
    });
    evidence.gaps.extend(survivors.clone().take(MOST_REPORTED));
    let mut functions = HashSet::new();
    let unreached = fates.iter().filter(|it| it.1 == Fate::Unreached).map(|it| it.0);
    let unreached = unreached.filter(|it| functions.insert((it.file, &it.function)));
    let detail = "The tests still pass with a crash put before this line.";
    evidence.gaps.extend(
        unreached.take(MOST_REPORTED).map(|it| gap(it, GapReason::Uncovered, detail.into())),
    );

    let noticed = fates.iter().filter(|it| it.1 == Fate::Noticed).count();
    let tried = fates.iter().filter(|it| it.1 != Fate::Unknown).count();
    let mut note = match tried {
        0 => "No small fault could be tried in the changed lines.".to_owned(),
        _ => format!(
            "The tests noticed {noticed} of {} put in the changed lines.",
            count(tried, "small fault")
        ),
    };
    if tried < planned && survivors.count() < ENOUGH_SURVIVORS {
        note += &format!(" {} more did not build, or did not fit in the budget.", planned - tried);
    }
    evidence.notes.push(note);
}
