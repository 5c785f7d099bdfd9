//! Git LFS: the pointer that git holds in place of a large file, and the store of such files.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

pub(crate) const LARGEST_POINTER: u64 = 1024;
const VERSION_LINE: &str = "version https://git-lfs.github.com/spec/v1";

#[derive(Debug, PartialEq)]
pub(crate) struct Pointer {
    /// In hex.
    sha256: String,
    size: u64,
}

impl Pointer {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let text = str::from_utf8(bytes.strip_prefix(VERSION_LINE.as_bytes())?).ok()?;
        let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
        let sha256 = value("oid sha256:")?;
        // It becomes part of a path.
        if sha256.len() != 64 || !sha256.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        Some(Self { sha256: sha256.to_owned(), size: value("size ")?.parse().ok()? })
    }

    /// The pointer that `git add` would store for a file.
    pub fn of_file(file: File) -> io::Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 16, file);
        let mut hasher = Sha256::new();
        let mut size = 0;
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let length = chunk.len();
            hasher.update(chunk);
            reader.consume(length);
            size += length as u64;
        }
        Ok(Self { sha256: hex::encode(hasher.finalize()), size })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        format!("{VERSION_LINE}\noid sha256:{}\nsize {}\n", self.sha256, self.size).into_bytes()
    }

    pub fn place_in(&self, store: &Path) -> PathBuf {
        store.join("objects").join(&self.sha256[..2]).join(&self.sha256[2..4]).join(&self.sha256)
    }

    /// Whether a file is there, and whole.
    pub fn fits(&self, file: &Path) -> bool {
        fs::symlink_metadata(file).is_ok_and(|found| found.is_file() && found.len() == self.size)
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_pointer_reads_back_and_names_no_path_outside_the_store(
        sha256 in "[0-9a-f]{64}|[0-9a-f./]{64}|[0-9a-fé]{0,70}",
        size: u64,
    ) {
        let is_hash = sha256.len() == 64 && !sha256.contains(['.', '/', 'é']);
        let pointer = Pointer { sha256, size };
        assert_eq!(Pointer::parse(&pointer.to_bytes()), is_hash.then_some(pointer));
    }
}
