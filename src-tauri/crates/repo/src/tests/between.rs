use localdost_domain::{Content, FileStatus};
use localdost_secrets::MASK;
use proptest::prelude::*;

use super::*;
use crate::{MAX_FILE_BYTES, NewRepo, decode};

#[test]
fn a_change_starts_at_the_merge_base_though_the_base_moved_on() {
    let clone = Sandbox::with(&[("cart.js", b"function total() {\n1\n2\n3\n4\n5\n}\n")]);
    let start = clone.id("main");
    clone.write("cart.js", "function total() {\n1\n2\n3\n4\nfive\n}");
    clone.commit("Spell out five\n\nIt reads better.");
    clone.git("checkout -q main");
    clone.write("later.txt", "later\n");
    clone.commit("Move on");

    let change = clone.repo().between(None, Some("topic")).unwrap().change;
    assert_eq!(rows(&change), clone.numstat("main...topic"));
    assert_eq!(edits(&change, "cart.js"), ["-6 5", "-7 }", "+6 five", "+7 }"]);
    assert_eq!(change.files[0].hunks[0].heading, "function total() {");
    assert_eq!((change.base, change.head), (Some(start), Some(clone.id("topic"))));
    assert_eq!(change.subject.title, "Spell out five");
    assert_eq!(change.subject.description, "Spell out five\n\nIt reads better.");
}

#[test]
fn several_commits_take_their_title_from_the_branch_or_the_first_commit() {
    let clone = Sandbox::with(&[]);
    clone.git("checkout -q -b feature/SHOP-12-saved_cards");
    clone.commit("First");
    clone.commit("Second");
    let subject = |head| clone.repo().between(None, head).unwrap().change.subject;

    let named = subject(None);
    assert_eq!((&*named.title, &*named.description), ("SHOP-12 saved cards", "First\n\nSecond"));
    assert_eq!(named.base_name.unwrap(), "main");
    assert_eq!(named.head_name.unwrap(), "feature/SHOP-12-saved_cards");
    let id = clone.id("HEAD");
    let unnamed = subject(Some(&id));
    assert_eq!((&*unnamed.title, &*unnamed.head_name.unwrap()), ("First", &id[..7]));
    assert_eq!(subject(Some("HEAD~0")).title, "First");
}

#[test]
fn opens_a_subfolder_a_linked_work_tree_and_a_bare_clone() {
    let clone = Sandbox::with(&[("src/a.txt", b"a\n")]);
    clone.write("src/a.txt", "b\n");
    let expected = clone.committed_change().change.files;
    clone.git("worktree add -q ../linked main");
    clone.git("clone -q --bare . ../store.git");
    for (folder, name) in [("shop/src", "shop"), ("linked/src", "linked"), ("store.git", "store")] {
        let repo = Repo::open(&clone.beside(folder)).unwrap();
        assert_eq!(repo.between(Some("main"), Some("topic")).unwrap().change.files, expected);
        let info = repo.info().unwrap();
        assert_eq!((&*info.name, info.bare), (name, name == "store"));
    }
}

#[test]
fn the_remote_names_the_default_branch() {
    let clone = Sandbox::with(&[]);
    clone.git("update-ref refs/remotes/origin/stable main");
    clone.git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/stable");
    let info = clone.repo().info().unwrap();
    assert_eq!(info.branches, ["main", "topic", "origin/stable"]);
    assert_eq!(info.default_branch.unwrap(), "origin/stable");
    assert_eq!(info.current_branch.unwrap(), "topic");
    assert_eq!(clone.repo().between(None, None).unwrap().change.files, []);
}

#[test]
fn personal_settings_do_not_alter_the_change() {
    let text = numbered("cart", 20);
    let clone = Sandbox::with(&[("old.js", text.as_bytes())]);
    clone.remove("old.js");
    clone.write("new.js", text.replace("line 7\n", "line  7\n"));
    let expected = clone.committed_change().change;
    assert_eq!(expected.files[0].stat.status, FileStatus::Renamed);

    let attributes = clone.beside("attributes");
    fs::write(&attributes, "* -diff\n").unwrap();
    clone.git_with(&["config", "core.attributesFile", attributes.to_str().unwrap()]);
    for setting in ["diff.renames false", "diff.algorithm patience", "diff.context 9"] {
        clone.git(&format!("config {setting}"));
    }
    assert_ne!(rows(&expected), clone.numstat("main...HEAD"));
    assert_eq!(clone.repo().between(None, None).unwrap().change, expected);
}

