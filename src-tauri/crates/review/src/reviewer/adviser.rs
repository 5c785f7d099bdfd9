//! The model's help with running code: it writes tests, proposes inputs and judges differences.

use std::sync::{Mutex, PoisonError};

use localdost_domain::{BehaviorChange, Kind, RiskStatus, can_probe, words::shorten};
use localdost_model::{Fault, FaultKind, Question, quote};
use localdost_proof::{Adviser, Suggestion, Suspect, TestOrder};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    Material,
    answer::{given, tidy},
    claims::Claim,
    parts, prompt,
    session::Session,
    verifier,
};

const TEST_WRITER: &str = include_str!("../../prompts/test-writer.md");
const PROBE_INPUTS: &str = include_str!("../../prompts/probe-inputs.md");
const CHANGE_JUDGE: &str = include_str!("../../prompts/change-judge.md");
const SAMPLE_LINES: u32 = 80;
const LONGEST_TEST: usize = 20_000;
const MOST_INPUTS: usize = 12;

#[derive(Deserialize, JsonSchema)]
struct Test {
    #[schemars(length(max = 2000))]
    source: String,
}

#[derive(Deserialize, JsonSchema)]
struct Inputs {
    #[schemars(length(max = 12))]
    inputs: Vec<Input>,
}

#[derive(Deserialize, JsonSchema)]
struct Input {
    #[schemars(length(max = 250))]
    path: String,
    #[schemars(length(max = 80))]
    function: String,
    #[schemars(length(max = 400))]
    arguments: String,
}

#[derive(Deserialize, JsonSchema)]
struct Opinions {
    #[schemars(length(max = 5))]
    opinions: Vec<Opinion>,
}

#[derive(Deserialize, JsonSchema)]
struct Opinion {
    difference: u32,
    #[schemars(length(max = 250))]
    quote: String,
    #[schemars(length(max = 140))]
    reason: String,
    verdict: Intent,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Intent {
    Intended,
    Unintended,
    Unclear,
}

pub(crate) struct Advice<'a> {
    pub(super) material: &'a Material<'a>,
    pub(super) claims: &'a [Claim],
    pub(super) session: Session<'a>,
    /// After it, nothing more is asked.
    pub(super) fault: Mutex<Option<Fault>>,
}

impl Advice<'_> {
    fn fault(&self) -> Option<Fault> {
        self.fault.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Why the review is incomplete, if it is.
    pub fn shortfall(&self) -> Option<String> {
        let fault = self.fault().filter(|it| it.kind != FaultKind::Cancelled)?;
        Some(format!("The model did not finish its help with running the code. {}", fault.reason))
    }

    /// `prompt` gets the room that it has.
    fn ask<T: DeserializeOwned + JsonSchema>(
        &self,
        [role, label, guidance]: [&str; 3],
        prompt: impl FnOnce(usize) -> String,
        check: &(dyn Fn(&T) -> Vec<String> + Sync),
    ) -> Option<T> {
        if self.fault().is_some() {
            return None;
        }
        let system = &format!("{guidance}\n{}", prompt::GROUND_RULES);
        let prompt = &prompt(self.session.room::<T>().saturating_sub(system.len()));
        let question = Question { role, label, system, prompt, check, mock: &|| Value::Null };
        let keep = |fault| *self.fault.lock().unwrap_or_else(PoisonError::into_inner) = Some(fault);
        self.session.ask(&question).map(|answer| answer.value).map_err(keep).ok()
    }

    fn order(&self, order: &TestOrder, room: usize) -> String {
        let (file, framework) = (quote::name(&order.file), quote::name(&order.framework));
        let head = self.material.scope.head.as_deref();
        let sample = order.sample.as_ref().and_then(|path| {
            let code = quote::lines(&head?.read(path).ok()??, 1, SAMPLE_LINES);
            Some(format!(
                "# A sample test, {}\n\n{}\n",
                quote::name(path),
                quote::within(code, room / 3)
            ))
        });
        let repair = order.rejected.as_ref().map(|(source, why)| {
            let (source, why) = (quote::prose(source, room / 3), quote::prose(why, room / 5));
            format!("# Your last test\n\n{source}\n# Why it proved nothing\n\n{why}\n")
        });
        let task = format!("Write the file {file}, for {framework}.\n");
        sample.into_iter().chain(repair).chain([task]).collect()
    }
}

