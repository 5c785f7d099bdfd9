//! Checks a dot's settings before they are stored.

use std::path::Path;

use localdost_domain::{Dot, DotRepo, DotSettings, Error, RefusedSetting, Result};
use localdost_repo::Repo;

use super::watch::Branches;
use crate::secret_settings;

const LONGEST_NAME: usize = 80;

/// With each clone's own path, and a name. What `before` had already is not looked at again, so
/// that a clone that has moved does not block other edits.
pub(super) fn checked(
    mut settings: DotSettings,
    before: Option<&DotSettings>,
) -> Result<DotSettings> {
    settings.review = crate::models::checked(settings.review)?;
    settings.tests.validate()?;
    settings.tests.allow_unsandboxed = false;
    let mut repos: Vec<DotRepo> = Vec::new();
    for mut repo in settings.repos {
        repo.base = repo.base.filter(|base| !base.trim().is_empty());
        if repo.github.is_none() && !before.is_some_and(|before| before.repos.contains(&repo)) {
            repo.path = own_path(&repo.path)?;
            Branches::read(&repo)?;
        }
        if repos.iter().all(|other| other.path != repo.path) {
            repos.push(repo);
        }
    }
    settings.repos = repos;
    let first = settings.repos.first().ok_or_else(|| {
        Error::bad_input(
            "repos is empty, so the dot has nothing to watch.",
            "Add a local clone or a GitHub repo.",
        )
        .window_message("The dot has nothing to watch.")
    })?;
    settings.name = settings.name.split_whitespace().collect::<Vec<_>>().join(" ");
    if settings.name.is_empty() {
        settings.name = match &first.github {
            Some(github) => github.name.clone(),
            None => Repo::open(Path::new(&first.path))?.info()?.name,
        };
    } else if settings.name.chars().count() > LONGEST_NAME {
        return Err(Error::bad_input(
            "The name is too long.",
            format!("Use at most {LONGEST_NAME} characters."),
        )
        .about(RefusedSetting::Name));
    }
    let is_new = before.is_none_or(|before| before.tests_repo != settings.tests_repo);
    if let Some(tests) = settings.tests_repo.as_mut().filter(|_| is_new) {
        tests.path = own_path(&tests.path)?;
        tests.branch = tests.branch.take().filter(|branch| !branch.trim().is_empty());
        Branches::read(&DotRepo {
            path: tests.path.clone(),
            github: None,
            base: tests.branch.clone(),
        })?;
    }
    if before.is_none_or(|before| before.tracker != settings.tracker) {
        settings.tracker = crate::trackers::checked(settings.tracker)
            .map_err(|error| error.about(RefusedSetting::Tracker))?;
    }
    let old_url = before.and_then(|before| before.tests.app_url.as_deref());
    settings.tests.app_url = secret_settings::APP_URL.put_away(settings.tests.app_url, old_url)?;
    let old_model = before.and_then(|before| before.review.model.as_deref());
    settings.review.model = secret_settings::MODEL.put_away(settings.review.model, old_model)?;
    Ok(settings)
}

fn own_path(given: &str) -> Result<String> {
    Ok(Repo::open(Path::new(given))?.info()?.path)
}

pub(super) fn check_name(dot: &Dot, all: &[Dot]) -> Result<()> {
    let name = dot.settings.name.to_lowercase();
    if all.iter().any(|other| other.id != dot.id && other.settings.name.to_lowercase() == name) {
        let message = format!("Another dot has the name {}.", dot.settings.name);
        return Err(Error::bad_input(message, "Choose another name, or change that dot.")
            .about(RefusedSetting::Name));
    }
    Ok(())
}
