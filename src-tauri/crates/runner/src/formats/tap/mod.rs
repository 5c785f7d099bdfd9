//! The Test Anything Protocol, versions 12 to 14.

mod point;

use std::{collections::HashMap, sync::LazyLock};

use localdost_domain::words::{count, shorten};
use regex::Regex;

use self::point::Point;
use crate::{Case, Results, Status};

const DEEPEST: usize = 50;
const LONGEST_NAME: usize = 300;

/// `None` when the text is no TAP. Lines that are none, such as a script's banner, are skipped.
pub fn parse(text: &str) -> Option<Results> {
    static PLAN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^1\.\.([0-9]+)\s*(#.*)?$").expect("a valid pattern"));
    let text = super::printable(text.trim_start_matches('\u{feff}'));
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let mut stream = Stream { has_headings: has_headings(&lines), ..Stream::default() };
    let mut rest = &lines[..];
    while let [line, after @ ..] = rest {
        rest = after;
        let (indent, line) = (indent_of(line), line.trim_start());
        if let Some(mut point) = Point::parse(line) {
            rest = point.read_diagnostics(indent, rest, stream.has_headings);
            stream.point(indent, &point);
        } else if let Some(plan) = PLAN.captures(line) {
            stream.is_tap |= indent == 0;
            let level = stream.level(indent);
            let planned = plan[1].parse().unwrap_or(usize::MAX);
            level.planned = Some(level.planned.unwrap_or(0).saturating_add(planned));
        } else if line.get(..9).is_some_and(|it| it.eq_ignore_ascii_case("bail out!")) {
            let reason = shorten(line[9..].trim().trim_end_matches('.'), LONGEST_NAME);
            let colon = if reason.is_empty() { "" } else { ": " };
            stream.is_tap = true;
            stream.cut_short = Some(format!("The tests bailed out{colon}{reason}."));
            break;
        } else if indent == 0 && line.starts_with("TAP version ") {
            stream.end_document();
            (stream.is_tap, stream.levels) = (true, vec![Level::default()]);
        } else if let Some(name) = line.strip_prefix("# Subtest: ") {
            stream.level(indent).announced = shorten(name, LONGEST_NAME);
        } else if let Some(heading) = line.strip_prefix("# ").filter(|_| stream.has_headings) {
            stream.heading = Some(shorten(heading, LONGEST_NAME));
        }
    }
    stream.end_document();
    number_namesakes(&mut stream.cases);
    let Stream { is_tap, cases, cut_short, .. } = stream;
    is_tap.then(|| Results { cases, cut_short, ..Results::default() })
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// tape names each test in a comment, and gives a point for each of its assertions.
fn has_headings(lines: &[&str]) -> bool {
    lines.windows(2).any(|it| it[0].starts_with("TAP version") && it[1].starts_with("# "))
        && !lines.iter().any(|it| it.trim_start().starts_with("# Subtest"))
}

fn number_namesakes(cases: &mut [Case]) {
    let mut seen = HashMap::new();
    for case in cases {
        let times = seen.entry(case.id.clone()).and_modify(|it| *it += 1).or_insert(1);
        if *times > 1 {
            case.id.title = format!("{} ({times})", case.id.title);
        }
    }
}

#[derive(Default)]
struct Stream {
    is_tap: bool,
    has_headings: bool,
    heading: Option<String>,
    /// The document, then the subtests that are open in it.
    levels: Vec<Level>,
    cases: Vec<Case>,
    cut_short: Option<String>,
}

#[derive(Default)]
struct Level {
    indent: usize,
    planned: Option<usize>,
    points: usize,
    /// Where its own cases start.
    first_case: usize,
    /// The name of the subtest that comes next.
    announced: String,
}

impl Stream {
    fn level(&mut self, indent: usize) -> &mut Level {
        if self.levels.is_empty() {
            self.levels.push(Level::default());
        }
        let is_deeper = self.levels.last().is_some_and(|it| it.indent < indent);
        if is_deeper && self.levels.len() < DEEPEST {
            self.levels.push(Level { indent, first_case: self.cases.len(), ..Level::default() });
        }
        let place = self.levels.iter().rposition(|it| it.indent <= indent).unwrap_or(0);
        &mut self.levels[place]
    }

    fn point(&mut self, indent: usize, point: &Point<'_>) {
        self.is_tap |= indent == 0 && point.number == Some(1);
        // A point closes the subtest before it. Deeper ones have lost their own point.
        let mut first_child = self.cases.len();
        while let Some(level) = self.levels.pop_if(|it| it.indent > indent) {
            let name = match self.levels.last() {
                Some(parent) if parent.indent > indent => parent.announced.clone(),
                _ => shorten(&point.title, LONGEST_NAME),
            };
            first_child = level.first_case;
            self.close(&level, &name);
        }
        let level = self.level(indent);
        level.points += 1;
        level.first_case = level.first_case.min(first_child);
        let mut case = point.to_case(level.points);
        case.id.suites.extend(self.heading.clone());
        let children = &mut self.cases[first_child..];
        if case.status == Status::Skipped {
            for child in children.iter_mut().filter(|it| it.status == Status::Failed) {
                (child.status, child.failure) = (Status::Skipped, None);
            }
        }
        let is_told = children.iter().any(|it| it.status == Status::Failed);
        let is_group = !children.is_empty() || point.is_suite();
        if !is_group || (case.status == Status::Failed && !is_told) {
            self.cases.push(case);
        }
    }

    fn close(&mut self, level: &Level, name: &str) {
        if !name.is_empty() {
            let own = self.cases[level.first_case..].iter_mut();
            own.for_each(|case| case.id.suites.insert(0, name.to_owned()));
        }
        if let Some(planned) = level.planned.filter(|it| *it != level.points) {
            let owner = if name.is_empty() { String::new() } else { format!(" of \"{name}\"") };
            let (planned, points) = (count(planned, "test"), count(level.points, "result"));
            let reason = format!("The plan{owner} has {planned}, but the output has {points}.");
            self.cut_short.get_or_insert(reason);
        }
    }

    fn end_document(&mut self) {
        while let Some(level) = self.levels.pop() {
            let name = self.levels.last().map(|it| it.announced.clone()).unwrap_or_default();
            self.close(&level, &name);
            if self.levels.is_empty() && level.planned.is_none() && self.is_tap {
                let reason = "The output has no plan, so the tests may have stopped early.";
                self.cut_short.get_or_insert(reason.to_owned());
            }
        }
    }
}
