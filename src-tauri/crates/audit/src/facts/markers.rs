//! Mechanical signs in a file's text. They raise scrutiny, and are never findings.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::LazyLock,
};

use localdost_codemap::{FileFacts, Symbol};
use localdost_domain::words;
use regex::Regex;
use serde::{Deserialize, Serialize};

/// The most branches of bands 0, 1 and 2.
const BANDS: [usize; 3] = [19, 59, 149];
const DUPLICATE_GAP: u32 = 100;
const SHORTEST_DUPLICATE: u32 = 6;
const MOST_FUNCTIONS_COMPARED: usize = 300;

/// Signs of code that a model wrote and nobody tidied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Marker {
    NarratingComments,
    StaleTodo,
    DistantDuplicate,
    ConventionSwitch,
    NamingDrift,
}

impl Marker {
    pub fn label(self) -> &'static str {
        match self {
            Self::NarratingComments => "comments that narrate",
            Self::StaleTodo => "stale TODO",
            Self::DistantDuplicate => "near-duplicate functions far apart",
            Self::ConventionSwitch => "two naming conventions",
            Self::NamingDrift => "one name spelt two ways",
        }
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

pub(super) fn complexity(text: &str) -> u8 {
    static BRANCH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?-u:\b)(if|elif|for|while|case|catch|except|match)(?-u:\b)|&&|\|\|")
    });
    let branches = BRANCH.find_iter(text).count();
    BANDS.iter().filter(|most| branches > **most).count() as u8
}

pub(super) fn slop(text: &str) -> u32 {
    static SLOP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?m)console\.(log|debug)\(|^[ \t]*debugger;?$|dbg!\(|pdb\.set_trace|^[ \t]*breakpoint\(\)",
            r"|todo!\(|unimplemented!\(|[Nn]ot implemented|lorem ipsum",
            r"|@ts-(ignore|nocheck)|eslint-disable[ \t]*(\*/|$)|# *(noqa|type: *ignore)[ \t]*$|//nolint$",
            r"|catch *(\([^)\n]*\))? *\{[ \t]*\}|except[^\n:]*:[ \t\n]*pass$",
            r"|^[ \t]*(//|#)[ \t]*(const |let |var |return |if \(|import |await )[^\n]*[;{)]$",
        ))
    });
    SLOP.find_iter(text).count() as u32
}

pub(super) fn of(text: &str, code: &FileFacts) -> BTreeSet<Marker> {
    static TODO: LazyLock<Regex> = LazyLock::new(|| pattern(r"(TODO|FIXME)[:(]"));
    let lines: Vec<&str> = text.lines().collect();
    let functions: Vec<&Symbol> = code.symbols.iter().filter(|it| it.kind.is_callable()).collect();
    let functions = &functions[..functions.len().min(MOST_FUNCTIONS_COMPARED)];
    let body = |it: &&Symbol| {
        lines.get(it.start_line as usize..it.end_line as usize).unwrap_or_default().join("\n")
    };
    let bodies: Vec<String> = functions.iter().map(body).collect();
    let names =
        |is_styled: fn(&str) -> bool| functions.iter().filter(|it| is_styled(&it.name)).count();
    let found = [
        (Marker::NarratingComments, narrates(&bodies)),
        (Marker::StaleTodo, TODO.is_match(text)),
        (Marker::DistantDuplicate, has_distant_duplicate(functions, &bodies)),
        (Marker::ConventionSwitch, names(is_camel) >= 2 && names(is_snake) >= 2),
        (Marker::NamingDrift, bodies.iter().any(|body| drifts(body))),
    ];
    found.into_iter().filter_map(|(marker, holds)| holds.then_some(marker)).collect()
}

/// Inside functions, there is a comment for every third line of code.
fn narrates(bodies: &[String]) -> bool {
    let lines = bodies.iter().flat_map(|it| it.lines()).map(str::trim).filter(|it| !it.is_empty());
    let (comments, code): (Vec<_>, Vec<_>) =
        lines.partition(|it| it.starts_with("// ") || it.starts_with("# "));
    comments.len() >= 8 && comments.len() * 3 >= code.len()
}

fn has_distant_duplicate(functions: &[&Symbol], bodies: &[String]) -> bool {
    let long = functions
        .iter()
        .zip(bodies)
        .filter(|(it, _)| it.end_line - it.start_line >= SHORTEST_DUPLICATE);
    let sets: Vec<_> =
        long.map(|(it, body)| (it, body.lines().map(str::trim).collect::<HashSet<_>>())).collect();
    sets.iter().any(|(first, one)| {
        let mut later =
            sets.iter().filter(|(it, _)| it.start_line > first.end_line + DUPLICATE_GAP);
        later.any(|(_, other)| {
            one.intersection(other).count() * 10 >= one.len().max(other.len()) * 8
        })
    })
}

fn is_camel(name: &str) -> bool {
    name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase) && !name.contains('_')
}

fn is_snake(name: &str) -> bool {
    name.trim_matches('_').contains('_') && !name.contains(char::is_uppercase)
}

/// Both `userId` and `user_id` are declared or assigned.
fn drifts(body: &str) -> bool {
    static ASSIGNED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:const |let |var )?([a-z][a-zA-Z0-9_]*) :?= "));
    let mut spellings = HashMap::new();
    ASSIGNED.captures_iter(body).filter_map(|it| it.get(1)).any(|name| {
        let (name, key) = (name.as_str(), words::parts(name.as_str()).collect::<String>());
        let other = spellings.insert(key.to_lowercase(), name);
        other.is_some_and(|it| is_camel(it) && is_snake(name) || is_snake(it) && is_camel(name))
    })
}
