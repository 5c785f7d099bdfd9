//! One question to the model, through the rounds in which it asks for more code.

use localdost_domain::{ReviewOptions, ToolMode};
use localdost_model::{Answer, Around, Fault, Model, Question, quote};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;

use super::{
    Material,
    tools::{Request, Tools},
};

const TOOLS: &str = include_str!("../../prompts/tools.md");
const MOST_ROUNDS: usize = 3;
const MOST_REQUESTS: usize = 6;
const LEAST_ROOM_FOR_A_RESULT: usize = 200;
const RESULTS: &str = "\n# What you asked to see\n\n";
const LAST_ROUND: &str = "You can ask for no more. Answer from what you have seen.\n";

#[derive(Deserialize, JsonSchema)]
struct MayAsk<T> {
    #[schemars(length(max = 6))]
    requests: Vec<Request>,
    answer: T,
}

pub(super) struct Session<'a> {
    pub model: &'a Model,
    around: Around<'a>,
    tools: Option<Tools<'a>>,
    /// In bytes, for all that one request holds.
    pub limit: usize,
}

impl<'a> Session<'a> {
    pub fn new(model: &'a Model, material: &Material<'a>, around: Around<'a>) -> Self {
        let ReviewOptions { max_prompt_kb, tool_mode, .. } = material.options;
        // A correction repeats the prompt with the answer, and must stay within the budget too.
        let budget = *max_prompt_kb as usize * 1024 * 7 / 8;
        let tools =
            Tools::of(material.scope, around.cache).filter(|_| *tool_mode == ToolMode::Read);
        Self { model, around, tools, limit: budget.min(model.prompt_room().unwrap_or(budget)) }
    }

    /// After a server has said that a prompt does not fit.
    pub fn shrink(&mut self) {
        self.limit /= 2;
    }

    /// For the system text and the prompt together.
    pub fn room<T: JsonSchema>(&self) -> usize {
        match self.tools {
            Some(_) => self.room_with_results::<T>() * 3 / 4,
            None => self.limit.saturating_sub(Model::description_bytes::<T>()),
        }
    }

    fn room_with_results<T: JsonSchema>(&self) -> usize {
        let frame = TOOLS.len() + RESULTS.len() + LAST_ROUND.len() + 1;
        self.limit.saturating_sub(Model::description_bytes::<MayAsk<T>>() + frame)
    }

    pub fn ask<T: DeserializeOwned + JsonSchema>(
        &self,
        question: &Question<'_, T>,
    ) -> Result<Answer<T>, Fault> {
        let Some(tools) = &self.tools else { return self.model.ask(question, &self.around) };
        let used = question.system.len() + question.prompt.len();
        let mut left = self.room_with_results::<T>().saturating_sub(used);
        let system = format!("{}\n{TOOLS}", question.system);
        let mut prompt = question.prompt.to_owned();
        let mut served: Vec<Request> = Vec::new();
        for round in 1..=MOST_ROUNDS {
            let Answer { value, problems } = self.model.ask(
                &Question {
                    role: question.role,
                    label: &format!("{}, round {round}", question.label),
                    system: &system,
                    prompt: &prompt,
                    check: &|it: &MayAsk<T>| match it.requests[..] {
                        [] => (question.check)(&it.answer),
                        _ => Vec::new(),
                    },
                    mock: &|| json!({ "requests": [], "answer": (question.mock)() }),
                },
                &self.around,
            )?;
            if value.requests.is_empty() {
                return Ok(Answer { value: value.answer, problems });
            }
            prompt += if round == 1 { RESULTS } else { "" };
            let mut fresh: Vec<Request> = value.requests;
            fresh.retain(|request| !served.contains(request));
            fresh.truncate(MOST_REQUESTS);
            for (done, request) in fresh.iter().enumerate() {
                let result = quote::within(tools.serve(request), left / (fresh.len() - done));
                left = left.saturating_sub(result.len());
                prompt += &result;
            }
            if fresh.is_empty() || left < LEAST_ROOM_FOR_A_RESULT {
                break;
            }
            served.extend(fresh);
        }
        prompt += LAST_ROUND;
        let label = &format!("{}, last round", question.label);
        self.model.ask(&Question { prompt: &prompt, label, ..*question }, &self.around)
    }
}
