//! Results by hand and Not a risk: whose they are, their history, and what follows them.

use localdost_domain::{
    ActionKind, Conclusion,
    DraftState::{Expired, Rejected, Sent, Waiting},
    Rule, Tracker,
    Verdict::{Blocked, Fail, NotARisk, Pass},
};
use serde_json::json;

use super::*;

fn limit_orders(shop: &Shop, least: u32) -> Run {
    shop.push("topic", &[(ORDERS, &search("searchOrders", Some(least)))])
}

#[test]
fn a_failed_check_keeps_its_card_its_note_and_its_draft_when_its_line_is_edited() {
    let shop = Shop::new();
    let first = limit_orders(&shop, 2);
    shop.mark(&first, card_id(&first, ORDERS), Fail, Some("One letter finds nothing."));

    let second = limit_orders(&shop, 3);
    assert_eq!(card_id(&second, ORDERS), card_id(&first, ORDERS));
    let context = shop.context(&second);
    let shown = &context.marks[0];
    assert_eq!((shown.try_again, shown.from_push), (true, Some(1)));
    assert_eq!(shown.mark.note.as_deref(), Some("One letter finds nothing."));
    assert_eq!(context.drafts[0].finding_id, card_id(&second, ORDERS));
    assert_eq!(context.since.unwrap().not_checked.len(), 1);
    assert!(second.report.headline.result.contains("needs another try"));

    let again = shop.mark(&second, card_id(&second, ORDERS), Fail, None);
    assert!(!again.marks[0].try_again && again.marks[0].mark.screenshot.is_some());
    let [draft] = shop.defects().try_into().unwrap();
    assert_eq!((actual(&draft), &draft.head), ("One letter finds nothing.", &second.review.head));
    assert!(draft.defect.unwrap().screenshot.is_some());
}

#[test]
fn a_result_stays_with_its_own_code_when_the_same_fault_turns_up_elsewhere() {
    let shop = Shop::new();
    let first = limit_orders(&shop, 2);
    shop.mark(&first, card_id(&first, ORDERS), Fail, Some("In Orders."));
    shop.mark(&first, &first.review.risks[0].id, NotARisk, None);

    let (fixed, broken) = (search("searchOrders", None), search("searchCart", Some(2)));
    let second = shop.push("topic", &[(ORDERS, &fixed), (CART, &broken)]);
    let context = shop.context(&second);
    assert!(context.marks.is_empty() && context.drafts.is_empty());
    assert_ne!(card_id(&second, CART), card_id(&first, ORDERS));

    shop.mark(&second, card_id(&second, CART), Fail, Some("In Cart."));
    assert_eq!(shop.defects().iter().map(actual).collect::<Vec<_>>(), ["In Orders.", "In Cart."]);
}

#[test]
fn a_mark_does_not_move_to_a_twin_in_the_same_file() {
    let functions =
        |orders, cart| search("searchOrders", orders) + "\n" + &search("searchCart", cart);
    let methods = |orders, cart| {
        let body = functions(orders, cart).replace("export function ", "").replace('\n', "\n  ");
        format!("export class Search {{\n  {body}\n}}\n")
    };
    let layouts: [&dyn Fn(Option<u32>, Option<u32>) -> String; 2] = [&functions, &methods];
    for layout in layouts {
        let shop = Shop::new();
        shop.push("main", &[(ORDERS, &layout(None, None))]);
        let first = shop.push("topic", &[(ORDERS, &layout(Some(2), None))]);
        shop.mark(&first, card_id(&first, ORDERS), Pass, None);
        shop.mark(&first, &first.review.risks[0].id, NotARisk, None);
        let twin = shop.push("topic", &[(ORDERS, &layout(None, Some(2)))]);
        assert_eq!(shop.context(&twin).marks.len(), 0, "{}", layout(None, None));
        let back = shop.push("topic", &[(ORDERS, &layout(Some(2), None))]);
        assert_eq!(shop.context(&back).marks.len(), 2);
    }
}

