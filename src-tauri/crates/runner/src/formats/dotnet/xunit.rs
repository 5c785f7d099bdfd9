//! xUnit.net's own XML.

use super::{Part, Record, unknown_outcome};
use crate::{
    Case, Fault, Status,
    formats::{
        milliseconds,
        xml::{self, Element, Node},
    },
};

pub(in crate::formats) fn parse(text: &str) -> Result<Vec<Case>, String> {
    let mut cases = Vec::new();
    let mut open: Option<Record> = None;
    let mut part = None;
    xml::walk(text, |node| {
        match node {
            Node::Open(element) => match element.name {
                "test" => open = Some(record_of(element)?),
                // A fixture's clean-up failed, or the runner did.
                "error" => {
                    let whole = Record::of_whole(element.get("name"), Fault::Setup);
                    open = Some(Record { name: element.get("type"), ..whole });
                }
                "message" => part = Some(Part::Message),
                "stack-trace" | "output" => part = Some(Part::Detail),
                _ => {}
            },
            Node::Text(text) => {
                if let (Some(record), Some(part)) = (&mut open, part) {
                    record.add_text(part, text);
                }
            }
            Node::Close("test" | "error") => cases.extend(open.take().map(Record::into_case)),
            Node::Close(_) => part = None,
        }
        Ok(())
    })?;
    Ok(cases)
}

fn record_of(element: &Element<'_>) -> Result<Record, String> {
    let name = element.get("name");
    let status = match &*element.get("result") {
        "Pass" => Status::Passed,
        "Fail" => Status::Failed,
        "Skip" | "NotRun" => Status::Skipped,
        unknown => return Err(unknown_outcome(&name, unknown)),
    };
    Ok(Record {
        class: element.get("type"),
        status: Some(status),
        ms: milliseconds(&element.get("time")),
        name,
        ..Record::default()
    })
}
