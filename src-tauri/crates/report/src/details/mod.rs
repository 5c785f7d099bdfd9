//! Details for developers: everything that a tester need not read, the most important first.

mod ci;
mod context;
mod findings;
mod probes;
mod test_run;

use localdost_domain::{
    Citation, Review, Step,
    words::{count, list, shorten},
};

use crate::{
    escape, location,
    wording::{LONGEST_PROSE, bounded},
};

const FINDING_BYTES: usize = 20_000;
const LIST_BYTES: usize = 6_000;
const LIST_ENTRIES: usize = 25;
/// Room for the tags around Details, and for the line that states a cut.
const FRAME_BYTES: usize = 700;

/// The parts are whole blocks of Markdown, so leaving one out never leaves a fence open.
pub struct Details {
    parts: Vec<Part>,
}

struct Part {
    heading: &'static str,
    markdown: String,
}

impl Details {
    pub fn of(review: &Review, steps: &[Step]) -> Self {
        let parts = [
            context::incomplete(review),
            findings::bugs(review),
            findings::tester_results(review),
            findings::risks(review),
            findings::hidden_risks(review),
            probes::behavior_changes(review),
            probes::probed(review),
            findings::questions(review),
            test_run::tested(review),
            test_run::failures(review),
            test_run::missing(review),
            ci::jobs(review),
            findings::settled_checks(review),
            findings::open_checks(review),
            test_run::suggestions(review),
            findings::tests_at_risk(review),
            findings::test_gaps(review),
            test_run::coverage(review),
            test_run::skipped(review),
            context::notes(review),
            context::test_notes(review),
            context::change_summary(review),
            findings::checks(review),
            context::areas(review),
            context::regression_scope(review),
            context::security_questions(review),
            context::lenses(review),
            findings::dropped_signals(review),
            context::run(review, steps),
        ];
        Self { parts: parts.into_iter().flatten().collect() }
    }

    /// The leading parts that fit in `bytes`, then the names of those that did not.
    pub fn within(&self, bytes: usize) -> String {
        let mut markdown = String::new();
        for (at, part) in self.parts.iter().enumerate() {
            if markdown.len() + part.markdown.len() + FRAME_BYTES > bytes {
                let cut: Vec<&str> = self.parts[at..].iter().map(|part| part.heading).collect();
                let cut = format!("GitHub's size limit cut these parts: {}.", cut.join("; "));
                return format!("{markdown}{cut} The stored run has them.\n\n");
            }
            markdown += &part.markdown;
        }
        markdown
    }

    /// [`Self::within`], collapsed.
    pub fn fold(&self, bytes: usize) -> String {
        let parts = self.within(bytes);
        format!("<details>\n<summary>Details for developers</summary>\n\n{parts}</details>\n")
    }
}

impl Part {
    /// One bullet for each entry.
    fn list<T>(
        heading: &'static str,
        entries: impl IntoIterator<Item = T>,
        line: impl Fn(T) -> String,
    ) -> Option<Self> {
        Self::bounded(heading, LIST_BYTES, entries, |entry| format!("- {}\n", line(entry)))
    }

    /// Several lines for each entry.
    fn blocks<T>(
        heading: &'static str,
        entries: impl IntoIterator<Item = T>,
        block: impl Fn(T) -> String,
    ) -> Option<Self> {
        Self::bounded(heading, FINDING_BYTES, entries, |entry| block(entry) + "\n")
    }

    fn bounded<T>(
        heading: &'static str,
        bytes: usize,
        entries: impl IntoIterator<Item = T>,
        render: impl Fn(T) -> String,
    ) -> Option<Self> {
        let mut body = String::new();
        let mut left_out = 0;
        for (at, entry) in entries.into_iter().enumerate() {
            let rendered = (at < LIST_ENTRIES && left_out == 0).then(|| render(entry));
            match rendered.filter(|entry| at == 0 || body.len() + entry.len() <= bytes) {
                Some(entry) => body += &entry,
                None => left_out += 1,
            }
        }
        let rest = match left_out {
            0 => String::new(),
            _ => format!("And {left_out} more in the stored run.\n\n"),
        };
        let markdown = format!("#### {heading}\n\n{}\n\n{rest}", body.trim_end());
        (!body.is_empty()).then_some(Self { heading, markdown })
    }
}

fn prose(text: &str) -> String {
    escape::text(&bounded(text, LONGEST_PROSE))
}

fn code(text: &str) -> String {
    escape::code(&shorten(&escape::terminal_safe(text), 200))
}

/// The first few entries, and how many more there are.
fn few<T>(entries: &[T], render: impl Fn(&T) -> String) -> String {
    const SHOWN: usize = 5;
    let mut names: Vec<String> = entries.iter().take(SHOWN).map(render).collect();
    names.extend((entries.len() > SHOWN).then(|| count(entries.len() - SHOWN, "other")));
    list(&names)
}

fn cited(citation: &Citation) -> String {
    code(&location::label(citation))
}

/// `- Label: value` for each value that is not empty.
fn fields<const N: usize>(fields: [(&str, String); N]) -> String {
    let given = fields.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(label, value)| format!("- {label}: {value}\n")).collect()
}

/// The start of some code or output, fenced.
fn snippet(language: &'static str, mut lines: impl Iterator<Item = String>) -> String {
    let clip = |line: String| shorten(&escape::terminal_safe(&line), 160);
    let mut kept: Vec<String> = lines.by_ref().take(20).map(clip).collect();
    kept.extend(lines.next().map(|_| "…".to_owned()));
    if kept.is_empty() {
        return String::new();
    }
    format!("\n{}\n", escape::fence(language, kept.into_iter()))
}
