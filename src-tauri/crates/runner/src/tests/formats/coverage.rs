use std::collections::BTreeMap;

use proptest::prelude::*;

use super::{damaged, fixture};
use crate::{
    Coverage,
    formats::{
        RepoFiles,
        coverage::{in_repo, in_repo_near, parse},
    },
};

/// Each entry has one line, numbered by the entry's place.
fn report<S: ToString>(paths: impl IntoIterator<Item = S>) -> Coverage {
    (0..).zip(paths).map(|(at, path)| (path.to_string(), BTreeMap::from([(at, 1)]))).collect()
}

fn for_path(report: &Coverage, path: &str, files: &[&str]) -> Option<BTreeMap<u32, u64>> {
    in_repo(report, &[files, &[path]].concat()).remove(path)
}

#[test]
fn reads_jacoco_and_clover() {
    let lines = |xml: &str, path: &str| {
        Vec::from_iter(for_path(&parse(xml.as_bytes()).unwrap(), path, &[]).unwrap())
    };
    let jacoco = r#"<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
        <report name="shop"><group name="api"><package name="com/shop">
        <class name="com/shop/Cart"><method name="total" line="9"/></class>
        <sourcefile name="Cart.kt"><line nr="4" mi="1" ci="3"/><line nr="5" mi="2" ci="0"/></sourcefile>
        </package></group></report>"#;
    assert_eq!(lines(jacoco, "api/src/main/kotlin/com/shop/Cart.kt"), [(4, 1), (5, 0)]);
    for file in [r#"name="/ci/src/Cart.php""#, r#"name="Cart.php" path="/ci/src/Cart.php""#] {
        let clover = format!(
            r#"<coverage><project><package name="Shop"><file {file}><line num="4" type="stmt" count="2"/>
            <line num="4" type="cond" truecount="0" falsecount="2"/><line num="5" type="stmt" count="0"/>
            </file></package></project></coverage>"#
        );
        assert_eq!(lines(&clover, "src/Cart.php"), [(4, 2), (5, 0)]);
    }
}

#[test]
fn a_report_within_a_package_names_that_package_s_files() {
    let files = RepoFiles::new([
        "src/index.js",
        "apps/cart/src/index.js",
        "apps/tax/src/index.js",
        "apps/cart/src/main/java/shop/Fee.java",
        "apps/tax/src/main/java/shop/Fee.java",
    ]);
    for (place, entry, file) in [
        ("apps/cart/coverage/lcov.info", "src/index.js", "apps/cart/src/index.js"),
        ("apps/tax/lcov.info", r".\src\index.js", "apps/tax/src/index.js"),
        ("coverage/lcov.info", "src/index.js", "src/index.js"),
        ("apps/cart/coverage/lcov.info", "apps/tax/src/index.js", "apps/tax/src/index.js"),
        ("apps/cart/coverage/lcov.info", "apps/cart/src/index.js", "apps/cart/src/index.js"),
        ("apps/tax/target/jacoco.xml", "shop/Fee.java", "apps/tax/src/main/java/shop/Fee.java"),
    ] {
        let found = in_repo_near(&report([entry]), &files, place);
        assert_eq!(Vec::from_iter(found.into_keys()), [file], "{entry} in {place}");
        assert_eq!(files.find(&entry.replace('\\', "/").replace("./", ""), place), Some(file));
    }
    assert_eq!(files.find("shop/Fee.java", "junit.xml"), None);
}

#[test]
fn reads_what_real_tools_write() {
    let files = ["web/cart.js", "api/cart.go", "shop/cart.py", "tools/tax.py"];
    let hits = |name, path| {
        Vec::from_iter(in_repo(&parse(&fixture(name)).unwrap(), &[path])[path].clone())
    };
    assert_eq!(hits("jest.lcov", "web/cart.js"), [(1, 1), (2, 2), (3, 0), (5, 2)]);
    assert_eq!(hits("jest.cobertura", "cart.js"), hits("jest.lcov", "cart.js"));
    assert_eq!(hits("go.cover", "cart.go"), [(3, 1), (4, 1), (5, 0), (6, 0), (7, 1)]);
    let two_roots = parse(&fixture("pytest.cobertura")).unwrap();
    assert_eq!(Vec::from_iter(in_repo(&two_roots, &files).into_keys()), files[2..]);
    assert_eq!(for_path(&two_roots, "shop/cart.py", &["tools/cart.py"]), None);
}

