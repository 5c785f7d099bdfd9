//! Untrusted text in a prompt. Every quoted line has a margin, and nothing in it can start a new
//! line, so it can never pass for one of our headings or rules.

use std::{borrow::Cow, fmt::Write};

use localdost_domain::words::shorten;

const LONGEST_UNCHANGED_LINE: usize = 300;
const CUT: &str = "(cut here)\n";

/// Line breaks of any sort and characters that cannot be seen are spelt out.
pub fn visible(text: &str) -> Cow<'_, str> {
    let hides = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    if !text.contains(hides) {
        return text.into();
    }
    let spelt = |c: char| if hides(c) { c.escape_unicode().to_string() } else { c.to_string() };
    text.chars().map(spelt).collect::<String>().into()
}

/// A path or a name.
pub fn name(text: &str) -> String {
    format!("\"{}\"", visible(&shorten(text, 400)).replace('"', "\\\""))
}

/// Prose, within `room` bytes.
pub fn prose(text: &str, room: usize) -> String {
    let quoted: String = text.trim().lines().map(|line| format!("> {}\n", visible(line))).collect();
    within(quoted, room)
}

/// Says so when it has to cut.
pub fn within(mut text: String, room: usize) -> String {
    if text.len() > room {
        text.truncate(text.floor_char_boundary(room.saturating_sub(CUT.len() + 1)));
        text += if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        text += CUT;
    }
    text
}

pub fn unchanged_line(number: u32, text: &str) -> String {
    format!("{number}| {}\n", visible(&shorten(text, LONGEST_UNCHANGED_LINE)))
}

/// Lines `first` to `last` of a file's text.
pub fn lines(text: &str, first: u32, last: u32) -> String {
    let numbered = (1..=last).zip(text.lines()).skip(first.saturating_sub(1) as usize);
    numbered.map(|(number, line)| unchanged_line(number, line)).collect()
}

/// As many whole entries as fit under a heading, and how many did not. Empty when none fits.
pub fn section(heading: &str, entries: &[String], room: usize) -> String {
    const ROOM_FOR_COUNT: usize = 40;
    let mut text = format!("# {heading}\n\n");
    let mut left_out = 0;
    for entry in entries {
        if text.len() + entry.len() + ROOM_FOR_COUNT <= room {
            text += entry;
        } else {
            left_out += 1;
        }
    }
    if left_out == entries.len() {
        return String::new();
    }
    if left_out > 0 {
        _ = writeln!(text, "({left_out} more did not fit.)");
    }
    text.trim_end().to_owned() + "\n\n"
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_quoted_text_starts_a_line(
            text in "[a# \"é\n\r\u{b}\u{85}\u{2028}]{0,80}",
            room in 20..200_usize,
        ) {
            let breaks = ['\n', '\r', '\u{b}', '\u{85}', '\u{2028}'];
            let quoted = prose(&text, room);
            prop_assert!(quoted.len() <= room);
            for line in quoted.split_terminator(breaks) {
                prop_assert!(line.starts_with('>') || line == CUT.trim_end(), "{line:?}");
            }
            prop_assert!(!name(&text).contains(breaks));
        }
    }
}
