//! What `go test -coverprofile` writes: a count for each block of statements.

use std::collections::BTreeMap;

use super::{add, hits, refuse};
use crate::Coverage;

/// A few bytes can claim a block of any length.
const MOST_LINES: u64 = 20_000_000;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Block<'a> {
    file: &'a str,
    /// A line and a column.
    start: (u32, u32),
    end: (u32, u32),
}

pub(super) fn parse(text: &str) -> Result<Coverage, String> {
    let (mut blocks, mut spanned) = (BTreeMap::new(), 0);
    for (index, line) in text.lines().map(str::trim).enumerate() {
        // Profiles that were joined repeat their first line.
        if line.is_empty() || line.starts_with("mode:") {
            continue;
        }
        let form = "is not written as file:line.column,line.column statements count";
        let (block, statements, hits) = record(line).ok_or_else(|| refuse(index, line, form))?;
        if !blocks.contains_key(&block) {
            spanned += u64::from(block.end.0 - block.start.0);
        }
        if spanned > MOST_LINES {
            return Err(refuse(index, line, "brings the profile to over 20 million lines"));
        }
        if statements > 0 {
            add(blocks.entry(block).or_default(), hits);
        }
    }
    let mut coverage = Coverage::new();
    for (block, hits) in blocks {
        let lines = coverage.entry(block.file.to_owned()).or_default();
        // The end is the first place after the block.
        let last = block.end.0.saturating_sub(u32::from(block.end.1 <= 1));
        // Blocks share a line, as in `if ok {`. It ran if one of them did.
        for line in block.start.0..=last.max(block.start.0) {
            let known = lines.entry(line).or_default();
            *known = hits.max(*known);
        }
    }
    Ok(coverage)
}

fn record(line: &str) -> Option<(Block<'_>, u32, u64)> {
    let place = |text: &str| {
        let (line, column) = text.split_once('.')?;
        line.parse().ok().zip(column.parse().ok())
    };
    let (file, rest) = line.rsplit_once(':')?;
    let [span, statements, count] = rest.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let (start, end) = span.split_once(',')?;
    let block = Block { file, start: place(start)?, end: place(end)? };
    (block.start.0 <= block.end.0).then_some((block, statements.parse().ok()?, hits(count)?))
}
