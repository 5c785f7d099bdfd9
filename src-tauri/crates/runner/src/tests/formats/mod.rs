//! The fixtures are what the tools wrote for a small sample project, with shortened stack traces.

mod assertion;
mod ci_log;
mod coverage;
mod dotnet;
mod junit;
mod tap;

use proptest::prelude::*;

fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/formats/fixtures");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

/// A fixture with one stretch replaced by other text.
fn damaged(names: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
    let edit = (any::<prop::sample::Index>(), 0..40usize, "[ -~é\u{a0}\n]{0,12}");
    (prop::sample::select(names), edit).prop_map(|(name, (place, length, text))| {
        let mut bytes = fixture(name);
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + length), text.bytes());
        bytes
    })
}
