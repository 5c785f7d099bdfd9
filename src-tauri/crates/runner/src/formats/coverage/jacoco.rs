//! JaCoCo XML, which Kover writes too. It names a file by its package, without the source folder.

use super::{add, hits};
use crate::{
    Coverage,
    formats::xml::{self, Node},
};

pub(super) fn parse(text: &str) -> Result<Coverage, String> {
    let mut coverage = Coverage::new();
    let mut package = String::new();
    let mut file = None;
    xml::walk(text, |node| {
        match node {
            Node::Open(element) => match (element.name, &file) {
                ("package", _) => package = element.get("name"),
                ("sourcefile", _) if package.is_empty() => file = Some(element.get("name")),
                ("sourcefile", _) => file = Some(format!("{package}/{}", element.get("name"))),
                ("line", Some(file)) => {
                    let number = element.get("nr").trim().parse::<u32>().ok();
                    let number = number.ok_or("a <line> needs its number in nr")?;
                    // It counts the instructions that ran, and not how often they did.
                    let has_run = hits(&element.get("ci")).is_some_and(|covered| covered > 0);
                    let lines = coverage.entry(file.clone()).or_default();
                    add(lines.entry(number).or_default(), has_run.into());
                }
                _ => {}
            },
            Node::Close("sourcefile") => file = None,
            _ => {}
        }
        Ok(())
    })?;
    Ok(coverage)
}
