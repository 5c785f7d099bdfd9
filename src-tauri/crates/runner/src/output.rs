//! Turns a command's bytes into lines, in bounded memory.

use std::{collections::VecDeque, sync::LazyLock};

use regex::Regex;

/// An event holds a whole stack trace, so a line may be long.
const LONGEST_LINE: usize = 1 << 20;
const KEPT_AT_EACH_END: usize = 512 << 10;

#[derive(Default)]
pub(crate) struct LineSplitter {
    pending: Vec<u8>,
}

impl LineSplitter {
    pub fn push(&mut self, bytes: &[u8], on_line: &mut dyn FnMut(&[u8])) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let room = LONGEST_LINE - self.pending.len();
            self.pending.extend(&piece[..piece.len().min(room)]);
            if piece.ends_with(b"\n") {
                self.flush(on_line);
            }
        }
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    fn flush(&mut self, on_line: &mut dyn FnMut(&[u8])) {
        if !self.pending.is_empty() {
            let line = self.pending.strip_suffix(b"\n").unwrap_or(&self.pending);
            on_line(line.strip_suffix(b"\r").unwrap_or(line));
            self.pending.clear();
        }
    }
}

/// Without colours and other terminal codes.
pub(crate) fn plain(text: &str) -> String {
    if !text.contains('\x1b') {
        return text.to_owned();
    }
    // The library drops tabs with the other control characters.
    text.split('\t').map(strip_ansi_escapes::strip_str).collect::<Vec<_>>().join("\t")
}

/// The start and the end of an output.
#[derive(Default)]
pub(crate) struct Ends {
    start: String,
    end: VecDeque<String>,
    end_bytes: usize,
    left_out: usize,
}

impl Ends {
    pub fn push(&mut self, line: &str) {
        if self.start.len() < KEPT_AT_EACH_END {
            self.start.extend([line, "\n"]);
            return;
        }
        self.end_bytes += line.len() + 1;
        self.end.push_back(format!("{line}\n"));
        while self.end_bytes > KEPT_AT_EACH_END && self.end.len() > 1 {
            self.end_bytes -= self.end.pop_front().map_or(0, |line| line.len());
            self.left_out += 1;
        }
    }

    pub fn into_text(mut self) -> String {
        if self.left_out > 0 {
            self.start.push_str(&format!("… {} lines left out …\n", self.left_out));
        }
        self.start.extend(self.end);
        self.start
    }
}

/// The first line that reads as an error, or else the last one.
pub(crate) fn telling_line(output: &str) -> Option<&str> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        let names_a_cause =
            r"^\W*(\w*(Error|Exception)\b[^:]{0,40}|(?i:error|fatal)(\[\w+\])?):\s+\S";
        Regex::new(&format!(
            r"{names_a_cause}|: not found$|\w+Error: \S|error TS\d+: |^npm error [A-Za-z]+ .+ .+ .+"
        ))
        .expect("a valid pattern")
    });
    let mut lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.clone().find(|line| ERROR.is_match(line)).or_else(|| lines.next_back())
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn lines_are_the_same_however_the_bytes_arrive(text in "[aé\\r\\n\\x1b\\[m]{0,80}", size in 1..20_usize) {
        let lines = |size| {
            let (mut splitter, mut lines) = (LineSplitter::default(), Vec::new());
            text.as_bytes().chunks(size).for_each(|it| splitter.push(it, &mut |line| lines.push(line.to_vec())));
            lines
        };
        assert_eq!(lines(size), lines(1000));
        assert!(plain(&text).len() <= text.len());
    }
}
