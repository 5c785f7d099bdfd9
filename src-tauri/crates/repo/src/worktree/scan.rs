//! Walks the work tree. Only a file whose size or times differ from the index is read.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, Metadata},
    path::Path,
    rc::Rc,
    time::{Duration, SystemTime},
};

use git2::{IndexEntry, IndexEntryExtendedFlag, IndexEntryFlag, ObjectType, Oid, Repository};
use localdost_domain::Result;

use super::{Unstaged, ignores::Ignores, with_lf};
use crate::{
    attributes::{Attributes, State},
    disk,
    errors::{bad_input, cause, unreadable_clone, unreadable_path},
    objects::{Blob, Blobs, Entry, Listing, MAX_COUNTED_BYTES, MAX_FILE_BYTES, Mode, Objects},
    text::is_binary,
};

/// The settings that say how git wrote this work tree.
struct Checkout {
    has_executable_bit: bool,
    has_symlinks: bool,
    auto_crlf: bool,
    /// A file that changed this late may have changed again unseen, within one tick of the clock.
    index_written: SystemTime,
}

struct Scan<'a> {
    objects: &'a Objects,
    attributes: &'a mut Attributes,
    checkout: Checkout,
    index: BTreeMap<Vec<u8>, IndexEntry>,
    listing: Listing,
    unstaged: HashMap<Oid, Unstaged>,
}

/// A folder to walk: its path with a closing slash, and its patterns, or `None` if it is ignored.
type Folder = (Vec<u8>, Option<Rc<Ignores>>);

pub(super) fn scan(
    objects: &Objects,
    root: &Path,
    attributes: &mut Attributes,
) -> Result<(Listing, HashMap<Oid, Unstaged>)> {
    let (index, checkout, ignores) = objects.with_git(|git| {
        let config = git.config().map_err(unreadable_clone)?;
        let index_written = fs::metadata(git.path().join("index")).and_then(|it| it.modified());
        let checkout = Checkout {
            has_executable_bit: cfg!(unix) && config.get_bool("core.fileMode").unwrap_or(true),
            has_symlinks: config.get_bool("core.symlinks").unwrap_or(true),
            auto_crlf: config.get_bool("core.autocrlf").unwrap_or_else(|_| {
                config.get_string("core.autocrlf").is_ok_and(|it| it == "input")
            }),
            index_written: index_written.unwrap_or(SystemTime::UNIX_EPOCH),
        };
        Ok((read_index(git)?, checkout, Ignores::of_clone(git, &config)))
    })?;
    let assumed = index.iter().filter(|(_, staged)| is_assumed_unchanged(staged));
    let listing = assumed.map(|(path, staged)| (path.clone(), entry_of(staged))).collect();
    let mut scan = Scan { objects, attributes, checkout, index, listing, unstaged: HashMap::new() };
    let mut folders = vec![(Vec::new(), Some(ignores))];
    while let Some(folder) = folders.pop() {
        folders.extend(scan.folder(root, folder)?);
    }
    Ok((scan.listing, scan.unstaged))
}

pub(super) fn hash(bytes: &[u8]) -> Result<Oid> {
    Oid::hash_object(ObjectType::Blob, bytes).map_err(unreadable_clone)
}

