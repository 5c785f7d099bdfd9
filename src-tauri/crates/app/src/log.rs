//! A run's log: a file of bounded size that only grows, so that readers can go by offset.

use std::{
    collections::VecDeque,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    mem,
    path::Path,
};

use localdost_domain::words::count;
use localdost_secrets::Masked;

use crate::api::LogPart;

const HEAD_BYTES: usize = 4 << 20;
/// Once the log is full, its last lines are held back until the run ends.
const TAIL_LINES: usize = 500;
const LONGEST_LINE: usize = 2000;
const BYTES_AT_ONCE: u64 = 512 << 10;

#[derive(Default)]
pub(crate) struct LogBuffer {
    unwritten: String,
    accepted_bytes: usize,
    tail: VecDeque<String>,
    left_out: usize,
}

impl LogBuffer {
    pub fn push(&mut self, line: &Masked<String>) {
        let end = line.floor_char_boundary(LONGEST_LINE);
        let line = format!("{}{}\n", &line[..end], if end < line.len() { "…" } else { "" });
        if self.accepted_bytes < HEAD_BYTES {
            self.accepted_bytes += line.len();
            self.unwritten += &line;
            if self.accepted_bytes >= HEAD_BYTES {
                self.unwritten += "The log is full. Its last lines follow when the run ends.\n";
            }
        } else {
            self.tail.push_back(line);
            if self.tail.len() > TAIL_LINES {
                self.tail.pop_front();
                self.left_out += 1;
            }
        }
    }

    pub fn close(&mut self) {
        if self.left_out > 0 {
            self.unwritten += &format!("{} left out.\n", count(self.left_out, "line"));
        }
        self.unwritten.extend(self.tail.drain(..));
    }

    pub fn take(&mut self) -> String {
        mem::take(&mut self.unwritten)
    }
}

pub(crate) fn append(path: &Path, text: &str) -> io::Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::options().create(true).append(true).open(path)?.write_all(text.as_bytes())
}

/// For a log that several processes write in turn. A full one takes no more.
pub(crate) fn append_within_limit(path: &Path, line: &Masked<String>) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|it| it.len() >= HEAD_BYTES as u64) {
        return Ok(());
    }
    append(path, &format!("{}\n", &line[..line.floor_char_boundary(LONGEST_LINE)]))
}

/// Whole lines only. None at all means that the reader has caught up.
pub(crate) fn read(path: &Path, offset: u64) -> io::Result<LogPart> {
    let mut bytes = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        file => {
            let mut file = file?;
            file.seek(SeekFrom::Start(offset))?;
            file.take(BYTES_AT_ONCE).read_to_end(&mut bytes)?;
        }
    }
    bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
    let lines = String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect();
    Ok(LogPart { lines, next_offset: offset + bytes.len() as u64 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_start_and_its_end_and_counts_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut buffer) = (folder.path().join("log"), LogBuffer::default());
        for number in 0..5000 {
            buffer
                .push(&localdost_secrets::mask(&format!("{number} {}", "é".repeat(LONGEST_LINE))));
        }
        buffer.close();
        append(&path, &buffer.take()).unwrap();
        assert!(fs::metadata(&path).unwrap().len() < 6 << 20);

        let (mut lines, mut part) = (Vec::new(), read(&path, 0).unwrap());
        while !part.lines.is_empty() {
            lines.append(&mut part.lines);
            part = read(&path, part.next_offset).unwrap();
        }
        let (kept, notes): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line.ends_with("é…"));
        assert!(kept[0].starts_with("0 ") && kept[kept.len() - 1].starts_with("4999 "));
        assert_eq!(*notes[1], format!("{} left out.", count(5000 - kept.len(), "line")));
    }

    #[test]
    fn a_line_that_is_still_being_written_waits() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        append(&path, "one\ntw").unwrap();
        let first = read(&path, 0).unwrap();
        append(&path, "o\n").unwrap();
        assert_eq!(first.lines, ["one"]);
        assert_eq!(read(&path, first.next_offset).unwrap().lines, ["two"]);
    }
}
