//! Secrets stay out of all that is printed or stored, and the clone is only read.

use crate::world::*;

#[test]
fn a_secret_reaches_no_format_and_no_stored_file() {
    // Joined here, so that no scanner takes this file for a leak.
    let tail = "Zq7Lm2Xc9Vb4Nn8Kk1Jj5Hh3Gg6Ff0Dd2Ss4";
    let secret = format!("ghp_{tail}");
    let world = World::new();
    let shop = world.shop_with(&[(".localdost/review.md", &format!("Sign in with {secret}\n"))]);
    let code = NEW_TOTAL.replace("* 2", &format!("* rate(\"{secret}\")"));
    shop.commit(&format!("Use {secret}"), &[(TOTAL, &code)]);
    world.write("change.patch", shop.git(&["format-patch", "--stdout", "main"]));
    shop.write("src/new.js", format!("fetch(\"/api/rates/{secret}\");\n"));

    let described = ["shop", "--description", &secret];
    for source in [&["shop"][..], &described, &["shop", "--worktree"], &["--diff", "change.patch"]]
    {
        for format in ["text", "markdown", "json", "sarif"] {
            let ran = world.review(&[source, &["--format", format]].concat()).exits(0);
            assert!(!format!("{ran:?}").contains(tail), "{source:?} as {format}");
        }
    }
    assert!(!shop.review(&["--head", &secret]).exits(2).stderr.contains(tail));

    let stored = files_below(&world.path("data"));
    let holding = |part: &str| -> Vec<_> {
        let files =
            stored.iter().filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(part));
        files.map(|(path, _)| path.to_str().unwrap()).collect()
    };
    assert_eq!(holding(tail), [""; 0]);
    assert_ne!(holding("[masked]"), [""; 0]);
}

#[test]
fn control_characters_from_a_repo_do_not_reach_the_terminal() {
    let world = World::new();
    let shop = world.shop();
    let code = NEW_TOTAL.replace("2;", "2; // \x1b[2J");
    shop.commit("Clear \x1b[2J it", &[(TOTAL, &code), ("src/\x1b[2J.js", NEW_TOTAL)]);
    // Forced colour leaves our own escapes in, so the repo's must be dropped for their own sake.
    for args in [&["review", "shop", "--tests", "none"][..], &["run", "list"]] {
        let ran = Ran::of(world.localdost(args).env("CLICOLOR_FORCE", "1"), b"").exits(0);
        assert!(!ran.stdout.contains("\x1b[2J"), "{:?}", ran.stdout);
    }
}

#[test]
fn the_clone_keeps_every_byte() {
    let world = World::new();
    let shop = world.shop_with(&[("same.txt", "same\n")]);
    // A newer time on an unchanged file tempts git to refresh the index.
    shop.write("same.txt", "same\n");
    shop.write(TOTAL, OLD_TOTAL);
    shop.write("untracked.js", "run();\n");
    let before = files_below(&shop.path());
    shop.review(&[]).exits(0);
    shop.review(&["--worktree"]).exits(0);
    assert!(files_below(&shop.path()) == before);
}
