//! `toolMode: read`.

use localdost_domain::ToolMode;

use super::*;

fn ask(tool: &str, side: &str, path: &str, query: &str) -> Value {
    json!({ "tool": tool, "side": side, "path": path, "query": query, "line": 1 })
}

/// Both roles make the requests of each round, and then answer.
fn asking(rounds: impl Fn(usize) -> Vec<Value> + Send + Sync + 'static) -> Script {
    let script = Script::raw(move |request, round| {
        let answer = match request.role.as_str() {
            "verifier" => verdicts(request, "confirmed"),
            _ => found(&[risk(json!({}))]),
        };
        let may_ask = request.schema["properties"]["requests"].is_object();
        Ok(if may_ask { json!({ "requests": rounds(round), "answer": answer }) } else { answer }
            .to_string())
    });
    script.options(|it| it.tool_mode = ToolMode::Read)
}

fn results(script: &Script, role: &str) -> String {
    script
        .sent(role)
        .pop()
        .unwrap()
        .prompt
        .split_once("# What you asked to see")
        .unwrap()
        .1
        .to_owned()
}

#[test]
fn both_roles_may_read_search_and_list_callers_on_either_side() {
    let script = asking(|round| match round {
        0 => vec![ask("read", "old", TOTAL, ""), ask("search", "new", "src", "touched")],
        1 => vec![ask("callers", "old", TOTAL, "total"), ask("search", "old", "", "touched")],
        _ => Vec::new(),
    });
    assert_eq!(script.review(SHOP).bugs.len(), 1);
    for role in ["reviewer", "verifier"] {
        let results = results(&script, role);
        for text in [
            "before the change\n1| import",
            "3|   const price = cart.subtotal - couponValue",
            "\"src/checkout/total.js\" 4| cart.touched = true;",
            "\"src/receipt/print.js\" 2| export const print",
            "No line holds that text.",
        ] {
            assert!(results.contains(text), "{text}\n{results}");
        }
    }
}

#[test]
fn only_the_repos_own_files_are_served_and_their_secrets_are_masked() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let settings = format!(" export const upstream = '{token}';");
    let script = asking(|round| {
        let paths = ["../shop/src/settings.js", ".git/config", ".env", "src/settings.js"];
        let reads = paths.into_iter().map(|path| ask("read", "new", path, ""));
        let searches = ["a1B2a1B2", "plainword"].map(|query| ask("search", "new", "", query));
        reads.chain(searches).filter(|_| round == 0).collect()
    });
    script.review(&[SHOP, &[("src/settings.js", &settings), (".env", " X=plainword")]].concat());
    let results = results(&script, "reviewer");
    assert_eq!(results.matches("no such file that you may read").count(), 3, "{results}");
    assert_eq!(results.matches("No line holds").count(), 2, "{results}");
    assert!(results.contains("upstream = '[masked]'"), "{results}");
}

#[test]
fn a_model_that_keeps_asking_must_answer_after_three_rounds_within_the_budget() {
    let long: String =
        (0..400).map(|at| format!(" const line{at} = 'some filler text';\n")).collect();
    let script = asking(|round| vec![ask("search", "new", "", &format!("nothing{round}"))]);
    assert_eq!((script.review(SHOP).bugs.len(), script.sent("reviewer").len()), (1, 4));

    let script =
        asking(|round| vec![with(ask("read", "new", "src/long.js", ""), json!({ "line": round }))]);
    let script = script.options(|it| it.max_prompt_kb = 16);
    assert_eq!(script.review(&[SHOP, &[("src/long.js", &long)]].concat()).bugs.len(), 1);
    let sent = script.sent.lock().unwrap();
    assert!(sent.iter().all(|it| it.system.len() + it.prompt.len() <= 16 * 1024));
}
