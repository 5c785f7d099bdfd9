//! `localdost tracker`.

use localdost_app::{
    App,
    api::{
        ConnectedTracker, DotRef, NewTrackerConnection, Nothing, TrackerConnectionRef,
        TrackerQuery, TrackerTest,
    },
};
use localdost_domain::{Choice, Result, TrackerChoices};

use crate::{args::TrackerCommand, keys, output};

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
