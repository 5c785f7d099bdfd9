//! Code for a reviewer to read, in pages that each fit one request.

use std::{collections::VecDeque, iter};

use localdost_domain::{
    Estimate, Hunk, Side, Snapshot,
    words::{count, shorten},
};
use localdost_model::{Fault, FaultKind, Model, Question, quote};
use serde_json::Value;

use crate::{
    asking::{Paid, Reply},
    facts::File,
    session::{Halt, Session},
};

const MOST_HALVINGS: u32 = 3;
const HEADING_BYTES: usize = 40;
const MARGIN_BYTES: usize = 6;
/// For instructions and the answer.
const TOKENS_AROUND_A_PAGE: usize = 3_000;
const TOKENS_IN_A_KILOBYTE: usize = 340;
const USUAL_PAGE_BYTES: usize = 128 << 10;

/// Quoted lines of one file, each with its number on the side that is audited.
#[derive(Clone)]
pub(crate) struct Piece {
    pub path: String,
    lines: VecDeque<(Option<u32>, String)>,
}

impl Piece {
    pub fn of_file(files: &dyn Snapshot, path: &str) -> Self {
        let text = files.read(path).ok().flatten().unwrap_or_default();
        let quoted =
            (1..).zip(text.lines()).map(|(at, it)| (Some(at), quote::unchanged_line(at, it)));
        Self { path: path.to_owned(), lines: quoted.collect() }
    }

    pub fn of_diff(path: &str, hunks: &[Hunk]) -> Self {
        let quoted = hunks.iter().flat_map(|hunk| &hunk.lines).map(|line| {
            let (sign, number) = match line.changed() {
                Some((Side::New, number)) => ("+", number),
                Some((Side::Old, number)) => ("-", number),
                None => ("", line.new.unwrap_or_default()),
            };
            (line.new, format!("{sign}{number}| {}\n", quote::visible(&shorten(&line.text, 600))))
        });
        Self { path: path.to_owned(), lines: quoted.collect() }
    }

    pub fn bytes(&self) -> usize {
        self.heading_bytes() + self.lines.iter().map(|(_, text)| text.len()).sum::<usize>()
    }

    fn heading_bytes(&self) -> usize {
        self.path.len() + HEADING_BYTES
    }

    /// At least one line, so that packing always moves on.
    fn take(&mut self, room: usize) -> Self {
        let mut used = self.heading_bytes();
        let fits = |(_, text): &&(_, String)| {
            used += text.len();
            used <= room
        };
        let taken = self.lines.iter().take_while(fits).count().max(1);
        Self { path: self.path.clone(), lines: self.lines.drain(..taken).collect() }
    }
}

pub(crate) struct Page(Vec<Piece>);

impl Page {
    pub fn has(&self, path: &str) -> bool {
        self.0.iter().any(|piece| piece.path == path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|piece| piece.path.as_str())
    }

    pub fn has_line(&self, path: &str, line: u32) -> bool {
        let mut lines = self.0.iter().filter(|it| it.path == path).flat_map(|it| &it.lines);
        lines.any(|(number, _)| *number == Some(line))
    }

    /// Why a place cannot be cited.
    pub fn objection(&self, path: &str, line: u32) -> Option<String> {
        (!self.has_line(path, line))
            .then(|| format!("Line {line} of {} is not among the lines shown.", quote::name(path)))
    }

    /// Where the mock model points.
    pub fn first_line(&self) -> (&str, u32) {
        let piece = &self.0[0];
        (&piece.path, piece.lines.iter().find_map(|(number, _)| *number).unwrap_or(1))
    }

    fn text(&self) -> String {
        let piece = |it: &Piece| {
            let lines: String = it.lines.iter().map(|(_, text)| text.as_str()).collect();
            format!("## File {}\n\n{lines}\n", quote::name(&it.path))
        };
        self.0.iter().map(piece).collect()
    }
}

/// A file is split only when no page can hold it.
fn pack(pieces: impl Iterator<Item = Piece>, room: usize) -> impl Iterator<Item = Page> {
    let mut pieces = pieces.filter(|it| !it.lines.is_empty()).peekable();
    iter::from_fn(move || {
        let (mut page, mut left) = (Vec::new(), room);
        while let Some(piece) = pieces.next_if(|it| it.bytes() <= left) {
            left -= piece.bytes();
            page.push(piece);
        }
        if page.is_empty() {
            page.push(pieces.peek_mut()?.take(room));
            pieces.next_if(|it| it.lines.is_empty());
        }
        Some(Page(page))
    })
}

pub(crate) fn bytes_of<'a>(files: impl IntoIterator<Item = &'a File>) -> usize {
    let quoted = |it: &File| it.bytes + it.lines as usize * MARGIN_BYTES + HEADING_BYTES;
    files.into_iter().map(quoted).sum()
}

