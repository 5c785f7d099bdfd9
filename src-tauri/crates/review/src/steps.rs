//! Times each step of a run, and tells a watcher when one starts.

use std::time::Instant;

use localdost_domain::Step;

pub struct Steps<'a> {
    done: Vec<Step>,
    on_start: &'a dyn Fn(&str),
}

impl<'a> Steps<'a> {
    pub fn new(on_start: &'a dyn Fn(&str)) -> Self {
        Self { done: Vec::new(), on_start }
    }

    /// `describe` says in a few words what the step found.
    pub fn run<T>(
        &mut self,
        name: &str,
        work: impl FnOnce() -> T,
        describe: impl FnOnce(&T) -> String,
    ) -> T {
        (self.on_start)(name);
        let start = Instant::now();
        let result = work();
        let ms = (start.elapsed().as_secs_f64() * 10_000.0).round() / 10.0;
        self.done.push(Step { name: name.to_owned(), ms, detail: describe(&result) });
        result
    }

    pub fn done(&self) -> &[Step] {
        &self.done
    }
}
