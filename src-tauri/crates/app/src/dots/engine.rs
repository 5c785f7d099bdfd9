//! Keeps the dots going while the window or the server is open.

use std::{
    mem, thread,
    time::{Duration, Instant},
};

use localdost_domain::{Error, Result};

use super::worker::Turn;
use crate::{App, Console, api::Notice};

const TICK: Duration = Duration::from_millis(250);
const SHORTEST_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_secs(10);
/// So that many clones, or many branches, take 0.4% of a core.
const REST_PER_LOOK: u32 = 250;

impl App {
    /// Until [`App::close`]. What fails here is tried again on the next tick, and is logged.
    pub fn watch_dots(&self) {
        self.log_line(&format!("localdost {} watches its dots.", env!("CARGO_PKG_VERSION")));
        self.in_background(|app| {
            let mut last_took = Duration::ZERO;
            while !app.background.is_closing() {
                let started = Instant::now();
                let dots = app.store.view(|ledger| ledger.dots()).unwrap_or_default();
                for dot in dots.into_iter().filter(|dot| !dot.paused) {
                    app.log_failure(
                        &format!("Looking at dot {}", dot.id),
                        app.look_at(&dot).err().as_ref(),
                    );
                }
                // One slow look, such as one that queues a run, delays no later one.
                let took = started.elapsed();
                let cost = mem::replace(&mut last_took, took).min(took);
                let rest = (cost * REST_PER_LOOK).clamp(SHORTEST_REST, LONGEST_REST);
                while started.elapsed() < rest && !app.background.is_closing() {
                    thread::sleep(TICK);
                }
            }
        });
        // A slow service must not hold up the looking.
        self.in_background(|app| {
            while !app.background.is_closing() {
                app.log_failure("Posting progress", app.post_progress(false).err().as_ref());
                app.log_failure("Sending", app.send_due().err().as_ref());
                thread::sleep(TICK);
            }
        });
        self.in_background(|app| {
            while !app.background.is_closing() {
                let dots = app.store.view(|ledger| ledger.dots()).unwrap_or_default();
                for dot in dots.iter().filter(|dot| !dot.paused) {
                    app.log_failure(
                        &format!("Polling for dot {}", dot.id),
                        app.poll(dot, false).err().as_ref(),
                    );
                }
                thread::sleep(2 * TICK);
            }
        });
        self.in_background(|app| {
            while !app.background.is_closing() {
                let turn = app.take_a_turn(None);
                app.log_failure("The queue", turn.as_ref().err());
                if turn != Ok(Turn::Worked) {
                    app.prune_daily();
                    thread::sleep(TICK);
                }
            }
        });
    }

    /// Returns when the queue is empty, whichever process does the work.
    pub fn work_off(&self, console: &dyn Console) -> Result<()> {
        let mut is_asked = true;
        while !console.is_cancelled() {
            self.post_progress(mem::take(&mut is_asked))?;
            match self.take_a_turn(Some(console))? {
                Turn::Idle => return self.send_due().and_then(|()| self.post_progress(false)),
                Turn::Busy => thread::sleep(TICK),
                Turn::Worked => {}
            }
        }
        Err(Error::cancelled())
    }

    pub fn take_notices(&self) -> Result<Vec<Notice>> {
        if self.store.view(|ledger| ledger.notices())?.is_empty() {
            return Ok(Vec::new());
        }
        self.store.change(|ledger| {
            let notices = ledger.notices()?;
            ledger.clear_notices()?;
            Ok(notices.into_iter().map(|(title, body)| Notice { title, body }).collect())
        })
    }
}
