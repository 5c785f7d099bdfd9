//! What probes find, and what they say of the rest.

use super::*;
use crate::{served::*, tested::*};

#[test]
fn a_repo_with_no_tests_gets_a_reproducer_and_an_account_of_what_was_left_out() {
    let world = World::with_probes();
    let go = ("tax.go", "package tax\n\nfunc Rate() int { return 19 }\n");
    let repo = world.fees(&[go]);
    repo.commit("Raise the tax", &[(go.0, &go.1.replace("19", "20"))]);
    let review = world.tested(&BUDGET, 0);

    let change = first_shown(&review);
    assert_eq!((text(&change["path"]), change["line"].as_u64()), (FEES, Some(2)));
    assert_has(text(&change["input"]), "5000");
    assert_eq!([text(&change["before"]), text(&change["after"])], ["0", "500"]);
    assert_eq!(printed(&world, &repo, "main", &change["reproducer"]), "0");
    assert_eq!(printed(&world, &repo, "topic", &change["reproducer"]), "500");
    assert_eq!(review["conclusion"], "neutral");
    assert_eq!(each(&review["probes"]["probed"], "function"), ["fee"]);
    assert_eq!(each(&review["probes"]["notProbed"], "path"), [go.0]);

    let terminal = world.run(&["run", "show", text(&review["runId"])]).exits(0).stdout;
    let terminal = terminal.split_whitespace().collect::<Vec<_>>().join(" ");
    for report in [text(&review["comment"]), &terminal] {
        assert_has(report, "Behavior changes to confirm");
        assert_has(report, "1 part of the change was not probed.");
        assert_has(report, "Probes run only Python, JavaScript and TypeScript.");
    }
}

#[test]
fn a_change_that_the_tests_miss_passes_the_check_and_one_that_they_show_is_their_bug() {
    let world = World::with_probes();
    let repo = world.cart(&[ADDS, ("doubles", "assert.equal(cart.double(2), 4)")], &[]);
    repo.edit_cart("Square it", &[("a * 2", "a * a")]);
    let review = world.tested(&[&BUDGET[..], &["--block-on", "low"]].concat(), 0);
    assert_eq!(review["conclusion"], "success");
    let change = first_shown(&review);
    assert_eq!(printed(&world, &repo, "topic", &change["reproducer"]), text(&change["after"]));

    repo.edit_cart("Tidy the sum", &[("a * a", "a * 2"), BREAK_ADD]);
    let review = world.tested(&BUDGET, 1);
    assert_eq!(shown(&review), Vec::<&Value>::new());
    let (bug, folded) = (&review["bugs"][0], &review["behaviorChanges"][0]);
    assert_eq!(folded["bugId"], bug["id"]);
    assert_has(text(&bug["reproducer"]["source"]), "add");
}

#[test]
fn a_change_on_a_risks_line_shows_with_that_risk() {
    let world = World::with_probes();
    let (old, new) = (OLD_TOTAL, NEW_TOTAL);
    world.repo("cart", &[PACKAGE, (TOTAL, old)]).commit("Double the discount", &[(TOTAL, new)]);
    let review = world.tested(&BUDGET, 0);
    let risk = shown_risks(&review)[0];
    assert_eq!(first_shown(&review)["riskId"], risk["id"]);
    assert_has(text(&review["comment"]), "A risk on this line: ");
    let terminal = world.run(&["run", "show", text(&review["runId"])]).exits(0).stdout;
    let risks = terminal.split("Behavior changes to confirm").next().unwrap();
    assert_has(risks, "A behavior change on this line");
}

