//! Reviews that run the old and the new code side by side, with the real engines.

use crate::world::*;

const FEES: &str = "fees.py";
const OLD_FEES: &str = "def fee(total: int) -> int:
    if total >= 5000:
        return 0
    return 500
";
const BOUNDARY: (&str, &str) = (">= 5000", "> 5000");

impl World {
    /// A repo with no tests, whose `topic` charges a fee on a total of exactly 5000.
    fn fees(&self, on_main: &[(&str, &str)]) -> Repo<'_> {
        let repo = self.repo("cart", &[&[(FEES, OLD_FEES)], on_main].concat());
        repo.commit("Tidy the fee", &[(FEES, &OLD_FEES.replace(BOUNDARY.0, BOUNDARY.1))]);
        repo
    }
}

#[test]
fn nothing_runs_with_no_tests_or_no_budget_and_the_report_says_so() {
    let world = World::with_probes();
    world.fees(&[]);
    for (flags, why) in [(["--tests", "none"], "only reads the code"), (["--budget", "0"], "is 0")]
    {
        let review = world.tested(&flags, 0);
        assert_eq!(review["probes"]["state"], "off");
        assert_has(text(&review["headline"]["probes"]), why);
        assert_has(text(&review["comment"]), "Nothing was probed.");
    }
    assert!(!world.path("data/scratch").exists());
    world.run(&["review", "cart", "--budget", "86401"]).refuses("budgetSeconds", "0 to 86400");
    let mut command = world.localdost(&["review", "cart"]);
    Ran::of(command.env("LOCALDOST_MAX_BUDGET", "soon"), b"").refuses("soon", "whole seconds");
}
