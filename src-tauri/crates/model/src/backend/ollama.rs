//! Ollama's own chat API. Unlike its `/v1`, it can set the context, whose default is tiny.

use secrecy::SecretString;
use serde_json::{Value, json};

use super::{Backend, Call, Reply, Server, count, text, tokens};
use crate::Fault;

pub(super) const URL: &str = "http://127.0.0.1:11434";
/// The memory that Ollama takes grows with the context, so more is the user's choice.
const LARGEST_UNASKED_CONTEXT: u32 = 32_768;
const UNTOLD_CONTEXT: u32 = 8_192;

pub(super) struct Ollama {
    pub model: String,
    pub server: Server,
}

impl Backend for Ollama {
    fn send(&self, call: &Call<'_>) -> Result<Reply, Fault> {
        let body = json!({
            "model": self.model,
            "messages": call.chat_messages(),
            "format": call.request.schema,
            "options": { "num_ctx": call.context, "num_predict": call.most_output },
            "stream": false,
            "truncate": false,
            "shift": false,
        });
        let (url, headers) = (self.server.at_root("/api/chat"), self.server.bearer(call.key));
        self.server.post(call, url, headers, &body, |chat| read(chat, call))
    }

    fn identity(&self, _path: Option<&str>) -> Option<String> {
        Some(self.server.address())
    }

    fn context(&self, given: Option<u32>, key: Option<&SecretString>) -> Option<u32> {
        let (url, body) = (self.server.at_root("/api/show"), json!({ "model": self.model }));
        let shown = self.server.look_up(url, self.server.bearer(key), Some(&body));
        let facts = &shown["model_info"];
        let trained =
            count(&facts[format!("{}.context_length", text(&facts["general.architecture"]))]);
        Some(match trained.filter(|it| *it > 0) {
            Some(trained) => trained.min(given.unwrap_or(LARGEST_UNASKED_CONTEXT)),
            None => given.unwrap_or(UNTOLD_CONTEXT),
        })
    }

    fn takes_bounds(&self) -> bool {
        true
    }
}

fn read(chat: &Value, call: &Call<'_>) -> Option<Reply> {
    let answer = text(&chat.get("message")?["content"]).to_owned();
    let tokens = tokens(chat, &["prompt_eval_count"], "eval_count");
    let fault = match text(&chat["done_reason"]) {
        _ if tokens.is_some_and(|it| was_cut(it.input, call)) => {
            Some(Fault::too_long("Ollama read only a part of it"))
        }
        "length" => Some(Fault::cut_off()),
        _ => (chat["done"] == false).then(Fault::cut_off),
    };
    Some(Reply { tokens, fault, ..Reply::of(answer) })
}

/// An old Ollama cuts a prompt in silence. It then reads a full context, or far too few tokens.
fn was_cut(read: u32, call: &Call<'_>) -> bool {
    const SMALLEST_CUT: u32 = 1_000;
    const MOST_BYTES_PER_TOKEN: usize = 7;
    let bytes = call.request.system.len() + call.request.prompt.len();
    call.context.is_some_and(|context| read >= context.saturating_sub(8))
        || (read >= SMALLEST_CUT && bytes > read as usize * MOST_BYTES_PER_TOKEN)
}
