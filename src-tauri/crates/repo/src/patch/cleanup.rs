//! Undoes what shells and editors do to a patch when it is saved.

use std::borrow::Cow;

use localdost_domain::decode_text;

const ESCAPE: u8 = 0x1B;

/// The patch with no BOM, UTF-16, bare CR line ends, colour codes or padding. Its lines keep their
/// numbers.
pub(super) fn plain(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut bytes = match decode_text(bytes) {
        Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
        Cow::Owned(text) => Cow::Owned(text.into_bytes()),
    };
    if !bytes.contains(&b'\n') {
        bytes.to_mut().iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    // In a patch without colour, a code can only follow a line's marker, and is the file's own.
    let is_coloured = bytes.contains(&ESCAPE)
        && bytes.split(|&byte| byte == b'\n').any(|line| line.starts_with(&[ESCAPE, b'[']));
    without_padding(if is_coloured { Cow::Owned(without_colour(&bytes)) } else { bytes })
}

/// A copy from a terminal may end each line in spaces. No diff program ends a `@@` line so.
fn without_padding(bytes: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    let lines = || bytes.split(|&byte| byte == b'\n');
    if !lines().find(|line| line.starts_with(b"@@ -")).is_some_and(|line| line.ends_with(b" ")) {
        return bytes;
    }
    // `-- ` opens a mail's signature.
    let trimmed = lines().map(|line| match line.trim_ascii_end() {
        b"--" => &line[..line.len().min(3)],
        text => text,
    });
    Cow::Owned(trimmed.collect::<Vec<_>>().join(&b'\n'))
}

fn without_colour(bytes: &[u8]) -> Vec<u8> {
    let mut pieces = bytes.split(|&byte| byte == ESCAPE);
    let mut plain = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let end = piece.iter().position(|byte| !b"[0123456789;:".contains(byte));
        match end.filter(|&end| piece[0] == b'[' && b"mK".contains(&piece[end])) {
            Some(end) => plain.extend(&piece[end + 1..]),
            None => plain.extend([ESCAPE].iter().chain(piece)),
        }
    }
    plain
}
