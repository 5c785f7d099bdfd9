//! Takes no engine's word. Before and Now are what its reproducer prints in fresh processes.

use std::time::Duration;

use localdost_domain::{BehaviorChange, Probes, Side, steady_id, words::count};
use localdost_runner::{Difference, Result, Stop};
use localdost_secrets::holds_mask;

use super::{
    MOST_SHOWN, Ready,
    account::{line, note},
};
use crate::{bench::Bench, budget::Clock, environment::lacks_a_package};

const MOST_FROM_AN_ENGINE: usize = 12;
const LARGEST_REPRODUCER: usize = 64 << 10;
const LONGEST_INPUT: usize = 2_000;
const MOST_CITED_LINES: usize = 200;
const LONGEST_RUN: Duration = Duration::from_secs(15);
/// On a busy machine, a little over the budget is better than a search that is thrown away.
const GRACE: Duration = Duration::from_secs(5);

pub(super) struct Candidate<'r> {
    ready: &'r Ready<'r>,
    score: f64,
    /// It has no values yet.
    change: BehaviorChange,
}

impl<'r> Candidate<'r> {
    pub fn all(ready: &'r Ready<'r>, differences: Vec<Difference>) -> Vec<Self> {
        // An engine's own order stands, whatever its scores say.
        let mut score = 1.0_f64;
        let candidate = |found: Difference| {
            score = score.min(found.score);
            let (file, hunk) = ready.group.hunk(found.hunk)?;
            let input = line(&found.input, LONGEST_INPUT);
            let is_own_line = hunk.lines.contains(&(Side::New, found.line));
            let change = BehaviorChange {
                id: steady_id("change", &[&file.path, &found.function, &input]),
                title: line(&found.title, 160),
                path: file.path.clone(),
                line: if is_own_line { found.line } else { hunk.line },
                input,
                citations: file.citations(hunk).take(MOST_CITED_LINES).collect(),
                cause: Some(steady_id("cause", &[&file.path, &hunk.code, &found.kind])),
                reproducer: (found.reproducer.source.len() <= LARGEST_REPRODUCER)
                    .then_some(found.reproducer),
                ..BehaviorChange::default()
            };
            Some(Self { ready, score, change })
        };
        differences.into_iter().take(MOST_FROM_AN_ENGINE).filter_map(candidate).collect()
    }
}

/// Adds those that hold to `found`, the likeliest regression first.
pub(super) fn each(
    bench: &mut Bench<'_>,
    mut candidates: Vec<Candidate<'_>>,
    clock: Clock,
    found: &mut Vec<BehaviorChange>,
    probes: &mut Probes,
) -> Result<()> {
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (mut dropped, mut untried) = (0, 0);
    let late = clock.extended(GRACE);
    for Candidate { ready, change, .. } in candidates {
        let clock = if found.len() < MOST_SHOWN { late } else { clock };
        if clock.left().is_zero() {
            untried += 1;
            continue;
        }
        let is_new = |it: &&BehaviorChange| found.iter().all(|other| other.id != it.id);
        // A stored example has lost the values that were masked in it.
        let is_whole = |stored: &&BehaviorChange| {
            stored.reproducer.as_ref().is_some_and(|reproducer| !holds_mask(&reproducer.source))
        };
        let mut earlier = bench.request.earlier_changes.iter().filter(is_new).filter(is_whole);
        let earlier = earlier.find(|it| it.cause == change.cause).map(|it| BehaviorChange {
            line: change.line,
            citations: change.citations.clone(),
            ..it.clone()
        });
        let mut confirmed = None;
        for example in earlier.iter().chain([&change].into_iter().filter(is_new)) {
            if let Some((before, after)) = values(bench, ready, example, late)? {
                confirmed = Some(BehaviorChange { before, after, ..example.clone() });
                break;
            }
        }
        dropped += usize::from(confirmed.is_none());
        found.extend(confirmed);
    }
    probes.ran_out_of_time |= untried > 0 && found.len() < MOST_SHOWN;
    for (number, what) in [
        (dropped, "did not hold in fresh processes"),
        (untried, "could not be confirmed within the budget"),
    ] {
        if number > 0 {
            note(probes, &format!("Left out: {} that {what}.", count(number, "difference")));
        }
    }
    Ok(())
}

/// `None` unless each side prints the same twice, and the two differ.
fn values(
    bench: &mut Bench<'_>,
    ready: &Ready<'_>,
    change: &BehaviorChange,
    clock: Clock,
) -> Result<Option<(String, String)>> {
    let Some(reproducer) = &change.reproducer else { return Ok(None) };
    let [head, base] = bench.both()?;
    let mut printed = Vec::new();
    for workspace in [&*base, head, base, head] {
        let limit = clock.left().clamp(GRACE, LONGEST_RUN);
        let output = match ready.group.engine.reproduce(workspace, reproducer, limit) {
            Ok(Some(output)) => output,
            Err(Stop::Cancelled) => return Err(Stop::Cancelled),
            _ => return Ok(None),
        };
        let holds = match &printed[..] {
            [] => true,
            [before] => *before != output,
            [.., same_side, _] => *same_side == output,
        };
        // The two installs may have failed in different ways.
        if !holds || (ready.lacks_packages && lacks_a_package(&output)) {
            return Ok(None);
        }
        printed.push(output);
    }
    Ok(Some(BehaviorChange::values(&printed[0], &printed[1])))
}
