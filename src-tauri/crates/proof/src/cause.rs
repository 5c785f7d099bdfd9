//! Finds the least of a change whose undoing makes a failed test pass.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use localdost_domain::{Citation, Side, words::count};
use localdost_runner::{Failure, Result, Stop};

use crate::{
    bench::Bench,
    observed::{Choice, Key, Observed, is_unloaded},
};

const MOST_TRIALS: usize = 40;
const LONGEST_SEARCH: Duration = Duration::from_secs(180);
/// More pieces than this point at nothing.
const MOST_CITED_PIECES: usize = 3;

/// Pieces of the change, the most suspect first.
pub(crate) type Cause = Vec<usize>;

pub(crate) struct Search<'b, 'a> {
    bench: &'b mut Bench<'a>,
    plan: usize,
    choice: &'b Choice,
    /// What stays undone in every trial.
    fixed: &'b [usize],
    undone: Vec<usize>,
    /// Each trial runs all the tests, so one test's search serves the next.
    trials: Vec<(Cause, Observed)>,
    started: Instant,
    /// Results that only exist while something fails, such as that of a file that does not load.
    pub passing_when_absent: HashSet<Key>,
}

impl<'b, 'a> Search<'b, 'a> {
    /// The head's checkout has `fixed` undone, and has so again when `work` ends.
    pub fn with<T>(
        bench: &'b mut Bench<'a>,
        plan: usize,
        choice: &'b Choice,
        fixed: &'b [usize],
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut search = Self {
            bench,
            plan,
            choice,
            fixed,
            undone: fixed.to_vec(),
            trials: Vec::new(),
            started: Instant::now(),
            passing_when_absent: HashSet::new(),
        };
        let found = work(&mut search)?;
        if !search.trials.is_empty() {
            search.set_undone(&[])?;
        }
        Ok(found)
    }

    pub fn bench(&self) -> &Bench<'a> {
        self.bench
    }

    /// `None` when the test still fails with all of the product's edits undone. `trace` is its
    /// failure, whose lines are tried first.
    pub fn in_product(&mut self, test: &Key, trace: &str) -> Result<Option<Cause>> {
        // What looks like documentation may be a template that the product reads.
        let pieces = self.bench.edits.indexes(|piece| !piece.is_of_tests());
        self.among(pieces, test, trace)
    }

    pub fn in_tests(&mut self, test: &Key, trace: &str) -> Result<Option<Cause>> {
        let pieces = self.bench.edits.indexes(|piece| piece.is_of_tests());
        self.among(pieces, test, trace)
    }

    /// Whether the test fails in another way with `cause` undone, so that its result hangs on it.
    pub fn is_altered_by(&self, cause: &[usize], test: &Key, failure: &Failure) -> bool {
        let case = self.trial(cause).and_then(|seen| seen.case(test)).filter(|it| !is_unloaded(it));
        let other = case.and_then(|case| case.failure.as_ref());
        other.is_some_and(|it| it.fault == failure.fault && it.message != failure.message)
    }

    fn among(&mut self, mut pieces: Cause, test: &Key, trace: &str) -> Result<Option<Cause>> {
        if pieces.is_empty() || !self.passes(&pieces, test)? {
            return Ok(None);
        }
        let known = self.trials.iter().filter(|(set, seen)| {
            self.is_mended(seen, test) && set.iter().all(|it| pieces.contains(it))
        });
        pieces = known.map(|(set, _)| set).min_by_key(|set| set.len()).unwrap_or(&pieces).clone();
        let edits = &self.bench.edits;
        pieces.sort_by_cached_key(|at| {
            let (piece, path) = (&edits.pieces[*at], edits.path(*at));
            let in_trace = lines_in(trace, path).any(|line| piece.holds(line));
            (!in_trace, !piece.class.is_product_code(), !trace.contains(path), *at)
        });
        let cause = self.shrink(pieces, test)?;
        let lines = match cause[..] {
            [only] => self.bench.edits.lines_of(only),
            _ => Vec::new(),
        };
        let fewer = self.shrink(lines.clone(), test)?;
        let is_closer = fewer.len() < lines.len() && fewer.len() <= MOST_CITED_PIECES;
        Ok(Some(if is_closer { fewer } else { cause }))
    }

    fn shrink(&mut self, pieces: Cause, test: &Key) -> Result<Cause> {
        shrink(pieces, &mut |set| {
            let has_time =
                self.trials.len() < MOST_TRIALS && self.started.elapsed() < LONGEST_SEARCH;
            Ok((has_time || self.trial(set).is_some()) && self.passes(set, test)?)
        })
    }

    fn trial(&self, pieces: &[usize]) -> Option<&Observed> {
        let is_same =
            |set: &Cause| set.len() == pieces.len() && pieces.iter().all(|it| set.contains(it));
        self.trials.iter().find(|(set, _)| is_same(set)).map(|(_, seen)| seen)
    }

    fn passes(&mut self, pieces: &[usize], test: &Key) -> Result<bool> {
        if let Some(seen) = self.trial(pieces) {
            return Ok(self.is_mended(seen, test));
        }
        self.bench.log(&format!("Undoing {} of the change", count(pieces.len(), "part")));
        let seen = match self.set_undone(pieces)? {
            true => self.bench.attempt(Side::New, self.plan, self.choice)?,
            false => Observed::default(),
        };
        let passes = self.is_mended(&seen, test);
        self.trials.push((pieces.to_vec(), seen));
        Ok(passes)
    }

    fn is_mended(&self, seen: &Observed, test: &Key) -> bool {
        let is_gone = seen.is_finished() && seen.status(test).is_none();
        seen.passes(test) || (is_gone && self.passing_when_absent.contains(test))
    }

    /// False when the checkout could not be brought to that state.
    fn set_undone(&mut self, pieces: &[usize]) -> Result<bool> {
        let next = [self.fixed, pieces].concat();
        let moved = self.bench.edits.move_between(&self.bench.head.workspace, &self.undone, &next);
        self.undone = next;
        match moved.and_then(|()| self.bench.head.rebuild()) {
            Err(Stop::Cancelled) => Err(Stop::Cancelled),
            result => Ok(result.is_ok()),
        }
    }
}

