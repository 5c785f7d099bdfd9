//! Eleven lenses in waves, with a triage after each. The finding files and the two logs are the
//! truth: all else is made from them, and a resume starts from their cursor.

mod calibration;
mod docket;
mod estimate;
mod filing;
mod inventory;
mod lenses;
mod projection;
mod reading;
mod records;
mod telemetry;
mod triage;

use localdost_domain::{
    Audit, Conclusion, Error, FindingStanding, Result, Snapshot, TribunalOptions, tally_of,
    words::count,
};

pub use self::docket::Docket;
pub(crate) use self::projection::restated_report;
use self::{
    estimate::estimate,
    lenses::{LENSES, Lens},
    records::{Event, EventKind::*, Plan},
};
use crate::{
    facts::Facts,
    fan_out::fan_out,
    findings,
    lanes::LaneView,
    session::{ABORT, Halt, START, Session},
    standing::{Ending, inconclusive},
};

const TRIM: [&str; 3] = [
    "trim-tier-2",
    "Start with fewer lenses",
    "It starts without performance, observability and typesafety.",
];
const ADVICE: [&str; 2] = [
    "Most of that is the model's reasoning, and a large repo takes millions. Use your strongest \
     model: a weak one raises more false alarms, and these findings can become issues.",
    "To spend less, narrow the scope to a folder, or leave out lenses. To spend more slowly, lower \
     the concurrency.",
];

pub(crate) fn check(options: &TribunalOptions) -> Result<()> {
    let names = LENSES.map(|it| it.name);
    match options.skip_lenses.iter().find(|it| !names.contains(&it.as_str())) {
        Some(name) => Err(Error::bad_input(
            format!("There is no lens named {name:?}."),
            format!("Choose from: {}.", names.join(", ")),
        )),
        None => Ok(()),
    }
}

pub(crate) fn audit(session: &Session<'_>) -> Result<(), Halt> {
    let facts = Facts::of_scope(session)?;
    facts.show(session);
    let docket = Docket::open(session)?;
    let plan = match docket.plan() {
        Some(recorded) => recorded,
        None => start(session, &facts, &docket)?,
    };
    let planned: Vec<&Lens> =
        LENSES.iter().filter(|lens| plan.wave_of(lens.name).is_some()).collect();
    session.update(|result| result.estimate = estimate(&facts, &planned));
    let head = session.repo.files_at(Some(&session.head))?;
    let lanes = lay_out(session, &facts, &docket, &plan)?;
    show(session, &docket, &*head)?;

    for (wave, lanes) in (1..).zip(&lanes).skip(docket.last_triaged_wave() as usize) {
        let read = |(lens, lane): &(&Lens, LaneView<'_>)| {
            reading::read(session, &facts, &docket, (wave, lens), lane, &*head)
        };
        for ended in fan_out(lanes, session.order.in_flight(), read) {
            ended?;
        }
        docket.record_once(session, Event { wave: Some(wave), ..Event::now(WaveFlushed) })?;
        let tokens = triage::triage(session, &facts, &docket, &plan, wave, &*head)?;
        // The event vouches for the plan.
        projection::write_plan(&docket, &plan, wave)?;
        docket.record_once(
            session,
            Event { wave: Some(wave), tokens: Some(tokens), ..Event::now(WaveTriaged) },
        )?;
        show(session, &docket, &*head)?;
    }
    docket.record_once(session, Event::now(ReportWritten))?;
    session.note_unread_code(&facts, true);
    Ok(show(session, &docket, &*head)?)
}

pub(crate) fn ending(audit: &Audit) -> Ending {
    if audit.summary.is_incomplete && audit.open_findings().next().is_none() {
        return inconclusive(&[]);
    }
    let sentence = format!(
        "Kept after triage: {}. {} to make. The tribunal blocks nothing.",
        tally_of(audit.unmarked(FindingStanding::Open)),
        count(audit.unmarked(FindingStanding::Question).count(), "decision")
    );
    Ending { conclusion: Conclusion::Neutral, sentence }
}

