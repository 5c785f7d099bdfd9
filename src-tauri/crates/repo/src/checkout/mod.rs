//! One side of a change as a clone would have it on disk: with its submodules, its LFS files and a
//! `.git` of its own.

mod export;
mod git_folder;
mod history;
pub(crate) mod lfs;
mod submodules;

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use git2::{ObjectType, Oid};
use localdost_domain::{FETCH_WHOLE_CLONE, Lack, LackCause, Result};

use self::{history::History, lfs::Pointer};
use crate::{
    attributes::{Attributes, State},
    disk,
    objects::{Blob, Blobs, Entry, Listing, MAX_COUNTED_BYTES, Mode, Objects},
    snapshot::look_up,
    text::{path_text, with_lf},
    trees,
};

/// What `HEAD` names in a checkout.
#[derive(Clone)]
pub(crate) struct Head {
    pub commit: Oid,
    /// Without the name of a remote. `None` for a detached `HEAD`.
    pub branch: Option<String>,
}

/// What a work tree has and its clone's objects do not, by the ids in its listing.
#[derive(Default)]
pub(crate) struct Uncommitted {
    pub contents: HashMap<Oid, Unstaged>,
    /// For the id of an LFS pointer, the file that it stands for.
    pub lfs_files: HashMap<Oid, PathBuf>,
    pub submodules: HashMap<Oid, Arc<Checkout>>,
}

pub(crate) enum Unstaged {
    Bytes(Vec<u8>),
    /// It was too large to keep in memory.
    File {
        path: PathBuf,
        to_lf: bool,
    },
    Unreadable,
}

/// A submodule's files, or why the clone has none.
type Submodule = Result<Arc<Checkout>, LackCause>;

pub(crate) struct Checkout {
    pub objects: Arc<Objects>,
    /// `None` before the first commit.
    pub head: Option<Head>,
    pub listing: Listing,
    pub uncommitted: Uncommitted,
    /// These are found once, when code is first about to run.
    attributes: OnceLock<Attributes>,
    submodules: OnceLock<BTreeMap<Vec<u8>, Submodule>>,
    history: OnceLock<History>,
}

impl Checkout {
    pub fn new(
        objects: Arc<Objects>,
        head: Option<Head>,
        listing: Listing,
        uncommitted: Uncommitted,
    ) -> Self {
        Self {
            objects,
            head,
            listing,
            uncommitted,
            attributes: OnceLock::new(),
            submodules: OnceLock::new(),
            history: OnceLock::new(),
        }
    }

    pub fn of_commit(objects: &Arc<Objects>, head: Head) -> Result<Self> {
        let listing = trees::flatten(objects, objects.tree_of(head.commit)?)?;
        Ok(Self::new(Arc::clone(objects), Some(head), listing, Uncommitted::default()))
    }

    /// Has a partial clone fetch the files in one go, before they are all read.
    pub fn fetch_files(&self) {
        self.objects.fetch_blobs(self.listing.values().filter(|entry| self.is_stored(entry.id)));
    }

    pub fn is_stored(&self, id: Oid) -> bool {
        !self.uncommitted.contents.contains_key(&id)
    }

