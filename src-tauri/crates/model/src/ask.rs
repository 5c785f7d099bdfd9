//! One question, from the cache or through retries and corrections, to one answer.

use std::{
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use localdost_domain::{Error, Exchange, Tokens, Watcher};
use localdost_secrets::{Masked, mask, mask_json, mask_value};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    Answer, Around, Fault, FaultKind, Model, Question, Request,
    backend::{Call, Reply},
    reply,
    retry::{self, MOST_REQUESTS, Retries},
    schema, tokens,
};

const MOST_CORRECTIONS: u32 = 2;
const MOST_PROBLEMS_SENT: usize = 12;

/// An answer, and the JSON that it was read from.
type Found<T> = (Answer<T>, Value);

impl Model {
    pub fn ask<T: DeserializeOwned + JsonSchema>(
        &self,
        question: &Question<'_, T>,
        around: &Around<'_>,
    ) -> Result<Answer<T>, Fault> {
        let schema = schema::of::<T>();
        let request = masked(Request {
            role: question.role.to_owned(),
            system: question.system.to_owned() + &schema::describe(&schema),
            // Alone, as the system text names labels that would count as taken.
            prompt: mask(question.prompt).into_inner(),
            schema,
        })?;
        let key = self.cache_key(&request);
        let asking = Asking { model: self, question, watcher: around.watcher };
        let kept = key.clone().and_then(|key| around.cache.get(&[key]).pop().flatten());
        if let Some(answer) = kept.and_then(|bytes| asking.recall(&request, &bytes)) {
            return Ok(answer);
        }
        let (answer, json) = asking.converse(request.into_inner())?;
        // The cache may hold no secret, and a masked answer would give another result next time.
        if let Some(key) = key
            && mask_json(&json).is_ok_and(|masked| *masked == json)
        {
            around.cache.put(vec![(key, json.to_string().into_bytes())]);
        }
        Ok(answer)
    }

    fn cache_key(&self, request: &Request) -> Option<Vec<u8>> {
        let identity = self.backend.as_ref()?.identity(self.path.as_deref())?;
        let content = json!([self.name, identity, request]).to_string();
        Some([b"model/1/".as_slice(), &Sha256::digest(content)].concat())
    }
}

fn masked(request: Request) -> Result<Masked<Request>, Fault> {
    mask_value(request)
        .map_err(|cause| Fault::new(FaultKind::Other, Error::from(cause).to_string()))
}

struct Asking<'a, T> {
    model: &'a Model,
    question: &'a Question<'a, T>,
    watcher: &'a dyn Watcher,
}

/// How one request went.
struct Attempt<T> {
    result: Result<Found<T>, Fault>,
    retry_after: Option<Duration>,
}

