//! Turns an approved draft into an issue or a comment, exactly once.

use std::{env, fs};

use jiff::{SignedDuration, Timestamp};
use localdost_connect::tracker::{Created, NewIssue};
use localdost_domain::{ActionKind, Defect, Dot, Draft, Error, IssueLink};
use localdost_report::{draft_markdown, escape};

use super::{Desk, parts};
use crate::{
    App,
    artifacts::picture_type,
    inbox::{Parcel, Receipt, Stop, labels},
};

const LAG_VARIABLE: &str = "LOCALDOST_TRACKER_LAG_SECONDS";
/// The tracker's clock is not ours.
const CLOCK_MARGIN: SignedDuration = SignedDuration::from_hours(24);
/// In UTF-16 units. Each tracker takes a title of this length whole.
const LONGEST_TITLE: usize = 254;
const GOES_ON: &str = "This was cut to fit, and the next comment has more of it.";

/// The body of an issue or a comment, with the marker by which it is found again.
struct Part {
    marker: String,
    body: String,
}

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
        let (first, more) = bodies(desk, draft);
        let Created { link, shortfall } = match draft.issue.clone().filter(|it| desk.owns(it)) {
            Some(link) => Created { link, shortfall: None },
            None => {
                let created = create(desk, parcel, defect, &first)?;
                // So that a wait for a later step does not have to look for the issue.
                parcel.keep(&created.link)?;
                created
            }
        };
        for part in &more {
            post_if_missing(desk, parcel, &link, part)?;
        }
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

fn create(
    desk: &Desk<'_>,
    parcel: &Parcel<'_>,
    defect: &Defect,
    Part { marker, body }: &Part,
) -> Result<Created, Stop> {
    let draft = parcel.draft();
    guard(desk, draft)?;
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
    let (first, more) = bodies(desk, draft);
    let url = if more.is_empty() {
        post(desk, parcel, issue, &first)?
    } else {
        post_if_missing(desk, parcel, issue, &first)?
    };
    for part in &more {
        post_if_missing(desk, parcel, issue, part)?;
    }
    Ok(Receipt { place: Some(url), ..Receipt::default() })
}

/// Returns the comment's address.
fn post(
    desk: &Desk<'_>,
    parcel: &Parcel<'_>,
    issue: &IssueLink,
    part: &Part,
) -> Result<String, Stop> {
    parcel.once(
        lag_ms(desk),
        || Ok(desk.ask(|issues| issues.find_comment(issue, &part.marker))?),
        || Ok(desk.ask(|issues| issues.comment(issue, &part.marker, &part.body))?),
    )
}

/// An earlier try may have posted this part, and stopped at a later one.
fn post_if_missing(
    desk: &Desk<'_>,
    parcel: &Parcel<'_>,
    issue: &IssueLink,
    part: &Part,
) -> Result<String, Stop> {
    match desk.ask(|issues| issues.find_comment(issue, &part.marker))? {
        Some(url) => Ok(url),
        None => post(desk, parcel, issue, part),
    }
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

/// The first body, and the comments that hold what the tracker does not take in one.
fn bodies(desk: &Desk<'_>, draft: &Draft) -> (Part, Vec<Part>) {
    let mut markdown = draft_markdown(draft);
    let is_title_long = draft.title.encode_utf16().count() > LONGEST_TITLE;
    if draft.kind == ActionKind::TicketComment || is_title_long {
        markdown = format!("### {}\n\n{markdown}", escape::text(&draft.title));
    }
    let whole = signed(draft, 1, markdown.trim_end());
    if desk.issues.fits(&whole.body) {
        return (whole, Vec::new());
    }
    let going_on = |text: &str| format!("{text}\n\n{GOES_ON}");
    // Measured with the longest marker that a part can have.
    let fits = |text: &str| desk.issues.fits(&signed(draft, usize::MAX, &going_on(text)).body);
    let texts = parts::split(&markdown, fits);
    let mut parts = texts.iter().zip(1..).map(|(text, number)| {
        if number == texts.len() {
            signed(draft, number, text)
        } else {
            signed(draft, number, &going_on(text))
        }
    });
    (parts.next().unwrap_or(whole), parts.collect())
}

/// The marker shows, as Jira and Linear keep no hidden text.
fn signed(draft: &Draft, part_number: usize, text: &str) -> Part {
    let marker = match part_number {
        1 => format!("localdost-{}", draft.id),
        _ => format!("localdost-part-{part_number}-{}", draft.id),
    };
    let mut body = format!("{text}\n\nWritten by localdost. Reference: `{marker}`.");
    if let Some(signature) = &draft.signature {
        body += &format!(" Signature: `{signature}`.");
    }
    Part { marker, body }
}
