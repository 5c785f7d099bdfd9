//! What a review could not get from the clone, and what it says of submodules.

use localdost_domain::{Content, FileChange, Lack, LackCause, Scope, Side, Snapshot, TestScope};
use localdost_proof::Evidence;

const SHORT_ID: usize = 7;

/// Why the review is incomplete: a sentence for each changed file that nothing has read.
pub(crate) fn unread(scope: &Scope) -> Vec<String> {
    let files = &scope.change.files;
    let needs_clone =
        |file: &FileChange| matches!(file.stat.content, Content::Missing | Content::Submodule);
    let mut lacks = Vec::new();
    if files.iter().any(needs_clone) {
        lacks = lacks_of_changed_files(scope);
    }
    let mut reasons = Vec::new();
    if !lacks.is_empty() {
        reasons.push(format!("A part of the change was not reviewed. {}", Lack::describe(&lacks)));
    }
    let unexplained = files.iter().filter(|file| find(&lacks, &file.stat.path).is_none());
    reasons.extend(unexplained.filter_map(unread_reason));
    reasons
}

/// Sorted by path. The old commit of a submodule is not among them, as no rule would read it.
fn lacks_of_changed_files(scope: &Scope) -> Vec<Lack> {
    let mut lacks = lacks_of(scope.head.as_deref());
    lacks.retain(|lack| lack.cause != LackCause::LfsObject);
    let of_base = lacks_of(scope.base.as_deref()).into_iter();
    lacks.extend(of_base.filter(|lack| lack.cause == LackCause::PartialClone));
    let files = &scope.change.files;
    lacks.retain(|lack| files.binary_search_by(|file| file.stat.path.cmp(&lack.path)).is_ok());
    sorted(lacks)
}

fn unread_reason(file: &FileChange) -> Option<String> {
    let path = &file.stat.path;
    file.stat.is_unread().then(|| match file.stat.content {
        Content::TooLarge => format!("{path} is too large to read, so it was not reviewed."),
        Content::Binary => {
            format!("{path} is code that git takes for binary, so it was not reviewed.")
        }
        _ => format!("The content of {path} could not be read, so it was not reviewed."),
    })
}

/// Says that the clone is gone, unless a reason that is already known does.
pub(crate) fn lost(scope: &Scope, incomplete: &[String], evidence: &Evidence) -> Option<String> {
    let error = scope.head.as_deref()?.lost()?;
    let mut known = incomplete.iter().chain(&evidence.incomplete);
    (!known.any(|reason| reason.contains(&error.message))).then(|| error.to_string())
}

pub(crate) fn notes(scope: &Scope, tests: TestScope) -> Vec<String> {
    let submodules =
        scope.change.files.iter().filter(|file| file.stat.content == Content::Submodule);
    let mut notes: Vec<String> = submodules.map(describe_submodule).collect();
    if tests != TestScope::None {
        let mut lacks = lacks_of(scope.head.as_deref());
        lacks.extend(lacks_of(scope.base.as_deref()));
        if !lacks.is_empty() {
            let lacks = Lack::describe(&sorted(lacks));
            notes.push(format!("The checkouts for the tests lack some files. {lacks}"));
        }
    }
    notes
}

fn describe_submodule(file: &FileChange) -> String {
    let short = |state: &str| state.chars().take(SHORT_ID).collect::<String>();
    let what_happens = match (state_of(file, Side::Old), state_of(file, Side::New)) {
        (_, Some(new)) if new.ends_with("-dirty") => "has uncommitted work".to_owned(),
        (Some(old), Some(new)) => format!("moves from commit {} to {}", short(old), short(new)),
        (None, Some(new)) => format!("is added at commit {}", short(new)),
        (Some(_), None) => "is removed".to_owned(),
        (None, None) => "has a new path".to_owned(),
    };
    format!(
        "The submodule {} {what_happens}. The review does not read its code, so only tests can \
         show what that changes.",
        file.stat.path
    )
}

/// A submodule's diff is one line on each side, which names its commit.
fn state_of(file: &FileChange, side: Side) -> Option<&str> {
    let lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
    let mut on_side = lines.filter(|line| line.number(side).is_some());
    on_side.find_map(|line| line.text.strip_prefix("Subproject commit "))
}

fn lacks_of(side: Option<&dyn Snapshot>) -> Vec<Lack> {
    side.map(Snapshot::lacking).unwrap_or_default()
}

/// Each path once.
fn sorted(mut lacks: Vec<Lack>) -> Vec<Lack> {
    lacks.sort_by(|one, other| one.path.cmp(&other.path));
    lacks.dedup_by(|one, other| one.path == other.path);
    lacks
}

fn find<'a>(sorted: &'a [Lack], path: &str) -> Option<&'a Lack> {
    let place = sorted.binary_search_by(|lack| lack.path.as_str().cmp(path)).ok()?;
    Some(&sorted[place])
}
