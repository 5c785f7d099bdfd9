//! Asks a model, on any back end, and checks its answer.
//!
//! [`Model::ask`] is the one gate to the outside: it masks what leaves, and what is
//! recorded of a reply. The answer itself stays as the model wrote it.

mod ask;
mod backend;
mod fault;
pub mod quote;
mod reply;
mod retry;
mod schema;
mod spec;

#[cfg(test)]
mod tests;
mod tokens;

use std::{
    env,
    sync::{Arc, OnceLock, atomic::AtomicBool},
    time::Duration,
};

use localdost_domain::{Cache, Error, Result, Watcher};
use schemars::JsonSchema;
use secrecy::ExposeSecret;
pub use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::{backend::Backend, tokens::Meter};
pub use self::{
    fault::{Fault, FaultKind},
    spec::Spec,
    tokens::Usage,
};

const TIMEOUT_VARIABLE: &str = "LOCALDOST_LLM_TIMEOUT";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

pub struct Setup {
    pub spec: Spec,
    pub url: Option<String>,
    pub key: Option<SecretString>,
    /// The most tokens that the run may send and receive.
    pub max_tokens: Option<u32>,
    pub context_tokens: Option<u32>,
}

/// One for each run: it holds the run's token count and limit.
pub struct Model {
    name: String,
    /// `None` for the mock, whose answer comes with the question.
    backend: Option<Box<dyn Backend>>,
    key: Option<SecretString>,
    path: Option<String>,
    timeout: Duration,
    given_context: Option<u32>,
    context: OnceLock<Option<u32>>,
    meter: Arc<Meter>,
    /// The last question found the service down, so the next gets one try and no waiting.
    is_down: AtomicBool,
}

/// As it is sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub role: String,
    /// It ends with the schema's description.
    pub system: String,
    pub prompt: String,
    pub schema: Value,
}

pub struct Around<'a> {
    pub cache: &'a dyn Cache,
    pub watcher: &'a dyn Watcher,
}

pub struct Question<'a, T> {
    /// Such as `reviewer` or `verifier`.
    pub role: &'a str,
    /// For the Steps tab.
    pub label: &'a str,
    pub system: &'a str,
    pub prompt: &'a str,
    /// Problems to send back for correction.
    pub check: &'a (dyn Fn(&T) -> Vec<String> + Sync),
    /// What the mock back end answers.
    pub mock: &'a (dyn Fn() -> Value + Sync),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Answer<T> {
    pub value: T,
    /// Still there after the corrections.
    pub problems: Vec<String>,
}

impl Model {
    /// `None` for [`Spec::None`]. It reaches no server, and misses no key or program yet.
    pub fn open(setup: Setup) -> Result<Option<Self>> {
        if setup.spec == Spec::None {
            return Ok(None);
        }
        // A key may have a shape that no rule knows, and a server may repeat it.
        if let Some(key) = &setup.key {
            localdost_secrets::remember(key.expose_secret());
        }
        let backend = backend::of(&setup.spec, setup.url.as_deref())?;
        Ok(Some(Self {
            key: setup.key,
            timeout: timeout()?,
            given_context: setup.context_tokens,
            meter: Meter::new(setup.max_tokens).into(),
            ..Self::new(setup.spec.to_string(), backend)
        }))
    }

    /// For tests. It never waits between retries, and nothing is cached.
    pub fn scripted(
        answer: impl Fn(&Request) -> Result<String, Fault> + Send + Sync + 'static,
    ) -> Self {
        Self::new("scripted".to_owned(), Some(Box::new(backend::Scripted(answer))))
    }

    fn new(name: String, backend: Option<Box<dyn Backend>>) -> Self {
        Self {
            name,
            backend,
            key: None,
            path: None,
            timeout: DEFAULT_TIMEOUT,
            given_context: None,
            context: OnceLock::new(),
            meter: Meter::new(None).into(),
            is_down: AtomicBool::new(false),
        }
    }

    /// For tests.
    pub fn with_context_tokens(self, tokens: u32) -> Self {
        Self { given_context: Some(tokens), context: OnceLock::new(), ..self }
    }

    #[cfg(test)]
    fn with_max_tokens(self, tokens: u32) -> Self {
        Self { meter: Meter::new(Some(tokens)).into(), ..self }
    }

    /// These tokens count towards its limit.
    pub fn having_spent(self, tokens: u64) -> Self {
        Self { meter: self.meter.after(tokens.try_into().unwrap_or(u32::MAX)).into(), ..self }
    }

    /// One limit and one count of usage hold for both.
    pub fn sharing_limit_of(self, other: &Self) -> Self {
        Self { meter: Arc::clone(&other.meter), ..self }
    }

    /// Programs are looked for on this `PATH`, and get it, in place of our own.
    pub fn with_path(self, path: String) -> Self {
        Self { path: Some(path), ..self }
    }

    /// The SPEC.
    pub fn name(&self) -> String {
        self.name.clone()
    }

    pub fn is_mock(&self) -> bool {
        self.backend.is_none()
    }

    /// The bytes that the system text, the prompt and the schema's description may take together.
    /// `None` when the model's context is unknown.
    pub fn prompt_room(&self) -> Option<usize> {
        self.context().map(tokens::prompt_room)
    }

    /// The bytes that [`Model::ask`] adds to the system text to describe the answer `T`.
    pub fn description_bytes<T: JsonSchema>() -> usize {
        schema::describe(&schema::of::<T>()).len()
    }

    pub fn usage(&self) -> Usage {
        self.meter.usage()
    }

    fn context(&self) -> Option<u32> {
        *self.context.get_or_init(|| match &self.backend {
            Some(backend) => backend.context(self.given_context, self.key.as_ref()),
            None => self.given_context,
        })
    }
}

/// Says what is wrong with a server's address, if anything.
pub fn check_url(url: &str) -> Result<()> {
    backend::Server::at(url).map(drop)
}

fn timeout() -> Result<Duration> {
    let Some(text) = env::var(TIMEOUT_VARIABLE).ok().filter(|it| !it.trim().is_empty()) else {
        return Ok(DEFAULT_TIMEOUT);
    };
    let seconds = text.trim().parse().ok().filter(|it: &f64| *it > 0.0 && *it <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        Error::bad_input(
            format!("{TIMEOUT_VARIABLE} is `{text}`, which is not a time to wait."),
            "Give a number of seconds, up to 86400.",
        )
    })
}
