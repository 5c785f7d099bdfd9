//! Small repos whose tests really run, under node:test.

use serde_json::Value;

use crate::world::*;

pub const PACKAGE: (&str, &str) =
    ("package.json", r#"{ "type": "module", "scripts": { "test": "node --test" } }"#);
pub const CART: &str = "src/cart.js";
pub const CART_TEST: &str = "test/cart.test.js";
pub const OLD_CART: &str = "export function add(a, b) {
  return a + b;
}

export function double(a) {
  return a * 2;
}

export function label() {
  return 'Cart';
}
";

/// A test file of the cart. Each pair is a test's title and body.
pub fn cart_tests(tests: &[(&str, &str)]) -> String {
    let head = "import assert from 'node:assert/strict';\nimport fs from 'node:fs';\n\
        import { test } from 'node:test';\nimport * as cart from '../src/cart.js';\n";
    let test = |(title, body): &(&str, &str)| {
        format!("\ntest('{title}', async () => {{\n  {body};\n}});\n")
    };
    head.to_owned() + &tests.iter().map(test).collect::<String>()
}

impl World {
    pub fn cart(&self, tests: &[(&str, &str)], more: &[(&str, &str)]) -> Repo<'_> {
        let files = [PACKAGE, (CART, OLD_CART), (CART_TEST, &cart_tests(tests))];
        self.repo("cart", &[&files, more].concat())
    }

    /// The JSON of a review of the cart with its tests.
    #[track_caller]
    pub fn tested(&self, args: &[&str], status: i32) -> Value {
        let review = self
            .run(&[&["review", "cart", "--format", "json"], args].concat())
            .exits(status)
            .json();
        assert_eq!(list(&review["wrongCounts"]), &[] as &[Value]);
        let unreadable = list(&review["readability"]).iter().find(|it| it["passed"] != true);
        assert_eq!(unreadable, None, "{}", text(&review["comment"]));
        review
    }
}

impl Repo<'_> {
    pub fn edit_cart(&self, message: &str, edits: &[(&str, &str)]) {
        let cart =
            edits.iter().fold(OLD_CART.to_owned(), |cart, (old, new)| cart.replace(old, new));
        self.commit(message, &[(CART, &cart)]);
    }
}

#[track_caller]
pub fn test<'a>(review: &'a Value, title: &str) -> &'a Value {
    let found = list(&review["tests"]).iter().find(|test| test["title"] == title);
    found.unwrap_or_else(|| panic!("no test {title:?} in {:#}", review["tests"]))
}

/// A test's outcome, its outcome on the base, and who is to blame.
#[track_caller]
pub fn verdict<'a>(review: &'a Value, title: &str) -> [&'a str; 3] {
    let test = test(review, title);
    [&test["outcome"], &test["onBase"], &test["failure"]["blame"]]
        .map(|it| it.as_str().unwrap_or("-"))
}
