//! Renders a review for people and for other programs. Nothing here does I/O.
//!
//! Sentences are built as plain text and become Markdown in one place, `escape`.

pub mod audit;
mod check;
mod ci;
mod comment;
mod consistency;
mod defect;
mod details;
pub mod escape;
mod headline;
mod html;
mod location;
mod outline;
mod probes;
mod readability;
mod sarif;
mod sections;
mod skips;
pub mod ste;
pub mod sticky;
mod tasks;
mod terminal;
mod tester;
#[cfg(test)]
mod tests;
mod wording;

pub use comment::COMMENT_MARKER;
pub use consistency::{wrong_counts, wrong_counts_of};
pub use defect::{defects_csv, draft_document, draft_markdown, questions_markdown};
pub use escape::terminal_safe;
pub use html::{safe_github_html, safe_html};
use localdost_domain::{Report, Review, Step};
pub use readability::{SteCounts, readability, ste_counts};
pub use sarif::sarif;
pub use terminal::{audit_terminal, finding_terminal, terminal};

/// GitHub takes 65,535 characters. This counts bytes, and leaves room for a notice on top.
const MAX_BYTES: usize = 64_000;

/// What the comment's footer offers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Delivery {
    /// The run's page. Anything but an http or https address is left out.
    pub full_check_url: Option<String>,
    pub check_again: CheckAgain,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CheckAgain {
    /// Run `localdost review` again.
    #[default]
    Locally,
    /// Push a new commit.
    Push,
    /// Reply `/localdost review`.
    Reply,
}

/// The headline, the sticky comment and the check text. `steps` are the timings so far.
pub fn render(review: &Review, steps: &[Step], delivery: &Delivery) -> Report {
    let tasks = tasks::of(review);
    let to_try = tasks.iter().filter(|task| task.state.needs_a_person()).count();
    let headline = headline::of(review, to_try);
    let sections = sections::of(review, &tasks);
    let details = details::Details::of(review, steps);
    let comment = comment::render(review, &headline, &sections, &details, delivery);
    let check = check::render(review, &headline, to_try, &sections, &details);
    let wrong_counts = wrong_counts_of(&comment, review);
    Report { headline, comment, check, wrong_counts }
}
