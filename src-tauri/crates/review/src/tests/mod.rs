//! Whole reviews of small real repos. A test gives each file as a diff: `-` starts a line of the
//! base, `+` one of the head, and a space one of both.

mod areas;
mod lenses;
mod noise;
mod outcome;
mod own_lenses;
mod reviewer;
mod security;
mod signals;
mod tickets;

use localdost_domain::{
    NoCache, Review, ReviewOptions, Risk, Scope, Steps, TestOptions, TestScope, Testing, Ticket,
    Unwatched,
};
use localdost_repo::{NewRepo, Repo};

use crate::{Inputs, LensFile, Memory};
use localdost_model::Model;

type Files<'a> = &'a [(&'a str, &'a str)];

#[derive(Default)]
struct Setup {
    options: ReviewOptions,
    lenses: Vec<LensFile>,
    message: &'static str,
    /// Default: none run.
    tests: Option<TestOptions>,
    model: Option<Model>,
    earlier: Option<Review>,
    tickets: Vec<Ticket>,
}

impl Setup {
    fn review(&self, files: Files<'_>) -> Review {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shop");
        let repo = NewRepo::init(&path).unwrap();
        for (branch, other_side) in [("main", '+'), ("change", '-')] {
            let texts: Vec<String> = files.iter().map(|(_, diff)| side(diff, other_side)).collect();
            let entries =
                files.iter().zip(&texts).filter(|(_, text)| branch != "main" || !text.is_empty());
            let entries = entries
                .map(|((path, _), text)| (*path, (!text.is_empty()).then_some(text.as_bytes())));
            let entries: Vec<_> = entries.chain([(".keep", Some(&b""[..]))]).collect();
            repo.commit(branch, &format!("Change\n\n{}", self.message), &entries).unwrap();
        }
        let mut scope = Repo::open(&path).unwrap().between(Some("main"), Some("change")).unwrap();
        scope.change.subject.tickets.clone_from(&self.tickets);
        self.review_scope(&scope)
    }

    fn review_scope(&self, scope: &Scope) -> Review {
        let data = tempfile::tempdir().unwrap();
        let testing = Testing {
            findings_only: false,
            options: &self
                .tests
                .clone()
                .unwrap_or(TestOptions { scope: TestScope::None, ..TestOptions::default() }),
            data_dir: data.path(),
            artifacts_dir: data.path(),
            junit: &[],
            coverage: &[],
            ask_login_shell: false,
            flaky_before: &Default::default,
            tests_repo: None,
        };
        let inputs = Inputs {
            early: None,
            scope,
            options: &self.options,
            lenses: &self.lenses,
            cache: &NoCache,
            testing: &testing,
            model: self.model.as_ref(),
            reviewer_prompt: None,
            memory: Memory { earlier: self.earlier.as_ref(), ..Memory::default() },
        };
        let review = crate::review(&inputs, &mut Steps::new(&Unwatched)).unwrap();
        assert_sound(&review, scope);
        review
    }
}

fn side(diff: &str, other_side: char) -> String {
    let kept = diff.lines().filter(|line| !line.starts_with(other_side));
    kept.flat_map(|line| [line.strip_prefix(['+', '-', ' ']).unwrap_or(line), "\n"]).collect()
}

/// What holds for every review.
fn assert_sound(review: &Review, scope: &Scope) {
    for risk in &review.risks {
        assert_eq!(risk.why.starts_with("Rule-based guess, not verified:"), !risk.by_model);
        assert_eq!(risk.shown, risk.hidden_reason.is_none());
        for cited in &risk.citations {
            let file = scope.change.files.iter().find(|it| it.stat.path == cited.path).unwrap();
            let mut lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
            let is_changed = lines.any(|line| line.changed() == Some((cited.side, cited.line)));
            assert!(is_changed || file.hunks.is_empty(), "{cited:?} is no changed line");
        }
    }
    let comment = localdost_report::render(review, &[], &Default::default()).comment;
    let checks = localdost_report::readability(&comment);
    assert!(checks.iter().all(|check| check.passed), "{checks:#?}\n{comment}");
}

fn review(files: Files<'_>) -> Review {
    Setup::default().review(files)
}

fn shown(review: &Review) -> Vec<&str> {
    review.shown_risks().map(|risk| risk.source.as_str()).collect()
}

#[track_caller]
fn shown_risk<'a>(review: &'a Review, source: &str) -> &'a Risk {
    let found = review.shown_risks().find(|risk| risk.source == source);
    found.unwrap_or_else(|| panic!("{source} does not show: {:#?}", review.risks))
}

/// Each file by itself shows a risk from the source, which a check or a question follows up.
#[track_caller]
fn assert_each_shows(source: &str, cases: Files<'_>) {
    let misses = cases.iter().filter_map(|case| {
        let review = review(&[*case]);
        let follow_ups = review.checks.iter().filter(|it| it.is_task()).map(|it| &it.risk_ids);
        let ids: Vec<_> =
            follow_ups.chain(review.questions.iter().map(|it| &it.risk_ids)).flatten().collect();
        let shows =
            review.shown_risks().any(|risk| risk.source == source && ids.contains(&&risk.id));
        let got: Vec<_> = review.risks.iter().map(|it| (&it.source, &it.hidden_reason)).collect();
        (!shows).then(|| format!("{}: {got:?}\n{}\n", case.0, case.1))
    });
    let misses: Vec<String> = misses.collect();
    assert!(misses.is_empty(), "{source} does not show for:\n{}", misses.join("\n"));
}

#[track_caller]
fn assert_each_quiet(cases: Files<'_>) {
    let alarms = cases.iter().filter_map(|case| {
        let review = review(&[*case]);
        (!shown(&review).is_empty())
            .then(|| format!("{}: {:?}\n{}\n", case.0, shown(&review), case.1))
    });
    let alarms: Vec<String> = alarms.collect();
    assert!(alarms.is_empty(), "false alarms:\n{}", alarms.join("\n"));
}
