//! Results made elsewhere, and the `tests:` block.

use serde_json::json;

use crate::{tested::*, world::*};

const JUNIT: &str = "\u{feff}<testsuites><testsuite name='shop'><testsuite name='cart'>
  <testcase name='adds'/>
  <testcase name='wobbles'><flakyFailure message='slow'/></testcase>
  <testcase name='waits'><skipped/></testcase>
</testsuite></testsuite></testsuites>";

#[test]
fn junit_reports_count_and_a_broken_one_is_named() {
    let world = World::new();
    world.cart(&[], &[]).edit_cart("Swap", &[("a + b", "b + a")]);
    world.write("good.xml", JUNIT);
    world.write("cut.xml", &JUNIT[..80]);
    world.write("red.xml", "<testsuite><testcase name='pays'><failure message='expected:&lt;5&gt; but was:&lt;7&gt;'/></testcase></testsuite>");

    let review =
        world.tested(&["--tests", "none", "--junit", "good.xml", "--junit", "good.xml"], 0);
    assert_eq!(each(&review["tests"], "outcome"), ["passed", "flaky", "skipped"]);
    assert_eq!(review["conclusion"], "success");

    let review = world.tested(&["--tests", "none", "--junit", "cut.xml", "--junit", "good.xml"], 3);
    assert_has(text(&review["incomplete"][0]), "cut.xml");
    assert_eq!((list(&review["tests"]).len(), &review["conclusion"]), (3, &json!("neutral")));

    let review = world.tested(&["--tests", "none", "--junit", "red.xml"], 1);
    assert_eq!(verdict(&review, "pays"), ["failed", "-", "unknown"]);
    assert_eq!(
        json!([review["bugs"][0]["expected"], review["bugs"][0]["actual"]]),
        json!(["5", "7"])
    );
}

#[test]
fn a_failure_with_20_mb_of_output_is_reported_beside_a_cut_report() {
    let world = World::new();
    world.cart(&[], &[]).edit_cart("Swap", &[("a + b", "b + a")]);
    world.write("cut.xml", &JUNIT[..80]);
    // The layout of Gradle's reports, with `mergeReruns` off.
    let case = |name, inside| {
        format!(
            "<testcase name='{name}()' classname='shop.CartTest' time='0.01'>{inside}</testcase>"
        )
    };
    let failure =
        "<failure message='expected: &lt;5&gt; but was: &lt;7&gt;' type='AssertionFailedError'/>";
    let cases = [case("pays", failure), case("wobbles", failure), case("wobbles", "")].concat();
    let output =
        format!("<system-out><![CDATA[{}]]></system-out>", "a line of the log\n".repeat(1_200_000));
    world.write(
        "red.xml",
        format!("<testsuite name='shop.CartTest'><properties/>{cases}{output}</testsuite>"),
    );
    let review = world.tested(&["--tests", "none", "--junit", "red.xml", "--junit", "cut.xml"], 1);
    assert_eq!(each(&review["tests"], "outcome"), ["failed", "flaky"]);
    assert_has(text(&review["incomplete"][0]), "cut.xml");
    assert!(review.to_string().len() < 200_000);
}

#[test]
fn a_file_that_no_coverage_report_names_is_unknown() {
    let world = World::new();
    let repo = world.cart(&[], &[]);
    repo.write("src/tax.js", "export const tax = 2;\n");
    repo.edit_cart("Swap", &[("a + b", "b + a"), ("a * 2", "2 * a")]);
    world.write("lcov.info", "SF:/ci/build/src/cart.js\nDA:2,4\nDA:6,0\nend_of_record\n");
    let review = world.tested(&["--tests", "none", "--coverage", "lcov.info"], 0);
    assert_eq!(
        review["coverage"],
        json!([
            { "path": CART, "known": true, "covered": [2], "uncovered": [6] },
            { "path": "src/tax.js", "known": false, "covered": [], "uncovered": [] },
        ])
    );
    assert_has(text(&review["comment"]), "unknown, as no coverage report names it");
}

