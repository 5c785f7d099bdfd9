//! The change summary: each area's size and risk, by fixed rules.

use std::{cmp::Reverse, collections::BTreeMap};

use localdost_domain::{
    Area, AreaSource, ChangeSummary, Content, ReviewedFile, Risk, RiskLevel, RiskStatus, Severity,
    Size,
};
use localdost_report::ste;

use crate::{
    edits::EditedFile,
    impact::{FileImpact, route_label},
    lead::Context,
};

const MOST_ROUTES: usize = 8;
const MOST_TEST_FILES: usize = 50;

type Member<'a> = (&'a EditedFile<'a>, &'a FileImpact);

pub(crate) fn files(context: &Context<'_>) -> Vec<ReviewedFile> {
    let reviewed = |(file, impact): Member<'_>| ReviewedFile {
        stat: file.change.stat.clone(),
        class: file.class,
        area: impact.area.name.clone(),
    };
    context.files.iter().zip(&context.impact.files).map(reviewed).collect()
}

pub(crate) fn areas(context: &Context<'_>, risks: &[Risk]) -> Vec<Area> {
    let mut members: BTreeMap<&str, Vec<Member<'_>>> = BTreeMap::new();
    for (file, impact) in context.files.iter().zip(&context.impact.files) {
        members.entry(&impact.area.name).or_default().push((file, impact));
    }
    let mut risks_by_area: BTreeMap<&str, Vec<&Risk>> = BTreeMap::new();
    for risk in risks {
        risks_by_area.entry(&risk.area).or_default().push(risk);
    }
    let risks_in = |name| risks_by_area.get(name).map_or(&[][..], Vec::as_slice);
    let mut areas: Vec<Area> =
        members.iter().map(|(name, members)| area(name, members, risks_in(name))).collect();
    areas.sort_by_key(|it| {
        (it.source == AreaSource::PathGroup, Reverse((it.risk, it.added + it.removed)))
    });
    areas
}

pub(crate) fn of_change(files: &[EditedFile<'_>], areas: &[Area]) -> ChangeSummary {
    ChangeSummary {
        text: ste::summary(None, areas),
        size: size(files.iter()),
        added: areas.iter().map(|area| area.added).sum(),
        removed: areas.iter().map(|area| area.removed).sum(),
        nothing_to_review: files.iter().all(|file| !file.class.counts_toward_size()),
    }
}

fn area(name: &str, members: &[Member<'_>], risks: &[&Risk]) -> Area {
    let (files, impacts) = (members.iter().map(|it| it.0), members.iter().map(|it| it.1));
    let size = size(files.clone());
    let edited = members
        .iter()
        .filter(|(file, _)| !file.is_deleted() && file.product_edits().next().is_some());
    let known_tests: Option<Vec<_>> = edited.map(|(_, impact)| impact.tests.as_ref()).collect();
    // No rule has read a submodule's code, so nothing shows that its risk is low.
    let has_submodule = files.clone().any(|file| file.change.stat.content == Content::Submodule);
    let least_risk = if has_submodule { RiskLevel::Medium } else { RiskLevel::Low };
    Area {
        name: name.to_owned(),
        size,
        risk: risk_level(size, risks.iter().copied()).max(least_risk),
        source: impacts.clone().map(|it| it.area.source).min().unwrap_or(AreaSource::PathGroup),
        file_count: members.len() as u32,
        added: files.clone().map(|file| file.change.stat.added).sum(),
        removed: files.map(|file| file.change.stat.removed).sum(),
        flows: distinct(impacts.clone().flat_map(|it| it.flows.iter().cloned()), usize::MAX),
        routes: distinct(
            impacts.clone().flat_map(|it| it.routes.iter().map(route_label)),
            MOST_ROUTES,
        ),
        owners: distinct(impacts.clone().flat_map(|it| it.owners.iter().cloned()), usize::MAX),
        test_files: distinct(
            impacts.flat_map(|it| it.tests.iter().flatten().cloned()),
            MOST_TEST_FILES,
        ),
        untested: known_tests
            .is_some_and(|all| !all.is_empty() && all.iter().all(|it| it.is_empty())),
    }
}

fn distinct(items: impl Iterator<Item = String>, most: usize) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).take(most).collect()
}

fn size<'a>(files: impl Iterator<Item = &'a EditedFile<'a>>) -> Size {
    let counted =
        files.filter(|file| file.class.counts_toward_size()).map(|file| &file.change.stat);
    match counted.fold((0, 0), |(files, lines), it| (files + 1, lines + it.added + it.removed)) {
        (15.., _) | (_, 400..) => Size::Large,
        (..=3, ..50) => Size::Small,
        _ => Size::Medium,
    }
}

/// One that is hidden as unsure or as a repeat does not count.
fn risk_level<'a>(size: Size, risks: impl Iterator<Item = &'a Risk>) -> RiskLevel {
    let is_only_mild = |risk: &Risk| {
        risk.hidden_reason.as_ref().is_some_and(|it| it.starts_with(crate::rules::TOO_MILD))
    };
    let counted = risks
        .filter(|risk| (risk.shown || is_only_mild(risk)) && risk.status != RiskStatus::Refuted);
    match counted.map(|risk| risk.severity).max() {
        Some(Severity::Critical | Severity::High) => RiskLevel::High,
        Some(Severity::Medium) => RiskLevel::Medium,
        _ if size == Size::Large => RiskLevel::Medium,
        _ => RiskLevel::Low,
    }
}
