//! The scratch checkouts. The base is set up only when a question needs it.

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use localdost_domain::{Side, Snapshot, extension, words::count};
use localdost_runner::{Lab, Pick, Result, Results, Stop, Suite, Workspace, is_manifest};

use crate::{
    Request,
    checkout::{Checkout, Prepared},
    observed::{Choice, Observed},
    select::Plan,
    undo::Edits,
    volatile::Names,
};

const SHORTEST_LIMIT: Duration = Duration::from_secs(10);

pub(crate) struct Bench<'a> {
    pub request: &'a Request<'a>,
    pub edits: Rc<Edits<'a>>,
    pub head: Checkout<'a>,
    /// The time limit of the next runs, where it is known that they need less than all.
    pub limit: Option<Duration>,
    /// Whether the head's checkout is tested with the base's test script.
    pub runs_as_the_base: bool,
    lab: &'a Lab<'a>,
    plans: &'a [Plan],
    /// For each plan, the same suite as the base has it.
    base_suites: Vec<Option<Box<dyn Suite>>>,
    /// For each plan.
    names: Vec<Names>,
    base: Option<Result<Checkout<'a>>>,
    /// The Tests repo's, which serves both sides.
    outside: Option<Result<Checkout<'a>>>,
}

impl<'a> Bench<'a> {
    pub fn new(
        request: &'a Request<'a>,
        lab: &'a Lab<'a>,
        plans: &'a [Plan],
        base: &'a dyn Snapshot,
        head: &'a dyn Snapshot,
    ) -> Result<Self> {
        let suites = |outside| -> Vec<_> {
            let suite = |it: &'a Plan| (it.tests_repo.is_some() == outside).then_some(&*it.suite);
            plans.iter().map(suite).collect()
        };
        let checkout =
            Checkout::of_change(request, lab, "head", [head, base], &suites(false), plans)?;
        let tests_repo =
            request.testing.tests_repo.filter(|_| suites(true).iter().any(Option::is_some));
        let outside = tests_repo.map(|it| Checkout::of_tests_repo(request, lab, it, &suites(true)));
        let edits = Rc::new(Edits::new(request, base, head));
        let mut found = localdost_runner::detect(base, request.setup);
        let same = |plan: &Plan| Some(found.remove(plan.place_among(&found)?));
        Ok(Self {
            request,
            edits,
            head: checkout,
            limit: None,
            runs_as_the_base: false,
            lab,
            plans,
            base_suites: plans.iter().map(same).collect(),
            names: plans.iter().map(|_| Names::default()).collect(),
            base: None,
            outside,
        })
    }

    pub fn sandbox_name(&self) -> String {
        self.lab.sandbox.name().to_owned()
    }

    pub fn base_suite(&self, plan: usize) -> Option<&dyn Suite> {
        self.base_suites[plan].as_deref()
    }

    pub fn names(&self, plan: usize) -> &Names {
        &self.names[plan]
    }

    pub fn names_mut(&mut self, plan: usize) -> &mut Names {
        &mut self.names[plan]
    }

