//! A copy of some folders to return to. Only files that changed are copied, in either direction.
//!
//! No command runs meanwhile, and no symlink is followed, so nothing here can be led outside.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File, Metadata, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Large, and read-only or never rewritten. They count as one entry each.
const UNOPENED_FOLDERS: [&str; 3] = ["node_modules", ".git/objects", ".git/lfs"];
/// Build tools check these against the sources, and would take minutes to fill them again.
const BUILD_CACHES: [&str; 4] = [".cache/go-build", ".m2", ".gradle", "node-compile-cache"];

#[derive(Default)]
pub(super) struct Checkpoint {
    /// Holds the copies.
    folder: PathBuf,
    entries: BTreeMap<PathBuf, Entry>,
    /// The number that names each file's copy.
    copies: HashMap<PathBuf, usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Entry {
    Folder {
        mode: u32,
    },
    File(Stamp),
    Link(PathBuf),
    /// A socket or a pipe, which cannot be made again.
    Special,
}

/// Any write changes it, as no program can set a file's change time.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Stamp {
    inode: u64,
    changed: (i64, i64),
    modified: SystemTime,
    bytes: u64,
}

#[derive(Default)]
struct Survey {
    /// A folder sorts before what it holds.
    entries: BTreeMap<PathBuf, Entry>,
    caches: Vec<PathBuf>,
}

impl Checkpoint {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn save(&mut self, roots: &[PathBuf]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let now = Survey::of(roots)?.entries;
        for (path, entry) in &now {
            if matches!(entry, Entry::File(_)) && self.entries.get(path) != Some(entry) {
                let copy = self.copy_of(path);
                remove(&copy)?;
                reflink_copy::reflink_or_copy(path, copy)?;
            }
        }
        self.entries = now;
        Ok(())
    }

    /// Returns the paths that had changed.
    pub fn restore(&mut self, roots: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
        let now = Survey::of(roots)?;
        let mut changed = Vec::new();
        for (path, entry) in &now.entries {
            let is_unwanted = match (entry, self.entries.get(path)) {
                (Entry::Folder { .. }, Some(Entry::Folder { .. })) => false,
                (Entry::Folder { .. }, None) => !now.holds_a_cache(path),
                (_, kept) => kept != Some(entry),
            };
            if is_unwanted {
                remove(path)?;
                changed.push(path.clone());
            }
        }
        let lost = self.entries.iter().filter(|(path, kept)| now.entries.get(*path) != Some(kept));
        let lost: Vec<PathBuf> = lost.map(|(path, _)| path.clone()).collect();
        for path in lost {
            self.put_back(&path)?;
            changed.push(path);
        }
        Ok(changed)
    }

    fn put_back(&mut self, path: &Path) -> io::Result<()> {
        match self.entries[path].clone() {
            Entry::Folder { mode } => {
                fs::create_dir_all(path)?;
                fs::set_permissions(path, Permissions::from_mode(mode))
            }
            Entry::File(stamp) => {
                reflink_copy::reflink_or_copy(self.copy_of(path), path)?;
                // A build tool would take a later time for an edit.
                File::open(path)?.set_modified(stamp.modified)?;
                let stamp = Stamp::of(&path.symlink_metadata()?)?;
                self.entries.insert(path.to_owned(), Entry::File(stamp));
                Ok(())
            }
            Entry::Link(target) => symlink(target, path),
            Entry::Special => Ok(()),
        }
    }

    fn copy_of(&mut self, path: &Path) -> PathBuf {
        let next = self.copies.len();
        let number = self.copies.entry(path.to_owned()).or_insert(next);
        self.folder.join(number.to_string())
    }
}

impl Stamp {
    fn of(file: &Metadata) -> io::Result<Self> {
        Ok(Self {
            inode: file.ino(),
            changed: (file.ctime(), file.ctime_nsec()),
            modified: file.modified()?,
            bytes: file.len(),
        })
    }
}

impl Survey {
    fn of(roots: &[PathBuf]) -> io::Result<Self> {
        let mut survey = Self::default();
        let mut waiting = roots.to_vec();
        while let Some(path) = waiting.pop() {
            // A test may have removed a root.
            let Ok(found) = path.symlink_metadata() else { continue };
            if is_build_cache(&path, &found) {
                survey.caches.push(path);
                continue;
            }
            let entry = if found.is_dir() {
                waiting.extend(contents(&path, &found)?);
                Entry::Folder { mode: found.mode() | 0o700 }
            } else if found.is_file() {
                Entry::File(Stamp::of(&found)?)
            } else if found.is_symlink() {
                Entry::Link(fs::read_link(&path)?)
            } else {
                Entry::Special
            };
            survey.entries.insert(path, entry);
        }
        Ok(survey)
    }

