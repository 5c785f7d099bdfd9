use super::*;
use crate::Pick;

const SUM: &str = "exports.sum = (a, b) => {
  if (a < 0) {
    return 0;
  }
  return a + b;
};
";
const SUM_TESTS: &str = "describe('sums', () => {
  it('adds (small) numbers', () => { same(sum(1, 2), 3); });
  it('is wrong', () => { same(sum(2, 2), 5); });
  SKIP('comes later', () => {});
});
describe('with a hook', () => {
  BEFORE(() => { throw new Error('no database'); });
  it('needs it', () => {});
});
";

struct Dialect {
    script: &'static str,
    packages: &'static str,
    /// Defines `same(actual, expected)` and `sum`.
    preamble: &'static str,
    skip: &'static str,
    before: &'static str,
}

const WITH_ASSERT: Dialect = Dialect {
    script: "mocha",
    packages: "",
    preamble: "const same = require('assert').strictEqual, { sum } = require('../src/sum.js');",
    skip: "it.skip",
    before: "before",
};
const WITH_EXPECT: Dialect = Dialect {
    preamble: "const same = (a, b) => expect(a).toBe(b), { sum } = require('../src/sum.js');",
    skip: "xit",
    before: "beforeAll",
    ..WITH_ASSERT
};

fn check(dialect: Dialect) {
    let Dialect { script, packages, preamble, skip, before } = dialect;
    let manifest = format!(
        r#"{{ "scripts": {{ "test": "{script}" }}, "devDependencies": {{ {packages} }} }}"#
    );
    let tests =
        format!("{preamble}\n{}", SUM_TESTS.replace("SKIP", skip).replace("BEFORE", before));
    let broken = format!("{preamble}\nnothing.here();\ndescribe('lost', () => {{}});");
    let files = Files::of(&[
        ("package.json", &manifest),
        (".npmrc", "legacy-peer-deps=true"),
        ("src/sum.js", SUM),
        ("test/broken.spec.js", &broken),
        ("test/sum.spec.js", &tests),
    ]);
    let world = World::new();
    let lab = world.lasting_lab("node");
    let (suite, workspace, _) = prepared(&lab, &files);
    assert_eq!(suite.test_files(), ["test/broken.spec.js", "test/sum.spec.js"]);

    let all = suite.run(&workspace, Pick::All, true).unwrap();
    let expected = [
        "test/broken.spec.js > : Load",
        "test/sum.spec.js > sums > adds (small) numbers: Passed",
        "test/sum.spec.js > sums > comes later: Skipped",
        "test/sum.spec.js > sums > is wrong: Assertion",
        "test/sum.spec.js > with a hook > needs it: Setup",
    ];
    assert_eq!((outcomes(&all), &all.cut_short), (expected.map(str::to_owned).to_vec(), &None));
    let wrong = failure(&all, "is wrong");
    assert_eq!((wrong.expected.as_deref(), wrong.actual.as_deref()), (Some("5"), Some("4")));
    assert!(failure(&all, "").message.contains("nothing is not defined"));
    assert!(failure(&all, "needs it").message.contains("no database"));
    let hits = &all.coverage["src/sum.js"];
    assert_eq!((hits[&3], hits[&5]), (0, 2));

    workspace.write("src/sum.js", SUM.replace("a + b", "a - b").as_bytes()).unwrap();
    let picked = [case(&all, "adds (small) numbers").id.clone()];
    let again = suite.run(&workspace, Pick::Tests(&picked), false).unwrap();
    assert_eq!(failure(&again, &picked[0].title).actual.as_deref(), Some("-1"));
    assert!(
        again.cases.iter().all(|it| it.id.file == picked[0].file && it.status != Status::Skipped)
    );
    let gone = suite.run(&workspace, Pick::Files(&["test/gone.spec.js".to_owned()]), false);
    assert_eq!(gone, Ok(Results::default()));
}

#[test]
fn node_test() {
    let preamble = "const { describe, it, before } = require('node:test');
        const same = require('assert').strictEqual, { sum } = require('../src/sum.js');";
    check(Dialect { script: "node --test", preamble, ..WITH_ASSERT });
}

#[test]
fn mocha() {
    check(Dialect {
        script: "c8 mocha --bail --parallel",
        packages: r#""mocha": "11.7.5""#,
        ..WITH_ASSERT
    });
}

