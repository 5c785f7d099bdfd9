//! Hands the change to the proof crate, and works what it found into the review.

mod ci;
mod settle;

use std::collections::BTreeSet;

use localdost_domain::{RanElsewhere, Result, Side, Steps, TestScope, TestTally, Watcher};
use localdost_proof::{ChangedFile, Evidence, Replay, Request, SoFar, WholeRun};

pub use self::ci::settle_by_ci;
pub(crate) use self::settle::{settle, show_with_risks};
use crate::{
    Inputs,
    config::{self, RepoConfig},
    edits::{EditedFile, Nature},
    impact::FileImpact,
    lead::Context,
    reviewer::Advice,
};

pub(crate) fn gather(
    inputs: &Inputs<'_>,
    ran: Option<&RanElsewhere>,
    advice: Option<&Advice<'_>>,
    config: &RepoConfig,
    context: &Context<'_>,
    steps: &mut Steps<'_>,
    so_far: SoFar<'_>,
) -> Result<Evidence> {
    let Inputs { scope, testing, memory, .. } = *inputs;
    let owned = |file: &EditedFile<'_>| {
        config.owner_map.area_of(file.path()).filter(|it| !it.specs.is_empty())
    };
    let needs_list = testing.options.scope != TestScope::None
        && context.files.iter().any(|it| owned(it).is_some());
    let listed = scope.head.as_deref().filter(|_| needs_list).and_then(|head| head.files().ok());
    let changed = |(file, impact): (&EditedFile<'_>, &FileImpact)| {
        let paths = listed.iter().flatten().map(|it| &it.path);
        let specs = owned(file).map(|area| {
            paths.filter(|path| area.specs.is_match(path)).cloned().collect::<BTreeSet<_>>()
        });
        let lines = |natures: &[Nature]| {
            let edits = file.edits.iter().filter(|it| natures.contains(&it.nature));
            edits.map(|it| (it.side, it.line)).collect()
        };
        ChangedFile {
            edited_lines: lines(&[Nature::Code, Nature::Plumbing]),
            comment_lines: lines(&[Nature::Comment]),
            area: impact.area.name.clone(),
            specs: specs.unwrap_or_default(),
            reached_by: impact.tests.clone().unwrap_or_default(),
            code_lines: file
                .code_edits()
                .filter(|it| it.side == Side::New)
                .map(|it| it.line)
                .collect(),
        }
    };
    let files: Vec<ChangedFile> =
        context.files.iter().zip(&context.impact.files).map(changed).collect();
    let outside_setup =
        testing.tests_repo.map_or(Ok(Default::default()), |it| config::tests_block(it.files));
    let (setup, map) = (&config.tests, context.map);
    let request = Request {
        scope,
        testing,
        setup,
        outside_setup,
        map,
        files: &files,
        earlier_changes: memory.changes,
        adviser: advice.map(|it| it as _),
        cache: inputs.cache,
    };
    match ran {
        Some(ran) => Ok(localdost_proof::adopt(&request, ran)),
        None => localdost_proof::test(&request, steps, so_far),
    }
}

/// What each reproducer prints on these files, set up as their own `tests:` block says.
pub fn replay(replay: &Replay<'_>, watcher: &dyn Watcher) -> Result<Vec<Option<String>>> {
    localdost_proof::replay(replay, &config::tests_block(replay.files).unwrap_or_default(), watcher)
}

/// How each test ends on these files, set up as the base's `tests:` block says.
pub fn tally(run: &WholeRun<'_>, watcher: &dyn Watcher) -> Result<TestTally> {
    match config::tests_block(run.base) {
        Ok(setup) => localdost_proof::tally(run, &setup, watcher),
        Err(problem) => Ok(TestTally { problems: vec![problem], ..TestTally::default() }),
    }
}
