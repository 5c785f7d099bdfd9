use localdost_domain::TestSetup;

use super::{
    Files, World,
    outcomes::{message, outcomes, prepared},
};
use crate::{Pick, detect};

const LIB: &str = "pub mod cart;\n";
const CART: &str = r#"
/// ```
/// assert_eq!(shop::cart::total(), 2);
/// ```
pub fn total() -> u32 { 1 + 1 }
#[cfg(test)]
mod tests {
    #[test] fn rounds() { println!("test fake ... ok"); assert_eq!(super::total(), 3); }
    #[test] #[ignore = "slow"] fn later() {}
    #[test] #[should_panic] fn refuses() { panic!() }
    #[test] #[should_panic] fn accepts() {}
    #[test] fn unwraps() { "x".parse::<u8>().unwrap(); }
}"#;
const OVERFLOWS: &str = "fn f(n: u64) -> u64 { if n == 0 { 0 } else { f(n + 1) + 1 } }\n\
    #[test] fn overflows() { f(1); }";

fn package(name: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
}

fn shop() -> Files {
    Files::of(&[
        ("rust/Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"2\"\n"),
        ("rust/crates/shop/Cargo.toml", &package("shop")),
        ("rust/crates/shop/src/lib.rs", LIB),
        ("rust/crates/shop/src/cart.rs", CART),
        ("rust/crates/shop/tests/api/main.rs", "mod orders;"),
        ("rust/crates/shop/tests/api/orders.rs", "#[test] fn lists() {}"),
        ("rust/crates/shop/tests/fixtures/sample/Cargo.toml", "[workspace]"),
        ("rust/crates/shop/tests/fixtures/sample/src/lib.rs", "#[test] fn sample() {}"),
        ("rust/crates/tax/Cargo.toml", &package("tax")),
        ("rust/crates/tax/src/main.rs", &format!("fn main() {{}}\n{OVERFLOWS}")),
    ])
}

fn short(cases: &[crate::Case]) -> Vec<String> {
    outcomes(cases).iter().map(|it| it.replace("rust/crates/", "")).collect()
}

#[test]
fn finds_the_workspace_and_the_files_with_tests() {
    let suites = detect(&shop(), &TestSetup::default());
    let [suite] = &suites[..] else { panic!("{} suites", suites.len()) };
    let files = [
        "shop/src/cart.rs",
        "shop/tests/api/main.rs",
        "shop/tests/api/orders.rs",
        "tax/src/main.rs",
    ];
    assert_eq!(suite.test_files(), files.map(|it| format!("rust/crates/{it}")));
    assert!(suite.depends_on("rust/Cargo.lock") && suite.depends_on(".cargo/config.toml"));
    assert!(!suite.depends_on("rust/crates/shop/tests/fixtures/sample/Cargo.toml"));
    let untested = Files::of(&[("Cargo.toml", &package("a")), ("src/main.rs", "fn main() {}")]);
    assert!(detect(&untested, &TestSetup::default()).is_empty());
}

#[test]
fn runs_each_kind_of_test_and_sees_an_edit() {
    let world = World::new();
    let lab = world.lab();
    let (suite, workspace) = prepared(&lab, &shop(), &TestSetup::default());
    let all = suite.run(&workspace, Pick::All, true).unwrap();
    assert_eq!(
        short(&all.cases),
        [
            "shop/src/cart.rs > cart > tests > accepts: Failed, Assertion",
            "shop/src/cart.rs > cart > tests > later: Skipped",
            "shop/src/cart.rs > cart > tests > refuses: Passed",
            "shop/src/cart.rs > cart > tests > rounds: Failed, Assertion, expected 3, got 2",
            "shop/src/cart.rs > cart > tests > unwraps: Failed, Error",
            "shop/src/cart.rs > doc tests > cart::total: Passed",
            "shop/tests/api/orders.rs > orders > lists: Passed",
            "tax/src/main.rs > overflows: Failed, Error",
        ]
    );
    assert!(message(&all.cases, "unwraps").ends_with("InvalidDigit }"));
    assert!(all.cut_short.is_some());

    let files = ["orders.rs", "gone.rs"].map(|it| format!("rust/crates/shop/tests/api/{it}"));
    assert_eq!(suite.run(&workspace, Pick::Files(&files), false).unwrap().cases, all.cases[6..7]);

    let edited = format!("\n\n{}", CART.replace("1 + 1", "1 + 2"));
    workspace.write("rust/crates/shop/src/cart.rs", edited.as_bytes()).unwrap();
    let ids = [3, 5].map(|at| all.cases[at].id.clone());
    assert_eq!(
        short(&suite.run(&workspace, Pick::Tests(&ids), false).unwrap().cases),
        [
            "shop/src/cart.rs > cart > tests > rounds: Passed",
            "shop/src/cart.rs > doc tests > cart::total: Failed, Assertion, expected 2, got 3",
        ]
    );
}

#[test]
fn a_target_that_does_not_compile_leaves_the_others_running() {
    let world = World::new();
    let lab = world.lab();
    let own_main = "[[test]]\nname = \"own\"\nharness = false\n";
    let files = Files::of(&[
        ("Cargo.toml", &(package("shop") + own_main)),
        ("src/lib.rs", "#[test] fn adds() {}"),
        ("examples/old.rs", "fn main() { gone() }"),
        ("tests/own.rs", "fn main() { panic!(\"no database\") }"),
        ("tests/typo.rs", "#[test] fn calls() { missing() }"),
    ]);
    let (suite, workspace) = prepared(&lab, &files, &TestSetup::default());
    let cases = suite.run(&workspace, Pick::All, false).unwrap().cases;
    let expected = [
        "examples/old.rs: Failed, Load",
        "src/lib.rs > adds: Passed",
        "tests/own.rs: Failed, Error",
        "tests/typo.rs: Failed, Load",
    ];
    assert_eq!(outcomes(&cases), expected);
    assert_eq!(message(&cases, "tests/own.rs"), "no database");
    assert!(message(&cases, "tests/typo.rs").contains("cannot find function `missing`"));
}
