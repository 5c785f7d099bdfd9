//! The drafts of bugs that a test shows.

use localdost_domain::{
    DraftState::{Expired, Failed, Rejected, Sent, Waiting},
    Rule, Tracker,
};

use super::*;

#[test]
fn a_fix_closes_a_decided_defect_and_a_new_way_to_break_its_test_is_drafted() {
    for branch in ["main", "topic"] {
        for (decision, decided) in [(Decide::Approve, Sent), (Decide::Reject, Rejected)] {
            let shop = Shop::new();
            shop.break_total(branch, "price - discount * 2");
            shop.decide(&shop.defects()[0], decision);
            shop.fix_total(branch);
            let anew = shop.break_total(branch, "price");
            assert_eq!(shop.states(), [decided, Waiting], "{branch}");
            assert!(anew.report.comment.contains("Its bug report waits in the Inbox."));
        }
    }
}

#[test]
fn the_default_branch_needs_no_run_of_the_fix_as_the_next_base_has_passed() {
    let shop = Shop::new();
    shop.break_total("main", "price - discount * 2");
    shop.decide(&shop.defects()[0], Decide::Approve);
    shop.push("main", &[(TOTAL, &total("price - discount"))]);
    shop.break_total("main", "price");
    assert_eq!(shop.states(), [Sent, Waiting]);
}

#[test]
fn one_push_can_fix_a_bug_and_break_its_test_in_another_file() {
    let shop = Shop::new();
    shop.break_total("topic", "price");
    shop.decide(&shop.defects()[0], Decide::Reject);
    let run = shop.push("topic", &[(TOTAL, &total("-discount + price")), (CART, "export {};\n")]);
    let since = shop.context(&shop.tested(run, Test::Fails(CART, "export {}"))).since.unwrap();
    assert_eq!(shop.states(), [Rejected, Waiting]);
    let bugs =
        |list: &[FindingRef]| list.iter().filter(|item| item.kind == FindingKind::Bug).count();
    assert_eq!([bugs(&since.new), bugs(&since.fixed)], [1, 1]);
}

#[test]
fn a_bug_whose_test_did_not_run_or_was_skipped_is_not_fixed() {
    let shop = Shop::new();
    shop.break_total("topic", "price");
    // Its file leaves the change, and other code comes in.
    let elsewhere = [(TOTAL, &*total("price - discount")), (CART, "export {};\n")];
    for test in [Test::DoesNotRun, Test::Skipped] {
        let run = shop.tested(shop.push("topic", &elsewhere), test);
        let since = shop.context(&run).since.unwrap();
        assert!(since.not_checked.iter().any(|item| item.kind == FindingKind::Bug));
        assert_eq!(shop.states(), [Waiting]);
        assert!(shop.defects()[0].note.as_ref().unwrap().contains("may still be there"));
    }
    let fixed = shop.context(&shop.fix_total("topic")).since.unwrap().fixed;
    assert!(fixed.iter().any(|item| item.kind == FindingKind::Bug));
    assert_eq!(shop.states(), [Expired]);
}

#[test]
fn a_rejection_that_is_undone_after_the_fix_leaves_an_expired_draft() {
    let shop = Shop::new();
    shop.break_total("topic", "price");
    shop.decide(&shop.defects()[0], Decide::Reject);
    shop.fix_total("topic");
    let undone = shop.decide(&shop.defects()[0], Decide::Undo);
    assert!(undone.state == Expired && undone.note.unwrap().contains("fixed it"));
}

#[test]
fn each_dot_on_a_clone_has_its_own_draft() {
    let shop = Shop::new();
    let other = shop.add_dot(|settings| settings.name = "Other".into());
    shop.break_total("topic", "price");
    let run = shop.tested(shop.check_by(&other).remove(0), Test::Fails(TOTAL, "price"));
    let dots: Vec<_> = shop.defects().into_iter().map(|draft| draft.dot_id.unwrap()).collect();
    assert_eq!(dots, [shop.dot_id.clone(), other]);
    let [link] = shop.context(&run).drafts.try_into().unwrap();
    assert_eq!(link.draft_id, shop.defects()[1].id);
}

#[test]
fn an_approval_that_could_not_be_sent_outlives_its_dot_and_still_finds_its_tracker() {
    let out = TempDir::new().unwrap();
    let tracker = out.path().join("tickets");
    fs::create_dir(&tracker).unwrap();
    let shop = Shop::with(|settings| {
        settings.tracker = Tracker::Folder { path: tracker.display().to_string() };
        settings.rules.post_report = Rule::Never;
    });
    shop.break_total("topic", "price");
    fs::remove_dir(&tracker).unwrap();
    assert_eq!(shop.decide(&shop.defects()[0], Decide::Approve).state, Failed);
    let dot = || DotRef { dot_id: shop.dot_id.clone() };
    assert_eq!(shop.app.get_dot(dot()).unwrap().unsent_drafts, 1);

    shop.app.pause_dot(DotPause { dot_id: shop.dot_id.clone(), paused: true }).unwrap();
    shop.app.delete_dot(dot()).unwrap();
    // The window does not ask for a retry to go at once, and is still told how it went.
    let draft_ids = vec![shop.defects()[0].id.clone()];
    let retry = DraftDecision { draft_ids, decision: Decide::Approve, reason: None, now: false };
    assert_eq!(shop.app.decide_drafts(retry).unwrap().drafts[0].state, Failed);

    fs::create_dir(&tracker).unwrap();
    assert_eq!(shop.decide(&shop.defects()[0], Decide::Approve).state, Sent);
    assert_eq!(fs::read_dir(&tracker).unwrap().count(), 1);
}

#[test]
fn an_approval_that_waits_for_its_service_lies_under_not_sent() {
    let shop = Shop::new();
    shop.break_total("topic", "price");
    let mut draft = shop.defects().remove(0);
    (draft.state, draft.sending.waits) = (DraftState::Approved, 1);
    shop.app.store.change(|ledger| ledger.put_draft(&draft)).unwrap();
    let count = |tray| {
        shop.app
            .list_drafts(DraftQuery { trays: Some(vec![tray]), ..dots::all_drafts() })
            .unwrap()
            .total
    };
    assert_eq!([Tray::Waiting, Tray::NotSent, Tray::Done].map(count), [0, 1, 0]);
    assert_eq!(shop.app.overview(Nothing {}).unwrap().failed_drafts, 1);
}

#[test]
fn a_draft_says_when_its_run_is_gone() {
    let shop = Shop::new();
    let run = shop.break_total("topic", "price");
    let has_source = || {
        shop.app.get_draft(DraftRef { draft_id: shop.defects()[0].id.clone() }).unwrap().has_source
    };
    assert!(has_source());
    shop.app.delete_run(RunRef { run_id: run.run_id }).unwrap();
    assert!(!has_source());
}
