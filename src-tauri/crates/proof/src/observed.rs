//! One run's results, to be looked up by test.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    time::Duration,
};

use localdost_domain::FileClass;
use localdost_runner::{Case, Fault, Pick, Results, Status, TestId};

use crate::volatile::{self, Names};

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
    pub fn whole_run(suite: &str, title: &str) -> Self {
        let id = TestId { file: String::new(), suites: vec![suite.into()], title: title.into() };
        Self { id, repeat: WHOLE_RUN }
    }

    pub fn is_whole_run(&self) -> bool {
        self.repeat == WHOLE_RUN
    }

    pub fn whole_file(file: &str) -> Self {
        Self { id: TestId { file: file.to_owned(), ..TestId::default() }, repeat: 0 }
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
    pub index: HashMap<Key, usize>,
    /// Files that did not load. An empty name stands for the whole suite.
    pub unloaded: HashMap<String, usize>,
    pub passed_commands: HashSet<TestId>,
    /// How many tests passed by its closing lines, where a command lists none of them.
    pub counted: Option<usize>,
    pub is_cut_short: bool,
    pub took: Duration,
}

impl Observed {
    pub fn new(results: Results, names: &Names, took: Duration) -> Self {
        let mut all = Self {
            passed_commands: results.passed_commands.into_iter().collect(),
            counted: results.counted,
            is_cut_short: results.cut_short.is_some(),
            took,
            ..Self::default()
        };
        let mut keys = Keys::default();
        for case in results.cases {
            all.put(keys.next(&names.steady(&case.id)), case);
        }
        all
    }

    /// For a run that could not happen.
    pub fn nothing() -> Self {
        Self { is_cut_short: true, ..Self::default() }
    }

    /// The same results in the same order, once more is known of their names.
    pub fn renamed(&self, names: &Names) -> Self {
        let Self { counted, is_cut_short, took, .. } = *self;
        let passed_commands = self.passed_commands.clone();
        let mut all = Self { passed_commands, counted, is_cut_short, took, ..Self::default() };
        let mut keys = Keys::default();
        for (key, case) in &self.cases {
            let next = keys.next(&names.steady(&case.id));
            all.put(if key.is_whole_run() { key.clone() } else { next }, case.clone());
        }
        all
    }

    /// In place of any result with this key.
    pub fn put(&mut self, key: Key, case: Case) {
        let at = *self.index.entry(key.clone()).or_insert(self.cases.len());
        if is_unloaded(&case) {
            self.unloaded.insert(case.id.file.clone(), at);
        }
        match self.cases.get_mut(at) {
            Some(old) => *old = (key, case),
            None => self.cases.push((key, case)),
        }
    }

    /// Whether the test has a result of its own.
    pub fn has(&self, key: &Key) -> bool {
        self.index.contains_key(key)
    }

    /// All results of the tests that share this name.
    pub fn namesakes(&self, id: &TestId) -> Vec<&(Key, Case)> {
        let at = |repeat| self.index.get(&Key { id: id.clone(), repeat });
        (0..).map_while(at).map(|at| &self.cases[*at]).collect()
    }

    /// The test's own result, or else the failure that kept it from starting.
    pub fn case(&self, key: &Key) -> Option<&Case> {
        let blocked = || self.unloaded.get(&key.id.file).or_else(|| self.unloaded.get(""));
        self.index.get(key).or_else(blocked).map(|at| &self.cases[*at].1)
    }

    /// `None` when the test had no result. A whole file passes when its tests could start.
    pub fn status(&self, key: &Key) -> Option<Status> {
        if key.is_whole_run() {
            return Some(if self.is_finished() { Status::Passed } else { Status::Failed });
        }
        if let Some(case) = self.case(key) {
            return Some(case.status);
        }
        let has_tests = || self.cases.iter().any(|(own, _)| own.id.file.starts_with(&key.id.file));
        let has_passed = self.passed_commands.contains(&key.id)
            || (key.is_whole_file() && has_tests())
            || (key.is_support() && self.is_finished());
        has_passed.then_some(Status::Passed)
    }

    pub fn is_finished(&self) -> bool {
        let has_result = self.cases.iter().any(|(_, case)| !is_unloaded(case));
        let passed_its_commands = self.cases.is_empty() && !self.passed_commands.is_empty();
        !self.is_cut_short && (has_result || passed_its_commands)
    }

    /// Whether the test passed or failed.
    pub fn ran(&self, key: &Key) -> bool {
        self.status(key).is_some_and(|status| status != Status::Skipped)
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
    AllBut(Vec<String>),
    Files(Vec<String>),
    Tests(Vec<TestId>),
}

/// A longer list of names may not fit on a command line.
const MOST_NAMED_TESTS: usize = 50;

impl Choice {
    /// The least that runs these tests. `wider` is for those that have no file.
    pub fn narrowest(keys: &[Key], wider: &Self) -> Self {
        let has_a_name = |key: &Key| {
            !key.is_whole_file() && !key.id.file.is_empty() && !volatile::is_volatile(&key.id)
        };
        if keys.len() <= MOST_NAMED_TESTS && keys.iter().all(has_a_name) {
            let firsts = keys.iter().map(|key| key.id.clone());
            return Self::Tests(firsts.collect::<BTreeSet<_>>().into_iter().collect());
        }
        Self::files_of(keys, wider)
    }

    pub fn files_of(keys: &[Key], wider: &Self) -> Self {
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
            Self::AllBut(files) => Pick::AllBut(files),
            Self::Files(files) => Pick::Files(files),
            Self::Tests(tests) => Pick::Tests(tests),
        }
    }
}
