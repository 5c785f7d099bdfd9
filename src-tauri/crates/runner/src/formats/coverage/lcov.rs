//! LCOV trace files.

use super::{add, hits, refuse};
use crate::Coverage;

pub(super) fn parse(text: &str) -> Result<Coverage, String> {
    let mut coverage = Coverage::new();
    let mut open = None;
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if let Some(path) = line.strip_prefix("SF:") {
            open = Some((index, line, coverage.entry(path.trim().to_owned()).or_default()));
        } else if let Some(data) = line.strip_prefix("DA:") {
            let mut fields = data.split(',');
            let number = fields.next().and_then(|it| it.trim().parse::<u32>().ok());
            let (number, hits) = number
                .zip(fields.next().and_then(hits))
                .ok_or_else(|| refuse(index, line, "is not written as DA:line,hits"))?;
            let (.., lines) =
                open.as_mut().ok_or_else(|| refuse(index, line, "has no SF: line before it"))?;
            add(lines.entry(number).or_default(), hits);
        } else if line.starts_with("end_of_record") {
            open = None;
        }
    }
    match open {
        Some((index, line, _)) => {
            Err(refuse(index, line, "has no end_of_record, so the file was cut short"))
        }
        None => Ok(coverage),
    }
}
