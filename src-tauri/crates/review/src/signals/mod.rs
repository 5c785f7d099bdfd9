//! Signals: facts that a script can see in a change. Each file says what it spots and why a
//! tester cares.

mod added_secret;
mod changed_routes;
pub(crate) mod changelog;
mod disabled_test;
mod flipped_condition;
mod one_letter_search;
pub(crate) mod prompt_injection;
pub(crate) mod removed_assertion;
mod response_shape;
mod selector_drift;
mod swallowed_error;
mod test_config;
mod unread_state;
pub(crate) mod untouched_tests;

use rayon::prelude::*;

use crate::lead::{Context, Lead};

/// The sources that state what is so, and guess nothing. No model's silence overrules them.
pub(crate) const FACTS: [&str; 6] = [
    "signal:added_secret",
    "signal:disabled_test",
    "signal:removed_assertion",
    "signal:selector_drift",
    "signal:test_config",
    prompt_injection::SOURCE,
];

const SIGNALS: [fn(&Context<'_>) -> Vec<Lead>; 13] = [
    added_secret::find,
    prompt_injection::find,
    changed_routes::find,
    response_shape::find,
    one_letter_search::find,
    unread_state::find,
    selector_drift::find,
    swallowed_error::find,
    flipped_condition::find,
    disabled_test::find,
    removed_assertion::find,
    test_config::find,
    untouched_tests::find,
];

pub(crate) fn leads(context: &Context<'_>) -> Vec<Lead> {
    SIGNALS.par_iter().flat_map_iter(|find| find(context)).collect()
}
