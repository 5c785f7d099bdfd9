//! Reviews that run the old and the new code side by side, with the real engines.

mod findings;
mod first_report;
mod pushes;
mod scoring;

use serde_json::Value;

use crate::world::*;

const FEES: &str = "fees.py";
const OLD_FEES: &str = "def fee(total: int) -> int:
    if total >= 5000:
        return 0
    return 500
";
const BOUNDARY: (&str, &str) = (">= 5000", "> 5000");
/// Ample for these few lines, even on a busy machine. A search that runs dry ends sooner.
const BUDGET: [&str; 2] = ["--budget", "24"];

impl World {
    /// A repo with no tests, whose `topic` charges a fee on a total of exactly 5000.
    fn fees(&self, on_main: &[(&str, &str)]) -> Repo<'_> {
        let repo = self.repo("cart", &[&[(FEES, OLD_FEES)], on_main].concat());
        repo.commit("Tidy the fee", &[(FEES, &OLD_FEES.replace(BOUNDARY.0, BOUNDARY.1))]);
        repo
    }
}

fn shown(review: &Value) -> Vec<&Value> {
    list(&review["behaviorChanges"]).iter().filter(|it| it["shown"] == true).collect()
}

#[track_caller]
fn first_shown(review: &Value) -> &Value {
    shown(review).first().unwrap_or_else(|| panic!("no change shows: {:#}", review["probes"]))
}

/// What a reproducer prints in a plain checkout, with nothing of localdost.
fn printed(world: &World, repo: &Repo<'_>, revision: &str, reproducer: &Value) -> String {
    let folder = world.path(&format!("plain-{revision}"));
    repo.git(&["worktree", "add", "-q", "--detach", folder.to_str().unwrap(), revision]);
    std::fs::write(folder.join(text(&reproducer["fileName"])), text(&reproducer["source"]))
        .unwrap();
    let words: Vec<&str> = list(&reproducer["command"]).iter().map(text).collect();
    let mut command = world.command(words[0]);
    Ran::of(command.args(&words[1..]).current_dir(folder), b"").exits(0).stdout.trim_end().into()
}
