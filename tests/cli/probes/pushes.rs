//! What a tester says of a behavior change, across the pushes of its PR.

use super::*;

const ASKS: &str = "### Behavior changes to confirm";

#[test]
fn intended_holds_while_the_values_do_and_a_bug_gets_its_reproducer() {
    let world = World::with_probes();
    let repo = world.fees(&[]);
    let first = world.tested(&BUDGET, 0);
    let id = text(&first_shown(&first)["id"]);
    for change in shown(&first) {
        world.json(&["run", "behavior", text(&first["runId"]), text(&change["id"]), "intended"]);
    }

    let edited = OLD_FEES.replace(BOUNDARY.0, BOUNDARY.1);
    repo.commit("Explain", &[(FEES, &format!("# Amounts are in cents.\n{edited}"))]);
    let moved = world.tested(&BUDGET, 0);
    let change = first_shown(&moved);
    assert_eq!((text(&change["id"]), change["line"].as_u64()), (id, Some(3)));
    assert_eq!(change["intended"], true);
    assert!(!text(&moved["comment"]).contains(ASKS), "{}", text(&moved["comment"]));

    repo.commit("Charge more", &[(FEES, &edited.replace("return 500", "return 700"))]);
    let dearer = world.tested(&BUDGET, 0);
    assert_has(text(&dearer["comment"]), ASKS);
    let change = first_shown(&dearer);
    assert_eq!(change["intended"], false);
    world.json(&["run", "behavior", text(&dearer["runId"]), text(&change["id"]), "bug"]);
    let draft = world.json(&["inbox", "show", text(&world.only_defect()["id"])]);
    assert_eq!(draft["defect"]["reproducer"], change["reproducer"]);
}
