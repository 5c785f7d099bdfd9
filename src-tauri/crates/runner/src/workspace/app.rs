//! The app that tests visit: that of their own checkout, or that of another.

use std::cell::RefCell;

use super::{Workspace, launch::text};
use crate::{Access, Command, Result};

const LONGEST_WAIT_SECONDS: u64 = 120;

impl<'a> Workspace<'a> {
    /// From now on every test here runs beside the app of `other`, which starts in the same
    /// sandbox with its own tools and variables.
    pub fn visit(&mut self, other: &Workspace<'a>) -> Result<()> {
        self.visited = Some(Box::new(Self {
            lab: other.lab,
            folder: other.folder.clone(),
            confined: other.confined.try_clone()?,
            root: other.root.clone(),
            bin: other.bin.clone(),
            path: other.path.clone(),
            mounts: other.mounts.clone(),
            env: other.env.clone(),
            setup: other.setup.clone(),
            limit: other.limit.clone(),
            visited: None,
            checkpoint: RefCell::default(),
        }));
        Ok(())
    }

    /// Where browser tests find the app: the environment that the user names, or else the origin
    /// of the `tests:` block's URL.
    pub fn app_url(&self) -> Option<String> {
        self.lab.options.app_url.clone().or_else(|| {
            let url = self.visited.as_deref().unwrap_or(self).setup.ready_url.as_deref()?;
            Some(url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/"))
        })
    }

    pub(super) fn needs_app(&self, command: &Command) -> bool {
        command.needs_app || (self.visited.is_some() && matches!(command.access, Access::Tests))
    }

    fn starts_app(&self, command: &Command) -> bool {
        self.needs_app(command) && self.lab.options.app_url.is_none()
    }

    /// The other checkout that the command's sandbox must hold.
    pub(super) fn visited_by(&self, command: &Command) -> Option<&Self> {
        self.visited.as_deref().filter(|_| self.starts_app(command))
    }

    /// What goes before a command, so that the app runs beside it.
    pub(super) fn app_words(&self, command: &Command) -> Vec<String> {
        let app = self.visited.as_deref().unwrap_or(self);
        let block = app.setup.start.as_ref().zip(app.setup.ready_url.as_ref());
        let Some((start, url)) = block.filter(|_| self.starts_app(command)) else {
            return Vec::new();
        };
        let start = self.visited.as_ref().map_or(start.clone(), |app| self.start_of(app, start));
        let wait = LONGEST_WAIT_SECONDS.min(self.timeout().as_secs().div_ceil(2)).to_string();
        let driver = self.lab.driver("with_app.sh");
        vec!["/bin/sh".into(), driver, text(&app.root), start, url.clone(), wait]
    }

    /// A shell line that gives the app none of the tests' variables.
    fn start_of(&self, app: &Self, start: &str) -> String {
        let mut variables = app.plain_environment();
        variables.insert("TMPDIR".to_owned(), self.temp_for_commands());
        variables.extend(app.env.clone().into_iter().chain(app.setup.env.clone()));
        let mut words = vec!["/usr/bin/env".to_owned(), "-i".to_owned()];
        words.extend(variables.iter().map(|(name, value)| format!("{name}={value}")));
        words.extend(["/bin/sh", "-c", start].map(str::to_owned));
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| "false".to_owned())
    }
}
