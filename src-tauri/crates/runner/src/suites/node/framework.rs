//! Knows each framework's command, and what its arguments mean.

use localdost_domain::file_name;

use super::{scripts::Step, shell::Word};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    Playwright,
    Vitest,
    Jest,
    Mocha,
    Jasmine,
    NodeTest,
}

/// Programs that run a framework's command for it, and that it may need.
const LAUNCHERS: [&str; 7] =
    ["node", "tsx", "ts-node", "babel-node", "dotenv", "dotenvx", "env-cmd"];

impl Framework {
    /// Where the names of their files are alike, an earlier one has the first claim.
    pub const ALL: [Self; 6] =
        [Self::Playwright, Self::Vitest, Self::Jest, Self::Mocha, Self::Jasmine, Self::NodeTest];

    pub fn name(self) -> &'static str {
        match self {
            Self::Playwright => "Playwright",
            Self::Vitest => "Vitest",
            Self::Jest => "Jest",
            Self::Mocha => "Mocha",
            Self::Jasmine => "Jasmine",
            Self::NodeTest => "node:test",
        }
    }

    /// The package that brings it, and its plainest command.
    pub fn package(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Playwright => Some(("@playwright/test", "playwright test")),
            Self::Vitest => Some(("vitest", "vitest")),
            Self::Jest => Some(("jest", "jest")),
            Self::Mocha => Some(("mocha", "mocha")),
            Self::Jasmine => Some(("jasmine", "jasmine")),
            Self::NodeTest => None,
        }
    }

    /// With the number of words that start it.
    pub fn called_by(step: &Step) -> Option<(Self, usize)> {
        let reach = if LAUNCHERS.contains(&step.program()) { step.words.len() } else { 1 };
        let named = step.words.iter().take(reach).enumerate().find_map(|(at, word)| {
            let next = step.words.get(at + 1).map_or("", |it| it.text.as_str());
            let is_own_file = word.text.contains('.') && !word.text.contains("node_modules");
            match (file_name(&word.text).split('.').next()?, next) {
                _ if is_own_file => None,
                ("playwright", "test") => Some((Self::Playwright, at + 2)),
                ("vitest", "bench" | "typecheck") => None,
                ("vitest", "run" | "watch" | "dev") => Some((Self::Vitest, at + 2)),
                ("vitest", _) => Some((Self::Vitest, at + 1)),
                ("jest", _) => Some((Self::Jest, at + 1)),
                ("react-scripts" | "craco" | "react-app-rewired" | "tsdx", "test") => {
                    Some((Self::Jest, at + 2))
                }
                ("mocha" | "_mocha" | "ts-mocha", _) => Some((Self::Mocha, at + 1)),
                ("jasmine", _) => Some((Self::Jasmine, at + 1)),
                _ => None,
            }
        });
        let is_node = ["node", "tsx"].contains(&step.program()) && step.has(&["--test"]);
        named.or(is_node.then_some((Self::NodeTest, 1)))
    }

    /// The flags whose value may be the next word.
    fn flags_with_value(self) -> &'static str {
        match self {
            Self::Playwright => {
                "-c --config -g --grep --grep-invert --project --reporter -j --workers --retries \
                 --timeout --output --shard --trace --browser --max-failures --repeat-each"
            }
            Self::Vitest => {
                "-c --config -r --root --dir --project --reporter --outputFile --environment --mode \
                 --pool -t --testNamePattern --exclude --shard --bail --retry --maxWorkers \
                 --minWorkers --testTimeout --workspace"
            }
            Self::Jest => {
                "-c --config --rootDir --roots --env --testEnvironment -w --maxWorkers -t \
                 --testNamePattern --reporters --coverageReporters --coverageDirectory \
                 --coverageThreshold --collectCoverageFrom --testPathPattern --testPathPatterns \
                 --testPathIgnorePatterns --testMatch --testRegex --testTimeout --projects \
                 --selectProjects --ignoreProjects --outputFile --shard --setupFiles \
                 --setupFilesAfterEnv --preset"
            }
            Self::Mocha => {
                "-r --require -R --reporter -O --reporter-option --reporter-options -t --timeout \
                 -s --slow -u --ui -g --grep -f --fgrep --config --opts --package --file --ignore \
                 --exclude --extension --compilers --globals --retries -j --jobs -n --node-option \
                 --loader --import -p --project --spec --watch-files --watch-extensions"
            }
            Self::Jasmine => "--config --require --helper --filter --reporter",
            Self::NodeTest => {
                "-r --require --import --loader --experimental-loader -C --conditions --env-file \
                 --test-reporter --test-reporter-destination --test-name-pattern --test-timeout \
                 --test-skip-pattern --test-concurrency --test-shard --tsconfig \
                 --test-coverage-include --test-coverage-exclude"
            }
        }
    }

    /// Flags that watch, stop early, rewrite snapshots, or set what is reported.
    fn is_dropped(self, flag: &str) -> bool {
        let own = match self {
            Self::Playwright => "-u -x --headed --debug --output --trace --retries --max-failures",
            Self::Vitest => "-u -w --run --open --changed --passWithNoTests",
            Self::Jest => {
                "-u -b -o --onlyChanged --json --notify --ci --passWithNoTests --forceExit"
            }
            Self::Mocha => "-w -b -R -O --forbid-only",
            Self::Jasmine => "--fail-fast --stop-on-failure",
            Self::NodeTest => "--test --experimental-test-coverage",
        };
        let starts = "--watch --coverage --no-coverage --collectCoverage --reporter --outputFile \
            --update --bail --shard --parallel --inspect --test-reporter --test-coverage --test-shard";
        own.split_whitespace().any(|it| it == flag)
            || starts.split_whitespace().any(|it| flag.starts_with(it))
            || (flag == "--ui" && self != Self::Mocha)
    }
}

