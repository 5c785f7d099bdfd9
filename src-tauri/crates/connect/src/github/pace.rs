//! GitHub's rate limits: one call at a time, a second between writes, and none while one is spent.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use jiff::Timestamp;

use super::{Result, SERVICE};
use crate::fault::{Fault, FaultKind};

const BETWEEN_WRITES: Duration = Duration::from_secs(1);

static SERVERS: LazyLock<Mutex<HashMap<String, Arc<Mutex<Pace>>>>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Pace {
    last_write: Option<Instant>,
    limited_until: Option<Timestamp>,
}

pub(super) fn in_turn<T>(
    api_url: &str,
    is_write: bool,
    call: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut servers = SERVERS.lock().unwrap_or_else(PoisonError::into_inner);
    let server = servers.entry(api_url.to_owned()).or_default().clone();
    drop(servers);
    let mut pace = server.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(until) = pace.limited_until.filter(|until| *until > Timestamp::now()) {
        return Err(Fault::new(SERVICE, FaultKind::RateLimited { until }));
    }
    // A server on this machine is not GitHub's own, and has no such rule.
    let is_paced = is_write && !api_url.starts_with("http://127.0.0.1:");
    if let Some(last) = pace.last_write.filter(|_| is_paced) {
        thread::sleep(BETWEEN_WRITES.saturating_sub(last.elapsed()));
    }
    let result = call();
    pace.last_write = is_write.then(Instant::now).or(pace.last_write);
    pace.limited_until = result.as_ref().err().and_then(Fault::until);
    result
}