impl Scan<'_> {
    /// Lists a folder's files and returns its subfolders.
    fn folder(&mut self, root: &Path, (prefix, mut ignores): Folder) -> Result<Vec<Folder>> {
        let folder = disk::join(root, &prefix);
        if let Some(file) = disk::read_regular(&folder.join(".gitignore"), MAX_FILE_BYTES) {
            ignores = ignores.map(|outer| outer.with(&prefix, &file));
        }
        let children = match fs::read_dir(&folder) {
            Ok(children) => children,
            // Git cannot add anything from such a folder either: a container's volume, say.
            Err(_) if !self.tracks_under(&prefix) => return Ok(Vec::new()),
            Err(error) => return Err(unreadable_path(folder.display(), &error)),
        };
        let mut subfolders = Vec::new();
        for child in children {
            let child = child.map_err(|error| unreadable_path(folder.display(), &error))?;
            let path = [&prefix, child.file_name().as_encoded_bytes()].concat();
            // This describes a symlink itself, not its target.
            let Ok(found) = child.metadata() else { continue };
            if child.file_name() == ".git" || self.listing.contains_key(&path) {
                continue;
            }
            let is_ignored = || ignores.as_ref().is_none_or(|it| it.covers(&path, found.is_dir()));
            let staged = self.index.get(&path).map(entry_of);
            let entry = if found.is_dir() {
                let inside = [&path, &b"/"[..]].concat();
                let submodule = staged.filter(|it| it.mode == Mode::SUBMODULE);
                if self.tracks_under(&inside) {
                    subfolders.push((inside, ignores.clone().filter(|_| !is_ignored())));
                    continue;
                }
                if submodule.is_none() && is_ignored() {
                    continue;
                }
                let nested = nested_clone(&child.path()).or(submodule);
                if nested.is_none() {
                    subfolders.push((inside, ignores.clone()));
                }
                nested
            } else if staged.is_some() || !is_ignored() {
                self.file(&path, &child.path(), &found)?
            } else {
                None
            };
            self.listing.extend(entry.map(|entry| (path, entry)));
        }
        Ok(subfolders)
    }

    fn tracks_under(&self, folder: &[u8]) -> bool {
        self.index.range(folder.to_vec()..).next().is_some_and(|(it, _)| it.starts_with(folder))
    }

    /// `None` for a pipe, a socket or a device, which git cannot hold.
    fn file(&mut self, path: &[u8], on_disk: &Path, found: &Metadata) -> Result<Option<Entry>> {
        if !found.is_file() && !found.is_symlink() {
            return Ok(None);
        }
        let staged = self.index.get(path);
        let mode = self.mode(found, staged.map(|it| Mode(it.mode)));
        if let Some(staged) = staged.filter(|it| self.is_untouched(it, found)) {
            return Ok(Some(Entry { mode, id: staged.id }));
        }
        let staged_id = staged.map(|it| it.id);
        let (id, content) = match self.identify(path, on_disk, found, staged_id)? {
            Some(known) => known,
            None => (hash(&[b"unreadable\0", path].concat())?, Unstaged::Unreadable),
        };
        if Some(id) != staged_id {
            self.unstaged.insert(id, content);
        }
        Ok(Some(Entry { mode, id }))
    }

    /// A file's blob id, and how to read it again. `None` when it cannot be read.
    fn identify(
        &mut self,
        path: &[u8],
        on_disk: &Path,
        found: &Metadata,
        staged: Option<Oid>,
    ) -> Result<Option<(Oid, Unstaged)>> {
        if found.is_symlink() {
            let Ok(target) = fs::read_link(on_disk) else { return Ok(None) };
            let target = target.into_os_string().into_encoded_bytes();
            return Ok(Some((hash(&target)?, Unstaged::LinkTarget(target))));
        }
        let file = |to_lf| Unstaged::File { path: on_disk.into(), to_lf };
        if found.len() > MAX_COUNTED_BYTES {
            return Ok(Oid::hash_file(ObjectType::Blob, on_disk).ok().map(|id| (id, file(false))));
        }
        let Some(bytes) = disk::read_regular(on_disk, MAX_COUNTED_BYTES) else { return Ok(None) };
        let to_lf = bytes.contains(&b'\r') && self.is_stored_with_lf(path, &bytes, staged)?;
        Ok(Some((hash(&if to_lf { with_lf(&bytes) } else { bytes })?, file(to_lf))))
    }

    /// Without this, every line of an edited file would count as changed in a Windows checkout.
    fn is_stored_with_lf(
        &mut self,
        path: &[u8],
        bytes: &[u8],
        staged: Option<Oid>,
    ) -> Result<bool> {
        match self.attributes.state(path, "text") {
            State::Set => return Ok(true),
            State::Unset => return Ok(false),
            State::Auto => {}
            _ if self.attributes.state(path, "eol") == State::Value => return Ok(true),
            _ if self.checkout.auto_crlf => {}
            _ => return Ok(false),
        }
        let staged = staged.map(|id| self.objects.blob(id, MAX_COUNTED_BYTES)).transpose()?;
        let staged_with_cr = matches!(staged, Some(Blob::Bytes(old)) if old.contains(&b'\r'));
        Ok(!is_binary(bytes) && !staged_with_cr)
    }

    fn mode(&self, found: &Metadata, staged: Option<Mode>) -> Mode {
        match staged {
            _ if found.is_symlink() => Mode::SYMLINK,
            Some(Mode::SYMLINK) if !self.checkout.has_symlinks => Mode::SYMLINK,
            _ if self.checkout.has_executable_bit && is_executable(found) => Mode::EXECUTABLE,
            Some(Mode::EXECUTABLE) if !self.checkout.has_executable_bit => Mode::EXECUTABLE,
            _ => Mode::FILE,
        }
    }

    fn is_untouched(&self, staged: &IndexEntry, found: &Metadata) -> bool {
        let seconds = u64::from(staged.mtime.seconds() as u32);
        let modified = SystemTime::UNIX_EPOCH + Duration::new(seconds, staged.mtime.nanoseconds());
        // The sides of a merge conflict, and a file added with `--intent-to-add`, have no times.
        found.modified().is_ok_and(|it| it == modified && it < self.checkout.index_written)
            && found.len() as u32 == staged.file_size
            && is_same_inode(staged, found)
    }
}

fn read_index(git: &Repository) -> Result<BTreeMap<Vec<u8>, IndexEntry>> {
    let index = git.index().and_then(|mut index| index.read(false).map(|()| index));
    let index = index.map_err(|error| {
        bad_input(
            format!("The clone's index could not be read: {}.", cause(&error)),
            "Commit the work and review the commit, or pipe `git diff HEAD` into `--diff -`.",
        )
        .window_hint("Commit the work, and review its branch.")
    })?;
    Ok(index.iter().map(|staged| (staged.path.clone(), staged)).collect())
}

fn entry_of(staged: &IndexEntry) -> Entry {
    Entry { mode: Mode(staged.mode), id: staged.id }
}

/// Left out by a sparse checkout, or marked with `--assume-unchanged`.
fn is_assumed_unchanged(staged: &IndexEntry) -> bool {
    IndexEntryFlag::from_bits_truncate(staged.flags).is_valid()
        || IndexEntryExtendedFlag::from_bits_truncate(staged.flags_extended).is_skip_worktree()
}

/// A clone inside the work tree stands for its current commit.
fn nested_clone(folder: &Path) -> Option<Entry> {
    fs::symlink_metadata(folder.join(".git")).ok().filter(|it| it.is_dir() || it.is_file())?;
    let id = Repository::open(folder).ok()?.refname_to_id("HEAD").ok()?;
    Some(Entry { mode: Mode::SUBMODULE, id })
}

fn is_executable(found: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(found) & 0o100 != 0
}

/// Catches an edit that kept the size and put the old time back.
fn is_same_inode(staged: &IndexEntry, found: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (staged.ino, staged.ctime.seconds(), staged.ctime.nanoseconds())
        == (found.ino() as u32, found.ctime() as i32, found.ctime_nsec() as u32)
}
