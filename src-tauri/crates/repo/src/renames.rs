//! Pairs deleted files with added ones by git's measure and in git's order, since a different
//! pairing gives different line counts: equal content, then equal names, then the best scores.

use std::{
    cmp::{Ordering, Reverse},
    collections::HashMap,
};

use git2::Oid;
use localdost_domain::Result;

use crate::{
    objects::{Blob, Blobs, Entry, MAX_COUNTED_BYTES},
    text::is_binary,
    trees::Delta,
};

const FULL_SCORE: u64 = 60_000;
const RENAME_SCORE: u64 = FULL_SCORE / 2;
/// A file that kept its name and scores this much is paired without a look at any rival.
const SAME_NAME_SCORE: u64 = FULL_SCORE * 3 / 4;
/// Git's default `diff.renameLimit`, squared.
const MAX_COMPARISONS: usize = 1000 * 1000;
const MAX_EQUAL_RIVALS: usize = 100;
const RIVALS_KEPT: usize = 4;

/// Takes deltas sorted by path, and folds each renamed file's two deltas into one.
pub(crate) fn pair(mut deltas: Vec<Delta>, blobs: &dyn Blobs) -> Result<Vec<Delta>> {
    let mut pairing = Pairing::new(&deltas);
    pairing.by_equal_content();
    if !pairing.deleted.is_empty() && !pairing.added.is_empty() {
        let mut prints = Prints { blobs, known: HashMap::new() };
        pairing.by_unique_name(&mut prints)?;
        pairing.by_score(&mut prints)?;
    }
    for (from, to) in pairing.pairs {
        deltas[to].old = deltas[from].old.take();
        deltas[to].renamed_from = Some(std::mem::take(&mut deltas[from].path));
    }
    deltas.retain(|delta| delta.old.or(delta.new).is_some());
    Ok(deltas)
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// Its place among the deltas.
    at: usize,
    name: &'a [u8],
    entry: Entry,
}

struct Pairing<'a> {
    deleted: Vec<Candidate<'a>>,
    added: Vec<Candidate<'a>>,
    taken: Vec<bool>,
    pairs: Vec<(usize, usize)>,
}

impl<'a> Pairing<'a> {
    fn new(deltas: &'a [Delta]) -> Self {
        let (mut deleted, mut added) = (Vec::new(), Vec::new());
        for (at, delta) in deltas.iter().enumerate() {
            let name = delta.path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
            match (delta.old, delta.new) {
                (Some(entry), None) => deleted.push(Candidate { at, name, entry }),
                (None, Some(entry)) => added.push(Candidate { at, name, entry }),
                _ => {}
            }
        }
        Self { deleted, added, taken: vec![false; deltas.len()], pairs: Vec::new() }
    }

    fn take(&mut self, from: usize, to: usize) {
        if !self.taken[from] && !self.taken[to] {
            (self.taken[from], self.taken[to]) = (true, true);
            self.pairs.push((from, to));
        }
    }

    fn drop_taken(&mut self) {
        self.deleted.retain(|it| !self.taken[it.at]);
        self.added.retain(|it| !self.taken[it.at]);
    }

    fn by_equal_content(&mut self) {
        let mut by_id: HashMap<Oid, Vec<Candidate>> = HashMap::new();
        for from in &self.deleted {
            by_id.entry(from.entry.id).or_default().push(*from);
        }
        for to in self.added.clone() {
            let same_type = |from: &Candidate| {
                from.entry.mode == to.entry.mode
                    || (from.entry.mode.is_regular() && to.entry.mode.is_regular())
            };
            let rivals = by_id.get(&to.entry.id).into_iter().flatten();
            let rivals = rivals.filter(|from| !self.taken[from.at] && same_type(from));
            if let Some(from) = rivals.take(MAX_EQUAL_RIVALS).min_by_key(|it| it.name != to.name) {
                self.take(from.at, to.at);
            }
        }
        self.drop_taken();
    }

    fn by_unique_name(&mut self, prints: &mut Prints) -> Result<()> {
        let added = unique_names(&self.added);
        for (name, from) in unique_names(&self.deleted) {
            if let (Some(from), Some(&Some(to))) = (from, added.get(name))
                && prints.score(from.entry, to.entry)? >= SAME_NAME_SCORE
            {
                self.take(from.at, to.at);
            }
        }
        self.drop_taken();
        Ok(())
    }

