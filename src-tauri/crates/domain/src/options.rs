use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result, Severity};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct ReviewOptions {
    /// With `false`, no risk is looked for: the report has the areas and ideas to try.
    pub enabled: bool,
    /// Whether a model checks a model's risks a second time.
    pub verify: bool,
    /// The lowest confidence that a risk needs to show. A lens's floor can raise it.
    pub min_confidence: f64,
    /// The lowest severity that shows.
    pub show_from: Severity,
    /// A confirmed risk or a bug at or above it fails the check.
    pub block_on: Option<Severity>,
    pub max_prompt_kb: u32,
    pub tool_mode: ToolMode,
    /// A SPEC such as `anthropic:MODEL`. Default: `LOCALDOST_LLM`, or else no model.
    pub model: Option<String>,
    pub model_url: Option<String>,
    /// The most tokens that one run may send and receive.
    pub max_tokens: Option<u32>,
    /// The model's context, for a back end that cannot tell.
    pub context_tokens: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ToolMode {
    None,
    Read,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self {
            enabled: true,
            verify: true,
            min_confidence: 0.6,
            show_from: Severity::Medium,
            block_on: None,
            max_prompt_kb: 160,
            tool_mode: ToolMode::None,
            model: None,
            model_url: None,
            max_tokens: None,
            context_tokens: None,
        }
    }
}

impl ReviewOptions {
    pub fn validate(&self) -> Result<()> {
        if !(0.0..=1.0).contains(&self.min_confidence) {
            return Err(Error::bad_input(
                format!("minConfidence is {}, which is out of range.", self.min_confidence),
                "Give a number from 0 to 1.",
            )
            .window_message("The lowest confidence is out of range."));
        }
        if !(16..=1024).contains(&self.max_prompt_kb) {
            return Err(Error::bad_input(
                format!("maxPromptKb is {}, which is out of range.", self.max_prompt_kb),
                "Give a number from 16 to 1024.",
            )
            .window_message("The size of a prompt is out of range."));
        }
        if self.max_tokens == Some(0) {
            return Err(Error::bad_input(
                "maxTokens is 0, which allows no request.",
                "Give a larger number, or leave it out for no limit.",
            )
            .window_message("A limit of 0 tokens allows no request."));
        }
        if let Some(tokens) = self.context_tokens.filter(|it| *it < 1024) {
            return Err(Error::bad_input(
                format!("contextTokens is {tokens}, which holds no prompt."),
                "Give 1024 or more, or leave it out.",
            )
            .window_message("The model's context is too small to hold a prompt."));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_out_of_range_are_named() {
        assert_eq!(ReviewOptions::default().validate(), Ok(()));
        for min_confidence in [-0.1, 1.1, f64::NAN] {
            let options = ReviewOptions { min_confidence, ..Default::default() };
            assert!(options.validate().unwrap_err().message.contains("minConfidence"));
        }
        for max_prompt_kb in [15, 1025] {
            let options = ReviewOptions { max_prompt_kb, ..Default::default() };
            assert!(options.validate().unwrap_err().message.contains("maxPromptKb"));
        }
    }
}
