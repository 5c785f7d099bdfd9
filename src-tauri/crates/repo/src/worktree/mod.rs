//! The work tree as `git add --all` would stage it, with nothing written.

mod ignores;
mod index;
mod scan;

use std::{path::Path, sync::Arc};

use git2::Oid;
use localdost_domain::{BlobId, Error, Lack, Result, Snapshot, SourceFile};

pub use self::ignores::is_ignored;
use crate::{
    attributes::Attributes,
    checkout::{Checkout, Head},
    disk,
    objects::{Listing, Mode, Objects},
    revisions, snapshot, trees,
};

pub(crate) struct WorkTree {
    pub checkout: Checkout,
    id: Oid,
}

impl WorkTree {
    pub fn scan(objects: &Arc<Objects>, root: &Path, attributes: &mut Attributes) -> Result<Self> {
        let (mut listing, mut uncommitted) = scan::scan(objects, root, attributes)?;
        for (path, entry) in listing.iter_mut().filter(|(_, entry)| entry.mode == Mode::SUBMODULE) {
            if let Some(edited) = edited_submodule(&disk::join(root, path))? {
                // The listing then differs from every commit, as the submodule's files do.
                entry.id = edited.id;
                uncommitted.submodules.insert(edited.id, Arc::new(edited.checkout));
            }
        }
        let head = objects.with_git(|git| Ok(revisions::resolve(git, "HEAD").ok()))?;
        let head: Option<Head> = head.map(|revision| revision.head());
        let id = id_of(&listing)?;
        Ok(Self { id, checkout: Checkout::new(Arc::clone(objects), head, listing, uncommitted) })
    }

    fn is_edited(&self) -> Result<bool> {
        let Checkout { objects, head, listing, .. } = &self.checkout;
        let Some(head) = head else { return Ok(false) };
        Ok(trees::flatten(objects, objects.tree_of(head.commit)?)? != *listing)
    }
}

/// `None` for a submodule that has no uncommitted work, or is not checked out.
fn edited_submodule(folder: &Path) -> Result<Option<WorkTree>> {
    let Some(objects) = Objects::of_nested_clone(folder) else { return Ok(None) };
    let mut attributes = Attributes::new(Some(folder.to_owned()));
    let work = WorkTree::scan(&Arc::new(objects), folder, &mut attributes)?;
    Ok(work.is_edited()?.then_some(work))
}

fn id_of(listing: &Listing) -> Result<Oid> {
    let mut summary = Vec::new();
    for (path, entry) in listing {
        summary.extend([path, &b"\0"[..], entry.id.as_bytes()].concat());
        summary.extend(entry.mode.0.to_le_bytes());
    }
    scan::hash(&summary)
}

impl Snapshot for WorkTree {
    fn id(&self) -> String {
        format!("worktree-{}", self.id)
    }

    fn files(&self) -> Result<Vec<SourceFile>> {
        self.checkout.fetch_files();
        Ok(snapshot::source_files(&self.checkout.listing))
    }

    fn submodule_paths(&self) -> Vec<String> {
        self.checkout.submodule_paths()
    }

    fn blob_id(&self, path: &str) -> Option<BlobId> {
        snapshot::blob_id(snapshot::look_up(&self.checkout.listing, path)?)
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        snapshot::read_text(snapshot::look_up(&self.checkout.listing, path), &self.checkout)
    }

    fn lacks(&self, path: &str) -> bool {
        snapshot::is_missing(snapshot::look_up(&self.checkout.listing, path), &self.checkout)
    }

    fn lacking(&self) -> Vec<Lack> {
        self.checkout.lacking()
    }

    fn lost(&self) -> Option<Error> {
        self.checkout.objects.lost()
    }

    fn unmasked(&self, path: &str) -> Option<Vec<u8>> {
        self.checkout.bytes(path)
    }

    fn export(&self, folder: &Path) -> Result<()> {
        self.checkout.export(folder)
    }
}
