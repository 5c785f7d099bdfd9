//! Whether a fault is worth another request, and how long to wait first.

use std::{
    thread,
    time::{Duration, Instant},
};

use localdost_domain::Watcher;

use crate::{Fault, FaultKind};

/// For one answer, retries and corrections together.
pub(crate) const MOST_REQUESTS: u32 = 6;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LONGEST_WAIT_IN_ALL: Duration = Duration::from_secs(120);
const FIRST_WAIT: Duration = Duration::from_secs(1);
/// How often a wait looks whether the run was cancelled.
pub(crate) const TICK: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(crate) struct Retries {
    faults: Vec<FaultKind>,
    waited: Duration,
}

impl Retries {
    /// `None` gives up. `asked` is the wait that the server named.
    pub fn wait_after(&mut self, kind: FaultKind, asked: Option<Duration>) -> Option<Duration> {
        self.faults.push(kind);
        let times = self.faults.iter().filter(|it| **it == kind).count() as u32;
        let growing = FIRST_WAIT * 2u32.pow(times - 1);
        let (most_times, wait) = match (kind, asked) {
            (_, Some(asked)) => (MOST_REQUESTS, asked),
            (FaultKind::RateLimited, _) => (4, growing),
            (FaultKind::Unreachable, _) => (3, growing),
            (FaultKind::TimedOut, _) => (2, Duration::ZERO),
            (FaultKind::CutOff | FaultKind::Empty, _) => (3, Duration::ZERO),
            (FaultKind::Malformed, _) => (MOST_REQUESTS, Duration::ZERO),
            _ => return None,
        };
        self.waited = self.waited.saturating_add(wait);
        (times < most_times && wait <= LONGEST_WAIT && self.waited <= LONGEST_WAIT_IN_ALL)
            .then_some(wait)
    }
}

/// The service is at fault, and not the model's answer.
pub(crate) fn is_outage(kind: FaultKind) -> bool {
    matches!(kind, FaultKind::RateLimited | FaultKind::Unreachable | FaultKind::TimedOut)
}

pub(crate) fn pause(wait: Duration, watcher: &dyn Watcher) -> Result<(), Fault> {
    let start = Instant::now();
    while !watcher.is_cancelled() {
        if start.elapsed() >= wait {
            return Ok(());
        }
        thread::sleep(TICK);
    }
    Err(Fault::cancelled())
}
