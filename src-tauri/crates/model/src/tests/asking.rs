//! Retries, corrections and limits, on a scripted model.

use std::{sync::atomic::AtomicUsize, time::Duration};

use super::*;
use crate::{Spec, retry::Retries};

/// It repeats its last reply.
fn replying(replies: Vec<Result<String, FaultKind>>) -> Model {
    let next = AtomicUsize::new(0);
    Model::scripted(move |_| {
        let reply = &replies[next.fetch_add(1, Relaxed).min(replies.len() - 1)];
        reply.clone().map_err(|kind| Fault::new(kind, "It failed. Try again."))
    })
}

fn citing(lines: &[u32]) -> Result<String, FaultKind> {
    let risk = |line| json!({ "title": "Off by one", "severity": "high", "line": line });
    Ok(json!({ "risks": lines.iter().map(risk).collect::<Vec<_>>(), "note": null }).to_string())
}

#[test]
fn a_wrong_shape_and_then_a_problem_go_back_for_correction() {
    let wrong_shape = Ok(GOOD.replace(":2", ":\"two\""));
    let (run, model) = (Run::default(), replying(vec![wrong_shape, citing(&[50]), citing(&[2])]));
    assert_eq!(run.ask(&model, "diff").unwrap().problems, [""; 0]);
    let [first, second, third] = run.exchanges().try_into().unwrap();
    assert_eq!((&*first.prompt, third.attempt), ("diff", 3));
    assert_has(&second.prompt, "risks[0].line");
    assert_has(&third.prompt, "\"line\":50");
    assert_has(&third.prompt, "- Line 50 is outside the change.");
    assert!(third.prompt.starts_with("diff") && !third.prompt.contains("risks[0].line"));
}

#[test]
fn after_two_corrections_or_a_failed_one_the_best_answer_returns() {
    let stubborn = vec![citing(&[50, 60]), citing(&[2, 70]), citing(&[80, 90]), citing(&[2])];
    let failing = vec![citing(&[2, 70]), Ok(PROSE.to_owned()), citing(&[2])];
    for (replies, requests) in [(stubborn, 3), (failing, 2)] {
        let model = replying(replies);
        let answer = Run::default().ask(&model, "diff").unwrap();
        assert_eq!(answer.problems, ["Line 70 is outside the change."]);
        assert_eq!(model.usage().requests, requests);
    }
}

#[test]
fn retries_and_corrections_share_six_requests() {
    let (limit, prose) = (Err(FaultKind::RateLimited), Ok(PROSE.to_owned()));
    let mut replies = vec![limit.clone(), prose.clone(), limit, prose, Ok(CUT.to_owned())];
    replies.extend([citing(&[50]), citing(&[2])]);
    let model = replying(replies);
    assert_eq!(Run::default().ask(&model, "diff").unwrap().problems.len(), 1);
    assert_eq!(model.usage().requests, 6);
}

#[test]
fn while_the_service_is_down_each_question_gets_one_try() {
    let mut replies = vec![Err(FaultKind::RateLimited); 5];
    replies.extend([citing(&[2]), Err(FaultKind::RateLimited)]);
    let model = replying(replies);
    assert_fault(&model, "first", FaultKind::RateLimited, 4);
    assert_fault(&model, "second", FaultKind::RateLimited, 1);
    assert_good(&model, "third");
    assert_fault(&model, "fourth", FaultKind::RateLimited, 4);
}

#[test]
fn the_wait_that_a_server_names_is_kept_within_bounds() {
    let (mut retries, most) = (Retries::default(), Some(Duration::from_secs(60)));
    let waits = [most; 3].map(|asked| retries.wait_after(FaultKind::RateLimited, asked));
    assert_eq!(waits, [most, most, None]);
}

#[test]
fn the_token_limit_stops_a_request_before_it_is_sent() {
    let (run, model) = (Run::default(), replying(vec![citing(&[2])]).with_max_tokens(3000));
    let prompt = "word ".repeat(600);
    let asked: Vec<_> = std::thread::scope(|scope| {
        let threads = [(); 8].map(|()| scope.spawn(|| run.ask(&model, &prompt)));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let faults: Vec<_> = asked.into_iter().filter_map(Result::err).collect();
    let usage = model.usage();
    assert_eq!((usage.requests, faults.len()), (2, 6));
    assert!(usage.input_tokens + usage.output_tokens <= 3000);
    assert!(faults.iter().all(|it| it.kind == FaultKind::TokenLimit && it.reason.contains("3000")));
}

#[test]
fn one_limit_holds_across_a_pause_and_for_a_second_model() {
    let (run, prompt) = (Run::default(), "word ".repeat(600));
    let main = replying(vec![citing(&[2])]).with_max_tokens(3000).having_spent(1000);
    let second = replying(vec![citing(&[2])]).sharing_limit_of(&main);
    assert!(run.ask(&main, &prompt).is_ok());
    assert_eq!(run.ask(&second, &prompt).unwrap_err().kind, FaultKind::TokenLimit);
}

#[test]
fn the_mock_answers_what_the_question_brings_and_is_never_cached() {
    let (run, model) = (Run::default(), open("mock", None));
    assert_eq!(run.ask(&model, "diff").unwrap().value.note.as_deref(), Some("canned"));
    assert!(model.is_mock() && run.cache.lock().unwrap().is_empty());
}

#[test]
fn a_spec_prints_as_it_was_read_or_is_refused() {
    for text in
        ["none", "mock", "anthropic:m", "ollama:q:8b", "codex-cli", "claude-cli:m", "command:a b"]
    {
        assert_eq!(text.parse::<Spec>().unwrap().to_string(), text);
    }
    for text in ["", "gpt", "openai", "openai: ", "mock:x", "claude-cli:--help", "command:"] {
        assert!(text.parse::<Spec>().is_err(), "{text}");
    }
}
