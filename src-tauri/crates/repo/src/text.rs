//! A repo's bytes as text: file contents, line ends and file names.

use localdost_domain::decode_text;

/// How far git looks for a NUL byte.
const SNIFF_BYTES: usize = 8000;

/// A file's text with no BOM and with `\n` line ends. `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<String> {
    if !is_text(bytes) {
        return None;
    }
    let text = decode_text(bytes);
    Some(if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into_owned() })
}

pub(crate) fn is_text(bytes: &[u8]) -> bool {
    !decode_text(&bytes[..bytes.len().min(SNIFF_BYTES)]).contains('\0')
}

/// Git's own test, by which UTF-16 is binary too.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(SNIFF_BYTES)].contains(&0)
}

/// For git's own files, whose patterns are bytes and may be in no encoding.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

pub(crate) fn with_lf(bytes: &[u8]) -> Vec<u8> {
    let is_kept = |(at, _): &(usize, &u8)| !bytes[*at..].starts_with(b"\r\n");
    bytes.iter().enumerate().filter(is_kept).map(|(_, byte)| *byte).collect()
}

pub(crate) fn with_crlf(bytes: &[u8]) -> Vec<u8> {
    let lines: Vec<&[u8]> = bytes.split(|byte| *byte == b'\n').collect();
    lines.join(b"\r\n".as_slice())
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
