//! Reviews with a scripted model.

mod answers;
mod faults;
mod large;
mod prompts;
mod pushes;
mod tools;

use std::sync::{Arc, Mutex};

use localdost_domain::{Review, ReviewOptions, Risk};
use localdost_model::{Fault, Model, Request};
use serde_json::{Value, json};

use super::{Files, Setup};

const TOTAL: &str = "src/checkout/total.js";
const SHOP: Files<'static> = &[
    (
        TOTAL,
        " import { couponValue } from './coupon.js';
 export function total(cart) {
-  const price = cart.subtotal - couponValue(cart.coupon);
+  const price = cart.subtotal - 2 * couponValue(cart.coupon);
+  cart.touched = true;
   return price;
 }",
    ),
    (
        "src/checkout/coupon.js",
        " export function couponValue(code) {\n   return code ? 10 : 0;\n }",
    ),
    (
        "src/receipt/print.js",
        " import { total } from '../checkout/total.js';\n export const print = (cart) => `Pay ${total(cart)}`;",
    ),
    (
        "test/total.test.js",
        " import { total } from '../src/checkout/total.js';
 test('a cart with no coupon', () => {
   expect(total({ subtotal: 50 })).toBe(50);
 });",
    ),
];

fn place(line: u32) -> Value {
    json!({ "path": TOTAL, "line": line, "side": "new" })
}

fn how_to_try(title: &str) -> Value {
    json!({
        "title": title,
        "startAt": "the cart",
        "steps": ["Enter the coupon SAVE10."],
        "testData": "One item at 50",
        "expected": "The total is 40.",
    })
}

fn with(mut value: Value, changes: Value) -> Value {
    value.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    value
}

fn risk(changes: Value) -> Value {
    let risk = json!({
        "citations": [place(3)],
        "why": "The coupon's value is doubled.",
        "failingInput": "A cart of 50 with the coupon SAVE10",
        "userImpact": "The total shows 30.",
        "expected": "The total is 40.",
        "question": "",
        "intendedQuote": "",
        "title": "A coupon comes off twice",
        "howToTry": how_to_try("Apply a coupon"),
        "source": "reviewer",
        "kind": "money",
        "severity": "high",
        "confidence": 0.9,
    });
    with(risk, changes)
}

fn found(risks: &[Value]) -> Value {
    json!({
        "risks": risks,
        "thingsToTry": [],
        "testsAtRisk": [],
        "testGaps": [],
        "questions": [],
        "behaviorChanges": [],
        "regressionScope": [],
        "releaseNote": "",
        "summary": "Coupons now take more off the total. Shoppers see it in the cart.",
    })
}

/// The same verdict on each claim of the request.
fn verdicts(request: &Request, verdict: &str) -> Value {
    let claims = 1..=request.prompt.matches("\n## Claim ").count();
    let each =
        claims.map(|claim| json!({ "claim": claim, "reason": "Traced.", "verdict": verdict }));
    json!({ "verdicts": each.collect::<Vec<_>>() })
}

struct Script {
    setup: Setup,
    sent: Arc<Mutex<Vec<Request>>>,
}

impl Script {
    /// `reply` also learns how many requests of that role came before.
    fn raw(
        reply: impl Fn(&Request, usize) -> Result<String, Fault> + Send + Sync + 'static,
    ) -> Self {
        let sent = Arc::<Mutex<Vec<Request>>>::default();
        let log = sent.clone();
        let model = Model::scripted(move |request| {
            let mut log = log.lock().unwrap();
            let before = log.iter().filter(|it| it.role == request.role).count();
            log.push(request.clone());
            reply(request, before)
        });
        Self { setup: Setup { model: Some(model), ..Setup::default() }, sent }
    }

    /// The reviewer gives each answer in turn, and then the last again.
    fn new(answers: &[Value], verdict: &'static str) -> Self {
        let answers = answers.to_vec();
        Self::raw(move |request, before| {
            Ok(match request.role.as_str() {
                "verifier" => verdicts(request, verdict).to_string(),
                _ => answers[before.min(answers.len() - 1)].to_string(),
            })
        })
    }

    fn finding(risks: &[Value]) -> Self {
        Self::new(&[found(risks)], "confirmed")
    }

    fn options(mut self, change: impl FnOnce(&mut ReviewOptions)) -> Self {
        change(&mut self.setup.options);
        self
    }

    fn review(&self, files: Files<'_>) -> Review {
        self.setup.review(files)
    }

    fn sent(&self, role: &str) -> Vec<Request> {
        self.sent.lock().unwrap().iter().filter(|it| it.role == role).cloned().collect()
    }
}

fn by_model(review: &Review) -> Vec<&Risk> {
    review.risks.iter().filter(|risk| risk.by_model).collect()
}

/// What shows without opening Details.
fn visible(review: &Review) -> String {
    let comment = localdost_report::render(review, &[], &Default::default()).comment;
    comment.split("<details>").next().unwrap().to_owned()
}
