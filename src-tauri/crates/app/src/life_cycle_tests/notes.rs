//! A tester's notes reach the defect, before and after it is filed or merged.

use localdost_domain::{
    ActionKind,
    DraftState::{Expired, Sent, Waiting},
    Verdict::{Fail, Pass},
};
use serde_json::json;

use super::*;

fn limit_orders(shop: &Shop, branch: &str, least: u32) -> Run {
    shop.push(branch, &[(ORDERS, &search("searchOrders", Some(least)))])
}

fn fail(shop: &Shop, run: &Run, note: &str) {
    shop.mark(run, card_id(run, ORDERS), Fail, Some(note));
}

fn export(shop: &Shop, format: ExportFormat) -> String {
    shop.app.export_defects(ExportQuery { dot_id: None, format }).unwrap().text
}

/// The oldest first.
fn comments(shop: &Shop) -> Vec<Draft> {
    let query = DraftQuery { kind: Some(ActionKind::TicketComment), ..dots::all_drafts() };
    shop.app.list_drafts(query).unwrap().drafts.into_iter().rev().collect()
}

#[test]
fn each_note_on_a_failure_is_exported_once() {
    let shop = Shop::new();
    let first = limit_orders(&shop, "topic", 2);
    fail(&shop, &first, "One letter");
    fail(&shop, &first, "One letter finds nothing");
    let second = limit_orders(&shop, "topic", 3);
    fail(&shop, &second, "A slip");
    shop.undo(&second, card_id(&second, ORDERS), Fail);
    fail(&shop, &second, "On a phone too");
    shop.decide(&shop.defects()[0], Decide::Approve);
    for format in [ExportFormat::Markdown, ExportFormat::Csv] {
        let text = export(&shop, format);
        let notes = ["One letter", "One letter finds nothing", "On a phone too", "A slip"];
        assert_eq!(notes.map(|note| text.matches(note).count()), [1, 1, 1, 0], "{text}");
    }
    assert!(comments(&shop).is_empty());
}

#[test]
fn a_note_joins_an_edited_draft_and_a_reworded_one_stays_out() {
    let shop = Shop::new();
    let run = limit_orders(&shop, "topic", 2);
    fail(&shop, &run, "Rough words");
    let edit = json!({ "draftId": shop.defects()[0].id, "actual": "Better words" });
    shop.app.dispatch("editDraft", edit).unwrap();
    fail(&shop, &run, "On a phone too");
    shop.decide(&shop.defects()[0], Decide::Approve);
    let text = export(&shop, ExportFormat::Markdown);
    let notes = ["Rough words", "Better words", "On a phone too"];
    assert_eq!(notes.map(|note| text.contains(note)), [false, true, true]);
    assert!(comments(&shop).is_empty());
}

#[test]
fn a_filed_failure_that_is_seen_again_gets_one_comment_until_it_passes() {
    let shop = Shop::new();
    let states = || comments(&shop).iter().map(|draft| draft.state).collect::<Vec<_>>();
    fail(&shop, &limit_orders(&shop, "topic", 2), "First");
    shop.decide(&shop.defects()[0], Decide::Approve);
    let second = limit_orders(&shop, "topic", 3);
    fail(&shop, &second, "A slip");
    shop.undo(&second, card_id(&second, ORDERS), Fail);
    assert_eq!(states(), [Expired]);

    fail(&shop, &second, "Still wrong");
    fail(&shop, &second, "On a phone too");
    assert_eq!(states(), [Waiting]);
    shop.decide(&comments(&shop)[0], Decide::Approve);
    let text = export(&shop, ExportFormat::Markdown);
    let notes = ["First", "Still wrong", "On a phone too", "A slip"];
    assert_eq!(notes.map(|note| text.matches(note).count()), [1, 1, 1, 0], "{text}");

    fail(&shop, &second, "On a tablet too");
    assert_eq!(states(), [Sent, Waiting]);
    let third = limit_orders(&shop, "topic", 4);
    shop.mark(&third, card_id(&third, ORDERS), Pass, None);
    fail(&shop, &limit_orders(&shop, "topic", 5), "Another fault");
    assert_eq!((states(), shop.states()), (vec![Sent, Expired], vec![Sent, Waiting]));
    assert!(shop.defects()[1].defect.as_ref().unwrap().notes.is_empty());
}

#[test]
fn a_note_that_comes_while_the_defect_is_on_its_way_becomes_a_comment() {
    let shop = Shop::new();
    let run = limit_orders(&shop, "topic", 2);
    fail(&shop, &run, "First");
    let mut draft = shop.defects().remove(0);
    (draft.state, draft.send_at) = (DraftState::Approved, Some(0));
    shop.app.store.change(|ledger| ledger.put_draft(&draft)).unwrap();
    fail(&shop, &run, "Just too late");
    shop.app.send_due().unwrap();
    let [comment] = comments(&shop).try_into().unwrap();
    assert_eq!((actual(&comment), comment.parent_id.as_ref()), ("Just too late", Some(&draft.id)));
}

#[test]
fn a_failure_goes_into_the_default_branch_with_its_code_and_a_pass_there_closes_it() {
    let shop = Shop::new();
    shop.check();
    fail(&shop, &limit_orders(&shop, "topic", 2), "Nothing is found");
    // As a squash does it.
    let merged = limit_orders(&shop, "main", 2);
    assert!(merged.review.subject.after_merge);
    let context = shop.context(&merged);
    assert_eq!(context.marks[0].mark.note.as_deref(), Some("Nothing is found"));
    assert_eq!(context.drafts[0].draft_id, shop.defects()[0].id);
    assert!(merged.report.headline.result.contains("1 bug found by a tester."));

    fail(&shop, &merged, "Live too");
    assert_eq!(shop.states(), [Waiting]);
    let mended = limit_orders(&shop, "main", 3);
    shop.mark(&mended, card_id(&mended, ORDERS), Pass, None);
    assert_eq!(shop.states(), [Expired]);
}

#[test]
fn a_failure_stays_on_its_branch_when_another_edit_of_its_place_is_merged() {
    let shop = Shop::new();
    shop.check();
    fail(&shop, &limit_orders(&shop, "topic", 2), "Nothing is found");
    let other = limit_orders(&shop, "main", 5);
    assert!(other.review.subject.after_merge && shop.context(&other).marks.is_empty());
}
