//! What a script can find wrong in the reviewer's answer. Each problem goes back for correction.

use localdost_domain::{FileClass, Snapshot};
use localdost_model::quote;
use localdost_report::ste;

use super::{
    Material,
    answer::{Findings, Place, StatedRisk, Steps, given},
    citations,
};

const MOST_PROBLEMS: usize = 15;

pub(super) fn problems(found: &Findings, material: &Material<'_>) -> Vec<String> {
    let mut report = Report { material, problems: Vec::new() };
    for (at, risk) in found.risks.iter().enumerate() {
        report.risk(&format!("risks[{at}]"), risk);
    }
    for (at, thing) in found.things_to_try.iter().enumerate() {
        report.place(&format!("thingsToTry[{at}]"), &thing.citation);
        report.steps(&format!("thingsToTry[{at}].howToTry"), &thing.how_to_try);
    }
    for (at, test) in found.tests_at_risk.iter().enumerate() {
        report.place(&format!("testsAtRisk[{at}]"), &test.citation);
        if !is_test_file(&test.file, material) {
            let problem = format!("The repo has no test file {}.", quote::name(&test.file));
            report.add(&format!("testsAtRisk[{at}].file"), [problem]);
        }
    }
    for (at, gap) in found.test_gaps.iter().enumerate() {
        report.place(&format!("testGaps[{at}]"), &gap.citation);
    }
    for (at, change) in found.behavior_changes.iter().enumerate() {
        report.place(&format!("behaviorChanges[{at}]"), &change.citation);
    }
    for (at, question) in found.questions.iter().enumerate() {
        report.add(&format!("questions[{at}]"), ste::tester_problems(question));
    }
    report.add("summary", ste::summary_problems(&found.summary));
    report.problems.truncate(MOST_PROBLEMS);
    report.problems
}

pub(super) fn is_test_file(path: &str, material: &Material<'_>) -> bool {
    let is_in = |head: &dyn Snapshot| head.blob_id(path).is_some();
    let exists = material.scope.head.as_deref().is_some_and(is_in)
        || material.context.files.iter().any(|file| file.path() == path);
    let has_tests = material.context.map.is_some_and(|map| map.has_tests(path));
    exists && (has_tests || FileClass::of(path) == FileClass::Test)
}

struct Report<'a> {
    material: &'a Material<'a>,
    problems: Vec<String>,
}

impl Report<'_> {
    fn add<S: AsRef<str>>(&mut self, field: &str, problems: impl IntoIterator<Item = S>) {
        self.problems.extend(problems.into_iter().map(|it| format!("{field}: {}", it.as_ref())));
    }

    fn place(&mut self, field: &str, place: &Place) {
        self.add(field, citations::resolve(place, self.material.context.files).err());
    }

    fn steps(&mut self, field: &str, steps: &Steps) {
        for text in [&steps.title, &steps.expected].into_iter().chain(&steps.steps) {
            self.add(field, ste::tester_problems(text));
        }
    }

    fn risk(&mut self, field: &str, risk: &StatedRisk) {
        self.add(field, risk.citations.is_empty().then_some("Cite a changed line."));
        risk.citations.iter().for_each(|place| self.place(field, place));
        let texts = [("title", &risk.title), ("why", &risk.why), ("userImpact", &risk.user_impact)];
        for (name, text) in texts {
            self.add(field, given(text).is_none().then(|| format!("Fill in {name}.")));
        }
        let is_in_range = (0.0..=1.0).contains(&risk.confidence);
        self.add(field, (!is_in_range).then_some("Give a confidence from 0 to 1."));
        let is_made_up = given(&risk.intended_quote).is_some_and(|it| !self.material.states(&it));
        let problem = "intendedQuote is not in the description, a ticket or the changed docs. Copy \
                       the words exactly, or leave it empty.";
        self.add(field, is_made_up.then_some(problem));
        self.add(&format!("{field}.title"), ste::tester_problems(&risk.title));
        self.steps(&format!("{field}.howToTry"), &risk.how_to_try);
    }
}
