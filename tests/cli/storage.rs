//! Pruning, completions and the program's own log.

use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

use serde_json::json;

use crate::world::*;

/// Makes the folder with a file in it, as if that was done so long ago.
fn aged(world: &World, folder: &str, days: u64) -> String {
    let file = format!("data/{folder}/file");
    world.write(&file, "kept?");
    let then = SystemTime::now() - Duration::from_secs(days * 86_400 + 60);
    File::open(world.path(&format!("data/{folder}"))).unwrap().set_modified(then).unwrap();
    file
}

#[test]
fn old_files_go_by_the_setting_and_what_people_made_stays() {
    let world = World::new();
    world.broken_cart(&[]);
    let drafted = text(&world.only_defect()["runId"]).to_owned();
    let shop = world.shop();
    let [old, young] = [(); 2].map(|()| text(&shop.reviewed(&[])["runId"]).to_owned());
    let audit = world.json(&["audit", "tribunal", "shop"]);
    let going = [&format!("runs/{old}"), "dependencies/node/old", "clones/acme/old.git"]
        .map(|it| aged(&world, it, 30));
    let staying = [
        aged(&world, &format!("runs/{young}"), 29),
        aged(&world, "dependencies/node/young", 29),
        aged(&world, &format!("runs/{drafted}"), 400),
        aged(&world, &format!("runs/{}", text(&audit["runId"])), 400),
        aged(&world, "eval-fixtures/mine", 400),
        aged(&world, "screenshots", 400),
    ];
    let exists = |file: &String| world.path(file).exists();

    assert_eq!(world.json(&["storage", "--prune"])["keepDays"], 90);
    assert_eq!(world.json(&["storage", "--keep-all", "--prune"])["keepDays"], json!(null));
    world.run(&["storage", "--keep-days", "0"]).refuses("out of range", "1 to 3650");
    world.json(&["storage", "--keep-days", "30"]);
    shop.reviewed(&[]);
    assert!(going.iter().all(exists), "it has pruned today");

    fs::remove_file(world.path("data/pruned")).unwrap();
    shop.reviewed(&[]);
    assert_eq!(
        (going.each_ref().map(exists), staying.each_ref().map(exists)),
        ([false; 3], [true; 6])
    );
    assert_eq!(world.json(&["run", "show", &old])["runId"], old.as_str());
    assert_eq!(world.only_defect()["state"], "waiting");
}

#[test]
fn bash_completes_commands_and_flags_with_no_data_directory() {
    let world = World::new();
    world.write("completions", world.run(&["completions", "bash"]).exits(0).stdout);
    let script = "source completions; COMP_WORDS=(localdost audit tribunal --skip); COMP_CWORD=3
                  _localdost localdost --skip tribunal; echo ${COMPREPLY[*]}";
    assert_eq!(Ran::of(world.command("bash").args(["-c", script]), b"").stdout, "--skip-lens\n");
    assert!(!world.path("data").exists());
}
