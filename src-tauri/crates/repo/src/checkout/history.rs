//! The history in a scratch checkout's `.git`: a copy of the newest commits, with their tags.
//!
//! It holds only what leads up to `HEAD`, so a test cannot read the user's stashes or other
//! branches. Its size is bounded, so a large repo gets a shallow history and only some blobs.

use std::{
    collections::{HashMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

use git2::{Commit, ObjectType, Odb, Oid, PackBuilder, Repository};

use super::{Head, git_folder::Attempt};
use crate::objects::Objects;

const NEWEST_COMMITS: usize = 100;
/// How far back the nearest tag may lie for `git describe` to find it.
const MOST_COMMITS: usize = 10_000;
/// For all but the commits and the trees of `HEAD`, which `git status` needs.
const BUDGET_BYTES: usize = 8 << 20;
const LARGEST_BLOB: usize = 1 << 20;

/// Files by their paths in the git folder. A second export only writes them again.
pub(super) struct History {
    files: Vec<(PathBuf, Vec<u8>)>,
}

struct Tag {
    name: Vec<u8>,
    /// The commit, or the tag's own object.
    target: Oid,
}

impl History {
    /// Packs the history into a git folder, and keeps what it wrote.
    pub fn pack(objects: &Objects, head: &Head, git_dir: &Path) -> Attempt<Self> {
        objects.with_git(|git| Ok(pack(git, head, git_dir)))?
    }

    pub fn write(&self, git_dir: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| fs::write(git_dir.join(path), bytes))
    }
}

fn pack(git: &Repository, head: &Head, git_dir: &Path) -> Attempt<History> {
    let tags = tags_by_commit(git)?;
    let commits = newest_commits(git, head.commit, &tags)?;
    let tags: Vec<&Tag> =
        commits.iter().filter_map(|commit| tags.get(&commit.id())).flatten().collect();

    let mut packer = Packer::new(git)?;
    packer.add_commits(&commits)?;
    for tag in &tags {
        packer.add_tag(tag.target)?;
    }
    packer.builder.write(&git_dir.join("objects/pack"), 0o644)?;

    let mut history = History { files: vec![("packed-refs".into(), packed_refs(head, &tags))] };
    let shallow = shallow_list(&commits);
    if !shallow.is_empty() {
        history.files.push(("shallow".into(), shallow.into_bytes()));
    }
    history.write(git_dir)?;
    for file in fs::read_dir(git_dir.join("objects/pack"))? {
        let path = file?.path();
        history.files.push((path.strip_prefix(git_dir)?.to_owned(), fs::read(&path)?));
    }
    Ok(history)
}

fn tags_by_commit(git: &Repository) -> Attempt<HashMap<Oid, Vec<Tag>>> {
    let mut tags: HashMap<Oid, Vec<Tag>> = HashMap::new();
    for reference in git.references_glob("refs/tags/*")?.flatten() {
        if let (Some(target), Ok(commit)) = (reference.target(), reference.peel_to_commit()) {
            let tag = Tag { name: reference.name_bytes().to_vec(), target };
            tags.entry(commit.id()).or_default().push(tag);
        }
    }
    Ok(tags)
}

/// `head` comes first. They reach back to the nearest tag.
fn newest_commits<'git>(
    git: &'git Repository,
    head: Oid,
    tags: &HashMap<Oid, Vec<Tag>>,
) -> Attempt<Vec<Commit<'git>>> {
    let mut walk = git.revwalk()?;
    walk.push(head)?;
    let mut ids = Vec::new();
    let mut seeks_tag = !tags.is_empty();
    for id in walk.map_while(Result::ok).take(MOST_COMMITS) {
        ids.push(id);
        seeks_tag &= !tags.contains_key(&id);
        if !seeks_tag && ids.len() >= NEWEST_COMMITS {
            break;
        }
    }
    if seeks_tag {
        ids.truncate(NEWEST_COMMITS);
    }
    let mut known: HashSet<Oid> = ids.iter().copied().collect();
    let mut commits = ids.iter().map(|id| git.find_commit(*id)).collect::<Result<Vec<_>, _>>()?;
    // A commit that lacks one parent hides all of them, so the cut goes behind the parents.
    let parents: Vec<Commit> = commits.iter().flat_map(Commit::parents).collect();
    commits.extend(parents.into_iter().filter(|parent| known.insert(parent.id())));
    Ok(commits)
}

