//! The ten reviewers: when each is active, what it reads, and which signals it hears.

use std::cmp::Reverse;

use localdost_domain::FileClass;
use localdost_model::quote;

use self::Signal::*;
use crate::facts::{Facts, File, Trait};

/// Architecture is reviewed in a scope with more files than this.
const MANY_FILES: usize = 50;
const ALWAYS_ACTIVE: [&str; 4] = ["code-quality", "security", "performance", "test-quality"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signal {
    TestGaps,
    PainHotspots,
    Bugspots,
    Slop,
    EntryPoints,
    DatabaseSurfaces,
    DeploySurfaces,
}

impl Signal {
    pub fn files(self, facts: &Facts) -> Vec<&File> {
        let with = |it| facts.files.iter().filter(|file| file.has(&[it])).take(15).collect();
        match self {
            TestGaps => facts.test_gaps(),
            PainHotspots => facts.pain_hotspots(),
            Bugspots => facts.bugspots(),
            Slop => facts.slop_concentration(),
            EntryPoints => facts.entry_points(),
            DatabaseSurfaces => with(Trait::Database),
            DeploySurfaces => with(Trait::Deploy),
        }
    }

    fn advice(self) -> &'static str {
        match self {
            TestGaps => "These change often, and no test changes with them. Look at them first",
            PainHotspots => {
                "These change most and branch most. A real fault here outweighs a nit elsewhere"
            }
            Bugspots => {
                "These were fixed again and again. Take them for fragile, and expect more of their tests"
            }
            Slop => "These hold debug prints, placeholders or silenced checks",
            EntryPoints => "The outside reaches the code here, so a failure is more severe",
            DatabaseSurfaces => {
                "These use the database. Queries and transactions come before style"
            }
            DeploySurfaces => {
                "These build or ship the product. A gap here can be critical by itself"
            }
        }
    }
}

pub(super) struct Reviewer {
    pub name: &'static str,
    pub prompt: &'static str,
    /// Why it sits out, if it does.
    idle: fn(&Facts) -> Option<&'static str>,
    reads: fn(&File) -> bool,
    /// It also reads the files that these name.
    reads_signals: &'static [Signal],
    signals: &'static [Signal],
    /// Whether a fix to this file calls it back.
    rereads: fn(&File, &Facts) -> bool,
}

const GUARDED: [Trait; 11] = [
    Trait::Auth,
    Trait::Input,
    Trait::Api,
    Trait::Config,
    Trait::Secrets,
    Trait::Files,
    Trait::Serialization,
    Trait::Shell,
    Trait::Dependencies,
    Trait::Deploy,
    Trait::Entry,
];

