use std::fs;

use localdost_domain::Cache;
use tempfile::TempDir;

use crate::DiskCache;

#[test]
fn answers_each_key_in_order_after_a_restart() {
    let folder = TempDir::new().unwrap();
    let entries = vec![(vec![1], vec![0]), (vec![2], vec![]), (vec![1], vec![9])];
    DiskCache::open(folder.path()).put(entries);
    let found = DiskCache::open(folder.path()).get(&[vec![2], vec![3], vec![1]]);
    assert_eq!(found, [Some(vec![]), None, Some(vec![9])]);
}

#[test]
fn a_deleted_or_damaged_file_is_made_again() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("cache.db");
    let damage: [&dyn Fn(); 3] = [
        &|| fs::remove_file(&path).unwrap(),
        &|| fs::write(&path, "noise".repeat(999)).unwrap(),
        &|| fs::write(&path, &fs::read(&path).unwrap()[..5000]).unwrap(),
    ];
    for damage in damage {
        // Large enough to move from the log into the file.
        DiskCache::open(folder.path()).put(vec![(vec![1], vec![7; 2_000_000])]);
        damage();
        let cache = DiskCache::open(folder.path());
        assert_eq!(cache.get(&[vec![1]]), [None]);
        cache.put(vec![(vec![2], vec![8])]);
        assert_eq!(cache.get(&[vec![2]]), [Some(vec![8])]);
    }
}

#[test]
fn a_cache_that_cannot_be_written_only_misses() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cache = DiskCache::open(file.path());
    cache.put(vec![(vec![1], vec![2])]);
    assert_eq!(cache.get(&[vec![1]]), [None]);
}

#[test]
fn the_oldest_entries_go_when_it_is_full() {
    let folder = TempDir::new().unwrap();
    let cache = DiskCache::with_limit(folder.path(), 500_000);
    for key in 0..100 {
        cache.put(vec![(vec![key], vec![key; 20_000])]);
    }
    let kept = cache.get(&Vec::from_iter((0..100).map(|key| vec![key])));
    assert!(kept[..70].iter().all(Option::is_none) && kept[85..].iter().all(Option::is_some));
    assert!(folder.path().join("cache.db").metadata().unwrap().len() < 600_000);
}
