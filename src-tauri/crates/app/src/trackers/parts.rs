//! Splits Markdown that is too long for one issue or comment, so that none of it is lost.

/// In bytes. One piece fits in a comment of any tracker.
const LONGEST_PIECE: usize = 2_000;

/// A line, or a stretch of a long one.
struct Piece<'a> {
    text: &'a str,
    /// The backticks of the code block that is still open after it.
    open_fence: Option<&'a str>,
}

/// Each part is as long as `fits` allows, and closes the code block that it opens.
pub(super) fn split(markdown: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let pieces = pieces(markdown);
    let mut parts = Vec::new();
    let mut rest = pieces.as_slice();
    let mut open_fence = None;
    while !rest.is_empty() {
        let length = longest(rest.len(), |length| fits(&join(open_fence, &rest[..length])));
        let (taken, later) = rest.split_at(length);
        parts.push(join(open_fence, taken));
        open_fence = taken.last().and_then(|piece| piece.open_fence);
        rest = later;
    }
    parts
}

/// The largest length up to `most` that fits, or else 1.
fn longest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut length, mut step) = (1, 1);
    while step > 0 {
        if length + step <= most && fits(length + step) {
            length += step;
            step *= 2;
        } else {
            step /= 2;
        }
    }
    length
}

fn join(open_fence: Option<&str>, pieces: &[Piece<'_>]) -> String {
    let mut part = open_fence.map(|fence| format!("{fence}\n")).unwrap_or_default();
    part.extend(pieces.iter().map(|piece| piece.text));
    let part = part.trim_end();
    match pieces.last().and_then(|piece| piece.open_fence) {
        Some(fence) => format!("{part}\n{fence}"),
        None => part.to_owned(),
    }
}

fn pieces(markdown: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut open_fence = None;
    for line in markdown.split_inclusive('\n') {
        open_fence = fence_after(line, open_fence);
        let mut rest = line;
        while !rest.is_empty() {
            let (text, later) = rest.split_at(end_of_piece(rest));
            pieces.push(Piece { text, open_fence });
            rest = later;
        }
    }
    pieces
}

fn fence_after<'a>(line: &'a str, open_fence: Option<&'a str>) -> Option<&'a str> {
    let language = line.trim_start_matches('`');
    let backticks = &line[..line.len() - language.len()];
    match open_fence {
        Some(fence) if backticks.len() >= fence.len() && language.trim().is_empty() => None,
        None if backticks.len() >= 3 && !language.contains('`') => Some(backticks),
        unchanged => unchanged,
    }
}

/// After a space where there is one, and never between a backslash and what it escapes.
fn end_of_piece(line: &str) -> usize {
    if line.len() <= LONGEST_PIECE {
        return line.len();
    }
    let start = &line[..line.floor_char_boundary(LONGEST_PIECE)];
    if let Some(space) = start.rfind(' ') {
        return space + 1;
    }
    let backslashes = start.len() - start.trim_end_matches('\\').len();
    start.len() - backslashes % 2
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::*;

    #[test]
    fn a_code_block_is_closed_and_opened_again() {
        let parts = split("Log:\n````text\none\n```\ntwo\n````\nEnd", |part| part.len() <= 23);
        assert_eq!(parts, ["Log:\n````text\none\n````", "````\n```\ntwo\n````\nEnd"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(30))]

        #[test]
        fn each_part_fits_and_together_they_are_the_text(
            runs in vec((select(&["word ", "😀", "\\<", "line\n", "\n\n"][..]), 1..1500_usize), 1..8),
        ) {
            let text: String = runs.iter().map(|(run, times)| run.repeat(*times)).collect();
            let parts = split(&text, |part| part.len() <= 3_000);
            prop_assert!(parts.iter().all(|part| part.len() <= 3_000 && !part.ends_with('\\')));
            let unspaced = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(unspaced(&parts.concat()), unspaced(&text));
        }
    }
}
