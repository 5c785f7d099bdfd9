//! Hands the change to the proof crate, and works what it found into the review.

mod settle;

use std::collections::BTreeSet;

use localdost_domain::{Result, Scope, Side, Steps, TestScope, Testing};
use localdost_proof::{ChangedFile, Evidence, Request};

pub(crate) use self::settle::settle;
use crate::{
    config::{self, RepoConfig},
    edits::EditedFile,
    impact::FileImpact,
    lead::Context,
};

pub(crate) fn gather(
    scope: &Scope,
    testing: &Testing<'_>,
    config: &RepoConfig,
    context: &Context<'_>,
    steps: &mut Steps<'_>,
) -> Result<Evidence> {
    let owned = |file: &EditedFile<'_>| {
        config.owner_map.area_of(file.path()).filter(|it| !it.specs.is_empty())
    };
    let needs_list = testing.options.scope == TestScope::Selected
        && context.files.iter().any(|it| owned(it).is_some());
    let listed = scope.head.as_deref().filter(|_| needs_list).and_then(|head| head.files().ok());
    let changed = |(file, impact): (&EditedFile<'_>, &FileImpact)| {
        let paths = listed.iter().flatten().map(|it| &it.path);
        let specs = owned(file).map(|area| {
            paths.filter(|path| area.specs.is_match(path)).cloned().collect::<BTreeSet<_>>()
        });
        ChangedFile {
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
    let request = Request { scope, testing, setup, outside_setup, map, files: &files };
    localdost_proof::test(&request, steps)
}
