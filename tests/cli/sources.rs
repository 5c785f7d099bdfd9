//! Where a change comes from: two revisions, the work tree or a patch.

use serde_json::Value;

use crate::world::*;

fn counts(review: &Value) -> Vec<String> {
    let row =
        |file: &Value| format!("{} +{} -{}", text(&file["path"]), file["added"], file["removed"]);
    list(&review["files"]).iter().map(row).collect()
}

#[test]
fn revisions_are_compared_from_their_merge_base_in_a_bare_clone_too() {
    let world = World::new();
    let shop = world.shop_with(&[("old name.txt", "one\ntwo\nthree\nfour\n")]);
    shop.git(&["mv", "old name.txt", "nouveau café.txt"]);
    shop.commit("Rename", &[("logo.png", "\0PNG")]);
    let merge_base = shop.id("main");
    shop.git(&["checkout", "-q", "main"]);
    shop.commit("Move on", &[("later.js", "later();\n")]);
    shop.git(&["clone", "-q", "--bare", ".", "../bare.git"]);

    for clone in ["shop", "shop/src", "bare.git"] {
        let args = [clone, "--base", "main", "--head", "topic", "--format", "json"];
        let review = world.review(&args).exits(0).json();
        assert_eq!(review["base"], merge_base);
        assert_eq!(
            counts(&review),
            ["logo.png +0 -0", "nouveau café.txt +0 -0", "src/checkout/total.js +1 -1"]
        );
        assert_eq!(each(&review["files"], "status"), ["added", "renamed", "modified"]);
        assert_eq!(review["files"][1]["oldPath"], "old name.txt");
    }
}

#[test]
fn the_default_repo_is_the_current_folder() {
    let world = World::new();
    let shop = world.shop();
    let mut command = world.localdost(&["review", "--tests", "none", "--format", "json"]);
    let review = Ran::of(command.current_dir(shop.path()), b"").exits(0).json();
    assert_eq!(review["head"], shop.id("topic"));
}

#[test]
fn the_work_tree_has_staged_unstaged_and_untracked_files_but_no_ignored_ones() {
    let world = World::new();
    let repo = world.repo("shop", &[(TOTAL, OLD_TOTAL), (".gitignore", "*.log\n")]);
    repo.write("staged.txt", "a\n");
    repo.git(&["add", "staged.txt"]);
    repo.write(TOTAL, NEW_TOTAL);
    repo.write("untracked.txt", "a\nb\n");
    repo.write("ignored.log", "a\n");

    let review = repo.reviewed(&["--worktree"]);
    assert_eq!(
        counts(&review),
        ["src/checkout/total.js +1 -1", "staged.txt +1 -0", "untracked.txt +2 -0"]
    );
    assert_eq!(review["head"], Value::Null);
    assert_eq!(shown_risks(&review)[0]["kind"], "money");
}

#[test]
fn a_patch_from_a_file_or_a_pipe_gives_the_risks_of_its_clone() {
    let world = World::new();
    let shop = world.shop();
    let from_clone = shop.reviewed(&[]);
    let patch = shop.git(&["format-patch", "--stdout", "main"]);
    world.write("change.patch", &patch);

    let from_file = world.review(&["--diff", "change.patch", "--format", "json"]);
    let args = ["review", "--tests", "none", "--diff", "-", "--format", "json"];
    for ran in [from_file, Ran::of(&mut world.localdost(&args), patch.as_bytes())] {
        let review = ran.exits(0).json();
        assert_eq!(counts(&review), counts(&from_clone));
        assert_eq!(each(&review["risks"], "id"), each(&from_clone["risks"], "id"));
        assert_eq!(review["subject"]["title"], "Double the discount");
    }
}

#[test]
fn a_description_replaces_the_commit_messages() {
    let world = World::new();
    let shop = world.shop();
    assert_has(text(&shop.reviewed(&[])["subject"]["description"]), "Double the discount");
    let review = shop.reviewed(&["--description", "- Members save more"]);
    assert_eq!(review["subject"]["description"], "- Members save more");
}
