//! What a tribunal will cost.

use localdost_domain::{Estimate, words::count};

use super::lenses::{LENSES, Lens};
use crate::{facts::Facts, pages};

const TOKENS_TO_MAP_A_LINE: u64 = 12;
/// For one lens to read it, to reason and to write.
const TOKENS_TO_JUDGE_A_LINE: u64 = 15;

/// By the lines. A small repo costs more than they suggest, as each request has its instructions,
/// and so does one with long lines. Their requests are counted instead.
pub(super) fn estimate(facts: &Facts, lenses: &[&Lens]) -> Estimate {
    let readers = format!("{} of the {} lenses", lenses.len(), LENSES.len());
    let lines = facts.inventory().lines;
    let each = TOKENS_TO_MAP_A_LINE + TOKENS_TO_JUDGE_A_LINE * lenses.len() as u64;
    let basis = format!(
        "That is half to double the sum for {readers}: {} at {each} tokens each, of which each \
         lens takes {TOKENS_TO_JUDGE_A_LINE}.",
        count(lines as usize, "line")
    );
    let by_lines = Estimate::around(lines * each, basis);

    let shares: Vec<usize> = lenses.iter().map(|lens| pages::bytes_of(lens.files(facts))).collect();
    let by_requests = pages::estimate(&shares, &readers, "Triage adds to it for each finding.");
    if by_requests.point > by_lines.point { by_requests } else { by_lines }
}
