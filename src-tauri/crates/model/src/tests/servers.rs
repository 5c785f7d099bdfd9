//! What each HTTP back end puts on the wire, and replies that aimock cannot give.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    wire::{Wire, ok},
    *,
};
use crate::{backend::Server, check_url};

fn completion(message: Value, finish_reason: &str) -> (String, Value) {
    ok(json!({ "choices": [{ "message": message, "finish_reason": finish_reason }] }))
}

fn good_completion() -> (String, Value) {
    completion(json!({ "content": GOOD }), "stop")
}

fn refused(status: &str, message: &str) -> (String, Value) {
    (status.to_owned(), json!({ "error": { "message": message } }))
}

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn anthropic_gets_no_sampling_no_prefill_and_no_bounds() {
    let wire = Wire::serve(|_| {
        ok(json!({
            "content": [{ "type": "thinking", "thinking": "Hm." }, { "type": "text", "text": GOOD }],
            "stop_reason": "end_turn",
            "usage": {
                "input_tokens": 1, "cache_creation_input_tokens": 20,
                "cache_read_input_tokens": 300, "output_tokens": 4,
            },
        }))
    });
    let model = open("anthropic:m", Some(&format!("{}/v1/", wire.url)));
    assert_good(&model, "diff");
    assert_eq!((model.usage().input_tokens, model.usage().output_tokens), (321, 4));
    let (heard, body) = (wire.last(), wire.last().json());
    assert_eq!(heard.path, "/v1/messages");
    assert_has(&heard.headers, &format!("x-api-key: {KEY}"));
    assert_has(&heard.headers, "anthropic-version: 2026-10-21");
    assert_eq!(keys(&body), ["max_tokens", "messages", "model", "output_config", "system"]);
    assert_eq!(body["messages"], json!([{ "role": "user", "content": "diff" }]));
    assert_eq!(body["system"][0]["cache_control"]["type"], "ephemeral");
    assert_eq!(body["output_config"]["format"]["type"], "json_schema");
    assert_has(&heard.body, r#""properties":{"title":"#);
    assert_has(&heard.body, r#""properties":{"risks":"#);
    assert!(!["maxItems", "maxLength", "minimum"].iter().any(|it| heard.body.contains(it)));
}

#[test]
fn a_stop_that_spoils_the_answer_is_a_fault_even_with_whole_json() {
    for (stop, kind, requests) in [
        ("max_tokens", FaultKind::CutOff, 3),
        ("model_context_window_exceeded", FaultKind::TooLong, 1),
        ("schema_enforcement_failed", FaultKind::Malformed, 6),
        ("refusal", FaultKind::Refused, 1),
    ] {
        let reply = json!({ "content": [{ "type": "text", "text": GOOD }], "stop_reason": stop });
        let wire = Wire::serve(move |_| ok(reply.clone()));
        assert_fault(&open("anthropic:m", Some(&wire.url)), "diff", kind, requests);
    }
    let only_thoughts = json!({ "content": "", "reasoning_content": "First, I" });
    let wire = Wire::serve(move |_| completion(only_thoughts.clone(), "length"));
    assert_fault(&open("openai:m", Some(&wire.url)), "diff", FaultKind::CutOff, 3);
    let wire = Wire::serve(|_| completion(json!({ "content": null, "refusal": "No." }), "stop"));
    assert_fault(&open("openai:m", Some(&wire.url)), "diff", FaultKind::Refused, 1);
}

#[test]
fn llama_cpp_is_asked_once_for_its_context_and_gets_the_bounds() {
    let wire = Wire::serve(|heard| match heard.path.as_str() {
        "/props" => ok(json!({ "default_generation_settings": { "n_ctx": 4096 } })),
        _ => good_completion(),
    });
    let model = open("openai:m", Some(&format!("{}/v1", wire.url))).with_context_tokens(99_000);
    assert!((6_000..9_000).contains(&model.prompt_room().unwrap()));
    assert_good(&model, "diff");
    let paths: Vec<_> = wire.heard().into_iter().map(|it| it.path).collect();
    assert_eq!(paths, ["/props", "/v1/chat/completions"]);
    let body = wire.last().json();
    assert_has(&wire.last().headers, &format!("authorization: bearer {KEY}"));
    assert_eq!(keys(&body), ["max_tokens", "messages", "model", "response_format"]);
    assert!(body["max_tokens"].as_u64().unwrap() < 4096);
    let format = &body["response_format"]["json_schema"];
    assert_eq!(format["strict"], true);
    assert_eq!(format["schema"]["properties"]["risks"]["maxItems"], 5);
    assert_has(body["messages"][0]["content"].as_str().unwrap(), "// The worst first. At most 5.");
}

#[test]
fn a_listed_context_is_used_and_an_untold_one_stays_unknown() {
    let wire = Wire::serve(|_| ok(json!({ "data": [{ "id": "m", "max_model_len": 4096 }] })));
    let room = |spec| open(spec, Some(&wire.url)).prompt_room();
    assert_eq!(room("openai:m"), open("mock", None).with_context_tokens(4096).prompt_room());
    assert_eq!(room("openai:other"), None);
}

#[test]
fn a_field_that_the_server_turns_down_is_replaced_for_the_rest_of_the_run() {
    let wire = Wire::serve(|heard| match &heard.body {
        body if body.contains("\"max_tokens") => refused("400 Bad", "'max_tokens' is unsupported"),
        body if body.contains("response_format") => refused("400 Bad", "No response_format here"),
        _ => good_completion(),
    });
    let model = open("openai:m", Some(&wire.url));
    assert_good(&model, "first");
    assert_good(&model, "second");
    assert_eq!(model.usage().requests, 4);
    assert_eq!(keys(&wire.last().json()), ["max_completion_tokens", "messages", "model"]);
}

#[test]
fn a_model_that_writes_less_is_asked_for_less() {
    let wire = Wire::serve(|heard| match heard.path.contains("chat") {
        true if heard.json()["max_tokens"].as_u64().unwrap() <= 4096 => good_completion(),
        _ => refused("400 Bad", "max_tokens is too large: this model writes at most 4096"),
    });
    let model = open("openai:m", Some(&wire.url));
    assert_good(&model, "diff");
    assert_eq!(model.usage().requests, 3);
}

#[test]
fn ollama_gets_a_context_and_a_prompt_that_it_cut_is_too_long() {
    let wire = Wire::serve(|heard| {
        let facts = json!({ "general.architecture": "q", "q.context_length": 131_072 });
        let message = json!({ "content": GOOD });
        match heard.path.as_str() {
            "/api/show" => ok(json!({ "model_info": facts })),
            _ => ok(json!({ "message": message, "done": true, "prompt_eval_count": 2048 })),
        }
    });
    let model = open("ollama:q:8b", Some(&wire.url));
    assert_good(&model, &"word ".repeat(1500));
    let body = wire.last().json();
    assert_eq!((&*wire.last().path, &body["model"]), ("/api/chat", &json!("q:8b")));
    assert_eq!(body["options"]["num_ctx"], 32_768);
    assert_eq!(
        [&body["stream"], &body["truncate"], &body["shift"]],
        [false; 3].map(Value::from).each_ref()
    );
    assert_eq!(body["format"]["properties"]["risks"]["maxItems"], 5);
    assert_fault(&model, &"word ".repeat(10_000), FaultKind::TooLong, 1);
    assert_fault(&model.with_context_tokens(2048), "short", FaultKind::TooLong, 1);
}

#[test]
fn a_redirect_is_not_followed_and_a_long_wait_is_not_waited() {
    let elsewhere = Wire::serve(|_| good_completion());
    let head = format!("307 Moved\r\nlocation: {}", elsewhere.url);
    let wire = Wire::serve(move |_| (head.clone(), Value::Null));
    let fault = assert_fault(&open("openai:m", Some(&wire.url)), "diff", FaultKind::Other, 1);
    assert_has(&fault.reason, "redirect");
    assert!(elsewhere.heard().is_empty());

    let wire = Wire::serve(|_| refused("429 Busy\r\nretry-after: 3600", "Come back later"));
    assert_fault(&open("anthropic:m", Some(&wire.url)), "diff", FaultKind::RateLimited, 1);
}

#[test]
fn a_cancel_ends_a_request_that_the_server_never_answers() {
    let run = Arc::new(Run::default());
    let watcher = Arc::clone(&run);
    let wire = Wire::serve(move |_| {
        watcher.cancelled.store(true, Relaxed);
        loop {
            std::thread::park();
        }
    });
    let fault = run.ask(&open("anthropic:m", Some(&wire.url)), "diff").unwrap_err();
    assert_eq!(fault.kind, FaultKind::Cancelled);
}

#[test]
fn no_planted_secret_is_on_the_wire_not_even_in_a_correction() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let reply = GOOD.replace("Off by one", &token).replace(":2", ":99");
    let wire = Wire::serve(move |_| completion(json!({ "content": reply }), "stop"));
    let prompt = format!("+const token = '{token}';\n+send('{KEY}');");
    let run = Run::default();
    let answer = run.ask(&open("openai:m", Some(&wire.url)), &prompt).unwrap();
    assert_has(&wire.last().body, "Line 99 is outside the change.");
    let sent: String = wire.heard().into_iter().map(|it| it.body).collect();
    let kept: Vec<_> = run.cache.lock().unwrap().values().flatten().copied().collect();
    // A test that a model wrote must run as it was written.
    assert_has(&format!("{answer:?}"), &token);
    let all = format!("{sent} {:?} {}", run.exchanges(), String::from_utf8_lossy(&kept));
    assert!(!all.contains(&token[4..]) && !all.contains(KEY), "{all}");
}

#[test]
fn an_address_with_a_secret_is_refused_and_not_repeated() {
    for url in
        ["https://me:hunter2@box/v1", "https://box/v1?api_key=hunter2", "hunter2", "ftp://hunter2"]
    {
        assert!(!check_url(url).unwrap_err().to_string().contains("hunter2"));
    }
}

#[test]
fn a_key_travels_over_plain_http_only_on_a_private_network() {
    let gets_key = |url| !Server::at(url).unwrap().bearer(Some(&KEY.into())).is_empty();
    let trusted = ["https://llm.example", "http://[::1]:1", "http://10.0.0.5", "http://gpu-box"];
    assert_eq!(trusted.map(gets_key), [true; 4]);
    assert_eq!(["http://llm.example", "http://192.0.2.1"].map(gets_key), [false; 2]);
}