    fn by_score(&mut self, prints: &mut Prints) -> Result<()> {
        if self.deleted.len().saturating_mul(self.added.len()) > MAX_COMPARISONS {
            return Ok(());
        }
        let mut rivals = Vec::new();
        for to in &self.added {
            // A better rival takes the place of the worst. The places break ties later.
            let mut best = [None; RIVALS_KEPT];
            for from in &self.deleted {
                let rank = (prints.score(from.entry, to.entry)?, from.name == to.name);
                let rank_of = |kept: &Option<((u64, bool), usize, usize)>| kept.map(|it| it.0);
                if let Some(worst) = best.iter_mut().min_by_key(|kept| rank_of(kept))
                    && rank_of(worst) < Some(rank)
                {
                    *worst = Some((rank, from.at, to.at));
                }
            }
            rivals.extend(best.into_iter().flatten().filter(|(rank, ..)| rank.0 >= RENAME_SCORE));
        }
        rivals.sort_by_key(|(rank, ..)| Reverse(*rank));
        for (_, from, to) in rivals {
            self.take(from, to);
        }
        Ok(())
    }
}

/// `None` for a name that several files have.
fn unique_names<'a>(files: &[Candidate<'a>]) -> HashMap<&'a [u8], Option<Candidate<'a>>> {
    let mut names = HashMap::new();
    for file in files {
        names.entry(file.name).and_modify(|known| *known = None).or_insert(Some(*file));
    }
    names
}

/// Each blob's fingerprint, made once.
struct Prints<'a> {
    blobs: &'a dyn Blobs,
    known: HashMap<Oid, Fingerprint>,
}

impl Prints<'_> {
    /// The share of the larger file's bytes that both files have.
    fn score(&mut self, from: Entry, to: Entry) -> Result<u64> {
        if !from.mode.is_regular() || !to.mode.is_regular() {
            return Ok(0);
        }
        for id in [from.id, to.id] {
            if !self.known.contains_key(&id) {
                let print = match self.blobs.blob(id, MAX_COUNTED_BYTES)? {
                    Blob::Bytes(bytes) => Fingerprint::of(&bytes),
                    Blob::TooLarge | Blob::Missing => Fingerprint::default(),
                };
                self.known.insert(id, print);
            }
        }
        let (from, to) = (&self.known[&from.id], &self.known[&to.id]);
        let (smaller, larger) = (from.size.min(to.size), from.size.max(to.size));
        if smaller == 0 || smaller * FULL_SCORE < larger * RENAME_SCORE {
            return Ok(0);
        }
        Ok(from.shared_bytes(to) * FULL_SCORE / larger)
    }
}

/// A file cut into spans, each ending at a line end or after 64 bytes.
#[derive(Default)]
struct Fingerprint {
    size: u64,
    /// How many bytes lie in spans of each hash, sorted by hash.
    spans: Vec<(u32, u32)>,
}

impl Fingerprint {
    fn of(bytes: &[u8]) -> Self {
        // Git's span hash, so that even its collisions count the same.
        let bucket = |state: u64| {
            (state as u32).wrapping_add(((state >> 32) as u32).wrapping_mul(0x61)) % 107_927
        };
        let is_text = !is_binary(bytes);
        let mut spans = Vec::new();
        let (mut state, mut length) = (0u64, 0);
        for (at, &byte) in bytes.iter().enumerate() {
            if is_text && byte == b'\r' && bytes.get(at + 1) == Some(&b'\n') {
                continue;
            }
            state = state.rotate_left(7);
            state = state >> 32 << 32 | u64::from((state as u32).wrapping_add(byte.into()));
            length += 1;
            if length == 64 || byte == b'\n' || at + 1 == bytes.len() {
                spans.push((bucket(state), length));
                (state, length) = (0, 0);
            }
        }
        spans.sort_unstable();
        let totals = spans.chunk_by(|a, b| a.0 == b.0);
        let spans = totals.map(|same| (same[0].0, same.iter().map(|it| it.1).sum())).collect();
        Self { size: bytes.len() as u64, spans }
    }

    fn shared_bytes(&self, other: &Self) -> u64 {
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.spans.get(ours), other.spans.get(theirs)) {
            let order = a.0.cmp(&b.0);
            if order == Ordering::Equal {
                shared += u64::from(a.1.min(b.1));
            }
            ours += usize::from(order.is_le());
            theirs += usize::from(order.is_ge());
        }
        shared
    }
}
