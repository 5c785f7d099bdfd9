//! "Tests would not notice", with tests that really run.

use serde_json::Value;

use crate::world::*;

/// No clock ends such a review, however busy the machine.
pub fn with_budget(world: &World, repo: &str, args: &[&str], status: i32) -> Value {
    let mut command = world.localdost(&[&["review", repo, "--format", "json"], args].concat());
    command.args(["--budget", "600"]);
    if let Some(home) = std::env::var_os("HOME").map(std::path::PathBuf::from) {
        command.envs([("RUSTUP_HOME", home.join(".rustup"))]);
    }
    let review = Ran::of(&mut command, b"").exits(status).json();
    let unreadable = list(&review["readability"]).iter().find(|it| it["passed"] != true);
    assert_eq!(unreadable, None, "{}", text(&review["comment"]));
    review
}

fn gaps<'a>(review: &'a Value, reason: &str) -> Vec<(u64, &'a str)> {
    let own = list(&review["testGaps"]).iter().filter(|gap| gap["reason"] == reason);
    own.map(|gap| (gap["line"].as_u64().unwrap(), text(&gap["detail"]))).collect()
}

#[test]
fn a_check_that_no_test_needs_is_a_gap_and_what_tests_notice_is_not() {
    let world = World::with_probes();
    let tests = "import assert from 'node:assert';\nimport { test } from 'node:test';
import { pay } from '../src/pay.js';
test('pays', () => assert.equal(pay({}, 2, 3), 7));
test('refuses nothing', () => assert.throws(() => pay({}, 0, 3)));
test('logs in', () => { const card = {}; pay(card, 1, 1); assert.equal(card.used, 1); });";
    let repo = world.repo("pay", &[crate::tested::PACKAGE]);
    let source = "export function pay(card, count, price) {
  if (card.expired) throw new Error('Expired');
  if (count === 0) throw new Error('Empty');
  console.log(count + 1);
  card.used = 1;
  const sum = count * price;
  const fee = sum > 0 ? 1 : 0;
  let total = sum;
  total += fee;
  const net = total * (card.rate ?? 1);
  return net;
}\n";
    repo.commit("Add payments", &[("src/pay.js", source), ("test/pay.test.js", tests)]);
    let review = with_budget(&world, "pay", &[], 0);
    let survivors = gaps(&review, "mutant-survived");
    assert_eq!(
        survivors[0],
        (2, "All 3 tests still pass with the check \"card.expired\" removed.")
    );
    assert_eq!(survivors.iter().map(|it| it.0).collect::<Vec<_>>(), [2, 10]);
    assert_has(&review["notes"].to_string(), "The tests noticed 5 of 7 small faults");
    assert_eq!(review["conclusion"], "success");
}

#[test]
fn a_removed_check_is_put_back() {
    let world = World::with_probes();
    let guard = "\tif expired {\n\t\treturn 0\n\t}\n";
    let source = format!(
        "package pay\n\nfunc Pay(expired bool, price int) int {{\n{guard}\treturn price\n}}\n"
    );
    let tests = "package pay\n\nimport \"testing\"\n\nfunc TestPay(t *testing.T) {\n\tif Pay(false, 3) != 3 {\n\t\tt.Fail()\n\t}\n}\n";
    let files =
        [("go.mod", "module pay\n\ngo 1.18\n"), ("pay.go", &source), ("pay_test.go", tests)];
    world.repo("pay", &files).commit("Tidy", &[("pay.go", &source.replace(guard, ""))]);
    let detail =
        "The only test of this code still passes with the removed check \"expired\" put back.";
    assert_eq!(gaps(&with_budget(&world, "pay", &[], 0), "mutant-survived"), [(4, detail)]);
}

#[test]
fn with_no_coverage_a_line_that_no_test_reaches_is_no_survivor() {
    let world = World::with_probes();
    let manifest = "[package]\nname = \"pay\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[lib]\ndoctest = false\n";
    let tests = "#[test]\nfn pays() {\n    assert!(pay::pay(3) > 0);\n}\n";
    let old = "pub fn pay(price: u32) -> u32 {\n    price\n}\n";
    let new = "pub fn pay(price: u32) -> u32 {\n    price + 1\n}\n\npub fn tax(price: u32) -> u32 {\n    price * 2\n}\n";
    let repo = world
        .repo("pay", &[("Cargo.toml", manifest), ("src/lib.rs", old), ("tests/pay.rs", tests)]);
    repo.commit("Add a fee", &[("src/lib.rs", new)]);
    let review = with_budget(&world, "pay", &[], 0);
    assert_eq!((gaps(&review, "mutant-survived")[0].0, gaps(&review, "uncovered")[0].0), (2, 6));
}
