use sha2::{Digest, Sha256};

/// An id that is the same in every run and every version, so that ticks and marks can follow it.
pub fn steady_id(prefix: &str, parts: &[&str]) -> String {
    let digest = Sha256::digest(parts.join("\0"));
    let hex: String = digest[..5].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{prefix}-{hex}")
}

#[test]
fn an_id_never_changes() {
    assert_eq!(steady_id("risk", &["a", "b"]), "risk-59b271ae1b");
}