/// From the bytes that each reader has to read. Its basis has each figure that went into it.
pub(crate) fn estimate(shares: &[usize], readers: &str, extra: &str) -> Estimate {
    let bytes: usize = shares.iter().sum();
    let requests: usize = shares.iter().map(|share| share.div_ceil(USUAL_PAGE_BYTES)).sum();
    let kilobytes = bytes.div_ceil(1024);
    let basis = format!(
        "That is half to double the sum for {readers}: {kilobytes} KB to read at \
         {TOKENS_IN_A_KILOBYTE} tokens each, and {} at {TOKENS_AROUND_A_PAGE} tokens for instructions and answers. {extra}",
        count(requests, "request"),
    );
    let tokens = kilobytes * TOKENS_IN_A_KILOBYTE + requests * TOKENS_AROUND_A_PAGE;
    Estimate::around(tokens as u64, basis)
}

/// One reviewer's way through many pages.
pub(crate) struct Reader<'a, T> {
    pub session: &'a Session<'a>,
    pub model: &'a Model,
    pub role: &'a str,
    pub name: &'a str,
    pub system: &'a str,
    /// Stands before the code of each page.
    pub context: &'a str,
    pub check: &'a (dyn Fn(&T, &Page) -> Vec<String> + Sync),
    pub mock: &'a (dyn Fn(&Page) -> Value + Sync),
}

/// Hears each answer as it comes.
pub(crate) type OnAnswer<'a, T> = dyn FnMut(&Page, Paid<T>) -> Result<(), Halt> + 'a;
type Asker<'a, T> = dyn Fn(&Question<'_, T>, &Page) -> Result<Paid<T>, Halt> + 'a;

impl<T: Reply> Reader<'_, T> {
    fn context(&self) -> Result<(String, usize), Halt> {
        let room = self.session.room::<T>(self.model, self.system)?;
        let context = quote::within(self.context.to_owned(), room / 5) + "\n# The code\n\n";
        let left = room - context.len();
        Ok((context, left))
    }

    /// The bytes of code that a page holds.
    pub fn room(&self) -> Result<usize, Halt> {
        self.context().map(|(_, room)| room)
    }

    pub fn requests_for(&self, bytes: usize) -> usize {
        self.room().map_or(0, |room| bytes.div_ceil(room))
    }

    pub fn read(
        &self,
        pieces: impl Iterator<Item = Piece>,
        on_answer: &mut OnAnswer<'_, T>,
    ) -> Result<(), Halt> {
        let ask = |question: &Question<'_, T>, _: &Page| self.session.ask(self.model, question);
        let mut pages = pack(pieces, self.room()?).peekable();
        if pages.peek().is_none() {
            return Err(Fault::new(FaultKind::Other, "None of its files could be read.").into());
        }
        pages.try_for_each(|page| self.page(page, 0, &ask, on_answer))
    }

    /// As [`Session::ask_strictly`].
    pub fn read_strictly(
        &self,
        pieces: impl Iterator<Item = Piece>,
        room: usize,
        is_usable: fn(&T, &Page) -> bool,
        on_answer: &mut OnAnswer<'_, T>,
    ) -> Result<(), Halt> {
        let ask = |question: &Question<'_, T>, page: &Page| {
            self.session.ask_strictly(self.model, question, |it| is_usable(it, page))
        };
        pack(pieces, room).try_for_each(|page| self.page(page, 0, &ask, on_answer))
    }

    fn page(
        &self,
        page: Page,
        halvings: u32,
        ask: &Asker<'_, T>,
        on_answer: &mut OnAnswer<'_, T>,
    ) -> Result<(), Halt> {
        let prompt = self.context()?.0 + &page.text();
        let (journal, was_too_long) = (&self.session.journal, ["too long", self.system, &prompt]);
        if halvings == MOST_HALVINGS || !journal.has(&was_too_long) {
            let question = Question {
                role: self.role,
                label: &format!("{}: {}", self.name, page.first_line().0),
                system: self.system,
                prompt: &prompt,
                check: &|answer| (self.check)(answer, &page),
                mock: &|| (self.mock)(&page),
            };
            match ask(&question, &page) {
                Err(Halt::Model(fault))
                    if matches!(fault.kind, FaultKind::TooLong | FaultKind::CutOff)
                        && halvings < MOST_HALVINGS =>
                {
                    journal.once(&was_too_long, || Ok::<_, Halt>(()))?;
                }
                answer => return on_answer(&page, answer?),
            }
        }
        let half = page.0.iter().map(Piece::bytes).sum::<usize>().div_ceil(2);
        pack(page.0.into_iter(), half.max(400))
            .try_for_each(|page| self.page(page, halvings + 1, ask, on_answer))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_line_is_on_one_page_and_each_page_fits(
            files in prop::collection::vec(prop::collection::vec(1..60_usize, 0..30), 0..8),
            room in 120..900_usize,
        ) {
            let piece = |(at, lengths): (usize, &Vec<usize>)| Piece {
                path: at.to_string(),
                lines: (1..).zip(lengths).map(|(number, it)| (Some(number), "x".repeat(*it))).collect(),
            };
            let pages: Vec<_> = pack(files.iter().enumerate().map(piece), room).collect();
            prop_assert!(pages.iter().all(|page| page.text().len() <= room));
            for (at, lengths) in files.iter().enumerate() {
                for line in 1..=lengths.len() as u32 {
                    let holders = pages.iter().filter(|it| it.has_line(&at.to_string(), line));
                    prop_assert_eq!(holders.count(), 1);
                }
            }
        }
    }
}
