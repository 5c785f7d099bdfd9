//! `localdost key`.

use std::io::{self, IsTerminal, Read};

use localdost_app::{
    App,
    api::{KeyRef, KeySource, KeyStatus, NewKey, Nothing},
};
use localdost_domain::{Error, Result, decode_text};

use crate::{
    args::{KeyCommand, OneKey},
    output,
};

const MOST_INPUT_BYTES: u64 = 1 << 20;

pub fn run(app: &App, command: KeyCommand) -> Result<()> {
    match command {
        KeyCommand::List(printing) => {
            let keys = app.list_keys(Nothing {})?;
            let row = |key: &KeyStatus| [key.name.clone(), key.label.clone(), place(key)];
            printing.print(&keys, || output::columns(keys.iter().map(row)))
        }
        KeyCommand::Set(key) | KeyCommand::Remove(key) if !key.stray.is_empty() => {
            Err(Error::bad_input(
                "A key is never taken from the command line, where other programs can read it.",
                "Give only its name. The key comes from a hidden prompt, or standard input.",
            ))
        }
        KeyCommand::Set(OneKey { name, printing, .. }) => {
            let value = read_value(&app.key_label(&name)?)?;
            let key = app.save_key(NewKey { name, value })?;
            printing.print(&key, || told(&key, "is saved in the keyring"))
        }
        KeyCommand::Remove(OneKey { name, printing, .. }) => {
            let key = app.remove_key(KeyRef { name })?;
            printing.print(&key, || told(&key, "is not in the keyring now"))
        }
    }
}

pub fn place(key: &KeyStatus) -> String {
    match key.source {
        KeySource::Environment => format!("from {}", key.variable),
        KeySource::Keyring => "in the keyring".to_owned(),
        KeySource::None => format!("not set (or set {})", key.variable),
        KeySource::Unknown => key.problem.clone().unwrap_or_default(),
    }
}

fn told(key: &KeyStatus, what: &str) -> String {
    let done = format!("The key {} {what}.", key.name);
    match key.source {
        KeySource::Environment => format!("{done} {} is set, and is the one in use.", key.variable),
        _ => done,
    }
}

pub fn read_value(label: &str) -> Result<String> {
    let terminal = console::Term::stderr();
    let value = if io::stdin().is_terminal() {
        anstream::eprint!("The key for {label} (it does not show): ");
        terminal.read_secure_line()
    } else {
        let mut bytes = Vec::new();
        let read = io::stdin().take(MOST_INPUT_BYTES).read_to_end(&mut bytes);
        read.map(|_| decode_text(&bytes).into_owned())
    };
    value.map_err(|error| {
        Error::bad_input(format!("The key could not be read: {error}."), "Give it as plain text.")
    })
}
