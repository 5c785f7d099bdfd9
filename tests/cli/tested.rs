//! Small repos whose tests really run, under node:test.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    thread,
};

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

pub const ADDS: (&str, &str) = ("adds", "assert.equal(cart.add(2, 3), 5)");
pub const DOUBLES: (&str, &str) = ("doubles", "assert.equal(cart.double(4), 8)");
/// An edit of the cart that no test notices.
pub const HARMLESS: (&str, &str) = ("'Cart'", "'Basket'");

/// Starts [`SERVER`].
pub const APP_BLOCK: (&str, &str) =
    (".localdost/review.yml", "tests:\n  start: node server.js\n  ready: http://127.0.0.1:4173/\n");
pub const SERVER: (&str, &str) = (
    "server.js",
    "import http from 'node:http';
import * as cart from './src/cart.js';
http.createServer((_, response) => {
  response.setHeader('content-type', 'text/html');
  response.end(`<h1>Total: ${cart.add(2, 3)}</h1>`);
}).listen(4173);
",
);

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
        let mut command = self.localdost(&[&["review", "cart", "--format", "json"], args].concat());
        reach_registries(&mut command);
        let review = Ran::of(&mut command, b"").exits(status).json();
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

/// Serves one page on a free port of this machine, until the tests end. Returns its address.
pub fn serve(page: &'static str) -> String {
    answer_all("200 OK", "text/html", page)
}

pub fn answer_all(status: &'static str, kind: &'static str, page: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |mut stream: TcpStream| {
        let mut request = BufReader::new(&stream);
        let headers = (&mut request).lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let lengths = headers.filter_map(|it| {
            it.to_lowercase().strip_prefix("content-length: ")?.parse::<u64>().ok()
        });
        let length = lengths.sum();
        let _ = io::copy(&mut request.take(length), &mut io::sink());
        let head = format!("HTTP/1.1 {status}\r\ncontent-type: {kind}\r\nconnection: close");
        let _ = write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{page}", page.len());
    };
    thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .for_each(|stream| drop(thread::spawn(move || answer(stream))));
    });
    address
}
