//! Each exits 2, and names the cause and the fix.

use crate::world::*;

#[test]
fn a_folder_that_is_no_repo() {
    let world = World::new();
    world.review(&["home"]).refuses("is not a git repository", "--diff");
    world.review(&["nowhere"]).refuses("nowhere does not exist", "git clone");
}

#[test]
fn an_unknown_revision() {
    let world = World::new();
    world.shop().review(&["--head", "topci"]).refuses("named `topci`", "Did you mean `topic`?");
}

#[test]
fn a_shallow_clone_with_no_merge_base() {
    let world = World::new();
    let shop = world.shop();
    shop.git(&["clone", "-q", "--no-local", "--no-single-branch", "--depth=1", ".", "../shallow"]);
    world.review(&["shallow", "--base", "origin/main"]).refuses("shallow", "git fetch --unshallow");
}

#[test]
fn a_patch_that_is_missing_garbled_or_cut_off() {
    let world = World::new();
    world.review(&["--diff", "absent.patch"]).refuses("absent.patch", "git diff");

    let patch = world.shop().git(&["diff", "main"]);
    for (broken, cause) in [
        ("Dear team,\nhere is my change.\n".to_owned(), "change.patch"),
        (patch.replace("@@ -1,3", "@@ -one,3"), "line 5"),
        (patch.replace("@@ -1,3", "@@ -99999999999999999999,3"), "line 5"),
        (patch.replace("+1,3 @@", "+1,1000000000 @@"), "cut off at line 9"),
        (patch[..patch.find("+  return").unwrap()].to_owned(), "cut off at line 7"),
    ] {
        world.write("change.patch", broken);
        world.review(&["--diff", "change.patch"]).refuses(cause, "git diff");
    }
}

#[test]
fn wrong_flags() {
    let world = World::new();
    let shop = world.shop();
    shop.review(&["--format", "pdf"]).refuses("pdf", "markdown");
    shop.review(&["--block-on", "awful"]).refuses("awful", "critical");
    shop.review(&["--min-confidence", "60"]).refuses("60", "from 0 to 1");
    shop.review(&["--junit", "absent.xml"]).refuses("absent.xml", "Check the path");
    shop.review(&["--coverage", "absent.info"]).refuses("absent.info", "Check the path");
    shop.review(&["--app-url", "shop"]).refuses("no web address", "http://");
    shop.review(&["--test-timeout", "0"]).refuses("is 0", "at least 1 second");
    shop.review(&["--test-memory", "1"]).refuses("is 1", "at least 64");
    shop.review(&["--worktree", "--head", "topic"]).refuses("cannot be used with", "--help");
}

#[test]
fn a_data_directory_that_is_a_file() {
    let world = World::new();
    world.write("data", "not a folder");
    world.shop().review(&[]).refuses("localdost.db", "LOCALDOST_DATA_DIR");
}
