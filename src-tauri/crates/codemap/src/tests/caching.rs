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
