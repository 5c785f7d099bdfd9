//! Which Not a risk marks each round of fixes goes by.
//!
//! A resume replays the rounds that have ended with the marks that they had, so that their fixes
//! stay and nothing is paid for twice. All that is still to do goes by the marks of now.

use localdost_domain::Result;

use crate::session::{FalseAlarms, Session};

pub(crate) struct RoundMarks<'a> {
    session: &'a Session<'a>,
    /// Each round so far got all its answers, so a resume takes the same way up to here.
    is_repeatable: bool,
}

impl<'a> RoundMarks<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Self { session, is_repeatable: true }
    }

    pub fn before(&self, round: u32) -> Result<FalseAlarms> {
        match self.session.journal.read(&["marks", &round.to_string()]) {
            Some(marks) if self.is_repeatable => Ok(marks),
            _ => self.session.host.false_alarms(&self.session.audit()),
        }
    }

    /// `is_whole` when the fixer has answered each of the round's requests.
    pub fn after(&mut self, round: u32, marks: FalseAlarms, is_whole: bool) -> Result<()> {
        self.is_repeatable &= is_whole;
        if !self.is_repeatable {
            return Ok(());
        }
        self.session.journal.once(&["marks", &round.to_string()], || Ok(marks)).map(drop)
    }
}