#[test]
fn the_bases_tests_block_runs_any_command_and_the_change_cannot_replace_it() {
    let world = World::new();
    let block = "tests:\n  setup: cp src/rate.sh built.sh\n  command: sh check.sh\n  junit: out/*.xml\n  env:\n    WANTED: 7\n  timeout: 60\n";
    let check = r#"mkdir -p out; . ./built.sh
[ "$rate" = "$WANTED" ] || failure="<failure message='expected:&lt;$WANTED&gt; but was:&lt;$rate&gt;'/>"
echo "<testsuite><testcase name='rate'>$failure</testcase></testsuite>" > out/report.xml
"#;
    let files = [
        (".localdost/review.yml", block),
        ("check.sh", check),
        ("src/rate.sh", "a=1\nb=1\nrate=7\n"),
    ];
    let repo = world.repo("cart", &files);
    repo.commit(
        "Raise",
        &[("src/rate.sh", "a=2\nb=1\nrate=8\n"), (files[0].0, "tests:\n  command: 'true'\n")],
    );
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "rate"), ["failed", "passed", "regression"]);
    assert_eq!(
        review["bugs"][0]["citations"],
        json!([{ "path": "src/rate.sh", "line": 3, "side": "new" }])
    );
}

#[test]
fn a_wrong_tests_block_or_a_failed_set_up_says_why() {
    for (block, why) in [
        ("tests:\n  comand: x\n", "line 2"),
        ("tests:\n  start: npm start\n", "tests.start and tests.ready need each other"),
        (
            "tests:\n  setup: 'echo \"error: no database\"; exit 4'\n",
            "status 4: error: no database",
        ),
    ] {
        let world = World::new();
        let repo = world.cart(&[("adds", "assert.ok(cart)")], &[(".localdost/review.yml", block)]);
        repo.edit_cart("Swap", &[("a + b", "b + a")]);
        assert_has(text(&world.tested(&[], 0)["comment"]), why);
    }
}

#[test]
fn a_test_that_also_ran_here_counts_once_unless_the_report_disagrees() {
    let world = World::new();
    let tests = [("adds", "assert.ok(cart.add)"), ("doubles", "assert.ok(cart.double)")];
    world.cart(&tests, &[]).edit_cart("Swap", &[("a + b", "b + a")]);
    let cases = "<testcase classname='test' name='adds'/><testcase name='pays'/>\
        <testcase file='test/cart.test.js' name='doubles'><failure message='no'/></testcase>";
    world.write("ci.xml", format!("<testsuites>{cases}</testsuites>"));
    let review = world.tested(&["--junit", "ci.xml"], 1);
    assert_eq!(each(&review["tests"], "title"), ["adds", "doubles", "pays", "doubles"]);
    assert_ne!(review["tests"][1]["id"], review["tests"][3]["id"]);
}

#[test]
fn a_passed_report_does_not_hide_that_the_repos_tests_had_no_sandbox() {
    let world = World::new();
    world.cart(&[("adds", "assert.ok(cart)")], &[]).edit_cart("Swap", &[("a + b", "b + a")]);
    world.write("good.xml", JUNIT);
    let mut review =
        world.localdost(&["review", "cart", "--junit", "good.xml", "--format", "json"]);
    let review = Ran::of(review.env("PATH", ""), b"").exits(0).json();
    assert_eq!(review["conclusion"], "neutral");
    assert_has(text(&review["comment"]), "No sandbox works here");
}

#[test]
fn a_package_that_the_change_forgets_to_declare_fails_a_test_command_too() {
    let world = World::new();
    let block = (".localdost/review.yml", "tests:\n  command: node src/cart.js\n");
    world
        .cart(&[], &[block])
        .edit_cart("Pad", &[("export function add", "import 'pad';\nexport function add")]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "node src/cart.js"), ["failed", "passed", "regression"]);
}

#[test]
fn a_later_command_of_a_list_cannot_hide_a_failure() {
    let world = World::new();
    let block = "tests:\n  command: ['grep -q a.+.b src/cart.js # adds', 'false || true']\n";
    world.cart(&[], &[(".localdost/review.yml", block)]).edit_cart("Break", &[("a + b", "a - b")]);
    assert_eq!(each(&world.tested(&[], 1)["tests"], "outcome"), ["failed"]);
}
