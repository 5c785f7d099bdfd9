//! The `claude` command, with its tools, hooks, plugins and MCP servers off.

use std::process::Command;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{
    Backend, Call, Reply, anthropic,
    child::{Room, locate},
    text,
};
use crate::{Fault, schema::list};

/// `claude` puts the local file in place of each `@path` in a prompt, even with its tools off, and
/// versions before 2.1.299 cannot be told not to. So no `@` reaches it: this full-width one does.
const STAND_IN: &str = "\u{ff20}";
const STAND_IN_NOTE: &str = "\n\nIn the prompt, \u{ff20} stands for the ordinary at sign.\n";

pub(super) struct ClaudeCli {
    pub model: Option<String>,
}

impl Backend for ClaudeCli {
    fn send(&self, call: &Call<'_>) -> Result<Reply, Fault> {
        let mut command = Command::new(locate("claude", call.path)?);
        let room = Room::new()?;
        command
            .args(["-p", "--output-format", "json", "--json-schema"])
            .arg(call.request.schema.to_string())
            .args(["--tools", "", "--strict-mcp-config", "--disallowedTools", "mcp__*"])
            .args(["--setting-sources", "user", "--safe-mode", "--no-session-persistence"])
            .arg("--system-prompt-file")
            .arg(room.write("system.md", &(call.request.system.clone() + STAND_IN_NOTE))?)
            .args(self.model.iter().flat_map(|model| ["--model", model]))
            .env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")
            .env("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1")
            .envs(call.key.map(|key| ("ANTHROPIC_API_KEY", key.expose_secret())));
        let output = room.run(command, &call.request.prompt.replace('@', STAND_IN), call)?;
        let result: Value = serde_json::from_str(&output.stdout).unwrap_or_default();
        let tokens = anthropic::tokens(&result["usage"]);
        let is_success = result["subtype"] == "success" && result["is_error"] == false;
        let fault = match text(&result["subtype"]) {
            "error_max_structured_output_retries" => Some(Fault::malformed("claude gave up")),
            _ => anthropic::fault_of_stop(&result["stop_reason"]),
        };
        let reply = if fault.is_some() {
            Reply { fault, ..Reply::of(output.stdout) }
        } else if output.status.success() && is_success {
            Reply::of(match &result["structured_output"] {
                Value::Null => text(&result["result"]).to_owned(),
                answer => answer.to_string(),
            })
        } else if output.status.success() && result.is_null() {
            Reply { fault: Some(unreadable(&output.stdout)), ..Reply::of(output.stdout) }
        } else {
            // A failed login is plain text on standard output.
            let said = [
                list(&result["errors"]).first().unwrap_or(&Value::Null),
                &result["result"],
                &result["subtype"],
            ];
            let said =
                said.into_iter().find_map(Value::as_str).unwrap_or(&output.stdout).to_owned();
            output.failure("claude", &said)
        };
        Ok(Reply { tokens, text: reply.text.replace(STAND_IN, "@"), ..reply })
    }

    fn identity(&self, _path: Option<&str>) -> Option<String> {
        Some(String::new())
    }

    /// Less what the command adds of its own.
    fn context(&self, given: Option<u32>, _key: Option<&SecretString>) -> Option<u32> {
        given.or(Some(anthropic::CONTEXT - 20_000))
    }
}

fn unreadable(stdout: &str) -> Fault {
    match stdout.trim().chars().next() {
        None => Fault::empty(),
        Some('{') => Fault::cut_off(),
        Some(_) => Fault::from_words("claude printed no result", stdout),
    }
}
