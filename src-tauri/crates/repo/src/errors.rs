//! Errors of this crate.

use std::{fmt::Display, io, path::Path};

use git2::ErrorCode;
use localdost_domain::{Error, FETCH_WHOLE_CLONE};

pub(crate) fn bad_input(message: impl AsRef<str>, hint: impl AsRef<str>) -> Error {
    Error::bad_input(message.as_ref(), hint.as_ref())
}

pub(crate) fn system(message: impl AsRef<str>, hint: &str) -> Error {
    Error::system(message.as_ref(), hint)
}

/// libgit2's own words, as the end of a sentence.
pub(crate) fn cause(error: &git2::Error) -> &str {
    error.message().trim_end_matches(['.', ' ', ':'])
}

pub(crate) fn unreadable_clone(error: git2::Error) -> Error {
    system(format!("The clone could not be read: {}.", cause(&error)), "Check it with `git fsck`.")
}

pub(crate) fn unfetched_folder() -> Error {
    system(
        "This partial clone lacks folders of the commit, and could not fetch them.",
        &format!("Run `{FETCH_WHOLE_CLONE}` in the clone."),
    )
}

pub(crate) fn clone_is_gone(path: &Path) -> Error {
    system(
        format!("The clone at {} is gone: it was moved or deleted during the run.", path.display()),
        "Put it back or clone it again, then run the review again.",
    )
}

pub(crate) fn unreadable_path(path: impl Display, error: &io::Error) -> Error {
    system(format!("{path} could not be read: {error}."), "Check its permissions, then try again.")
}

pub(crate) fn cannot_open(path: &Path, error: &git2::Error) -> Error {
    let path = path.display();
    let cause = cause(error);
    match error.code() {
        ErrorCode::Owner => bad_input(
            format!("The clone at {path} belongs to another user, so git does not trust it."),
            format!("If you trust it, run `git config --global --add safe.directory {path}`."),
        ),
        _ if cause.contains("extension") || cause.contains("object format") => bad_input(
            format!("The clone at {path} has a format that localdost cannot read: {cause}."),
            "Save the change with `git diff BASE...HEAD > change.patch` and pass it with --diff.",
        )
        .window_hint("Clone the repo again with the usual settings, and choose that clone."),
        ErrorCode::NotFound => bad_input(
            format!("{path} is not a git repository."),
            "Give the folder of a clone, or review a saved patch with --diff.",
        )
        .window_hint("Choose the folder of a clone."),
        _ => system(
            format!("The clone at {path} could not be opened: {cause}."),
            "Run `git status` there to see what is wrong with it.",
        ),
    }
}