#[test]
fn old_mocha() {
    check(Dialect { script: "nyc mocha -R dot", packages: r#""mocha": "5.2.0""#, ..WITH_ASSERT });
}

#[test]
fn jasmine() {
    check(Dialect {
        script: "jasmine test/*.js",
        packages: r#""jasmine": "5.12.0""#,
        ..WITH_EXPECT
    });
}

#[test]
fn jest() {
    let script = r#"jest --coverageThreshold '{\"global\":{\"lines\":100}}'"#;
    check(Dialect { script, packages: r#""jest": "29.7.0""#, ..WITH_EXPECT });
}

#[test]
fn vitest() {
    check(Dialect {
        script: "vitest --globals",
        packages: r#""vitest": "3.2.4", "@vitest/coverage-v8": "3.2.4", "vite": "6.4.1""#,
        preamble: "import { sum } from '../src/sum.js'; const same = (a, b) => expect(a).toBe(b);",
        skip: "it.skip",
        ..WITH_EXPECT
    });
}

fn run_all(files: &[(&str, &str)]) -> crate::Result<Results> {
    let world = World::new();
    let lab = world.lab();
    let (suite, workspace, _) = prepared(&lab, &Files::of(files));
    suite.run(&workspace, Pick::All, false)
}

const NODE_TEST: (&str, &str) = ("package.json", r#"{ "scripts": { "test": "node --test" } }"#);

#[test]
fn a_node_that_is_too_old_is_noted() {
    let world = World::new();
    let lab = world.lab();
    let notes = |version| {
        prepared(&lab, &Files::of(&[NODE_TEST, (".nvmrc", version), ("a.test.js", "")])).2
    };
    assert!(notes("v99.1.0\n")[0].starts_with("The repo asks for Node.js 99, but"));
    assert!(notes("12").is_empty() && notes("lts/*").is_empty());
}

#[test]
fn a_jest_test_that_is_meant_to_fail_is_no_pass() {
    let manifest = r#"{ "scripts": { "test": "jest" }, "devDependencies": { "jest": "29.7.0" } }"#;
    let test = "test.failing('is wrong', () => expect(1).toBe(2));";
    let results = run_all(&[("package.json", manifest), ("a.test.js", test)]).unwrap();
    assert_eq!(case(&results, "is wrong").status, Status::Skipped);
}

#[test]
fn a_test_that_ends_its_process_is_no_pass() {
    let test = "require('node:test')('leaves', () => process.exit(0));";
    let results = run_all(&[NODE_TEST, ("a.test.js", test)]).unwrap();
    assert_eq!(outcomes(&results), ["a.test.js > : Error"]);
}

#[test]
fn a_test_that_runs_in_several_time_zones_keeps_its_worst_result() {
    let manifest = r#"{ "scripts": {
        "test": "npm run zone && cross-env TZ=Asia/Tokyo npm run zone", "zone": "node --test" } }"#;
    let test = "require('node:test')('is at noon', () =>
        require('assert').equal(new Date(432e5).getHours(), 12));";
    let results = run_all(&[("package.json", manifest), ("a.test.js", test)]).unwrap();
    assert_eq!(outcomes(&results), ["a.test.js > is at noon: Assertion"]);
    assert!(failure(&results, "is at noon").detail.starts_with("With TZ=Asia/Tokyo"));
}

#[test]
fn a_committed_bundle_is_built_again_after_each_edit() {
    let files = Files::of(&[
        (
            "package.json",
            r#"{ "main": "dist/sum.js", "scripts": { "test": "node --test",
            "build": "npm run lint && node --check src/sum.js && cp src/sum.js dist", "lint": "false" } }"#,
        ),
        ("src/sum.js", SUM),
        ("dist/sum.js", "exports.sum = () => 'stale';"),
        (
            "test/a.js",
            "require('node:test')('adds', () => require('assert').equal(require('..').sum(1, 2), 3));",
        ),
    ]);
    let world = World::new();
    let lab = world.lab();
    let (suite, workspace, _) = prepared(&lab, &files);
    let run = || outcomes(&suite.run(&workspace, Pick::All, false).unwrap());
    assert_eq!([run(), run()], [["test/a.js > adds: Passed"]; 2]);
    assert_eq!(world.log.lock().unwrap().matches("cp src/sum.js dist").count(), 1);
    workspace.write("src/sum.js", SUM.replace('+', "-").as_bytes()).unwrap();
    assert_eq!(run(), ["test/a.js > adds: Assertion"]);
    workspace.write("src/sum.js", b"(").unwrap();
    assert_eq!(run(), ["package.json > : Load"]);
}

#[test]
fn coverage_of_a_bundle_goes_to_its_source() {
    let map = r#"{ "version": 3, "sources": ["../src/sum.js"], "mappings": ";;AAAA;AACA;AACA;AACA;AACA;AACA" }"#;
    let files = Files::of(&[
        NODE_TEST,
        ("src/sum.js", SUM),
        ("dist/sum.js", &format!("// Built.\n\n{SUM}//# sourceMappingURL=sum.js.map")),
        ("dist/sum.js.map", map),
        ("dist/unmapped.js", SUM),
        ("a.test.js", "require('./dist/unmapped.js'); require('./dist/sum.js').sum(1, 2);"),
    ]);
    let world = World::new();
    let lab = world.lab();
    let (suite, workspace, _) = prepared(&lab, &files);
    let hits = [(1, 1), (2, 1), (3, 0), (5, 1)].into();
    let coverage = suite.run(&workspace, Pick::All, true).unwrap().coverage;
    assert_eq!(coverage, [("src/sum.js".to_owned(), hits)].into());
}

#[test]
fn any_other_script_is_read_as_tap_or_by_its_status() {
    let run = |code| {
        run_all(&[
            ("package.json", r#"{ "scripts": { "test": "node check.js" } }"#),
            ("check.js", code),
        ])
    };
    let tap =
        run(r"console.log('TAP version 13\nok 1 one\nnot ok 2 two\n1..2'); process.exitCode = 1")
            .unwrap();
    assert_eq!(
        [case(&tap, "one").status, case(&tap, "two").status],
        [Status::Passed, Status::Failed]
    );
    assert_eq!(outcomes(&run("").unwrap()), ["package.json > npm test: Passed"]);
    assert_eq!(outcomes(&run("throw 1").unwrap()), ["package.json > npm test: Command"]);
    let missing = run_all(&[("package.json", r#"{ "scripts": { "test": "no-such-runner" } }"#)]);
    assert!(matches!(missing, Err(crate::Stop::NotRun(why)) if why.contains("no-such-runner")));
}
