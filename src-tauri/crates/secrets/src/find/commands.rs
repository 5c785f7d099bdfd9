//! Passwords on a command line, where a short flag says little until the program is known.

use std::ops::Range;

use super::{
    after_any, bare, line_before,
    literals::string_at,
    names::Kind,
    range_of, run, skip_blanks,
    values::{has_digit, is_secret},
    window,
};

pub(super) const FLAGS: [&str; 4] = [" -p", " -a ", " -u", " --user"];
/// With one of these, a program reads the secret from its input.
pub(super) const INPUT_FLAGS: [&str; 2] = ["--password-stdin", "--with-token"];

/// With a space behind it, MySQL's `-p` asks for the password, and the next word is the database.
const JOINING_PROGRAMS: &str = "mysql mariadb";
const SPACING_PROGRAMS: &str = "sshpass login mongo sqlcmd";

pub(super) fn flag_value(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let line = line_before(text, hit.start);
    let runs = |programs: &str| programs.split(' ').any(|program| line.contains(program));
    let rest = &text[hit.end..];
    let value = match &text[hit.clone()] {
        " -p" if runs(JOINING_PROGRAMS) => argument(rest).filter(|value| !is_ports(value))?,
        " -p" | " -P" if runs(SPACING_PROGRAMS) => {
            // Otherwise it is the start of a longer flag.
            let value = rest.strip_prefix(' ').and_then(|rest| argument(skip_blanks(rest)));
            value.filter(|value| !is_ports(value) && !value.contains('/'))?
        }
        " -a " if runs("redis-cli") => argument(rest)?,
        " -u" | " --user" => {
            let login = argument(skip_blanks(rest.strip_prefix('=').unwrap_or(rest)))?;
            let (user, password) = login.split_once(':')?;
            // Docker's flag names a user and a group.
            let is_odd = has_digit(password) && password.parse::<u32>().is_err();
            if !runs("curl") && (!is_odd || login.contains('/')) {
                return None;
            }
            if password.is_empty() && is_secret(user, Kind::Key) { user } else { password }
        }
        _ => return None,
    };
    is_secret(value, Kind::Password).then(|| range_of(text, value))
}

/// `echo value | docker login --password-stdin` and `… --password-stdin <<< value`
pub(super) fn piped_value(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let rest_of_line = run(window(&text[hit.end..]), |c| c != '\n');
    let input = match rest_of_line.split_once("<<<") {
        Some((_, input)) => input,
        None => {
            let source = line_before(text, hit.start).rsplit_once('|')?.0;
            let printed = source.rsplit_once("echo ").or_else(|| source.rsplit_once("printf "))?.1;
            after_any(printed, &["-n ", "'%s' ", "\"%s\" ", "%s "]).unwrap_or(printed)
        }
    };
    let value = argument(skip_blanks(input))?;
    is_secret(value, Kind::Password).then(|| range_of(text, value))
}

/// `IDENTIFIED BY 'value'`
pub(super) fn sql_password(text: &str, hit: Range<usize>) -> Option<Range<usize>> {
    let value = string_at(skip_blanks(&text[hit.end..]))?.value;
    let is_statement =
        text[hit.clone()].starts_with("IDENT") || line_before(text, hit.start).contains("user");
    (is_statement && is_secret(value, Kind::Password)).then(|| range_of(text, value))
}

/// As in `docker run mongo -p 27017:27017`.
fn is_ports(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_digit() || ".:".contains(c))
}

fn argument(text: &str) -> Option<&str> {
    string_at(text).map(|literal| literal.value).or_else(|| bare::word(text))
}
