//! The comment as it stands on a PR: its ticks, its count of rewrites, and the notice of a push.

use std::collections::BTreeSet;

use localdost_domain::Review;

use crate::{
    COMMENT_MARKER, CheckAgain,
    tasks::{self, TaskState},
};

/// GitHub takes 65,536 characters, and none is shorter than a byte.
const LIMIT_BYTES: usize = 65_400;
const STAMP: &str = "<!-- localdost:edit ";
const ITEM: &str = "<!-- localdost:";
const NOTICE: &str = "**This report is out of date. localdost is checking your latest push now.**";
const CUT: &str = "The rest is cut, as GitHub takes no more.";

/// The hidden id of a line with a box, such as `check total-1a2b`, and whether it is ticked.
fn item(line: &str) -> Option<(&str, bool)> {
    let (mark, rest) = line.strip_prefix("- [")?.split_once("] ")?;
    let id = rest.trim_end().strip_suffix(" -->")?.rsplit_once(ITEM)?.1;
    matches!(mark, " " | "x" | "X").then_some((id, mark != " "))
}

pub fn ticked(comment: &str) -> BTreeSet<String> {
    comment
        .lines()
        .filter_map(item)
        .filter(|(_, is_ticked)| *is_ticked)
        .map(|(id, _)| id.to_owned())
        .collect()
}

/// The hidden id of each item that has a result by hand, and whether that is a pass which holds.
pub fn results_by_hand(review: &Review) -> Vec<(String, bool)> {
    let tried = tasks::of(review).into_iter().filter(|task| task.state != TaskState::Untried);
    tried
        .map(|task| (format!("{} {}", task.kind, task.id), task.state == TaskState::Passed))
        .collect()
}

/// How often localdost has written it. With a token it writes as the user, so only a rise of
/// this number tells its edits from a person's.
pub fn stamp(comment: &str) -> u32 {
    let number = |line: &str| line.strip_prefix(STAMP)?.split(' ').next()?.parse().ok();
    comment.lines().find_map(number).unwrap_or(0)
}

/// What to post: the marker first, exactly these ticks, and a size that GitHub takes.
pub fn posted(comment: &str, ticks: &BTreeSet<String>, stamp: u32) -> String {
    let with_tick = |line: &str| match item(line) {
        Some((id, _)) => format!("- [{}{}", if ticks.contains(id) { 'x' } else { ' ' }, &line[4..]),
        None => line.to_owned(),
    };
    let head = [COMMENT_MARKER.to_owned(), format!("{STAMP}{stamp} -->")];
    let lines: Vec<String> = head.into_iter().chain(content(comment).map(with_tick)).collect();
    fitted(lines.join("\n").trim_end(), LIMIT_BYTES)
}

fn content(comment: &str) -> impl Iterator<Item = &str> {
    comment.lines().filter(|line| line.trim_end() != COMMENT_MARKER && !line.starts_with(STAMP))
}

/// The notice, over the folded report. A second push leaves it as it is.
pub fn out_of_date(comment: &str, check_again: CheckAgain) -> String {
    if content(comment).find(|line| !line.trim().is_empty()).map(str::trim) == Some(NOTICE) {
        return comment.to_owned();
    }
    let next = match check_again {
        CheckAgain::Reply => "reply `/localdost review`",
        CheckAgain::Push | CheckAgain::Locally => "push a new commit",
    };
    let result = content(comment)
        .find_map(|line| line.trim_end().strip_prefix("**localdost: ")?.strip_suffix("**"));
    let mut below = content(comment)
        .filter(|it| !it.trim().is_empty())
        .skip_while(|it| !it.starts_with("**localdost: "));
    let counts = below.nth(1).filter(|it| {
        it.len() < 500 && it.starts_with(char::is_alphanumeric) && it.contains("test")
    });
    let counts = counts.map(|it| format!("{it}\n\n")).unwrap_or_default();
    let earlier = result
        .filter(|it| it.len() < 500)
        .map(|it| format!("The earlier result: {it}\n\n{counts}"));
    let top = format!(
        "{NOTICE}\n\nIf no new report appears within 15 minutes, {next} to check again.\n\n{}\
         <details>\n<summary>Earlier report, for the previous push</summary>\n\n",
        earlier.unwrap_or_default()
    );
    let room = LIMIT_BYTES - top.len() - 100;
    let report = fitted(content(comment).collect::<Vec<_>>().join("\n").trim(), room);
    format!("{top}{report}\n\n</details>")
}

/// A report fits itself. This is for one that a person has added to: it ends at a whole line,
/// with each fence and fold closed.
fn fitted(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let (mut kept, mut ending) = (0, format!("\n{CUT}"));
    let (mut fence, mut folds): (Option<&str>, usize) = (None, 0);
    for line in text.split_inclusive('\n') {
        fence = fence_after(fence, line);
        if fence.is_none() {
            folds += usize::from(line.starts_with("<details"));
            folds = folds.saturating_sub(usize::from(line.starts_with("</details>")));
        }
        let close = fence.map(|marks| format!("{marks}\n")).unwrap_or_default();
        let next = format!("{close}{}\n{CUT}", "\n</details>\n".repeat(folds));
        if kept + line.len() + next.len() > limit {
            break;
        }
        (kept, ending) = (kept + line.len(), next);
    }
    format!("{}{ending}", &text[..kept])
}

/// The marks of the fence that is open after this line.
pub(crate) fn fence_after<'a>(open: Option<&'a str>, line: &'a str) -> Option<&'a str> {
    let line = line.trim();
    let rest = line.trim_start_matches(if line.starts_with('~') { '~' } else { '`' });
    let marks = &line[..line.len() - rest.len()];
    match open {
        Some(open) => (!rest.is_empty() || !marks.starts_with(open)).then_some(open),
        None => (marks.len() >= 3 && !rest.contains('`')).then_some(marks),
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn any_edit_of_a_comment_goes_out_of_date_once(
        text in "(- \\[x\\] |<!-- localdost:| -->|\\*\\*localdost: |\\*\\*|```|<details>|check:a|[é9 \\r\\n]){0,20}",
    ) {
        let stale = out_of_date(&text, CheckAgain::Push);
        assert_eq!(out_of_date(&stale, CheckAgain::Push), stale);
        assert!(ticked(&text).len() <= text.matches("[x]").count());
        assert!(stamp(&text) == 0 || text.contains('9'));
    }
}
