//! The one place where the bytes of a user's file become text.

use std::borrow::Cow;

/// UTF-8, or UTF-16 behind a byte order mark. The mark is dropped, and a byte that does not fit
/// becomes U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
