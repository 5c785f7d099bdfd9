//! The time that the steps after the first report share. Installs are not counted.

use std::time::{Duration, Instant};

pub(crate) struct Budget {
    left: Duration,
}

/// One step's share, as it runs down.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    end: Instant,
}

impl Budget {
    pub fn of(seconds: u32) -> Self {
        Self { left: Duration::from_secs(seconds.into()) }
    }

    pub fn left(&self) -> Duration {
        self.left
    }

    /// Gives `work` that part of what is left. What it does not use stays for the next step.
    pub fn spend<T>(&mut self, part: f64, work: impl FnOnce(Clock) -> T) -> T {
        let start = Instant::now();
        let result = work(Clock { end: start + self.left.mul_f64(part) });
        self.left = self.left.saturating_sub(start.elapsed());
        result
    }
}

impl Clock {
    pub fn extended(self, by: Duration) -> Self {
        Self { end: self.end + by }
    }

    pub fn left(self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }
}

#[test]
fn what_a_step_leaves_goes_to_the_next() {
    let minutes = |clock: Clock| clock.left().as_secs().div_ceil(60);
    let mut budget = Budget::of(3_600);
    assert_eq!(budget.spend(2.0 / 3.0, minutes), 40);
    assert_eq!(budget.spend(1.0, minutes), 60);
    assert_eq!(Budget::of(0).spend(1.0, minutes), 0);
}
