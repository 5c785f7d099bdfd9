//! The `.git` of a scratch checkout. It is written from nothing and names no path of the clone, so
//! it has no remote, hook or setting of the user's, and what a test does to it stays there.

use std::{error::Error, fs, os::unix::fs::MetadataExt, path::Path};

use git2::{Index, IndexEntry, IndexTime, ObjectType, Repository};

use super::{Checkout, Head, Unstaged, history::History};
use crate::{disk, objects::Mode};

pub(super) type Attempt<T> = Result<T, Box<dyn Error>>;

const SETTINGS: &str = "[core]\n\trepositoryformatversion = 0\n\tbare = false\n\
                        [gc]\n\tauto = 0\n\
                        [submodule]\n\tactive = .\n";

pub(super) fn write(checkout: &Checkout, folder: &Path) -> Attempt<()> {
    let git_dir = folder.join(".git");
    fs::create_dir(&git_dir)?;
    for name in ["objects/pack", "objects/info", "refs/heads", "refs/tags", "hooks", "info"] {
        fs::create_dir_all(git_dir.join(name))?;
    }
    fs::write(git_dir.join("config"), SETTINGS)?;
    fs::write(git_dir.join("HEAD"), head_file(checkout.head.as_ref()))?;
    if let Some(head) = &checkout.head {
        match checkout.history.get() {
            Some(history) => history.write(&git_dir)?,
            None => {
                let history = History::pack(&checkout.objects, head, &git_dir)?;
                checkout.history.get_or_init(|| history);
            }
        }
    }
    write_unstaged_blobs(checkout, &git_dir)?;
    write_index(checkout, folder, &git_dir.join("index"))
}

fn head_file(head: Option<&Head>) -> String {
    match head {
        Some(Head { branch: Some(branch), .. }) => format!("ref: refs/heads/{branch}\n"),
        Some(Head { commit, .. }) => format!("{commit}\n"),
        None => "ref: refs/heads/main\n".to_owned(),
    }
}

fn write_unstaged_blobs(checkout: &Checkout, git_dir: &Path) -> Attempt<()> {
    if checkout.uncommitted.contents.is_empty() {
        return Ok(());
    }
    let git = Repository::open_bare(git_dir)?;
    let store = git.odb()?;
    for content in checkout.uncommitted.contents.values() {
        if let Unstaged::Bytes(bytes) = content {
            store.write(ObjectType::Blob, bytes)?;
        }
    }
    Ok(())
}

/// Uncommitted work shows as staged.
fn write_index(checkout: &Checkout, folder: &Path, file: &Path) -> Attempt<()> {
    let mut index = Index::open(file)?;
    for (path, entry) in checkout.listing.iter().filter(|(path, _)| disk::stays_inside(path)) {
        let mut entry = *entry;
        if entry.mode == Mode::SUBMODULE {
            entry.id = checkout.pinned_commit(entry.id);
        }
        let mut staged = entry.to_index_entry(path);
        if let Ok(found) = fs::symlink_metadata(disk::join(folder, path)) {
            add_stat(&mut staged, &found);
        }
        // libgit2 refuses a few names that are unsafe on Windows. Such a file shows as untracked.
        let _ = index.add(&staged);
    }
    Ok(index.write()?)
}

/// With these, git knows that a file is unchanged and need not read it.
fn add_stat(staged: &mut IndexEntry, found: &fs::Metadata) {
    staged.ctime = IndexTime::new(found.ctime() as i32, found.ctime_nsec() as u32);
    staged.mtime = IndexTime::new(found.mtime() as i32, found.mtime_nsec() as u32);
    staged.dev = found.dev() as u32;
    staged.ino = found.ino() as u32;
    staged.uid = found.uid();
    staged.gid = found.gid();
    staged.file_size = found.len() as u32;
}
