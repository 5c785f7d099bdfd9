//! The files of a deep dive, and the missions that they are dealt into.

use localdost_domain::{FileClass, WiredFile, parent, words};
use localdost_model::quote;

use super::explorers::Lane;
use crate::{
    facts::{Facts, File, Trait},
    session::Session,
};

const MOST_FILES: usize = 50;
const MOST_FILES_OF_A_MISSION: usize = 8;
const MOST_LINES_OF_A_MISSION: u32 = 3_500;
/// Of the 50, when there is more code than fits.
const PLACES_FOR_TESTS: usize = 10;
const PLACES_FOR_DOCS_AND_SETTINGS: usize = 5;
/// So that `auth` finds `authentication`, and `db` not `dbus`.
const SHORTEST_PREFIX: usize = 4;

pub(super) struct ScopeMap<'a> {
    /// Each file is in exactly one.
    pub missions: Vec<Vec<&'a File>>,
    /// Files in the scope that found no place.
    pub left_out: usize,
}

impl<'a> ScopeMap<'a> {
    /// `None` when nothing is in it.
    pub fn of(facts: &'a Facts, topic: Option<&str>, lanes: &[&Lane]) -> Option<Self> {
        let wanted = stems(topic.unwrap_or_default());
        let is_wanted = |stem: &&String| {
            wanted
                .iter()
                .any(|it| it == *stem || it.len() >= SHORTEST_PREFIX && stem.starts_with(it))
        };
        let relevance = |file: &File| {
            let hits = |text: &str| stems(text).iter().filter(is_wanted).count();
            3 * hits(&file.path) + hits(&file.exports.join(" ")).min(3)
        };
        let mut ranked: Vec<(usize, &File)> =
            facts.files.iter().map(|it| (relevance(it), it)).collect();
        ranked.retain(|(relevance, _)| topic.is_none() || *relevance > 0);
        let weight = |it: &File| {
            let entry = if it.has(&[Trait::Entry]) { 5.0 } else { 0.0 };
            (it.importers.len() + it.imports.len()) as f64 + entry + it.pain().ln_1p()
        };
        ranked.sort_by(|a, b| b.0.cmp(&a.0).then(weight(b.1).total_cmp(&weight(a.1))));
        let of = |holds: fn(&File) -> bool| {
            ranked.iter().map(|it| it.1).filter(|it| holds(it)).collect::<Vec<_>>()
        };
        let has_lane = |name| lanes.iter().any(|it| it.name == name);
        let mut code = of(|it| it.is_product() || it.class == FileClass::Style);
        let mut tests = if has_lane("TEST_COVERAGE") || code.is_empty() {
            of(File::is_test)
        } else {
            Vec::new()
        };
        let mut others = match has_lane("DOCS_CONFIG_DEPLOYMENT") || code.is_empty() {
            true => {
                of(|it| matches!(it.class, FileClass::Docs | FileClass::Config | FileClass::Build))
            }
            false => Vec::new(),
        };
        let in_scope = code.len() + tests.len() + others.len();
        code.truncate(
            MOST_FILES
                - tests.len().min(PLACES_FOR_TESTS)
                - others.len().min(PLACES_FOR_DOCS_AND_SETTINGS),
        );
        tests.sort_by_key(|test| !code.iter().any(|it| test.imports.contains(&it.path)));
        tests.truncate(MOST_FILES - code.len() - others.len().min(PLACES_FOR_DOCS_AND_SETTINGS));
        others.sort_by_key(|it| {
            (!it.has(&[Trait::Deploy, Trait::Config]), it.path.matches('/').count())
        });
        others.truncate(MOST_FILES - code.len() - tests.len());
        let files = [code, tests, others].concat();
        (!files.is_empty())
            .then(|| Self { left_out: in_scope - files.len(), missions: missions(files) })
    }

    pub fn files(&self) -> impl Iterator<Item = &'a File> {
        self.missions.iter().flatten().copied()
    }

    pub fn wiring(&self) -> Vec<WiredFile> {
        let wired = |file: &File, mission| {
            let inside =
                file.imports.iter().filter(|path| self.files().any(|it| it.path == **path));
            WiredFile { path: file.path.clone(), imports: inside.cloned().collect(), mission }
        };
        self.missions
            .iter()
            .zip(1..)
            .flat_map(|(files, at)| files.iter().map(move |it| wired(it, at)))
            .collect()
    }

    pub fn show(&self, session: &Session<'_>) {
        session.update(|result| result.wiring = self.wiring());
        if self.left_out > 0 {
            let others = words::count(self.left_out, "other file");
            session.note(format!(
                "A deep dive reads {MOST_FILES} files at most. It took the most central, and left out {others}. Narrow the scope to reach those."
            ));
        }
    }

    /// For each prompt.
    pub fn context(&self, session: &Session<'_>) -> String {
        let line = |(file, wired): (&File, WiredFile)| {
            let names = |all: &[String]| {
                all.iter().take(6).map(|it| quote::name(it)).collect::<Vec<_>>().join(", ")
            };
            format!(
                "- {} exports [{}], imports [{}]\n",
                quote::name(&file.path),
                names(&file.exports),
                names(&wired.imports)
            )
        };
        format!(
            "# The scope\n\n{}\n{}",
            quote::prose(session.order.scope.as_deref().unwrap_or("The whole repo"), 1_000),
            self.files().zip(self.wiring()).map(line).collect::<String>()
        )
    }
}

/// So that `payments` finds `payment`.
fn stems(text: &str) -> Vec<String> {
    const FILLERS: [&str; 12] =
        ["the", "and", "for", "of", "to", "in", "on", "an", "by", "or", "at", "it"];
    let stems = words::parts(text).map(|it| it.to_lowercase().trim_end_matches('s').to_owned());
    stems.filter(|it| it.len() > 1 && !FILLERS.contains(&it.as_str())).collect()
}

/// Each mission grows by the file that is closest to it: by imports, and then by folder.
fn missions(mut waiting: Vec<&File>) -> Vec<Vec<&File>> {
    let mut missions = Vec::new();
    while !waiting.is_empty() {
        let mut mission = vec![waiting.remove(0)];
        while mission.len() < MOST_FILES_OF_A_MISSION {
            let lines: u32 = mission.iter().map(|it| it.lines).sum();
            let closeness = |file: &File| {
                let is_linked = |it: &&&File| {
                    it.imports.contains(&file.path) || file.imports.contains(&it.path)
                };
                let folder = |it: &File| parent(&it.path).to_owned();
                (
                    mission.iter().filter(is_linked).count(),
                    mission.iter().any(|it| folder(it) == folder(file)),
                )
            };
            let fitting = waiting
                .iter()
                .enumerate()
                .filter(|(_, it)| lines + it.lines <= MOST_LINES_OF_A_MISSION);
            let Some((at, _)) = fitting.rev().max_by_key(|(_, it)| closeness(it)) else { break };
            mission.push(waiting.remove(at));
        }
        missions.push(mission);
    }
    missions
}