/// Delta debugging: a subset that still passes, and from which no one piece can go. Pieces may
/// need each other, so halving alone would not do.
fn shrink(mut set: Cause, passes: &mut dyn FnMut(&[usize]) -> Result<bool>) -> Result<Cause> {
    if set.len() > 2 && passes(&set[..1])? {
        set.truncate(1);
    }
    let mut size = set.len().div_ceil(2);
    while set.len() > 1 {
        let mut smaller = None;
        // From the back, where the least suspect are.
        for start in (0..set.len()).step_by(size).rev() {
            let rest = [&set[..start], &set[(start + size).min(set.len())..]].concat();
            if passes(&rest)? {
                smaller = Some(rest);
                break;
            }
        }
        match smaller {
            Some(rest) => (size, set) = (size.min(rest.len().div_ceil(2)), rest),
            None if size == 1 => break,
            None => size = size.div_ceil(2),
        }
    }
    Ok(set)
}

/// The lines of `path` that a stack trace names, as `path:12` or `path", line 12`.
fn lines_in<'t>(trace: &'t str, path: &'t str) -> impl Iterator<Item = u32> + 't {
    trace.split(path).skip(1).filter_map(|rest| {
        let rest = rest.strip_prefix(':').or_else(|| rest.strip_prefix("\", line "))?;
        rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    })
}

/// Empty when the cause is too wide to point at. A line that the trace names leads.
pub(crate) fn citations(bench: &Bench<'_>, cause: &[usize], trace: &str) -> Vec<Citation> {
    let mut cited = Vec::new();
    for at in cause.iter().filter(|_| cause.len() <= MOST_CITED_PIECES) {
        let (piece, path) = (&bench.edits.pieces[*at], bench.edits.path(*at));
        let is_added = |line: &u32| {
            let mut lines = bench.edits.files[piece.file].hunks.iter().flat_map(|it| &it.lines);
            piece.holds(*line) && lines.any(|it| it.changed() == Some((Side::New, *line)))
        };
        let named = lines_in(trace, path).find(is_added);
        let named = named.map(|line| Citation { path: path.to_owned(), line, side: Side::New });
        cited.extend(named.clone());
        cited.extend(piece.citations.iter().filter(|it| Some(*it) != named.as_ref()).cloned());
    }
    cited
}

#[test]
fn shrinking_finds_pieces_that_need_each_other_in_few_trials() {
    for needed in [vec![0], vec![37], vec![63], vec![5, 50]] {
        let mut trials = 0;
        let mut passes = |set: &[usize]| {
            trials += 1;
            Ok(needed.iter().all(|it| set.contains(it)))
        };
        assert_eq!(shrink((0..64).collect(), &mut passes).unwrap(), needed);
        assert!(trials < MOST_TRIALS, "{trials}");
    }
}
