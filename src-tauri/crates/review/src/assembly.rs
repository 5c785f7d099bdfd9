//! Puts what the steps found together as a [`Review`]. It is done again as more evidence arrives.

use localdost_domain::{Conclusion, Probes, Review};
use localdost_model::Model;
use localdost_proof::Evidence;

use crate::{
    Inputs, checklist, clone_gaps, conclude,
    config::RepoConfig,
    impact, merge,
    reviewer::{Advice, Material, Outcome},
    rules::{self, Finding},
    signals::{self, untouched_tests},
    summary, testing, tickets,
};

/// All that is known before any code runs.
pub(crate) struct Found<'a> {
    pub inputs: &'a Inputs<'a>,
    pub material: &'a Material<'a>,
    pub config: &'a RepoConfig,
    pub incomplete: &'a [String],
    pub guesses: &'a [Finding<'a>],
    pub by_model: Option<&'a Outcome>,
    pub advice: Option<&'a Advice<'a>>,
}

impl Found<'_> {
    pub fn with(&self, mut evidence: Evidence) -> Review {
        let Self { inputs, material, config, incomplete, guesses, by_model, advice } = *self;
        let Material { scope, options, context, leads, lenses, security_questions, .. } = *material;
        let (change, files) = (&scope.change, context.files);
        evidence.incomplete.extend(advice.and_then(Advice::shortfall));
        evidence.incomplete.extend(clone_gaps::lost(scope, incomplete, &evidence));
        let claims = by_model.map(|it| it.tested(&mut evidence, material)).unwrap_or_default();
        let findings = match by_model {
            Some(outcome) => outcome.with_rules(&claims, guesses.to_vec()),
            None => guesses.to_vec(),
        };
        let findings = merge::merge(findings, context);
        let mut checks = checklist::checks(&findings, context);
        if !by_model.is_some_and(Outcome::has_things_to_try) {
            checks.extend(checklist::general_idea(&findings, context, options));
        }
        let risks: Vec<_> = findings.iter().map(|finding| finding.risk.clone()).collect();
        let areas = summary::areas(context, &risks);
        let notes = signals::changelog::note(scope, files).into_iter().chain(config.notes.clone());
        let mut review = Review {
            subject: change.subject.clone(),
            base: change.base.clone(),
            head: change.head.clone(),
            conclusion: Conclusion::Neutral,
            incomplete: incomplete.to_vec(),
            summary: summary::of_change(files, &areas),
            files: summary::files(context),
            areas,
            risks,
            checks,
            questions: checklist::questions(&findings),
            bugs: Vec::new(),
            behavior_changes: Vec::new(),
            tester_results: Vec::new(),
            probes: Probes::default(),
            tests_state: Default::default(),
            tests: Vec::new(),
            tests_not_run: None,
            suites: Vec::new(),
            ci: Default::default(),
            sandbox: None,
            coverage: Vec::new(),
            artifacts: Vec::new(),
            suggestions: Vec::new(),
            test_options: inputs.testing.options.clone(),
            tests_repo: None,
            tests_at_risk: tickets::with_outdated_tests(
                scope,
                context,
                untouched_tests::tests_at_risk(context, leads),
            ),
            test_gaps: untouched_tests::gaps(context),
            signals: leads.iter().map(rules::signal).collect(),
            lenses: lenses.in_use(leads),
            security_questions: security_questions.to_vec(),
            regression_scope: context.impact.regression_scope.clone(),
            notes: notes
                .chain(clone_gaps::notes(scope, inputs.testing.options.scope))
                .chain(lenses.notes.clone())
                .chain(impact::unmapped_note(files, context.map))
                .collect(),
            owner_notes: config.owner_notes.clone(),
            model: None,
            engine: if options.enabled {
                "Rule-based review, no model"
            } else {
                "The review is off"
            }
            .to_owned(),
            options: options.clone(),
        };
        let usage = inputs.model.map(Model::usage).unwrap_or_default();
        by_model.inspect(|outcome| outcome.before_evidence(usage, material, &mut review));
        testing::settle(&mut review, evidence);
        by_model.inspect(|outcome| outcome.after_evidence(material, &mut review));
        testing::show_with_risks(&mut review);
        conclude(&mut review);
        review
    }
}