impl<T: DeserializeOwned> Asking<'_, T> {
    fn recall(&self, request: &Request, bytes: &[u8]) -> Option<Answer<T>> {
        let text = str::from_utf8(bytes).ok()?;
        let (answer, _) = self.read(text, request).ok()?;
        self.model.meter.count_cached();
        self.watcher.exchanged(&Exchange { cached: true, ..self.exchange(request, 1, text) });
        Some(answer)
    }

    fn converse(&self, mut request: Request) -> Result<Found<T>, Fault> {
        let Self { model, watcher, .. } = self;
        if !model.backend.as_ref().is_some_and(|it| it.takes_bounds()) {
            request.schema = schema::without_bounds(request.schema);
        }
        let first_prompt = request.prompt.clone();
        let (mut retries, mut corrections) = (Retries::default(), 0);
        let mut best: Option<Found<T>> = None;
        for number in 1.. {
            let Attempt { result, retry_after } = self.attempt(&masked(request.clone())?, number);
            let is_last = number == MOST_REQUESTS;
            match result {
                Ok(found) => {
                    model.is_down.store(false, Relaxed);
                    let problems = found.0.problems.len();
                    let is_final = problems == 0 || corrections == MOST_CORRECTIONS || is_last;
                    request.prompt = format!("{first_prompt}{}", self.correction(&found));
                    let better = best.filter(|best| best.0.problems.len() < problems);
                    let found = better.unwrap_or(found);
                    if is_final || model.is_mock() {
                        return Ok(found);
                    }
                    (best, corrections) = (Some(found), corrections + 1);
                }
                Err(fault) if fault.kind == FaultKind::Cancelled => return Err(fault),
                Err(fault) => {
                    let is_outage = retry::is_outage(fault.kind);
                    let is_hopeless = is_last
                        || model.is_mock()
                        || (is_outage && model.is_down.load(Relaxed))
                        || (!is_outage && best.is_some());
                    let wait = retries.wait_after(fault.kind, retry_after);
                    let Some(wait) = wait.filter(|_| !is_hopeless) else {
                        model.is_down.fetch_or(is_outage, Relaxed);
                        return best.ok_or(fault);
                    };
                    if let Some(reminder) = reminder(&fault) {
                        request.prompt = format!("{first_prompt}{reminder}");
                    }
                    if model.backend.as_ref().is_some_and(|it| it.needs_rest()) {
                        retry::pause(wait, *watcher)?;
                    }
                }
            }
        }
        unreachable!("the last request returns")
    }

    fn attempt(&self, request: &Masked<Request>, number: u32) -> Attempt<T> {
        let model = self.model;
        let unsent = |fault| Attempt { result: Err(fault), retry_after: None };
        let input = tokens::estimate(request.system.len() + request.prompt.len());
        let allowance = match model.meter.allow(input) {
            _ if self.watcher.is_cancelled() => return unsent(Fault::cancelled()),
            Ok(allowance) => allowance,
            Err(fault) => return unsent(fault),
        };
        let context = model.context();
        let call = Call {
            request,
            key: model.key.as_ref(),
            path: model.path.as_deref(),
            context,
            most_output: tokens::answer_room(context, input).min(allowance.output),
            timeout: model.timeout,
            watcher: self.watcher,
        };
        let start = Instant::now();
        let reply = match &model.backend {
            Some(backend) => backend.send(&call).unwrap_or_else(Reply::failed),
            None => Reply::of((self.question.mock)().to_string()),
        };
        let ms = u32::try_from(start.elapsed().as_millis()).unwrap_or(u32::MAX);
        let tokens = spent(&reply, input);
        model.meter.count_request(tokens);
        drop(allowance);
        let result = match reply.fault {
            Some(fault) => Err(fault),
            None => self.read(&reply.text, request),
        };
        let fault = result.as_ref().err().map(|fault| fault.reason.clone());
        self.watcher.exchanged(&Exchange {
            fault,
            tokens,
            ms,
            ..self.exchange(request, number, &reply.text)
        });
        Attempt { result, retry_after: reply.retry_after }
    }

    fn read(&self, text: &str, request: &Request) -> Result<Found<T>, Fault> {
        let (value, json) = reply::read(text, &request.schema)?;
        Ok((Answer { problems: (self.question.check)(&value), value }, json))
    }

    fn exchange(&self, request: &Request, attempt: u32, reply: &str) -> Exchange {
        Exchange {
            role: request.role.clone(),
            label: mask(self.question.label).into_inner(),
            model: mask(&self.model.name).into_inner(),
            attempt,
            system: request.system.clone(),
            prompt: request.prompt.clone(),
            reply: reply::shown(reply),
            fault: None,
            tokens: Tokens::default(),
            ms: 0,
            cached: false,
        }
    }

    /// It is added to the prompt, as the command-line back ends take one message only.
    fn correction(&self, (answer, json): &Found<T>) -> String {
        let json = json.to_string();
        let quoted = &json[..json.floor_char_boundary(tokens::quote_room(self.model.context()))];
        let problems = answer.problems.iter().take(MOST_PROBLEMS_SENT);
        let problems: String = problems.map(|problem| format!("- {problem}\n")).collect();
        format!(
            "\n\n# Correct your answer\n\nYou answered:\n\n{quoted}\n\nA script found these \
             problems:\n\n{problems}\nGive the whole answer again. Mend these problems, and keep \
             the rest as it is."
        )
    }
}

/// What to add to the prompt after an answer that could not be read.
fn reminder(fault: &Fault) -> Option<String> {
    let advice = match fault.kind {
        FaultKind::CutOff => "Write less, so that the JSON object is complete.",
        FaultKind::Empty | FaultKind::Malformed => "Write the JSON object and nothing else.",
        _ => return None,
    };
    let cause = fault.reason.rsplit_once(". ").map_or(fault.reason.as_str(), |(cause, _)| cause);
    Some(format!("\n\n# Answer again\n\nYour last answer could not be used. {cause}. {advice}"))
}

/// A request that was turned away costs nothing. One that timed out may still be billed.
fn spent(reply: &Reply, input: u32) -> Tokens {
    let was_read = !reply.text.is_empty()
        || reply.fault.as_ref().is_none_or(|it| {
            matches!(it.kind, FaultKind::TimedOut | FaultKind::CutOff | FaultKind::Refused)
        });
    let estimate = Tokens { input, output: tokens::estimate(reply.text.len()), estimated: true };
    reply.tokens.unwrap_or(if was_read { estimate } else { Tokens::default() })
}
