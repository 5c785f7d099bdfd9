//! Changes that are larger than a review can read, or than a comment can hold.

use crate::world::*;

#[test]
fn a_file_too_large_to_read_is_listed_and_makes_the_review_incomplete() {
    let world = World::new();
    let shop = world.shop();
    let line = format!("// {}\n", "x".repeat(1020));
    shop.commit("Add a table", &[("src/table.js", &line.repeat(6000))]);

    let review = shop.review(&["--format", "json"]).exits(3).json();
    assert_eq!(each(&review["files"], "path"), [TOTAL, "src/table.js"]);
    assert_eq!(review["files"][1]["added"], 6000);
    assert_has(text(&review["incomplete"][0]), "src/table.js is too large");
    assert_eq!(shown_risks(&review)[0]["kind"], "money");
    assert_has(&shop.review(&[]).exits(3).stdout, "src/table.js is too large");
}

#[test]
fn a_changed_file_that_the_code_map_skips_is_named() {
    let world = World::new();
    let shop = world.shop();
    let line = format!("export const sizes = [{}];\n", "1000000,".repeat(140_000));
    shop.commit("Add a table", &[("src/sizes.js", &line)]);
    assert_has(&shop.reviewed(&[])["notes"].to_string(), "src/sizes.js");
}

#[test]
fn a_change_to_hundreds_of_areas_still_fits_one_comment() {
    let world = World::new();
    let repo = world.repo("shop", &[]);
    for (first, second) in ('a'..='z').flat_map(|first| ('a'..='t').map(move |it| (first, it))) {
        repo.write(&format!("src/shop{first}{second}/total.js"), NEW_TOTAL);
    }
    repo.commit("Open every shop", &[]);
    let review = repo.reviewed(&[]);
    assert_eq!(list(&review["files"]).len(), 520);
    assert!(text(&review["comment"]).len() <= 64_000);
    assert!(list(&review["readability"]).iter().all(|check| check["passed"] == true));
}

#[test]
fn a_change_of_more_files_than_a_review_reads_is_refused() {
    let world = World::new();
    let shop = world.shop();
    let tree = |entry: String, names: usize| {
        let listing: String = (0..names).map(|name| format!("{entry}\tn{name}\n")).collect();
        let mut git = world.command("git");
        Ran::of(git.args(["-C", "shop", "mktree"]), listing.as_bytes()).stdout.trim().to_owned()
    };
    let folder = tree(format!("100644 blob {}", shop.id(&format!("HEAD:{TOTAL}"))), 1000);
    let root = tree(format!("040000 tree {folder}"), 100);
    let head = shop.git(&["commit-tree", &root, "-p", "main", "-m", "Vendor it all"]);
    shop.review(&["--head", head.trim()]).refuses("100001 files", "in parts");
}

#[test]
fn code_with_a_nul_byte_is_named_as_unread_and_a_picture_is_not() {
    let world = World::new();
    let shop = world.shop();
    shop.commit("Hide", &[("src/auth.js", "// \0\nallow();\n"), ("src/logo.png", "\0PNG")]);
    let review = shop.review(&["--format", "json"]).exits(3).json();
    assert_eq!(list(&review["incomplete"]).len(), 1);
    assert_has(text(&review["incomplete"][0]), "src/auth.js");
    assert_has(text(&review["headline"]["result"]), "could not read 1");
}

#[test]
fn a_latin_1_file_beside_a_picture_is_reviewed() {
    let world = World::new();
    let shop = world.shop();
    shop.write(TOTAL, [NEW_TOTAL.as_bytes(), b"export const label = 'Caf\xe9';\n"].concat());
    shop.write("src/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    shop.commit("Add a label", &[]);
    let review = shop.reviewed(&[]);
    assert_eq!(each(&review["files"], "path"), [TOTAL, "src/logo.png"]);
    assert_eq!(shown_risks(&review)[0]["citations"][0]["line"], 2);
}

#[test]
fn a_file_of_millions_of_lines_is_counted_and_named_as_too_large() {
    let world = World::new();
    let shop = world.shop();
    shop.commit("Add a list", &[("data/flags.csv", &"\n".repeat(3_000_000))]);
    let review = shop.review(&["--format", "json"]).exits(3).json();
    assert_eq!(review["files"][0]["added"], 3_000_000);
    assert_has(text(&review["incomplete"][0]), "data/flags.csv is too large");
}
