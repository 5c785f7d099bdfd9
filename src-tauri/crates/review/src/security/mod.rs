//! The security and robustness pass: eight questions, five of which have a detector.

mod attacker_choice;
mod changed_contract;
mod delete_in_flight;
mod path_safety;
mod questions;
mod time_dependent_test;

use localdost_domain::{Citation, Kind};
use rayon::prelude::*;

pub(crate) use questions::that_apply as questions;

use crate::lead::{Context, Guess, Lead};

const DETECTORS: [fn(&Context<'_>) -> Vec<Lead>; 5] = [
    attacker_choice::find,
    path_safety::find,
    delete_in_flight::find,
    changed_contract::find,
    time_dependent_test::find,
];

pub(crate) fn leads(context: &Context<'_>) -> Vec<Lead> {
    DETECTORS.par_iter().flat_map_iter(|find| find(context)).collect()
}

pub(crate) fn kind_of(question: &str) -> Kind {
    match question {
        "attacker_choice" | "path_safety" | "caller_access" => Kind::Security,
        _ => Kind::Robustness,
    }
}

fn source(question: &str) -> String {
    format!("security:{question}")
}

fn lead(question: &str, citations: Vec<Citation>, detail: String, guess: Guess) -> Lead {
    Lead::new(&source(question), kind_of(question), citations, detail).guessing(guess)
}
