//! Reads the tickets that a PR's title, branch or description names.

use localdost_connect::tracker::Mentions;
use localdost_domain::{Error, Result, Steps, Subject, Ticket, Tracker, words};

use crate::{App, fit_to_store};

const MOST_TICKETS: usize = 5;
const LONGEST_TITLE: usize = 300;
const LONGEST_BODY: usize = 8_000;

impl App {
    /// Returns a note for each that could not be read. That never fails a review.
    pub(crate) fn link_tickets(
        &self,
        subject: &mut Subject,
        steps: &mut Steps<'_>,
    ) -> Result<Vec<String>> {
        let dot = subject.dot_id.as_deref().map(|id| self.store.view(|ledger| ledger.dot(id)));
        let dot = dot.transpose()?.flatten();
        let mut services =
            dot.map(|it| it.ticket_services(subject.repo_path.as_deref())).unwrap_or_default();
        // A stranger could name a private ticket, and read it in the report.
        if let Some(pull) = subject.pull.as_ref().filter(|pull| pull.fork) {
            services.retain(|it| matches!(it, Tracker::Github(own) if own.repo == pull.repo));
        }
        if services.is_empty() {
            return Ok(Vec::new());
        }
        let read_all = || {
            let (mut tickets, mut notes) = (Vec::new(), Vec::new());
            for tracker in services {
                let place = tracker.place().unwrap_or_default();
                if let Err(Error { message, .. }) =
                    self.read_tickets(tracker, subject, &mut tickets)
                {
                    notes.push(format!("The review lacks linked tickets from {place}. {message}"));
                }
            }
            (tickets, notes)
        };
        let (tickets, notes) = steps.run("Linked tickets", read_all, |(tickets, notes)| {
            let failure = if notes.is_empty() { "" } else { ", and the tracker could not be read" };
            format!("{}{failure}", words::count(tickets.len(), "ticket"))
        });
        subject.tickets = tickets;
        Ok(notes)
    }

    fn read_tickets(
        &self,
        tracker: Tracker,
        subject: &Subject,
        found: &mut Vec<Ticket>,
    ) -> Result<()> {
        let desk = self.desk(tracker)?;
        let Subject { title, description, head_name, .. } = subject;
        let branch = head_name.as_deref().unwrap_or_default();
        let mut asked: Vec<String> = Vec::new();
        for key in desk.issues.keys_in(&Mentions { title, branch, description }) {
            // Some keys name nothing, or a pull request.
            if found.len() < MOST_TICKETS && asked.len() < 2 * MOST_TICKETS && !asked.contains(&key)
            {
                found.extend(desk.ask(|it| it.issue(&key))?.map(|issue| masked(issue.ticket)));
                asked.push(key);
            }
        }
        Ok(())
    }
}

fn masked(ticket: Ticket) -> Ticket {
    let title = fit_to_store(&ticket.title, LONGEST_TITLE);
    Ticket { title, body: fit_to_store(&ticket.body, LONGEST_BODY), ..ticket }
}
