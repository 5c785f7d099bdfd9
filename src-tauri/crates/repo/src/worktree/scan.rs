//! Walks the work tree. Only a file whose size or times differ from the index is read.

use std::{
    fs::{self, Metadata},
    path::Path,
    rc::Rc,
    time::{Duration, SystemTime},
};

use git2::{IndexEntry, ObjectType, Oid};
use localdost_domain::Result;

use super::{
    ignores::Ignores,
    index::{self, Staged, entry_of, is_assumed_unchanged},
};
use crate::{
    attributes::{Attributes, State},
    checkout::{
        Uncommitted, Unstaged,
        lfs::{self, Pointer},
    },
    disk,
    errors::{unreadable_clone, unreadable_path},
    objects::{Blob, Blobs, Entry, Listing, MAX_COUNTED_BYTES, MAX_FILE_BYTES, Mode, Objects},
    text::{is_binary, with_lf},
};

/// Edited files are kept in memory up to this much, so that a person can work on during a review.
const MOST_KEPT_BYTES: usize = 64 << 20;

/// The settings that say how git wrote this work tree.
struct Settings {
    has_executable_bit: bool,
    has_symlinks: bool,
    auto_crlf: bool,
    /// A file that changed this late may have changed again unseen, within one tick of the clock.
    index_written: SystemTime,
}

struct Scan<'a> {
    objects: &'a Objects,
    attributes: &'a mut Attributes,
    settings: Settings,
    index: Staged,
    listing: Listing,
    uncommitted: Uncommitted,
    kept_bytes: usize,
}

/// A folder to walk: its path with a closing slash, and its patterns, or `None` if it is ignored.
type Folder = (Vec<u8>, Option<Rc<Ignores>>);

pub(super) fn scan(
    objects: &Objects,
    root: &Path,
    attributes: &mut Attributes,
) -> Result<(Listing, Uncommitted)> {
    let (index, settings, ignores) = objects.with_git(|git| {
        let config = git.config().map_err(unreadable_clone)?;
        let index_written = fs::metadata(git.path().join("index")).and_then(|it| it.modified());
        let settings = Settings {
            has_executable_bit: cfg!(unix) && config.get_bool("core.fileMode").unwrap_or(true),
            has_symlinks: config.get_bool("core.symlinks").unwrap_or(true),
            auto_crlf: config.get_bool("core.autocrlf").unwrap_or_else(|_| {
                config.get_string("core.autocrlf").is_ok_and(|it| it == "input")
            }),
            index_written: index_written.unwrap_or(SystemTime::UNIX_EPOCH),
        };
        Ok((index::read(git, &objects.folders)?, settings, Ignores::of_clone(git, &config)))
    })?;
    let assumed = index.iter().filter(|(_, staged)| is_assumed_unchanged(staged));
    let listing = assumed.map(|(path, staged)| (path.clone(), entry_of(staged))).collect();
    let mut scan = Scan {
        objects,
        attributes,
        settings,
        index,
        listing,
        uncommitted: Uncommitted::default(),
        kept_bytes: 0,
    };
    let mut folders = vec![(Vec::new(), Some(ignores))];
    while let Some(folder) = folders.pop() {
        folders.extend(scan.folder(root, folder)?);
    }
    Ok((scan.listing, scan.uncommitted))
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
            if let Unstaged::Bytes(bytes) = &content {
                self.kept_bytes += bytes.len();
            }
            self.uncommitted.contents.insert(id, content);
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
            return Ok(Some((hash(&target)?, Unstaged::Bytes(target))));
        }
        if self.attributes.state(path, "filter") == State::Lfs && is_lfs_content(on_disk, found) {
            let Ok(pointer) = disk::open_regular(on_disk).and_then(Pointer::of_file) else {
                return Ok(None);
            };
            let pointer = pointer.to_bytes();
            let id = hash(&pointer)?;
            self.uncommitted.lfs_files.insert(id, on_disk.to_owned());
            return Ok(Some((id, Unstaged::Bytes(pointer))));
        }
        let file = |to_lf| Unstaged::File { path: on_disk.into(), to_lf };
        if found.len() > MAX_COUNTED_BYTES {
            return Ok(Oid::hash_file(ObjectType::Blob, on_disk).ok().map(|id| (id, file(false))));
        }
        let Some(bytes) = disk::read_regular(on_disk, MAX_COUNTED_BYTES) else { return Ok(None) };
        let to_lf = bytes.contains(&b'\r') && self.is_stored_with_lf(path, &bytes, staged)?;
        let bytes = if to_lf { with_lf(&bytes) } else { bytes };
        let id = hash(&bytes)?;
        if self.kept_bytes + bytes.len() > MOST_KEPT_BYTES {
            return Ok(Some((id, file(to_lf))));
        }
        Ok(Some((id, Unstaged::Bytes(bytes))))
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
            _ if matches!(self.attributes.state(path, "eol"), State::Value | State::Crlf) => {
                return Ok(true);
            }
            _ if self.settings.auto_crlf => {}
            _ => return Ok(false),
        }
        let staged = staged.map(|id| self.objects.blob(id, MAX_COUNTED_BYTES)).transpose()?;
        let staged_with_cr = matches!(staged, Some(Blob::Bytes(old)) if old.contains(&b'\r'));
        Ok(!is_binary(bytes) && !staged_with_cr)
    }

    fn mode(&self, found: &Metadata, staged: Option<Mode>) -> Mode {
        match staged {
            _ if found.is_symlink() => Mode::SYMLINK,
            Some(Mode::SYMLINK) if !self.settings.has_symlinks => Mode::SYMLINK,
            _ if self.settings.has_executable_bit && is_executable(found) => Mode::EXECUTABLE,
            Some(Mode::EXECUTABLE) if !self.settings.has_executable_bit => Mode::EXECUTABLE,
            _ => Mode::FILE,
        }
    }

    fn is_untouched(&self, staged: &IndexEntry, found: &Metadata) -> bool {
        let seconds = u64::from(staged.mtime.seconds() as u32);
        let modified = SystemTime::UNIX_EPOCH + Duration::new(seconds, staged.mtime.nanoseconds());
        // The sides of a merge conflict, and a file added with `--intent-to-add`, have no times.
        found.modified().is_ok_and(|it| it == modified && it < self.settings.index_written)
            && found.len() as u32 == staged.file_size
            && is_same_inode(staged, found)
    }
}

/// False for a file that was never pulled and is still its pointer. An empty file has no pointer.
fn is_lfs_content(on_disk: &Path, found: &Metadata) -> bool {
    let bytes = disk::read_regular(on_disk, lfs::LARGEST_POINTER);
    found.len() > 0 && bytes.and_then(|bytes| Pointer::parse(&bytes)).is_none()
}

/// A clone inside the work tree stands for its current commit.
fn nested_clone(folder: &Path) -> Option<Entry> {
    let objects = Objects::of_nested_clone(folder)?;
    let id = objects.with_git(|git| git.refname_to_id("HEAD").map_err(unreadable_clone)).ok()?;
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