/// The estimate, the inventory, and the one record of the waves.
fn start(session: &Session<'_>, facts: &Facts, docket: &Docket) -> Result<Plan, Halt> {
    let mut active: Vec<&Lens> =
        LENSES.iter().filter(|it| it.why_idle(session, facts).is_none()).collect();
    let lines = facts.inventory().lines;
    let choice = session.agree_on_cost(estimate(facts, &active), &ADVICE, &[START, TRIM, ABORT]);
    match &choice {
        Ok(_) | Err(Halt::NoModel) => {
            let inventory = inventory::markdown(facts);
            docket.folder.write("inventory.md", &inventory)?;
            // The map of every module is too long to show.
            let overlay = inventory.split(inventory::MAP_HEADING).next().unwrap_or_default();
            session.update(|result| result.report = overlay.to_owned());
        }
        Err(Halt::Aborted(why)) => {
            docket.record_once(
                session,
                Event { detail: Some(why.clone()), ..Event::now(RunAborted) },
            )?;
        }
        Err(_) => {}
    }
    if choice? == TRIM[0] {
        active.retain(|lens| !lens.is_tier_two);
    }
    let scope = session.order.scope.clone().unwrap_or(".".to_owned());
    let plan = Plan { scope, lines, waves: lenses::waves(&active, facts) };
    let started = Event {
        detail: serde_json::to_string(&plan).ok(),
        model: Some(session.model()?.name()),
        tokens: Some(estimate(facts, &active).point),
        ..Event::now(RunStarted)
    };
    docket.record_once(session, started)?;
    Ok(plan)
}

/// For each wave, the lenses that have yet to read. The others are listed as they ended.
fn lay_out<'a>(
    session: &'a Session<'a>,
    facts: &Facts,
    docket: &Docket,
    plan: &Plan,
) -> Result<Vec<Vec<(&'static Lens, LaneView<'a>)>>, Halt> {
    let (events, mut waves) =
        (docket.events(), Vec::from_iter(plan.waves.iter().map(|_| Vec::new())));
    let mut lenses = Vec::from_iter(&LENSES);
    lenses.sort_by_key(|lens| plan.wave_of(lens.name).unwrap_or(lens.wave));
    for lens in lenses {
        let wave = plan.wave_of(lens.name);
        let lane = session.lane(&format!("Wave {}", wave.unwrap_or(lens.wave)), lens.name);
        let of = |kind| {
            events.iter().find(|it| it.event == kind && it.lens.as_deref() == Some(lens.name))
        };
        let reason = lens
            .why_idle(session, facts)
            .or(wave.is_none().then_some("It was left out at the start."));
        match (
            of(LensCompleted),
            of(LensSkipped).and_then(|it| it.detail.as_deref()).or(reason),
            wave,
        ) {
            (Some(ended), ..) => {
                lane.has_read(lens.files(facts).iter().map(|file| file.path.as_str()));
                lane.ended_before(ended.findings.unwrap_or(0));
            }
            (None, None, Some(wave)) => waves[wave as usize - 1].push((lens, lane)),
            (None, reason, _) => {
                lane.skip(reason.unwrap_or_default());
                let (lens, detail) = (Some(lens.name.to_owned()), reason.map(str::to_owned));
                docket.record_once(session, Event { lens, detail, ..Event::now(LensSkipped) })?;
            }
        }
    }
    Ok(waves)
}

fn show(session: &Session<'_>, docket: &Docket, head: &dyn Snapshot) -> Result<()> {
    let (report, mut shown) = projection::write(docket)?;
    for finding in &mut shown {
        finding.excerpt =
            finding.places.iter().take(1).flat_map(|it| findings::excerpt(head, it)).collect();
    }
    session
        .update(|result| (result.findings, result.report) = (findings::with_keys(shown), report));
    Ok(())
}
