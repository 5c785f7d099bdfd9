//! Clover XML, as OpenClover, PHPUnit and Istanbul write it.

use super::hits;
use crate::{
    Coverage,
    formats::xml::{self, Element, Node},
};

pub(super) fn parse(text: &str) -> Result<Coverage, String> {
    let mut coverage = Coverage::new();
    let mut file = None;
    xml::walk(text, |node| {
        match node {
            Node::Open(element) => match (element.name, &file) {
                ("file", _) => {
                    let path = element.get("path");
                    file = Some(if path.is_empty() { element.get("name") } else { path });
                }
                ("line", Some(file)) => {
                    let number = element.get("num").trim().parse::<u32>().ok();
                    let (number, hits) =
                        number.zip(hits_of(element)).ok_or("a <line> needs a num and its count")?;
                    // A line is listed once as a statement, and again as a condition.
                    let known =
                        coverage.entry(file.clone()).or_default().entry(number).or_default();
                    *known = hits.max(*known);
                }
                _ => {}
            },
            Node::Close("file") => file = None,
            _ => {}
        }
        Ok(())
    })?;
    Ok(coverage)
}

/// OpenClover gives a condition no count of its own.
fn hits_of(line: &Element<'_>) -> Option<u64> {
    let of_branches =
        || Some(hits(&line.get("truecount"))?.saturating_add(hits(&line.get("falsecount"))?));
    hits(&line.get("count")).or_else(of_branches)
}