    pub fn plans(&self) -> &'a [Plan] {
        self.plans
    }

    /// Sets up another checkout of the head, on any thread. `None` where that would take a build of
    /// its own, which uses all cores anyway.
    pub fn spare_checkouts(&self) -> Option<impl Fn() -> Result<Checkout<'a>> + Sync + use<'a>> {
        let Self { request, lab, plans, .. } = *self;
        let sides = [Side::New, Side::Old].map(|side| self.edits.snapshot(side));
        let is_compiled = |path: &str| ["go", "rs", "java"].contains(&extension(path));
        let needs_build = request.setup.setup.is_some()
            || self.edits.files.iter().any(|file| is_compiled(&file.stat.path));
        (!needs_build).then_some(move || {
            let suites: Vec<_> =
                plans.iter().map(|it| (!it.visits_app()).then_some(&*it.suite)).collect();
            Checkout::of_change(request, lab, "spare", sides, &suites, plans)
        })
    }

    pub fn describe(&self) -> String {
        let ready = (0..self.plans.len()).filter(|plan| self.prepared(*plan).is_ok()).count();
        format!("{ready} of {} ready", count(self.plans.len(), "suite"))
    }

    pub fn prepared(&self, plan: usize) -> Prepared {
        let own = self.head.prepared[plan].clone()?;
        match self.outside.as_ref().filter(|_| self.plans[plan].tests_repo.is_some()) {
            Some(outside) => {
                let outside = outside.as_ref().map_err(Stop::clone)?;
                outside.built.clone()?;
                Ok([outside.prepared[plan].clone()?, own].concat())
            }
            None => Ok(own),
        }
    }

    /// The base's checkout, or why there is none.
    pub fn base(&mut self) -> Result<&Workspace<'a>> {
        let Self { request, lab, plans, .. } = *self;
        let files = self.edits.snapshot(Side::Old);
        let base = self.base.get_or_insert_with(|| {
            let used: Vec<_> = (self.base_suites.iter().zip(plans))
                .map(|(own, plan)| {
                    plan.tests_repo.is_none().then(|| own.as_deref().unwrap_or(&*plan.suite))
                })
                .collect();
            Checkout::of_change(request, lab, "base", [files, files], &used, plans)
        });
        base.as_ref().map(|checkout| &checkout.workspace).map_err(Stop::clone)
    }

    /// Sets the base up, and tells how this plan's install went there.
    pub fn base_prepared(&mut self, plan: usize) -> Prepared {
        self.base()?;
        let base = self.base.iter().flatten().next();
        base.map_or(Ok(Vec::new()), |checkout| checkout.prepared[plan].clone())
    }

    /// The head's checkout and the base's.
    pub fn both(&mut self) -> Result<[&mut Workspace<'a>; 2]> {
        self.base()?;
        match &mut self.base {
            Some(Ok(base)) => Ok([&mut self.head.workspace, &mut base.workspace]),
            _ => unreachable!("the base was set up just now"),
        }
    }

    /// Where a plan's tests leave their files. `None` before it is set up.
    pub fn workspace(&self, side: Side, plan: &Plan) -> Option<&Workspace<'a>> {
        let checkout = match side {
            _ if plan.tests_repo.is_some() => self.outside.as_ref()?.as_ref().ok()?,
            Side::New => &self.head,
            Side::Old => self.base.as_ref()?.as_ref().ok()?,
        };
        Some(&checkout.workspace)
    }

    /// Runs tests against one side as it is now. A side that is set up first is not timed.
    pub fn run(
        &mut self,
        side: Side,
        index: usize,
        pick: Pick<'_>,
        coverage: bool,
    ) -> (Result<Results>, Duration) {
        if side == Side::Old
            && let Err(stop) = self.base()
        {
            return (Err(stop), Duration::ZERO);
        }
        let (plan, started) = (&self.plans[index], Instant::now());
        let needs_build = !(plan.tests_repo.is_some() && self.tests_a_running_app(plan));
        let checkout = match &self.base {
            Some(Ok(base)) if side == Side::Old => base,
            _ => &self.head,
        };
        let suite = match &self.base_suites[index] {
            Some(old) if side == Side::Old || self.runs_as_the_base => &**old,
            _ => &*plan.suite,
        };
        let mut run = || {
            checkout.prepared[index].clone()?;
            if needs_build {
                checkout.built.clone()?;
            }
            let run_in = |workspace: &Workspace<'_>| {
                workspace.within(self.limit, || workspace.run_tests(suite, pick, coverage))
            };
            let Some(outside) = self.outside.as_mut().filter(|_| plan.tests_repo.is_some()) else {
                return run_in(&checkout.workspace);
            };
            let tests = &mut outside.as_mut().map_err(|stop| stop.clone())?.workspace;
            tests.visit(&checkout.workspace)?;
            // The app writes to its own checkout.
            checkout.workspace.keep_files()?;
            let results = run_in(tests);
            checkout.workspace.restore_files()?;
            results
        };
        (run(), started.elapsed())
    }

    /// The inner error says why no test could run.
    pub fn observe(
        &mut self,
        side: Side,
        plan: usize,
        choice: &Choice,
    ) -> Result<Result<Observed, String>> {
        match self.run(side, plan, choice.pick(), false) {
            (Ok(results), took) => Ok(Ok(self.observed(plan, results, took))),
            (Err(Stop::NotRun(reason)), _) => Ok(Err(reason)),
            (Err(Stop::Cancelled), _) => Err(Stop::Cancelled),
        }
    }

    /// Like [`Self::observe`], where a run that could not happen has no results.
    pub fn attempt(&mut self, side: Side, plan: usize, choice: &Choice) -> Result<Observed> {
        Ok(self.observe(side, plan, choice)?.unwrap_or_else(|_| Observed::nothing()))
    }

    pub fn observed(&self, plan: usize, results: Results, took: Duration) -> Observed {
        Observed::new(results, &self.names[plan], took)
    }

    /// The limit that the user or the repo has set.
    pub fn full_limit(&self, plan: &Plan) -> Duration {
        self.workspace(Side::New, plan).unwrap_or(&self.head.workspace).timeout()
    }

    /// Shortens the next runs' limit, so that a test that hangs does not cost all of it each time.
    pub fn expect(&mut self, plan: &Plan, usual: Duration) {
        self.limit = Some(limit_for(usual, self.full_limit(plan)));
    }

    /// A running environment has one version of the app, whichever checkout tests it.
    pub fn tests_a_running_app(&self, plan: &Plan) -> bool {
        let is_ours = plan.visits_app() || self.request.setup.command.is_some();
        is_ours && self.request.testing.options.app_url.is_some()
    }

    /// Whether the head may lack a package that the base does not need.
    pub fn changes_packages(&self, plan: &Plan) -> bool {
        let paths = self.edits.files.iter().map(|it| it.stat.path.as_str());
        paths.filter(|it| is_manifest(it)).any(|it| plan.visits_app() || plan.suite.depends_on(it))
    }

    pub fn log(&self, text: &str) {
        self.head.workspace.log(&format!("\n== {text} =="));
    }
}

fn limit_for(usual: Duration, full: Duration) -> Duration {
    (usual * 4 + SHORTEST_LIMIT.max(full / 10)).min(full)
}

#[test]
fn a_limit_leaves_room_for_a_busy_machine_and_never_grows() {
    let of =
        |usual, full| limit_for(Duration::from_secs(usual), Duration::from_secs(full)).as_secs();
    assert_eq!([of(2, 600), of(200, 600), of(1, 30), of(0, 5)], [68, 600, 14, 5]);
}
