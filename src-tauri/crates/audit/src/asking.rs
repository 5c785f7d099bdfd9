//! Questions to a model, each answered once for the whole life of an audit.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use localdost_domain::{Cache, Exchange, NoCache, Watcher};
use localdost_model::{Answer, Around, Fault, FaultKind, Model, Question};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::session::{Halt, Session};

const GROUND_RULES: &str = include_str!("../prompts/ground-rules.md");
const LEAST_ROOM: usize = 1_000;

pub(crate) trait Reply: Serialize + DeserializeOwned + JsonSchema {}

impl<T: Serialize + DeserializeOwned + JsonSchema> Reply for T {}

#[derive(Serialize, Deserialize)]
pub(crate) struct Paid<T> {
    pub value: T,
    pub tokens: u64,
}

/// A system text: these prompt files, and then the rules that hold for every role.
pub(crate) fn system(parts: &[&str]) -> String {
    parts.iter().chain([&GROUND_RULES]).map(|it| it.trim_end()).collect::<Vec<_>>().join("\n\n")
}

struct Counter<'a> {
    session: &'a Session<'a>,
    tokens: AtomicU64,
}

impl Watcher for Counter<'_> {
    fn exchanged(&self, exchange: &Exchange) {
        let tokens = u64::from(exchange.tokens.input) + u64::from(exchange.tokens.output);
        self.tokens.fetch_add(tokens, Relaxed);
        self.session.update(|result| result.tokens_used += tokens);
        self.session.host.exchanged(exchange);
    }

    fn is_cancelled(&self) -> bool {
        self.session.host.is_cancelled()
    }
}

impl Session<'_> {
    /// The bytes that are left for a prompt.
    pub fn room<T: Reply>(&self, model: &Model, system: &str) -> Result<usize, Halt> {
        // A correction repeats the prompt with the answer, and must fit too.
        let budget = self.order.review.max_prompt_kb as usize * 1024 * 7 / 8;
        let limit = budget.min(model.prompt_room().unwrap_or(budget));
        let room = limit.saturating_sub(system.len() + Model::description_bytes::<T>());
        if room < LEAST_ROOM {
            let reason = "The model's context leaves no room for code. Choose a model with a \
                larger one, or set a larger context size.";
            return Err(Fault::new(FaultKind::TooLong, reason).into());
        }
        Ok(room)
    }

    /// The answer may still fail its check, so the caller keeps only what is sound.
    pub fn ask<T: Reply>(
        &self,
        model: &Model,
        question: &Question<'_, T>,
    ) -> Result<Paid<T>, Halt> {
        self.ask_once(model, question, self.cache, |_| Ok(()))
    }

    /// An answer that fails its check is a failure, unless part of it `is_usable`. No cache has a
    /// say, or a retry would get it again.
    pub fn ask_strictly<T: Reply>(
        &self,
        model: &Model,
        question: &Question<'_, T>,
        is_usable: impl Fn(&T) -> bool,
    ) -> Result<Paid<T>, Halt> {
        self.ask_once(model, question, &NoCache, |answer| {
            match answer.problems.first().filter(|_| !is_usable(&answer.value)) {
                Some(problem) => {
                    let reason = format!("The model's answer could not be used. {problem}");
                    Err(Fault::new(FaultKind::Malformed, reason))
                }
                None => Ok(()),
            }
        })
    }

    fn ask_once<T: Reply>(
        &self,
        model: &Model,
        question: &Question<'_, T>,
        cache: &dyn Cache,
        accept: impl FnOnce(&Answer<T>) -> Result<(), Fault>,
    ) -> Result<Paid<T>, Halt> {
        self.check_cancelled()?;
        self.journal.once(&["answer", question.role, question.system, question.prompt], || {
            self.host.step_started(question.label);
            self.publish_if_slow(model);
            let watcher = Counter { session: self, tokens: AtomicU64::new(0) };
            let answer = model.ask(question, &Around { cache, watcher: &watcher })?;
            accept(&answer)?;
            Ok(Paid { value: answer.value, tokens: watcher.tokens.into_inner() })
        })
    }

    fn publish_if_slow(&self, model: &Model) {
        if !model.is_mock() {
            self.publish();
        }
    }
}