    fn holds_a_cache(&self, folder: &Path) -> bool {
        self.caches.iter().any(|cache| cache.starts_with(folder))
    }
}

fn contents(folder: &Path, found: &Metadata) -> io::Result<Vec<PathBuf>> {
    // A test may have locked it, and its owner must be able to list and empty it.
    if found.mode() & 0o700 != 0o700 {
        fs::set_permissions(folder, Permissions::from_mode(found.mode() | 0o700))?;
    }
    if UNOPENED_FOLDERS.iter().any(|name| folder.ends_with(name)) {
        return Ok(Vec::new());
    }
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

fn is_build_cache(path: &Path, found: &Metadata) -> bool {
    if found.is_file() {
        // Python's driver builds its compiled modules again when their sources change.
        return path.extension().is_some_and(|extension| extension == "so");
    }
    let is_jests = path.parent().is_some_and(|parent| parent.ends_with("tmp"))
        && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"jest_"));
    found.is_dir()
        && (is_jests
            || BUILD_CACHES.iter().any(|name| path.ends_with(name))
            || (path.ends_with("target") && path.join("CACHEDIR.TAG").exists()))
}

/// It is no error if there is nothing, as after its folder went.
fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each path with its mode, and its text or its link's target.
    fn state(root: &Path) -> Vec<(PathBuf, u32, Vec<u8>)> {
        let describe = |path: PathBuf| {
            let target = fs::read_link(&path).map(|to| to.into_os_string().into_encoded_bytes());
            let content = target.or_else(|_| fs::read(&path)).unwrap_or_default();
            (path.clone(), path.symlink_metadata().unwrap().mode(), content)
        };
        Survey::of(&[root.to_owned()]).unwrap().entries.into_keys().map(describe).collect()
    }

    /// Many of these fail, such as a write below a file, and a real test would go on too.
    fn disturb(root: &Path, outside: &Path, (action, path): &(u8, String)) {
        let whole = root.join(path);
        if whole.ancestors().skip(1).any(Path::is_symlink) {
            return;
        }
        let _ = match action {
            0 => remove(&whole),
            1 => fs::create_dir_all(whole),
            2 => remove(&whole).and_then(|()| symlink(outside, whole)),
            _ if whole.is_symlink() => Ok(()),
            3 => fs::set_permissions(whole, Permissions::from_mode(0o751)),
            _ => fs::write(&whole, "x".repeat(fs::read(&whole).map_or(1, |old| old.len() + 1))),
        };
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(80))]

        #[test]
        fn whatever_a_run_does_is_taken_back(
            rounds in prop::collection::vec(
                prop::collection::vec((0..6_u8, "[ab](/[ab]){0,2}"), 0..12), 2..6
            )
        ) {
            let scratch = tempfile::tempdir().unwrap();
            let [root, outside] = ["repo", "outside"].map(|name| scratch.path().join(name));
            fs::create_dir(&root).unwrap();
            fs::create_dir(&outside).unwrap();
            fs::write(outside.join("a"), "not ours").unwrap();
            let untouched = state(&outside);
            let roots = [root.clone()];
            let mut checkpoint = Checkpoint::new(scratch.path().join("kept"));
            for pair in rounds.chunks_exact(2) {
                pair[0].iter().for_each(|edit| disturb(&root, &outside, edit));
                checkpoint.save(&roots).unwrap();
                let saved = state(&root);
                pair[1].iter().for_each(|edit| disturb(&root, &outside, edit));
                checkpoint.restore(&roots).unwrap();
                prop_assert_eq!(state(&root), saved);
                prop_assert!(checkpoint.restore(&roots).unwrap().is_empty());
            }
            prop_assert_eq!(state(&outside), untouched);
        }
    }

    #[test]
    fn a_build_cache_stays_and_its_neighbours_go() {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().join("home");
        fs::create_dir(&home).unwrap();
        let mut checkpoint = Checkpoint::new(scratch.path().join("kept"));
        let roots = [home.clone()];
        checkpoint.save(&roots).unwrap();
        for folder in [".cache/go-build/00", ".cache/shop"] {
            fs::create_dir_all(home.join(folder)).unwrap();
        }
        assert_eq!(checkpoint.restore(&roots).unwrap(), [home.join(".cache/shop")]);
        assert!(home.join(".cache/go-build/00").is_dir());
    }
}