impl Adviser for Advice<'_> {
    fn suspects(&self) -> Vec<Suspect> {
        let is_open = |claim: &Claim| {
            let is_checked =
                claim.risk.status != RiskStatus::Unverified || !self.material.options.verify;
            claim.risk.shown && is_checked && claim.risk.kind != Kind::Test && !claim.is_injection()
        };
        let mut open: Vec<_> = self.claims.iter().enumerate().filter(|it| is_open(it.1)).collect();
        open.sort_by_key(|(_, it)| {
            std::cmp::Reverse((it.risk.severity, (it.risk.confidence * 100.0) as u32))
        });
        let mut suspects: Vec<Suspect> = Vec::new();
        for (number, claim) in open {
            // One that shares a line with a stronger one is folded into it.
            if suspects.iter().all(|it| !claim.risk.citations.contains(&it.citation)) {
                suspects.push(Suspect { number, citation: claim.risk.citations[0].clone() });
            }
        }
        suspects
    }

    fn write_test(&self, suspect: &Suspect, order: &TestOrder) -> Option<String> {
        let claim = &self.claims[suspect.number];
        let label = format!("Test for \"{}\"", shorten(&claim.risk.title, 60));
        let prompt = |room: usize| {
            let order = self.order(order, room / 2);
            verifier::prompt(&[claim], self.material, room.saturating_sub(order.len())) + &order
        };
        let check = |test: &Test| {
            Vec::from_iter(
                (test.source.len() > LONGEST_TEST).then(|| "Write a shorter test.".to_owned()),
            )
        };
        let test = self.ask(["test-writer", &label, TEST_WRITER], prompt, &check)?;
        Some(test.source).filter(|it| !it.trim().is_empty() && it.len() <= LONGEST_TEST)
    }

    fn probe_inputs(&self) -> Vec<Suggestion> {
        let context = self.material.context;
        let prompt = |room: usize| {
            let excerpts = parts::split(context, room, true).into_iter().flatten();
            let code = excerpts.filter(|it| {
                let file = &context.files[it.file];
                file.class.is_product_code() && can_probe(file.path())
            });
            quote::section(
                "The change",
                &code.map(|it| it.render(context.files)).collect::<Vec<_>>(),
                room,
            )
        };
        let parse = |input: &Input| {
            let is_changed = context.files.iter().any(|file| file.path() == input.path);
            let arguments = serde_json::from_str(&input.arguments).ok().filter(|_| is_changed)?;
            Some(Suggestion {
                path: input.path.clone(),
                function: tidy(&input.function),
                arguments,
            })
        };
        let check = |answer: &Inputs| {
            let wrong =
                answer.inputs.iter().enumerate().filter(|(_, input)| parse(input).is_none());
            wrong
                .map(|(at, _)| format!("inputs[{at}]: Name a changed file, and give a JSON array."))
                .collect()
        };
        let answer = self.ask(["probe-inputs", "Inputs for probes", PROBE_INPUTS], prompt, &check);
        answer.iter().flat_map(|it| &it.inputs).filter_map(parse).take(MOST_INPUTS).collect()
    }

    fn judge(&self, changes: &mut [&mut BehaviorChange]) {
        let prompt = |room: usize| {
            let purpose = prompt::purpose(&self.material.scope.change.subject, None, room / 2);
            let each = (1..).zip(changes.iter()).map(|(number, it)| {
                let values = [("Input", &it.input), ("Before", &it.before), ("Now", &it.after)];
                let share = (room / 8 / changes.len()).min(2_000);
                let values =
                    values.map(|(name, text)| quote::prose(&format!("{name}: {text}"), share));
                format!(
                    "## Difference {number}, in {}\n{}\n",
                    quote::name(&it.path),
                    values.concat()
                )
            });
            format!("{purpose}# The differences\n\n{}", each.collect::<String>())
        };
        let is_made_up =
            |it: &Opinion| it.verdict == Intent::Intended && !self.material.states(&it.quote);
        let check = |answer: &Opinions| {
            let wrong = answer.opinions.iter().filter(|it| is_made_up(it));
            wrong
                .map(|it| {
                    format!("Difference {}: its quote is not in the description.", it.difference)
                })
                .collect()
        };
        let answer =
            self.ask(["change-judge", "Judge the differences", CHANGE_JUDGE], prompt, &check);
        for (number, change) in (1..).zip(changes) {
            let own = answer.iter().flat_map(|it| &it.opinions).find(|it| it.difference == number);
            change.opinion = own.map(|it| {
                let reason = given(&it.reason).filter(|_| !is_made_up(it)).unwrap_or_default();
                let verdict = match it.verdict {
                    Intent::Intended if !is_made_up(it) => "The model reads this as intended.",
                    Intent::Unintended => "The model reads this as not intended.",
                    _ => "The model cannot tell whether this is intended.",
                };
                format!("{verdict} {}", shorten(&reason, 200)).trim_end().to_owned()
            });
        }
    }
}
