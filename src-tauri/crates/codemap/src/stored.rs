//! Facts kept by blob id, and the form of every cache entry.

use std::{collections::HashMap, time::Duration};

use localdost_domain::{BlobId, Cache, FileClass, Result, Snapshot, decode_text};
use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::{FileFacts, extract, file_routes, languages::Dialect};

/// Part of every key. Raise it when the facts, the links or the way to find either changes.
const FORMAT: u8 = 5;

pub type Entry = (Vec<u8>, Vec<u8>);

pub fn key(kind: &str, id: &[u8]) -> Vec<u8> {
    [b"codemap/", kind.as_bytes(), &[FORMAT], id].concat()
}

/// The checksum makes a damaged entry a miss, even when it would still decode.
pub fn encode(key: Vec<u8>, value: &impl Serialize) -> Option<Entry> {
    let mut bytes = postcard::to_stdvec(value).ok()?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Some((key, bytes))
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (body, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(body).to_le_bytes() == *checksum).then(|| postcard::from_bytes(body).ok())?
}

/// The facts of some files, with no whole map. `None` for a file that is absent, unreadable, in
/// another language, generated, minified or too large.
pub fn facts_of(
    snapshot: &dyn Snapshot,
    cache: &dyn Cache,
    paths: &[&str],
) -> Vec<Option<FileFacts>> {
    let blob = |path: &str| {
        let wanted = extract::is_mapped(path) && FileClass::of(path) != FileClass::Generated;
        wanted.then(|| snapshot.blob_id(path))?
    };
    let files: Vec<_> = paths.iter().map(|&path| (path, blob(path))).collect();
    load(snapshot, cache, &files, extract::TIME_LIMIT).keep(cache)
}

pub struct Loaded {
    /// One answer for each file.
    pub facts: Vec<Result<Option<FileFacts>>>,
    /// One for each blob that the cache did not have.
    pub new_entries: Vec<Entry>,
    pub parsed: usize,
    /// A file timed out or could not be read just now, so the next try may find more.
    pub has_passing_gap: bool,
}

impl Loaded {
    /// Writes what is new to the cache. A file that was not read or not parsed has no facts.
    pub fn keep(self, cache: &dyn Cache) -> Vec<Option<FileFacts>> {
        if !self.new_entries.is_empty() {
            cache.put(self.new_entries);
        }
        self.facts
            .into_iter()
            .map(|facts| facts.ok().flatten().filter(|facts| !facts.is_outline))
            .collect()
    }
}

/// Reads the cache once and parses each missing blob once. A file with no blob has no facts.
pub fn load(
    snapshot: &dyn Snapshot,
    cache: &dyn Cache,
    files: &[(&str, Option<BlobId>)],
    time_limit: Duration,
) -> Loaded {
    let mut first_with_blob: HashMap<(BlobId, Dialect), usize> = HashMap::new();
    let (mut jobs, mut keys, mut copies) = (Vec::new(), Vec::new(), Vec::new());
    for (index, &(path, blob)) in files.iter().enumerate() {
        let (Some(blob), Some(dialect)) = (blob, Dialect::of(path)) else { continue };
        let first = *first_with_blob.entry((blob, dialect)).or_insert(index);
        if first == index {
            jobs.push((index, dialect));
            keys.push(key("facts", &[&[dialect as u8], blob.as_slice()].concat()));
        } else {
            copies.push((first, index));
        }
    }
    let cached = if keys.is_empty() { Vec::new() } else { cache.get(&keys) };
    let answer = |(job, key): (usize, Vec<u8>)| {
        let (index, dialect) = jobs[job];
        let answer = match cached.get(job).and_then(|bytes| decode(bytes.as_ref()?)) {
            Some(facts) => Answer::Cached(facts),
            None => read(snapshot, files[index].0, dialect, time_limit),
        };
        let entry = match &answer {
            Answer::New(facts) => encode(key, facts),
            _ => None,
        };
        (index, answer, entry)
    };
    let answers: Vec<_> = keys.into_par_iter().enumerate().map(answer).collect();

    let mut loaded = Loaded {
        facts: vec![Ok(None); files.len()],
        new_entries: Vec::new(),
        parsed: 0,
        has_passing_gap: false,
    };
    for (index, answer, entry) in answers {
        loaded.new_entries.extend(entry);
        loaded.facts[index] = match answer {
            Answer::Cached(facts) => Ok(Some(facts)),
            Answer::New(facts) => {
                loaded.parsed += usize::from(!facts.is_outline);
                Ok(Some(facts))
            }
            Answer::ForNow(facts) => {
                loaded.has_passing_gap = true;
                facts
            }
        };
    }
    for (first, copy) in copies {
        loaded.facts[copy] = loaded.facts[first].clone();
    }
    let mut routed: HashMap<String, bool> = HashMap::new();
    for (&(path, _), facts) in files.iter().zip(&mut loaded.facts) {
        if let Ok(Some(facts)) = facts
            && !facts.is_outline
        {
            extract::add_path_facts(path, facts, |project| {
                let known = routed.entry(project.to_owned());
                *known.or_insert_with(|| file_routes::is_routed_by_folder(snapshot, project))
            });
        }
    }
    loaded
}

enum Answer {
    Cached(FileFacts),
    New(FileFacts),
    /// It comes of a timeout or a failed read, and must not be cached.
    ForNow(Result<Option<FileFacts>>),
}

fn read(snapshot: &dyn Snapshot, path: &str, dialect: Dialect, time_limit: Duration) -> Answer {
    let text = match snapshot.read(path) {
        Ok(Some(text)) => text,
        Ok(None) if snapshot.lacks(path) => return Answer::ForNow(Ok(None)),
        // It is too large to read as text, or binary.
        Ok(None) => {
            let Some(bytes) = snapshot.unmasked(path) else { return Answer::ForNow(Ok(None)) };
            return extract::outline_of(dialect, &decode_text(&bytes), time_limit).into();
        }
        Err(error) => return Answer::ForNow(Err(error)),
    };
    extract::content_facts(dialect, &text, time_limit).into()
}

impl From<extract::Extracted> for Answer {
    fn from(extract::Extracted { facts, timed_out }: extract::Extracted) -> Self {
        if timed_out { Self::ForNow(Ok(Some(facts))) } else { Self::New(facts) }
    }
}
