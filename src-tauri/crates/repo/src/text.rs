//! Bytes as text: file contents and file names.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// How far git looks for a NUL byte.
const SNIFF_BYTES: usize = 8000;
/// How much non-ASCII text a guess at a legacy encoding rests on.
const SAMPLE_BYTES: usize = 16 * 1024;

/// A file's text with no BOM and with `\n` line ends. `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = match from_utf16(bytes) {
        Some(text) => Cow::Owned(text),
        None if is_binary(bytes) => return None,
        None => encoding_of(bytes).decode_without_bom_handling(without_bom(bytes)).0,
    };
    Some(if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into_owned() })
}

/// Git's own test, by which UTF-16 is binary too.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(SNIFF_BYTES)].contains(&0)
}

/// `None` unless the bytes are well-formed UTF-16 text behind a BOM.
pub(crate) fn from_utf16(bytes: &[u8]) -> Option<String> {
    let (encoding, bom) = Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding != UTF_8)?;
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom..])?;
    (!text.contains('\0')).then(|| text.into_owned())
}

pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

/// UTF-8, or the likeliest legacy encoding. In each of them a `\n` byte ends a line.
pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() || is_mostly_utf8(bytes) {
        return UTF_8;
    }
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    let sample: Vec<u8> = lines.flatten().copied().take(SAMPLE_BYTES).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    detector.guess(None, Utf8Detection::Deny)
}

/// One stray byte should not turn all the other letters of a UTF-8 file into noise.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += chunk.invalid().len();
    }
    sound > 2 * broken
}

/// A path as text. A byte that is no UTF-8 becomes `\xE9`, so two names never merge into one.
pub(crate) fn path_text(path: &[u8]) -> String {
    let mut text = String::with_capacity(path.len());
    for chunk in path.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}
