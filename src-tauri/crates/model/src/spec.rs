use std::{fmt, str::FromStr};

use localdost_domain::{Error, RefusedSetting};
use localdost_secrets::mask;

/// Which back end to ask, and which of its models.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Spec {
    None,
    Mock,
    Anthropic(String),
    OpenAi(String),
    Ollama(String),
    ClaudeCli(Option<String>),
    CodexCli(Option<String>),
    Command(String),
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let (kind, rest) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b.trim())));
        let wrong = |what: &str, hint: String| {
            Error::bad_input(format!("The model `{}` {what}.", mask(text).escape_debug()), hint)
                .about(RefusedSetting::Model)
        };
        // A name that starts with a dash would be a flag to a command-line back end.
        let is_name = |it: &&str| {
            !it.is_empty()
                && !it.starts_with('-')
                && !it.contains(|c: char| c.is_whitespace() || c.is_control())
        };
        let name = || {
            let name = rest.filter(is_name).map(str::to_owned);
            name.ok_or_else(|| wrong("lacks a model's name", format!("Write it as {kind}:MODEL.")))
        };
        match (kind, rest) {
            ("none", None) => Ok(Self::None),
            ("mock", None) => Ok(Self::Mock),
            ("anthropic", _) => name().map(Self::Anthropic),
            ("openai", _) => name().map(Self::OpenAi),
            ("ollama", _) => name().map(Self::Ollama),
            ("claude-cli", _) => rest.map(|_| name()).transpose().map(Self::ClaudeCli),
            ("codex-cli", _) => rest.map(|_| name()).transpose().map(Self::CodexCli),
            ("command", None | Some("")) => {
                Err(wrong("names no program", "Write it as command:PROGRAM.".to_owned()))
            }
            ("command", Some(program)) => Ok(Self::Command(program.to_owned())),
            _ => Err(wrong(
                "names no known back end",
                "Give none, mock, anthropic:MODEL, openai:MODEL, ollama:MODEL, \
                 claude-cli[:MODEL], codex-cli[:MODEL] or command:PROGRAM."
                    .to_owned(),
            )),
        }
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, rest) = match self {
            Self::None => ("none", None),
            Self::Mock => ("mock", None),
            Self::Anthropic(model) => ("anthropic", Some(model)),
            Self::OpenAi(model) => ("openai", Some(model)),
            Self::Ollama(model) => ("ollama", Some(model)),
            Self::ClaudeCli(model) => ("claude-cli", model.as_ref()),
            Self::CodexCli(model) => ("codex-cli", model.as_ref()),
            Self::Command(program) => ("command", Some(program)),
        };
        f.write_str(kind)?;
        rest.map_or(Ok(()), |rest| write!(f, ":{rest}"))
    }
}

impl Spec {
    /// The same, but meaning the same files from any folder. For a SPEC that is saved.
    pub fn anchored(self) -> Self {
        match self {
            Self::Command(line) => Self::Command(crate::backend::anchored(&line)),
            other => other,
        }
    }
}
