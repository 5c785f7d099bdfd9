use std::collections::{BTreeMap, BTreeSet};

use localdost_domain::{DiffLine, FileDiff, Hunk, Side};
use proptest::prelude::*;

use super::*;
use crate::NewFixture;

const SOUND: &str = "\
title: Double the discount
mustFind:
  - what: It is taken off twice.
    at:
      - { path: total.js, lines: [2, 2] }
diff: |
  --- a/total.js
  +++ b/total.js
  @@ -1,4 +1,4 @@
   function total(price, off) {
  -  return price - off;
  +  return price - off * 2;
   }

head:
  total.js: |
    function total(price, off) {
      return price - off * 2;
    }

    export { total };
";

#[test]
fn the_shipped_fixtures_cover_every_lens_and_security_question() {
    let library = Library::shipped();
    assert_eq!(library.broken, []);
    let all = || library.fixtures.iter().map(|it| &it.facts);
    let dogfood = all().filter(|it| it.name.starts_with("dogfood/")).count();
    assert!(dogfood >= 5 && all().count() - dogfood >= 30);
    assert!(all().filter(|it| it.is_control()).count() >= 8);
    assert!(all().all(|it| it.labels.as_deref() == Some("model-labelled")));
    let covered: BTreeSet<&str> = all().flat_map(|it| &it.covers).map(String::as_str).collect();
    let lenses =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../review/lenses")).unwrap();
    let lenses =
        lenses.map(|it| it.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned());
    let others = "attacker_choice path_safety delete_in_flight caller_access changed_contract \
        temp_cleanup time_dependent_test open_status bait prompt-injection";
    for topic in lenses.chain(others.split(' ').map(str::to_owned)) {
        assert!(covered.contains(&*topic), "{topic}");
    }
}

#[test]
fn the_base_is_the_head_with_the_diff_undone() {
    let base = Fixture::parse("a/b", SOUND).unwrap().scope().base.unwrap().read("total.js");
    let old = "function total(price, off) {\n  return price - off;\n}\n\nexport { total };\n";
    assert_eq!(base.unwrap().unwrap(), old);
}

#[test]
fn a_slip_is_named_with_its_line() {
    for (from, to, problem) in [
        ("mustFind", "mustfind", "Line 2: unknown field `mustfind`"),
        ("[2, 2]", "[3, 4]", "Line 5: the diff changes nothing at total.js, lines 3 to 4"),
        ("[2, 2]", "[2, 1]", "Line 5: [2, 1] is no first and last line"),
        ("[2, 2]", "[2, two]", "Line 5: "),
        ("path: total.js", "path: totals.js", "Line 5: the diff changes nothing at totals.js"),
        ("    at:\n      - { path: total.js, lines: [2, 2] }", "    at: []", "Line 3: `at` names"),
        ("  +  return", "  *  return", "garbled at line 12"),
        ("      return price - off * 2;", "      return 0;", "Line 18: line 2 of total.js"),
        ("  total.js: |", "  other.js: |", "the diff changes total.js, which head lacks"),
        (SOUND, "", "Line 1: "),
    ] {
        let error = Fixture::parse("a/b", &SOUND.replace(from, to)).unwrap_err();
        assert!(error.contains(problem), "{problem:?} is not in {error:?}");
    }
}

#[test]
fn a_malformed_fixture_fails_the_gate() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bad.yml"), "title: [").unwrap();
    let mut library = library(&["docs-only"]);
    assert_eq!(library.add_folder("team", folder.path()), Ok(1));
    let result = eval(&oracle(), &library, 1);
    assert_eq!(metric(&result, "coverageComplete"), ("1 of 2", Some(false)));
    assert!(result.summary.shortfalls[1].contains("bad.yml is malformed. Line "));
}

fn new_file(path: &str, lines: &[String]) -> NewFixture {
    let line =
        |(text, at): (&String, u32)| DiffLine { old: None, new: Some(at), text: text.clone() };
    let hunk = Hunk {
        old_start: 0,
        new_start: 1,
        heading: String::new(),
        lines: lines.iter().zip(1..).map(line).collect(),
    };
    NewFixture {
        named_by: Vec::new(),
        title: lines[0].clone(),
        description: String::new(),
        source: String::new(),
        must_find: false,
        what: lines.join("\n"),
        at: vec![Place { path: path.to_owned(), side: Side::New, lines: [1, 1] }],
        diffs: vec![FileDiff { path: path.to_owned(), hunks: vec![hunk] }],
        head: BTreeMap::from([(path.to_owned(), lines.join("\n") + "\n")]),
    }
}

#[test]
fn a_new_fixture_holds_no_secret() {
    let secret = format!("ghp_{}", "a1B2c3".repeat(6));
    let fixture = new_file("a.js", &[format!("const key = \"{secret}\";")]).write("own/a").unwrap();
    assert!(
        !fixture.text.contains(&secret) && fixture.text.contains("[masked]"),
        "{}",
        fixture.text
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(128))]

    #[test]
    fn a_new_fixture_reads_back_as_it_was_written(
        path in "[a-zé \"#:]{0,5}x\\.js",
        lines in prop::collection::vec("[ \t]{0,3}[-+@#:|>'\"{&*a-cé\u{1b}\u{2028} ]{0,8}", 1..6),
    ) {
        let new = new_file(&path, &lines);
        let fixture = new.write("own/a").unwrap();
        prop_assert_eq!(&fixture.diffs(), &new.diffs);
        prop_assert_eq!(fixture.scope().head.unwrap().read(&path).unwrap(), new.head.get(&path).cloned());
    }

    #[test]
    fn a_damaged_fixture_is_read_or_named_with_a_line(at in 0..SOUND.len(), cut in 0..6usize, put in "[-+@ \n0-9:]{0,3}") {
        let text = format!("{}{put}{}", &SOUND[..at], &SOUND[(at + cut).min(SOUND.len())..]);
        if let Err(problem) = Fixture::parse("a/b", &text) {
            prop_assert!(problem.starts_with("Line "), "{}", problem);
        }
    }
}
