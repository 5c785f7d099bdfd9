//! Stored runs.

use crate::world::*;

#[test]
fn runs_are_listed_shown_and_deleted() {
    let world = World::new();
    assert_has(&world.run(&["run", "list"]).exits(0).stdout, "No runs yet");
    let shop = world.shop();
    let (first, second) = (shop.reviewed(&[]), shop.reviewed(&["--worktree"]));
    let (first_id, second_id) = (text(&first["runId"]), text(&second["runId"]));
    let listed = || world.run(&["run", "list", "--format", "json"]).exits(0).json();
    assert_eq!(each(&listed(), "runId"), [second_id, first_id]);
    assert_has(&world.run(&["run", "list"]).stdout, "Double the discount");
    assert_has(&world.run(&["run", "list", "--limit", "1"]).stdout, "1 older run");

    let short_id = &first_id[..8];
    assert_eq!(world.run(&["run", "show", short_id, "--format", "json"]).exits(0).json(), first);

    assert_has(&world.run(&["run", "delete", short_id]).exits(0).stdout, first_id);
    assert_eq!(each(&listed(), "runId"), [second_id]);
    for action in ["show", "delete"] {
        world.run(&["run", action, short_id]).refuses("No run has the id", "localdost run list");
    }
}

#[test]
fn with_no_data_directory_named_runs_go_below_the_home_folder() {
    let world = World::new();
    world.shop();
    let mut command = world.localdost(&["review", "shop", "--tests", "none"]);
    Ran::of(command.env_remove("LOCALDOST_DATA_DIR"), b"").exits(0);
    let files = files_below(&world.path("home"));
    assert!(files.iter().any(|(path, _)| path.ends_with("localdost/localdost.db")));
}

#[test]
fn a_damaged_cache_changes_no_result() {
    let world = World::new();
    let shop = world.shop();
    let first = shop.reviewed(&[]);
    world.write("data/cache.db", "not a database ".repeat(100));
    let second = shop.reviewed(&[]);
    assert_eq!((&second["risks"], &second["testGaps"]), (&first["risks"], &first["testGaps"]));
}
