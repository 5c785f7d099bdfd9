//! The ways in which a remembered value may be written, and where each of them counts.

use std::{fmt::Write, ops::Range};

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::find::{QUOTES, is_random, is_wordy, starts_word};

const SHORTEST_VALUE: usize = 6;
const SHORTEST_ENCODED_VALUE: usize = 8;
const LONGEST_LEAD: usize = 24;
/// Usual stand-ins for a password, which are also words of any report.
const EVERYDAY_WORDS: &str = "password secret postgres postgresql example testing changeme default \
    localhost development production staging administrator ollama docker mongodb mariadb rabbitmq \
    oracle elastic keycloak grafana minioadmin sample foobar invalid correct incorrect unknown \
    private public failed passed success welcome customer";

/// What `encodeURIComponent` escapes.
const JAVASCRIPT: &AsciiSet =
    &UNRESERVED.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');
/// What a browser's form and `URLSearchParams` escape.
const FORM: &AsciiSet = &UNRESERVED.remove(b'*').add(b'~');
const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// A rule found it, and may be wrong.
    Repo,
    /// The user gave it as a secret.
    Setting,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Spelling {
    pub text: String,
    place: Place,
}

/// The more a value looks like ordinary text, the fewer places it is masked in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Anywhere,
    WholeWord,
    /// Between quotes, or as all of a text.
    WholeString,
    /// Behind the text that led up to it in its file, which has this length.
    AfterLead(usize),
}

impl Spelling {
    pub fn is_word(&self) -> bool {
        self.place == Place::WholeString
    }

    /// The part of a hit to mask. `None` where the hit is ordinary text.
    pub fn secret_at(&self, text: &str, hit: Range<usize>) -> Option<Range<usize>> {
        let (before, after) = (&text[..hit.start], &text[hit.end..]);
        let is_whole_word =
            starts_word(text, hit.start) && !after.starts_with(char::is_alphanumeric);
        match self.place {
            Place::Anywhere => Some(hit),
            Place::WholeWord => is_whole_word.then_some(hit),
            Place::WholeString => {
                let (before, after) = (before.trim_end(), after.trim_start());
                let opens = before.is_empty() || before.ends_with(QUOTES);
                let closes =
                    after.is_empty() || after.starts_with(QUOTES) || after.starts_with('\\');
                (opens && closes).then_some(hit)
            }
            Place::AfterLead(length) => {
                let ends_word =
                    !after.starts_with(|next: char| next.is_alphanumeric() || next == '_');
                ends_word.then_some(hit.start + length..hit.end)
            }
        }
    }
}

pub(super) fn of(value: &str, lead: &str, origin: Origin) -> Vec<Spelling> {
    let place = place_of(value, origin);
    let mut spellings = Vec::new();
    if matches!(place, None | Some(Place::WholeString)) {
        spellings.extend(after_lead(value, lead));
    }
    let Some(place) = place else { return spellings };
    for plain in readings(value) {
        if place != Place::WholeString && plain.len() >= SHORTEST_ENCODED_VALUE {
            let encoded = in_base64(&plain).into_iter().chain([in_hex(&plain)]);
            spellings.extend(encoded.map(|text| Spelling { text, place: Place::Anywhere }));
        }
        spellings.extend(escaped(&plain).into_iter().map(|text| Spelling { text, place }));
        spellings.push(Spelling { text: plain, place });
    }
    spellings
}

/// `None` for a value that is too common to mask by itself.
fn place_of(value: &str, origin: Origin) -> Option<Place> {
    let is_everyday = EVERYDAY_WORDS.split(' ').any(|word| value.eq_ignore_ascii_case(word));
    if value.len() < SHORTEST_VALUE || is_everyday {
        return None;
    }
    if is_random(value) {
        return Some(Place::Anywhere);
    }
    let is_short_number = value.len() < 9 && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_short_phrase = is_wordy(value) && value.len() < 15;
    if is_short_number || (is_short_phrase && origin == Origin::Repo) {
        return Some(Place::WholeString);
    }
    Some(Place::WholeWord)
}

/// A line of a diff is masked apart from its file, whose format told what the value is.
fn after_lead(value: &str, lead: &str) -> Option<Spelling> {
    let lead =
        lead[lead.ceil_char_boundary(lead.len().saturating_sub(LONGEST_LEAD))..].trim_start();
    lead.contains(char::is_alphabetic)
        .then(|| Spelling { text: format!("{lead}{value}"), place: Place::AfterLead(lead.len()) })
}

/// The value as its file spells it, and as a program has it once it is read.
fn readings(value: &str) -> Vec<String> {
    let mut readings = vec![
        value.to_owned(),
        percent_decode_str(value).decode_utf8_lossy().into_owned(),
        value.replace("\\\\", "\\").replace("\\'", "'").replace("\\\"", "\"").replace("&amp;", "&"),
    ];
    readings.retain(|reading| reading.len() >= SHORTEST_VALUE);
    readings.dedup();
    readings
}

/// As in JSON, a program's source, HTML and an address.
fn escaped(value: &str) -> Vec<String> {
    if value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
        return Vec::new();
    }
    let in_quotes = |quote: &str| value.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    let in_address = utf8_percent_encode(value, UNRESERVED).to_string();
    vec![
        ascii_only(&in_quotes("\"")),
        in_quotes("\""),
        in_quotes("'"),
        value
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('"', "&quot;"),
        utf8_percent_encode(value, JAVASCRIPT).to_string(),
        utf8_percent_encode(value, FORM).to_string().replace("%20", "+"),
        in_address.replace("%2F", "/"),
        in_address.replace("%20", "+"),
        in_address,
    ]
}

fn ascii_only(json: &str) -> String {
    let mut ascii = String::new();
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
            _ => _ = write!(ascii, "\\u{unit:04x}"),
        }
    }
    ascii
}

fn in_hex(value: &str) -> String {
    value.bytes().map(|byte| format!("{byte:02x}")).collect()
}

/// Alone, and at each of the three offsets that it can have inside a longer text.
fn in_base64(value: &str) -> Vec<String> {
    let mut encodings = vec![BASE64_STANDARD.encode(value)];
    for offset in 0..3 {
        let encoded = BASE64_STANDARD.encode([&[0; 2][..offset], value.as_bytes()].concat());
        // A character at either end also holds bits of the neighbouring text.
        let (first, last) = ((offset * 8).div_ceil(6), (offset + value.len()) * 8 / 6);
        encodings.push(encoded[first..last].to_owned());
    }
    let for_addresses: Vec<String> = (encodings.iter())
        .filter(|encoded| encoded.contains(['+', '/']))
        .map(|encoded| encoded.replace('+', "-").replace('/', "_"))
        .collect();
    [encodings, for_addresses].concat()
}
