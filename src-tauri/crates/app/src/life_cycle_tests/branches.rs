//! Which runs are pushes of one change.

use localdost_domain::DraftState::{Rejected, Waiting};

use super::*;

const BROKEN: &str = "price - discount * 2";

#[test]
fn a_renamed_branch_keeps_its_drafts_and_its_pushes() {
    let renames: [&[&[&str]]; 3] = [
        &[&["branch", "-m", "topic", "better"]],
        &[&["branch", "better", "topic"], &["branch", "-D", "topic"]],
        // The remote still has the old name.
        &[
            &["update-ref", "refs/remotes/origin/topic", "topic"],
            &["branch", "-m", "topic", "better"],
        ],
    ];
    for commands in renames {
        let shop = Shop::new();
        shop.break_total("topic", BROKEN);
        commands.iter().for_each(|args| shop.git(args));
        let renamed = shop.break_total("better", "price - discount * 3");
        let [draft] = shop.defects().try_into().unwrap();
        assert_eq!(
            (draft.state, draft.branch.as_deref(), draft.note),
            (Waiting, Some("better"), None)
        );
        assert_eq!(shop.context(&renamed).pushes.len(), 2);
    }
}

#[test]
fn a_deleted_branchs_draft_says_so_until_the_branch_is_back() {
    let shop = Shop::new();
    let run = shop.break_total("topic", BROKEN);
    shop.git(&["branch", "-D", "topic"]);
    shop.check();
    assert_eq!(shop.defects()[0].note.as_deref(), Some("Its branch was deleted."));

    shop.git(&["branch", "topic", run.review.head.as_ref().unwrap()]);
    shop.tested(shop.check().remove(0), Test::Fails(TOTAL, BROKEN));
    let [draft] = shop.defects().try_into().unwrap();
    assert_eq!((draft.note, draft.is_branch_deleted), (None, false));
}

#[test]
fn a_name_that_is_used_again_is_another_change() {
    for dot_sees_it_go in [true, false] {
        let shop = Shop::new();
        shop.break_total("topic", BROKEN);
        shop.decide(&shop.defects()[0], Decide::Reject);
        shop.git(&["branch", "-D", "topic"]);
        if dot_sees_it_go {
            shop.check();
        }
        let again = shop.break_total("topic", "price");
        assert_eq!(
            (shop.states(), shop.context(&again).pushes.len()),
            (vec![Rejected, Waiting], 1)
        );
    }
}

#[test]
fn the_next_branch_after_a_merge_is_no_rename_of_the_merged_one() {
    let shop = Shop::new();
    let run = shop.push("topic", &[(ORDERS, &search("searchOrders", Some(2)))]);
    shop.mark(&run, card_id(&run, ORDERS), Verdict::Fail, None);
    shop.git(&["merge", "--ff-only", "topic"]);
    shop.git(&["branch", "-d", "topic"]);
    shop.commit("next", &[("README.md", "Shop")]);
    for run in shop.check() {
        assert_eq!(shop.context(&run).pushes.len(), 1);
    }
    let [draft] = shop.defects().try_into().unwrap();
    assert_eq!((draft.branch.as_deref(), draft.is_branch_deleted), (Some("topic"), true));
}

#[test]
fn a_forced_push_is_the_same_change() {
    let shop = Shop::new();
    shop.break_total("topic", BROKEN);
    shop.decide(&shop.defects()[0], Decide::Reject);
    shop.git(&["branch", "-f", "topic", "main"]);
    let amended = shop.break_total("topic", "price - discount * 3");
    assert_eq!((shop.states(), shop.context(&amended).pushes.len()), (vec![Rejected], 2));
}

#[test]
fn a_review_against_a_second_base_is_no_push() {
    let shop = Shop::new();
    let first = shop.push("topic", &[(ORDERS, &search("searchOrders", Some(2)))]);
    shop.git(&["branch", "stacked-on", "topic"]);
    shop.commit("topic", &[("README.md", "Shop")]);
    let second = shop.review(None, Some("topic"));
    for base in ["stacked-on", "topic~1"] {
        let other = shop.context(&shop.review(Some(base), Some("topic")));
        assert!(other.since.is_none_or(|since| since.fixed.is_empty()) && other.pushes.len() == 1);
    }
    let pushes: Vec<_> = shop.context(&first).pushes.into_iter().map(|push| push.run_id).collect();
    assert_eq!(pushes, [first.run_id, second.run_id]);
}

#[test]
fn uncommitted_work_is_compared_only_with_itself() {
    let shop = Shop::new();
    shop.write(TOTAL, &total(BROKEN));
    shop.review(None, None);
    shop.write(TOTAL, &total("price - discount * 3"));
    assert_eq!(shop.context(&shop.review(None, None)).pushes.len(), 2);

    shop.git(&["checkout", "--", "."]);
    shop.write(CART, &search("searchCart", Some(2)));
    let unrelated = shop.context(&shop.review(None, None));
    assert!(unrelated.since.is_none() && unrelated.pushes.len() == 1);
}
