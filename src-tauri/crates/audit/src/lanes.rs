//! Shows how far each reviewer has come, and what it has read.

use std::sync::{Mutex, PoisonError};

use localdost_domain::{Lane, LaneState};

use crate::{
    facts::Facts,
    session::{Halt, Session},
};

/// The whole audit is stored after each request, so its lanes must stay small.
const MOST_LISTED_PATHS: usize = 300;
const NO_SOURCE: &str = "No reviewer read any source code.";

pub(crate) struct LaneView<'a> {
    session: &'a Session<'a>,
    index: usize,
    last_read: Mutex<String>,
}

impl<'a> Session<'a> {
    /// Lists a lane as queued.
    pub fn lane(&'a self, stage: &str, name: &str) -> LaneView<'a> {
        let lane = Lane {
            stage: stage.to_owned(),
            name: name.to_owned(),
            state: LaneState::Queued,
            done: 0,
            total: 0,
            findings: 0,
            detail: None,
            files_read: 0,
            paths: Vec::new(),
        };
        let index = self.update(|result| {
            result.lanes.push(lane);
            result.lanes.len() - 1
        });
        LaneView { session: self, index, last_read: Mutex::default() }
    }

    /// After the first reading. With no reviewer at its end and no finding, there is no result.
    pub fn require_a_reviewer(&self, has_findings: bool) -> Result<(), Halt> {
        let result = &self.audit().result;
        if has_findings || result.lanes.iter().any(|lane| lane.state == LaneState::Done) {
            return Ok(());
        }
        let failure = result.incomplete.last().map_or("", String::as_str);
        Err(Halt::Blocked(format!("No reviewer finished. {failure}")))
    }

    /// After the reading. Finding nothing says nothing of code that no reviewer was shown.
    pub fn note_unread_code(&self, facts: &Facts, needs_source: bool) {
        for path in &facts.unread {
            self.leave_incomplete(format!("{path} could not be read."));
        }
        let is_source =
            |path: &String| facts.file(path).is_some_and(|file| file.language.is_some());
        let has_read_source = |lane: &Lane| lane.paths.iter().any(is_source);
        if needs_source && !self.audit().result.lanes.iter().any(has_read_source) {
            self.leave_incomplete(NO_SOURCE.to_owned());
        }
    }
}

impl LaneView<'_> {
    fn change(&self, change: impl FnOnce(&mut Lane)) {
        self.session.update(|result| change(&mut result.lanes[self.index]));
    }

    pub fn skip(&self, reason: &str) {
        self.change(|it| (it.state, it.detail) = (LaneState::Skipped, Some(reason.to_owned())));
    }

    /// Before a resume.
    pub fn ended_before(&self, findings: u32) {
        self.change(|it| (it.state, it.findings) = (LaneState::Done, findings));
    }

    /// Its model has answered on these files. One that spans several pages counts once.
    pub fn has_read<'p>(&self, paths: impl IntoIterator<Item = &'p str>) {
        let mut last = self.last_read.lock().unwrap_or_else(PoisonError::into_inner);
        self.change(|lane| {
            for path in paths {
                if *last == path {
                    continue;
                }
                path.clone_into(&mut last);
                lane.files_read += 1;
                if lane.paths.len() < MOST_LISTED_PATHS {
                    lane.paths.push(path.to_owned());
                }
            }
        });
    }

    /// A request has ended.
    pub fn step(&self, findings: usize) {
        self.change(|lane| {
            (lane.done, lane.findings) = (lane.done + 1, lane.findings + findings as u32);
            lane.total = lane.total.max(lane.done);
        });
    }

    /// `requests` may be a guess.
    pub fn run<T>(
        &self,
        requests: usize,
        work: impl FnOnce() -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.session.check_cancelled()?;
        self.change(|lane| {
            (lane.state, lane.total, lane.detail) = (LaneState::Running, requests as u32, None);
        });
        let result = work();
        self.change(|lane| match &result {
            Ok(_) => (lane.state, lane.total) = (LaneState::Done, lane.done),
            Err(Halt::Model(fault)) => {
                (lane.state, lane.detail) = (LaneState::Failed, Some(fault.reason.clone()));
            }
            Err(_) => lane.state = LaneState::Queued,
        });
        result
    }

    /// For a protocol that goes on without this lane. It is then incomplete.
    pub fn run_or_note(
        &self,
        requests: usize,
        work: impl FnOnce() -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let Err(halt) = self.run(requests, work) else { return Ok(true) };
        let Halt::Model(fault) = halt else { return Err(halt) };
        self.session.update(|result| {
            let Lane { stage, name, .. } = &result.lanes[self.index];
            result.incomplete.push(format!("{stage}: {name} did not finish. {fault}"));
        });
        Ok(false)
    }
}
