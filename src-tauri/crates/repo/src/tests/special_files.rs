use std::os::unix::fs::{PermissionsExt, symlink};

use localdost_domain::{Content, FileStatus};

use super::{worktree::uncommitted_change, *};
use crate::from_patch;

/// The work tree, the commit and the saved patch must all tell the same story.
fn read_three_ways(clone: &Sandbox) -> Scope {
    let scope = uncommitted_change(clone);
    let patch = from_patch("a.patch", &clone.git("diff main HEAD")).unwrap();
    assert_eq!(patch.change.files, scope.change.files);
    scope
}

#[test]
fn links_submodules_and_modes() {
    let clone = Sandbox::with(&[("run.sh", b"run\n"), ("becomes-link", b"a\nb\n")]);
    fs::set_permissions(clone.root().join("run.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    clone.remove("becomes-link");
    symlink("run.sh", clone.root().join("becomes-link")).unwrap();
    clone.git("clone -q . library");

    let Scope { change, head, .. } = read_three_ways(&clone);
    let [link, library, script] = [0, 1, 2].map(|at| change.files[at].stat.clone());
    assert_eq!((link.status, link.content), (FileStatus::Modified, Content::Symlink));
    assert_eq!((library.added, library.content), (1, Content::Submodule));
    assert_eq!(script.mode_change.map(|it| [it.from, it.to]).unwrap(), ["100644", "100755"]);
    let head = head.unwrap();
    assert_eq!((head.files().unwrap().len(), head.read("becomes-link")), (1, Ok(None)));
}

#[test]
fn odd_file_names() {
    let clone = Sandbox::with(&[("old \"name\"", b"renamed\n")]);
    clone.remove("old \"name\"");
    clone.write("new\tname", "renamed\n");
    for name in ["a b/c d.txt", "b/a b/x", "line\nbreak", "größe.txt", "-dash", "back\\slash"] {
        clone.write(name, name);
    }
    clone.write("empty and b/spaced", "");
    assert_eq!(read_three_ways(&clone).change.files.len(), 8);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let clone = Sandbox::with(&[]);
    clone.write(OsStr::from_bytes(b"caf\xE9/a"), "acute");
    clone.write(OsStr::from_bytes(b"caf\xE8/a"), "grave");
    for scope in [read_three_ways(&clone), clone.repo().between(None, None).unwrap()] {
        assert_eq!(scope.head.unwrap().read("caf\\xE9/a").unwrap().unwrap(), "acute");
    }
}

#[test]
fn links_are_not_followed_and_pipes_are_not_opened() {
    let clone = Sandbox::with(&[("folder/a", b"inside\n"), ("becomes-pipe", b"a\n")]);
    fs::create_dir(clone.beside("outside")).unwrap();
    fs::write(clone.beside("outside/a"), "private\n").unwrap();
    fs::remove_dir_all(clone.root().join("folder")).unwrap();
    symlink("../outside", clone.root().join("folder")).unwrap();
    symlink("../outside/a", clone.root().join("link")).unwrap();
    clone.remove("becomes-pipe");
    let pipes = ["becomes-pipe", ".gitignore", ".gitattributes"];
    assert!(
        Command::new("mkfifo").args(pipes).current_dir(clone.root()).status().unwrap().success()
    );

    let Scope { change, head, .. } = clone.repo().worktree(None).unwrap();
    assert_eq!(edits(&change, "link"), ["+1 ../outside/a"]);
    assert_eq!(edits(&change, "folder/a"), ["-1 inside"]);
    assert_eq!(edits(&change, "becomes-pipe"), ["-1 a"]);
    let head = head.unwrap();
    for path in ["link", "folder/a", "becomes-pipe", "../outside/a"] {
        assert_eq!(head.read(path), Ok(None));
    }
}
