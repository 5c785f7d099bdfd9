use super::*;

const SHOP: [(&str, &str); 4] = [
    ("a.ts", "import './b'; export function a() {}"),
    ("b.ts", "export function b() {}"),
    ("copy.ts", "export function b() {}"),
    ("notes.md", "# Notes"),
];

fn take(counter: &AtomicUsize) -> usize {
    counter.swap(0, Ordering::Relaxed)
}

#[test]
fn a_second_build_is_one_cache_read() {
    let (files, cache) = (Files::new(&SHOP), Memory::default());
    assert_eq!(CodeMap::build(&files, &cache).unwrap().stats(), MapStats { files: 3, parsed: 2 });
    assert_eq!([&files.accesses, &cache.gets, &cache.puts].map(take), [3, 2, 1]);

    let map = CodeMap::build(&files, &cache).unwrap();
    assert_eq!([&files.accesses, &cache.gets, &cache.puts].map(take), [0, 1, 0]);
    assert_eq!(map.stats(), MapStats { files: 3, parsed: 0 });
    assert_eq!(map.importers("b.ts"), ["a.ts"]);
    assert_eq!(map.facts("a.ts"), Some(parse("a.ts", SHOP[0].1)));
    assert_eq!(take(&files.accesses), 0);
}

#[test]
fn a_new_snapshot_parses_only_new_blobs() {
    let cache = Memory::default();
    let found = facts_of(&Files::new(&SHOP), &cache, &["a.ts", "notes.md", "absent.ts", "b.ts"]);
    assert_eq!(found.iter().map(Option::is_some).collect::<Vec<_>>(), [true, false, false, true]);
    let files = Files::new(&[SHOP[0], ("b.ts", "changed()"), ("moved.ts", SHOP[1].1)]);
    assert_eq!(CodeMap::build(&files, &cache).unwrap().stats().parsed, 1);
}

#[test]
fn what_depends_on_a_path_is_not_cached_with_the_blob() {
    let (page, test) = ("export default function Cart() {}", "def test_a(): pass");
    let files = Files::new(&[
        ("pages/a.tsx", page),
        ("ui/a.tsx", page),
        ("test_a.py", test),
        ("a.py", test),
    ]);
    let cache = Memory::default();
    let count = |path| {
        let facts = facts_of(&files, &cache, &[path]).remove(0).unwrap();
        facts.routes.len() + facts.tests.len()
    };
    assert_eq!(["pages/a.tsx", "ui/a.tsx", "a.py", "test_a.py"].map(count), [1, 0, 0, 1]);
}

#[test]
fn a_damaged_entry_is_a_miss() {
    let (files, cache) = (Files::new(&SHOP), Memory::default());
    CodeMap::build(&files, &cache).unwrap();
    let damages: [fn(&mut Vec<u8>); 2] = [|bytes| bytes[3] ^= 1, Vec::clear];
    for damage in damages {
        cache.entries.lock().unwrap().values_mut().for_each(damage);
        let map = CodeMap::build(&files, &cache).unwrap();
        assert_eq!((map.stats().parsed, map.importers("b.ts")), (2, vec!["a.ts"]));
    }
}

#[test]
fn a_failed_read_is_an_error_and_is_not_cached() {
    let (files, cache) = (Files::new(&[("a.ts", UNREADABLE)]), Memory::default());
    assert_eq!(CodeMap::build(&files, &cache).err().unwrap().message, "a.ts is lost.");
    assert_eq!(facts_of(&files, &cache, &["a.ts"]), [None]);
    assert_eq!(take(&cache.puts), 0);
}

#[test]
fn generated_minified_and_huge_files_are_skipped() {
    let (minified, huge) = ("a();".repeat(2_000), "a();\n".repeat(220_000));
    let files =
        Files::new(&[("dist/a.js", "a()"), ("b.js", &minified), ("c.js", &huge), ("d.js", "a()")]);
    let map = files.map();
    assert_eq!(map.stats(), MapStats { files: 1, parsed: 1 });
    assert_eq!(map.skipped(), ["b.js", "c.js"]);
    assert_eq!(facts_of(&files, &NoCache, &["dist/a.js"]), [None]);
}

#[test]
fn a_blob_that_the_clone_lacks_is_skipped_and_not_cached() {
    let (files, cache) = (Files::new(&[("a.ts", NOT_FETCHED)]), Memory::default());
    assert_eq!(facts_of(&files, &cache, &["a.ts"]), [None]);
    assert_eq!(take(&cache.puts), 0);
    assert_eq!(CodeMap::build(&files, &cache).unwrap().skipped(), ["a.ts"]);
    assert!(cache.entries.lock().unwrap().is_empty());
}

#[test]
fn a_parse_that_ran_out_of_time_keeps_its_imports_and_is_not_cached() {
    let (files, cache) = (Files::new(&SHOP), Memory::default());
    let hurried = CodeMap::build_within(&files, &cache, std::time::Duration::ZERO).unwrap();
    assert_eq!(hurried.skipped(), ["a.ts", "b.ts", "copy.ts"]);
    assert_eq!(hurried.importers("b.ts"), ["a.ts"]);
    assert_eq!(CodeMap::build(&files, &cache).unwrap().stats(), MapStats { files: 3, parsed: 2 });
}

#[test]
fn a_map_without_one_of_its_manifests_is_not_cached() {
    let (files, cache) = (Files::new(&[("package.json", NOT_FETCHED)]), Memory::default());
    CodeMap::build(&files, &cache).unwrap();
    assert!(cache.entries.lock().unwrap().is_empty());
}

#[test]
fn imports_lead_through_a_skipped_file() {
    let data = "x".repeat(40_000);
    for (skipped, code, imported, its_code) in [
        ("mid.js", "let a=1;export{fee}from\"./fee.js\";const logo='DATA'", "fee.js", ""),
        ("mid.cjs", "var b='DATA',f=require('./fee')", "fee.js", ""),
        ("mid.py", "from fee import (\n    fee,\n)\nLOGO = 'DATA'", "fee.py", ""),
        ("src/lib.rs", "pub mod fee;\nconst LOGO: &str = \"DATA\";", "src/fee.rs", ""),
        (
            "A.java",
            "import b.B;\nclass A { String s = \"DATA\"; }",
            "b/B.java",
            "package b; class B {}",
        ),
        (
            "a.go",
            "package a\nimport (\n\"shop/b\"\n)\nvar s = b.B(\"DATA\")",
            "b/b.go",
            "package b\nfunc B() {}",
        ),
    ] {
        let code = code.replace("DATA", &data);
        let files =
            Files::new(&[(skipped, &code), (imported, its_code), ("go.mod", "module shop")]);
        let map = files.map();
        assert_eq!((map.skipped(), map.importers(imported)), (vec![skipped], vec![skipped]));
        assert_eq!(map.facts(skipped), None);
    }
}
