use localdost_domain::ErrorKind;

use super::*;

#[test]
fn a_run_and_its_diffs_come_back_after_a_restart() {
    let (folder, store) = store();
    let diffs = [diff("a.js", "one"), diff("b'; --.js", "two\0")];
    store.save(&any_run("abc"), &diffs).unwrap();
    drop(store);

    let store = Store::open(folder.path()).unwrap();
    assert_eq!(store.run("abc"), Ok(Some(any_run("abc"))));
    assert_eq!(store.runs(0, 9), Ok(vec![any_run("abc").summary()]));
    let asked = ["b'; --.js", "unknown", "a.js"].map(str::to_owned);
    assert_eq!(store.diffs("abc", &asked).unwrap(), [diffs[1].clone(), diffs[0].clone()]);
}

#[test]
fn the_start_of_an_id_will_do_when_it_is_unique() {
    let (_folder, store) = store();
    for id in ["ab", "abc1", "abd2"] {
        store.save(&any_run(id), &[]).unwrap();
    }
    assert_eq!(store.summary("abc").unwrap().run_id, "abc1");
    assert_eq!(store.summary("ab").unwrap().run_id, "ab");
    for (id, cause) in [("a", "More than one"), ("", "No run"), ("ab%", "No run"), ("z", "No run")]
    {
        let error = store.run(id).unwrap_err();
        assert!(error.kind == ErrorKind::NotFound && error.message.contains(cause), "{error}");
    }
}

#[test]
fn runs_are_listed_newest_first_a_page_at_a_time() {
    let (_folder, store) = store();
    for (id, time) in [("c", "00.5"), ("a", "00"), ("d", "01"), ("b", "00")] {
        store.save(&run(id, &format!("2025-01-06T09:00:{time}Z")), &[]).unwrap();
    }
    let page =
        |offset| Vec::from_iter(store.runs(offset, 3).unwrap().into_iter().map(|it| it.run_id));
    assert_eq!(page(0), ["d", "c", "b"]);
    assert_eq!(page(3), ["a"]);
    assert_eq!(store.run_count(), Ok(4));
}

#[test]
fn deleting_a_run_takes_its_diffs_too() {
    let (_folder, store) = store();
    store.save(&any_run("abc"), &[diff("a.js", "one")]).unwrap();
    store.delete_run("ab").unwrap();
    assert_eq!(store.delete_run("ab").unwrap_err().kind, ErrorKind::NotFound);
    store.save(&any_run("next"), &[]).unwrap();
    assert_eq!(store.diffs("next", &["a.js".to_owned()]), Ok(Vec::new()));
}

#[test]
fn a_save_replaces_a_run_wholly_or_not_at_all() {
    let (_folder, store) = store();
    let stored = || store.diffs("abc", &["a.js".to_owned()]).unwrap();
    store.save(&any_run("abc"), &[diff("a.js", "one")]).unwrap();
    store.save(&any_run("abc"), &[diff("a.js", "two"), diff("a.js", "twice")]).unwrap_err();
    assert_eq!(stored(), [diff("a.js", "one")]);
    store.save(&any_run("abc"), &[diff("a.js", "two")]).unwrap();
    assert_eq!((stored(), store.run_count()), (vec![diff("a.js", "two")], Ok(1)));
}

#[test]
fn a_search_takes_any_case_and_no_wildcards() {
    let (_folder, store) = store();
    let mut run = any_run("abc");
    run.review.subject.title = "Über the [cart]".to_owned();
    store.save(&run, &[]).unwrap();
    let found = ["über", "CART Über", "[cart]", "ü*r", "uber"].map(|search| {
        let query = crate::RunQuery { limit: 9, search: Some(search.into()), ..Default::default() };
        store.view(|ledger| ledger.runs(&query)).unwrap().1
    });
    assert_eq!(found, [1, 1, 1, 0, 0]);
}
