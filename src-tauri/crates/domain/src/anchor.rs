//! How a finding is known again on a later push or in a later audit.
//!
//! An id cannot do that alone: an edit to a line changes it, and two findings can share one. So
//! whatever a person attaches to a finding keeps that finding's [`Anchor`], and is given to the
//! finding of a later run that [`pair_up`] chooses.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Severity, Spot, words};

/// In percent of the shorter title's words.
const SHARED_WORDS_IN_ONE_TOPIC: usize = 25;
const SHARED_WORDS_ACROSS_TOPICS: usize = 60;
const SHORTEST_TELLING_WORD: usize = 4;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Anchor {
    /// Equal ids in one place are one finding.
    pub id: String,
    /// The question that it raises, such as a rule's name.
    pub topic: String,
    /// Its title, where a model wrote it and one topic can hold several findings.
    pub wording: Option<String>,
    pub severity: Severity,
    /// The commit whose lines the spots count.
    pub base: Option<String>,
    /// The main one first. With none, only the id tells.
    pub spots: Vec<Spot>,
}

/// How surely two anchors are one finding. The earlier field counts more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    same_id: bool,
    equal_lines: usize,
    shared_words: usize,
    same_severity: bool,
}

impl Anchor {
    /// `None` when `now` is another finding.
    pub fn likeness(&self, now: &Self) -> Option<Likeness> {
        let same_id = self.id == now.id;
        let same_severity = self.severity == now.severity;
        if self.spots.is_empty() || now.spots.is_empty() {
            let by_id = Likeness { equal_lines: 0, same_id, shared_words: 0, same_severity };
            return same_id.then_some(by_id);
        }
        let shared_words = self.shared_words(now, same_id)?;
        let same_base = self.base.is_some() && self.base == now.base;
        let pairs = self.spots.iter().flat_map(|old| now.spots.iter().map(move |new| (old, new)));
        let equal_lines =
            pairs.filter_map(|(old, new)| old.likeness(new, same_id, same_base)).max()?;
        Some(Likeness { equal_lines, same_id, shared_words, same_severity })
    }

    /// `None` when the two raise different questions.
    fn shared_words(&self, now: &Self, same_id: bool) -> Option<usize> {
        let same_topic = self.topic == now.topic;
        let (Some(old), Some(new)) = (&self.wording, &now.wording) else {
            return same_topic.then_some(0);
        };
        let shared = percent_shared(old, new);
        let least = if same_topic { SHARED_WORDS_IN_ONE_TOPIC } else { SHARED_WORDS_ACROSS_TOPICS };
        (same_id || shared >= least).then_some(shared)
    }

    /// Whether a dismissal of this finding also holds for what it has become: `now` is no worse,
    /// and cites no line that the person has not seen.
    pub fn covers(&self, now: &Self) -> bool {
        // A risk's id already says that its main line is the same, whatever its comments.
        let mut unchecked = now.spots.iter().skip(usize::from(self.id == now.id));
        let is_known = |new: &Spot| self.spots.iter().any(|old| old.has_code_of(new));
        now.severity <= self.severity && (self.spots.is_empty() || unchecked.all(is_known))
    }

    /// What it must share with another anchor to be worth comparing.
    fn places(&self) -> HashSet<&str> {
        self.spots.iter().map(|spot| spot.path.as_str()).chain([self.id.as_str()]).collect()
    }
}

/// For each of `known`, the index in `found` of the finding that it is now, and how surely. Of
/// equals, the first is taken. `may_pair` can rule a pair out.
pub fn pair_up(
    known: &[&Anchor],
    found: &[Anchor],
    may_pair: impl Fn(&Anchor, &Anchor) -> bool,
) -> Vec<Option<(usize, Likeness)>> {
    let mut by_place: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, anchor) in found.iter().enumerate() {
        for place in anchor.places() {
            by_place.entry(place).or_default().push(index);
        }
    }
    let best_for = |old: &&Anchor| {
        let near = old.places().into_iter().filter_map(|place| by_place.get(place)).flatten();
        near.filter(|index| may_pair(old, &found[**index]))
            .filter_map(|index| Some((*index, old.likeness(&found[*index])?)))
            .max_by_key(|(index, likeness)| (*likeness, std::cmp::Reverse(*index)))
    };
    known.iter().map(best_for).collect()
}

/// Whether two titles may be two wordings of one finding, given that its place is the same.
pub fn may_be_reworded(one: &str, other: &str) -> bool {
    percent_shared(one, other) >= SHARED_WORDS_IN_ONE_TOPIC
}

fn percent_shared(one: &str, other: &str) -> usize {
    if one.eq_ignore_ascii_case(other) {
        return 100;
    }
    let [one, other] = [one, other].map(telling_words);
    one.intersection(&other).count() * 100 / one.len().min(other.len()).max(1)
}

/// The start of each longer word, so that `injected` meets `injection`.
fn telling_words(title: &str) -> HashSet<String> {
    const STEM: usize = 5;
    let long = words::parts(title).filter(|word| word.chars().count() >= SHORTEST_TELLING_WORD);
    long.map(|word| word.to_lowercase().chars().take(STEM).collect()).collect()
}
