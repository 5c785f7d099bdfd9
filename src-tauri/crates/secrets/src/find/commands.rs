//! Passwords on a command line, where a short flag says little until the program is known.

use std::ops::Range;

use super::{
    among, bare, line_before,
    literals::string_at,
    names::Kind,
    range_of, skip_blanks,
    values::{has_digit, is_secret},
};

pub(super) const FLAGS: [&str; 4] = [" -p", " -a ", " -u", " --user"];

/// With a space behind it, MySQL's `-p` asks for the password, and the next word is the database.
const JOINED_PASSWORD: &str = "mysql mysqldump mysqladmin mariadb";
const SPACED_PASSWORD: &str = "sshpass login mongo mongosh mongodump mongorestore sqlcmd";

pub(super) fn flag_value(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let line = line_before(text, hit.start);
    let runs = |programs: &str| {
        let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        words.any(|word| among(word, programs))
    };
    let rest = &text[hit.end..];
    let value = match &text[hit.clone()] {
        " -p" if runs(JOINED_PASSWORD) => argument(rest)?,
        " -p" | " -P" if runs(SPACED_PASSWORD) => {
            argument(skip_blanks(rest)).filter(|value| value.parse::<u16>().is_err())?
        }
        " -a " if runs("redis-cli") => argument(rest)?,
        " -u" | " --user" => {
            let login = argument(skip_blanks(rest.strip_prefix('=').unwrap_or(rest)))?;
            let (user, password) = login.split_once(':')?;
            // Docker's flag names a user and a group.
            let is_odd = has_digit(password) && password.parse::<u32>().is_err();
            if !runs("curl") && (!is_odd || password.starts_with('/')) {
                return None;
            }
            if password.is_empty() && is_secret(user, Kind::Key) { user } else { password }
        }
        _ => return None,
    };
    is_secret(value, Kind::Password).then(|| range_of(text, value))
}

/// `IDENTIFIED BY 'value'`
pub(super) fn sql_password(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let value = string_at(skip_blanks(&text[hit.end..]))?.value;
    let is_statement =
        text[hit.clone()].starts_with("IDENT") || line_before(text, hit.start).contains("user");
    (is_statement && is_secret(value, Kind::Password)).then(|| range_of(text, value))
}

fn argument(text: &str) -> Option<&str> {
    string_at(text).map(|literal| literal.value).or_else(|| bare::word(text))
}