#[test]
fn not_a_risk_does_not_cover_a_line_that_the_tester_never_saw() {
    let shop = Shop::new();
    let first = limit_orders(&shop, 2);
    shop.mark(&first, &first.review.risks[0].id, NotARisk, Some("Agreed with sales."));
    let grown = shop.push("topic", &[("src/orders/history.js", &search("searchHistory", Some(2)))]);
    assert!(grown.review.risks[0].citations.len() > first.review.risks[0].citations.len());
    let context = shop.context(&grown);
    assert!(context.marks.is_empty());
    assert_eq!(context.memory[0].remarks[0].reason.as_deref(), Some("Agreed with sales."));
}

#[test]
fn marks_follow_a_renamed_function() {
    let shop = Shop::new();
    let first = limit_orders(&shop, 2);
    shop.mark(&first, card_id(&first, ORDERS), Pass, None);
    let renamed = shop.push("topic", &[(ORDERS, &search("findOrders", Some(2)))]);
    let shown = shop.context(&renamed).marks.remove(0);
    assert_eq!((&*shown.mark.finding_id, shown.try_again), (card_id(&renamed, ORDERS), true));
}

#[test]
fn marks_follow_a_renamed_file() {
    let shop = Shop::new();
    let padding = "// Finds the orders whose text holds what was typed.\n".repeat(5);
    shop.push("main", &[(ORDERS, &(padding.clone() + &search("searchOrders", None)))]);
    let code = padding + &search("searchOrders", Some(2));
    let first = shop.push("topic", &[(ORDERS, &code)]);
    shop.mark(&first, card_id(&first, ORDERS), Fail, Some("Nothing is found."));
    let moved = "src/orders/search-box.js";
    shop.repo.commit("topic", "Move", &[(ORDERS, None), (moved, Some(code.as_bytes()))]).unwrap();
    let second = shop.check().remove(0);
    let context = shop.mark(&second, card_id(&second, moved), Fail, None);
    assert_eq!((context.marks[0].earlier.len(), shop.states()), (1, vec![Waiting]));
}

#[test]
fn undo_brings_back_the_result_before_with_its_draft() {
    let shop = Shop::new();
    let run = limit_orders(&shop, 2);
    let id = card_id(&run, ORDERS);
    let standing = || {
        shop.defects()
            .iter()
            .map(|draft| (draft.state, actual(draft).to_owned()))
            .collect::<Vec<_>>()
    };
    shop.mark(&run, id, Fail, Some("First."));
    shop.mark(&run, id, Fail, Some("Second."));
    shop.mark(&run, id, Pass, None);
    let twice = shop.mark(&run, id, Pass, None);
    assert_eq!((twice.marks[0].earlier.len(), standing()), (2, vec![(Expired, "Second.".into())]));

    assert_eq!(shop.undo(&run, id, Pass).marks[0].mark.note.as_deref(), Some("Second."));
    assert_eq!(standing(), [(Waiting, "Second.".into())]);
    assert!(shop.undo(&run, id, Pass).marks[0].mark.screenshot.is_some());
    assert_eq!(standing(), [(Waiting, "First.".into())]);
    assert!(shop.undo(&run, id, Pass).marks.is_empty());
    assert_eq!(shop.states(), [Expired]);
    assert_eq!(shop.stored(&run).report, run.report);
}

#[test]
fn a_persons_edit_of_a_draft_outlasts_a_new_result() {
    let shop = Shop::new();
    let run = limit_orders(&shop, 2);
    let id = card_id(&run, ORDERS);
    shop.mark(&run, id, Fail, Some("First."));
    let edit = |edit: serde_json::Value| shop.app.dispatch("editDraft", edit).unwrap();
    edit(json!({ "draftId": shop.defects()[0].id, "title": "My title" }));
    shop.mark(&run, id, Fail, Some("Second."));
    assert_eq!((&*shop.defects()[0].title, actual(&shop.defects()[0])), ("My title", "Second."));
    edit(json!({ "draftId": shop.defects()[0].id, "actual": "My words." }));
    shop.mark(&run, id, Fail, Some("Third."));
    assert_eq!(actual(&shop.defects()[0]), "My words.");
}

