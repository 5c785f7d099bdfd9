//! Which files deserve attention first.

use std::{cmp::Reverse, collections::BTreeMap};

use localdost_domain::{Hotspot, Inventory, LanguageShare, parent};

use super::{Facts, File, Trait};
use crate::session::Session;

const MOST_HOTSPOTS: usize = 200;
const MOST_FILES_OF_A_SIGNAL: usize = 15;
const LEAST_HOT_FILES: usize = 10;
const LEAST_SLOP: u32 = 3;
/// More than these make a module a likely god module, or a critical shared one.
const MOST_USUAL_IMPORTS: usize = 5;
const MOST_USUAL_IMPORTERS: usize = 10;

impl File {
    pub fn pain(&self) -> f64 {
        f64::from(self.history.hotspot())
            * (1.0 + self.history.bug_rate())
            * f64::from(1 + self.complexity)
    }

    pub fn imports_widely(&self) -> bool {
        self.is_product() && self.imports.len() > MOST_USUAL_IMPORTS
    }

    pub fn is_widely_imported(&self) -> bool {
        self.is_product() && self.importers.len() > MOST_USUAL_IMPORTERS
    }
}

impl Facts {
    /// Product code, the highest score first.
    fn ranked(&self, score: impl Fn(&File) -> f64) -> Vec<&File> {
        let mut files: Vec<&File> = self.files.iter().filter(|it| it.is_product()).collect();
        files.sort_by(|a, b| score(b).total_cmp(&score(a)));
        files
    }

    fn top(&self, counts: impl Fn(&File) -> bool, score: impl Fn(&File) -> f64) -> Vec<&File> {
        self.ranked(score)
            .into_iter()
            .filter(|it| counts(it))
            .take(MOST_FILES_OF_A_SIGNAL)
            .collect()
    }

    pub fn pain_hotspots(&self) -> Vec<&File> {
        self.top(|it| it.history.touches > 1, File::pain)
    }

    pub fn bugspots(&self) -> Vec<&File> {
        self.top(
            |it| it.history.fixes > 1,
            |it| f64::from(it.history.fixes) * it.history.bug_rate(),
        )
    }

    pub fn slop_concentration(&self) -> Vec<&File> {
        self.top(|it| it.slop >= LEAST_SLOP, |it| it.slop.into())
    }

    pub fn entry_points(&self) -> Vec<&File> {
        self.top(|it| it.has(&[Trait::Entry]), File::pain)
    }

    /// Hot files that no test changes with. Hot is the top fifth, and touched more than once.
    pub fn test_gaps(&self) -> Vec<&File> {
        if !self.reach.shows_test_gaps() {
            return Vec::new();
        }
        let mut hot = self.ranked(|it| it.history.hotspot().into());
        hot.truncate((hot.len() / 5).max(LEAST_HOT_FILES));
        hot.retain(|it| it.history.touches > 1 && it.history.with_tests == 0);
        hot
    }

    /// Three files of one folder have much slop.
    pub fn has_slop_cluster(&self) -> bool {
        let mut folders = BTreeMap::new();
        self.files.iter().filter(|it| it.slop >= LEAST_SLOP).any(|file| {
            *folders.entry(parent(&file.path)).and_modify(|it| *it += 1).or_insert(1) >= 3
        })
    }

    pub fn inventory(&self) -> Inventory {
        let mut languages = BTreeMap::new();
        for File { language, lines, .. } in self.code() {
            let name = language.clone().unwrap_or_default();
            let share =
                languages.entry(name.clone()).or_insert(LanguageShare { name, files: 0, lines: 0 });
            (share.files, share.lines) = (share.files + 1, share.lines + u64::from(*lines));
        }
        let mut languages: Vec<_> = languages.into_values().collect();
        languages.sort_by_key(|it| Reverse(it.lines));
        Inventory {
            files: languages.iter().map(|it| it.files).sum(),
            lines: languages.iter().map(|it| it.lines).sum(),
            test_files: self.code().filter(|it| it.is_test()).count() as u32,
            languages,
            commits: self.reach.commits,
            lacks_history: self.reach.lacks_history,
        }
    }

    /// Puts what needs no model into the result.
    pub fn show(&self, session: &Session<'_>) {
        let gaps = self.test_gaps();
        let spot = |file: &&File| Hotspot {
            path: file.path.clone(),
            lines: file.lines,
            touches: file.history.touches,
            recent_touches: file.history.recent,
            bug_rate: file.history.bug_rate(),
            complexity: file.complexity,
            pain: file.pain(),
            is_test_gap: gaps.iter().any(|it| it.path == file.path),
        };
        session.update(|result| {
            result.inventory = self.inventory();
            result.hotspots =
                self.ranked(File::pain).iter().take(MOST_HOTSPOTS).map(spot).collect();
            result.test_gaps = gaps.iter().take(MOST_HOTSPOTS).map(spot).collect();
        });
    }
}
