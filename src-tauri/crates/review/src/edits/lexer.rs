//! Tells code from comments and strings, in any language and in a mere fragment of a file.

use super::syntax::Syntax;

const LONGEST_STRING: usize = 4_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Code,
    Quote,
    /// Inside a string, or between tags.
    Text,
    Comment,
}

/// One mark for each byte of `text`. A fragment may start inside a comment.
pub(super) fn mark(text: &str, syntax: Syntax, fragment: bool) -> Vec<Mark> {
    let marks = vec![Mark::Code; text.len()];
    let mut lexer = Lexer { text: text.as_bytes(), syntax, marks, at: 0, templates: Vec::new() };
    if fragment {
        lexer.fill(comment_open_at_start(text, syntax).unwrap_or(0), Mark::Comment);
    }
    lexer.run();
    let mut marks = lexer.marks;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let line_marks = &mut marks[start..start + line.len()];
        start += line.len();
        if syntax.markup {
            mark_text_between_tags(line.as_bytes(), line_marks);
        }
        if fragment && is_inside_comment(line, syntax) {
            line_marks.fill(Mark::Comment);
        } else if (fragment || syntax.markup) && is_prose(line, line_marks) {
            line_marks.fill(Mark::Text);
        }
    }
    marks
}

struct Lexer<'a> {
    text: &'a [u8],
    syntax: Syntax,
    marks: Vec<Mark>,
    at: usize,
    /// For each open `${`, how many braces are open inside it.
    templates: Vec<usize>,
}

impl Lexer<'_> {
    fn run(&mut self) {
        let mut previous = b'\n';
        while let Some(&byte) = self.text.get(self.at) {
            if byte.is_ascii_punctuation() && self.comment() {
                continue;
            }
            if !(byte.is_ascii_punctuation() && self.literal(byte, previous)) {
                self.at += 1;
            }
            if !byte.is_ascii_whitespace() {
                previous = byte;
            }
        }
    }

    fn sees(&self, text: &str) -> bool {
        self.text[self.at..].starts_with(text.as_bytes())
    }

    fn fill(&mut self, length: usize, mark: Mark) {
        let end = (self.at + length).min(self.text.len());
        self.marks[self.at..end].fill(mark);
        self.at = end;
    }

    fn distance_to(&self, end: &str, skip: usize) -> usize {
        let rest = &self.text[self.at + skip..];
        skip + rest.windows(end.len()).position(|at| at == end.as_bytes()).unwrap_or(rest.len())
    }

    fn comment(&mut self) -> bool {
        let in_url = self.at > 0 && self.text[self.at - 1] == b':';
        if !in_url && self.syntax.line_comments.iter().any(|start| self.sees(start)) {
            self.fill(self.distance_to("\n", 0), Mark::Comment);
        } else if let Some((start, end)) =
            self.syntax.block_comments.iter().find(|(start, _)| self.sees(start))
        {
            self.fill(self.distance_to(end, start.len()) + end.len(), Mark::Comment);
        } else {
            return false;
        }
        true
    }

    fn literal(&mut self, byte: u8, previous: u8) -> bool {
        if let Some(quote) = self.syntax.long_quotes.iter().find(|quote| self.sees(quote)) {
            if self.syntax.indented && self.starts_line() && !b"(,=[\\".contains(&previous) {
                self.fill(self.distance_to(quote, quote.len()) + quote.len(), Mark::Comment);
            } else {
                self.fill(quote.len(), Mark::Quote);
                self.long_string(quote);
            }
            return true;
        }
        match (byte, self.templates.last_mut()) {
            (b'}', Some(0)) => {
                self.templates.pop();
                self.at += 1;
                self.long_string("`");
                return true;
            }
            (b'}', Some(open)) => *open -= 1,
            (b'{', Some(open)) => *open += 1,
            (b'"' | b'\'', _) => return self.short_string(byte),
            (b'/', _) if self.syntax.javascript && b"(,=:[!&|?;".contains(&previous) => {
                return self.short_string(byte);
            }
            _ => {}
        }
        false
    }

    fn starts_line(&self) -> bool {
        let before = self.text[..self.at].iter().rev().take_while(|byte| **byte != b'\n');
        before.into_iter().all(|byte| b" \tr".contains(byte))
    }

    fn long_string(&mut self, quote: &str) {
        let escapes = quote != "`" || self.syntax.javascript;
        while self.at < self.text.len() {
            if self.sees(quote) {
                return self.fill(quote.len(), Mark::Quote);
            }
            if self.syntax.javascript && self.sees("${") {
                self.templates.push(0);
                self.at += 2;
                return;
            }
            self.fill(if escapes && self.sees("\\") { 2 } else { 1 }, Mark::Text);
        }
    }

    /// A quote that its line does not close is an apostrophe, and starts nothing.
    fn short_string(&mut self, quote: u8) -> bool {
        // Unbounded, a long line of quotes that never close would take quadratic time.
        let rest = &self.text[self.at + 1..self.text.len().min(self.at + 1 + LONGEST_STRING)];
        let (mut length, mut in_class) = (0, false);
        loop {
            match rest.get(length) {
                None | Some(b'\n') => return false,
                Some(b'\\') => length += 1,
                Some(b'[') if quote == b'/' => in_class = true,
                Some(b']') => in_class = false,
                Some(byte) if *byte == quote && !in_class => break,
                Some(_) => {}
            }
            length += 1;
        }
        let is_character = rest.first().is_some_and(|first| *first == b'\\' || !first.is_ascii());
        if self.syntax.lifetimes && length > 1 && !is_character {
            return false;
        }
        self.fill(1, Mark::Quote);
        self.fill(length, Mark::Text);
        self.fill(1, Mark::Quote);
        true
    }
}