#[test]
fn adds_up_repeated_records() {
    let lcov = parse("SF:a\nDA:1,2\nend_of_record\n".repeat(2).as_bytes()).unwrap();
    let go = parse("mode: count\ra:1.1,1.9 1 2\r".repeat(2).as_bytes()).unwrap();
    assert_eq!([lcov["a"][&1], go["a"][&1]], [4, 4]);
}

#[test]
fn says_what_is_wrong_and_where() {
    for (text, problem) in [
        ("{}", "The file is not LCOV"),
        ("SF:a\nDA:x,1", "Line 2: \"DA:x,1\" is not written as"),
        ("SF:a\nDA:1,1", "Line 1: \"SF:a\" has no end_of_record"),
        ("mode: set\na:1.1,4000000000.1 1 1", "over 20 million lines"),
        ("<coverage><project><file name='a'><line num='1'/>", "Line 1: a <line> needs a num"),
        ("<report><sourcefile name='A.java'>", "cut short"),
        ("<html/>", "the root is <html>"),
    ] {
        let error = parse(text.as_bytes()).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn finds_a_file_or_nothing_but_never_another() {
    // The report's paths, the repo's files, and the entry that the first file gets.
    for (paths, files, entry) in [
        (r"C:\ci\src\a.js", "src/a.js", Some(0)),
        ("file:///ci/x/../src/a.js", "src/a.js", Some(0)),
        ("example.com/m/cart/a.go", "api/cart/a.go", Some(0)),
        ("src/a.js", "src/a.js web/src/a.js", Some(0)),
        ("src/a.js", "web/src/a.js src/a.js", None),
        ("src/a.js", "web/src/a.js api/src/a.js", None),
        ("src/a.js src/b.js", "web/src/a.js api/src/a.js web/src/b.js", Some(0)),
        ("src/a.js src/b.js src/c.js", "web/src/a.js api/src/a.js web/src/b.js api/src/c.js", None),
        ("/ci/a/u.py", "u.py a/u.py", None),
        ("/app/u.py /app/main.py", "u.py app/u.py main.py", Some(0)),
        ("/ci/node_modules/x/src/a.js /ci/src/a.js", "src/a.js", Some(1)),
        ("/ci/gone/a.js /ci/b.js", "a.js b.js", None),
        ("/ci/dist/a.js", "a.js", None),
        ("/usr/lib/json/a.py", "src/a.py", None),
        ("/ci/apps/one/src/a.js", "apps/two/src/a.js", None),
        ("/ci/src/data.js", "src/a.js", None),
        ("a/b/X.java", "src/a.b/X.java", None),
    ] {
        let (report, files) = (report(paths.split(' ')), Vec::from_iter(files.split(' ')));
        let found = for_path(&report, files[0], &files).and_then(|it| it.keys().next().copied());
        assert_eq!(found, entry, "{paths} in {files:?}");
    }
}

#[test]
fn an_entry_that_could_come_from_either_of_two_folders_belongs_to_neither() {
    let files = ["a/a/x.js", "a/x.js"];
    let report = report(["/ci/shop/a/x.js"]);
    assert_eq!(files.map(|it| for_path(&report, it, &files)), [None, None]);
}

proptest! {
    #[test]
    fn a_file_gets_its_own_hits_from_any_root_and_one_left_out_gets_none(
        files in prop::collection::btree_map("([abc]/){0,3}[xy]\\.js", any::<bool>(), 1..12),
        root in "|/ci/shop/|D:/code/|example.com/shop/",
    ) {
        let all: Vec<&str> = files.keys().map(String::as_str).collect();
        let listed: Vec<&str> = all.iter().copied().filter(|it| files[*it]).collect();
        let report = report(listed.iter().map(|it| format!("{root}{it}")));
        for path in &all {
            let found = for_path(&report, path, &all);
            let has_rival = all.iter().any(|it| it.ends_with(&format!("/{path}")));
            if found.is_some() || !has_rival {
                prop_assert_eq!(found.as_ref(), report.get(&format!("{root}{path}")));
            }
        }
    }

    #[test]
    fn damage_gives_a_sentence_or_files(bytes in damaged(&["go.cover", "jest.lcov", "pytest.cobertura"])) {
        match parse(&bytes) {
            Ok(coverage) => prop_assert!(in_repo(&coverage, &["cart.js"]).len() <= coverage.len()),
            Err(problem) => prop_assert!(problem.ends_with('.')),
        }
    }
}
