//! What a scratch checkout holds.

use localdost_domain::{Content, LackCause, Snapshot};

use super::*;
use crate::checkout::lfs::Pointer;

const PICTURE: &[u8] = b"\x89PNG\0 all of the picture";

impl Sandbox {
    /// Returns the new folder's name beside the clone.
    fn export(&self, side: &dyn Snapshot) -> String {
        let folder = tempfile::tempdir_in(self.folder.path()).unwrap().keep();
        side.export(&folder).unwrap();
        folder.file_name().unwrap().to_str().unwrap().to_owned()
    }

    fn git_in(&self, folder: &str, words: &str) -> String {
        let printed = self.git(&format!("-C ../{folder} {words}"));
        String::from_utf8(printed).unwrap().trim_end().to_owned()
    }

    fn text_in(&self, folder: &str, path: &str) -> String {
        fs::read_to_string(self.beside(folder).join(path)).unwrap()
    }

    fn add_submodule(&self, other: &Sandbox, path: &str) {
        self.git(&format!("submodule -q add {} {path}", other.root().display()));
        self.git("submodule -q update --init --recursive");
        self.commit("Add a submodule");
    }

    /// Does what the LFS filter does, and returns the place of the stored file.
    fn add_to_lfs(&self, path: &str, content: &[u8]) -> PathBuf {
        self.write(path, content);
        let pointer = Pointer::of_file(fs::File::open(self.root().join(path)).unwrap()).unwrap();
        let stored = pointer.place_in(&self.root().join(".git/lfs"));
        self.write(&stored, content);
        self.write(path, pointer.to_bytes());
        stored
    }
}

/// A shop whose branch moves `vendor/fees`, which has `rates` within it, to a commit with a new fee.
fn shop_with_a_bump() -> Sandbox {
    let rates = Sandbox::with(&[("rate", b"15\n")]);
    let fees = Sandbox::with(&[("fee", b"old\n")]);
    fees.add_submodule(&rates, "rates");
    let shop = Sandbox::empty();
    shop.add_submodule(&fees, "vendor/fees");
    shop.git("checkout -q -b topic");
    fees.write("fee", "new\n");
    fees.commit("Change the fee");
    shop.git("-C vendor/fees pull -q");
    shop.commit("Move the submodule");
    shop
}

fn causes(side: &dyn Snapshot) -> Vec<(String, LackCause)> {
    side.lacking().into_iter().map(|lack| (lack.path, lack.cause)).collect()
}

#[test]
fn each_side_has_its_pinned_submodules() {
    let shop = shop_with_a_bump();
    let scope = shop.repo().between(None, None).unwrap();
    for (side, fee) in [(scope.base.unwrap(), "old\n"), (scope.head.unwrap(), "new\n")] {
        let copy = shop.export(&*side);
        assert_eq!(shop.text_in(&copy, "vendor/fees/fee"), fee);
        assert_eq!(shop.text_in(&copy, "vendor/fees/rates/rate"), "15\n");
        assert_eq!(side.unmasked("vendor/fees/rates/rate").unwrap(), b"15\n");
        assert_eq!(shop.git_in(&copy, "status --porcelain"), "");
        assert_eq!(side.lacking(), []);
        assert!(side.submodule_paths().contains(&"vendor/fees/rates/rate".to_owned()));
    }
}

#[test]
fn a_submodule_that_the_checked_out_branch_has_removed_is_still_found() {
    let shop = shop_with_a_bump();
    shop.git("rm -q -r vendor/fees");
    shop.commit("Remove the submodule");
    let base = shop.repo().between(None, None).unwrap().base.unwrap();
    assert_eq!(shop.text_in(&shop.export(&*base), "vendor/fees/rates/rate"), "15\n");
}

#[test]
fn uncommitted_work_within_a_submodule_is_a_change() {
    let shop = shop_with_a_bump();
    assert_eq!(shop.repo().worktree(None).unwrap().change.files, []);
    shop.write("vendor/fees/rates/rate", "20\n");
    let Scope { change, head, .. } = shop.repo().worktree(None).unwrap();
    assert_eq!(file(&change, "vendor/fees").stat.content, Content::Submodule);
    assert!(edits(&change, "vendor/fees")[1].ends_with("-dirty"));
    assert_eq!(shop.text_in(&shop.export(&*head.unwrap()), "vendor/fees/rates/rate"), "20\n");
}

#[test]
fn a_submodule_that_the_clone_lacks_is_named_with_its_cause() {
    let shop = shop_with_a_bump();
    shop.git("clone -q . ../plain");
    let head = Repo::open(&shop.beside("plain")).unwrap().files_at(Some("HEAD")).unwrap();
    assert_eq!(causes(&*head), [("vendor/fees".to_owned(), LackCause::Submodule)]);
    assert!(shop.beside(&shop.export(&*head)).join("vendor/fees").is_dir());

    shop.git(&format!("update-index --cacheinfo 160000,{},vendor/fees", "1".repeat(40)));
    shop.git("commit -q -m Unfetched");
    let head = shop.repo().files_at(Some("HEAD")).unwrap();
    assert_eq!(causes(&*head), [("vendor/fees".to_owned(), LackCause::SubmoduleCommit)]);
}

