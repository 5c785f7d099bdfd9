//! libgit2 cannot open a reftable clone. A mirror is a temporary git folder that it can open: the
//! refs as git lists them now, and links to the clone's objects, index and settings.

use std::{
    error::Error,
    ffi::{OsStr, OsString},
    fs,
    os::unix::{
        ffi::{OsStrExt, OsStringExt},
        fs::symlink,
    },
    path::{Path, PathBuf},
};

use localdost_domain::Result;

use super::{Folders, program::ask};
use crate::errors::bad_input;

type Attempt<T> = Result<T, Box<dyn Error>>;

pub(super) fn of_clone(folder: &Path) -> Result<Folders> {
    build(folder).map_err(|cause| {
        bad_input(
            format!(
                "The clone at {} has a format that localdost cannot read: {cause}.",
                folder.display()
            ),
            "A reftable clone needs git 2.45 or later on the PATH. You can also save the change \
             with `git diff BASE...HEAD > change.patch` and pass it with --diff.",
        )
        .window_hint("Install git 2.45 or later for a reftable clone, or review a saved patch.")
    })
}

fn build(folder: &Path) -> Attempt<Folders> {
    if ask(folder, &["rev-parse", "--show-object-format"])? != b"sha1" {
        return Err("its object ids are not SHA-1".into());
    }
    let path_of = |option: &str| {
        let printed = ask(folder, &["rev-parse", "--path-format=absolute", option]);
        printed.map(|bytes| PathBuf::from(OsString::from_vec(bytes)))
    };
    let work_dir = path_of("--show-toplevel").ok();
    let git_dir = path_of("--git-dir")?;
    let common_dir = path_of("--git-common-dir")?;

    let mirror = tempfile::Builder::new().prefix("localdost-refs-").tempdir()?;
    for name in ["objects", "shallow", "info"] {
        symlink(common_dir.join(name), mirror.path().join(name))?;
    }
    symlink(git_dir.join("index"), mirror.path().join("index"))?;
    symlink(common_dir.join("config"), mirror.path().join("clone-config"))?;
    fs::write(mirror.path().join("config"), settings(work_dir.is_none()))?;
    copy_refs(folder, mirror.path())?;
    Ok(Folders { work_dir, git_dir, common_dir, mirror: Some(mirror) })
}

/// Format version 0 has no extensions, so libgit2 passes over those of the clone.
fn settings(is_bare: bool) -> String {
    format!(
        "[include]\n\tpath = clone-config\n\
         [core]\n\trepositoryformatversion = 0\n\tbare = {is_bare}\n\tworktree = .\n"
    )
}

fn copy_refs(folder: &Path, mirror: &Path) -> Attempt<()> {
    let head = match ask(folder, &["symbolic-ref", "--quiet", "HEAD"]) {
        Ok(branch) => symbolic(&branch),
        Err(_) => ask(folder, &["rev-parse", "HEAD"])?,
    };
    fs::write(mirror.join("HEAD"), head)?;
    fs::create_dir(mirror.join("refs"))?;

    let listed = ask(folder, &["for-each-ref", "--format=%(objectname) %(refname) %(symref)"])?;
    let mut packed = Vec::new();
    for line in listed.split(|byte| *byte == b'\n') {
        let fields: Vec<&[u8]> = line.split(|byte| *byte == b' ').collect();
        match fields[..] {
            [id, name, b""] => packed.extend([id, b" ", name, b"\n"].concat()),
            [_, name, target] => {
                let file = mirror.join(OsStr::from_bytes(name));
                fs::create_dir_all(file.parent().unwrap_or(mirror))?;
                fs::write(file, symbolic(target))?;
            }
            _ => {}
        }
    }
    Ok(fs::write(mirror.join("packed-refs"), packed)?)
}

fn symbolic(target: &[u8]) -> Vec<u8> {
    [b"ref: ", target, b"\n"].concat()
}
