//! Checks a dot's tracker before it is stored. Nothing here calls the service, so a dot can be
//! set up offline.

use localdost_connect::tracker::checked_url;
use localdost_domain::{Error, Result, Tracker};

use crate::{expand_home, inbox::clean};

pub(crate) fn checked(tracker: Tracker) -> Result<Tracker> {
    let tracker = tidied(tracker)?;
    let empty = |field: &str, example: &str| {
        Error::bad_input(
            format!("tracker.{field} is empty."),
            format!("Give the {field}'s key, such as {example}."),
        )
        .window_message("No project or team is chosen.")
    };
    match &tracker {
        Tracker::Jira(jira) if jira.project.is_empty() => Err(empty("project", "SHOP")),
        Tracker::Linear(linear) if linear.team.is_empty() => Err(empty("team", "ENG")),
        Tracker::Folder { path } => Ok(Tracker::Folder { path: existing_folder(path)? }),
        _ => Ok(tracker),
    }
}

/// A missing folder is not made, as its path may be mistyped or its drive may not be there.
fn existing_folder(typed: &str) -> Result<String> {
    let folder = expand_home(typed.trim());
    if !folder.is_absolute() {
        let message = format!("tracker.path is {typed:?}, which is not a whole path.");
        return Err(Error::bad_input(message, "Give the folder's path from the root, or from ~.")
            .window_message("That is not a whole path."));
    }
    if !folder.is_dir() {
        let problem = if folder.exists() { "is a file" } else { "does not exist" };
        return Err(Error::bad_input(
            format!("The tracker's folder {} {problem}.", folder.display()),
            "Make the folder first, or choose another one.",
        ));
    }
    Ok(folder.to_string_lossy().into_owned())
}

pub(super) fn tidied(mut tracker: Tracker) -> Result<Tracker> {
    let named =
        |name: Option<String>| name.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
    let labels = match &mut tracker {
        Tracker::None | Tracker::Folder { .. } => return Ok(tracker),
        Tracker::Jira(jira) => {
            jira.site = checked_url("tracker.site", &jira.site)?;
            jira.project = key("project", &jira.project)?;
            jira.issue_type = named(jira.issue_type.take());
            jira.fields.retain(|_, value| !value.trim().is_empty());
            &mut jira.labels
        }
        Tracker::Linear(linear) => {
            linear.team = key("team", &linear.team)?;
            linear.project_name = named(linear.project_name.take());
            &mut linear.labels
        }
        Tracker::Github(issues) => &mut issues.labels,
    };
    *labels = labels.iter().map(|label| clean(label)).filter(|it| !it.is_empty()).collect();
    Ok(tracker)
}

/// It goes into paths and queries as it is.
fn key(field: &str, given: &str) -> Result<String> {
    let key = given.trim().to_ascii_uppercase();
    if key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Ok(key);
    }
    Err(Error::bad_input(
        format!("tracker.{field} is {given:?}, which is no key."),
        format!("Give the letters that the {field}'s issues start with: SHOP for SHOP-12."),
    )
    .window_message("That is not the key of a project or a team."))
}