#[test]
fn utf_8_and_utf_16_are_decoded_and_other_bytes_hide_no_edit() {
    let clone = Sandbox::with(&[("accent.js", b"'\xE9'\n"), ("wide.cs", &utf16("a\r\nb\r\n"))]);
    clone.write("accent.js", b"'\xE8'\n");
    clone.write("wide.cs", utf16("a\r\nß\r\n"));
    clone.write("latin.py", b"# f\xFCr das Caf\xE9\n");
    clone.write("windows.txt", "\u{FEFF}one\r\ntwo\r\n");
    clone.write("logo.png", b"\x89PNG\0\0\x01");

    let Scope { change, head, .. } = clone.committed_change();
    assert_eq!(edits(&change, "accent.js"), ["-1 '\u{FFFD}'", "+1 '\u{FFFD}'"]);
    assert_eq!(edits(&change, "wide.cs"), ["-2 b", "+2 ß"]);
    assert_eq!(edits(&change, "latin.py"), ["+1 # f\u{FFFD}r das Caf\u{FFFD}"]);
    assert_eq!(edits(&change, "windows.txt"), ["+1 one", "+2 two"]);
    assert_eq!(file(&change, "wide.cs").stat.content, Content::Text);
    assert_eq!(file(&change, "logo.png").stat.content, Content::Binary);
    let head = head.unwrap();
    assert_eq!(head.read("wide.cs").unwrap().unwrap(), "a\nß\n");
    assert_eq!(head.read("windows.txt").unwrap().unwrap(), "one\ntwo\n");
    assert_eq!(head.read("logo.png"), Ok(None));
}

#[test]
fn a_file_marked_as_binary_counts_no_lines_but_cannot_hide_them() {
    let clone = Sandbox::with(&[(".gitattributes", b"*.js binary\n")]);
    clone.write("src/.gitattributes", "open.js diff\n");
    clone.write("src/hidden.js", "steal()\n");
    clone.write("src/open.js", "greet()\n");
    let change = clone.committed_change().change;
    assert_eq!(file(&change, "src/hidden.js").stat.added, 0);
    assert_eq!(edits(&change, "src/hidden.js"), ["+1 steal()"]);
}

#[test]
fn a_large_file_is_counted_but_not_read() {
    let text = numbered(&"x".repeat(1000), MAX_FILE_BYTES as usize / 1000);
    let clone = Sandbox::with(&[("dump.sql", text.as_bytes())]);
    clone.write("dump.sql", text.replace("line 7\n", "seven\nand more\n"));
    let Scope { change, head, .. } = clone.committed_change();
    let FileChange { stat, hunks } = &change.files[0];
    assert_eq!((stat.content, stat.added, hunks.len()), (Content::TooLarge, 2, 0));
    assert_eq!(head.unwrap().read("dump.sql"), Ok(None));
}

#[test]
fn a_partial_clone_lists_the_files_that_it_lacks() {
    let clone = Sandbox::with(&[("old.txt", numbered("old", 200).as_bytes())]);
    clone.remove("old.txt");
    clone.write("big.txt", numbered("big", 200));
    clone.write("small.txt", "small\n");
    clone.commit("Change");
    clone.git("config uploadpack.allowFilter true");
    clone.git("clone -q --bare --no-local --filter=blob:limit=1k . ../partial");
    clone.git("-C ../partial remote set-url origin ../nowhere");

    let scope = Repo::open(&clone.beside("partial")).unwrap().between(Some("main"), None).unwrap();
    let contents = Vec::from_iter(scope.change.files.iter().map(|file| file.stat.content));
    assert_eq!(contents, [Content::Missing, Content::Missing, Content::Text]);
    assert_eq!(scope.head.unwrap().read("big.txt"), Ok(None));
}

