//! Where a finding is: in words, and on the head side, the only one that other tools can mark.

use localdost_domain::{Citation, Defect, DiffLine, FileStatus, Review, Side};

/// `src/cart.ts:12`
pub fn label(citation: &Citation) -> String {
    let side = if citation.side == Side::Old { " (removed line)" } else { "" };
    format!("{}:{}{side}", citation.path, citation.line)
}

/// The whole cause where a test has shown it, or else the first cited line.
pub fn of_defect(defect: &Defect) -> Option<String> {
    defect.cause.clone().or_else(|| defect.citations.first().map(label))
}

/// A line of an excerpt, with its `+`, `-` or space.
pub fn diff_line(line: &DiffLine) -> String {
    let sign = match line.changed() {
        Some((Side::New, _)) => '+',
        Some((Side::Old, _)) => '-',
        None => ' ',
    };
    format!("{sign} {}", line.text)
}

/// `None` in a deleted file. A removed line maps to its nearest neighbour in `excerpt` that is
/// still there, and keeps its old number when the excerpt does not hold it.
pub fn head_line(review: &Review, citation: &Citation, excerpt: &[DiffLine]) -> Option<u32> {
    let mut files = review.files.iter().map(|file| &file.stat);
    if files.any(|file| file.status == FileStatus::Deleted && file.path == citation.path) {
        return None;
    }
    let removed_at = excerpt.iter().position(|line| line.old == Some(citation.line));
    let nearest = removed_at.filter(|_| citation.side == Side::Old).and_then(|removed_at| {
        let on_head = excerpt.iter().enumerate().filter_map(|(at, line)| Some((at, line.new?)));
        // On a tie the later line wins: it is what replaced the removed one.
        on_head.rev().min_by_key(|(at, _)| at.abs_diff(removed_at)).map(|(_, line)| line)
    });
    Some(nearest.unwrap_or(citation.line).max(1))
}

/// [`head_line`] for a finding with no excerpt of its own: a risk on the same line lends one.
pub fn head_line_from_risks(review: &Review, citation: &Citation) -> Option<u32> {
    let risk = review.risks.iter().find(|risk| risk.citations.first() == Some(citation));
    head_line(review, citation, risk.map_or(&[], |risk| &risk.excerpt))
}
