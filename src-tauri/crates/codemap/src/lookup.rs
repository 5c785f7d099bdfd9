//! Finds a file's symbols and tests by line and by name. A review asks once for each changed line,
//! so a search through all of them would grow with the square of the file.

use std::{cmp::Reverse, collections::HashMap, sync::OnceLock};

use crate::{FileFacts, Symbol, TestCase};

/// It is made at the first question, and is no part of what the facts say.
#[derive(Debug, Default)]
pub struct Lookup {
    symbols: OnceLock<Index>,
    tests: OnceLock<Index>,
}

impl Clone for Lookup {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Lookup {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl Eq for Lookup {}

/// Places in a list of items.
#[derive(Debug)]
struct Index {
    /// For each line, the innermost item around it.
    by_line: Vec<Option<u32>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Index {
    /// Each item has a name, a first line and a last line.
    fn new<'a>(items: impl Iterator<Item = (&'a str, u32, u32)>) -> Self {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        let mut ranges = Vec::new();
        for (place, (name, start, end)) in items.enumerate() {
            by_name.entry(name.to_owned()).or_default().push(place);
            ranges.push((place as u32, start as usize..end.max(start) as usize + 1));
        }
        let mut by_line = vec![None; ranges.iter().map(|(_, lines)| lines.end).max().unwrap_or(0)];
        // Outer items come first in a file, so among equal ranges the last is the innermost.
        ranges.sort_by_key(|(_, lines)| Reverse(lines.len()));
        for (place, lines) in ranges {
            by_line[lines].fill(Some(place));
        }
        Self { by_line, by_name }
    }

    fn at<'a, T>(&self, items: &'a [T], line: u32) -> Option<&'a T> {
        items.get((*self.by_line.get(line as usize)?)? as usize)
    }

    fn named<'a, T>(
        &'a self,
        items: &'a [T],
        name: &str,
    ) -> impl Iterator<Item = &'a T> + use<'a, T> {
        self.by_name.get(name).into_iter().flatten().filter_map(|place| items.get(*place))
    }
}

impl FileFacts {
    /// The innermost symbol around a line.
    pub fn symbol_at(&self, line: u32) -> Option<&Symbol> {
        self.symbol_index().at(&self.symbols, line)
    }

    pub fn symbols_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Symbol> + use<'a> {
        self.symbol_index().named(&self.symbols, name)
    }

    /// The innermost test around a line.
    pub fn test_at(&self, line: u32) -> Option<&TestCase> {
        self.test_index().at(&self.tests, line)
    }

    pub fn tests_titled<'a>(&'a self, title: &str) -> impl Iterator<Item = &'a TestCase> + use<'a> {
        self.test_index().named(&self.tests, title)
    }

    fn symbol_index(&self) -> &Index {
        let symbols = self.symbols.iter();
        let items = symbols.map(|symbol| (&*symbol.name, symbol.start_line, symbol.end_line));
        self.lookup.symbols.get_or_init(|| Index::new(items))
    }

    fn test_index(&self) -> &Index {
        let items = self.tests.iter().map(|test| (&*test.title, test.start_line, test.end_line));
        self.lookup.tests.get_or_init(|| Index::new(items))
    }
}
