mod aimock;
mod asking;
mod programs;
mod servers;
mod shapes;
mod wire;

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use localdost_domain::{Cache, Exchange, Watcher};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{Answer, Around, Fault, FaultKind, Model, Question, Setup};

const GOOD: &str = r#"{"risks":[{"title":"Off by one","severity":"high","line":2}],"note":null}"#;
const PROSE: &str = "The change looks fine to me.";
const CUT: &str = r#"{"risks":[{"title":"Off by"#;
const KEY: &str = "a-key-of-no-known-shape";

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Found {
    /// The worst first.
    #[schemars(length(max = 5))]
    risks: Vec<Risk>,
    note: Option<String>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Risk {
    #[schemars(length(max = 80))]
    title: String,
    severity: Severity,
    line: u32,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Severity {
    /// Money or data is lost.
    High,
    NotAtAll,
}

/// A run's cache and watcher.
#[derive(Default)]
struct Run {
    cache: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
    exchanges: Mutex<Vec<Exchange>>,
    cancelled: AtomicBool,
}

impl Run {
    /// The change has only lines 1 to 9.
    fn ask(&self, model: &Model, prompt: &str) -> Result<Answer<Found>, Fault> {
        let check = |found: &Found| {
            let outside = found.risks.iter().filter(|risk| risk.line > 9);
            outside.map(|risk| format!("Line {} is outside the change.", risk.line)).collect()
        };
        let mock = || json!({ "risks": [], "note": "canned" });
        let (role, label, system) = ("reviewer", "Checkout", "Find bugs.");
        let question = Question { role, label, system, prompt, check: &check, mock: &mock };
        model.ask(&question, &Around { cache: self, watcher: self })
    }

    fn exchanges(&self) -> Vec<Exchange> {
        self.exchanges.lock().unwrap().clone()
    }
}

impl Cache for Run {
    fn get(&self, keys: &[Vec<u8>]) -> Vec<Option<Vec<u8>>> {
        keys.iter().map(|key| self.cache.lock().unwrap().get(key).cloned()).collect()
    }

    fn put(&self, entries: Vec<(Vec<u8>, Vec<u8>)>) {
        self.cache.lock().unwrap().extend(entries);
    }
}

impl Watcher for Run {
    fn exchanged(&self, exchange: &Exchange) {
        self.exchanges.lock().unwrap().push(exchange.clone());
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

fn open(spec: &str, url: Option<&str>) -> Model {
    let (spec, url, key) = (spec.parse().unwrap(), url.map(str::to_owned), Some(KEY.into()));
    Model::open(Setup { spec, url, key, max_tokens: None, context_tokens: None }).unwrap().unwrap()
}

#[track_caller]
fn assert_good(model: &Model, prompt: &str) {
    let answer = Run::default().ask(model, prompt).unwrap();
    assert_eq!(answer, Answer { value: serde_json::from_str(GOOD).unwrap(), problems: vec![] });
}

/// The fault is of this kind after so many requests, each shown, and nothing is cached.
#[track_caller]
fn assert_fault(model: &Model, prompt: &str, kind: FaultKind, requests: usize) -> Fault {
    let run = Run::default();
    let fault = run.ask(model, prompt).unwrap_err();
    let exchanges = run.exchanges();
    assert_eq!(
        (fault.kind, exchanges.len()),
        (kind, requests),
        "{} {prompt}: {fault}",
        model.name()
    );
    assert_eq!(exchanges[requests - 1].fault.as_ref(), Some(&fault.reason));
    assert!(run.cache.lock().unwrap().is_empty());
    fault
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