#[test]
fn pulled_lfs_files_are_whole_and_the_others_are_named() {
    let shop = Sandbox::with(&[(".gitattributes", b"*.png filter=lfs -text\n")]);
    shop.add_to_lfs("pulled.png", PICTURE);
    shop.add_to_lfs("sample-pointer.txt", PICTURE);
    fs::remove_file(shop.add_to_lfs("unpulled.png", b"another")).unwrap();
    let Scope { change, head, .. } = shop.committed_change();
    assert_eq!(file(&change, "pulled.png").stat.content, Content::Binary);
    let head = head.unwrap();
    let copy = shop.export(&*head);
    assert_eq!(fs::read(shop.beside(&copy).join("pulled.png")).unwrap(), PICTURE);
    assert_eq!(head.unmasked("pulled.png").unwrap(), PICTURE);
    assert!(shop.text_in(&copy, "sample-pointer.txt").starts_with("version https"));
    assert_eq!(causes(&*head), [("unpulled.png".to_owned(), LackCause::LfsObject)]);
    assert_eq!(shop.git_in(&copy, "status --porcelain"), "");

    shop.write("pulled.png", PICTURE);
    assert_eq!(shop.repo().worktree(None).unwrap().change.files, []);
    shop.write("pulled.png", "edited");
    let work = shop.repo().worktree(None).unwrap().head.unwrap();
    assert_eq!(shop.text_in(&shop.export(&*work), "pulled.png"), "edited");
}

#[test]
fn git_answers_in_a_checkout_as_in_the_clone() {
    let shop = Sandbox::with(&[(".gitattributes", b"*.csv eol=crlf\n"), ("a.csv", b"1\n2\n")]);
    shop.git("tag -a v1.2.0 -m Release");
    shop.write("src/cart.js", "cart\n");
    let head = shop.committed_change().head.unwrap();
    for copy in [shop.export(&*head), shop.export(&*head)] {
        for question in [
            "rev-parse HEAD --abbrev-ref HEAD --is-shallow-repository",
            "describe --dirty --long",
            "ls-files --stage",
            "status --porcelain",
            "log --patch",
            "diff-index HEAD",
        ] {
            assert_eq!(shop.git_in(&copy, question), shop.git_in("shop", question), "{question}");
        }
        shop.git_in(&copy, "fsck --strict");
        assert_eq!(shop.text_in(&copy, "a.csv"), "1\r\n2\r\n");
    }
}

#[test]
fn a_long_history_is_cut_behind_its_nearest_tag() {
    let shop = Sandbox::with(&[]);
    let writer = crate::NewRepo::init(&shop.beside("long")).unwrap();
    for number in 0..130 {
        writer.commit("main", &format!("Commit {number}"), &[]).unwrap();
    }
    shop.git_in("long", "tag v1 main~120");
    let head = Repo::open(&shop.beside("long")).unwrap().files_at(None).unwrap();
    let copy = shop.export(&*head);
    assert_eq!(shop.git_in(&copy, "describe --tags"), shop.git_in("long", "describe --tags"));
    assert_eq!(shop.git_in(&copy, "rev-list --count HEAD"), "122");
}

#[test]
fn a_checkout_has_nothing_private_and_no_way_back_to_the_clone() {
    let shop = Sandbox::with(&[("a.txt", b"a\n")]);
    shop.git("remote add origin https://ann:hunter2@example.com/shop.git");
    shop.write(".git/hooks/pre-commit", "#!/bin/sh\n");
    shop.write("a.txt", "stashed\n");
    let stashed = shop.git_in("shop", "hash-object a.txt");
    shop.git("stash -q");
    let before = worktree::fingerprint(&shop.root());

    let copy = shop.export(&*shop.repo().files_at(Some("HEAD")).unwrap());
    let all_objects = shop.git_in(&copy, "cat-file --batch-check --batch-all-objects");
    assert!(!all_objects.contains(&stashed));
    for (path, _, bytes) in worktree::fingerprint(&shop.beside(&copy)) {
        let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
        assert!(!path.ends_with("pre-commit") && !path.is_symlink(), "{path:?}");
        assert!(!text.contains("hunter2") && !text.contains(shop.root().to_str().unwrap()));
    }
    shop.git_in(&copy, "commit -q --allow-empty -m Test");
    shop.git_in(&copy, "gc -q --prune=now");
    assert_eq!(worktree::fingerprint(&shop.root()), before);
}

#[test]
fn uncommitted_work_is_staged_in_its_checkout_as_it_was_first_read() {
    let shop = Sandbox::with(&[("a.txt", b"a\n")]);
    shop.write("a.txt", "edited\n");
    shop.write("new.txt", "new\n");
    let work = shop.repo().worktree(None).unwrap().head.unwrap();
    shop.write("a.txt", "saved again\n");
    let copy = shop.export(&*work);
    assert_eq!(shop.git_in(&copy, "status --porcelain"), "M  a.txt\nA  new.txt");
    assert_eq!(shop.text_in(&copy, "a.txt"), "edited\n");
}