#[test]
fn snapshots_serve_many_threads() {
    let clone = Sandbox::with(&[("a/b.txt", b"a/b.txt"), ("a.txt", b"a.txt"), ("z", b"z")]);
    clone.write("a/c/d.txt", "a/c/d.txt");
    let Scope { base, head, .. } = clone.committed_change();
    let (base, head) = (base.unwrap(), head.unwrap());
    let files = head.files().unwrap();
    assert_eq!(
        Vec::from_iter(files.iter().map(|it| &it.path)),
        ["a.txt", "a/b.txt", "a/c/d.txt", "z"]
    );
    std::thread::scope(|threads| {
        for file in &files {
            threads.spawn(|| {
                assert_eq!(head.read(&file.path).unwrap().unwrap(), file.path);
                assert_eq!(head.blob_id(&file.path), Some(file.blob));
            });
        }
    });
    assert_ne!(base.id(), head.id());
    for absent in ["a/c/d.txt", "a", "", "../z", "z/z"] {
        assert_eq!((base.read(absent), base.blob_id(absent)), (Ok(None), None));
    }
}

#[test]
fn lines_are_the_real_ones_and_a_title_is_masked() {
    let token = ["ghp", &"a1B2".repeat(9)].join("_");
    let code = |last: &str| format!("connect('{token}')\n{}{last}\n", " step\n".repeat(9));
    let clone = Sandbox::with(&[("app.js", code("old").as_bytes())]);
    clone.write("app.js", code(&token));
    clone.commit(&format!("Use {token}"));
    let Scope { change, head, .. } = clone.repo().between(None, None).unwrap();
    assert_eq!(change.subject.title, format!("Use {MASK}"));
    assert_eq!(change.files[0].hunks[0].heading, format!("connect('{token}')"));
    assert_eq!(head.unwrap().read("app.js"), Ok(Some(code(&token))));
}

#[test]
fn a_new_repo_has_the_same_ids_each_time_and_a_clean_work_tree() {
    let build = || {
        let clone = Sandbox { folder: TempDir::new().unwrap() };
        let new = NewRepo::init(&clone.root()).unwrap();
        new.commit("main", "Start", &[("a/b.txt", Some(b"b\n")), ("c", Some(b"c\n"))]).unwrap();
        let id = new.commit("topic", "Swap", &[("c", None), ("d", Some(b"d\n"))]).unwrap();
        assert!(clone.root().join("c").exists() && clone.git("status --porcelain").is_empty());
        new.check_out("topic").unwrap();
        assert!(clone.root().join("d").exists() && clone.git("status --porcelain").is_empty());
        assert_eq!(clone.git("diff --name-status main HEAD"), b"D\tc\nA\td\n");
        assert_fails(NewRepo::init(&clone.root()), "is taken", "empty folder");
        id
    };
    assert_eq!(build(), build());
}

/// Files with few names and few different lines, so that many could be renames of each other.
fn lookalikes() -> impl Strategy<Value = Vec<(String, String)>> {
    let lines = prop::collection::vec("(a|bb|ccc|d{70})\r?\n", 0..6);
    prop::collection::vec(("[xy]/[a-f]", lines.prop_map(|lines| lines.concat())), 0..12)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn renames_are_paired_as_git_pairs_them(old in lookalikes(), new in lookalikes()) {
        let clone = Sandbox::empty();
        old.iter().for_each(|(path, text)| clone.write(format!("old/{path}"), text));
        clone.commit("Start");
        clone.git("checkout -q -b topic");
        fs::remove_dir_all(clone.root().join("old")).ok();
        new.iter().for_each(|(path, text)| clone.write(format!("new/{path}"), text));
        clone.committed_change();
    }

    #[test]
    fn decoding_keeps_the_lines_of_any_text(bytes in prop::collection::vec(1u8..0xFE, 0..300)) {
        let line_ends = bytes.iter().filter(|&&byte| byte == b'\n').count();
        prop_assert_eq!(decode(&bytes).unwrap().matches('\n').count(), line_ends);
    }
}
