//! Ten reviewers, a contract on false positives, and a loop that fixes what is critical or high.

mod debt;
mod pauses;
mod queue;
mod reviewing;
mod roster;
mod row;
mod standing;

use localdost_domain::{Error, ProjectOptions, Result, Severity, Snapshot, words::count};

pub(crate) use self::{
    pauses::restated_pause,
    standing::{ending, report},
};
use self::{
    pauses::{Gate, Next},
    queue::Queue,
};
use crate::{
    facts::Facts,
    fix::{Task, Workbench},
    marks::RoundMarks,
    pages,
    session::{ABORT, Halt, START, Session},
};

pub(crate) fn check(options: &ProjectOptions) -> Result<()> {
    let names = roster::REVIEWERS.map(|it| it.name);
    match options.domain.as_deref().filter(|it| !names.contains(it)) {
        Some(name) => Err(Error::bad_input(
            format!("There is no reviewer named {name:?}."),
            format!("Choose one of: {}.", names.join(", ")),
        )),
        None => Ok(()),
    }
}

pub(crate) fn audit(session: &Session<'_>) -> Result<(), Halt> {
    let mut facts = Facts::of_scope(session)?;
    facts.files.retain(|file| file.history.is_latest || !session.order.project.recent);
    facts.show(session);
    let plan = roster::first_round(&facts, session.order.project.domain.as_deref());
    let shares: Vec<_> =
        plan.iter().map(|it| pages::bytes_of(&it.files)).filter(|it| *it > 0).collect();
    if shares.is_empty() {
        return Err(Halt::NothingToRead("the scope has nothing for them to read.".to_owned()));
    }
    let readers = count(shares.len(), "reviewer");
    let estimate = pages::estimate(&shares, &readers, "Each round of fixes adds to it.");
    session.agree_on_cost(estimate, &[], &[START, ABORT])?;

    let head = session.repo.files_at(Some(&session.head))?;
    let mut queue = Queue::new(session, &facts, &plan);
    queue.raw_results = reviewing::review(session, "Review", &facts, &plan, &*head, "")?;
    session.require_a_reviewer(queue.raw_results.iter().any(|raw| !raw.findings.is_empty()))?;
    // Settings are what that one reviewer is for.
    let needs_source = session.order.project.domain.as_deref() != Some("devops");
    session.note_unread_code(&facts, needs_source);
    let ended = fix_until_clean(session, &facts, &*head, &mut queue);
    // Whatever stopped the loop, the queue stays whole, with the answers so far.
    queue.save(session)?;
    ended
}

fn fix_until_clean(
    session: &Session<'_>,
    facts: &Facts,
    head: &dyn Snapshot,
    queue: &mut Queue,
) -> Result<(), Halt> {
    let (mut bench, mut listed) = (None, Vec::new());
    let mut round_marks = RoundMarks::new(session);
    loop {
        queue.false_alarms = round_marks.before(queue.iteration + 1)?;
        queue.consolidate();
        queue.save(session)?;
        // Before the count of what is open, or dismissing everything would read as clean.
        if queue.false_positive.blocked {
            match pauses::blocked_ratio(session, queue)? {
                Gate::TreatAllAsOpen => queue.reopen_dismissed(),
                Gate::Override => queue.accept_dismissals(),
            }
            continue;
        }
        debt::write(session, head, queue, &mut listed)?;
        if queue.blockers().next().is_none() {
            return Ok(());
        }
        queue.record_hash();
        let tasks: Vec<Task> = queue.fixable().map(row::Row::task).collect();
        if tasks.is_empty() {
            session.note("No open finding names a line, so none can be fixed here.".to_owned());
        } else if bench.is_none() {
            bench = Workbench::open(session, head)?;
        }
        let bench = bench.as_mut().filter(|_| !tasks.is_empty());
        let next = match bench {
            None if session.order.no_fix => Next::Leave,
            Some(_) if queue.iteration == 0 => Next::Continue { strategy: None },
            _ => pauses::iteration(session, queue, bench.is_some())?,
        };
        let (strategy, bench) = match (next, bench) {
            (Next::Continue { strategy }, Some(bench)) => (strategy, bench),
            (Next::CreateIssues, _) => {
                draft_the_rest(session, queue);
                return Ok(());
            }
            (Next::MoveToDebt, _) => {
                queue.defer_the_rest();
                return Ok(debt::write(session, head, queue, &mut listed)?);
            }
            _ => return Ok(()),
        };
        queue.iteration += 1;
        let outcome = bench.batch(queue.iteration, &tasks, strategy.as_deref())?;
        round_marks.after(queue.iteration, queue.false_alarms.clone(), outcome.is_whole)?;
        queue.record_verification(&outcome);
        if !outcome.changed.is_empty() {
            reviewing::review_again(session, facts, &bench.files, &outcome.changed, queue)?;
        }
    }
}

fn draft_the_rest(session: &Session<'_>, queue: &Queue) {
    let open =
        queue.findings().into_iter().filter(|it| it.is_open() && it.severity > Severity::Low);
    let (rest, audit) = (Vec::from_iter(open.map(row::without_exploit)), session.audit().clone());
    if let Err(error) = session.host.draft_issues(&audit, &rest) {
        session.leave_incomplete(format!("Not all of the rest could be drafted. {error}"));
    }
}