/// The commits whose parents are not all here.
fn shallow_list(commits: &[Commit]) -> String {
    let known: HashSet<String> = commits.iter().map(|commit| commit.id().to_string()).collect();
    let is_cut = |commit: &&Commit| {
        // In a shallow clone, only the header still names the parents of the oldest commits.
        let header = String::from_utf8_lossy(commit.raw_header_bytes());
        let mut parents = header.lines().filter_map(|line| line.strip_prefix("parent "));
        parents.any(|parent| !known.contains(parent))
    };
    commits.iter().filter(is_cut).map(|commit| format!("{}\n", commit.id())).collect()
}

fn packed_refs(head: &Head, tags: &[&Tag]) -> Vec<u8> {
    let mut lines = Vec::new();
    if let Some(branch) = &head.branch {
        lines.extend(format!("{} refs/heads/{branch}\n", head.commit).into_bytes());
    }
    for tag in tags {
        lines.extend([tag.target.to_string().as_bytes(), b" ", &tag.name, b"\n"].concat());
    }
    lines
}

struct Packer<'git> {
    git: &'git Repository,
    store: Odb<'git>,
    builder: PackBuilder<'git>,
    seen: HashSet<Oid>,
    /// Those of the trees so far, in the order in which they were met.
    blobs: Vec<Oid>,
    bytes: usize,
}

impl<'git> Packer<'git> {
    fn new(git: &'git Repository) -> Attempt<Self> {
        let (store, builder) = (git.odb()?, git.packbuilder()?);
        Ok(Self { git, store, builder, seen: HashSet::new(), blobs: Vec::new(), bytes: 0 })
    }

    /// Trees come before blobs, as `git log -- FILE` needs only those.
    fn add_commits(&mut self, commits: &[Commit]) -> Attempt<()> {
        for (place, commit) in commits.iter().enumerate() {
            self.builder.insert_object(commit.id(), None)?;
            if self.bytes < BUDGET_BYTES {
                self.add_tree(commit.tree_id())?;
            }
            if place == 0 {
                self.bytes = 0;
            }
        }
        for blob in std::mem::take(&mut self.blobs) {
            if self.bytes >= BUDGET_BYTES {
                break;
            }
            self.add(blob, LARGEST_BLOB)?;
        }
        Ok(())
    }

    fn add_tree(&mut self, root: Oid) -> Attempt<()> {
        let mut trees = vec![root];
        while let Some(id) = trees.pop() {
            if !self.seen.insert(id) || !self.add(id, usize::MAX)? {
                continue;
            }
            for entry in &self.git.find_tree(id)? {
                match entry.kind() {
                    Some(ObjectType::Tree) => trees.push(entry.id()),
                    Some(ObjectType::Blob) if self.seen.insert(entry.id()) => {
                        self.blobs.push(entry.id());
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// A tag may name another tag.
    fn add_tag(&mut self, mut id: Oid) -> Attempt<()> {
        while let Ok(tag) = self.git.find_tag(id) {
            self.builder.insert_object(id, None)?;
            id = tag.target_id();
        }
        Ok(())
    }

    /// False for an object that is too large, or that a partial clone lacks.
    fn add(&mut self, id: Oid, largest: usize) -> Attempt<bool> {
        match self.store.read_header(id) {
            Ok((size, _)) if size <= largest => {
                self.builder.insert_object(id, None)?;
                self.bytes += size;
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}
