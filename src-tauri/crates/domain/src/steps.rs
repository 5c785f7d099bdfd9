//! Times each step of a run, and tells the watcher.

use std::time::Instant;

use crate::{Step, Watcher};

pub struct Steps<'a> {
    done: Vec<Step>,
    pub watcher: &'a dyn Watcher,
}

impl<'a> Steps<'a> {
    pub fn new(watcher: &'a dyn Watcher) -> Self {
        Self { done: Vec::new(), watcher }
    }

    /// Goes on from the steps of another.
    pub fn after(done: &[Step], watcher: &'a dyn Watcher) -> Self {
        Self { done: done.to_vec(), watcher }
    }

    /// `describe` says in a few words what the step found.
    pub fn run<T>(
        &mut self,
        name: &str,
        work: impl FnOnce() -> T,
        describe: impl FnOnce(&T) -> String,
    ) -> T {
        self.watcher.step_started(name);
        let start = Instant::now();
        let result = work();
        let ms = (start.elapsed().as_secs_f64() * 10_000.0).round() / 10.0;
        let step = Step { name: name.to_owned(), ms, detail: describe(&result) };
        self.watcher.step_ended(&step);
        self.done.push(step);
        result
    }

    pub fn done(&self) -> &[Step] {
        &self.done
    }
}
