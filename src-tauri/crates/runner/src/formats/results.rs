//! A report of test results, in any of the XML formats.

use super::{
    dotnet::{nunit, trx, xunit},
    junit, xml,
};
use crate::Case;

/// Tells the format by the root element. Tests come in the report's order. The error is a sentence
/// that says what is wrong, and where.
pub fn parse(bytes: &[u8]) -> Result<Vec<Case>, String> {
    let text = xml::decode(bytes);
    match xml::element_names(&text).next().as_deref() {
        Some("TestRun") => trx::parse(&text),
        Some("test-run" | "test-results" | "test-suite") => nunit::parse(&text),
        Some("assemblies" | "assembly") => xunit::parse(&text),
        _ => junit::parse(&text),
    }
}
