//! Product code changed and the changelog did not. A note for Details, never a task or a risk.

use localdost_domain::{FileClass, Scope, Side};

use crate::edits::EditedFile;

const CHANGELOG: &str = "CHANGELOG.md";

pub(crate) fn note(scope: &Scope, files: &[EditedFile<'_>]) -> Option<String> {
    let touches_product = files.iter().any(|file| {
        ["src/", "client/"].iter().any(|folder| file.path().starts_with(folder))
            && file.class != FileClass::Test
    });
    let is_missing = touches_product
        && scope.head.as_deref()?.blob_id(CHANGELOG).is_some()
        && !files.iter().any(|file| file.path() == CHANGELOG && adds_unreleased_line(file));
    is_missing.then(|| {
        format!(
            "This change touches product code, but adds no line under Unreleased in {CHANGELOG}."
        )
    })
}

fn adds_unreleased_line(changelog: &EditedFile<'_>) -> bool {
    let mut unreleased_level = None;
    changelog.new.all_lines().any(|line| {
        let level = line.text.chars().take_while(|c| *c == '#').count();
        if level > 0 && line.text.to_lowercase().contains("unreleased") {
            unreleased_level = Some(level);
        } else if level > 0 && unreleased_level.is_some_and(|unreleased| level <= unreleased) {
            unreleased_level = None;
        }
        let is_added =
            || changelog.edits.iter().any(|it| it.side == Side::New && it.line == line.number);
        unreleased_level.is_some() && level == 0 && !line.text.trim().is_empty() && is_added()
    })
}
