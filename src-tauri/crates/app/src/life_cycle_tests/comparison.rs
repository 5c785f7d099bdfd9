//! What the comparison of two pushes says of risks.

use super::*;

/// How many risks are new, still open, fixed and not checked.
fn risks_since(shop: &Shop, run: &Run) -> [usize; 4] {
    let since = shop.context(run).since.unwrap();
    [since.new, since.still_open, since.fixed, since.not_checked]
        .map(|list| list.iter().filter(|item| item.kind == FindingKind::Risk).count())
}

#[test]
fn a_risk_is_still_open_after_its_file_is_renamed() {
    for comment_lines in [0, 8] {
        for path in [ORDERS, "src/orders/added.js"] {
            let shop = Shop::new();
            let padding = "// Finds the orders that hold what was typed.\n".repeat(comment_lines);
            shop.push("main", &[(ORDERS, &(padding.clone() + &search("searchOrders", None)))]);
            let code = padding + &search("searchOrders", Some(2));
            shop.push("topic", &[(path, &code)]);
            let moved = [(path, None), ("src/orders/find.js", Some(code.as_bytes()))];
            shop.repo.commit("topic", "Move", &moved).unwrap();
            let renamed = shop.check().remove(0);
            assert_eq!(risks_since(&shop, &renamed), [0, 1, 0, 0], "{path} {comment_lines}");
        }
    }
}

#[test]
fn a_risk_in_another_function_is_new_and_an_edited_one_is_not() {
    let file = |orders, cart| search("searchOrders", orders) + "\n" + &search("searchCart", cart);
    for least in [3, 4] {
        let shop = Shop::new();
        shop.push("main", &[(ORDERS, &file(None, None))]);
        shop.push("topic", &[(ORDERS, &file(Some(2), None))]);
        let edited = shop.push("topic", &[(ORDERS, &file(Some(3), None))]);
        assert_eq!(risks_since(&shop, &edited), [0, 1, 0, 0]);
        let elsewhere = shop.push("topic", &[(ORDERS, &file(None, Some(least)))]);
        assert_eq!(risks_since(&shop, &elsewhere), [1, 0, 1, 0]);
    }
}