/// The length of a comment or docstring that began before the fragment did.
fn comment_open_at_start(text: &str, syntax: Syntax) -> Option<usize> {
    if syntax.indented {
        let quote = syntax.long_quotes.first()?;
        let (before, after) = text.split_once(quote)?;
        let opens = before.trim().is_empty()
            || before.trim_end().ends_with([':', '=', '(', ',', '[', 'r', 'f'])
            || !after.starts_with('\n');
        return (!opens).then_some(before.len() + quote.len());
    }
    let (start, end) = syntax.block_comments.first()?;
    let (before, after) = text.split_once(end)?;
    (!before.contains(start) && after.starts_with('\n')).then_some(before.len() + end.len())
}

fn is_inside_comment(line: &str, syntax: Syntax) -> bool {
    let starred = line.trim_start().starts_with("* ") && !line.trim_end().ends_with([';', ')']);
    let indent = line.len() - line.trim_start().len();
    // A doc comment's stars sit one column in, unlike a wrapped multiplication's.
    starred && !syntax.block_comments.is_empty() && (indent % 2 == 1 || line.contains("\t *"))
}

/// Four plain words in a row with an article among them are a sentence, in no language code.
fn is_prose(line: &str, marks: &[Mark]) -> bool {
    let has_article = || line.split_whitespace().any(|word| matches!(word, "the" | "The" | "your"));
    !line.contains(['=', '{', '<'])
        && has_article()
        && line.split_whitespace().count() >= 4
        && marks.iter().all(|mark| *mark == Mark::Code)
}

fn mark_text_between_tags(line: &[u8], marks: &mut [Mark]) {
    let is_tag_line =
        line.trim_ascii_start().starts_with(b"<") || line.windows(2).any(|pair| pair == b"</");
    if !is_tag_line {
        return;
    }
    let (mut in_text, mut braces) = (false, 0_usize);
    for (at, byte) in line.iter().enumerate() {
        if marks[at] != Mark::Code {
            continue;
        }
        match byte {
            b'{' => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            b'>' if braces == 0 => in_text = at > 0 && !b"= ".contains(&line[at - 1]),
            b'<' if braces == 0 => in_text = false,
            b'\n' | b')' | b';' => {}
            _ if in_text && braces == 0 => marks[at] = Mark::Text,
            _ => {}
        }
    }
}
