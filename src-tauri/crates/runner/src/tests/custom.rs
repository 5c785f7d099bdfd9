use std::{collections::BTreeMap, fs, os::unix::fs::PermissionsExt};

use localdost_domain::TestSetup;

use super::{
    Files, World, checkout,
    outcomes::{outcomes, prepared},
};
use crate::{Machine, Pick, Result, Results, Sides, Stop, detect};

const PASSED: &str = r#"<testsuite><testcase file="cart.spec.js" name="adds"/></testsuite>"#;

fn setup(command: &str, junit: &[&str]) -> TestSetup {
    let junit = junit.iter().map(|it| it.to_string()).collect();
    TestSetup { command: Some(command.into()), junit, ..TestSetup::default() }
}

fn run_in(world: &World, setup: &TestSetup) -> Result<Results> {
    let files = Files::of(&[
        ("e2e/cart.spec.js", ""),
        ("src/cart.js", ""),
        ("pom.xml", "<project/>"),
        ("out/old.xml", &PASSED.replace("adds", "stale")),
        ("passed.txt", PASSED),
    ]);
    let lab = world.lab();
    let (suite, workspace) = prepared(&lab, &files, setup);
    suite.run(&workspace, Pick::All, true)
}

fn run(command: &str, junit: &[&str]) -> Result<Results> {
    run_in(&World::new(), &setup(command, junit))
}

#[test]
fn reads_the_reports_of_this_run_and_names_a_broken_one() {
    let command = "test -e pom.xml && cp passed.txt out/a.xml && echo '<testsuite>' >out/b.xml && \
        printf 'SF:%s/src/cart.js\\nDA:1,2\\nend_of_record\\n' \"$PWD\" >lcov.info";
    let setup = TestSetup { coverage: vec!["./lcov.info".into()], ..setup(command, &["**/*.xml"]) };
    let results = run_in(&World::new(), &setup).unwrap();
    assert_eq!(outcomes(&results.cases), ["e2e/cart.spec.js > adds: Passed"]);
    assert_eq!(
        results.cut_short.unwrap(),
        "out/b.xml could not be read. Line 2: the file ends inside <testsuite>, so it was cut short."
    );
    assert_eq!(results.coverage["src/cart.js"], BTreeMap::from([(1, 2)]));
}

#[test]
fn falls_back_to_tap_and_then_to_the_status() {
    let tap = run("printf '1..2\\nok 1 a\\nnot ok 2 b\\n'; exit 1", &[]).unwrap();
    assert_eq!(outcomes(&tap.cases), ["a: Passed", "b: Failed, Assertion"]);
    assert_eq!(outcomes(&run("false", &[]).unwrap().cases), ["false: Failed, Command"]);
    let counted = run("echo 2 failed; false", &[]).unwrap();
    assert_eq!(outcomes(&counted.cases), ["echo 2 failed; false: Failed, Error"]);
    let silent = run("true", &["out/*.xml"]).unwrap();
    assert_eq!(outcomes(&silent.cases), ["true: Passed"]);
    assert_eq!(silent.cut_short.unwrap(), "The test command wrote no report at out/*.xml.");
}

#[test]
fn a_failing_status_is_no_pass_and_a_missing_program_no_failure() {
    let cases = run("cp passed.txt r.xml; exit 2", &["r.xml"]).unwrap().cases;
    assert_eq!(outcomes(&cases)[1..], ["cp passed.txt r.xml; exit 2: Failed, Command"]);
    for (command, cause) in [("no-such-runner", "not found"), ("./pom.xml", "status 126")] {
        assert!(matches!(run(command, &[]), Err(Stop::NotRun(it)) if it.contains(cause)));
    }
    assert!(matches!(run("true", &["["]), Err(Stop::NotRun(it)) if it.contains("is no glob")));
}

#[test]
fn shows_the_programs_that_the_block_starts_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["shop-tests", "deploy"] {
        fs::write(folder.path().join(name), "#!/bin/sh\n! command -v \"$1\"\n").unwrap();
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:/usr/bin:/bin", folder.path().display());
    let world = World { machine: Machine::new([("PATH".into(), path)].into()), ..World::new() };
    let command = "cd e2e && A=1 timeout 60 shop-tests deploy";
    let cases = run_in(&world, &setup(command, &[])).unwrap().cases;
    assert_eq!(outcomes(&cases), [format!("{command}: Passed")]);
}

#[test]
fn a_failed_install_is_only_a_note() {
    let files = Files::of(&[("Cargo.toml", "[package"), ("tests/a.rs", "")]);
    let world = World::new();
    let lab = world.lab();
    let suite = detect(&files, &setup("true", &[])).remove(0);
    let sides = Sides { own: &files, base: &files, date: None };
    let notes = suite.prepare(&mut checkout(&lab, &files), &sides).unwrap();
    assert!(notes[0].contains("without the dependencies of cargo test"), "{notes:?}");
}
