//! Follows a package's scripts down to the programs that they run.

use std::sync::LazyLock;

use localdost_domain::file_name;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{
    framework::Framework,
    package::{Package, globs, join},
    shell::{self, Word},
};

const DEEPEST: usize = 8;
const MOST_STEPS: usize = 200;

/// Programs that check the code's form, its types or its size, and do not run it.
const LINTERS: &str = "eslint tslint oxlint biome xo standard semistandard ts-standard jshint \
    jscs prettier dprint stylelint markdownlint markdownlint-cli2 remark cspell knip depcheck \
    publint attw tsd dtslint tstyche flow svelte-check size-limit bundlesize gzip-size";
/// Programs that publish or install, or that hand the work to other packages.
const CHORES: &str = "codecov coveralls \
    husky lefthook simple-git-hooks lint-staged is-ci only-allow semantic-release changeset np \
    typedoc jsdoc git docker docker-compose open echo date exit true nodemon turbo lerna nx wsrun";
static CHORE_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    let names = "lint|eslint|format|fmt|prettier|watch|publish|release|deploy|size|docs?|man|reset\
        |typecheck|type-check|check-types|update|debug|ui|bench|benchmark|readme|audit|spellcheck";
    Regex::new(&format!(r"(^|[:_.-])({names})($|[:_.-])|^(test|check):types?$"))
        .expect("a valid pattern")
});

/// One command of a script.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub folder: String,
    /// Assignments such as `TZ=UTC`.
    pub env: Vec<Word>,
    pub words: Vec<Word>,
}

impl Step {
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |word| file_name(&word.text))
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.text.as_str()))
    }

    /// For a shell.
    pub fn line(&self) -> String {
        shell::line(self.env.iter().chain(&self.words))
    }

    fn second_word(&self) -> &str {
        self.words.get(1).map_or("", |word| word.text.as_str())
    }

    pub fn is_linter(&self) -> bool {
        let program = self.program();
        LINTERS.split_whitespace().any(|linter| linter == program)
            || (program.ends_with("tsc") && self.has(&["--noEmit"]))
            || (["next", "ng"].contains(&program) && self.second_word() == "lint")
    }

    pub fn is_coverage_tool(&self) -> bool {
        ["nyc", "c8", "istanbul"].contains(&self.program())
    }

    /// As opposed to a service that it starts in the background.
    pub fn runs_in_a_container(&self) -> bool {
        self.program().starts_with("docker") && self.has(&["run", "exec"]) && !self.has(&["-d"])
    }

    /// Whether it neither builds nor tests this package.
    pub fn is_chore(&self) -> bool {
        let (program, second) = (self.program(), self.second_word());
        let for_others = ["-r", "--recursive", "--workspaces", "-ws", "workspaces"];
        let is_manager = ["npm", "pnpm", "yarn"].contains(&program);
        CHORES.split_whitespace().any(|it| it == program)
            || self.is_linter()
            || self.has(&["codecov", "coveralls"])
            || (is_manager && self.has(&for_others))
            || (is_manager && ["", "i", "ci", "install", "audit", "publish"].contains(&second))
            || (program, second) == ("playwright", "install")
            || (self.has(&["--watch"]) && Framework::called_by(self).is_none())
    }
}

/// What `npm run <name>` comes down to, without the chores.
pub fn steps(package: &Package, name: &str) -> Vec<Step> {
    let for_types =
        package.script_names().filter(|it| it.ends_with(":types") || it.ends_with(":dts"));
    // A script that comes afterwards often moves them about.
    let has_sequel = package.script(&format!("post{name}")).is_some();
    walk(package, name, for_types.filter(|_| !has_sequel).collect()).steps
}

/// What else `npm test` runs that can fail it.
pub fn checks(package: &Package) -> Vec<Step> {
    walk(package, "test", Vec::new()).checks
}

/// The steps of `npm test` that call a coverage tool, as they are written.
pub fn with_coverage_tool(package: &Package) -> Vec<Step> {
    walk(package, "test", Vec::new()).with_coverage_tool
}

/// Also with the steps that write type declarations, which other packages may build on.
pub fn steps_with_types(package: &Package, name: &str) -> Vec<Step> {
    walk(package, name, Vec::new()).steps
}

