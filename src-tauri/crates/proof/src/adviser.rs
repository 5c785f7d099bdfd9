//! What a model can add to running code. It only proposes: the runs decide.

use localdost_domain::{BehaviorChange, Citation, Reproducer};
use localdost_runner::Suggestion;

pub trait Adviser: Sync {
    /// The risks that a test might prove, the worst first.
    fn suspects(&self) -> Vec<Suspect>;

    /// The source of a test file. `None` when it has none to offer.
    fn write_test(&self, suspect: &Suspect, order: &TestOrder) -> Option<String>;

    fn probe_inputs(&self) -> Vec<Suggestion>;

    /// Gives each its `opinion`.
    fn judge(&self, changes: &mut [&mut BehaviorChange]);
}

pub struct Suspect {
    /// The adviser's own number for it.
    pub number: usize,
    pub citation: Citation,
}

pub struct TestOrder {
    pub framework: String,
    /// We choose it, so that a test can replace no file.
    pub file: String,
    /// A test file of the repo that shows how its tests are written.
    pub sample: Option<String>,
    /// The last test, and why it proved nothing.
    pub rejected: Option<(String, String)>,
}

#[derive(Clone)]
pub struct WrittenTest {
    pub suspect: usize,
    pub result: Written,
}

#[derive(Clone)]
pub enum Written {
    /// Each time, it passed on the base and failed on the head.
    Reproduced {
        test: Reproducer,
        times: u32,
        expected: String,
        actual: String,
        output: String,
    },
    PassesOnBoth,
    /// Why, in whole sentences.
    Undecided(String),
}
