//! The two scratch checkouts. The base is set up only when a question needs it.

use std::rc::Rc;

use localdost_domain::{Side, Snapshot, words::count};
use localdost_runner::{
    Access, Command, Lab, Pick, Result, Results, Sides, Stop, Suite, Workspace,
};

use crate::{
    Request,
    observed::{Choice, Observed},
    select::Plan,
    undo::Edits,
};

pub(crate) struct Bench<'a> {
    pub request: &'a Request<'a>,
    pub edits: Rc<Edits<'a>>,
    pub head: Workspace<'a>,
    /// For each plan: the notes of its install, or why it cannot run.
    pub prepared: Vec<Result<Vec<String>>>,
    lab: &'a Lab<'a>,
    plans: &'a [Plan],
    base: Option<Result<Base<'a>>>,
}

pub(crate) struct Base<'a> {
    pub workspace: Workspace<'a>,
    /// For each plan, the same suite as the base has it.
    suites: Vec<Option<Box<dyn Suite>>>,
    prepared: Vec<Result<Vec<String>>>,
}

impl<'a> Bench<'a> {
    pub fn new(
        request: &'a Request<'a>,
        lab: &'a Lab<'a>,
        plans: &'a [Plan],
        base: &'a dyn Snapshot,
        head: &'a dyn Snapshot,
    ) -> Result<Self> {
        let suites = plans.iter().map(|plan| &*plan.suite);
        let (workspace, prepared) = set_up(request, lab, "head", [head, base], suites)?;
        let edits = Rc::new(Edits::new(request, base, head));
        Ok(Self { request, edits, head: workspace, prepared, lab, plans, base: None })
    }

    pub fn describe(&self) -> String {
        let ready = self.prepared.iter().flatten().count();
        format!("{ready} of {} ready", count(self.prepared.len(), "suite"))
    }

    /// The base's checkout, or why there is none.
    pub fn base(&mut self) -> Result<&Base<'a>> {
        let Self { request, lab, plans, .. } = *self;
        let files = self.edits.snapshot(Side::Old);
        let base = self.base.get_or_insert_with(|| {
            let mut found = localdost_runner::detect(files, request.setup);
            let mut same = |plan: &Plan| {
                let key = (plan.suite.framework(), plan.suite.folder());
                let at = found.iter().position(|it| (it.framework(), it.folder()) == key)?;
                Some(found.remove(at))
            };
            let suites: Vec<_> = plans.iter().map(&mut same).collect();
            let used =
                suites.iter().zip(plans).map(|(own, plan)| own.as_deref().unwrap_or(&*plan.suite));
            let (workspace, prepared) = set_up(request, lab, "base", [files, files], used)?;
            Ok(Base { workspace, suites, prepared })
        });
        base.as_ref().map_err(Stop::clone)
    }

    /// Runs tests in one checkout as it is now. The inner error says why none could run.
    pub fn observe(
        &mut self,
        side: Side,
        plan: usize,
        choice: &Choice,
    ) -> Result<Result<Observed, String>> {
        let plans = self.plans;
        let results = match side {
            Side::New => plans[plan].suite.run(&self.head, choice.pick(), false),
            Side::Old => self.base().and_then(|base| base.run(plan, &plans[plan], choice.pick())),
        };
        match results {
            Ok(results) => Ok(Ok(Observed::new(results.cases, results.cut_short.is_some()))),
            Err(Stop::NotRun(reason)) => Ok(Err(reason)),
            Err(Stop::Cancelled) => Err(Stop::Cancelled),
        }
    }

    /// Like [`Self::observe`], where a run that could not happen has no results.
    pub fn attempt(&mut self, side: Side, plan: usize, choice: &Choice) -> Result<Observed> {
        Ok(self.observe(side, plan, choice)?.unwrap_or_else(|_| Observed::new(Vec::new(), true)))
    }

    /// The test files that the base has in this plan's suite. It sets nothing up.
    pub fn base_test_files(&self, plan: &Plan) -> Vec<String> {
        let found = localdost_runner::detect(self.edits.snapshot(Side::Old), self.request.setup);
        let key = (plan.suite.framework(), plan.suite.folder());
        let same = found.iter().find(|it| (it.framework(), it.folder()) == key);
        same.map(|suite| suite.test_files().to_vec()).unwrap_or_default()
    }

    /// The set-up command may be the build, so it runs again after each edit to the head.
    pub fn rebuild(&self) -> Result<()> {
        run_setup(self.request, &self.head)
    }

    /// A running environment has one version of the app, whichever checkout tests it.
    pub fn tests_a_running_app(&self, plan: &Plan) -> bool {
        let is_ours = plan.suite.uses_browser() || self.request.setup.command.is_some();
        is_ours && self.request.testing.options.app_url.is_some()
    }

    pub fn log(&self, text: &str) {
        self.head.log(&format!("\n== {text} =="));
    }
}

impl Base<'_> {
    fn run(&self, index: usize, plan: &Plan, pick: Pick<'_>) -> Result<Results> {
        self.prepared[index].clone()?;
        self.suites[index].as_deref().unwrap_or(&*plan.suite).run(&self.workspace, pick, false)
    }
}

type Prepared = Vec<Result<Vec<String>>>;

fn set_up<'a, 's>(
    request: &Request<'_>,
    lab: &'a Lab<'a>,
    name: &str,
    [own, base]: [&dyn Snapshot; 2],
    suites: impl Iterator<Item = &'s dyn Suite>,
) -> Result<(Workspace<'a>, Prepared)> {
    let mut workspace = Workspace::new(lab, name)?;
    workspace.log(&format!("== Setting up the {name} =="));
    own.export(workspace.root()).map_err(|error| Stop::NotRun(error.to_string()))?;
    workspace.configure(request.setup);
    let sides = &Sides { own, base, date: request.scope.change.committed_at };
    let prepared: Prepared = suites.map(|suite| suite.prepare(&mut workspace, sides)).collect();
    if prepared.contains(&Err(Stop::Cancelled)) {
        return Err(Stop::Cancelled);
    }

    localdost_runner::use_named_tools(&mut workspace, request.setup);
    run_setup(request, &workspace)?;
    Ok((workspace, prepared))
}

fn run_setup(request: &Request<'_>, workspace: &Workspace<'_>) -> Result<()> {
    if let Some(line) = &request.setup.setup {
        workspace
            .run(&Command::shell(line).access(Access::Tests))?
            .or_stop("The set-up command")?;
    }
    Ok(())
}
