//! Works out which boxes people have ticked and cleared, and who did, from a comment's versions.

use std::collections::BTreeSet;

use localdost_connect::github::User;
use localdost_report::sticky;
use serde::{Deserialize, Serialize};

/// All that matters of one version of the comment.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Boxes {
    pub stamp: u32,
    pub ticked: BTreeSet<String>,
}

/// `None` for a text that was deleted from the history, and for an editor who is not known.
pub(super) type Version = (Option<Boxes>, Option<User>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Tick {
    pub item: String,
    pub is_on: bool,
    pub by: Option<User>,
}

impl Boxes {
    pub fn of(comment: &str) -> Self {
        Self { stamp: sticky::stamp(comment), ticked: sticky::ticked(comment) }
    }

    pub fn changes_to(&self, after: &Self, by: Option<&User>) -> Vec<Tick> {
        let tick = |item: &String| Tick {
            item: item.clone(),
            is_on: after.ticked.contains(item),
            by: by.cloned(),
        };
        self.ticked.symmetric_difference(&after.ticked).map(tick).collect()
    }
}

impl Tick {
    pub fn apply(&self, ticks: &mut BTreeSet<String>) {
        if self.is_on {
            ticks.insert(self.item.clone());
        } else {
            ticks.remove(&self.item);
        }
    }
}

/// What happened between the version that was `seen` and the one that is there `now`, in order.
/// The history may be empty, or lack either end.
pub(super) fn since(seen: &Boxes, history: &[Version], now: &Boxes) -> Vec<Tick> {
    let at = |wanted: &Boxes| history.iter().rposition(|(boxes, _)| boxes.as_ref() == Some(wanted));
    let (start, end) =
        (at(seen).map_or(history.len(), |at| at + 1), at(now).map_or(history.len(), |at| at + 1));
    let last = (Some(now.clone()), None);
    let (mut before, mut is_gap, mut ticks) = (seen, false, Vec::<Tick>::new());
    for (boxes, editor) in history.get(start..end).unwrap_or_default().iter().chain([&last]) {
        let Some(after) = boxes else {
            is_gap = true;
            continue;
        };
        let mut changes = before
            .changes_to(after, editor.as_ref().filter(|_| !is_gap && after.stamp == before.stamp));
        if after.stamp != before.stamp {
            // A rewrite drops the items that its report lacks, and may undo what a person has
            // just done. Only a tick that nothing else accounts for is taken from it.
            changes.retain(|change| change.is_on && ticks.iter().all(|it| it.item != change.item));
        }
        ticks.extend(changes);
        (before, is_gap) = (after, false);
    }
    ticks
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `1ab` is stamp 1 with a and b ticked, and `?` a deleted text.
    fn boxes(text: &str) -> Option<Boxes> {
        let stamp = text[..1].parse().ok()?;
        Some(Boxes { stamp, ticked: text[1..].chars().map(String::from).collect() })
    }

    fn told(seen: &str, history: &[(&str, &str)], now: &str) -> Vec<String> {
        let user = |login: &str| User { login: login.to_owned(), kind: String::new() };
        let history: Vec<Version> =
            history.iter().map(|(text, by)| (boxes(text), Some(user(by)))).collect();
        let word = |Tick { item, is_on, by }| {
            format!(
                "{}{item} {}",
                if is_on { '+' } else { '-' },
                by.map(|it| it.login).unwrap_or_default()
            )
        };
        since(&boxes(seen).unwrap(), &history, &boxes(now).unwrap()).into_iter().map(word).collect()
    }

    #[test]
    fn each_tick_goes_to_its_own_editor() {
        let history = [("1", "us"), ("1a", "one"), ("1ab", "two"), ("1b", "three")];
        assert_eq!(told("1", &history, "1b"), ["+a one", "+b two", "-a three"]);
        assert_eq!(told("1a", &history, "1ab"), ["+b two"]);
    }

    #[test]
    fn our_rewrite_undoes_nothing_that_came_just_before_it() {
        assert_eq!(
            told("1a", &[("1a", "us"), ("1b", "one"), ("2a", "us")], "2a"),
            ["-a one", "+b one"]
        );
        assert_eq!(told("1a", &[("1a", "us"), ("2", "us")], "2"), [""; 0]);
    }

    #[test]
    fn a_tick_that_the_history_does_not_show_has_no_editor() {
        assert_eq!(told("1", &[], "1a"), ["+a "]);
        assert_eq!(told("1", &[("1", "us"), ("?", "one"), ("1ab", "two")], "1ab"), ["+a ", "+b "]);
        assert_eq!(told("1", &[("1", "us"), ("1a", "one")], "1ab"), ["+a one", "+b "]);
        assert_eq!(told("0", &[("3a", "one")], "3a"), ["+a "]);
    }
}
