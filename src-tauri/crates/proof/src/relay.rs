//! Passes the runner's live output to the watcher.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, Ordering},
};

use localdost_domain::{Watcher, words::shorten};
use localdost_runner::{Case, Observer};
use localdost_secrets::MASK;

use crate::{naming, observed::Keys, select::Plan};

const LONGEST_LOG_LINE: usize = 2_000;

pub(crate) struct Relay<'a> {
    watcher: &'a dyn Watcher,
    /// The suite whose first run is under way. Later runs only judge its results.
    live: Mutex<Option<Live>>,
    /// A private key spans lines, and the log sees one at a time.
    in_key: AtomicBool,
}

struct Live {
    name: String,
    tests_repo: Option<String>,
    keys: Keys,
    cases: Vec<Case>,
}

impl<'a> Relay<'a> {
    pub fn new(watcher: &'a dyn Watcher) -> Self {
        Self { watcher, live: Mutex::default(), in_key: AtomicBool::new(false) }
    }

    /// Also returns the results that came meanwhile, which are all that a cancelled run leaves.
    pub fn showing<T>(&self, plan: &Plan, work: impl FnOnce() -> T) -> (T, Vec<Case>) {
        let live = || self.live.lock().unwrap_or_else(PoisonError::into_inner);
        let (name, tests_repo) = (plan.name.clone(), plan.tests_repo.clone());
        *live() = Some(Live { name, tests_repo, keys: Keys::default(), cases: Vec::new() });
        let result = work();
        (result, live().take().map(|live| live.cases).unwrap_or_default())
    }
}

impl Observer for Relay<'_> {
    fn line(&self, text: &str) {
        let is_body = self.in_key.load(Ordering::Relaxed) && !text.trim().contains(' ');
        let opens = text.contains("-----BEGIN") && text.trim_end().ends_with("PRIVATE KEY-----");
        self.in_key.store(is_body || opens, Ordering::Relaxed);
        let text = if is_body { MASK } else { text };
        self.watcher.log(&shorten(text, LONGEST_LOG_LINE));
    }

    fn case(&self, case: &Case) {
        let mut live = self.live.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Live { name, tests_repo, keys, cases }) = &mut *live {
            cases.push(case.clone());
            let source = naming::Source { name, tests_repo: tests_repo.as_deref() };
            self.watcher.test_ended(&naming::result(&keys.next(&case.id), case, source));
        }
    }

    fn is_cancelled(&self) -> bool {
        self.watcher.is_cancelled()
    }
}
