//! Which untracked files git ignores.

use std::{env, path::PathBuf, rc::Rc};

use git2::{Config, Repository};
use gix_glob::{Pattern, pattern::Case};
use localdost_domain::Snapshot;

use crate::{attributes::matches, disk, objects::MAX_FILE_BYTES, text::without_bom};

/// The patterns of one folder, and through `outer` those of the folders around it.
pub(super) struct Ignores {
    /// The length of the folder's path, with its closing slash.
    depth: usize,
    patterns: Vec<Pattern>,
    case: Case,
    outer: Option<Rc<Ignores>>,
}

impl Ignores {
    /// The user's own list counts too: it is what keeps their editor's files out of a commit.
    pub fn of_clone(git: &Repository, config: &Config) -> Rc<Self> {
        let config_home = env::var_os("XDG_CONFIG_HOME").filter(|it| !it.is_empty());
        let config_home =
            config_home.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".config")));
        let personal = config.get_path("core.excludesFile").ok();
        let personal = personal.or_else(|| Some(config_home?.join("git/ignore")));
        let files = personal.into_iter().chain([git.commondir().join("info/exclude")]);
        // These two lie outside the work tree, and are often links into a folder of settings.
        let files =
            files.filter_map(|it| disk::read_regular(&it.canonicalize().ok()?, MAX_FILE_BYTES));
        let folds = config.get_bool("core.ignoreCase").unwrap_or(false);
        Rc::new(Self {
            depth: 0,
            patterns: files.flat_map(|file| parse(&file)).collect(),
            case: if folds { Case::Fold } else { Case::Sensitive },
            outer: None,
        })
    }

    /// Adds the `.gitignore` of `folder`.
    pub fn with(self: Rc<Self>, folder: &[u8], file: &[u8]) -> Rc<Self> {
        let case = self.case;
        Rc::new(Self { depth: folder.len(), patterns: parse(file), case, outer: Some(self) })
    }

    pub fn covers(&self, path: &[u8], is_folder: bool) -> bool {
        let mut levels = std::iter::successors(Some(self), |level| level.outer.as_deref());
        let decisive = levels.find_map(|level| {
            let path = &path[level.depth..];
            level.patterns.iter().rfind(|pattern| matches(pattern, path, is_folder, self.case))
        });
        decisive.is_some_and(|pattern| !pattern.is_negative())
    }
}

/// Whether a `.gitignore` among these files covers the path, as a file or as a folder.
pub fn is_ignored(files: &dyn Snapshot, path: &str) -> bool {
    let none = Ignores { depth: 0, patterns: Vec::new(), case: Case::Sensitive, outer: None };
    let mut ignores = Rc::new(none);
    let mut walked = String::new();
    for name in path.split('/') {
        let file = files.unmasked(&format!("{walked}.gitignore")).unwrap_or_default();
        ignores = ignores.with(walked.as_bytes(), &file);
        walked += name;
        if ignores.covers(walked.as_bytes(), true) {
            return true;
        }
        walked.push('/');
    }
    false
}

fn parse(file: &[u8]) -> Vec<Pattern> {
    let pattern = |line: &[u8]| {
        let trimmed = line.trim_ascii_end();
        // A backslash keeps the space that follows it.
        let end = (trimmed.len() + usize::from(trimmed.ends_with(b"\\"))).min(line.len());
        Pattern::from_bytes(&line[..end])
    };
    let lines = without_bom(file).split(|&byte| byte == b'\n');
    lines.filter(|line| !line.starts_with(b"#")).filter_map(pattern).collect()
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn any_ignore_file_gives_at_most_a_pattern_for_each_line(text in "[\\[\\]*?!#/\\\\\" a-c=é\\r\\n\\t-]{0,40}") {
        assert!(parse(text.as_bytes()).len() <= text.lines().count());
    }
}
