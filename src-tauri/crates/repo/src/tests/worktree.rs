use std::time::SystemTime;

use super::*;

/// Reads the work, which must equal what git commits of it.
pub(super) fn uncommitted_change(clone: &Sandbox) -> Scope {
    let work = clone.repo().worktree(None).unwrap();
    let committed = clone.committed_change();
    assert_eq!(work.change.files, committed.change.files);
    assert_eq!(work.head.as_ref().unwrap().files(), committed.head.unwrap().files());
    work
}

#[test]
fn staged_unstaged_and_untracked_work_all_count() {
    let text = numbered("moved", 20);
    let clone = Sandbox::with(&[
        ("staged", b"a\n"),
        ("unstaged", b"b\n"),
        ("undone", b"c\n"),
        ("gone", b"d\n"),
        ("folder/inner", b"e\n"),
        ("before", text.as_bytes()),
    ]);
    clone.write("staged", "staged\n");
    clone.write("undone", "staged, then undone\n");
    clone.write("promised", "promised\n");
    clone.git("add staged undone");
    clone.git("add --intent-to-add promised");
    clone.write("undone", "c\n");
    clone.write("unstaged", "B\n");
    clone.write("new/after", text + "more\n");
    ["gone", "before", "folder/inner"].into_iter().for_each(|path| clone.remove(path));
    fs::remove_dir(clone.root().join("folder")).unwrap();
    clone.write("folder", "now a file\n");

    let Scope { change, base, head, .. } = uncommitted_change(&clone);
    assert_eq!(change.files.len(), 7);
    assert_eq!((&*change.subject.title, change.head), ("Uncommitted work on topic", None));
    assert_eq!(base.unwrap().read("unstaged").unwrap().unwrap(), "b\n");
    assert_eq!(head.unwrap().read("unstaged").unwrap().unwrap(), "B\n");
}

#[test]
fn ignored_files_are_left_out_unless_tracked() {
    let clone = Sandbox::with(&[("build/tracked.log", b"a\n")]);
    clone.write(".gitignore", "# notes\r\n*.log \r\n/build/\n!keep.log\ndocs/**/draft\n");
    clone.write("src/.gitignore", "!debug.log\n/local\n");
    clone.write(".git/info/exclude", "private\n");
    let paths = "build/tracked.log build/keep.log a.log keep.log src/debug.log src/local local \
                 src/build/a src/deep/local private docs/a/b/draft docs/final";
    paths.split(' ').for_each(|path| clone.write(path, path));
    assert_eq!(uncommitted_change(&clone).change.files.len(), 9);
}

#[test]
fn line_ends_that_git_would_convert_are_no_change() {
    let clone = Sandbox::with(&[("lf.txt", b"a\nb\n"), ("crlf.txt", b"a\r\nb\r\n")]);
    clone.git("config core.autocrlf true");
    clone.write(".gitattributes", "*.raw -text\n");
    for path in ["lf.txt", "crlf.txt", "new.raw"] {
        clone.write(path, "a\r\nB\r\n");
    }
    let change = uncommitted_change(&clone).change;
    assert_eq!(edits(&change, "lf.txt"), ["-2 b", "+2 B"]);
    assert_eq!(edits(&change, "crlf.txt"), ["-2 b", "+2 B"]);
}

#[test]
fn files_outside_a_sparse_checkout_are_not_deleted() {
    let clone = Sandbox::with(&[("in/a", b"a\n"), ("out/b", b"b\n")]);
    clone.git("sparse-checkout set in");
    let scope = clone.repo().worktree(None).unwrap();
    assert_eq!(scope.change.files, []);
    assert_eq!(scope.head.unwrap().read("out/b").unwrap().unwrap(), "b\n");
}

#[test]
fn a_base_adds_the_branch_s_commits() {
    let clone = Sandbox::with(&[]);
    clone.write("committed", "a\n");
    clone.commit("Add a file");
    clone.write("untracked", "b\n");
    assert_eq!(clone.repo().worktree(None).unwrap().change.files.len(), 1);
    let change = clone.repo().worktree(Some("main")).unwrap().change;
    assert_eq!((change.files.len(), &*change.subject.description), (2, "Add a file"));
}

#[test]
fn works_before_the_first_commit_and_its_id_follows_the_content() {
    let clone = Sandbox::empty();
    let read = |text: &str| {
        clone.write("a.txt", text);
        clone.repo().worktree(None).unwrap()
    };
    let Scope { change, base, head, .. } = read("one\n");
    assert_eq!((edits(&change, "a.txt"), change.base), (vec!["+1 one".to_owned()], None));
    assert_eq!(base.unwrap().files(), Ok(Vec::new()));
    let head = head.unwrap();
    assert_eq!(head.id(), read("one\n").head.unwrap().id());
    assert_ne!(head.id(), read("two\n").head.unwrap().id());
    assert_eq!(head.read("a.txt").unwrap().unwrap(), "one\n", "a later save changes nothing");
}

#[test]
fn the_clone_is_only_read_and_none_of_its_programs_run() {
    let clone = Sandbox::with(&[("touched", b"a\n"), ("edited", b"b\n")]);
    clone.write("committed", "c\n");
    clone.commit("Change");
    clone.write(".gitattributes", "* filter=spy diff=spy\n");
    for setting in ["filter.spy.clean", "diff.spy.textconv", "core.fsmonitor"] {
        clone.git_with(&["config", setting, "touch ran; cat"]);
    }
    clone.write("touched", "a\n");
    clone.write("edited", "B\n");

    let before = fingerprint(&clone.root());
    let repo = clone.repo();
    repo.info().unwrap();
    for scope in [repo.between(None, None).unwrap(), repo.worktree(Some("main")).unwrap()] {
        assert!(scope.head.unwrap().read("edited").unwrap().is_some());
    }
    assert_eq!(fingerprint(&clone.root()), before);
}

pub(super) fn fingerprint(path: &Path) -> Vec<(PathBuf, SystemTime, Option<Vec<u8>>)> {
    let modified = path.metadata().unwrap().modified().unwrap();
    let mut all = vec![(path.to_owned(), modified, fs::read(path).ok())];
    for child in fs::read_dir(path).into_iter().flatten() {
        all.extend(fingerprint(&child.unwrap().path()));
    }
    all.sort();
    all
}