    /// A regular file's bytes, also from within a submodule or from the LFS store.
    pub fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        let Some(entry) = look_up(&self.listing, path) else {
            let (submodule, inner_path) = self.submodule_around(path)?;
            return submodule.bytes(inner_path);
        };
        if !entry.mode.is_regular() {
            return None;
        }
        if let Some(file) = self.pulled_lfs_file(path.as_bytes(), entry) {
            return disk::read_regular(&file, MAX_COUNTED_BYTES);
        }
        match self.blob(entry.id, MAX_COUNTED_BYTES).ok()? {
            Blob::Bytes(bytes) => Some(bytes),
            Blob::TooLarge | Blob::Missing => None,
        }
    }

    pub fn submodule_paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for (folder, submodule) in self.submodules() {
            let Ok(submodule) = submodule else { continue };
            let files = submodule.listing.iter().filter(|(_, entry)| entry.mode.is_regular());
            let inner = files.map(|(path, _)| path_text(path)).chain(submodule.submodule_paths());
            paths.extend(inner.map(|path| format!("{}/{path}", path_text(folder))));
        }
        paths
    }

    pub fn lacking(&self) -> Vec<Lack> {
        let mut lacks = Vec::new();
        self.add_lacks("", &mut lacks);
        if self.objects.folders.work_dir.is_none() {
            for lack in lacks.iter_mut().filter(|lack| lack.cause != LackCause::PartialClone) {
                lack.mend = None;
            }
        }
        lacks
    }

    fn add_lacks(&self, prefix: &str, lacks: &mut Vec<Lack>) {
        self.fetch_files();
        for (path, entry) in &self.listing {
            let whole_path = || format!("{prefix}{}", path_text(path));
            let cause = match self.submodules().get(path) {
                Some(Ok(submodule)) => {
                    submodule.add_lacks(&(whole_path() + "/"), lacks);
                    continue;
                }
                Some(Err(cause)) => *cause,
                None if self.is_unfetched(entry.id) => LackCause::PartialClone,
                None if self.is_unpulled(path, *entry) => LackCause::LfsObject,
                None => continue,
            };
            let mend = Some(mend(cause, !prefix.is_empty()));
            lacks.push(Lack { path: whole_path(), cause, mend });
        }
    }

    fn is_unfetched(&self, id: Oid) -> bool {
        self.objects.is_partial() && self.is_stored(id) && !self.objects.has(id)
    }

    fn is_unpulled(&self, path: &[u8], entry: Entry) -> bool {
        self.lfs_pointer(path, entry).is_some() && self.pulled_lfs_file(path, entry).is_none()
    }

    fn attributes(&self) -> &Attributes {
        self.attributes.get_or_init(|| Attributes::of_listing(&self.listing, self))
    }

    fn lfs_pointer(&self, path: &[u8], entry: Entry) -> Option<Pointer> {
        if !entry.mode.is_regular() || self.attributes().known_state(path, "filter") != State::Lfs {
            return None;
        }
        match self.blob(entry.id, lfs::LARGEST_POINTER).ok()? {
            Blob::Bytes(bytes) => Pointer::parse(&bytes),
            Blob::TooLarge | Blob::Missing => None,
        }
    }

    /// Where the content of a file in Git LFS is, if the clone has it.
    fn pulled_lfs_file(&self, path: &[u8], entry: Entry) -> Option<PathBuf> {
        let pointer = self.lfs_pointer(path, entry)?;
        let stored = pointer.place_in(&self.objects.lfs_store);
        let in_work_tree = self.uncommitted.lfs_files.get(&entry.id).cloned();
        [stored].into_iter().chain(in_work_tree).find(|file| pointer.fits(file))
    }

    fn submodules(&self) -> &BTreeMap<Vec<u8>, Submodule> {
        self.submodules.get_or_init(|| {
            let finder = submodules::Finder::new(&self.objects.folders);
            let mut found = BTreeMap::new();
            for (path, entry) in &self.listing {
                if entry.mode != Mode::SUBMODULE {
                    continue;
                }
                let submodule = match self.uncommitted.submodules.get(&entry.id) {
                    Some(edited) => Ok(Arc::clone(edited)),
                    None => finder.at_commit(path, entry.id).map(Arc::new),
                };
                found.insert(path.clone(), submodule);
            }
            found
        })
    }

    /// The submodule that holds a path, and the path from there.
    fn submodule_around<'p>(&self, path: &'p str) -> Option<(&Checkout, &'p str)> {
        path.match_indices('/').find_map(|(slash, _)| {
            let submodule = self.submodules().get(&path.as_bytes()[..slash])?;
            Some((submodule.as_deref().ok()?, &path[slash + 1..]))
        })
    }

    /// The commit that a submodule's entry stands on, whatever was edited since.
    fn pinned_commit(&self, id: Oid) -> Oid {
        let head = self.uncommitted.submodules.get(&id).and_then(|edited| edited.head.as_ref());
        head.map_or(id, |head| head.commit)
    }
}

impl Blobs for Checkout {
    fn blob(&self, id: Oid, limit: u64) -> Result<Blob> {
        let (path, to_lf) = match self.uncommitted.contents.get(&id) {
            None => return self.objects.blob(id, limit),
            Some(Unstaged::Unreadable) => return Ok(Blob::Missing),
            Some(Unstaged::Bytes(bytes)) if bytes.len() as u64 > limit => {
                return Ok(Blob::TooLarge);
            }
            Some(Unstaged::Bytes(bytes)) => return Ok(Blob::Bytes(bytes.clone())),
            Some(Unstaged::File { path, to_lf }) => (path, *to_lf),
        };
        if fs::symlink_metadata(path).is_ok_and(|found| found.len() > limit) {
            return Ok(Blob::TooLarge);
        }
        let Some(mut bytes) = disk::read_regular(path, limit) else {
            self.objects.check_presence()?;
            return Ok(Blob::Missing);
        };
        if to_lf {
            bytes = with_lf(&bytes);
        }
        // Results are cached by id, so a file that was saved again since must not pass for it.
        if Oid::hash_object(ObjectType::Blob, &bytes) != Ok(id) {
            return Ok(Blob::Missing);
        }
        Ok(Blob::Bytes(bytes))
    }

    fn submodule_state(&self, id: Oid) -> String {
        if self.uncommitted.submodules.contains_key(&id) {
            return format!("{}-dirty", self.pinned_commit(id));
        }
        id.to_string()
    }
}

/// No command holds a path: a path comes from the change, and a person will paste the command.
fn mend(cause: LackCause, is_in_submodule: bool) -> &'static str {
    match (cause, is_in_submodule) {
        (LackCause::Submodule, _) => "git submodule update --init --recursive",
        (LackCause::SubmoduleCommit, _) => "git submodule foreach --recursive git fetch",
        (LackCause::LfsObject, false) => "git lfs pull",
        (LackCause::LfsObject, true) => "git submodule foreach --recursive git lfs pull",
        (LackCause::PartialClone, false) => FETCH_WHOLE_CLONE,
        (LackCause::PartialClone, true) => {
            "git submodule foreach --recursive git fetch --refetch --no-filter"
        }
    }
}
