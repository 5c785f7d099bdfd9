//! Each active lane explores each mission, in waves. No lane may be left with a gap.

use std::collections::BTreeMap;

use localdost_domain::{DiveProfile, DiveProfile::*, Snapshot, words::count};
use localdost_model::FaultKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    rows::{self, HEADER, Row},
    scope_map::ScopeMap,
};
use crate::{
    asking,
    facts::File,
    fan_out::fan_out,
    findings::MOCK,
    lanes::LaneView,
    pages::{self, Page, Piece, Reader},
    session::{Halt, Session},
};

const COMMON: &str = include_str!("../../prompts/deep-dive/explorer.md");

pub(super) struct Lane {
    pub name: &'static str,
    label: &'static str,
    prompt: &'static str,
    /// Besides the full one.
    profiles: &'static [DiveProfile],
}

macro_rules! lane {
    ($name:literal, $label:literal, $profiles:expr) => {
        Lane {
            name: $name,
            label: $label,
            prompt: include_str!(concat!("../../prompts/deep-dive/", $name, ".md")),
            profiles: $profiles,
        }
    };
}

const LANES: [Lane; 8] = [
    lane!("SCOPE_MAP", "Scope map", &[Standard, Security, Ux, Architecture]),
    lane!("WIRING_DATAFLOW", "Wiring and data flow", &[Standard, Security, Architecture]),
    lane!("RUNTIME_BEHAVIOR", "Runtime behavior", &[Standard, Architecture]),
    lane!("UX_FLOW", "UX flow", &[Ux]),
    lane!("SECURITY_TRUST", "Security and trust", &[Security]),
    lane!("TEST_COVERAGE", "Test coverage", &[Standard]),
    lane!("PERFORMANCE_RELIABILITY", "Performance and reliability", &[Architecture]),
    lane!("DOCS_CONFIG_DEPLOYMENT", "Docs and deployment", &[]),
];

/// What people call each lane, by the name that its findings carry.
pub fn lane_labels() -> BTreeMap<String, String> {
    LANES.iter().map(|lane| (lane.name.to_owned(), lane.label.to_owned())).collect()
}

pub(super) fn lanes_of(profile: DiveProfile) -> Vec<&'static Lane> {
    LANES.iter().filter(|it| profile == Full || it.profiles.contains(&profile)).collect()
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Answer {
    /// The header, and then one row for each candidate.
    #[schemars(length(max = 31))]
    rows: Vec<String>,
}

/// How a try differs from the first.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Usual,
    HalfAtATime,
    FileByFile,
}

struct Task<'a> {
    lane: &'static Lane,
    mission: usize,
    files: &'a [&'a File],
    view: LaneView<'a>,
}

/// `maxExplorers` is a cap: a small scope gets small waves.
fn wave_size(session: &Session<'_>, missions: usize) -> usize {
    let options = &session.order.deep_dive;
    let cap = options.max_explorers.unwrap_or(if options.profile == Full { 8 } else { 6 }) as usize;
    cap.min(match missions {
        1 => 2,
        2..=5 => missions.max(3),
        _ => cap,
    })
}

