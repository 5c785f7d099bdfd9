//! Work on several threads, with a bound on how much is in flight.

use std::{
    sync::{Mutex, PoisonError},
    thread,
};

/// The results are in the order of the items.
pub(crate) fn fan_out<I: Sync, T: Send>(
    items: &[I],
    most_in_flight: usize,
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    let mut results: Vec<Option<T>> = items.iter().map(|_| None).collect();
    let waiting = Mutex::new(items.iter().zip(&mut results));
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    thread::scope(|scope| {
        for _ in 0..most_in_flight.min(items.len()) {
            scope.spawn(|| {
                while let Some((item, result)) = next() {
                    *result = Some(work(item));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
