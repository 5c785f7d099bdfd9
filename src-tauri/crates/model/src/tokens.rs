//! How much fits in a model's context, and what a run has spent.

use std::sync::{Mutex, MutexGuard, PoisonError};

use localdost_domain::Tokens;

use crate::{Fault, FaultKind};

/// Code takes 3 to 4. Guessing low keeps a prompt inside the context and a run inside its limit.
const BYTES_PER_TOKEN: usize = 3;
const LONGEST_ANSWER: u32 = 16_000;
const SHORTEST_ANSWER: u32 = 256;
/// For the chat template, and the words of a correction.
const SLACK: u32 = 256;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Those that were sent.
    pub requests: u32,
    /// Answers that came from the cache, and cost nothing.
    pub cached: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub estimated: bool,
}

pub(crate) fn estimate(bytes: usize) -> u32 {
    u32::try_from(bytes.div_ceil(BYTES_PER_TOKEN)).unwrap_or(u32::MAX)
}

fn kept_for_answer(context: u32) -> u32 {
    (context / 6).clamp(SHORTEST_ANSWER, LONGEST_ANSWER)
}

/// A correction quotes one answer and gets another.
pub(crate) fn prompt_room(context: u32) -> usize {
    context.saturating_sub(2 * kept_for_answer(context) + SLACK) as usize * BYTES_PER_TOKEN
}

/// The most bytes of an answer that a correction may quote.
pub(crate) fn quote_room(context: Option<u32>) -> usize {
    context.map_or(LONGEST_ANSWER, kept_for_answer) as usize * BYTES_PER_TOKEN
}

pub(crate) fn answer_room(context: Option<u32>, input: u32) -> u32 {
    context.map_or(LONGEST_ANSWER, |context| {
        let free = context.saturating_sub(input).saturating_sub(SLACK);
        free.clamp(kept_for_answer(context), LONGEST_ANSWER)
    })
}

pub(crate) struct Meter {
    limit: Option<u32>,
    /// By the same work, before it paused.
    spent_before: u32,
    usage: Mutex<Usage>,
    turn: Mutex<()>,
}

/// Leave to send one request. Hold it until the request is counted.
pub(crate) struct Allowance<'a> {
    pub output: u32,
    _turn: Option<MutexGuard<'a, ()>>,
}

impl Meter {
    pub fn new(limit: Option<u32>) -> Self {
        Self { limit, spent_before: 0, usage: Mutex::default(), turn: Mutex::default() }
    }

    pub fn after(&self, spent_before: u32) -> Self {
        Self { spent_before, ..Self::new(self.limit) }
    }

    pub fn usage(&self) -> Usage {
        *self.lock()
    }

    /// Under a limit requests go one at a time, or together they could pass it.
    pub fn allow(&self, input: u32) -> Result<Allowance<'_>, Fault> {
        let Some(limit) = self.limit else {
            return Ok(Allowance { output: u32::MAX, _turn: None });
        };
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let usage = self.usage();
        let spent = usage
            .input_tokens
            .saturating_add(usage.output_tokens)
            .saturating_add(self.spent_before);
        let output = limit.saturating_sub(spent).saturating_sub(input);
        if output < SHORTEST_ANSWER {
            let reason = format!(
                "The run's token limit of {limit} does not allow the next request: {spent} are \
                 spent, and it needs about {}. Raise the limit to read the rest.",
                input.saturating_add(SHORTEST_ANSWER)
            );
            return Err(Fault::new(FaultKind::TokenLimit, reason));
        }
        Ok(Allowance { output, _turn: Some(turn) })
    }

    pub fn count_request(&self, tokens: Tokens) {
        let mut usage = self.lock();
        usage.requests += 1;
        usage.input_tokens = usage.input_tokens.saturating_add(tokens.input);
        usage.output_tokens = usage.output_tokens.saturating_add(tokens.output);
        usage.estimated |= tokens.estimated;
    }

    pub fn count_cached(&self) {
        self.lock().cached += 1;
    }

    fn lock(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
