//! Anthropic's Messages API.

use localdost_domain::Tokens;
use reqwest::header::HeaderValue;
use secrecy::SecretString;
use serde_json::{Value, json};

use super::{Backend, Call, Reply, Server, server::no_key, text};
use crate::Fault;

pub(super) const URL: &str = "https://api.anthropic.com";
pub(super) const CONTEXT: u32 = 200_000;
const VERSION: &str = "2026-10-21";

pub(super) struct Anthropic {
    pub model: String,
    pub server: Server,
}

impl Backend for Anthropic {
    fn send(&self, call: &Call<'_>) -> Result<Reply, Fault> {
        if call.key.is_none() && !self.server.is_local() {
            return Err(no_key("Anthropic", "anthropic", "ANTHROPIC_API_KEY"));
        }
        let mut headers = self.server.key_header("x-api-key", "", call.key);
        headers.insert("anthropic-version", HeaderValue::from_static(VERSION));
        let request = call.request;
        let body = json!({
            "model": self.model,
            "max_tokens": self.server.most_output(call),
            "system": [
                { "type": "text", "text": request.system, "cache_control": { "type": "ephemeral" } },
            ],
            "messages": [{ "role": "user", "content": request.prompt }],
            "output_config": { "format": { "type": "json_schema", "schema": request.schema } },
        });
        self.server.post(call, self.server.at_root("/v1/messages"), headers, &body, read)
    }

    fn identity(&self, _path: Option<&str>) -> Option<String> {
        Some(self.server.address())
    }

    fn context(&self, given: Option<u32>, _key: Option<&SecretString>) -> Option<u32> {
        given.or(Some(CONTEXT))
    }
}

fn read(message: &Value) -> Option<Reply> {
    let blocks = message["content"].as_array()?.iter().filter(|block| block["type"] == "text");
    let answer: String = blocks.map(|block| text(&block["text"])).collect();
    let fault = fault_of_stop(&message["stop_reason"]);
    Some(Reply { tokens: tokens(&message["usage"]), fault, ..Reply::of(answer) })
}

pub(super) fn fault_of_stop(reason: &Value) -> Option<Fault> {
    match text(reason) {
        "max_tokens" | "pause_turn" => Some(Fault::cut_off()),
        "model_context_window_exceeded" => Some(Fault::too_long("")),
        "refusal" => Some(Fault::refused("")),
        "schema_enforcement_failed" => Some(Fault::malformed("it did not keep to the schema")),
        _ => None,
    }
}

pub(super) fn tokens(usage: &Value) -> Option<Tokens> {
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    super::tokens(usage, &inputs, "output_tokens")
}