fn unless(holds: bool, reason: &'static str) -> Option<&'static str> {
    (!holds).then_some(reason)
}

fn is_hot(file: &File, facts: &Facts) -> bool {
    facts.pain_hotspots().iter().any(|it| it.path == file.path)
}

pub(super) const REVIEWERS: [Reviewer; 10] = [
    Reviewer {
        name: "code-quality",
        prompt: include_str!("../../prompts/project/code-quality.md"),
        idle: |_| None,
        reads: File::is_product,
        reads_signals: &[],
        signals: &[TestGaps, Slop, PainHotspots, Bugspots],
        rereads: |_, _| false,
    },
    Reviewer {
        name: "security",
        prompt: include_str!("../../prompts/project/security.md"),
        idle: |_| None,
        reads: |it| !it.is_test() && it.has(&GUARDED) || it.has(&[Trait::Database, Trait::Ui]),
        reads_signals: &[EntryPoints],
        signals: &[EntryPoints, Bugspots, PainHotspots, DatabaseSurfaces, DeploySurfaces],
        rereads: |it, _| it.has(&GUARDED),
    },
    Reviewer {
        name: "performance",
        prompt: include_str!("../../prompts/project/performance.md"),
        idle: |_| None,
        reads: |it| {
            use Trait::{Database, Entry, Files, Loops, Serialization, Service, Ui};
            it.has(&[Loops, Serialization, Files, Database, Ui, Service, Entry])
        },
        reads_signals: &[PainHotspots],
        signals: &[PainHotspots, EntryPoints, DatabaseSurfaces, Slop],
        rereads: |it, facts| {
            it.has(&[Trait::Loops, Trait::Database, Trait::Ui, Trait::Service]) || is_hot(it, facts)
        },
    },
    Reviewer {
        name: "test-quality",
        prompt: include_str!("../../prompts/project/test-quality.md"),
        idle: |_| None,
        reads: |it| {
            it.is_test() || it.is_product() && it.history.is_latest && it.history.touches > 1
        },
        reads_signals: &[TestGaps, Bugspots],
        signals: &[TestGaps, Bugspots, PainHotspots],
        // A test changed, or else code changed without one.
        rereads: |it, _| it.is_test() || it.is_product(),
    },
    Reviewer {
        name: "architecture",
        prompt: include_str!("../../prompts/project/architecture.md"),
        idle: |facts| {
            let is_broad = facts.files.iter().any(File::is_widely_imported);
            let is_active =
                facts.code().count() > MANY_FILES || facts.has_slop_cluster() || is_broad;
            unless(
                is_active,
                "The scope has at most 50 files, no cluster of slop and no widely used module.",
            )
        },
        reads: |it| {
            let is_root = ["index.", "__init__.", "mod.", "lib."]
                .iter()
                .any(|start| localdost_domain::file_name(&it.path).starts_with(start));
            it.is_product()
                && (is_root || it.imports.len() + it.importers.len() > 3 || it.has(&[Trait::Entry]))
        },
        reads_signals: &[Slop, PainHotspots],
        signals: &[Slop, PainHotspots],
        rereads: |it, _| it.is_widely_imported() || it.imports_widely(),
    },
    Reviewer {
        name: "database",
        prompt: include_str!("../../prompts/project/database.md"),
        idle: |facts| unless(facts.has(Trait::Database), "No file uses a database."),
        reads: |it| it.has(&[Trait::Database]),
        reads_signals: &[],
        signals: &[DatabaseSurfaces, Bugspots, PainHotspots],
        rereads: |it, _| it.has(&[Trait::Database]),
    },
    Reviewer {
        name: "api",
        prompt: include_str!("../../prompts/project/api.md"),
        idle: |facts| unless(facts.has(Trait::Api), "No file serves or describes an API."),
        reads: |it| it.has(&[Trait::Api]),
        reads_signals: &[],
        signals: &[EntryPoints, PainHotspots],
        rereads: |it, _| it.has(&[Trait::Api]),
    },
    Reviewer {
        name: "frontend",
        prompt: include_str!("../../prompts/project/frontend.md"),
        idle: |facts| unless(facts.has(Trait::Ui), "No file draws a screen."),
        reads: |it| it.has(&[Trait::Ui]) || it.class == FileClass::Style,
        reads_signals: &[],
        signals: &[EntryPoints, PainHotspots, Bugspots],
        rereads: |it, _| it.has(&[Trait::Ui]),
    },
    Reviewer {
        name: "backend",
        prompt: include_str!("../../prompts/project/backend.md"),
        idle: |facts| {
            unless(facts.has(Trait::Service), "No file is a service, a job or a handler.")
        },
        reads: |it| it.has(&[Trait::Service]),
        reads_signals: &[],
        signals: &[EntryPoints, Bugspots, PainHotspots, DatabaseSurfaces],
        rereads: |it, _| it.has(&[Trait::Service]),
    },
    Reviewer {
        name: "devops",
        prompt: include_str!("../../prompts/project/devops.md"),
        idle: |facts| {
            let has_work = facts.has(Trait::Deploy) || facts.files.iter().any(File::is_script);
            unless(has_work, "No file is a script, or sets up CI or a deployment.")
        },
        reads: |it| {
            it.has(&[Trait::Deploy, Trait::Dependencies])
                || it.is_script()
                || it.path.contains(".env")
        },
        reads_signals: &[],
        signals: &[DeploySurfaces, EntryPoints, Bugspots],
        rereads: |it, _| it.has(&[Trait::Deploy]) || it.is_script(),
    },
];

pub(super) struct Assignment {
    pub reviewer: &'static Reviewer,
    /// The most urgent first.
    pub files: Vec<File>,
    pub idle: Option<&'static str>,
}

impl Reviewer {
    /// What stands before the code in its prompts.
    pub fn context(&self, facts: &Facts) -> String {
        let section = |signal: &Signal| {
            let names: Vec<_> =
                signal.files(facts).iter().take(15).map(|it| quote::name(&it.path)).collect();
            (!names.is_empty()).then(|| format!("- {}: {}\n", signal.advice(), names.join(", ")))
        };
        let has_tests = facts.files.iter().any(File::is_test);
        format!(
            "# What history and the code map say\n\n- Framework: {}. The scope has {}.\n{}",
            facts.framework(),
            if has_tests { "tests" } else { "no tests at all" },
            self.signals.iter().filter_map(section).collect::<String>()
        )
    }

    fn first_files(&self, facts: &Facts) -> Vec<File> {
        let named = |signals: &[Signal]| -> Vec<&str> {
            signals.iter().flat_map(|it| it.files(facts)).map(|it| it.path.as_str()).collect()
        };
        let (added, urgent) = (named(self.reads_signals), named(self.signals));
        let is_read = |it: &&File| (self.reads)(it) || added.contains(&it.path.as_str());
        let mut files: Vec<File> = facts.files.iter().filter(is_read).cloned().collect();
        // A manifest alone must not stand for the code, or its lane would read as clean.
        let has_source = files.iter().any(|file| file.is_product() || file.is_test());
        if files.is_empty() || !has_source && ALWAYS_ACTIVE.contains(&self.name) {
            let mut source = facts.pain_hotspots();
            if source.is_empty() {
                source = facts.files.iter().filter(|it| it.is_product()).take(MANY_FILES).collect();
            }
            files.extend(source.into_iter().cloned());
        }
        files.sort_by_cached_key(|file| {
            Reverse(urgent.iter().position(|it| *it == file.path).map(Reverse))
        });
        files
    }
}

pub(super) fn first_round(facts: &Facts, only: Option<&str>) -> Vec<Assignment> {
    let assign = |reviewer: &'static Reviewer| {
        let idle = match only {
            Some(name) => unless(name == reviewer.name, "The audit is for one other domain."),
            None => (reviewer.idle)(facts),
        };
        let files = if idle.is_none() { reviewer.first_files(facts) } else { Vec::new() };
        let idle = idle.or(unless(!files.is_empty(), "The scope has nothing for it to read."));
        Assignment { reviewer, files, idle }
    };
    REVIEWERS.iter().map(assign).collect()
}

/// For the changed files only. `reached` are the entry points that depend on them.
pub(super) fn after_a_fix(
    facts: &Facts,
    changed: &[File],
    reached: &[&File],
    raised_by: &[String],
) -> Vec<Assignment> {
    let is_called = |reviewer: &&Reviewer| {
        let hears_entries = reviewer.signals.contains(&EntryPoints);
        raised_by.iter().any(|name| name == reviewer.name)
            || changed.iter().any(|file| (reviewer.rereads)(file, facts))
            || hears_entries && reached.iter().any(|file| (reviewer.rereads)(file, facts))
    };
    let assign = |reviewer| Assignment { reviewer, files: changed.to_vec(), idle: None };
    REVIEWERS.iter().filter(is_called).map(assign).collect()
}