pub(super) fn explore<'a>(
    session: &'a Session<'a>,
    map: &'a ScopeMap<'a>,
    lanes: &[&'static Lane],
    head: &dyn Snapshot,
) -> Result<Vec<Row>, Halt> {
    let (size, context) = (wave_size(session, map.missions.len()), map.context(session));
    let pairs = map
        .missions
        .iter()
        .zip(1..)
        .flat_map(|(files, mission)| lanes.iter().map(move |it| (*it, mission, files)));
    let task =
        |(at, (lane, mission, files)): (usize, (&'static Lane, usize, &'a Vec<&'a File>))| {
            let view = session
                .lane(&format!("Wave {}", at / size + 1), &format!("{} {mission}", lane.label));
            Task { lane, mission, files, view }
        };
    let (tasks, mut rows) = (Vec::from_iter(pairs.enumerate().map(task)), Vec::new());
    let tries = |task: &Task<'_>, ways: &[Way]| {
        let rows = task.view.run(1, || {
            session
                .journal
                .once(&["mission", task.lane.name, &task.mission.to_string()], || {
                    let mut ended = attempt(session, task, ways[0], &context, head);
                    for way in &ways[1..] {
                        if is_worth_a_retry(&ended) {
                            ended = attempt(session, task, *way, &context, head);
                        }
                    }
                    ended
                })
                .inspect(|rows| task.view.step(rows.iter().filter(|it| !it.is_unseen).count()))
        })?;
        task.view.has_read(task.files.iter().map(|file| file.path.as_str()));
        Ok(rows)
    };
    for wave in tasks.chunks(size) {
        let ended = fan_out(wave, size, |task| {
            tries(task, &[Way::Usual, Way::HalfAtATime, Way::FileByFile])
        });
        for (task, ended) in wave.iter().zip(ended) {
            // The last resort: the same request, with no other in flight.
            let ended = if is_worth_a_retry(&ended) { tries(task, &[Way::Usual]) } else { ended };
            if let Err(Halt::Model(fault)) = &ended
                && is_worth_a_retry(&ended)
            {
                return Err(Halt::Blocked(format!(
                    "The lane \"{}\" failed 4 times on mission {}, and a deep dive reports nothing with a gap in it. {fault} Resume it to try again.",
                    task.lane.label, task.mission
                )));
            }
            rows.extend(ended?);
        }
    }
    let unseen = rows.extract_if(.., |it| it.is_unseen).count();
    if unseen > 0 {
        let dropped = count(unseen, "candidate");
        session.note(format!("Dropped for citing code that no explorer was shown: {dropped}."));
    }
    Ok(rows)
}

fn is_worth_a_retry(ended: &Result<Vec<Row>, Halt>) -> bool {
    matches!(ended, Err(Halt::Model(fault)) if fault.kind != FaultKind::TokenLimit)
}

fn attempt(
    session: &Session<'_>,
    task: &Task<'_>,
    way: Way,
    context: &str,
    head: &dyn Snapshot,
) -> Result<Vec<Row>, Halt> {
    let name = task.lane.name;
    let hint = match way {
        Way::Usual => "",
        Way::HalfAtATime => "An earlier try gave no table. Begin with the header row.",
        Way::FileByFile => {
            "Two tries gave no table. Copy the header row exactly, and keep each cell short."
        }
    };
    let reader = Reader {
        session,
        model: session.model()?,
        role: "explorer",
        name: task.lane.label,
        system: &asking::system(&[task.lane.prompt, &COMMON.replace("HEADER_ROW", HEADER), hint]),
        context,
        check: &|answer: &Answer, page| match rows::parse(&answer.rows, name) {
            Ok(rows) => {
                rows.iter().filter_map(|it| page.objection(&it.place.path, it.place.line)).collect()
            }
            Err(problem) => vec![problem],
        },
        mock: &|page| mock(name, page),
    };
    let (room, mut found) = (reader.room()?, Vec::new());
    let (files_at_once, room) = match way {
        Way::Usual => (task.files.len(), room),
        Way::HalfAtATime => (
            task.files.len(),
            room.min(pages::bytes_of(task.files.iter().copied())).div_ceil(2).max(400),
        ),
        Way::FileByFile => (1, room),
    };
    for files in task.files.chunks(files_at_once) {
        reader.read_strictly(
            files.iter().map(|it| Piece::of_file(head, &it.path)),
            room,
            is_usable,
            &mut |page, answer| {
                let rows = rows::parse(&answer.value.rows, name).unwrap_or_default();
                found.extend(rows.into_iter().map(|it| Row { is_unseen: !shows(page, &it), ..it }));
                Ok(())
            },
        )?;
    }
    Ok(found)
}

fn shows(page: &Page, row: &Row) -> bool {
    page.objection(&row.place.path, row.place.line).is_none()
}

/// An answer whose rows would all be dropped must not read as a clean lane.
fn is_usable(answer: &Answer, page: &Page) -> bool {
    rows::parse(&answer.rows, "")
        .is_ok_and(|rows| rows.is_empty() || rows.iter().any(|it| shows(page, it)))
}

fn mock(lane: &str, page: &Page) -> serde_json::Value {
    let (path, line) = page.first_line();
    let path = path.replace('|', "\\|");
    let row = format!(
        "[CANDIDATE] | C-001 | {lane} | MEDIUM | mock | {path}:{line} | {MOCK} An explorer was shown this file | {MOCK} Nothing was judged. | {MOCK} None. | LOW"
    );
    json!({ "rows": [HEADER, row] })
}
