//! Any program: the request as JSON on standard input, and the answer on standard output.

use std::{fs, path::Path, process::Command};

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{
    Backend, Call, Reply,
    child::{Room, locate},
};
use crate::Fault;

/// A larger file is an interpreter or a model's weights. Its size and age stand for its content.
const MOST_HASHED_BYTES: u64 = 1 << 20;

pub(super) struct Program {
    name: String,
    args: Vec<String>,
}

impl Program {
    /// It will run in an empty folder, so each word that is the path of a file is made absolute.
    pub fn named(line: &str) -> Self {
        let split = shlex::split(line).filter(|it| !it.is_empty() && !Path::new(line).is_file());
        let mut words = split.unwrap_or_else(|| vec![line.to_owned()]).into_iter();
        let absolute = |word: String| {
            std::path::absolute(&word).map_or(word, |path| path.to_string_lossy().into_owned())
        };
        // As in a shell, a bare name never means a file of the current folder.
        let name = words.next().unwrap_or_default();
        Self {
            name: if name.contains('/') { absolute(name) } else { name },
            args: words
                .map(|it| if Path::new(&it).is_file() { absolute(it) } else { it })
                .collect(),
        }
    }
}

pub(crate) fn anchored(line: &str) -> String {
    let Program { name, args } = Program::named(line);
    let words = std::iter::once(&name).chain(&args).map(String::as_str);
    shlex::try_join(words).unwrap_or_else(|_| line.to_owned())
}

impl Backend for Program {
    fn send(&self, call: &Call<'_>) -> Result<Reply, Fault> {
        let mut command = Command::new(locate(&self.name, call.path)?);
        command.args(&self.args);
        let input = json!(call.request).to_string() + "\n";
        let output = Room::new()?.run(command, &input, call)?;
        Ok(match output.status.success() {
            true => Reply::of(output.stdout),
            false => output.failure(&self.name, ""),
        })
    }

    /// An edited script is another model.
    fn identity(&self, path: Option<&str>) -> Option<String> {
        let program = locate(&self.name, path).ok()?;
        let files = std::iter::once(program.as_path()).chain(self.args.iter().map(Path::new));
        let content = |file: &Path| {
            let facts = file.metadata().ok().filter(|it| it.is_file())?;
            Some(match facts.len() {
                ..=MOST_HASHED_BYTES => format!("{:?}", Sha256::digest(fs::read(file).ok()?)),
                size => format!("{size} {:?}", facts.modified().ok()),
            })
        };
        Some(files.map(|file| format!("{} {:?}\n", file.display(), content(file))).collect())
    }
}
