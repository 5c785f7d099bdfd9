//! Shows how far each reviewer has come.

use localdost_domain::{Lane, LaneState};

use crate::session::{Halt, Session};

pub(crate) struct LaneView<'a> {
    session: &'a Session<'a>,
    index: usize,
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
        };
        let index = self.update(|result| {
            result.lanes.push(lane);
            result.lanes.len() - 1
        });
        LaneView { session: self, index }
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
