//! Runs the old and the new code side by side, and keeps the differences that a reproducer shows.

mod account;
mod confirm;
mod rank;
mod targets;

use std::time::Duration;

use localdost_domain::{
    Side::{New, Old},
    Steps,
    words::count,
};
use localdost_runner::{Findings, Result, Sides, Stop, Suggestion};

pub use self::rank::MOST_SHOWN;
pub(crate) use self::targets::Targets;
use self::{confirm::Candidate, targets::Group};
use crate::{bench::Bench, first_run::Ran, further::Further, outcome};

/// Of the time, so that each difference can be run again.
const KEPT_TO_CONFIRM: f64 = 0.2;
const MOST_KEPT_TO_CONFIRM: Duration = Duration::from_secs(15);

/// A group whose checkouts are set up.
struct Ready<'g> {
    group: &'g Group,
    tools: Option<String>,
    lacks_packages: bool,
}

/// Uses at most `part` of the budget. Fails only when it is cancelled.
pub(crate) fn run(
    further: &mut Further<'_, '_>,
    targets: &Targets,
    part: f64,
    steps: &mut Steps<'_>,
) -> Result<()> {
    let prepare = || prepare(further, targets);
    let describe = |ready: &Vec<_>| format!("{} of {} ready", ready.len(), targets.groups.len());
    let ready = steps.run("Install for probes", prepare, |it| outcome(it, describe))?;
    if ready.is_empty() {
        return Ok(());
    }
    let adviser = further.bench.request.adviser;
    let describe = |inputs: &Vec<_>| count(inputs.len(), "input");
    let proposed =
        adviser.map(|it| steps.run("Inputs by the model", || it.probe_inputs(), describe));
    let proposed = proposed.unwrap_or_default();
    let probe = || {
        let Further { bench, evidence, budget, ran } = further;
        let mut found = Vec::new();
        let ended = budget.spend(part, |clock| {
            let mut candidates = Vec::new();
            let kept = clock.left().mul_f64(KEPT_TO_CONFIRM).min(MOST_KEPT_TO_CONFIRM);
            for (ready, waiting) in ready.iter().zip((1..=ready.len() as u32).rev()) {
                let time = clock.left().saturating_sub(kept) / waiting;
                let findings = search(bench, ready, ran, &proposed, time)?;
                account::add(&mut evidence.probes, ready.group, &findings);
                candidates.extend(Candidate::all(ready, findings.differences));
            }
            confirm::each(bench, candidates, clock, &mut found, &mut evidence.probes)
        });
        let changes = found.len();
        rank::add(found, evidence);
        ended.map(|()| (evidence.probes.probed.len(), changes))
    };
    let describe = |(functions, changes): &_| {
        format!("{} probed, {}", count(*functions, "function"), count(*changes, "difference"))
    };
    steps.run("Probes", probe, |it| outcome(it, describe)).map(drop)
}

fn prepare<'g>(further: &mut Further<'_, '_>, targets: &'g Targets) -> Result<Vec<Ready<'g>>> {
    let mut ready = Vec::new();
    let probes = &mut further.evidence.probes;
    for group in &targets.groups {
        let mut notes = Vec::new();
        match prepare_group(further.bench, group, &mut notes) {
            Ok(it) => ready.push(it),
            Err(Stop::NotRun(reason)) => account::give_up(probes, group, &reason),
            Err(Stop::Cancelled) => return Err(Stop::Cancelled),
        }
        notes.iter().for_each(|it| account::note(probes, it));
    }
    Ok(ready)
}

fn prepare_group<'g>(
    bench: &mut Bench<'_>,
    group: &'g Group,
    notes: &mut Vec<String>,
) -> Result<Ready<'g>> {
    let (edits, date) = (bench.edits.clone(), bench.request.scope.change.committed_at);
    let [head, base] = bench.both()?;
    for (side, workspace) in [(New, &mut *head), (Old, base)] {
        let sides = Sides { own: edits.snapshot(side), base: edits.snapshot(Old), date };
        let lacks = group.engine.prepare(workspace, &sides, &group.paths(side))?;
        notes.extend(lacks.iter().map(|it| format!("Probes ran without some packages. {it}")));
    }
    let lacks_packages = !notes.is_empty();
    let tools = match group.engine.tools(head) {
        Err(Stop::NotRun(reason)) => {
            notes.push(format!("Probes ran without their own tools, and so did less. {reason}"));
            None
        }
        other => other?,
    };
    Ok(Ready { group, tools, lacks_packages })
}

fn search(
    bench: &mut Bench<'_>,
    Ready { group, tools, .. }: &Ready<'_>,
    ran: &[Ran<'_>],
    proposed: &[Suggestion],
    time: Duration,
) -> Result<Findings> {
    bench.log(&format!("Probing the {} code", group.engine.language()));
    let mut job = group.job(bench.request, ran);
    let is_own = |input: &&Suggestion| job.files.iter().any(|file| file.path == input.path);
    job.suggestions = proposed.iter().filter(is_own).cloned().collect();
    let [head, base] = bench.both()?;
    match group.engine.search([head, base], &job, tools.as_deref(), time) {
        Err(Stop::NotRun(reason)) => Ok(Findings::none(reason)),
        other => other,
    }
}
