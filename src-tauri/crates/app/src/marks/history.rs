//! All the marks that one finding has had, and which of them shows on a run.

use std::collections::{BTreeMap, HashMap};

use localdost_domain::{Anchor, Mark, MarkKind, Result};

use super::{finding::Finding, findings::Findings};

pub(super) const KINDS: [MarkKind; 3] = [MarkKind::Dismissal, MarkKind::ByHand, MarkKind::Behavior];

pub(super) struct History<'a> {
    pub finding: Finding<'a>,
    pub kind: MarkKind,
    /// As the finding is in this run.
    pub anchor: Anchor,
    pub fingerprint: String,
    /// Those of every push, later ones too. The last one is the newest word on the finding.
    pub marks: Vec<Mark>,
}

/// Where a run stands among the pushes.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub started_at: &'a str,
    pub head: Option<&'a str>,
}

impl<'a> Findings<'a> {
    /// One for each finding of this run and kind of mark that any of `marks` is about.
    pub fn histories(&self, marks: &[Mark]) -> Result<Vec<History<'a>>> {
        let mut histories = Vec::new();
        for kind in KINDS {
            let own: Vec<&Mark> = marks.iter().filter(|mark| mark.verdict.kind() == kind).collect();
            let anchors: Vec<&Anchor> = own.iter().map(|mark| &mark.anchor).collect();
            let mut by_finding: BTreeMap<&str, (Finding<'a>, Anchor, Vec<Mark>)> = BTreeMap::new();
            for (mark, located) in own.iter().zip(self.locate(kind, &anchors)?) {
                let Some((finding, anchor)) = located else { continue };
                let entry = by_finding.entry(finding.id()).or_insert((finding, anchor, Vec::new()));
                entry.2.push((*mark).clone());
            }
            for (finding, anchor, marks) in by_finding.into_values() {
                histories.push(self.history_of(finding, kind, anchor, marks)?);
            }
        }
        Ok(histories)
    }

    /// It is empty when none of `marks` is about this finding.
    pub fn history(
        &self,
        finding: Finding<'a>,
        kind: MarkKind,
        marks: &[Mark],
    ) -> Result<History<'a>> {
        let is_wanted =
            |history: &History<'_>| history.kind == kind && history.finding.id() == finding.id();
        match self.histories(marks)?.into_iter().find(is_wanted) {
            Some(history) => Ok(history),
            None => self.history_of(finding, kind, self.anchor(finding)?, Vec::new()),
        }
    }

    fn history_of(
        &self,
        finding: Finding<'a>,
        kind: MarkKind,
        anchor: Anchor,
        mut marks: Vec<Mark>,
    ) -> Result<History<'a>> {
        if kind == MarkKind::ByHand {
            sort_by_push(&mut marks);
        }
        let fingerprint = finding.fingerprint(&self.diffs(finding)?);
        Ok(History { finding, kind, anchor, fingerprint, marks })
    }
}

/// A result is about one commit, so one on a later push outranks one that was only entered later.
fn sort_by_push(marks: &mut [Mark]) {
    let mut last_run_of: HashMap<String, String> = HashMap::new();
    for mark in marks.iter() {
        let last = last_run_of.entry(commit_of(mark).to_owned()).or_default();
        *last = mark.run_started_at.clone().max(last.clone());
    }
    marks.sort_by_key(|mark| (&last_run_of[commit_of(mark)], mark.number));
}

/// Uncommitted work has only its run to name it.
pub(super) fn commit_of(mark: &Mark) -> &str {
    mark.head.as_deref().unwrap_or(&mark.run_id)
}

impl History<'_> {
    /// Those that bear on a run. The last one shows, and Undo brings back the one before it.
    pub fn known_at(&self, moment: Moment<'_>) -> Vec<&Mark> {
        let is_same_commit =
            |mark: &Mark| mark.head.is_some() && mark.head.as_deref() == moment.head;
        let mut known: Vec<&Mark> = self.marks.iter().collect();
        match self.kind {
            MarkKind::Dismissal => known.retain(|mark| mark.anchor.covers(&self.anchor)),
            // What was said of other values says nothing of these.
            MarkKind::Behavior => known.retain(|mark| mark.fingerprint == self.fingerprint),
            MarkKind::ByHand => {
                known.retain(|mark| {
                    *mark.run_started_at <= *moment.started_at || is_same_commit(mark)
                });
                known.sort_by_key(|mark| is_same_commit(mark));
            }
        }
        known
    }

    pub fn needs_another_try(&self, mark: &Mark) -> bool {
        self.kind == MarkKind::ByHand && mark.fingerprint != self.fingerprint
    }
}
