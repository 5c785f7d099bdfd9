//! What the reviewer is told, within the room that the model has.

use localdost_domain::{Subject, words};
use localdost_model::quote;
use localdost_report::ste;

use super::{Material, citations, excerpt, parts::Part, related};
use crate::{impact::route_label, lead::Lead};

pub const REVIEWER_PROMPT: &str = include_str!("../../prompts/reviewer.md");
const BRIEF: &str = include_str!("../../prompts/reviewer-brief.md");
const PLAIN_WORDS: &str = include_str!("../../prompts/plain-words.md");
pub(super) const GROUND_RULES: &str = include_str!("../../prompts/ground-rules.md");

const MOST_NAMED: usize = 6;

/// A variant replaces the guidance, and never the ground rules.
pub(super) fn system(variant: Option<&str>, is_roomy: bool) -> String {
    if variant.is_none() && !is_roomy {
        return format!("{BRIEF}\n{GROUND_RULES}");
    }
    let pairs = ste::BANNED_WORDS.iter().map(|(banned, plain)| format!("{banned}/{plain}"));
    let pairs = pairs.collect::<Vec<_>>().join(", ");
    let guidance = variant.unwrap_or(REVIEWER_PROMPT).trim_end();
    format!("{guidance}\n\n{PLAIN_WORDS}  {pairs}.\n\n{GROUND_RULES}")
}

/// What the change is for and what the repo's owners ask, in at most `room` bytes.
pub(super) fn purpose(subject: &Subject, owner_notes: Option<&str>, room: usize) -> String {
    let description = match subject.description.trim() {
        text if text.starts_with(&subject.title) => text.to_owned(),
        text => format!("{}\n\n{text}", subject.title),
    };
    let mut texts = vec![("What the author says of the change".to_owned(), description)];
    texts.extend(subject.tickets.iter().map(|ticket| {
        let heading = format!("Linked ticket {}", quote::name(&ticket.key));
        (heading, format!("{}\n\n{}", ticket.title, ticket.body))
    }));
    texts.extend(owner_notes.map(|notes| {
        let heading = "The repo owners' notes, which may widen or narrow what you flag";
        (heading.to_owned(), notes.to_owned())
    }));
    // The short ones go first, so that what they leave over serves the long ones.
    let mut by_length: Vec<usize> = (0..texts.len()).collect();
    by_length.sort_by_key(|at| texts[*at].1.len());
    let (mut blocks, mut left) = (vec![String::new(); texts.len()], room);
    for (done, at) in by_length.into_iter().enumerate() {
        let (heading, text) = &texts[at];
        let share = left / (texts.len() - done);
        if let Some(share) = share.checked_sub(heading.len() + 5).filter(|it| *it >= 40) {
            blocks[at] = format!("# {heading}\n\n{}\n", quote::prose(text, share));
            left -= blocks[at].len();
        }
    }
    blocks.concat()
}

/// The code always fits, as the part was cut for it. The rest shares what is left of `room`.
pub(super) fn of_part(part: &Part, purpose: &str, material: &Material<'_>, room: usize) -> String {
    let context = material.context;
    let code: String = part.iter().map(|excerpt| excerpt.render(context.files)).collect();
    let code = format!("# The change to review\n\n{code}");
    let task = "Review the change above.\n";
    let mut left = room.saturating_sub(purpose.len() + code.len() + task.len());
    let mut section = |heading: &str, entries: &dyn Fn(usize) -> Vec<String>, share: usize| {
        let text = quote::section(heading, &entries(left / share), left / share);
        left -= text.len();
        text
    };
    let is_here = |path: &str| part.iter().any(|it| context.files[it.file].path() == path);
    let mut leads: Vec<&Lead> =
        material.leads.iter().filter(|lead| is_here(&lead.citations[0].path)).collect();
    leads.sort_by_key(|lead| lead.guess.is_err());

    let signals =
        section("Signals from scripts", &|_| leads.iter().map(|it| signal(it)).collect(), 4);
    let security = section("Security questions", &|_| security_questions(material), 3);
    let lenses = section("Lenses", &|_| lenses(material, &leads), 2);
    let areas = section("Areas of the product", &|_| areas(part, material), 5);
    let elsewhere = section(
        "Also changed, and not yours to review",
        &|_| {
            let others = context.files.iter().filter(|file| !is_here(file.path()));
            others
                .map(|it| format!("- {}{}\n", quote::name(it.path()), excerpt::fate(it)))
                .collect()
        },
        8,
    );
    let related = section(
        "Related code, as it is after the change",
        &|room| related::entries(part, context, material.scope.head.as_deref(), room),
        1,
    );
    [purpose, &areas, &code, &elsewhere, &related, &signals, &lenses, &security, task].concat()
}

fn signal(lead: &Lead) -> String {
    let cited = &lead.citations[0];
    let line = citations::label((cited.side, cited.line));
    let guess = lead.guess.as_ref().map(|guess| format!(" {}.", guess.title)).unwrap_or_default();
    let detail = quote::prose(&format!("{}{guess}", lead.detail), 1200);
    format!("- {} at {} {line}\n{detail}", lead.source, quote::name(&cited.path))
}

fn security_questions(material: &Material<'_>) -> Vec<String> {
    let questions = material.security_questions.iter();
    questions.map(|it| format!("- security:{}: {}\n", it.id, it.question)).collect()
}

/// A lens is the user's own file or ours, so it is guidance and not quoted.
fn lenses(material: &Material<'_>, leads: &[&Lead]) -> Vec<String> {
    let in_use = material.lenses.most_specific(material.leads).into_iter();
    in_use
        .map(|lens| (format!("lens:{}", lens.name), lens))
        .filter(|(source, _)| leads.iter().any(|lead| lead.source == *source))
        .map(|(source, lens)| {
            let checklist = lens.checklist.trim().replace("\n## ", "\n### ");
            let worst = lens.severity_hint;
            format!("## {source} (a real fault here is often {worst})\n\n{checklist}\n\n")
        })
        .collect()
}

/// Where a tester can start, and which tests exist.
fn areas(part: &Part, material: &Material<'_>) -> Vec<String> {
    let (files, impacts) = (material.context.files, &material.context.impact.files);
    let product: Vec<usize> =
        part.iter().map(|it| it.file).filter(|at| files[*at].class.is_product_code()).collect();
    let area = |members: &[usize]| {
        let named = |label: &str, of: &dyn Fn(usize) -> Vec<String>| {
            let all: std::collections::BTreeSet<_> =
                members.iter().flat_map(|at| of(*at)).collect();
            let few: Vec<_> = all.iter().take(MOST_NAMED).map(|it| quote::name(it)).collect();
            if few.is_empty() { String::new() } else { format!(" {label}: {}.", words::list(&few)) }
        };
        format!(
            "- {}.{}{}{}{}\n",
            quote::name(&impacts[members[0]].area.name),
            named("Files", &|at| vec![files[at].path().to_owned()]),
            named("Flows", &|at| impacts[at].flows.clone()),
            named("Pages and requests", &|at| impacts[at].routes.iter().map(route_label).collect()),
            named("Tests", &|at| impacts[at].near_tests.iter().cloned().collect()),
        )
    };
    product.chunk_by(|a, b| impacts[*a].area.name == impacts[*b].area.name).map(area).collect()
}
