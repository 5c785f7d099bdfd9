use localdost_domain::{Area, AreaSource, RiskLevel};
use proptest::{collection::vec, prelude::*};

use super::{awkward_text, samples::*};
use crate::{
    ste::{Problem::*, problems, summary},
    wording::sentences,
};

#[test]
fn an_instruction_has_a_lower_limit_than_a_description() {
    let sentence = |first: &str, words: usize| format!("{first}{}.", " it".repeat(words - 1));
    assert_eq!(problems(&format!("{} {}", sentence("Open", 20), sentence("Users", 25))), []);
    assert_eq!(problems(&sentence("Open", 21)), [TooLong { words: 21, limit: 20 }]);
    assert_eq!(problems(&sentence("Users", 26)), [TooLong { words: 26, limit: 25 }]);
}

#[test]
fn each_rule_names_what_breaks_it() {
    let cases = [
        ("The total is now rounded.", Passive("is now rounded".into())),
        ("Mail gets sent.", Passive("gets sent".into())),
        ("Edit cart.ts today.", FileName("cart.ts".into())),
        ("Edit src/cart today.", FileName("src/cart".into())),
        ("It calls cartTotal.", CodeName("cartTotal".into())),
        ("It calls total().", CodeName("total".into())),
        ("It mends SHOP-12.", Id("SHOP-12".into())),
        ("It undoes 7c6d5e4.", Id("7c6d5e4".into())),
        ("See line 12.", LineNumber("line 12".into())),
    ];
    for (text, problem) in cases {
        assert_eq!(problems(text), [problem]);
    }
    assert_eq!(
        problems("It utilizes it.")[0].to_string(),
        "Write \"use\" in place of \"utilizes\"."
    );
}

#[test]
fn lookalikes_break_no_rule() {
    let text =
        "The price is based on 2.5 kg, e.g. with PayPal. The button is red and/or open 24/7.";
    assert_eq!(problems(text), []);
}

#[test]
fn a_draft_keeps_up_to_three_good_sentences() {
    let draft = "Totals round down. It was refactored. Users pay less. Tax stays. Fees stay.";
    assert_eq!(summary(Some(draft), &[]), "Totals round down. Users pay less. Tax stays.");
    assert_eq!(summary(Some("Totals round down. See cart.ts."), &[]), summary(None, &[]));
}

#[test]
fn templates() {
    let product = |name: &str| area(name, AreaSource::Path, RiskLevel::Low);
    let orders = Area {
        routes: ["POST /rm", "POST /api/v1/orders/:id", "/account/[id]/orders"]
            .map(Into::into)
            .into(),
        ..area("order_history", AreaSource::Route, RiskLevel::High)
    };
    let changes = [
        vec![],
        vec![group("Documentation")],
        vec![group("Automated tests")],
        vec![group("Build and setup"), group("Documentation")],
        vec![group("Other code"), group("Automated tests")],
        vec![product("Search")],
        vec![product("Refactor tools")],
        vec![orders, product("Cart"), product("Tax"), product("Mail"), group("Automated tests")],
    ];
    let texts = changes.map(|areas| summary(None, &areas));
    assert_eq!(problems(&texts.join(" ")), []);
    insta::assert_snapshot!(texts.join("\n"));
}

proptest! {
    #[test]
    fn the_template_breaks_no_rule_whatever_the_areas_are_called(
        names in vec(prop_oneof![awkward_text(), "((is|Saved|line|7|a.ts|aB|Cart|and) ){1,7}"], 1..6),
    ) {
        let levels = [RiskLevel::High, RiskLevel::Low].into_iter().cycle();
        let areas: Vec<Area> = names.iter().zip(levels).map(|(name, risk)| Area {
            flows: names[1..].to_vec(),
            routes: names.clone(),
            ..area(name, AreaSource::Path, risk)
        }).collect();
        let text = summary(None, &areas);
        prop_assert_eq!(problems(&text), [], "{}", text);
        prop_assert!((2..=3).contains(&sentences(&text).count()), "{}", text);
    }
}
