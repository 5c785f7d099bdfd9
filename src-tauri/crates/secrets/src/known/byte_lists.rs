//! Text that a program printed byte by byte: `<Buffer 5a 71 37>` or `[90, 113, 55]`.

use std::ops::Range;

const FEWEST_BYTES: usize = 6;
/// A diff puts each number on a line of its own, behind a sign and an indent.
const WIDEST_GAP: usize = 32;

#[derive(Default)]
struct List {
    bytes: Vec<u8>,
    /// Where each byte is written in the text.
    places: Vec<Range<usize>>,
}

/// Reads each list as text, and gives the numbers in which `search` finds something.
pub(super) fn find(text: &str, search: impl Fn(&str) -> Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut hexadecimal, mut decimal) = (List::default(), List::default());
    let mut start = 0;
    for word in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
        let place = start..start + word.len();
        start = place.end + 1;
        if word.is_empty() {
            continue;
        }
        for (list, byte) in [(&mut hexadecimal, in_hex(word)), (&mut decimal, in_decimal(word))] {
            let byte = byte.filter(|byte| !byte.is_ascii_control());
            if let Some(last) = list.places.last()
                && (byte.is_none() || place.start - last.end > WIDEST_GAP)
            {
                found.extend(list.end(&search));
            }
            if let Some(byte) = byte {
                list.bytes.push(byte);
                list.places.push(place.clone());
            }
        }
    }
    found.extend(hexadecimal.end(&search));
    found.extend(decimal.end(&search));
    found
}

impl List {
    /// Searches the list, and leaves it empty.
    fn end(&mut self, search: &impl Fn(&str) -> Vec<Range<usize>>) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.bytes.len() >= FEWEST_BYTES {
            let mut offset = 0;
            for chunk in self.bytes.utf8_chunks() {
                for hit in search(chunk.valid()) {
                    let places = &self.places[offset..];
                    found.push(places[hit.start].start..places[hit.end - 1].end);
                }
                offset += chunk.valid().len() + chunk.invalid().len();
            }
        }
        self.bytes.clear();
        self.places.clear();
        found
    }
}

/// `5a`, `0x5a`, or the `x5a` of an escape.
fn in_hex(word: &[u8]) -> Option<u8> {
    match word {
        [high, low] | [b'x', high, low] | [b'0', b'x', high, low] => {
            let digit = |byte: &u8| char::from(*byte).to_digit(16);
            u8::try_from(digit(high)? * 16 + digit(low)?).ok()
        }
        _ => None,
    }
}

fn in_decimal(word: &[u8]) -> Option<u8> {
    if word.len() > 3 || !word[0].is_ascii_digit() {
        return None;
    }
    str::from_utf8(word).ok()?.parse().ok()
}
