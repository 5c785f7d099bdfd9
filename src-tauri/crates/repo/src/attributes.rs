//! The repo's own `.gitattributes` files. Personal attribute files are never read.

use std::{collections::HashMap, fs, path::PathBuf};

use gix_glob::{Pattern, pattern::Case, wildmatch};

use crate::{
    disk,
    objects::{Blob, Blobs, Listing, MAX_FILE_BYTES},
    text::without_bom,
};

const FILE_NAME: &str = ".gitattributes";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Set,
    Unset,
    /// `text=auto`.
    Auto,
    /// `eol=crlf`.
    Crlf,
    /// `filter=lfs`.
    Lfs,
    /// Any other value.
    Value,
    Unspecified,
}

struct Rule {
    pattern: Pattern,
    states: Vec<(String, State)>,
}

/// As in git, the files come from the work tree, so a bare clone has none.
pub(crate) struct Attributes {
    work_dir: Option<PathBuf>,
    /// By folder, with its closing slash.
    rules: HashMap<Vec<u8>, Vec<Rule>>,
}

impl Attributes {
    pub fn new(work_dir: Option<PathBuf>) -> Self {
        Self { work_dir, rules: HashMap::new() }
    }

    /// The attributes as one side of a change has them.
    pub fn of_listing(listing: &Listing, blobs: &dyn Blobs) -> Self {
        let mut attributes = Self::new(None);
        for (path, entry) in listing {
            if let Some(folder) = path.strip_suffix(FILE_NAME.as_bytes())
                && (folder.is_empty() || folder.ends_with(b"/"))
                && entry.mode.is_regular()
                && let Ok(Blob::Bytes(file)) = blobs.blob(entry.id, MAX_FILE_BYTES)
            {
                attributes.rules.insert(folder.to_vec(), parse(&file));
            }
        }
        attributes
    }

    pub fn state(&mut self, path: &[u8], attribute: &str) -> State {
        self.read_files_above(path);
        self.known_state(path, attribute)
    }

    /// By the files that were read so far. The deepest folder wins, and in it the last line.
    pub fn known_state(&self, path: &[u8], attribute: &str) -> State {
        let mut state = State::Unspecified;
        if self.rules.is_empty() {
            return state;
        }
        for (folder, rest) in splits(path) {
            for rule in self.rules.get(folder).into_iter().flatten() {
                if let Some((_, found)) = rule.states.iter().rfind(|(name, _)| name == attribute)
                    && matches(&rule.pattern, rest, false, Case::Sensitive)
                {
                    state = *found;
                }
            }
        }
        state
    }

    fn read_files_above(&mut self, path: &[u8]) {
        let Some(root) = &self.work_dir else { return };
        for (folder, _) in splits(path) {
            if self.rules.contains_key(folder) {
                continue;
            }
            let on_disk = disk::join(root, folder.strip_suffix(b"/").unwrap_or(folder));
            if !fs::symlink_metadata(&on_disk).is_ok_and(|found| found.is_dir()) {
                return;
            }
            let file = disk::read_regular(&on_disk.join(FILE_NAME), MAX_FILE_BYTES);
            self.rules.insert(folder.to_vec(), parse(&file.unwrap_or_default()));
        }
    }
}

/// Each folder above a path, the root first, with the rest of the path.
fn splits(path: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let ends = (0..path.len()).filter(|&end| end == 0 || path[end - 1] == b'/');
    ends.map(|end| path.split_at(end))
}

/// `path` is relative to the folder of the file that holds the pattern.
pub(crate) fn matches(pattern: &Pattern, path: &[u8], is_folder: bool, case: Case) -> bool {
    let name_start = path.iter().rposition(|&byte| byte == b'/').map(|slash| slash + 1);
    let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
    pattern.matches_repo_relative_path(path.into(), name_start, Some(is_folder), case, mode)
}

fn parse(file: &[u8]) -> Vec<Rule> {
    let rule = |line: &str| {
        let line = Some(line.trim()).filter(|line| !line.starts_with(['#', '!']))?;
        let (pattern, words) = match line.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => line.split_once([' ', '\t'])?,
        };
        let states = words.split_whitespace().flat_map(|word| match word {
            "binary" => vec![parse_state("-diff"), parse_state("-text")],
            _ => vec![parse_state(word)],
        });
        Some(Rule { pattern: Pattern::from_bytes(pattern.as_bytes())?, states: states.collect() })
    };
    String::from_utf8_lossy(without_bom(file)).lines().filter_map(rule).collect()
}

fn parse_state(word: &str) -> (String, State) {
    let (name, state) = match (word.split_at_checked(1), word.split_once('=')) {
        (Some(("-", name)), _) => (name, State::Unset),
        (Some(("!", name)), _) => (name, State::Unspecified),
        (_, Some((name, "auto"))) => (name, State::Auto),
        (_, Some((name, "crlf"))) => (name, State::Crlf),
        (_, Some((name, "lfs"))) => (name, State::Lfs),
        (_, Some((name, _))) => (name, State::Value),
        _ => (word, State::Set),
    };
    (name.to_owned(), state)
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn any_attributes_give_at_most_a_rule_for_each_line(text in "[\\[\\]*?!#/\\\\\" a-c=é\\r\\n\\t-]{0,40}") {
        assert!(parse(text.as_bytes()).len() <= text.lines().count());
    }
}
