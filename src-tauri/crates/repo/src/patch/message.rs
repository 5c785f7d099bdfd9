//! The commit message that comes before a diff, in a mail or in the output of `git show`.

use encoding_rs::{Encoding, UTF_8};

use crate::decode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Header {
    Mail,
    Log,
}

impl Header {
    /// The kind of commit header that this line opens.
    pub fn opened_by(line: &[u8]) -> Option<Self> {
        let mut words = line.trim_ascii_end().split(|&byte| byte == b' ');
        let (word, id) = (words.next()?, words.next()?);
        let is_id = |length| id.len() >= length && id.iter().all(u8::is_ascii_hexdigit);
        match word {
            b"From" if is_id(40) => Some(Self::Mail),
            b"commit" if is_id(7) => Some(Self::Log),
            _ => None,
        }
    }
}

/// The message in the text before a commit's first diff. Empty when it has none.
pub(super) fn read(header: Option<Header>, bytes: &[u8]) -> String {
    let text = decode(bytes).unwrap_or_default();
    let (fields, body) = text.split_once("\n\n").unwrap_or((&text, ""));
    if header == Some(Header::Log) {
        let lines = body.lines().take_while(|line| line.is_empty() || line.starts_with("    "));
        return Vec::from_iter(lines.map(|line| line.get(4..).unwrap_or_default())).join("\n");
    }
    let fields = fields.replace("?=\n =?", "?==?").replace("\n ", " ").replace("\n\t", " ");
    let Some(subject) = fields.lines().find_map(|line| line.strip_prefix("Subject:")) else {
        return String::new();
    };
    let subject = decode_words(subject.trim());
    let tagged =
        subject.split_once(']').filter(|(tag, _)| tag.starts_with('[') && tag.contains("PATCH"));
    let subject = tagged.map_or(subject.as_str(), |(_, rest)| rest.trim());
    let body = body.lines().take_while(|line| !matches!(line.trim_end(), "---" | "--"));
    format!("{subject}\n\n{}", Vec::from_iter(body).join("\n"))
}

/// Reads `=?UTF-8?q?caf=C3=A9?=`, which is how git writes a subject that is not ASCII.
fn decode_words(subject: &str) -> String {
    let mut text = String::new();
    let mut rest = subject;
    while let Some((before, word)) = rest.split_once("=?")
        && let Some((charset, word)) = word.split_once("?q?").or_else(|| word.split_once("?Q?"))
        && let Some((word, after)) = word.split_once("?=")
    {
        let word = word.replace('_', " ");
        let mut pieces = word.split('=');
        let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
        for piece in pieces {
            let (code, plain) = piece.split_at_checked(2).unwrap_or(("", piece));
            bytes.extend(u8::from_str_radix(code, 16).into_iter().chain(plain.bytes()));
        }
        text.push_str(before);
        text.push_str(&Encoding::for_label(charset.as_bytes()).unwrap_or(UTF_8).decode(&bytes).0);
        rest = after;
    }
    text + rest
}
