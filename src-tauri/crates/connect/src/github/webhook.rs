//! Webhooks: their signature, and the events that a dot acts on.

use hmac::{Hmac, KeyInit, Mac};
use localdost_domain::GithubRepo;
use serde::Deserialize;
use sha2::Sha256;

use super::{Comment, User};
use crate::secrets::{ExposeSecret, SecretString};

/// The parts of a payload that localdost reads.
#[derive(Deserialize)]
pub struct Payload {
    #[serde(default)]
    pub action: String,
    repository: Option<Repository>,
    /// Of a pull request.
    pub number: Option<u32>,
    pub comment: Option<Comment>,
    changes: Option<Changes>,
    /// For an edit, this is the editor, and the comment's user is its author.
    pub sender: Option<User>,
}

#[derive(Deserialize)]
struct Repository {
    html_url: String,
}

#[derive(Deserialize)]
struct Changes {
    body: Option<Old>,
}

#[derive(Deserialize)]
struct Old {
    from: String,
}

impl Payload {
    pub fn repo(&self) -> Option<GithubRepo> {
        self.repository.as_ref()?.html_url.parse().ok()
    }

    /// The comment before this edit.
    pub fn old_body(&self) -> Option<&str> {
        Some(&self.changes.as_ref()?.body.as_ref()?.from)
    }
}

/// `signature` is the header `X-Hub-Signature-256`. The comparison takes constant time.
pub fn is_signed(body: &[u8], signature: &str, secret: &SecretString) -> bool {
    let given = signature.strip_prefix("sha256=").and_then(|it| hex::decode(it).ok());
    let mac = Hmac::<Sha256>::new_from_slice(secret.expose_secret().as_bytes()).ok();
    given.zip(mac).is_some_and(|(given, mac)| mac.chain_update(body).verify_slice(&given).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_signature_of_this_body_is_valid() {
        let secret = "It's a Secret to Everybody".into();
        let good = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
        assert!(is_signed(b"Hello, World!", good, &secret));
        assert!(!is_signed(b"Hello, World?", good, &secret));
        for bad in ["", "sha256=", &good[..39], &good[7..], "sha256=é"] {
            assert!(!is_signed(b"Hello, World!", bad, &secret), "{bad}");
        }
    }
}
