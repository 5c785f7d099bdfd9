use localdost_domain::{Content, FileStatus};
use proptest::prelude::*;

use super::*;
use crate::from_patch;

const SMALL: &str = "diff --git a/a.js b/a.js\nindex 1111111..2222222 100644\n--- a/a.js\n+++ b/a.js\n\
                     @@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n";
const SUBJECT: &str = "Räume den Warenkorb auf, mit einem Betreff, der für eine Zeile zu lang ist";

fn read(patch: impl AsRef<[u8]>) -> Change {
    from_patch("saved/a.patch", patch.as_ref()).unwrap().change
}

fn varied_clone() -> Sandbox {
    let (cart, moved) = (numbered("cart", 30).replace("cart line 4\n", "\n"), numbered("moved", 9));
    let clone = Sandbox::with(&[
        ("src/cart.js", cart.as_bytes()),
        ("before.js", moved.as_bytes()),
        ("gone.sql", b"-- a comment\n"),
    ]);
    clone.write("src/cart.js", cart.replace("line 5\n", "größe\n").replace("line 30\n", "end"));
    clone.write("after.js", moved + "++ more\n");
    clone.write("logo.png", b"\x89PNG\0");
    clone.write("empty", "");
    clone.remove("before.js");
    clone.remove("gone.sql");
    clone.commit(&format!("{SUBJECT}\n\nWhy it matters."));
    clone
}

#[test]
fn every_way_to_save_a_change_reads_as_the_clone_does() {
    let clone = varied_clone();
    let expected = clone.repo().between(None, None).unwrap().change;
    for command in [
        "diff main HEAD",
        "diff --no-prefix main HEAD",
        "diff --src-prefix=old/ --dst-prefix=new/ --stat -p main HEAD",
        "diff --binary --color=always main HEAD",
        "show",
        "show --color=always --decorate --stat -p",
        "format-patch --stdout main",
    ] {
        let saved = String::from_utf8(clone.git(command)).unwrap();
        let windows = saved.replace('\n', "\r\n");
        for variant in [
            saved.replace("\n \n", "\n\n").into_bytes(),
            format!("```diff\n{saved}```\n").into_bytes(),
            format!("\u{FEFF}{windows}").into_bytes(),
            utf16(&windows),
            saved.replace('\n', "\r").into_bytes(),
            saved.replace('\n', "   \n").into_bytes(),
            saved.replace("\n-- \n", "\n--  \n").into_bytes(),
            saved.into_bytes(),
        ] {
            let Change { files, subject, .. } = read(variant);
            assert_eq!(files, expected.files, "{command}");
            if command.starts_with("diff") {
                assert_eq!(subject.title, "Changes in a.patch");
            } else {
                assert_eq!(subject.title, SUBJECT, "{command}");
                assert_eq!(subject.description, expected.subject.description);
            }
        }
    }
}

#[test]
fn a_series_is_folded_into_its_net_change() {
    let clone = varied_clone();
    clone.git("mv after.js last.js");
    clone.write("src/cart.js", numbered("cart", 30).replace("line 5\n", "five\n"));
    clone.write("gone.sql", "-- a comment\n");
    clone.remove("logo.png");
    clone.commit("Second");
    for command in ["format-patch --stdout main", "log -p main..", "log -p --reverse main.."] {
        let change = read(clone.git(command));
        assert_eq!(rows(&change), clone.numstat("main...HEAD"), "{command}");
        assert_eq!(
            edits(&change, "src/cart.js"),
            ["-4 ", "-5 cart line 5", "+4 cart line 4", "+5 cart five"]
        );
        assert_eq!(change.subject.title, SUBJECT);
    }
}

#[test]
fn reads_the_diff_program() {
    let clone = Sandbox::empty();
    for (path, text) in [
        ("old/src/a b.txt", "one\n"),
        ("new/src/a b.txt", "two\n"),
        ("old/gone.txt", "gone\n"),
        ("new/src/fresh.txt", "fresh\n"),
        ("old/z.png", "\0a"),
        ("new/z.png", "\0b"),
    ] {
        clone.write(path, text);
    }
    let diff = |arguments: &[&str]| {
        let mut diff = Command::new("diff");
        read(
            diff.args(arguments)
                .env("LC_ALL", "C")
                .current_dir(clone.root())
                .output()
                .unwrap()
                .stdout,
        )
    };
    for (flags, one_sided) in [("-ruN", Content::Text), ("-ru", Content::Missing)] {
        let files = diff(&[flags, "old", "new"]).files;
        assert_eq!(
            Vec::from_iter(files.iter().map(|it| (
                &*it.stat.path,
                it.stat.status,
                it.stat.content
            ))),
            [
                ("gone.txt", FileStatus::Deleted, one_sided),
                ("src/a b.txt", FileStatus::Modified, Content::Text),
                ("src/fresh.txt", FileStatus::Added, one_sided),
                ("z.png", FileStatus::Modified, Content::Binary),
            ]
        );
    }
    clone.write("cart.js.orig", "old\n");
    clone.write("cart.js", b"f\xFCr das Caf\xE9\n");
    let change = diff(&["-u", "cart.js.orig", "cart.js"]);
    assert_eq!(edits(&change, "cart.js"), ["-1 old", "+1 f\u{FFFD}r das Caf\u{FFFD}"]);
}

