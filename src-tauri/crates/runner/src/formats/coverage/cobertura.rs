//! Cobertura XML.

use super::{OR, add, hits, paths::is_absolute};
use crate::{
    Coverage,
    formats::{
        append,
        xml::{self, Node},
    },
};

/// With more, a file is known by its own path alone.
const MOST_SOURCES: usize = 50;

pub(super) fn parse(text: &str) -> Result<Coverage, String> {
    let mut by_name = Coverage::new();
    let (mut sources, mut source) = (Vec::new(), None);
    let (mut has_root, mut file, mut is_in_method) = (false, None, false);
    xml::walk(text, |node| {
        match node {
            Node::Open(element) => match (element.name, &file) {
                ("coverage", _) => has_root = true,
                (name, _) if !has_root => {
                    return Err(format!(
                        "the root is <{name}>, so this is no Cobertura, JaCoCo or Clover report"
                    ));
                }
                ("source", _) => source = Some(String::new()),
                ("class", _) => {
                    let name = Some(element.get("filename")).filter(|it| !it.is_empty());
                    file = Some(name.ok_or("a <class> has no filename")?);
                }
                // A method repeats lines of its class.
                ("method", _) => is_in_method = true,
                ("line", Some(file)) if !is_in_method => {
                    let number = element.get("number").trim().parse::<u32>().ok();
                    let (number, hits) = number
                        .zip(hits(&element.get("hits")))
                        .ok_or("a <line> needs a number and its hits")?;
                    add(by_name.entry(file.clone()).or_default().entry(number).or_default(), hits);
                }
                _ => {}
            },
            Node::Text(text) => source.iter_mut().for_each(|it| append(it, text)),
            Node::Close("source") => sources.extend(source.take()),
            Node::Close("method") => is_in_method = false,
            Node::Close("class") => file = None,
            Node::Close(_) => {}
        }
        Ok(())
    })?;
    Ok(by_name.into_iter().map(|(name, lines)| (below(&sources, name), lines)).collect())
}

fn below(sources: &[String], name: String) -> String {
    if sources.is_empty() || sources.len() > MOST_SOURCES || is_absolute(&name) {
        return name;
    }
    let join = |source: &String| match source.trim() {
        "" | "." => name.clone(),
        source => format!("{}/{name}", source.trim_end_matches(['/', '\\'])),
    };
    sources.iter().map(join).collect::<Vec<_>>().join(&OR.to_string())
}
