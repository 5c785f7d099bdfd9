//! What GitHub changes about a run's drafts: where a report goes, and consent for a fork's code.

use localdost_domain::{ActionKind, Dot, Draft, Review, Run, TestScope};
use localdost_report::escape;

use crate::inbox::new_draft;

const FORK: &str = "fork-";

/// `None` when GitHub has no part in it.
pub(crate) fn destination(draft: &Draft, dot: Option<&Dot>) -> Option<String> {
    let pull = draft.pull.as_ref()?;
    let repo = pull.repo.full_name();
    match draft.kind {
        ActionKind::RunUntrusted if draft.finding_ids.iter().any(|id| id.starts_with(FORK)) => {
            Some("Approving runs this commit of a fork on this machine, in the sandbox.".to_owned())
        }
        ActionKind::PostReport if dot.is_none_or(|dot| !dot.settings.demo_mode) => {
            Some(if draft.pr == pull.key() {
                format!(
                    "Approving posts this report on {repo}#{}, as a comment and a check.",
                    pull.number
                )
            } else {
                format!("Approving posts this result as a check on the merge commit in {repo}.")
            })
        }
        _ => None,
    }
}

/// None of a fork's code has run.
pub(crate) fn is_held_fork(review: &Review) -> bool {
    review.subject.is_from_fork() && review.test_options.scope == TestScope::None
}

pub(crate) fn note_fork(review: &mut Review) {
    if is_held_fork(review) && review.tests_not_run.is_some() {
        review.tests_not_run =
            Some("This review only reads the code, which comes from a fork.".to_owned());
    }
}

pub(crate) fn fork_consent(dot: &Dot, run: &Run) -> Option<Draft> {
    let (subject, head) = (&run.review.subject, run.review.head.as_deref()?);
    let would_run = dot.settings.tests.scope != TestScope::None;
    let pull = subject.pull.as_ref().filter(|_| would_run && is_held_fork(&run.review))?;
    let title = format!("Run the tests of \"{}\", from a fork", subject.title);
    let body = format!(
        "{} comes from a fork, so anyone may have written it. It was read, and none of it has \
         run.\n\nRead its changes first. Approving holds for commit `{head:.7}` only, and each \
         push asks again.\n",
        escape::text(&format!("PR {} of {}", pull.number, pull.repo.full_name()))
    );
    let draft =
        new_draft(ActionKind::RunUntrusted, title, &format!("{FORK}{head}"), run, Some(dot));
    Some(Draft { body: Some(body), ..draft })
}
