//! The change answers for its own faults, and for no lack of this machine.

use serde_json::json;

use crate::{tested::*, world::*};

const REVIEW_YML: &str = ".localdost/review.yml";

fn with_dependencies(dependencies: serde_json::Value) -> String {
    let scripts = json!({ "test": "node --test" });
    format!("{:#}", json!({ "type": "module", "scripts": scripts, "dependencies": dependencies }))
}

#[test]
fn what_the_sandbox_lacks_is_named_and_fails_nothing() {
    let connect = "const net = await import('node:net'); \
        await new Promise((done, fail) => net.connect(5432, '127.0.0.1', done).on('error', fail))";
    let silent = "try { process.loadEnvFile() } catch {}; assert.equal(process.env.UNITS, '10')";
    let tests = [
        ADDS,
        ("stores", connect),
        ("resolves", "fs.readFileSync('/etc/resolv.conf')"),
        ("imports", "fs.readFileSync('data/prices.csv')"),
        ("writes", "fs.writeFileSync('/dev/full', 'x')"),
        ("counts", silent),
        ("signs in", "assert.ok(process.env.SHOP_TOKEN)"),
    ];
    let world = World::new();
    let repo =
        world.cart(&tests, &[(".gitignore", "data/\n.env\n"), (".env.example", "UNITS=10\n")]);
    repo.edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&[], 0);
    assert_eq!(
        json!([review["conclusion"], each(&review["tests"], "title")]),
        json!(["neutral", ["adds"]])
    );
    let left_out = review["suites"][0]["leftOut"].to_string();
    for cause in [
        "needs a service",
        "/etc/resolv.conf",
        "data/prices.csv",
        "disk is full",
        "(SHOP_TOKEN, UNITS and .env)",
    ] {
        assert_has(&left_out, cause);
    }
}

#[test]
fn a_file_or_a_server_that_the_change_loses_is_its_fault() {
    let serve = "const server = (await import('node:http')).createServer((_, reply) => reply.end()).listen(4100).unref(); \
        await fetch(`http://127.0.0.1:${cart.add(4000, 100)}`); server.close()";
    let world = World::new();
    let tests = [("serves", serve), ("reads", "fs.readFileSync(`${cart.label()}.txt`)")];
    let repo = world.cart(&tests, &[("Cart.txt", "")]);
    repo.edit_cart("Break", &[("a + b", "a - b"), HARMLESS]);
    let review = world.tested(&[], 1);
    for title in ["serves", "reads"] {
        assert_eq!(verdict(&review, title), ["failed", "passed", "regression"]);
    }
}

#[test]
fn a_pin_that_does_not_exist_and_a_package_removed_while_in_use_are_bugs() {
    let world = World::new();
    let manifest = with_dependencies(json!({ "is-number": "7.0.0" }));
    let uses = ("is a number", "assert.ok((await import('is-number')).default(1))");
    let repo = world.cart(&[ADDS, uses], &[(PACKAGE.0, &manifest)]);
    repo.commit("Bump", &[(PACKAGE.0, &manifest.replace("7.0.0", "7.91.0"))]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "the packages install"), ["failed", "passed", "regression"]);
    assert_eq!(review["bugs"][0]["citations"][0]["path"], PACKAGE.0);

    repo.commit("Drop", &[(PACKAGE.0, &with_dependencies(json!({})))]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "is a number"), ["failed", "passed", "regression"]);
    assert_has(text(&test(&review, "is a number")["failure"]["verdict"]), "removes a package");
}

#[test]
fn no_try_passes_on_what_an_earlier_one_left_behind() {
    let warms = |place: &str| {
        format!(
            "if (cart.label() === 'Basket' && !fs.existsSync({place})) \
             {{ fs.writeFileSync({place}, ''); throw new Error('cold') }}"
        )
    };
    let [checkout, temp, home] =
        ["'.cache'", "'/tmp/cache'", "process.env.HOME + '/cache'"].map(warms);
    let world = World::new();
    let tests = [("checkout", &*checkout), ("temp", &temp), ("home", &home)];
    world.cart(&tests, &[]).edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&[], 1);
    for (title, _) in tests {
        assert_eq!(verdict(&review, title), ["failed", "passed", "regression"]);
    }
}

#[test]
fn tests_keep_their_identity_with_random_or_repeated_titles() {
    let random =
        |tests: &[(&str, &str)]| cart_tests(tests).replace("RANDOM", "' + Math.random() + '");
    let old = [("order RANDOM is wrong", "assert.ok(false)"), ("cart RANDOM doubles", DOUBLES.1)];
    let same = ("works", "assert.equal(1, 2)");
    let world = World::new();
    let repo = world.cart(&[same], &[("test/random.test.js", &random(&old))]);
    repo.write(CART_TEST, cart_tests(&[("works", ADDS.1), same]));
    repo.edit_cart("Triple", &[("a * 2", "a * 3")]);
    let [first, second] = [(); 2].map(|()| world.tested(&[], 1));

    assert_eq!(verdict(&first, "order … is wrong"), ["failed", "failed", "old-failure"]);
    assert_eq!(verdict(&first, "cart … doubles"), ["failed", "passed", "regression"]);
    assert_eq!(json!([list(&first["bugs"]).len(), first["suites"][0]["missing"]]), json!([1, []]));
    assert_eq!(each(&first["tests"], "id"), each(&second["tests"], "id"));
}

#[test]
fn a_command_that_stops_before_any_test_ran_none() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[(REVIEW_YML, "tests:\n  command: echo no screen; exit 1\n")]);
    repo.edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&[], 0);
    assert_eq!(json!([review["conclusion"], review["tests"]]), json!(["neutral", []]));
    assert_has(text(&review["testsNotRun"]), "stopped with status 1: no screen");
}

#[test]
fn an_untouched_test_under_a_tests_block_is_never_called_new() {
    let world = World::new();
    let block = "tests:\n  command: node --test --test-reporter=tap\n";
    world.cart(&[ADDS], &[(REVIEW_YML, block)]).edit_cart("Break", &[("a * 2", "a *"), HARMLESS]);
    let review = world.tested(&[], 1);
    assert_eq!(review["tests"][0]["failure"]["blame"], "regression");
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 6);
}

#[test]
fn a_logged_connection_error_or_a_missing_branch_is_no_failed_test() {
    let logs = "let up = true;
        await fetch('http://127.0.0.1:6379').catch((error) => { console.error(error); up = false });
        assert.ok(up)";
    let asks_git = "(await import('node:child_process')).execSync('git diff --name-only main')";
    for (body, cause) in [(logs, "ECONNREFUSED 127.0.0.1:6379"), (asks_git, "no other branch")] {
        let world = World::new();
        world.cart(&[ADDS, ("looks outside", body)], &[]).edit_cart("Rename", &[HARMLESS]);
        let review = world.tested(&[], 0);
        assert_eq!(json!([review["conclusion"], review["bugs"]]), json!(["neutral", []]));
        assert_has(text(&review["suites"][0]["leftOut"][0]), cause);
    }
}