/// Each takes all words up to the next flag.
const JEST_LISTS: &str = "--roots --reporters --coverageReporters --testPathIgnorePatterns \
    --testMatch --testRegex --projects --selectProjects --ignoreProjects --setupFiles \
    --setupFilesAfterEnv";

/// One call of a framework in a script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub framework: Framework,
    /// Its words only start the framework.
    pub start: Step,
    /// Each with its values, where those are words of their own.
    pub flags: Vec<Vec<Word>>,
    /// Files, folders, globs or filters.
    pub operands: Vec<Word>,
}

impl Call {
    pub fn of(step: &Step) -> Option<Self> {
        let (framework, length) = Framework::called_by(step)?;
        let mut start = step.clone();
        let rest = start.words.split_off(length);
        if framework == Framework::Vitest {
            start.words.pop_if(|it| ["run", "watch", "dev"].contains(&it.text.as_str()));
        }
        let (mut flags, mut operands) = (Vec::new(), Vec::new());
        let mut words = rest.into_iter().take_while(|it| !it.ends_arguments()).peekable();
        while let Some(word) = words.next() {
            let (name, attached) = word.text.split_once('=').unwrap_or((&word.text, ""));
            if !name.starts_with('-') {
                operands.push(word);
                continue;
            }
            let takes_value =
                framework.flags_with_value().split_whitespace().any(|it| it == word.text);
            let is_value = |it: &Word| {
                let is_plain =
                    ["true", "false"].contains(&&*it.text) || it.text.parse::<u32>().is_ok();
                !it.text.starts_with('-')
                    && (takes_value || is_plain || (name.contains('.') && attached.is_empty()))
            };
            let value = words.next_if(is_value);
            let is_list =
                framework == Framework::Jest && JEST_LISTS.split(' ').any(|it| it == word.text);
            let more =
                std::iter::from_fn(|| words.next_if(|it| is_list && !it.text.starts_with('-')));
            let more: Vec<Word> = more.collect();
            if name.starts_with("--testPathPattern") || name == "--spec" {
                operands.push(value.unwrap_or_else(|| Word::literal(attached)));
            } else if name != "--" && !framework.is_dropped(name) {
                flags.push([word].into_iter().chain(value).chain(more).collect());
            }
        }
        Some(Self { framework, start, flags, operands })
    }

    /// What the flags of these names are set to. A flag with no value gives an empty text.
    pub fn values(&self, names: &[&str]) -> Vec<String> {
        let value = |flag: &Vec<Word>| {
            let (name, attached) = flag[0].text.split_once('=').unwrap_or((&flag[0].text, ""));
            names.contains(&name).then(|| match &flag[1..] {
                [] => vec![attached.to_owned()],
                given => given.iter().map(|it| it.text.clone()).collect(),
            })
        };
        self.flags.iter().filter_map(value).flatten().collect()
    }
}
