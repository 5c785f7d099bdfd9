//! Behavior changes, and what was probed.

use localdost_domain::{
    BehaviorChange, Reproducer, Review, Risk,
    words::{count, list},
};

use super::{BOLD, DIM, GREEN, PLAIN, Page, RED};
use crate::{probes, sections};

const LONGEST_VALUE: usize = 400;
const MOST_NAMED: usize = 8;

impl Page {
    pub(super) fn changes(&mut self, review: &Review) {
        self.section(sections::CHANGES, review.changes_to_confirm(), |page, change| {
            page.wrap(BOLD, "  • ", &change.title);
            page.place(&format!("{}:{}", change.path, change.line));
            match probes::risk_of(review, change) {
                Some(risk) => page.wrap(
                    DIM,
                    "    ",
                    &format!("It is shown with the risk \"{}\".", risk.title),
                ),
                None => page.values(change),
            }
        });
    }

    pub(super) fn changes_of(&mut self, review: &Review, risk: &Risk) {
        for change in probes::changes_of(review, risk) {
            self.wrap(BOLD, "    ", &format!("A behavior change on this line: {}", change.title));
            self.values(change);
        }
    }

    fn values(&mut self, change: &BehaviorChange) {
        let (before, after) = probes::values(change, LONGEST_VALUE);
        self.wrap(PLAIN, "    Input:  ", &change.input);
        self.wrap(RED, "    Before: ", &before);
        self.wrap(GREEN, "    Now:    ", &after);
        change.opinion.iter().for_each(|opinion| self.wrap(DIM, "    ", opinion));
        if change.by_reading {
            self.wrap(DIM, "    ", sections::NOT_RUN);
        }
        self.reproducer(change.reproducer.as_ref());
    }

    pub(super) fn reproducer(&mut self, reproducer: Option<&Reproducer>) {
        if let Some(Reproducer { file_name, .. }) = reproducer {
            self.wrap(DIM, "    ", &format!("--format json has its reproducer, {file_name}."));
        }
    }

    pub(super) fn probes(&mut self, review: &Review) {
        let record = &review.probes;
        let some = |mut names: Vec<String>| {
            let rest = names.split_off(names.len().min(MOST_NAMED));
            names.extend((!rest.is_empty()).then(|| count(rest.len(), "other")));
            list(&names)
        };
        let probed = some(record.probed.iter().map(|it| it.function.clone()).collect());
        let mut lines = Vec::from_iter((!probed.is_empty()).then(|| format!("Probed: {probed}.")));
        for (reason, parts) in probes::by_reason(&record.not_probed) {
            let names = some(parts.into_iter().map(probes::name).collect());
            lines.push(format!("Not probed: {names}. {reason}"));
        }
        let intended = review.behavior_changes.iter().filter(|it| it.shown && it.intended);
        lines.extend(intended.map(|it| format!("Called intended: {}.", it.title)));
        lines.extend(record.notes.iter().cloned());
        self.list("Probes", &lines);
    }
}
