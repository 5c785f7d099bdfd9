//! A dot's tracker, from flags.

use localdost_domain::{Error, GithubIssues, JiraProject, LinearTeam, Result, Tracker};

use crate::{
    args::TrackerArgs,
    dot_settings::{NONE, absolute},
};

/// A flag that names a kind keeps the other settings of the same kind.
pub fn changed(old: Tracker, args: &TrackerArgs) -> Result<Tracker> {
    let mut tracker = match (&args.tracker_folder, &args.github_issues, old) {
        _ if args.no_tracker => Tracker::None,
        (Some(path), ..) if path.as_os_str() == NONE => Tracker::None,
        (Some(path), ..) => Tracker::Folder { path: absolute(path) },
        (_, Some(repo), old) => {
            Tracker::Github(GithubIssues { repo: repo.parse()?, labels: old.labels().to_vec() })
        }
        (.., old) if args.jira_project.is_some() && !matches!(old, Tracker::Jira(_)) => {
            Tracker::Jira(JiraProject::default())
        }
        (.., old) if args.linear_team.is_some() && !matches!(old, Tracker::Linear(_)) => {
            Tracker::Linear(LinearTeam::default())
        }
        (.., old) => old,
    };
    let has_jira_flag =
        args.jira_site.is_some() || args.jira_issue_type.is_some() || !args.jira_field.is_empty();
    match &mut tracker {
        Tracker::Jira(jira) => set_jira(jira, args)?,
        _ if has_jira_flag => return Err(needs("A --jira flag", "Jira", "--jira-project")),
        _ => {}
    }
    match (&mut tracker, &args.linear_project) {
        (Tracker::Linear(linear), project) => {
            args.linear_team.iter().for_each(|team| linear.team.clone_from(team));
            project.iter().for_each(|it| linear.project_name = (it != NONE).then(|| it.clone()));
        }
        (_, Some(_)) => return Err(needs("--linear-project", "Linear", "--linear-team")),
        _ => {}
    }
    match &mut tracker {
        _ if args.tracker_label.is_empty() => {}
        Tracker::Jira(JiraProject { labels, .. })
        | Tracker::Linear(LinearTeam { labels, .. })
        | Tracker::Github(GithubIssues { labels, .. }) => {
            *labels = args.tracker_label.iter().filter(|it| *it != NONE).cloned().collect();
        }
        _ => {
            return Err(needs(
                "--tracker-label",
                "a service",
                "--jira-project, --linear-team or --github-issues",
            ));
        }
    }
    Ok(tracker)
}

fn set_jira(jira: &mut JiraProject, args: &TrackerArgs) -> Result<()> {
    args.jira_project.iter().for_each(|key| jira.project.clone_from(key));
    args.jira_site.iter().for_each(|site| jira.site.clone_from(site));
    jira.issue_type = args.jira_issue_type.clone().or(jira.issue_type.take());
    for pair in &args.jira_field {
        let (field, value) = pair.split_once('=').ok_or_else(|| {
            Error::bad_input(
                format!("--jira-field {pair} has no value."),
                "Write it as FIELD=VALUE.",
            )
        })?;
        jira.fields.insert(field.trim().to_owned(), value.to_owned());
    }
    Ok(())
}

fn needs(flag: &str, service: &str, naming: &str) -> Error {
    Error::bad_input(format!("{flag} needs {service} as the tracker."), format!("Add {naming}."))
}
