//! Signing in: with a token, or as an App whose key buys a token for an hour.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use http::Method;
use jiff::{SignedDuration, Timestamp};
use localdost_domain::GithubConnection;
use octocrab::{EncodingKey, auth::create_jwt};
use serde::Deserialize;
use serde_json::json;

use super::{Github, Result, SERVICE, needs, transport::Request};
use crate::{
    fault::{Fault, masked_body},
    secrets::{ExposeSecret, SecretString},
};

/// A token lasts an hour, and a long fetch must not outlive it.
const TOKEN_USE: SignedDuration = SignedDuration::from_mins(45);

static TOKENS: LazyLock<Mutex<HashMap<String, (SecretString, Timestamp)>>> =
    LazyLock::new(Mutex::default);

#[derive(Clone)]
pub enum Credentials {
    /// Enough to read a public repo.
    None,
    Token(SecretString),
    App {
        id: u64,
        private_key: SecretString,
    },
}

#[derive(Deserialize)]
pub struct Installation {
    id: u64,
    pub app_slug: String,
    /// `read` or `write`, by names such as `pull_requests`.
    pub permissions: BTreeMap<String, String>,
}

impl Credentials {
    /// `secret` is the token, or in App mode the private key.
    pub fn of(connection: &GithubConnection, secret: SecretString) -> Self {
        match connection.app_id {
            Some(id) => Self::App { id, private_key: secret },
            None => Self::Token(secret),
        }
    }

    /// Finds what is wrong with no call.
    pub fn validate(&self) -> Result<()> {
        match self {
            Self::Token(token) if !token.expose_secret().chars().all(|c| c.is_ascii_graphic()) => {
                Err(Fault::refused(SERVICE, 0, "the token has a space or an odd character in it"))
            }
            _ => self.jwt().map(drop),
        }
    }

    fn jwt(&self) -> Result<Option<SecretString>> {
        let Self::App { id, private_key } = self else { return Ok(None) };
        // A variable often holds the key on one line.
        let pem = private_key.expose_secret().replace("\\n", "\n");
        let jwt = EncodingKey::from_rsa_pem(pem.as_bytes())
            .and_then(|key| create_jwt((*id).into(), &key));
        jwt.map(|jwt| Some(jwt.into())).map_err(|_| {
            Fault::refused(SERVICE, 0, "the App's private key is no RSA key in PEM form")
        })
    }
}

impl Github {
    /// For the API and for git.
    pub fn token(&self) -> Result<Option<SecretString>> {
        #[derive(Deserialize)]
        struct Bought {
            token: String,
        }
        let key = match &self.credentials {
            Credentials::None => return Ok(None),
            Credentials::Token(token) => return Ok(Some(token.clone())),
            Credentials::App { id, .. } => self.token_key(*id),
        };
        if let Some((token, _)) = tokens().get(&key).filter(|(_, end)| *end > Timestamp::now()) {
            return Ok(Some(token.clone()));
        }
        let path = format!("/app/installations/{}/access_tokens", self.installation()?.id);
        let body = json!({});
        let request = Request {
            body: Some(masked_body(SERVICE, &body)?),
            ..self.request(Method::POST, &path, needs::METADATA)
        };
        let bought: Bought = self.send(&request, self.credentials.jwt()?.as_ref())?.json()?;
        let token = SecretString::from(bought.token);
        tokens().insert(key, (token.clone(), Timestamp::now() + TOKEN_USE));
        Ok(Some(token))
    }

    /// In App mode only.
    pub fn installation(&self) -> Result<Installation> {
        let request = self.request(Method::GET, "installation", needs::METADATA);
        match self.send(&request, self.credentials.jwt()?.as_ref()) {
            Err(fault) if fault.status() == Some(404) => {
                let message = format!("the App is not installed on {}", self.repo.full_name());
                Err(Fault::refused(SERVICE, 0, &message))
            }
            reply => reply?.json(),
        }
    }

    /// Whether there was one to forget.
    pub(super) fn forget_token(&self) -> bool {
        matches!(self.credentials, Credentials::App { id, .. } if tokens().remove(&self.token_key(id)).is_some())
    }

    fn token_key(&self, app_id: u64) -> String {
        format!("{app_id} {} {}", self.api_url, self.repo)
    }
}

fn tokens() -> MutexGuard<'static, HashMap<String, (SecretString, Timestamp)>> {
    TOKENS.lock().unwrap_or_else(PoisonError::into_inner)
}
