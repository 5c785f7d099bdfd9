//! Tells which files one call of a framework would run.

use globset::GlobSet;
use localdost_domain::{Snapshot, extension};
use regex::RegexSet;

use super::{
    framework::{Call, Framework},
    package::{Package, below, globs, join, parent},
    settings::{Settings, mocha_options},
};
use crate::Workspace;

const SCRIPTS: [&str; 9] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "coffee"];
const BY_NAME: &str = "**/*.{test,spec}.*";
const NODE_NAMES: [&str; 4] = ["**/test/**/*", "**/test", "**/test-*", "**/*[._-]test"];

/// Where a setting cannot be read, it errs on the side of more files.
#[derive(Debug, Clone)]
pub struct TestFiles {
    folder: String,
    /// A file must match one of `globs` or `patterns`.
    globs: GlobSet,
    patterns: RegexSet,
    /// And one of each of these, unless there are none.
    pub roots: Vec<String>,
    filters: RegexSet,
    ignored_globs: GlobSet,
    ignored_patterns: RegexSet,
}

pub fn is_script(path: &str) -> bool {
    SCRIPTS.contains(&extension(path)) && !path.ends_with(".d.ts")
}

impl TestFiles {
    pub fn of(files: &dyn Snapshot, package: &Package, call: &Call, settings: &Settings) -> Self {
        let folder = &call.start.folder;
        let home = settings.path.as_deref().map_or(folder.as_str(), parent);
        let operands = call.operands.iter().map(|it| it.text.clone());
        let mut operands: Vec<_> = operands.filter(|it| !it.contains(['$', '`'])).collect();
        let set = |key: &str| [call.values(&[&format!("--{key}")]), settings.get(key)].concat();
        let from = |base: &str, paths: Vec<String>| -> Vec<String> {
            paths.iter().map(|it| join(base, it.trim_start_matches("<rootDir>"))).collect()
        };
        let [mut wanted, mut patterns, mut roots, mut filters, mut ignored, mut ignored_patterns] =
            [const { Vec::<String>::new() }; 6];
        match call.framework {
            Framework::Playwright => {
                roots = from(home, settings.get("testDir"));
                wanted = settings.get("testMatch").iter().map(|it| join("**", it)).collect();
                wanted.push(BY_NAME.to_owned());
                if settings.mentions("testMatch") {
                    wanted.push("**/*.{e2e,e2e-spec,pw}.*".to_owned());
                }
                filters = operands;
            }
            Framework::Vitest => {
                // Coverage and dependencies have an `include` too.
                let is_for_tests =
                    |it: &String| ["test", "spec"].iter().any(|word| it.contains(word));
                wanted = settings
                    .get("include")
                    .into_iter()
                    .filter(is_for_tests)
                    .map(|it| join("**", &it))
                    .collect();
                if wanted.is_empty()
                    || settings.mentions("projects")
                    || settings.mentions("workspace")
                {
                    wanted.push(BY_NAME.to_owned());
                }
                filters = operands.iter().map(|it| regex::escape(&join("", it))).collect();
            }
            Framework::Jest => {
                let root = join(home, &set("rootDir").pop().unwrap_or_default());
                let (negated, named): (Vec<_>, Vec<_>) =
                    set("testMatch").into_iter().partition(|it| it.starts_with('!'));
                (wanted, patterns) = (from("**", named), set("testRegex"));
                let has_projects = settings.mentions("projects");
                if has_projects || (wanted.is_empty() && patterns.is_empty()) {
                    wanted.extend(
                        [BY_NAME, "**/{test,spec}.*", "**/__tests__/**/*"].map(str::to_owned),
                    );
                }
                if !has_projects {
                    roots = from(&root, set("roots"));
                    ignored = negated.iter().map(|it| it[1..].to_owned()).collect();
                    let start = format!("^/{}", regex::escape(&root));
                    let rooted = |it: &String| it.replace("<rootDir>", start.trim_end_matches('/'));
                    ignored_patterns = set("testPathIgnorePatterns").iter().map(rooted).collect();
                }
                filters =
                    operands.iter().map(|it| it.trim_start_matches("./").to_owned()).collect();
            }
            Framework::Mocha => {
                let old = mocha_options(files, call);
                operands.extend(old.iter().flat_map(|it| &it.operands).map(|it| it.text.clone()));
                operands.extend(settings.get("spec"));
                if operands.is_empty() {
                    operands.push("test".to_owned());
                }
                let is_deep = !set("recursive").is_empty()
                    || call.operands.iter().any(|it| it.text.contains(['$', '`']))
                    || old.is_some_and(|it| !it.values(&["--recursive"]).is_empty());
                let inside = if is_deep { "/**/*" } else { "/*" };
                wanted = from(folder, operands)
                    .iter()
                    .flat_map(|it| ["", ".js", inside].map(|end| format!("{it}{end}")))
                    .collect();
                ignored = from(folder, [set("ignore"), set("exclude")].concat());
            }
            Framework::Jasmine if operands.is_empty() => {
                let base = join(folder, &settings.get("spec_dir").pop().unwrap_or_default());
                let (negated, named): (Vec<_>, Vec<_>) =
                    settings.get("spec_files").into_iter().partition(|it| it.starts_with('!'));
                ignored = negated.iter().map(|it| join(&base, &it[1..])).collect();
                wanted = from(
                    &base,
                    if named.is_empty() { vec!["**/*[sS]pec.*".to_owned()] } else { named },
                );
            }
            Framework::Jasmine => wanted = from(folder, operands),
            Framework::NodeTest => {
                let is_typed = call.start.program() == "tsx"
                    || package.depends_on("typescript")
                    || call.flags.iter().flatten().any(|it| it.text.contains("-types"));
                let ends = if is_typed { "{js,mjs,cjs,ts,mts,cts}" } else { "{js,mjs,cjs}" };
                if operands.is_empty() {
                    operands.push(String::new());
                }
                for operand in from(folder, operands) {
                    wanted.extend(NODE_NAMES.map(|name| join(&operand, &format!("{name}.{ends}"))));
                    if operand.rsplit('/').next() == Some("test") {
                        wanted.push(format!("{operand}/**/*.{ends}"));
                    }
                    wanted.push(operand);
                }
            }
        }
        // A pattern that only JavaScript can read must not hide every file.
        let any = |patterns: &[String]| {
            RegexSet::new(patterns).or_else(|_| RegexSet::new(["(?i)test|spec"]))
        };
        Self {
            folder: package.folder.clone(),
            globs: globs(wanted),
            patterns: any(&patterns).unwrap_or_default(),
            roots,
            filters: RegexSet::new(filters).unwrap_or_default(),
            ignored_globs: globs(ignored),
            ignored_patterns: RegexSet::new(ignored_patterns).unwrap_or_default(),
        }
    }

    /// As the checkout is now, with what a build has written.
    pub fn in_checkout(&self, workspace: &Workspace<'_>) -> Vec<String> {
        let all = workspace.files_in(&self.folder);
        let paths = all.iter().filter_map(|it| it.strip_prefix(workspace.root()).ok()?.to_str());
        paths.filter(|it| self.contains(it)).map(str::to_owned).collect()
    }

    /// `path` is from the repo's root.
    pub fn contains(&self, path: &str) -> bool {
        let whole = format!("/{path}");
        is_script(path)
            && below(&self.folder, path).is_some()
            && (self.globs.is_match(path) || self.patterns.is_match(&whole))
            && (self.roots.is_empty() || self.roots.iter().any(|root| below(root, path).is_some()))
            && (self.filters.is_empty() || self.filters.is_match(&whole))
            && !self.ignored_globs.is_match(path)
            && !self.ignored_patterns.is_match(&whole)
    }
}
