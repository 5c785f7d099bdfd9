//! Takes a webhook's delivery. It is only stored here, as GitHub waits ten seconds at most.

use localdost_connect::github::{
    Github, User,
    webhook::{Payload, is_signed},
};
use localdost_domain::{Dot, DotRepo, Error, ErrorKind, Result};
use localdost_store::{Ledger, Record};
use serde::{Deserialize, Serialize};

use super::{
    connections::webhook_slot,
    poll::{Watch, is_command, is_first, watch_key},
    ticks::Boxes,
};
use crate::{App, inbox::Stop};

/// An event whose dot was paused or deleted before its turn is never acted on.
const KEEP_EVENT_DAYS: u32 = 7;

pub struct Webhook<'a> {
    pub signature: &'a str,
    pub event: &'a str,
    pub delivery: &'a str,
    pub body: &'a [u8],
}

/// One delivery, for one dot. It holds no text of a comment.
#[derive(Serialize, Deserialize)]
pub(super) struct Event {
    delivery: String,
    pub watch: String,
    news: News,
}

#[derive(Clone, Serialize, Deserialize)]
enum News {
    Pull(u32),
    Command { comment_id: u64 },
    Edit(Edit),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Edit {
    pub number: u32,
    pub comment_id: u64,
    pub before: Boxes,
    pub after: Boxes,
    pub by: User,
}

/// This server has sent a signed event.
#[derive(Serialize, Deserialize)]
struct Heard {}

impl Record for Event {
    const KIND: &str = "event";
}

impl Record for Heard {
    const KIND: &str = "heard";
}

impl Event {
    pub fn key(&self) -> String {
        format!("{} {}", self.watch, self.delivery)
    }
}

pub(super) fn has_heard_from(ledger: &Ledger<'_>, server: &str) -> Result<bool> {
    Ok(ledger.record::<Heard>(server)?.is_some())
}

impl App {
    /// False for a delivery that came before. A bad signature is an error of the kind `Forbidden`.
    pub fn take_webhook(&self, webhook: &Webhook<'_>) -> Result<bool> {
        let servers = self.servers_that_signed(webhook)?;
        let payload: Payload = serde_json::from_slice(webhook.body).map_err(|error| {
            let hint = "Set the webhook's content type to application/json.";
            Error::bad_input(format!("The body is no event of GitHub's: {error}."), hint)
        })?;
        if webhook.delivery.is_empty() || webhook.delivery.len() > 200 {
            return Err(Error::bad_input(
                "X-GitHub-Delivery is missing or too long.",
                "Send the delivery's id in it.",
            ));
        }
        let repo = payload.repo().filter(|repo| servers.contains(&repo.server));
        self.store.change(|ledger| {
            if !is_first(ledger, &format!("delivery {}", webhook.delivery))? {
                return Ok(false);
            }
            // An App's ping names no repo.
            let heard =
                servers.iter().filter(|it| payload.repo().is_none_or(|repo| repo.server == **it));
            heard.into_iter().try_for_each(|server| ledger.put_record(server, &Heard {}))?;
            let Some((repo, news)) = repo.zip(news(webhook.event, &payload)) else {
                return Ok(true);
            };
            ledger.delete_old_records::<Event>(KEEP_EVENT_DAYS)?;
            let watches =
                |dot: &Dot| dot.settings.repos.iter().any(|it| it.github.as_ref() == Some(&repo));
            for dot in ledger.dots()?.into_iter().filter(watches) {
                let (delivery, watch) = (webhook.delivery.to_owned(), watch_key(&dot, &repo));
                let event = Event { delivery, watch, news: news.clone() };
                ledger.put_record(&event.key(), &event)?;
            }
            Ok(true)
        })
    }

    fn servers_that_signed(&self, webhook: &Webhook<'_>) -> Result<Vec<String>> {
        let mut servers = Vec::new();
        for connection in self.connections()?.into_iter().filter(|_| !webhook.signature.is_empty())
        {
            // Whoever calls has not shown who they are, and so hears nothing of the keyring.
            let secret = webhook_slot(&connection).read().ok().flatten();
            if secret.is_some_and(|secret| is_signed(webhook.body, webhook.signature, &secret)) {
                servers.push(connection.server);
            }
        }
        if servers.is_empty() {
            return Err(Error::new(
                ErrorKind::Forbidden,
                "The request has no valid signature.",
                "Give localdost and the webhook the same secret.",
            ));
        }
        Ok(servers)
    }

    /// Deliveries come in any order, so what an event is about is read again.
    pub(super) fn act_on(
        &self,
        github: &Github,
        dot: &Dot,
        repo: &DotRepo,
        watch: &mut Watch,
        event: &Event,
    ) -> Result<(), Stop> {
        match &event.news {
            News::Pull(number) => watch.note(&github.pull(*number)?, repo),
            News::Edit(edit) => self.take_ticks(github, dot, edit.number, Some(edit))?,
            News::Command { comment_id } => {
                if let Some(comment) = github.comment(*comment_id)? {
                    self.obey(github, dot, repo, watch, &comment)?;
                }
            }
        }
        Ok(())
    }
}

fn news(event: &str, payload: &Payload) -> Option<News> {
    let comment = payload.comment.as_ref();
    match (event, payload.action.as_str()) {
        ("pull_request", _) => payload.number.map(News::Pull),
        ("issue_comment", "created") => {
            comment.filter(|it| is_command(&it.body)).map(|it| News::Command { comment_id: it.id })
        }
        ("issue_comment", "edited") => {
            let (before, after) = (Boxes::of(payload.old_body()?), Boxes::of(&comment?.body));
            let is_tick = before.stamp == after.stamp && before != after;
            let (number, by) = (comment?.pull_number()?, payload.sender.clone()?);
            is_tick.then_some(News::Edit(Edit {
                number,
                comment_id: comment?.id,
                before,
                after,
                by,
            }))
        }
        _ => None,
    }
}
