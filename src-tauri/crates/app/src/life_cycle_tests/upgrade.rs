//! Work that was stored when a mark had only its finding's id.

use localdost_domain::{
    Anchor,
    DraftState::{Rejected, Waiting},
};

use super::*;

/// Takes the marks and drafts back to what the migration makes of old ones, and opens the app again.
fn as_if_upgraded(shop: &mut Shop, run: &Run, old_id: &str) {
    let bare = Anchor { id: old_id.to_owned(), ..Anchor::default() };
    let drafts = shop.defects();
    let strip = |ledger: &localdost_store::Ledger<'_>| {
        for mut mark in ledger.marks(&run.pr())? {
            (mark.finding_id, mark.anchor) = (old_id.to_owned(), bare.clone());
            ledger.update_mark(&mark)?;
        }
        for mut draft in drafts {
            (draft.anchor, draft.lapse) = (draft.anchor.map(|_| bare.clone()), None);
            ledger.put_draft(&draft)?;
        }
        ledger.set_setting("upgradeIsPending", &true)
    };
    shop.app.store.change(strip).unwrap();
    shop.app = App::open_at(&shop.folder.path().join("data")).unwrap();
}

#[test]
fn an_old_result_meets_its_check_under_its_new_id_also_when_its_run_was_deleted() {
    for is_run_deleted in [false, true] {
        let mut shop = Shop::new();
        let mut run = shop.push("topic", &[(ORDERS, &search("searchOrders", Some(2)))]);
        shop.mark(&run, card_id(&run, ORDERS), Verdict::Fail, Some("From before."));
        let old_id = steady_id("check", &[&run.review.checks[0].steps.concat(), ""]);
        run.review.checks[0].id.clone_from(&old_id);
        shop.app.store.change(|ledger| ledger.revise_run(&run)).unwrap();
        if is_run_deleted {
            shop.app.delete_run(RunRef { run_id: run.run_id.clone() }).unwrap();
        }
        as_if_upgraded(&mut shop, &run, &old_id);

        let next = shop.push("topic", &[("README.md", "Shop")]);
        assert!(next.report.headline.result.contains("1 bug found by a tester."));
        shop.mark(&next, card_id(&next, ORDERS), Verdict::Fail, None);
        assert_eq!(shop.defects().iter().map(actual).collect::<Vec<_>>(), ["From before."]);
    }
}

#[test]
fn a_rejected_bug_that_was_fixed_before_the_upgrade_is_closed() {
    let mut shop = Shop::new();
    let run = shop.break_total("topic", "price - discount * 2");
    shop.decide(&shop.defects()[0], Decide::Reject);
    shop.fix_total("topic");
    as_if_upgraded(&mut shop, &run, "");
    shop.break_total("topic", "price");
    assert_eq!(shop.states(), [Rejected, Waiting]);
}
