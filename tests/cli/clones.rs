//! Submodules, partial clones and git itself, as a repo's tests meet them.

use serde_json::json;

use crate::{tested::*, world::*};

const READS_RATE: (&str, &str) =
    ("reads the rate", "assert.equal(fs.readFileSync('vendor/rates/rate', 'utf8'), '15')");

/// A cart whose `main` has `rates` as a submodule.
fn cart_with_rates(world: &World) -> (Repo<'_>, Repo<'_>) {
    let rates = world.repo("rates", &[("rate", "15")]);
    let cart = world.cart(&[ADDS, READS_RATE], &[]);
    cart.git(&["-c", "protocol.file.allow=always", "submodule", "add", "../rates", "vendor/rates"]);
    cart.commit("Add the rates", &[]);
    cart.git(&["branch", "--force", "main"]);
    (cart, rates)
}

#[test]
fn a_submodule_bump_runs_the_tests_and_is_named_as_the_cause() {
    let world = World::new();
    let (cart, rates) = cart_with_rates(&world);
    rates.commit("Raise the rate", &[("rate", "20")]);
    cart.git(&["-C", "vendor/rates", "pull", "-q"]);
    cart.commit("Move the rates", &[]);

    let review = world.tested(&["--tests", "selected"], 1);
    let failure = &test(&review, READS_RATE.0)["failure"];
    assert_eq!(failure["blame"], "regression");
    assert_has(text(&failure["verdict"]), "submodule vendor/rates");
    assert_has(text(&review["notes"][0]), &format!("to {}.", &rates.id("HEAD")[..7]));
    assert_eq!(review["areas"][0]["risk"], "high");

    let read = cart.reviewed(&[]);
    assert_eq!(read["summary"]["nothingToReview"], false);
    assert_eq!(read["areas"][0]["risk"], "medium");

    cart.git(&["clone", "-q", ".", "../bare-bones"]);
    let lacking = world.review(&["bare-bones", "--base", "origin/main", "--format", "json"]);
    let reason = &lacking.exits(3).json()["incomplete"][0];
    assert_has(text(reason), "git submodule update --init --recursive");
}

#[test]
fn tests_can_ask_git_and_read_a_submodule_in_the_sandbox() {
    let world = World::new();
    let (cart, _rates) = cart_with_rates(&world);
    cart.git(&["tag", "v1.0"]);
    let asks_git = "const { execSync } = await import('node:child_process');\n  \
        assert.match(execSync('git describe --tags --dirty').toString(), /^v1.0-\\d-g\\w+\\n$/)";
    cart.commit("Ask git", &[("test/git.test.js", &cart_tests(&[("asks git", asks_git)]))]);
    assert_eq!(each(&world.tested(&[], 0)["tests"], "outcome"), ["passed"; 3]);
}

#[test]
fn a_partial_clone_that_cannot_fetch_names_the_command_that_mends_it() {
    let world = World::new();
    let shop = world.shop();
    shop.git(&["config", "uploadpack.allowFilter", "true"]);
    shop.git(&["clone", "-q", "--no-local", "--filter=blob:none", ".", "../partial"]);
    let review = || world.review(&["partial", "--base", "origin/main", "--format", "json"]);
    assert_eq!(review().exits(0).json()["incomplete"], json!([]));

    shop.git(&["-C", "../partial", "remote", "set-url", "origin", "../nowhere"]);
    let incomplete = review().exits(3).json()["incomplete"].to_string();
    assert_has(&incomplete, &format!("This partial clone could not fetch {TOTAL}"));
    assert_has(&incomplete, "git fetch --refetch --no-filter");
}
