//! What stands where a secret was.
//!
//! A reader sees `[masked]` for the first value, then `[masked-2]` and so on. Text that is masked
//! before it reaches an exit holds a draft label, such as `[masked:1f0c9a7e]`, so that the exit can
//! still tell the values apart.

use std::ops::Range;

use sha2::{Digest, Sha256};

/// The label of the first secret in a text.
pub const MASK: &str = "[masked]";
pub(crate) const OPENING: &str = "[masked";
const DIGEST_BYTES: usize = 4;

pub(crate) enum Label<'a> {
    Draft { digest: &'a str },
    Final { number: u32 },
}

pub(crate) fn draft(secret: &str) -> String {
    let digest = Sha256::digest(secret);
    let hex: String = digest[..DIGEST_BYTES].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{OPENING}:{hex}]")
}

pub(crate) fn numbered(number: u32) -> String {
    if number == 1 { MASK.to_owned() } else { format!("{OPENING}-{number}]") }
}

pub(crate) fn labels_in(text: &str) -> impl Iterator<Item = (Range<usize>, Label<'_>)> {
    text.match_indices(OPENING).filter_map(|(start, _)| {
        let rest = &text[start + OPENING.len()..];
        let length = rest.bytes().take(2 * DIGEST_BYTES + 2).position(|byte| byte == b']')?;
        let label = match rest[..length].split_at_checked(1) {
            _ if length == 0 => Label::Final { number: 1 },
            Some(("-", number)) => Label::Final { number: number.parse().ok()? },
            Some((":", digest)) if digest.len() == 2 * DIGEST_BYTES => Label::Draft { digest },
            _ => return None,
        };
        Some((start..start + OPENING.len() + length + 1, label))
    })
}

/// Where to end a text that has room up to `offset`, so that no label is cut. A draft label stays
/// if the final one, which is shorter, will fit.
pub fn end_outside_label(text: &str, offset: usize) -> usize {
    const LONGEST_FINAL_LABEL: usize = "[masked-99]".len();
    match label_around(text, offset) {
        Some(label) if offset - label.start >= LONGEST_FINAL_LABEL => label.end,
        Some(label) => label.start,
        None => offset,
    }
}

/// Where to start a text whose part before `offset` is left out, so that no label is cut.
pub fn start_outside_label(text: &str, offset: usize) -> usize {
    label_around(text, offset).map_or(offset, |label| label.start)
}

fn label_around(text: &str, offset: usize) -> Option<Range<usize>> {
    let earlier = labels_in(text).map(|(label, _)| label).take_while(|label| label.start < offset);
    earlier.last().filter(|label| offset < label.end)
}

/// Whether a secret was taken out of this text.
pub fn holds_mask(text: &str) -> bool {
    labels_in(text).next().is_some()
}

/// With every label as [`MASK`], to compare texts that were masked apart from each other.
pub fn without_mask_numbers(text: &str) -> String {
    replace(text, labels_in(text).map(|(range, _)| (range, MASK.to_owned())))
}

/// The ranges are in order. One that overlaps an earlier one is skipped.
pub(crate) fn replace(text: &str, edits: impl Iterator<Item = (Range<usize>, String)>) -> String {
    let mut edited = String::with_capacity(text.len());
    let mut done = 0;
    for (range, replacement) in edits {
        if range.start >= done {
            edited.push_str(&text[done..range.start]);
            edited.push_str(&replacement);
            done = range.end;
        }
    }
    edited.push_str(&text[done..]);
    edited
}
