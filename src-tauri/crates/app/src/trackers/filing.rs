//! Turns an approved draft into an issue or a comment, exactly once.

use std::{env, fs};

use jiff::{SignedDuration, Timestamp};
use localdost_connect::tracker::{Created, NewIssue};
use localdost_domain::{ActionKind, Defect, Dot, Draft, Error, IssueLink, words::shorten};
use localdost_report::{draft_markdown, escape};

use super::Desk;
use crate::{
    App,
    artifacts::picture_type,
    inbox::{Parcel, Receipt, Stop, labels},
};

const LAG_VARIABLE: &str = "LOCALDOST_TRACKER_LAG_SECONDS";
/// The tracker's clock is not ours.
const CLOCK_MARGIN: SignedDuration = SignedDuration::from_hours(24);

impl App {
    /// `None` for a draft that is bound for no service.
    pub(crate) fn file(&self, parcel: &Parcel<'_>) -> Result<Option<Receipt>, Stop> {
        let (draft, Some(dot)) = (parcel.draft(), parcel.dot()) else { return Ok(None) };
        match (draft.kind, &draft.issue, &draft.defect) {
            (ActionKind::TicketComment, Some(issue), _) => {
                comment(&self.desk_of(issue, dot, draft)?, parcel, issue).map(Some)
            }
            (kind, _, Some(defect)) if kind.is_defect() => {
                let Some(tracker) = dot.defect_service(draft.repo_path.as_deref()) else {
                    return Ok(None);
                };
                self.file_defect(&self.desk(tracker)?, parcel, defect).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn desk_of(&self, issue: &IssueLink, dot: &Dot, draft: &Draft) -> Result<Desk<'_>, Error> {
        let mut problem = Error::bad_input(
            format!("{} is not in the dot's tracker any more.", issue.key),
            "Set the tracker back, or reject this draft.",
        );
        for tracker in dot.ticket_services(draft.repo_path.as_deref()) {
            match self.desk(tracker) {
                Ok(desk) if desk.owns(issue) => return Ok(desk),
                Ok(_) => {}
                Err(error) => problem = error,
            }
        }
        Err(problem)
    }

    fn file_defect(
        &self,
        desk: &Desk<'_>,
        parcel: &Parcel<'_>,
        defect: &Defect,
    ) -> Result<Receipt, Stop> {
        let draft = parcel.draft();
        let Created { link, shortfall } = match draft.issue.clone().filter(|it| desk.owns(it)) {
            Some(link) => Created { link, shortfall: None },
            None => create(desk, parcel, defect)?,
        };
        // So that a wait for the screenshot does not have to look for the issue.
        parcel.keep(&link)?;
        let mut notes = Vec::from_iter(shortfall);
        if let Some(name) = &defect.screenshot {
            let bytes = fs::read(self.screenshots().join(name)).unwrap_or_default();
            let attach = |kind| desk.ask(|it| it.attach(&link, name, kind, &bytes));
            let why = match picture_type(&bytes).map(attach) {
                Some(Ok(())) => None,
                Some(Err(fault)) if fault.is_passing() => return Err(fault.into()),
                Some(Err(fault)) => Some(Error::from(fault).message),
                None => Some("Its file is gone.".to_owned()),
            };
            notes.extend(why.map(|why| format!("Its screenshot is not attached. {why}")));
        }
        let note = (!notes.is_empty()).then(|| notes.join(" "));
        Ok(Receipt { place: Some(link.url.clone()), issue: Some(link), note })
    }
}

fn create(desk: &Desk<'_>, parcel: &Parcel<'_>, defect: &Defect) -> Result<Created, Stop> {
    let draft = parcel.draft();
    guard(desk, draft)?;
    let (marker, body) = (&marker(draft), &body(desk, draft));
    let labels = &labels(defect.labels.iter().chain(desk.tracker.labels()).cloned());
    let new = NewIssue { marker, title: &draft.title, body, labels, severity: defect.severity };
    let since = draft.sending.unsure_since.and_then(|it| Timestamp::from_millisecond(it).ok());
    let since = since.map_or(Timestamp::UNIX_EPOCH, |it| it - CLOCK_MARGIN);
    parcel.once(
        lag_ms(desk),
        || Ok(desk.ask(|it| it.find(marker, since))?.map(|link| Created { link, shortfall: None })),
        || Ok(desk.ask(|it| it.create(&new))?),
    )
}

fn comment(desk: &Desk<'_>, parcel: &Parcel<'_>, issue: &IssueLink) -> Result<Receipt, Stop> {
    let draft = parcel.draft();
    guard(desk, draft)?;
    let (marker, body) = (marker(draft), body(desk, draft));
    let url = parcel.once(
        lag_ms(desk),
        || Ok(desk.ask(|it| it.find_comment(issue, &marker))?),
        || Ok(desk.ask(|it| it.comment(issue, &marker, &body))?),
    )?;
    Ok(Receipt { place: Some(url), ..Receipt::default() })
}

/// Asked each time, as a tracker can be made public after its dot is set up.
fn guard(desk: &Desk<'_>, draft: &Draft) -> Result<(), Stop> {
    if draft.is_security && draft.sending.by_rule && desk.ask(|it| it.is_public())? {
        let place = desk.place();
        return Err(Stop::Ask(format!(
            "This is a security finding, and anyone can read {place}. So it asks, whatever the rule."
        )));
    }
    Ok(())
}

fn lag_ms(desk: &Desk<'_>) -> i64 {
    let chosen = env::var(LAG_VARIABLE).ok().and_then(|it| it.trim().parse().ok());
    i64::from(chosen.unwrap_or(desk.issues.lag_seconds())) * 1000
}

fn marker(draft: &Draft) -> String {
    format!("localdost-{}", draft.id)
}

/// The marker shows, as Jira and Linear keep no hidden text.
fn body(desk: &Desk<'_>, draft: &Draft) -> String {
    let is_comment = draft.kind == ActionKind::TicketComment;
    let heading =
        if is_comment { format!("### {}\n\n", escape::text(&draft.title)) } else { String::new() };
    let signature = draft.signature.as_ref().map(|it| format!(" Signature: `{it}`."));
    let footer = format!(
        "Written by localdost. Reference: `{}`.{}",
        marker(draft),
        signature.unwrap_or_default()
    );
    let whole = |draft: &Draft, notice: &str| {
        format!("{heading}{}\n\n{notice}{footer}", draft_markdown(draft).trim_end())
    };
    let limits = std::iter::successors(Some(16_000), |limit| Some(limit / 2).filter(|it| *it > 0));
    let cut = limits.map(|limit| {
        whole(&shortened(draft, limit), "This was cut to fit. The Inbox has all of it.\n\n")
    });
    let fitting = std::iter::once(whole(draft, "")).chain(cut).find(|it| desk.issues.fits(it));
    fitting.unwrap_or_else(|| footer.clone())
}

/// Cut as plain text, before it becomes Markdown, so that each code block still closes.
fn shortened(draft: &Draft, limit: usize) -> Draft {
    let mut draft = draft.clone();
    if let Some(defect) = &mut draft.defect {
        defect.steps.truncate(1 + limit / 100);
        defect.excerpt.truncate(limit / 100);
        let values = [&mut defect.expected, &mut defect.actual, &mut defect.output];
        for text in values.into_iter().chain(&mut defect.steps) {
            *text = shorten(text, limit);
        }
        // Half of a program is of no use.
        defect.reproducer.take_if(|it| it.source.len() > limit);
    }
    draft.body = draft.body.map(|body| shorten(&body, limit));
    draft
}
