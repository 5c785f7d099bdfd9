//! OpenAI's chat completions, and the servers that copy them, such as llama.cpp and vLLM.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use secrecy::SecretString;
use serde_json::{Value, json};

use super::{Backend, Call, Reply, Server, count, server::no_key, text, tokens};
use crate::{Fault, FaultKind, schema::list};

pub(super) const URL: &str = "https://api.openai.com/v1";
pub(super) const CONTEXT: u32 = 128_000;

pub(super) struct OpenAi {
    model: String,
    server: Server,
    /// The server knows only `max_tokens`, and not `max_completion_tokens`.
    has_old_limit: AtomicBool,
    /// The server turned down `response_format`. The prompt still describes the answer.
    lacks_schemas: AtomicBool,
}

impl OpenAi {
    pub fn new(model: String, server: Server) -> Self {
        let has_old_limit = server.is_local().into();
        Self { model, server, has_old_limit, lacks_schemas: false.into() }
    }

    fn is_openai_itself(&self) -> bool {
        self.server.host() == "api.openai.com"
    }

    fn told_context(&self, key: Option<&SecretString>) -> Option<u32> {
        let get = |url| self.server.look_up(url, self.server.bearer(key), None);
        let of_llama_cpp =
            || count(&get(self.server.at_root("/props"))["default_generation_settings"]["n_ctx"]);
        let listed = || {
            let models = get(self.server.under("/models"));
            let model = list(&models["data"]).iter().find(|it| it["id"] == self.model)?;
            let names = ["max_model_len", "context_length", "context_window"];
            names.iter().find_map(|name| count(&model[name]))
        };
        of_llama_cpp().filter(|it| *it > 0).or_else(listed).filter(|it| *it > 0)
    }
}

impl Backend for OpenAi {
    fn send(&self, call: &Call<'_>) -> Result<Reply, Fault> {
        if call.key.is_none() && self.is_openai_itself() {
            return Err(no_key("OpenAI", "openai", "OPENAI_API_KEY"));
        }
        let mut body = json!({ "model": self.model, "messages": call.chat_messages() });
        let (has_old_limit, lacks_schemas) =
            (self.has_old_limit.load(Relaxed), self.lacks_schemas.load(Relaxed));
        let limit = if has_old_limit { "max_tokens" } else { "max_completion_tokens" };
        body[limit] = self.server.most_output(call).into();
        if !lacks_schemas {
            let schema = json!({ "name": "answer", "strict": true, "schema": call.request.schema });
            body["response_format"] = json!({ "type": "json_schema", "json_schema": schema });
        }
        let url = self.server.under("/chat/completions");
        let mut reply = self.server.post(call, url, self.server.bearer(call.key), &body, read)?;
        // Compatible servers differ, and name the field that they do not take.
        if reply.retry_after.is_none()
            && reply.fault.as_ref().is_some_and(|it| it.kind == FaultKind::Other)
        {
            if reply.text.contains(limit) {
                self.has_old_limit.store(!has_old_limit, Relaxed);
                reply.retry_after = Some(Duration::ZERO);
            } else if !lacks_schemas
                && ["response_format", "json_schema"].iter().any(|it| reply.text.contains(it))
            {
                self.lacks_schemas.store(true, Relaxed);
                reply.retry_after = Some(Duration::ZERO);
            }
        }
        Ok(reply)
    }

    fn identity(&self, _path: Option<&str>) -> Option<String> {
        Some(self.server.address())
    }

    fn context(&self, given: Option<u32>, key: Option<&SecretString>) -> Option<u32> {
        if self.is_openai_itself() {
            return given.or(Some(CONTEXT));
        }
        self.told_context(key).into_iter().chain(given).min()
    }

    fn takes_bounds(&self) -> bool {
        self.server.is_local()
    }
}

fn read(completion: &Value) -> Option<Reply> {
    let choice = completion["choices"].get(0)?;
    let message = &choice["message"];
    let answer = match &message["content"] {
        Value::Array(parts) => parts.iter().map(|part| text(&part["text"])).collect(),
        content => text(content).to_owned(),
    };
    let fault = match (text(&message["refusal"]), text(&choice["finish_reason"])) {
        ("", "length") => Some(Fault::cut_off()),
        ("", "content_filter") => Some(Fault::refused("a content filter stopped it")),
        ("", _) => None,
        (refusal, _) => Some(Fault::refused(refusal)),
    };
    let tokens = tokens(&completion["usage"], &["prompt_tokens"], "completion_tokens");
    Some(Reply { tokens, fault, ..Reply::of(answer) })
}
