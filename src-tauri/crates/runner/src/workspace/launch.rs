//! Starts a command with what its access allows, and no more.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use localdost_domain::words::shorten;

use super::Workspace;
use crate::{
    Access, Command, Ending, Finished, Line, Result, Stop,
    command::APP_NOT_READY,
    process,
    sandbox::{Mount, Policy},
};

const SYSTEM_PATH: [&str; 5] = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];
/// Package manager settings that may sit beside an installed tool.
const SETTINGS_IN_A_TOOLCHAIN: [&str; 4] =
    ["/usr/etc/npmrc", "/usr/pip.conf", "/usr/local/pip.conf", "/usr/local/etc/npmrc"];

impl Workspace<'_> {
    /// Everything that it prints goes to the log.
    pub fn run(&self, command: &Command) -> Result<Finished> {
        self.launch(command, None, &mut |line| self.log_output(line))
    }

    /// Like [`Self::run`], with another checkout in the same sandbox.
    pub fn run_beside(&self, other: &Workspace<'_>, command: &Command) -> Result<Finished> {
        self.launch(command, Some(other), &mut |line| self.log_output(line))
    }

    fn log_output(&self, line: Line<'_>) {
        if let Line::Output(text) = line {
            self.log(text);
        }
    }

    pub fn log(&self, text: &str) {
        self.lab.observer.line(&self.relative(text));
    }

    /// Like [`Self::run`], but `on_line` decides what goes to the log.
    pub fn stream(&self, command: &Command, on_line: &mut dyn FnMut(Line<'_>)) -> Result<Finished> {
        self.launch(command, None, on_line)
    }

    fn launch(
        &self,
        command: &Command,
        beside: Option<&Workspace<'_>>,
        on_line: &mut dyn FnMut(Line<'_>),
    ) -> Result<Finished> {
        if self.lab.observer.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let shown = match &command.words[..] {
            [shell, flag, script] if shell == "/bin/sh" && flag == "-c" => script.clone(),
            words => shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
        };
        self.log(&format!("$ {}", shorten(&self.relative(&shown), 400)));
        let events = self.out("events.jsonl");
        let watch = process::Watch {
            timeout: command.timeout.unwrap_or_else(|| self.timeout()),
            memory_mb: self.lab.options.memory_mb,
            events: Some(self.new_events_file(&events)?),
            is_cancelled: &|| self.lab.observer.is_cancelled(),
            on_start: &|group| self.lab.scratch.running(group),
        };
        let mut child =
            self.lab.sandbox.command(&self.policy(command, beside)?, &self.words(command));
        child.env_clear().envs(self.environment(command)).env("LOCALDOST_EVENTS", events);
        let finished = process::run(child, watch, on_line);
        self.lab.scratch.running(0);
        let Finished { mut ending, output } = finished?;
        if ending == Ending::Exited(1) && output.starts_with("bwrap: ") {
            let cause = shorten(self.relative(&output).trim(), 240);
            return Err(Stop::NotRun(format!("The sandbox did not start. {cause}.")));
        }
        if ending == Ending::Exited(APP_NOT_READY.1) && output.contains(APP_NOT_READY.0) {
            ending = Ending::AppNotReady;
        }
        if matches!(ending, Ending::TimedOut(_) | Ending::OutOfMemory { .. }) {
            self.lab.note_overrun();
        }
        Ok(Finished { ending, output: self.relative(&output) })
    }

    /// The variables are set inside the sandbox: one such as `LD_PRELOAD` must not reach the
    /// program that builds it. A download's are the user's own, and stay off the command line.
    fn words(&self, command: &Command) -> Vec<String> {
        let mut words = vec!["/usr/bin/env".to_owned()];
        if !matches!(command.access, Access::Download(_)) {
            let own = command.env.iter().map(|(name, value)| (name, value));
            let variables = self.env.iter().chain(&self.setup.env).chain(own);
            words.extend(variables.map(|(name, value)| format!("{name}={value}")));
        }
        words.extend(self.app_words(command));
        // `env` would read a program's path with a `=` in it as one more variable.
        words.extend(["/bin/sh", "-c", "exec \"$@\"", "sh"].map(str::to_owned));
        words.extend(command.words.iter().cloned());
        words
    }

    /// What every command gets.
    pub(super) fn plain_environment(&self) -> BTreeMap<String, String> {
        let own = self.path.iter().chain([&self.bin]).map(|folder| text(folder));
        let path: Vec<String> = own.chain(SYSTEM_PATH.map(str::to_owned)).collect();
        let temp = self.temp_for_commands();
        let fixed = [("CI", "true"), ("LANG", "C.UTF-8"), ("TZ", "UTC"), ("USER", "tester")];
        let mut env: BTreeMap<_, _> = fixed.map(|(k, v)| (k.to_owned(), v.to_owned())).into();
        let folders = [("PATH", path.join(":")), ("HOME", text(&self.home())), ("TMPDIR", temp)];
        env.extend(folders.map(|(name, value)| (name.to_owned(), value)));
        env
    }

    fn environment(&self, command: &Command) -> BTreeMap<String, String> {
        let mut env = self.plain_environment();
        if let Some(url) = self.app_url().filter(|_| self.needs_app(command)) {
            env.insert("BASE_URL".to_owned(), url);
        }
        if let Access::Download(_) = command.access {
            env.extend(self.lab.machine.network_settings().0);
            env.extend(command.env.iter().cloned());
        }
        env
    }

    /// A socket's path must be short.
    pub(super) fn temp_for_commands(&self) -> String {
        if self.lab.sandbox.can_mount() { "/tmp".into() } else { text(&self.temp()) }
    }

    pub(super) fn temp(&self) -> PathBuf {
        self.private().join("tmp")
    }

    fn policy(&self, command: &Command, beside: Option<&Workspace<'_>>) -> Result<Policy> {
        let folder = self.root.join(&command.folder);
        self.make_folder(&folder)?;
        let (mut mounts, mut own) = (Vec::new(), Vec::new());
        for workspace in [self].into_iter().chain(self.visited_by(command)).chain(beside) {
            let (lent, shown): (Vec<_>, Vec<_>) = (workspace.mounts.iter().cloned())
                .partition(|it| it.target.starts_with(&workspace.folder));
            // Mounts are made on the sandbox's own root, so a symlink there could lead outside.
            self.clear_way_in_temp(shown.iter().map(|it| &*it.target).chain([&*workspace.folder]))?;
            let mut fixed = lent.iter().filter(|it| !it.writable);
            fixed.try_for_each(|it| workspace.make_folder(&it.target))?;
            mounts.extend(shown);
            own.extend([Mount::read(&workspace.bin), Mount::write(&workspace.folder)]);
            own.extend(lent);
        }
        let options = self.lab.options;
        let mut hidden_files = Vec::new();
        let network = match &command.access {
            Access::Download(download) => {
                let certificates = self.lab.machine.network_settings().1;
                let readable = certificates.iter().chain(&download.readable);
                let readable = readable.filter(|it| it.is_absolute() && it.exists());
                mounts.extend(
                    readable
                        .filter(|it| !it.starts_with("/etc/ssl/certs"))
                        .map(|it| Mount::read(it)),
                );
                mounts.extend(download.writable.iter().map(|it| Mount::write(it)));
                true
            }
            access => {
                let settings = SETTINGS_IN_A_TOOLCHAIN.iter().map(PathBuf::from);
                hidden_files.extend(settings.filter(|it| it.is_file()));
                matches!(access, Access::Tests)
                    && (options.allow_network
                        || (self.needs_app(command) && options.app_url.is_some()))
            }
        };
        mounts.push(Mount::read(&self.lab.drivers()));
        mounts.extend(own);
        let own_folders = self.lab.machine.home().into_iter().chain([self.lab.data_dir.clone()]);
        let hidden_folders = own_folders.collect();
        Ok(Policy { mounts, hidden_folders, hidden_files, temp: self.temp(), folder, network })
    }

    /// A target below `/tmp` gets its folders in our temp folder, which commands can change.
    fn clear_way_in_temp<'p>(&self, targets: impl Iterator<Item = &'p Path>) -> Result<()> {
        for target in targets {
            let below = ["/tmp", "/var/tmp", "/dev/shm"].map(|it| target.strip_prefix(it).ok());
            let Some(first) = below.into_iter().flatten().find_map(|it| it.iter().next()) else {
                continue;
            };
            let made = self.temp().join(first);
            match fs::symlink_metadata(&made) {
                Ok(found) if found.is_dir() => fs::remove_dir_all(made)?,
                Ok(_) => fs::remove_file(made)?,
                Err(_) => {}
            }
        }
        Ok(())
    }
}

pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
