//! One run's results, to be looked up by test.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use localdost_domain::FileClass;
use localdost_runner::{Case, Fault, Pick, Status, TestId};

/// Tests may share a name, so the count of earlier ones with that name is part of the key.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub id: TestId,
    pub repeat: u32,
}

/// No test's own key has this count.
const WHOLE_RUN: u32 = u32::MAX;

impl Key {
    /// Passes when a suite's run comes to its end, whatever its tests say.
    pub fn whole_run(suite: &str) -> Self {
        let title = "the tests run to their end".to_owned();
        Self {
            id: TestId { file: String::new(), suites: vec![suite.into()], title },
            repeat: WHOLE_RUN,
        }
    }

    /// A build, a settings file or a helper that failed. It has no tests of its own to run.
    fn is_support(&self) -> bool {
        self.is_whole_file() && FileClass::of(&self.id.file) != FileClass::Test
    }

    pub fn is_whole_file(&self) -> bool {
        self.id.title.is_empty()
    }
}

#[derive(Default)]
pub(crate) struct Keys(HashMap<TestId, u32>);

impl Keys {
    pub fn next(&mut self, id: &TestId) -> Key {
        let seen = self.0.entry(id.clone()).or_default();
        *seen += 1;
        Key { id: id.clone(), repeat: *seen - 1 }
    }
}

#[derive(Default)]
pub(crate) struct Observed {
    pub cases: Vec<(Key, Case)>,
    index: HashMap<Key, usize>,
    /// Files that did not load. An empty name stands for the whole suite.
    unloaded: HashMap<String, usize>,
    pub is_cut_short: bool,
    pub took: Duration,
}

impl Observed {
    pub fn new(cases: Vec<Case>, is_cut_short: bool, took: Duration) -> Self {
        let (mut keys, mut all) = (Keys::default(), Self { is_cut_short, took, ..Self::default() });
        for (at, case) in cases.into_iter().enumerate() {
            let key = keys.next(&case.id);
            if is_unloaded(&case) {
                all.unloaded.insert(case.id.file.clone(), at);
            }
            all.index.insert(key.clone(), at);
            all.cases.push((key, case));
        }
        all
    }

    /// The test's own result, or else the failure that kept it from starting.
    pub fn case(&self, key: &Key) -> Option<&Case> {
        let blocked = || self.unloaded.get(&key.id.file).or_else(|| self.unloaded.get(""));
        self.index.get(key).or_else(blocked).map(|at| &self.cases[*at].1)
    }

    /// `None` when the test had no result. A whole file passes when its tests could start.
    pub fn status(&self, key: &Key) -> Option<Status> {
        if key.repeat == WHOLE_RUN {
            return Some(if self.is_finished() { Status::Passed } else { Status::Failed });
        }
        let started = || {
            let file = &key.id.file;
            let has_tests = self.cases.iter().any(|(it, _)| it.id.file.starts_with(file));
            (key.is_whole_file() && has_tests) || (key.is_support() && self.is_finished())
        };
        self.case(key).map(|case| case.status).or_else(|| started().then_some(Status::Passed))
    }

    pub fn is_finished(&self) -> bool {
        !self.is_cut_short && self.cases.iter().any(|(_, case)| !is_unloaded(case))
    }

    pub fn passes(&self, key: &Key) -> bool {
        matches!(self.status(key), Some(Status::Passed | Status::Flaky))
    }

    pub fn fails(&self, key: &Key) -> bool {
        self.status(key) == Some(Status::Failed)
    }

    pub fn failures(&self) -> impl Iterator<Item = &(Key, Case)> {
        self.cases.iter().filter(|(_, case)| case.status == Status::Failed)
    }
}

pub(crate) fn is_unloaded(case: &Case) -> bool {
    case.failure.as_ref().is_some_and(|failure| failure.fault == Fault::Load)
}

/// A pick that owns its lists.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Choice {
    All,
    Files(Vec<String>),
    Tests(Vec<TestId>),
}

/// A longer list of names may not fit on a command line.
const MOST_NAMED_TESTS: usize = 50;

impl Choice {
    pub fn of(pick: Pick<'_>) -> Self {
        match pick {
            Pick::All => Self::All,
            Pick::Files(files) => Self::Files(files.to_vec()),
            Pick::Tests(tests) => Self::Tests(tests.to_vec()),
        }
    }

    /// The least that runs these tests. `wider` is for those that have no file.
    pub fn narrowest(keys: &[Key], wider: &Self) -> Self {
        if keys.len() <= MOST_NAMED_TESTS && !keys.iter().any(Key::is_whole_file) {
            let firsts = keys.iter().map(|key| key.id.clone());
            return Self::Tests(firsts.collect::<BTreeSet<_>>().into_iter().collect());
        }
        let files: BTreeSet<String> = keys.iter().map(|key| key.id.file.clone()).collect();
        if files.contains("") || keys.iter().any(Key::is_support) {
            wider.clone()
        } else {
            Self::Files(files.into_iter().collect())
        }
    }

    pub fn pick(&self) -> Pick<'_> {
        match self {
            Self::All => Pick::All,
            Self::Files(files) => Pick::Files(files),
            Self::Tests(tests) => Pick::Tests(tests),
        }
    }
}
