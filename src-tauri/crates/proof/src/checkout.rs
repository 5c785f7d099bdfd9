//! One scratch checkout, with its packages and its set-up command.

use std::time::Duration;

use localdost_domain::{OutsideTests, Snapshot, TestSetup};
use localdost_runner::{Access, Command, Lab, Result, Sides, Stop, Suite, Workspace};

use crate::{Request, select::Plan};

/// The notes of a suite's install, or why it cannot run.
pub(crate) type Prepared = Result<Vec<String>>;

pub(crate) struct Checkout<'a> {
    pub workspace: Workspace<'a>,
    /// One for each plan.
    pub prepared: Vec<Prepared>,
    /// How the set-up command ended, when it last ran.
    pub built: Result<()>,
    setup_command: Option<String>,
}

impl<'a> Checkout<'a> {
    /// `suites` has an entry for each plan: `None` where its tests lie in another checkout.
    pub fn of_change(
        request: &Request<'_>,
        lab: &'a Lab<'a>,
        name: &str,
        [own, base]: [&dyn Snapshot; 2],
        suites: &[Option<&dyn Suite>],
        plans: &[Plan],
    ) -> Result<Self> {
        let mut setup = request.setup.clone();
        let is_remote = request.testing.options.app_url.is_some();
        if is_remote || !plans.iter().any(Plan::visits_app) {
            setup.start = None;
        }
        if is_remote && suites.iter().all(Option::is_none) {
            setup = TestSetup::default();
        }
        let sides = Sides { own, base, date: request.scope.change.committed_at };
        Self::new(lab, name, &sides, &setup, suites)
    }

    pub fn of_tests_repo(
        request: &Request<'_>,
        lab: &'a Lab<'a>,
        OutsideTests { files, .. }: OutsideTests<'_>,
        suites: &[Option<&dyn Suite>],
    ) -> Result<Self> {
        let setup = request.outside_setup.clone().map_err(Stop::NotRun)?;
        // The app is the change's, whatever this repo would start.
        let setup = TestSetup { start: None, ready_url: None, ..setup };
        Self::new(lab, "tests", &Sides { own: files, base: files, date: None }, &setup, suites)
    }

    pub fn new(
        lab: &'a Lab<'a>,
        name: &str,
        sides: &Sides<'_>,
        setup: &TestSetup,
        suites: &[Option<&dyn Suite>],
    ) -> Result<Self> {
        let mut workspace = Workspace::new(lab, name)?;
        workspace.log(&format!("== Setting up the {name} =="));
        sides.own.export(workspace.root()).map_err(|error| Stop::NotRun(error.to_string()))?;
        workspace.configure(setup);
        let prepare = |suite: &Option<&dyn Suite>| {
            suite.map_or(Ok(Vec::new()), |suite| suite.prepare(&mut workspace, sides))
        };
        let mut prepared: Vec<Prepared> = suites.iter().map(prepare).collect();
        if prepared.contains(&Err(Stop::Cancelled)) {
            return Err(Stop::Cancelled);
        }
        let ready: Vec<_> = suites.iter().flatten().copied().collect();
        for note in localdost_runner::prepare_block(&mut workspace, sides, setup, &ready)? {
            for notes in prepared.iter_mut().flatten().filter(|it| !it.contains(&note)) {
                notes.push(note.clone());
            }
        }
        let setup_command = setup.setup.clone();
        let mut checkout = Self { workspace, prepared, built: Ok(()), setup_command };
        checkout.rebuild()?;
        Ok(checkout)
    }

    pub fn rebuild_within(&mut self, limit: Duration) -> Result<()> {
        self.build(Some(limit))
    }

    /// The set-up command may be the build, so it runs again after each edit. Only a cancel is
    /// an error here.
    pub fn rebuild(&mut self) -> Result<()> {
        self.build(None)
    }

    fn build(&mut self, limit: Option<Duration>) -> Result<()> {
        if let Some(line) = &self.setup_command {
            let command = Command::shell(line).access(Access::Tests);
            let finished = self.workspace.within(limit, || self.workspace.run(&command));
            self.built = finished.and_then(|it| it.or_stop("The set-up command")).map(drop);
        }
        if self.built == Err(Stop::Cancelled) { Err(Stop::Cancelled) } else { Ok(()) }
    }
}