fn walk<'p>(package: &'p Package, name: &str, skipped: Vec<&'p str>) -> Walk<'p> {
    let mut walk = Walk {
        package,
        skipped,
        open: Vec::new(),
        steps: Vec::new(),
        checks: Vec::new(),
        with_coverage_tool: Vec::new(),
        budget: MOST_STEPS,
    };
    walk.script(name, &[], &[]);
    walk
}

struct Walk<'p> {
    package: &'p Package,
    skipped: Vec<&'p str>,
    /// The scripts that are being followed.
    open: Vec<String>,
    steps: Vec<Step>,
    /// Linters, and the commands of scripts that are named as chores.
    checks: Vec<Step>,
    with_coverage_tool: Vec<Step>,
    budget: usize,
}

impl Walk<'_> {
    fn script(&mut self, name: &str, env: &[Word], arguments: &[Word]) {
        // A script that `npm test` calls is a part of it, whatever its name.
        let is_part_of_test = self.open.first().is_some_and(|outermost| outermost == "test");
        if CHORE_SCRIPT.is_match(name) && !is_part_of_test
            || self.skipped.contains(&name)
            || self.open.len() > DEEPEST
            || self.open.iter().any(|it| it == name)
        {
            return;
        }
        self.open.push(name.to_owned());
        if let Some(script) = self.package.script(name) {
            self.line(self.package.script(&format!("pre{name}")).unwrap_or_default(), env);
            self.line(&format!("{script} {}", shell::line(arguments)), env);
            self.line(self.package.script(&format!("post{name}")).unwrap_or_default(), env);
        }
        self.open.pop();
    }

    fn line(&mut self, line: &str, env: &[Word]) {
        let mut around =
            Step { folder: self.package.folder.clone(), env: env.to_vec(), words: Vec::new() };
        for words in shell::commands(line) {
            let Some(left) = self.budget.checked_sub(1) else { return };
            self.budget = left;
            match (words[0].text.as_str(), &words[1..]) {
                ("cd", [folder]) => around.folder = join(&around.folder, &folder.text),
                ("export", rest) => {
                    around.env.extend(rest.iter().filter(|it| it.is_assignment()).cloned())
                }
                _ => self.command(Step { words, ..around.clone() }),
            }
        }
    }

    fn command(&mut self, step: Step) {
        let mut step = unwrapped(step);
        if step.is_coverage_tool() {
            if !step.is_chore() {
                self.with_coverage_tool.push(step.clone());
            }
            return self.command(without_coverage_tool(step));
        }
        if step.words.is_empty() || step.folder.starts_with("..") {
            return;
        }
        if step.is_chore() {
            if (step.is_linter() || step.runs_in_a_container()) && !step.has(&["--watch"]) {
                self.checks.push(step);
            }
            return;
        }
        let is_here = step.folder == self.package.folder;
        let operands = || step.words[1..].iter().filter(|it| !it.text.starts_with('-'));
        match step.program() {
            "run-s" | "run-p" | "npm-run-all" | "npm-run-all2" if is_here => {
                return operands().for_each(|it| self.scripts_like(&it.text, &step.env));
            }
            "concurrently" if is_here => {
                for command in operands() {
                    match command.text.split_once(':') {
                        Some(("npm" | "pnpm" | "yarn", name)) => self.scripts_like(name, &step.env),
                        _ if command.text.contains(' ') => self.line(&command.text, &step.env),
                        _ => {}
                    }
                }
                return;
            }
            "npm" | "pnpm" | "yarn" | "bun" | "node" if is_here => {
                if let Some((name, arguments)) = called_script(&step) {
                    if let Some(pattern) =
                        name.strip_prefix('/').and_then(|it| Regex::new(it.strip_suffix('/')?).ok())
                    {
                        let names = self.package.script_names().filter(|it| pattern.is_match(it));
                        return names.for_each(|it| self.script(it, &step.env, &arguments));
                    } else if self.package.script(name).is_some() || step.has(&["--if-present"]) {
                        return self.script(name, &step.env, &arguments);
                    } else if ["pnpm", "yarn"].contains(&step.program())
                        && !name.starts_with("workspace")
                    {
                        // These two also run a package's program by its name.
                        step.words = [Word::literal(name)].into_iter().chain(arguments).collect();
                        return self.command(step);
                    }
                }
            }
            _ => {}
        }
        let is_in_a_chore = self.open.iter().any(|name| CHORE_SCRIPT.is_match(name));
        if is_in_a_chore && Framework::called_by(&step).is_none() {
            self.checks.push(step);
        } else {
            self.steps.push(step);
        }
    }

    /// `pattern` is such as `build:*`.
    fn scripts_like(&mut self, pattern: &str, env: &[Word]) {
        let pattern = globs([pattern.split(' ').next().unwrap_or_default().replace(':', "/")]);
        for name in self.package.script_names() {
            if pattern.is_match(name.replace(':', "/")) {
                self.script(name, env, &[]);
            }
        }
    }
}