#[test]
fn empty_input_is_an_empty_change() {
    for empty in [&b""[..], b" \r\n", b"\xEF\xBB\xBF", b"\xFF\xFE"] {
        assert_eq!(read(empty).files, []);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (patch, cause) in [
        ("Dear team,\nplease review.\n".to_owned(), "is not a patch"),
        (SMALL.replace("@@ -1,3", "@@ -x,3"), "garbled at line 5"),
        (SMALL.replace("-1,3", "-4294967295,3"), "garbled at line 5"),
        (SMALL.replace("100644", "mode"), "garbled at line 2"),
        (SMALL.replace("+2\n", "wrapped\n+2\n"), "garbled at line 8"),
        (SMALL.replace("+++ b/a.js\n", ""), "garbled at line 4"),
        (format!("{SMALL}+extra\n"), "garbled at line 10"),
        (format!("{SMALL}\n+extra\n"), "garbled at line 11"),
        (format!("{SMALL}noise\n@@ -9 +9 @@\n-a\n+b\n"), "garbled at line 11"),
        (SMALL.repeat(2), "again at line 10"),
        ("diff --cc a.js\n".to_owned(), "combined diff at line 1"),
    ] {
        assert_fails(from_patch("a.patch", patch.as_bytes()), cause, "`git ");
    }
    for lines in 1..SMALL.lines().count() {
        let cut: String = SMALL.split_inclusive('\n').take(lines).collect();
        let cause = format!("cut off at line {lines}");
        assert_fails(from_patch("a.patch", cut.as_bytes()), &cause, "Save it again");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(512))]

    #[test]
    fn any_headers_are_refused_with_a_next_step_or_give_paths(
        text in concat!(
            r"((From 0{40} Mon Sep 17 00:00:00 2001|commit 0{40}|Subject: |diff --git |--- |\+\+\+ |rename (from|to) ",
            r"|@@ -1 \+1 @@|Binary files |[-+ ])",
            r#"(a/|b/|"|\\303|\\|=\?UTF-8\?[qB]\?|=C3|\?=|\x1b\[1m|\[PATCH\]| and |[xé \t]){0,6}\r?\n){0,10}"#
        ),
    ) {
        match from_patch("a.patch", text.as_bytes()) {
            Err(error) => prop_assert!(!error.hint.is_empty()),
            Ok(scope) => prop_assert!(scope.change.files.len() <= text.lines().count()),
        }
    }

    #[test]
    fn a_mangled_patch_is_refused_or_adds_up(
        picks in prop::collection::vec(0..9usize, 0..4),
        noise in prop::collection::vec((0..200usize, any::<u8>()), 0..3),
    ) {
        let lines = Vec::from_iter(SMALL.split_inclusive('\n'));
        let mut patch = SMALL.to_owned().into_bytes();
        patch.extend(picks.iter().flat_map(|&at| lines[at].bytes()));
        for (at, byte) in noise {
            patch.insert(at.min(patch.len()), byte);
        }
        match from_patch("a.patch", &patch) {
            Err(error) => prop_assert!(error.message.contains("line "), "{error}"),
            Ok(Scope { change, .. }) => for FileChange { stat, .. } in &change.files {
                prop_assert_eq!(edits(&change, &stat.path).len() as u32, stat.added + stat.removed);
            },
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn a_folded_series_turns_the_first_version_into_the_last(
        commits in prop::collection::vec(prop::collection::vec((0..30usize, 0..3usize, 0..3usize), 1..4), 2..4),
        context in 0..4,
    ) {
        // Empty commits alone make no diff.
        prop_assume!(commits.iter().flatten().any(|(_, removed, added)| removed + added > 0));
        let first = numbered("first", 60);
        let clone = Sandbox::with(&[("a", first.as_bytes())]);
        let mut last = Vec::from_iter(first.lines().map(str::to_owned));
        for (number, commit) in commits.iter().enumerate() {
            for &(at, removed, added) in commit {
                last.splice(at..at + removed, (0..added).map(|it| format!("{number} {at} {it}")));
            }
            clone.write("a", last.join("\n") + "\n");
            clone.commit("Edit");
        }
        let change = read(clone.git(&format!("format-patch --stdout -U{context} main")));
        let lines = || change.files.iter().flat_map(|it| &it.hunks).flat_map(|it| &it.lines);
        let mut rebuilt = Vec::from_iter(first.lines());
        for line in lines().rev().filter(|line| line.new.is_none()) {
            prop_assert_eq!(rebuilt.remove(line.old.unwrap() as usize - 1), &line.text);
        }
        for line in lines().filter(|line| line.old.is_none()) {
            rebuilt.insert(line.new.unwrap() as usize - 1, &line.text);
        }
        prop_assert_eq!(rebuilt, last);
    }
}
