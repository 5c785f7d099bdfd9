//! Which tests run, where, and what is said when none do.

use std::{env, fs, net::TcpListener, os::unix::fs::symlink, process::Stdio};

use serde_json::json;

use crate::{tested::*, world::*};

const SWAP: (&str, &str) = ("a + b", "b + a");

#[test]
fn tests_are_selected_with_a_reason_and_all_run_when_the_manifest_changes() {
    let world = World::new();
    let other = |name: &str, import: &str| {
        format!("import {{ test }} from 'node:test';\n{import}\ntest('{name}', () => {{}});\n")
    };
    let map = "areas:\n  - name: Tax\n    paths: [src/tax.js]\n    specs: [test/named.test.js]\n";
    let repo = world.cart(
        &[ADDS],
        &[
            (".localdost/review.yml", map),
            ("src/tax.js", "export const tax = 1;\n"),
            ("src/order.js", "import './cart.js';\n"),
            ("src/user.js", "export const user = 1;\n"),
            ("test/order.test.js", &other("orders", "import '../src/order.js';")),
            ("test/user.test.js", &other("users", "import '../src/user.js';")),
            ("test/named.test.js", &other("named", "import '../src/user.js';")),
            ("test/program.test.js", &other("program", "")),
        ],
    );
    repo.write("src/tax.js", "export const tax = 2;\n");
    repo.edit_cart("Swap", &[SWAP]);
    let review = world.tested(&["--tests", "selected"], 0);
    assert_eq!(
        each(&review["suites"][0]["selected"], "reason"),
        [
            "It imports src/cart.js.",
            "The owner map names it for Tax.",
            "It imports code that uses src/cart.js.",
            "Its imports do not show what it runs, so it may use src/cart.js.",
        ]
    );
    assert_eq!((list(&review["tests"]).len(), &review["conclusion"]), (4, &json!("neutral")));
    assert_has(text(&review["headline"]["counts"]), "This quick run left out 1 of 5 test files.");
    let review = world.tested(&[], 0);
    assert_eq!((list(&review["tests"]).len(), &review["conclusion"]), (5, &json!("success")));

    repo.commit("Name it", &[(PACKAGE.0, &PACKAGE.1.replacen('{', r#"{ "name": "cart","#, 1))]);
    let review = world.tested(&["--tests", "selected"], 0);
    assert_has(text(&review["suites"][0]["wholeBecause"]), "package.json changed");
    assert_eq!(list(&review["tests"]).len(), 5);
}

#[test]
fn changed_lines_that_no_test_reaches_are_gaps() {
    let world = World::new();
    world.cart(&[ADDS], &[]).edit_cart("Swap", &[SWAP, ("a * 2", "2 * a")]);
    let review = world.tested(&[], 0);
    assert_eq!(
        review["coverage"],
        json!([{ "path": CART, "known": true, "covered": [2], "uncovered": [6] }])
    );
    assert_eq!(
        json!([review["testGaps"][0]["line"], review["testGaps"][0]["reason"]]),
        json!([6, "uncovered"])
    );
}

#[test]
fn uncommitted_work_is_tested_and_a_flows_test_settles_its_item() {
    let world = World::new();
    let map = "areas:\n  - name: Cart\n    paths: [src]\n    flows: [Fill the cart]\n";
    let repo = world.cart(&[("fill the cart", ADDS.1)], &[(".localdost/review.yml", map)]);
    repo.write(CART, OLD_CART.replace(SWAP.0, SWAP.1));
    let review = world.tested(&["--worktree"], 0);
    assert_eq!(review["checks"][0]["result"]["passed"], true);
    assert_eq!(review["check"]["title"], "Passed");

    repo.write(CART, OLD_CART.replace(SWAP.0, "a"));
    assert_eq!(world.tested(&["--worktree"], 1)["checks"][0]["result"]["passed"], false);
}

#[test]
fn a_test_sees_no_file_variable_or_listener_of_the_user() {
    let (world, listener) = (World::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    world.write("home/canary", "canary");
    let file = format!("assert.ok(!fs.existsSync({:?}))", world.path("home/canary"));
    let clone = format!("assert.ok(!fs.existsSync({:?}))", world.path("cart"));
    let port = listener.local_addr().unwrap().port();
    let network = format!(
        "const net = await import('node:net'); assert.ok(await new Promise((done) => \
         net.connect({port}, '127.0.0.1', () => done(false)).on('error', () => done(true)).unref()))"
    );
    let tests = [
        ("file", &*file),
        ("clone", &clone),
        ("variable", "assert.ok(!process.env.CANARY)"),
        ("listener", &network),
    ];
    world.cart(&tests, &[]).edit_cart("Swap", &[SWAP]);
    let outcomes = |flags: &[&str]| {
        let mut review =
            world.localdost(&[&["review", "cart", "--format", "json"], flags].concat());
        each(&Ran::of(review.env("CANARY", "canary"), b"").json()["tests"], "outcome").join(" ")
    };
    assert_eq!(outcomes(&[]), "passed passed passed passed");
    assert_eq!(outcomes(&["--allow-network"]), "passed passed passed failed");
}

#[test]
fn a_secret_that_a_test_prints_is_masked_everywhere() {
    let world = World::new();
    let leak =
        "const token = 'ghp_' + 'a1B2'.repeat(9); console.log(token); assert.equal(token, '')";
    world.cart(&[("leaks", leak)], &[]).edit_cart("Swap", &[SWAP]);
    assert_has(text(&test(&world.tested(&[], 1), "leaks")["failure"]["actual"]), "[masked]");
    for (path, bytes) in files_below(&world.path("data")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("a1B2a1B2"), "{}", path.display());
    }
}

#[test]
fn with_no_sandbox_or_no_tool_the_tests_do_not_run() {
    let world = World::new();
    world.cart(&[ADDS], &[]).edit_cart("Swap", &[SWAP]);
    let with_only = |tool: &str, flags: &[&str]| {
        let folder = world.path(tool);
        if fs::create_dir(&folder).is_ok() {
            let mut found = env::split_paths(&env::var_os("PATH").unwrap())
                .map(|it| it.join(tool))
                .collect::<Vec<_>>();
            found.retain(|it| it.exists());
            symlink(&found[0], folder.join(tool)).unwrap();
        }
        let mut review =
            world.localdost(&[&["review", "cart", "--format", "json"], flags].concat());
        Ran::of(review.env("PATH", folder), b"").exits(0).json()
    };
    for (tool, reason) in [("node", "bubblewrap is not installed"), ("bwrap", "node was not found")]
    {
        let review = with_only(tool, &[]);
        assert_has(text(&review["testsNotRun"]), reason);
        assert_eq!(json!([review["conclusion"], review["tests"]]), json!(["neutral", []]));
        assert_has(text(&review["check"]["title"]), "Tests did not run");
    }
    let allowed = with_only("node", &["--allow-unsandboxed"]);
    assert_eq!(
        json!([allowed["conclusion"], allowed["sandbox"]]),
        json!(["success", "no sandbox"])
    );
}

#[test]
fn no_tests_and_only_skipped_tests_are_never_a_pass() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[]);
    repo.commit("Explain", &[("README.md", "A cart.\n")]);
    let review = world.tested(&["--tests", "selected"], 0);
    assert_eq!(
        json!([review["conclusion"], review["testsNotRun"]]),
        json!(["neutral", "No automated test is known to reach this change."])
    );

    repo.commit(
        "Skip",
        &[(CART_TEST, &cart_tests(&[ADDS, ("more", ADDS.1)]).replace("test('", "test.skip('"))],
    );
    let review = world.tested(&[], 0);
    assert_eq!(review["conclusion"], "neutral");
    assert_has(text(&review["comment"]), "All 2 automated tests were skipped (Details says why)");
}

#[test]
fn a_killed_review_leaves_no_process_and_no_scratch_folder() {
    let world = World::new();
    let marker = format!("600.{}", std::process::id());
    let hang = format!(
        "(await import('node:child_process')).execFileSync('setsid', ['-w', 'sleep', '{marker}'])"
    );
    world.cart(&[("hangs", &hang)], &[]).edit_cart("Swap", &[SWAP]);
    let is_running = || {
        let lines =
            fs::read_dir("/proc").unwrap().flatten().map(|it| fs::read(it.path().join("cmdline")));
        lines.flatten().any(|line| String::from_utf8_lossy(&line).contains(&marker))
    };
    let mut review = world.localdost(&["review", "cart"]).stdout(Stdio::null()).spawn().unwrap();
    assert!(comes_true(is_running));
    review.kill().unwrap();
    review.wait().unwrap();
    assert!(comes_true(|| !is_running()));
    assert!(comes_true(|| fs::read_dir(world.path("data/scratch")).unwrap().next().is_none()));
}
