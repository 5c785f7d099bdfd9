//! The `codex` command, with its shell, apps, web search and the user's own settings off.

use std::process::Command;

use secrecy::SecretString;
use serde_json::Value;

use super::{
    Backend, Call, Reply,
    child::{Room, locate},
    openai, text, tokens,
};
use crate::Fault;

pub(super) struct CodexCli {
    pub model: Option<String>,
}

impl Backend for CodexCli {
    fn send(&self, call: &Call<'_>) -> Result<Reply, Fault> {
        let mut command = Command::new(locate("codex", call.path)?);
        let (room, request) = (Room::new()?, call.request);
        command
            .args(["exec", "--json", "--output-schema"])
            .arg(room.write("schema.json", &request.schema.to_string())?)
            .arg("-o")
            .arg(room.path("answer.json"))
            .args(["--sandbox", "read-only", "--ephemeral", "--skip-git-repo-check"])
            .args(["--ignore-user-config", "--ignore-rules"])
            .args(["--disable", "shell_tool", "--disable", "unified_exec", "--disable", "apps"])
            .args(["-c", "web_search=\"disabled\"", "-c", "project_doc_max_bytes=0"])
            .args(self.model.iter().flat_map(|model| ["--model", model]))
            .arg("-");
        // It has no flag for a system text.
        let output =
            room.run(command, &format!("{}\n\n{}", request.system, request.prompt), call)?;
        let events: Vec<Value> =
            output.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let last = |kind: &str| events.iter().rfind(|event| event["type"] == kind);
        let completed = last("turn.completed");
        // An `error` before a completed turn is a lost connection that it mended.
        let error = last("turn.failed")
            .map(|it| &it["error"])
            .or(last("error").filter(|_| completed.is_none()));
        if error.is_some() || !output.status.success() {
            return Ok(output.failure("codex", error.map_or("", |it| text(&it["message"]))));
        }
        let Some(completed) = completed else {
            let fault = if output.stdout.is_empty() { Fault::empty() } else { Fault::cut_off() };
            return Ok(Reply { fault: Some(fault), ..Reply::of(output.stdout) });
        };
        let message = events.iter().map(|it| &it["item"]).rfind(|it| it["type"] == "agent_message");
        let answer = message.map_or("", |it| text(&it["text"])).to_owned();
        let tokens = tokens(&completed["usage"], &["input_tokens"], "output_tokens");
        Ok(Reply { tokens, ..Reply::of(answer) })
    }

    fn identity(&self, _path: Option<&str>) -> Option<String> {
        Some(String::new())
    }

    fn context(&self, given: Option<u32>, _key: Option<&SecretString>) -> Option<u32> {
        given.or(Some(openai::CONTEXT))
    }
}
