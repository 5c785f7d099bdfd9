//! Has the reviewer read each part, until all are read or the model is of no more use.

use std::collections::VecDeque;

use localdost_domain::words::count;
use localdost_model::{Fault, FaultKind, Question};

use super::{
    Material,
    answer::Findings,
    checks, mock,
    parts::{self, MOST_PARTS, Part, Seen},
    prompt,
    session::Session,
};

/// In bytes. With less, the reviewer gets brief guidance, and bare hunks.
const ROOMY: usize = 20_000;
const LEAST_ROOM_FOR_CODE: usize = 400;
const LONGEST_PURPOSE: usize = 32_000;
const MOST_SHRINKS: usize = 4;
const MOST_BAD_ANSWERS: usize = 2;

#[derive(Default)]
pub(super) struct Read {
    /// One for each part that got a usable answer.
    pub answers: Vec<Findings>,
    pub seen: Seen,
    /// The first.
    pub fault: Option<Fault>,
}

impl Read {
    pub fn describe(&self) -> String {
        let risks = count(self.answers.iter().map(|it| it.risks.len()).sum(), "risk");
        match (self.answers.len(), &self.fault) {
            (0, Some(_)) => "failed".to_owned(),
            (parts, Some(_)) => format!("{risks} in {}, and a failure", count(parts, "part")),
            (parts, None) => format!("{risks} in {}", count(parts, "part")),
        }
    }
}

/// How one request's room is shared out.
struct Layout {
    system: String,
    purpose: String,
    for_prompt: usize,
    for_code: usize,
    is_roomy: bool,
}

impl Layout {
    fn new(material: &Material<'_>, variant: Option<&str>, session: &Session<'_>) -> Self {
        let room = session.room::<Findings>();
        let is_roomy = room >= ROOMY;
        let system = prompt::system(variant, is_roomy);
        let for_prompt = room.saturating_sub(system.len());
        let subject = &material.scope.change.subject;
        let purpose =
            prompt::purpose(subject, material.owner_notes, LONGEST_PURPOSE.min(for_prompt / 4));
        let for_code = (for_prompt - purpose.len()) * 2 / 3;
        Self { system, purpose, for_prompt, for_code, is_roomy }
    }
}

pub(super) fn read(
    material: &Material<'_>,
    variant: Option<&str>,
    session: &mut Session<'_>,
) -> Read {
    let context = material.context;
    let mut layout = Layout::new(material, variant, session);
    let mut waiting: VecDeque<Part> =
        parts::split(context, layout.for_code, layout.is_roomy).into();
    let (mut read, mut shrinks, mut bad_answers) = (Read::default(), 0, 0);
    while read.answers.len() + bad_answers < MOST_PARTS {
        if layout.for_code < LEAST_ROOM_FOR_CODE {
            let reason = "The model's context has no room for code. Give it at least 8,192 tokens.";
            read.fault.get_or_insert(Fault::new(FaultKind::TooLong, reason));
            break;
        }
        let Some(part) = waiting.pop_front() else { break };
        let number = read.answers.len() + bad_answers + 1;
        let question = Question {
            role: "reviewer",
            label: &match number + waiting.len() {
                1 => "Reviewer".to_owned(),
                total => format!("Reviewer, part {number} of {total}"),
            },
            system: &layout.system,
            prompt: &prompt::of_part(&part, &layout.purpose, material, layout.for_prompt),
            check: &|found: &Findings| checks::problems(found, material),
            mock: &|| mock::findings(&part, context.files),
        };
        match session.ask(&question) {
            Ok(answer) => {
                read.seen.add(&part);
                read.answers.push(answer.value);
            }
            Err(fault) if fault.kind == FaultKind::TooLong && shrinks < MOST_SHRINKS => {
                shrinks += 1;
                session.shrink();
                layout = Layout::new(material, variant, session);
                let rest = part.into_iter().chain(waiting.into_iter().flatten());
                waiting = parts::pack(rest, context, layout.for_code).into();
            }
            Err(fault) => {
                use FaultKind::{Cancelled, CutOff, Empty, Malformed, Refused};
                // These may come of one part's text. Any other fault would meet each part.
                let may_go_on = matches!(fault.kind, CutOff | Empty | Malformed | Refused);
                bad_answers += 1;
                if read.fault.is_none() || fault.kind == Cancelled {
                    read.fault = Some(fault);
                }
                if !may_go_on || bad_answers >= MOST_BAD_ANSWERS + read.answers.len() {
                    break;
                }
            }
        }
    }
    read
}
