//! The owner's token, and the limited one for a phone.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use localdost_domain::{Actor, Error, Result};
use subtle::ConstantTimeEq;
use tempfile::NamedTempFile;

const RANDOM_BYTES: usize = 32;

pub(super) struct Tokens {
    pub owner: Token,
    pub phone: Token,
}

pub(super) enum Token {
    Given(String),
    /// Read for each request, so that renewing it locks the old one out of every server.
    Kept(PathBuf),
}

impl Tokens {
    pub fn open(data_dir: &Path, renew: bool) -> Result<Self> {
        let owner = Token::open("LOCALDOST_TOKEN", data_dir, "owner.token", renew)?;
        let phone = Token::open("LOCALDOST_PHONE_TOKEN", data_dir, "phone.token", renew)?;
        if owner.secret()? == phone.secret()? {
            return Err(Error::bad_input(
                "The phone token is the same as the owner token, so it would not be limited.",
                "Set LOCALDOST_PHONE_TOKEN to another, or unset it.",
            ));
        }
        Ok(Self { owner, phone })
    }

    pub fn holder(&self, offered: &str) -> Option<Actor> {
        match (self.owner.is(offered), self.phone.is(offered)) {
            (_, true) => Some(Actor::Phone),
            (true, false) => Some(Actor::Owner),
            (false, false) => None,
        }
    }
}

impl Token {
    fn open(variable: &str, data_dir: &Path, file_name: &str, renew: bool) -> Result<Self> {
        if let Some(given) = env::var_os(variable).filter(|value| !value.is_empty()) {
            let given = given.to_str().map(str::trim).filter(|text| fits_a_header(text));
            return given.map(|text| Self::Given(text.to_owned())).ok_or_else(|| {
                Error::bad_input(
                    format!("{variable} holds a space or a character outside ASCII."),
                    "Use letters, digits and punctuation, or unset it to get a random token.",
                )
            });
        }
        let path = data_dir.join(file_name);
        if renew || !path.exists() {
            write_random(data_dir, &path, renew).map_err(|error| {
                Error::system(
                    format!("The token {} could not be written: {error}.", path.display()),
                    format!("Check that the folder is yours to write to, or set {variable}."),
                )
            })?;
        }
        Ok(Self::Kept(path))
    }

    fn secret(&self) -> Result<String> {
        match self {
            Self::Given(secret) => Ok(secret.clone()),
            Self::Kept(path) => {
                let kept = fs::read_to_string(path).map(|text| text.trim().to_owned());
                kept.ok().filter(|text| fits_a_header(text)).ok_or_else(|| {
                    Error::system(
                        format!("No token can be read from {}.", path.display()),
                        "Make new ones with `localdost serve --renew-tokens`.",
                    )
                })
            }
        }
    }

    fn is(&self, offered: &str) -> bool {
        self.secret().is_ok_and(|secret| secret.as_bytes().ct_eq(offered.as_bytes()).into())
    }

    /// A browser sends no fragment, so the token reaches no proxy's log.
    pub fn link(&self, url: &str) -> Result<String> {
        let escape = |byte: u8| match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'_' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        Ok(format!("{url}/#token={}", self.secret()?.bytes().map(escape).collect::<String>()))
    }
}

fn fits_a_header(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// A temporary file is the owner's alone from the start, and appears whole.
fn write_random(folder: &Path, path: &Path, replace: bool) -> io::Result<()> {
    let mut random = [0; RANDOM_BYTES];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    let mut file = NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", random.map(|byte| format!("{byte:02x}")).concat())?;
    match if replace { file.persist(path) } else { file.persist_noclobber(path) } {
        // When another server was first, its token holds for both.
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    }
}
