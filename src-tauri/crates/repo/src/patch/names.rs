//! File names in a patch's headers, with their quoting and their `a/` and `b/` prefixes.

pub(super) const NO_FILE: &[u8] = b"/dev/null";

/// Longer than any two paths, and short enough to try each way of splitting it.
const MAX_HEADER_BYTES: usize = 8192;

/// The name on a `---` or `+++` line. `None` when the file is absent on that side.
pub(super) fn of_side(field: &[u8]) -> Option<Vec<u8>> {
    let mut fields = field.splitn(2, |&byte| byte == b'\t');
    let name = unquote(fields.next().unwrap_or_default());
    // `diff -N` dates an absent file at the epoch, in local time.
    let date = fields.next().unwrap_or_default();
    let is_epoch = date.starts_with(b"1970-01-01 ") || date.starts_with(b"1969-12-31 ");
    (name != NO_FILE && !is_epoch).then_some(name)
}

/// The name on a `---` or `+++` line, even if the file is absent.
pub(super) fn as_written(field: &[u8]) -> Vec<u8> {
    unquote(field.split(|&byte| byte == b'\t').next().unwrap_or_default())
}

/// The file that two names stand for: what they share after their differing top folders.
pub(super) fn path(old: &[u8], new: &[u8]) -> Vec<u8> {
    let unprefixed =
        |name: &[u8], prefix: &[u8]| name.strip_prefix(prefix).unwrap_or(name).to_vec();
    let path = match shared_tail(old, new) {
        _ if new == NO_FILE => unprefixed(old, b"a/"),
        _ if old == NO_FILE => unprefixed(new, b"b/"),
        // As in `diff -u cart.js cart.js.new`.
        [] if new.starts_with(old) => old.to_vec(),
        [] if old.starts_with(b"a/") => unprefixed(new, b"b/"),
        [] => new.to_vec(),
        tail => tail.to_vec(),
    };
    unprefixed(&path, b"./")
}

/// The file named by `OLD<separator>NEW`, where the names may hold the separator too.
pub(super) fn path_of_pair(pair: &[u8], separator: &[u8]) -> Option<Vec<u8>> {
    let cuts =
        (0..pair.len().min(MAX_HEADER_BYTES)).filter(|&at| pair[at..].starts_with(separator));
    let halves = cuts.map(|at| (unquote(&pair[..at]), unquote(&pair[at + separator.len()..])));
    let (old, new) = halves.max_by_key(|(old, new)| {
        (shared_tail(old, new).len(), new.starts_with(b"b/") || old == NO_FILE || new == NO_FILE)
    })?;
    Some(path(&old, &new))
}

fn shared_tail<'a>(old: &[u8], new: &'a [u8]) -> &'a [u8] {
    let is_slash = |byte: &u8| *byte == b'/';
    let shared = old.rsplit(is_slash).zip(new.rsplit(is_slash)).take_while(|(old, new)| old == new);
    let length: usize = shared.map(|(name, _)| name.len() + 1).sum();
    &new[new.len() - length.saturating_sub(1)..]
}

/// Reads a name that git wrote as a C string. Any other name stays as it is.
pub(super) fn unquote(name: &[u8]) -> Vec<u8> {
    let [b'"', quoted @ .., b'"'] = name else { return name.to_vec() };
    let mut bytes = Vec::new();
    let mut rest = quoted;
    loop {
        let (byte, tail) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', tail @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), tail)
            }
            [b'\\', letter, tail @ ..] => {
                // These letters stand for the bytes 7 to 13.
                let control = b"abtnvfr".iter().position(|known| known == letter);
                (control.map_or(*letter, |at| 7 + at as u8), tail)
            }
            [byte, tail @ ..] => (*byte, tail),
            [] => return bytes,
        };
        bytes.push(byte);
        rest = tail;
    }
}
