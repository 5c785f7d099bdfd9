//! Clones of the less usual kinds.

use localdost_domain::{Content, LackCause};

use super::*;

/// An origin whose branch edits one file. Its clones have that branch checked out.
fn origin() -> Sandbox {
    let origin = Sandbox::with(&[("src/fee.js", b"old\n"), ("docs/guide.md", b"guide\n")]);
    origin.write("src/fee.js", "new\n");
    origin.commit("Change the fee");
    origin.git("config uploadpack.allowFilter true");
    origin
}

impl Sandbox {
    fn make_clone(&self, options: &str) -> PathBuf {
        let clone = tempfile::tempdir_in(self.folder.path()).unwrap().keep();
        self.git(&format!(
            "clone -q {options} file://{} {}",
            self.root().display(),
            clone.display()
        ));
        clone
    }

    fn git_at(&self, folder: &Path, words: &str) -> Vec<u8> {
        self.git(&format!("-C {} {words}", folder.display()))
    }

    /// Git has it since version 2.45.
    fn has_reftable(&self) -> bool {
        let mut init = Command::new("git");
        init.args(["init", "-q", "--ref-format=reftable"]).arg(self.beside("trial"));
        init.output().unwrap().status.success()
    }
}

#[track_caller]
fn assert_is_read_whole(origin: &Sandbox, clone: &Path) {
    fs::create_dir_all(clone.join("src")).unwrap();
    fs::write(clone.join("src/fee.js"), "uncommitted\n").unwrap();
    let before = contents(clone);
    let repo = Repo::open(clone).unwrap();
    assert!(repo.tips().unwrap().iter().any(|tip| tip.name == "topic"));
    for (scope, line) in [
        (repo.between(Some("origin/main"), None), "+1 new"),
        (repo.worktree(Some("origin/main")), "+1 uncommitted"),
    ] {
        let Scope { change, base, head, .. } = scope.unwrap();
        assert_eq!(change.files.len(), 1);
        assert_eq!(edits(&change, "src/fee.js"), ["-1 old", line]);
        for side in [base.unwrap(), head.unwrap()] {
            let copy = TempDir::new().unwrap();
            side.export(copy.path()).unwrap();
            assert_eq!(fs::read(copy.path().join("docs/guide.md")).unwrap(), b"guide\n");
            origin.git_at(copy.path(), "log --stat");
            assert_eq!(side.lacking(), []);
        }
    }
    assert!(contents(clone) == before, "the clone has changed");
}

/// Without times: git touches a pack when it expands a sparse index.
fn contents(clone: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    worktree::fingerprint(clone).into_iter().map(|(path, _, bytes)| (path, bytes)).collect()
}

#[test]
fn partial_sparse_and_shallow_clones_are_read_and_left_as_they_are() {
    let origin = origin();
    for options in ["--filter=blob:none", "--filter=tree:0", "--depth=2 --no-single-branch"] {
        assert_is_read_whole(&origin, &origin.make_clone(options));
    }
    for index in ["--no-sparse-index", "--sparse-index"] {
        let clone = origin.make_clone("--filter=blob:none --sparse");
        origin.git_at(&clone, &format!("sparse-checkout set --cone {index} src"));
        assert_is_read_whole(&origin, &clone);
    }
}

#[test]
fn a_partial_clone_that_cannot_fetch_says_so() {
    let origin = origin();
    let [blobless, treeless] = ["blob:none", "tree:0"].map(|filter| {
        let clone = origin.make_clone(&format!("--filter={filter}"));
        origin.git_at(&clone, "remote set-url origin ../nowhere");
        Repo::open(&clone).unwrap().between(Some("origin/main"), None)
    });
    assert_fails(treeless, "partial clone", "git fetch --refetch");

    let Scope { change, base, .. } = blobless.unwrap();
    assert_eq!(file(&change, "src/fee.js").stat.content, Content::Missing);
    let (base, copy) = (base.unwrap(), TempDir::new().unwrap());
    base.export(copy.path()).unwrap();
    let [lack] = &base.lacking()[..] else { panic!("one file is lacking") };
    assert_eq!((&*lack.path, lack.cause), ("src/fee.js", LackCause::PartialClone));
}

#[test]
fn a_reftable_clone_and_its_linked_work_tree_are_read() {
    let origin = origin();
    if !origin.has_reftable() {
        eprintln!("skipped: this git cannot make a reftable clone");
        return;
    }
    let clone = origin.make_clone("--ref-format=reftable --filter=blob:none");
    origin.git_at(&clone, "worktree add -q -b linked ../linked");
    assert_is_read_whole(&origin, &clone);
    assert_is_read_whole(&origin, &origin.beside("linked"));

    let repo = Repo::open(&origin.beside("linked/src")).unwrap();
    let info = repo.info().unwrap();
    assert_eq!((&*info.name, info.current_branch.as_deref()), ("linked", Some("linked")));
    assert_eq!(info.default_branch.as_deref(), Some("origin/topic"));
    let fixes = [("src/fee.js".to_owned(), "fixed\n".to_owned())].into();
    repo.add_branch("fixes", &origin.id("HEAD"), "Fix the fee", &fixes).unwrap();
    assert_eq!(origin.git_at(&clone, "show fixes:src/fee.js"), b"fixed\n");
}

#[test]
fn a_clone_that_is_deleted_during_a_run_is_said_to_be_gone() {
    let origin = origin();
    let head = origin.repo().between(None, None).unwrap().head.unwrap();
    assert_eq!(head.lost(), None);
    fs::remove_dir_all(origin.root()).unwrap();
    assert_fails(head.export(TempDir::new().unwrap().path()), "shop is gone", "clone it again");
    assert!(head.lost().is_some_and(|error| error.message.contains("is gone")));
}
