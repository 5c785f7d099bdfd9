//! `localdost tracker`, and a dot's tracker from flags.

use localdost_app::{
    App,
    api::{
        ConnectedTracker, DotRef, NewTrackerConnection, Nothing, TrackerConnectionRef,
        TrackerQuery, TrackerTest,
    },
};
use localdost_domain::{
    Choice, Error, GithubIssues, JiraProject, LinearTeam, Result, Tracker, TrackerChoices,
};

use crate::{
    args::{TrackerArgs, TrackerCommand},
    dot_settings::{NONE, absolute},
    keys, output,
};

pub fn run(app: &App, command: TrackerCommand) -> Result<()> {
    let (test, printing) = match command {
        TrackerCommand::List(printing) => {
            let all = app.list_tracker_connections(Nothing {})?;
            return printing.print(&all, || listed(&all));
        }
        TrackerCommand::Disconnect { connection: url } => {
            return app.disconnect_tracker(TrackerConnectionRef { url });
        }
        TrackerCommand::Choices { dot, printing } => {
            let choices = app.tracker_choices(of_dot(app, dot)?)?;
            return printing.print(&choices, || offered(&choices));
        }
        TrackerCommand::Connect { service, url, email, printing } => {
            let token = Some(keys::read_value(service.name())?);
            (app.connect_tracker(NewTrackerConnection { service, url, email, token })?, printing)
        }
        TrackerCommand::Test { dot: Some(dot), printing, .. } => {
            (app.test_tracker(of_dot(app, dot)?)?, printing)
        }
        TrackerCommand::Test { connection, printing, .. } => {
            let url = connection.unwrap_or_default();
            (app.test_tracker_connection(TrackerConnectionRef { url })?, printing)
        }
    };
    let TrackerTest { result } = &test;
    printing.print(&test, || output::safe_lines(result))
}

fn of_dot(app: &App, dot_id: String) -> Result<TrackerQuery> {
    let dot = app.get_dot(DotRef { dot_id })?.dot;
    let mut services =
        dot.settings.repos.iter().filter_map(|it| dot.defect_service(Some(&it.path)));
    Ok(TrackerQuery { tracker: services.next().unwrap_or(dot.settings.tracker.clone()) })
}

fn listed(all: &[ConnectedTracker]) -> String {
    if all.is_empty() {
        return "No tracker is connected. `localdost tracker connect` adds one.".into();
    }
    output::columns(all.iter().map(|ConnectedTracker { connection, key, .. }| {
        let email = connection.email.clone().unwrap_or_default();
        [
            connection.service.name().into(),
            connection.url.clone(),
            email,
            format!("token {}", keys::place(key)),
        ]
    }))
}

fn offered(choices: &TrackerChoices) -> String {
    let labels =
        |all: &[Choice]| all.iter().map(|it| it.label.as_str()).collect::<Vec<_>>().join(", ");
    let lists = [
        ("Teams", &choices.teams),
        ("Projects", &choices.projects),
        ("Issue types", &choices.issue_types),
    ];
    let lists = lists
        .into_iter()
        .filter(|(_, all)| !all.is_empty())
        .map(|(name, all)| [name.into(), labels(all)]);
    let fields = choices.required_fields.iter().map(|field| {
        let takes =
            if field.choices.is_empty() { "any value".into() } else { labels(&field.choices) };
        ["Required".to_owned(), format!("{} ({}): {takes}", field.name, field.id)]
    });
    match output::columns(lists.chain(fields)) {
        text if text.is_empty() => "This tracker has nothing to choose.".into(),
        text => text,
    }
}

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
