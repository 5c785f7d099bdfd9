//! Ten reviewers, a contract on false positives, and a loop that fixes what is critical or high.

mod debt;
mod pauses;
mod queue;
mod reviewing;
mod roster;
mod row;

use localdost_domain::{
    Conclusion, Error, ProjectOptions, Result, Severity, Snapshot, tally_of, words::count,
};

use self::{
    pauses::{Gate, Next},
    queue::Queue,
    row::Status,
};
use crate::{
    facts::Facts,
    fix::{Task, Workbench},
    pages,
    session::{ABORT, Ending, Halt, START, Session},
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

pub(crate) fn audit(session: &Session<'_>) -> Result<Ending, Halt> {
    let mut facts = Facts::of_scope(session)?;
    facts.files.retain(|file| file.history.is_latest || !session.order.project.recent);
    facts.show(session);
    let plan = roster::first_round(&facts, session.order.project.domain.as_deref());
    let shares: Vec<_> =
        plan.iter().map(|it| pages::bytes_of(&it.files)).filter(|it| *it > 0).collect();
    let estimate = pages::estimate(&shares, "reviewer", "Each round of fixes adds to it.");
    if shares.is_empty() {
        let sentence = "No reviewer ran: the scope has nothing for them to read.".to_owned();
        return Ok(Ending { conclusion: Conclusion::Neutral, sentence });
    }
    session.agree_on_cost(estimate, &[], &[START, ABORT])?;
    let unread = facts.unread.iter().map(|it| format!("{it} could not be read."));
    session.update(|result| result.incomplete.extend(unread));

    let head = session.repo.files_at(Some(&session.head))?;
    let mut queue = Queue::new(session, &facts, &plan, session.false_alarms()?);
    queue.raw_results = reviewing::review(session, "Review", &facts, &plan, &*head, "")?;
    let ending = fix_until_clean(session, &facts, &*head, &mut queue);
    // Whatever stopped the loop, the queue stays whole, with the answers so far.
    queue.save(session)?;
    ending
}

fn fix_until_clean(
    session: &Session<'_>,
    facts: &Facts,
    head: &dyn Snapshot,
    queue: &mut Queue,
) -> Result<Ending, Halt> {
    let (mut bench, mut listed) = (None, Vec::new());
    loop {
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
            return Ok(ending(queue, Conclusion::Success, "Nothing critical or high is open."));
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
            (Next::CreateIssues, _) => return draft_the_rest(session, queue),
            (Next::MoveToDebt, _) => {
                queue.defer_the_rest();
                debt::write(session, head, queue, &mut listed)?;
                return Ok(ending(queue, Conclusion::Neutral, "The rest is accepted as debt."));
            }
            _ if queue.iteration == 0 => {
                return Ok(ending(queue, Conclusion::Failure, "No fix was tried."));
            }
            _ => return Ok(ending(queue, Conclusion::Failure, "The rest is left in the queue.")),
        };
        queue.iteration += 1;
        let outcome = bench.batch(queue.iteration, &tasks, strategy.as_deref())?;
        queue.record_verification(&outcome);
        if !outcome.changed.is_empty() {
            reviewing::review_again(session, facts, &bench.files, &outcome.changed, queue)?;
        }
    }
}

fn draft_the_rest(session: &Session<'_>, queue: &Queue) -> Result<Ending, Halt> {
    let open =
        queue.findings().into_iter().filter(|it| it.is_open() && it.severity > Severity::Low);
    let (rest, audit) = (Vec::from_iter(open.map(row::without_exploit)), session.audit().clone());
    let sentence = match session.host.draft_issues(&audit, &rest) {
        Ok(()) => "The rest is drafted in the Inbox.".to_owned(),
        Err(error) => format!("Not all of the rest could be drafted. {error}"),
    };
    Ok(ending(queue, Conclusion::Failure, &sentence))
}

fn ending(queue: &Queue, conclusion: Conclusion, sentence: &str) -> Ending {
    let findings = queue.findings();
    let fixed = queue.items.iter().filter(|it| it.status == Status::Fixed).count();
    let open = tally_of(findings.iter().filter(|it| it.is_open()));
    let (conclusion, fixed) = match fixed {
        0 => (conclusion, String::new()),
        // The commit itself still has them.
        _ => (
            if conclusion == Conclusion::Success { Conclusion::Neutral } else { conclusion },
            format!(" A patch that you have yet to apply fixes {}.", count(fixed, "finding")),
        ),
    };
    Ending { conclusion, sentence: format!("{sentence} Open: {open}.{fixed}") }
}
