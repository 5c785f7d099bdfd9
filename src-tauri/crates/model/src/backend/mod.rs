//! Each back end turns one request into one reply. Retries, masks and limits are not its job.

mod anthropic;
mod child;
mod claude_cli;
mod codex_cli;
mod command;
mod ollama;
mod openai;
mod server;

use std::time::Duration;

use localdost_domain::{Result, Tokens, Watcher};
use localdost_secrets::Masked;
use secrecy::SecretString;
use serde_json::{Value, json};

pub(crate) use self::{command::anchored, server::Server};
use crate::{Fault, Request, Spec};

/// More than this is no answer.
const MOST_REPLY_BYTES: usize = 8 << 20;

pub(crate) trait Backend: Send + Sync {
    fn send(&self, call: &Call<'_>) -> Result<Reply, Fault>;

    /// What decides its answers beside the SPEC. With `None` they are not cached.
    fn identity(&self, path: Option<&str>) -> Option<String>;

    /// In tokens. `given` is the user's own figure.
    fn context(&self, given: Option<u32>, _key: Option<&SecretString>) -> Option<u32> {
        given
    }

    fn takes_bounds(&self) -> bool {
        false
    }

    /// Whether a retry waits first.
    fn needs_rest(&self) -> bool {
        true
    }
}

pub(crate) struct Call<'a> {
    pub request: &'a Masked<Request>,
    pub key: Option<&'a SecretString>,
    pub path: Option<&'a str>,
    pub context: Option<u32>,
    pub most_output: u32,
    pub timeout: Duration,
    pub watcher: &'a dyn Watcher,
}

impl Call<'_> {
    fn chat_messages(&self) -> Value {
        json!([
            { "role": "system", "content": self.request.system },
            { "role": "user", "content": self.request.prompt },
        ])
    }
}

/// A reply with a fault keeps its text and its tokens: they are shown and counted too.
#[derive(Default)]
pub(crate) struct Reply {
    pub text: String,
    pub tokens: Option<Tokens>,
    pub fault: Option<Fault>,
    pub retry_after: Option<Duration>,
}

impl Reply {
    pub fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn failed(fault: Fault) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }
}

/// `None` for a SPEC with nothing behind it.
pub(crate) fn of(spec: &Spec, url: Option<&str>) -> Result<Option<Box<dyn Backend>>> {
    let server = |default| Server::at(url.unwrap_or(default));
    Ok(Some(match spec.clone() {
        Spec::None | Spec::Mock => return Ok(None),
        Spec::Anthropic(model) => {
            Box::new(anthropic::Anthropic { model, server: server(anthropic::URL)? })
        }
        Spec::OpenAi(model) => Box::new(openai::OpenAi::new(model, server(openai::URL)?)),
        Spec::Ollama(model) => Box::new(ollama::Ollama { model, server: server(ollama::URL)? }),
        Spec::ClaudeCli(model) => Box::new(claude_cli::ClaudeCli { model }),
        Spec::CodexCli(model) => Box::new(codex_cli::CodexCli { model }),
        Spec::Command(line) => Box::new(command::Program::named(&line)),
    }))
}

pub(crate) struct Scripted<F>(pub F);

impl<F: Fn(&Request) -> Result<String, Fault> + Send + Sync> Backend for Scripted<F> {
    fn send(&self, call: &Call<'_>) -> Result<Reply, Fault> {
        self.0(call.request).map(Reply::of)
    }

    fn identity(&self, _path: Option<&str>) -> Option<String> {
        None
    }

    fn needs_rest(&self) -> bool {
        false
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn count(value: &Value) -> Option<u32> {
    Some(u32::try_from(value.as_u64()?).unwrap_or(u32::MAX))
}

/// `None` where the back end counted nothing. Some send zeros then.
fn tokens(usage: &Value, inputs: &[&str], output: &str) -> Option<Tokens> {
    let input = inputs.iter().filter_map(|name| count(&usage[name])).fold(0, u32::saturating_add);
    let output = count(&usage[output]).unwrap_or(0);
    (input > 0).then_some(Tokens { input, output, estimated: false })
}
