//! The sample shop.

use serde_json::Value;

use crate::world::*;

#[test]
fn the_demo_reviews_its_branches_and_reuses_its_repo() {
    let world = World::new();
    let runs = world.run(&["demo", "--format", "json"]).exits(0).json();
    let run_of =
        |branch: &str| list(&runs).iter().find(|run| run["subject"]["headName"] == branch).unwrap();
    let risks_of = |branch: &str| -> Vec<&str> {
        shown_risks(run_of(branch)).iter().map(|risk| text(&risk["kind"])).collect()
    };
    assert_eq!(run_of("promo-stacking")["bugs"][0]["citations"][0]["path"], TOTAL);
    assert_has(text(&run_of("express-delivery")["comment"]), "It fails without this change too.");
    assert!(each(&run_of("faster-refunds")["tests"], "outcome").contains(&"skipped"));
    assert_has(text(&run_of("faster-refunds")["behaviorChanges"][0]["input"]), "cannot refund");
    assert_eq!(list(&run_of("promo-stacking")["bugs"]).len(), 1);
    assert_eq!(run_of("tidy-promo")["conclusion"], "success");
    assert!(risks_of("faster-refunds").contains(&"response_shape"));
    assert!(risks_of("one-click-pay").contains(&"concurrency"));
    assert_eq!(risks_of("tidy-promo"), [""; 0]);
    for run in list(&runs) {
        let failed = list(&run["readability"]).iter().filter(|check| check["passed"] != true);
        assert_eq!(failed.collect::<Vec<_>>(), Vec::<&Value>::new());
    }

    world.write("data/demo/trail-shop/my-notes.txt", "mine");
    let again = world.run(&["demo"]).exits(0);
    assert_has(&again.stdout, "Let members stack a promo code");
    assert!(world.path("data/demo/trail-shop/my-notes.txt").exists());
    let stored = world.run(&["run", "list", "--format", "json"]).exits(0).stdout;
    assert_eq!(stored.matches("\"runId\"").count(), list(&runs).len());
}