#[test]
fn noise_is_no_difference_and_a_secret_stays_out() {
    let world = World::with_probes();
    let key = ["ghp_", "Zq8vN3kT7wLp2Xc9Rb4Ym6Hd1Fs5Jg0Ua7Ee"];
    let source = |edit: &str, label: &str| {
        format!(
            "import os\n\n\ndef ticket(size: int) -> str:\n    return os.urandom(8).hex(){edit}\n\n\n\
             def banner() -> str:\n    key = '{}' + '{}'[::-1]\n    return '{label} ' + key\n",
            key[0],
            String::from_iter(key[1].chars().rev())
        )
    };
    let repo = world.repo("cart", &[("desk.py", &source("", "Key"))]);
    repo.commit("Tidy", &[("desk.py", &source(".lower()", "Token"))]);
    let review = world.tested(&BUDGET, 0);
    assert_eq!(each(&review["behaviorChanges"], "after"), ["'Token [masked]'"]);
    for (path, bytes) in files_below(&world.path("data")) {
        assert!(!String::from_utf8_lossy(&bytes).contains(key[1]), "{}", path.display());
    }
}

#[test]
fn test_tools_that_fail_to_install_do_not_stop_the_probes() {
    let world = World::with_probes();
    world.fees(&[
        ("pyproject.toml", "[project]\nname = 'fees'\nversion = '1'\n"),
        (
            "test_fees.py",
            "import pytest\nimport fees\n\n\ndef test_fee():\n    assert fees.fee(1)\n",
        ),
    ]);
    let mut command =
        world.localdost(&[&["review", "cart", "--format", "json"], &BUDGET[..]].concat());
    let review = Ran::of(command.env("PIP_NO_INDEX", "1"), b"").exits(0).json();
    assert_has(text(&review["testsNotRun"]), "pytest");
    assert_has(text(&first_shown(&review)["input"]), "5000");
}

#[test]
fn nothing_runs_with_no_tests_or_no_budget_and_the_report_says_so() {
    let world = World::with_probes();
    world.fees(&[]);
    for (flags, why) in [(["--tests", "none"], "only reads the code"), (["--budget", "0"], "is 0")]
    {
        let review = world.tested(&flags, 0);
        assert_eq!(review["probes"]["state"], "off");
        assert_has(text(&review["headline"]["probes"]), why);
        assert_has(text(&review["comment"]), "Nothing was probed.");
    }
    assert!(!world.path("data/scratch").exists());
    world.run(&["review", "cart", "--budget", "86401"]).refuses("budgetSeconds", "0 to 86400");
    let mut command = world.localdost(&["review", "cart"]);
    Ran::of(command.env("LOCALDOST_MAX_BUDGET", "soon"), b"").refuses("soon", "whole seconds");
}

#[test]
fn the_demos_bug_that_its_tests_miss_is_found_with_no_registry() {
    let world = World::with_probes();
    Ran::of(world.localdost(&["demo"]).env("LOCALDOST_MAX_BUDGET", "0"), b"").exits(0);
    let review =
        ["review", "data/demo/trail-shop", "--head", "simpler-shipping", "--format", "json"];
    let mut command = world.localdost(&[&review[..], &BUDGET].concat());
    command.env("npm_config_registry", serve("No package is here."));
    command.env("no_proxy", "127.0.0.1").env("NO_PROXY", "127.0.0.1");
    let review = Ran::of(&mut command, b"").exits(0).json();
    assert_eq!(review["conclusion"], "success");
    assert_has(text(&review["probes"]["notes"][0]), "without their own tools");
    assert_has(text(&first_shown(&review)["input"]), "5000");
}

#[test]
fn a_renamed_module_is_probed_against_its_old_self() {
    let world = World::with_probes();
    let cart = |module: &str| format!("import {module}\n\n\nFREE = {module}.fee(9000)\n");
    let repo = world.repo("cart", &[(FEES, OLD_FEES), ("cart.py", &cart("fees"))]);
    repo.git(&["mv", FEES, "charges.py"]);
    let broken = OLD_FEES.replace(BOUNDARY.0, BOUNDARY.1);
    repo.commit("Rename the fees", &[("charges.py", &broken), ("cart.py", &cart("charges"))]);
    let review = world.tested(&BUDGET, 0);
    assert_eq!(each(&review["behaviorChanges"], "after"), ["500"]);
    assert_eq!(printed(&world, &repo, "main", &first_shown(&review)["reproducer"]), "0");
}
