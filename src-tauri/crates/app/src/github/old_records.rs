//! What a released version remembered of GitHub, read with today's types.

use localdost_store::Record;
use serde_json::{Value, json};

use super::{poll::Watch, sticky::Sticky};
use crate::old_data::OldData;

fn assert_comes_back<T: Record>(old: &OldData) {
    let query =
        format!("SELECT json_array(key, json(body)) FROM github WHERE kind = '{}'", T::KIND);
    for row in old.stored(&query) {
        let (key, then): (String, Value) = serde_json::from_str(&row).unwrap();
        let now = json!(old.app.store.view(|ledger| ledger.record::<T>(&key)).unwrap());
        for (field, value) in then.as_object().unwrap() {
            assert_eq!(&now[field], value, "{field} of {key}");
        }
    }
}

#[test]
fn comments_with_their_ticks_and_polls_with_their_cursors_come_back() {
    let old = OldData::open();
    assert_comes_back::<Sticky>(&old);
    assert_comes_back::<Watch>(&old);
}