#[test]
fn a_pass_on_a_later_push_closes_a_decided_defect_and_the_next_failure_is_a_new_one() {
    for (decision, decided) in [(Decide::Approve, Sent), (Decide::Reject, Rejected)] {
        let shop = Shop::new();
        let first = limit_orders(&shop, 2);
        let id = card_id(&first, ORDERS);
        shop.mark(&first, id, Fail, Some("Old."));
        shop.decide(&shop.defects()[0], decision);
        // A slip of the finger is no fix.
        shop.mark(&first, id, Pass, None);
        shop.mark(&first, id, Fail, None);
        let second = limit_orders(&shop, 3);
        shop.mark(&second, id, Blocked, None);
        assert!(shop.states() == [decided] && shop.defects()[0].lapse.is_none());

        assert_eq!(shop.mark(&second, id, Pass, None).since.unwrap().fixed.len(), 1);
        let third = limit_orders(&shop, 4);
        shop.mark(&third, id, Fail, Some("New."));
        assert_eq!(shop.states(), [decided, Waiting]);

        shop.undo(&third, id, Fail);
        shop.undo(&third, id, Pass);
        assert!(shop.states() == [decided, Expired] && shop.defects()[0].lapse.is_none());
    }
}

#[test]
fn the_result_line_the_list_the_comment_and_the_exports_follow_the_marks() {
    let shop = Shop::new();
    let run = shop.tested(limit_orders(&shop, 2), Test::Passes);
    let id = card_id(&run, ORDERS);
    assert_eq!(run.review.conclusion, Conclusion::Success);

    shop.mark(&run, id, Pass, None);
    let passed = shop.stored(&run);
    assert!(
        passed.report.comment.contains("- [x]")
            && !passed.report.comment.contains("a person to try")
    );
    assert_eq!(shop.app.summary(&run.run_id).unwrap().result, "Passed");

    let note = format!("{}\nIt ends here.", "One letter finds nothing at all. ".repeat(30));
    shop.mark(&run, id, Fail, Some(&note));
    let (failed, row) = (shop.stored(&run), shop.app.summary(&run.run_id).unwrap());
    assert!(failed.report.headline.result.contains("1 bug found by a tester."));
    assert!(row.conclusion == Some(Conclusion::Neutral) && row.result.starts_with("1 bug found"));
    let comment = &failed.report.comment;
    assert!(comment.contains("### Bugs found") && !comment.contains("- [x]"));
    assert!(note.lines().all(|line| comment.contains(line.trim())), "{comment}");
    assert_eq!(localdost_report::sarif(&failed)["runs"][0]["results"][0]["ruleId"], "bug:tester");

    shop.mark(&run, &run.review.risks[0].id, NotARisk, Some("Agreed."));
    let dismissed = &localdost_report::sarif(&shop.stored(&run))["runs"][0]["results"][1];
    assert_eq!(dismissed["suppressions"][0]["justification"], "Agreed.");
    assert_eq!(shop.app.summary(&run.run_id).unwrap().shown_risks, 0);

    let later = shop.push("topic", &[("README.md", "Shop")]);
    assert!(later.report.headline.result.contains("1 bug found by a tester."));
    shop.undo(&run, id, Fail);
    assert!(shop.stored(&later).review.bugs.is_empty());
    assert_eq!(shop.stored(&run).review.conclusion, Conclusion::Success);
}

#[test]
fn a_testers_bug_fails_the_check_where_block_on_covers_it() {
    let shop = Shop::with(|settings| settings.review.block_on = Some(Severity::Medium));
    let run = limit_orders(&shop, 2);
    shop.mark(&run, card_id(&run, ORDERS), Fail, None);
    assert_eq!(shop.app.summary(&run.run_id).unwrap().conclusion, Some(Conclusion::Failure));
}

#[test]
fn a_report_that_went_out_goes_out_again_by_its_rule() {
    for (rule, state) in [(Rule::Allow, Sent), (Rule::Ask, Waiting)] {
        let out = TempDir::new().unwrap();
        let shop = Shop::with(|settings| {
            settings.tracker = Tracker::Folder { path: out.path().display().to_string() };
            settings.rules.post_report = rule;
        });
        let run = limit_orders(&shop, 2);
        let newest_report = || {
            let query = DraftQuery { kind: Some(ActionKind::PostReport), ..dots::all_drafts() };
            let draft = shop.app.list_drafts(query).unwrap().drafts.remove(0);
            (draft.state, draft.body.unwrap().contains("found by a tester"))
        };
        shop.mark(&run, card_id(&run, ORDERS), Fail, None);
        assert_eq!(newest_report(), (state, true));
        shop.undo(&run, card_id(&run, ORDERS), Fail);
        assert_eq!(newest_report(), (state, false));
    }
}
