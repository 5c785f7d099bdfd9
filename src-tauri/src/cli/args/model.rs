//! The flags that choose a model, and those of `localdost key` and `localdost doctor`.

use clap::{Args, Subcommand};
use localdost_domain::{ReviewOptions, ToolMode};

use super::{Printing, named};

const TOOL_MODES: [&str; 2] = ["none", "read"];

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// none, mock, anthropic:MODEL, openai:MODEL, ollama:MODEL, claude-cli[:MODEL],
    /// codex-cli[:MODEL] or command:PROGRAM [default: LOCALDOST_LLM, or none]
    #[arg(long, value_name = "SPEC")]
    pub model: Option<String>,
    /// The model's server. For openai:MODEL it ends in /v1 [default: LOCALDOST_LLM_URL]
    #[arg(long, value_name = "URL")]
    pub model_url: Option<String>,
    /// The model's context, where its server cannot tell
    #[arg(long, value_name = "TOKENS")]
    pub context_tokens: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ReviewerArgs {
    /// The most tokens that one run may send and receive
    #[arg(long, value_name = "TOKENS")]
    pub max_tokens: Option<u32>,
    /// The largest prompt, from 16 to 1024. A larger change is split [default: 160]
    #[arg(long, value_name = "KB")]
    pub max_prompt_kb: Option<u32>,
    /// With read, the model may ask to see more of the repo [default: none]
    #[arg(long, value_name = "MODE", value_parser = named::<ToolMode>(&TOOL_MODES))]
    pub tool_mode: Option<ToolMode>,
    /// Skip the second pass that checks each of the model's risks
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    pub no_verify: Option<bool>,
}

impl ReviewerArgs {
    pub fn options(&self, model: &ModelArgs) -> ReviewOptions {
        let defaults = ReviewOptions::default();
        ReviewOptions {
            model: model.model.clone(),
            model_url: model.model_url.clone(),
            context_tokens: model.context_tokens,
            max_tokens: self.max_tokens,
            max_prompt_kb: self.max_prompt_kb.unwrap_or(defaults.max_prompt_kb),
            tool_mode: self.tool_mode.unwrap_or(defaults.tool_mode),
            verify: self.no_verify != Some(true),
            ..defaults
        }
    }
}

#[derive(Args)]
pub struct DoctorArgs {
    #[command(flatten)]
    pub printing: Printing,
    #[command(flatten)]
    pub model: ModelArgs,
}

#[derive(Subcommand)]
pub enum KeyCommand {
    /// Say which keys are set, and where. It never prints one
    List(Printing),
    /// Save a key in the system keyring. It is read from a hidden prompt, or standard input
    Set(OneKey),
    /// Remove a key from the system keyring
    Remove(OneKey),
}

#[derive(Args)]
pub struct OneKey {
    /// Its name in `localdost key list`, such as anthropic or openai
    pub name: String,
    /// Taken only to be refused, as the usual error would print it.
    #[arg(hide = true)]
    pub stray: Vec<String>,
    #[command(flatten)]
    pub printing: Printing,
}
