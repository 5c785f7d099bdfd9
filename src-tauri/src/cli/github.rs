//! `localdost github`, and the GitHub side of `localdost review --pr`.

use std::io::{self, IsTerminal};

use localdost_app::{
    App, FetchedPull,
    api::{DotRuns, DraftQuery, GithubRef, GithubStatus, NewGithub, Nothing, ServerRef},
};
use localdost_domain::{ActionKind, Draft, DraftState, Error, GithubRepo, Result, Run};
use localdost_report::terminal_safe;

use crate::{
    args::{GithubCommand, PullArgs, Server},
    keys, output,
};

pub fn run(app: &App, command: GithubCommand) -> Result<()> {
    match command {
        GithubCommand::List(printing) => {
            let all = app.list_github(Nothing {})?;
            printing.print(&all, || match all.as_slice() {
                [] => "GitHub is not connected. Run `localdost github connect`.".into(),
                _ => output::columns(all.iter().map(row)),
            })
        }
        GithubCommand::Connect { server: Server { server, printing }, api_url, app_id } => {
            // A prompt takes one line, and a private key has many.
            let has_no_input = app_id.is_some() && io::stdin().is_terminal();
            let secret = (!has_no_input).then(|| keys::read_value("GitHub")).transpose()?;
            let status = app.connect_github(NewGithub {
                server,
                api_url,
                app_id,
                secret,
                webhook_secret: None,
            })?;
            printing.print(&status, || {
                let server = &status.connection.server;
                format!("Saved. Test it with `localdost github test {server}/OWNER/REPO`.")
            })
        }
        GithubCommand::Test { repo, printing } => {
            let access = app.test_github(GithubRef { repo })?;
            printing.print(&access, || terminal_safe(&access.summary()))?;
            access.lack().map_or(Ok(()), Err)
        }
        GithubCommand::Disconnect(Server { server, printing }) => {
            app.disconnect_github(ServerRef { server })?;
            printing.print(&app.list_github(Nothing {})?, || "Disconnected.".into())
        }
    }
}

fn row(GithubStatus { connection, key, webhook_secret, .. }: &GithubStatus) -> [String; 3] {
    let mode = connection.app_id.map_or("token".to_owned(), |id| format!("App {id}, key"));
    [
        connection.server.clone(),
        format!("{mode} {}", keys::place(key)),
        format!("webhook secret {}", keys::place(webhook_secret)),
    ]
}

/// `None` without `--pr`.
pub fn fetch(app: &App, args: &PullArgs) -> Result<Option<FetchedPull>> {
    let Some(url) = &args.pr else { return Ok(None) };
    let (repo, number) = GithubRepo::of_pull(url)?;
    if args.post {
        // Said now, and not after a long review.
        app.signed_in(&repo)?;
    }
    app.fetch_pull(&repo, number).map(Some)
}

pub fn post(app: &App, run: &Run) -> Result<()> {
    let draft = app.post_run(run)?;
    if draft.state == DraftState::Sent {
        output::print_log_line(&format!("Posted: {}", draft.sent_to.unwrap_or_default()));
        return Ok(());
    }
    Err(not_posted(&draft))
}

/// A report of these runs that GitHub has refused.
pub fn unposted(app: &App, queued: &DotRuns) -> Result<Option<Error>> {
    let (dot_id, states) = (Some(queued.dot_id.clone()), Some(vec![DraftState::Failed]));
    let kind = Some(ActionKind::PostReport);
    let failed = app.list_drafts(DraftQuery {
        limit: u32::MAX,
        dot_id,
        states,
        kind,
        ..DraftQuery::default()
    })?;
    Ok(failed
        .drafts
        .iter()
        .find(|it| it.pull.is_some() && queued.run_ids.contains(&it.run_id))
        .map(not_posted))
}

fn not_posted(Draft { id, note, .. }: &Draft) -> Error {
    Error::system(
        format!("The report is not posted in full. {}", note.as_deref().unwrap_or_default()),
        format!(
            "Copy its Markdown from `localdost inbox show {id}`, or send it with \
             `localdost inbox approve {id}`."
        ),
    )
}
