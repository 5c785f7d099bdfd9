use super::*;

#[test]
fn a_path_that_is_no_clone_is_named() {
    let clone = Sandbox::with(&[("a.txt", b"a\n")]);
    assert_fails(Repo::open(&clone.beside("nowhere")), "nowhere does not exist", "git clone");
    assert_fails(Repo::open(clone.folder.path()), "is not a git repository", "--diff");
    assert_fails(Repo::open(&clone.root().join("a.txt")), "is a file", "--diff");
    clone.git("init -q --object-format=sha256 ../modern");
    assert_fails(Repo::open(&clone.beside("modern")), "cannot read", "--diff");
}

#[test]
fn a_repo_with_no_commits_points_to_the_work_tree() {
    assert_fails(Sandbox::empty().repo().between(None, None), "no commits", "--worktree");
}

#[test]
fn an_unknown_revision_gets_a_suggestion() {
    let clone = Sandbox::with(&[("a.txt", b"a\n")]);
    clone.git("update-ref refs/remotes/origin/release main");
    for (given, cause, fix) in [
        ("topci", "named `topci`", "Did you mean `topic`?"),
        ("release", "named `release`", "Did you mean `origin/release`?"),
        ("master", "named `master`", "Did you mean `main`?"),
        ("something-else", "named `something-else`", "git fetch"),
        ("main~9", "named `main~9`", "main"),
        (&"1".repeat(40), "named `1111", "git fetch"),
        ("", "named ``", "git branch"),
        ("a\0b", "named `a", "git branch"),
        ("main...topic", "is a range", "--base and --head"),
        ("main:a.txt", "is not a commit", "branch"),
    ] {
        assert_fails(clone.repo().between(Some(given), None), cause, fix);
    }
}

#[test]
fn a_clone_with_no_default_branch_asks_for_a_base() {
    let clone = Sandbox::with(&[]);
    clone.git("branch -D main");
    assert_fails(clone.repo().between(None, None), "no default branch", "--base");
}

#[test]
fn a_shallow_clone_works_only_if_it_has_the_merge_base() {
    let clone = Sandbox::with(&[]);
    clone.git("checkout -q main");
    clone.commit("Second");
    clone.git("checkout -q -B topic");
    clone.write("a.txt", "a\n");
    clone.commit("Change");
    clone.git("checkout -q main");
    clone.commit("Move on");
    let shallow = |depth: u32| {
        clone.git(&format!("clone -q --no-local --no-single-branch --depth {depth} . ../{depth}"));
        Repo::open(&clone.beside(&depth.to_string())).unwrap().between(None, Some("origin/topic"))
    };
    assert_fails(shallow(1), "shallow", "git fetch --unshallow");
    assert_eq!(rows(&shallow(2).unwrap().change), clone.numstat("main...topic"));
}

#[test]
fn unrelated_histories_are_named() {
    let clone = Sandbox::with(&[]);
    clone.git("checkout -q --orphan pages");
    clone.commit("Start again");
    assert_fails(clone.repo().between(None, None), "main and pages have unrelated", "--base");
}

#[test]
fn a_bare_clone_has_no_work_tree() {
    let clone = Sandbox::with(&[]);
    clone.git("clone -q --bare . ../bare");
    assert_fails(Repo::open(&clone.beside("bare")).unwrap().worktree(None), "bare", "--base");
}
