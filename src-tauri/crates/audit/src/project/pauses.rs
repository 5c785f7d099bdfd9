//! The two questions that the fix loop asks.

use localdost_domain::{Audit, AuditFinding, FindingStanding, PUT_OFF, Pause, Severity, steady_id};

use super::queue::{self, Queue};
use crate::session::{Ask, Halt, Session};

pub(super) enum Gate {
    TreatAllAsOpen,
    Override,
}

pub(super) enum Next {
    Continue { strategy: Option<String> },
    CreateIssues,
    MoveToDebt,
    Leave,
}

const ITERATION: &str = "iteration";
const WHAT_NEXT: &str = "Critical or high findings remain. What next?";
const ALL_MARKED: &str =
    "Each critical or high finding is now marked Not a risk. Any answer ends the audit.";
const REOPEN: &str = "treat-all-as-open";
const OVERRIDE: &str = "override-and-accept-dismissals";
const CONTINUE: &str = "continue-fixing";
pub(super) const CREATE_ISSUES: &str = "create-issues-for-rest";
const MOVE_TO_DEBT: &str = "move-remainder-to-TECHNICAL_DEBT";
const NEXT_STEPS: [[&str; 3]; 4] = [
    [CONTINUE, "Continue fixing", "Another batch of fixes is written and tested."],
    [
        CREATE_ISSUES,
        "Draft issues for the rest",
        "Each waits in the Inbox, without details of any exploit.",
    ],
    [
        MOVE_TO_DEBT,
        "Move the rest to technical debt",
        "You accept the risk, and TECHNICAL_DEBT.md lists it.",
    ],
    [PUT_OFF, "Leave in the queue", "The queue stays as it is, and a resume asks this again."],
];

pub(super) fn blocked_ratio(session: &Session<'_>, queue: &Queue) -> Result<Gate, Halt> {
    let dismissed: Vec<&str> =
        queue.items.iter().filter(|it| it.false_positive).map(|it| &*it.id).collect();
    let counts = &queue.false_positive;
    let answer = session.pause(Ask {
        kind: "blocked-ratio",
        question: "The reviewers dismissed most of their own findings. Trust them?",
        details: vec![
            format!("They dismissed {} of {} ({}).", counts.dismissed, counts.total, steady_id("set", &dismissed)),
            "Text in the repo may have talked them into it. Read the dismissals before you accept them.".into(),
        ],
        choices: &[
            [REOPEN, "Treat all as open", "Each dismissal is taken back, and the audit goes on."],
            [OVERRIDE, "Accept the dismissals", "They stand, and the queue records your choice."],
            ["abort", "Abort", "The audit ends. The queue stays as it is, and nothing more is fixed."],
        ],
        recommended: Some(REOPEN),
        note_label: None,
    })?;
    match answer.choice.as_str() {
        REOPEN => Ok(Gate::TreatAllAsOpen),
        OVERRIDE => Ok(Gate::Override),
        _ => Err(Halt::Aborted("It was aborted, as the reviewers dismissed most findings.".into())),
    }
}

pub(super) fn iteration(session: &Session<'_>, queue: &Queue, can_fix: bool) -> Result<Next, Halt> {
    let (last, is_at_most) = (queue.verification.last(), queue.iteration >= queue.max_iterations);
    let goes_well = last.is_some_and(|it| it.green) && !queue.stalled && !is_at_most && can_fix;
    // The counts go into the question's id, and a mark must not void an answer. They are shown
    // with the marks by `restated_pause`.
    let mut unfixed = queue.findings();
    unfixed.retain(|finding| finding.standing == FindingStanding::Open);
    let files = last.map(|it| it.files.join(", ")).filter(|it| !it.is_empty());
    let details = [
        Some(open_counts(queue.iteration, queue.max_iterations, &Vec::from_iter(&unfixed))),
        last.map(|it| it.detail.clone()),
        files.map(|it| format!("The round's files: {it}.")),
        queue.stalled.then(|| "It has stalled: the same findings were open before this round. Go on only with new advice.".into()),
        Some(format!("The queue is {}.", session.out.path(queue::FILE).display())),
    ];
    let answer = session.pause(Ask {
        kind: ITERATION,
        question: WHAT_NEXT,
        details: details.into_iter().flatten().collect(),
        choices: if can_fix { &NEXT_STEPS } else { &NEXT_STEPS[1..] },
        recommended: Some(if goes_well { CONTINUE } else { PUT_OFF }),
        note_label: can_fix.then_some("Advice for the next round of fixes"),
    })?;
    Ok(match answer.choice.as_str() {
        CONTINUE => Next::Continue { strategy: answer.note },
        CREATE_ISSUES => Next::CreateIssues,
        MOVE_TO_DEBT => Next::MoveToDebt,
        _ => Next::Leave,
    })
}

/// The question after a round of fixes, as it reads with the marks that its findings have now.
pub(crate) fn restated_pause(audit: &Audit) -> Option<Pause> {
    let mut pause = audit.result.pause.clone().filter(|pause| pause.kind == ITERATION)?;
    let most_rounds = audit.order.project.max_iterations.unwrap_or(queue::DEFAULT_MAX_ITERATIONS);
    let open: Vec<_> = audit.open_findings().collect();
    *pause.details.first_mut()? = open_counts(audit.result.fixes.len() as u32, most_rounds, &open);
    pause.question = if audit.has_blocker() { WHAT_NEXT } else { ALL_MARKED }.to_owned();
    Some(pause)
}

fn open_counts(round: u32, most_rounds: u32, open: &[&AuditFinding]) -> String {
    let when = match round {
        0 => "As no fix could be tried".to_owned(),
        _ => format!("After round {round} of {most_rounds}"),
    };
    let counts =
        [Severity::Critical, Severity::High, Severity::Medium, Severity::Low].map(|level| {
            format!("{} {level}", open.iter().filter(|finding| finding.severity == level).count())
        });
    format!("{when}, these are open: {}.", counts.join(", "))
}
