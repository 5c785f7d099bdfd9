//! One `ok` or `not ok` line, with the diagnostics below it.

use std::sync::LazyLock;

use regex::Regex;

use super::indent_of;
use crate::{
    Case, Failure, Fault, Status, TestId,
    formats::{append, is_thrown},
};

pub(super) struct Point<'a> {
    status: Status,
    pub number: Option<usize>,
    pub title: String,
    ms: Option<f64>,
    /// Without the lines that open and close it.
    yaml: &'a [&'a str],
    remarks: &'a [&'a str],
}

impl<'a> Point<'a> {
    pub fn parse(line: &str) -> Option<Self> {
        static POINT: LazyLock<Regex> = LazyLock::new(|| {
            let start = r"^(?<not>not )?ok(?: +(?<number>[0-9]+))?(?: +-)?";
            let title = r"(?: (?<title>.*?))??";
            let directive =
                r"(?:\s+#\s*(?:(?<aside>(?i:skip|todo)).*|time=(?<ms>[0-9.]+)(?<unit>m?s)))?";
            Regex::new(&format!("{start}{title}{directive}$")).expect("a valid pattern")
        });
        // `go test` prints `ok`, a tab and a package.
        let found = POINT.captures(line).filter(|_| !line.starts_with("ok  \t"))?;
        let text = |name| found.name(name).map(|it| it.as_str());
        let status = match (text("aside"), text("not")) {
            (Some(_), _) => Status::Skipped,
            (None, Some(_)) => Status::Failed,
            (None, None) => Status::Passed,
        };
        let scale = if text("unit") == Some("s") { 1000.0 } else { 1.0 };
        let title = text("title").unwrap_or_default().trim();
        Some(Self {
            status,
            number: text("number").and_then(|it| it.parse().ok()),
            title: title.replace("\\#", "#").replace("\\\\", "\\"),
            ms: text("ms").and_then(|it| it.parse::<f64>().ok()).map(|it| it * scale),
            yaml: &[],
            remarks: &[],
        })
    }

    /// Returns the lines that follow them.
    pub fn read_diagnostics(
        &mut self,
        indent: usize,
        lines: &'a [&'a str],
        comments_are_headings: bool,
    ) -> &'a [&'a str] {
        let is_inside = |line: &str| line.is_empty() || indent_of(line) > indent;
        if let [open, rest @ ..] = lines
            && open.trim_start() == "---"
        {
            let close = open.replace('-', ".");
            let end = rest.iter().position(|it| *it == close || !is_inside(it));
            let (yaml, rest) = rest.split_at(end.unwrap_or(rest.len()));
            self.yaml = yaml;
            return rest;
        }
        // Perl and bats explain a failure in comments, and Mocha in indented lines.
        let is_remark = |line: &&&str| match line.trim_start() {
            text if text.starts_with('#') => !comments_are_headings && !text.contains("Subtest"),
            text => is_inside(line) && Self::parse(text).is_none(),
        };
        if self.status == Status::Failed {
            self.remarks = &lines[..lines.iter().take_while(is_remark).count()];
        }
        lines
    }

    /// One value of the block, as it is written. Producers put JavaScript there, which a YAML
    /// parser would refuse or turn into something else.
    fn value(&self, keys: &[&str]) -> Option<String> {
        let margin = indent_of(self.yaml.first()?);
        let (at, inline) = keys.iter().find_map(|key| {
            let own = self.yaml.iter().enumerate().filter(|(_, it)| indent_of(it) == margin);
            { own }.find_map(|(at, it)| {
                Some((at, it[margin..].strip_prefix(key)?.strip_prefix(':')?.trim()))
            })
        })?;
        let below = self.yaml[at + 1..].iter();
        let below: Vec<_> =
            below.take_while(|it| it.is_empty() || indent_of(it) > margin).collect();
        let mut value = String::new();
        if !inline.starts_with(['|', '>']) {
            append(&mut value, inline);
        }
        let inner = below.iter().filter(|it| !it.is_empty()).map(|it| indent_of(it)).min();
        for line in below {
            append(&mut value, "\n");
            append(&mut value, line.get(inner.unwrap_or(0)..).unwrap_or(line));
        }
        Some(value.trim().to_owned())
    }

    fn text(&self, keys: &[&str]) -> Option<String> {
        let value = self.value(keys)?;
        let quoted = |mark| value.strip_prefix(mark)?.strip_suffix(mark).map(str::to_owned);
        Some(quoted('\'').or_else(|| quoted('"')).unwrap_or(value))
    }

    pub fn is_suite(&self) -> bool {
        self.text(&["type"]).is_some_and(|it| it == "suite")
    }

    /// `place` counts from 1 among its siblings.
    pub fn to_case(&self, place: usize) -> Case {
        let title =
            if self.title.is_empty() { format!("test {place}") } else { self.title.clone() };
        let ms = self.value(&["duration_ms"]).and_then(|it| it.parse().ok()).or(self.ms);
        Case {
            ms: ms.filter(|it| it.is_finite()),
            failure: (self.status == Status::Failed).then(|| self.failure()),
            ..Case::new(TestId { title, ..TestId::default() }, self.status)
        }
    }

    fn failure(&self) -> Failure {
        let mut detail = String::new();
        let margin = self.yaml.first().map_or(0, |it| indent_of(it));
        let yaml = self.yaml.iter().map(|it| it.get(margin..).unwrap_or(it));
        for line in yaml.chain(self.remarks.iter().map(|it| it.trim_start_matches([' ', '#']))) {
            append(&mut detail, line);
            append(&mut detail, "\n");
        }
        let remark = detail.lines().find(|it| self.yaml.is_empty() && !it.is_empty());
        let message = self.text(&["message", "error"]).or(remark.map(str::to_owned));
        let thrown = self.text(&["name", "type", "stack"]);
        let fault = match self.text(&["failureType"]).as_deref() {
            Some("hookFailed") => Fault::Setup,
            Some("testTimeoutFailure") => Fault::Timeout,
            Some(_) if self.value(&["exitCode"]).is_some() => Fault::Load,
            Some(_) if self.value(&["operator"]).is_none() => Fault::Error,
            _ if is_thrown(thrown.as_ref().unwrap_or(&detail)) => Fault::Error,
            _ => Fault::Assertion,
        };
        let failure = Failure::from_text(fault, message.as_deref().unwrap_or(&self.title), &detail);
        let expected = self.value(&["expected", "wanted", "expect"]);
        match expected.zip(self.value(&["actual", "found", "got"])) {
            // The message of node:assert has nested values in a better form.
            _ if failure.expected.is_some() && self.value(&["failureType"]).is_some() => failure,
            Some((expected, actual)) if expected != actual => {
                Failure { expected: Some(expected), actual: Some(actual), ..failure }
            }
            _ => failure,
        }
    }
}