/// The name and the arguments in `npm run name -- arguments`, in any of its spellings.
fn called_script(step: &Step) -> Option<(&str, Vec<Word>)> {
    let own = ["run", "run-script", "--run", "-s", "--silent", "-q", "--if-present"];
    let elsewhere = ["-w", "--workspace", "--prefix", "--filter", "--cwd", "-C"];
    let before_dashes = || step.words.iter().take_while(|it| it.text != "--");
    if (step.program() == "node" && !step.has(&["--run"]))
        || (step.program() == "bun" && !step.has(&["run"]))
        || before_dashes()
            .any(|it| elsewhere.contains(&it.text.split('=').next().unwrap_or_default()))
    {
        return None;
    }
    let mut words = step.words[1..].iter().skip_while(|it| own.contains(&it.text.as_str()));
    let name = words.next().filter(|it| !it.text.starts_with('-'))?;
    let is_for_npm =
        |it: &&Word| step.program() == "npm" && it.text.starts_with('-') && it.text != "--";
    let mut rest = words.skip_while(is_for_npm).peekable();
    rest.next_if(|it| it.text == "--");
    Some((if name.text == "t" { "test" } else { &name.text }, rest.cloned().collect()))
}

/// Moves variables to `env`, and takes off the programs that only start another.
fn unwrapped(mut step: Step) -> Step {
    while let Some(first) = step.words.first() {
        let second = step.words.get(1).map_or("", |word| word.text.as_str());
        let flags = |from: usize| {
            step.words[from..].iter().take_while(|it| it.text.starts_with('-')).count()
        };
        let length = match (step.program(), second) {
            _ if first.is_assignment() => {
                let (name, value) = first.text.split_once('=').unwrap_or_default();
                let is_bare = first.raw.starts_with(name);
                let raw = if is_bare {
                    first.raw.clone()
                } else {
                    format!("{name}={}", shell::quote(value))
                };
                step.env.push(Word { raw, text: first.text.clone() });
                1
            }
            ("cross-env" | "cross-env-shell" | "env", _) => 1,
            ("npx" | "bunx" | "pnpx", _) => 1 + flags(1),
            ("npm" | "pnpm" | "yarn", "exec") => 2 + flags(2),
            _ => break,
        };
        step.words.drain(..length);
    }
    step
}

/// Leaves no words where the tool runs nothing, as in `nyc report`.
fn without_coverage_tool(mut step: Step) -> Step {
    let takes_value = "-r --reporter -x --exclude -n --include -e --extension -i --require -o \
        --reports-dir --report-dir --report --temp-dir --temp-directory --lines --branches \
        --functions --statements --src -c --config --nycrc-path";
    let is_istanbul = step.program() == "istanbul";
    let mut words = std::mem::take(&mut step.words).into_iter().skip(1).peekable();
    let mut preloads = Vec::new();
    while let Some(flag) = words.next_if(|it| it.text.starts_with('-') || it.text == "cover") {
        let value = words.next_if(|_| takes_value.split_whitespace().any(|it| it == flag.text));
        if ["-i", "--require"].contains(&flag.text.as_str()) {
            preloads.extend(value.into_iter().flat_map(|it| [Word::literal("--require"), it]));
        }
    }
    if words.peek().is_some_and(|it| !["report", "check-coverage", "merge"].contains(&&*it.text)) {
        step.words = words.filter(|it| !is_istanbul || it.text != "--").collect();
        if step.program().ends_with("mocha") || step.program() == "node" {
            step.words.splice(1..1, preloads);
        }
    }
    step
}
