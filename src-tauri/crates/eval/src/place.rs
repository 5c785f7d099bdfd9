//! Lines of a change, as fixtures and cases name them.

use std::{fmt, str::FromStr};

use localdost_domain::{Citation, Hunk, Side};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Place {
    pub path: String,
    #[serde(default = "new_side")]
    pub side: Side,
    /// The first and the last.
    pub lines: [u32; 2],
}

fn new_side() -> Side {
    Side::New
}

impl Place {
    pub fn of(Citation { path, line, side }: &Citation) -> Self {
        Self { path: path.clone(), side: *side, lines: [*line; 2] }
    }

    /// One for each side on which the hunk changes lines.
    pub fn changed_in(path: &str, hunk: &Hunk) -> Vec<Self> {
        let span = |side| {
            let changed = hunk.lines.iter().filter_map(|line| line.changed());
            let mut numbers = changed.filter(|(on, _)| *on == side).map(|(_, number)| number);
            let first = numbers.next()?;
            let lines = [first, numbers.next_back().unwrap_or(first)];
            Some(Self { path: path.to_owned(), side, lines })
        };
        [Side::New, Side::Old].into_iter().filter_map(span).collect()
    }

    /// Whether the cited line is at most `slack` lines away.
    pub(crate) fn is_near(&self, cited: &Citation, slack: u32) -> bool {
        let [first, last] = self.lines;
        (&cited.path, cited.side) == (&self.path, self.side)
            && (first.saturating_sub(slack)..=last.saturating_add(slack)).contains(&cited.line)
    }

    pub(crate) fn check_order(&self) -> Result<(), String> {
        match self.lines {
            [first, last] if first == 0 || first > last => {
                Err(format!("[{first}, {last}] is no first and last line, counted from 1"))
            }
            _ => Ok(()),
        }
    }
}

/// Added lines, as `src/cart.js:12` or `src/cart.js:12-14`.
impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (path, lines) = text.rsplit_once(':')?;
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            let lines = [first.parse().ok()?, last.parse().ok()?];
            Some(Self { path: path.to_owned(), side: Side::New, lines })
        };
        let place = parse().ok_or("give a path and its lines, such as src/cart.js:12-14")?;
        place.check_order().map(|()| place)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.side == Side::Old { "removed " } else { "" };
        match self.lines {
            [first, last] if first == last => write!(f, "{}, {side}line {first}", self.path),
            [first, last] => write!(f, "{}, {side}lines {first} to {last}", self.path),
        }
    }
}
