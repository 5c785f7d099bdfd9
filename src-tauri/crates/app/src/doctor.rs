//! What works on this machine, and how to mend the rest.

use localdost_connect::secrets::{SecretString, Slot};
use localdost_domain::{Result, Watcher};
use localdost_runner::{Machine, Sandbox};

use crate::{
    App,
    api::{Checkup, Health, KeySource, ModelChoice, Nothing},
    fitness, models,
};

/// The program, how it tells its version, and whose tests need it.
const TEST_TOOLS: [(&str, &str, &str); 5] = [
    ("node", "--version", "JavaScript and TypeScript"),
    ("npm", "--version", "JavaScript and TypeScript"),
    ("python3", "--version", "Python"),
    ("go", "version", "Go"),
    ("cargo", "--version", "Rust"),
];

impl Checkup {
    pub(crate) fn ok(name: &str, detail: impl Into<String>) -> Self {
        Self { name: name.to_owned(), state: Health::Ok, detail: detail.into(), fix: None }
    }

    pub(crate) fn missing(name: &str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { state: Health::Missing, fix: Some(fix.into()), ..Self::ok(name, detail) }
    }

    pub(crate) fn failed(name: &str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { state: Health::Failed, ..Self::missing(name, detail, fix) }
    }
}

impl App {
    /// A new check is one more line here.
    pub fn doctor(&self, model: ModelChoice, watcher: &dyn Watcher) -> Result<Vec<Checkup>> {
        let model = self.open_model(&models::options_of(model))?;
        let machine = self.machine();
        let mut checks = vec![Checkup::ok("Data directory", self.data_dir.display().to_string())];
        checks.push(git(&machine));
        checks.push(sandbox(&machine));
        checks.extend(TEST_TOOLS.map(|tool| test_tool(&machine, tool)));
        checks.push(keyring());
        checks.extend(self.keys_in_use()?);
        checks.extend(self.github_checkups()?);
        checks.extend(self.tracker_checkups()?);
        checks.push(fitness::checkup(model.as_ref(), watcher));
        Ok(checks)
    }

    fn keys_in_use(&self) -> Result<impl Iterator<Item = Checkup>> {
        Ok(self.list_keys(Nothing {})?.into_iter().filter_map(|key| {
            let place = match key.source {
                KeySource::Environment => key.variable,
                KeySource::Keyring => "the keyring".to_owned(),
                KeySource::None | KeySource::Unknown => return None,
            };
            Some(Checkup::ok(&format!("Key {}", key.name), format!("It comes from {place}.")))
        }))
    }
}

fn version(machine: &Machine, program: &str, flag: &str) -> Option<String> {
    Some(machine.ask(&machine.on_path(program)?, &[flag])?.lines().next()?.to_owned())
}

fn git(machine: &Machine) -> Checkup {
    match version(machine, "git", "--version") {
        Some(version) => Checkup::ok("git", version),
        None => Checkup::missing(
            "git",
            "It is not on the PATH. Partial and reftable clones need it, and so do some installs.",
            "Install the package named git.",
        ),
    }
}

fn sandbox(machine: &Machine) -> Checkup {
    match Sandbox::find(machine) {
        Ok(sandbox) => Checkup::ok("Sandbox", format!("{} works.", sandbox.name())),
        Err(why) => Checkup::missing("Sandbox", "None works, so tests wait for your consent.", why),
    }
}

fn test_tool(machine: &Machine, (program, flag, languages): (&str, &str, &str)) -> Checkup {
    match version(machine, program, flag) {
        Some(version) => Checkup::ok(program, version),
        None => Checkup::missing(
            program,
            format!("It is not on the PATH, or does not start. {languages} tests cannot run."),
            format!("Install {program}, if you review such code."),
        ),
    }
}

/// Only a save shows that a keyring keeps things.
fn keyring() -> Checkup {
    let slot = Slot { account: "doctor".to_owned(), variable: "each key's variable" };
    let as_long_as_a_private_key = SecretString::from("x".repeat(3000));
    match slot.save(&as_long_as_a_private_key).and_then(|()| slot.forget()) {
        Ok(()) => Checkup::ok("Keyring", "It keeps a test value and gives it back."),
        Err(error) => Checkup::missing("Keyring", error.message, error.hint),
    }
}
