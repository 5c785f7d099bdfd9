//! Shows the sandbox the programs that a `tests:` block is likely to start.

use localdost_domain::TestSetup;

use crate::Workspace;

/// A script or a Makefile may start these without the block naming them.
const TOOLCHAINS: &str = "node npm npx pnpm yarn bun deno python3 python uv go cargo rustc rustdoc \
    java javac mvn gradle ruby bundle php composer dotnet make";
/// The word after one of these is a program too.
const LEAD_INS: &str = "env exec time timeout nice nohup command xvfb-run if then else do while !";

/// Shows the common toolchains, and the programs that the block's command lines name. One that
/// the user lacks is left for the shell to report.
pub fn use_named_tools(workspace: &mut Workspace<'_>, setup: &TestSetup) {
    let lines = [&setup.setup, &setup.command, &setup.start].into_iter().flatten();
    let named = lines.flat_map(|line| programs(line));
    for name in TOOLCHAINS.split_whitespace().map(str::to_owned).chain(named) {
        // A version manager's shim needs the home folder, and would hide the system's program.
        let is_shim =
            |path: &std::path::Path| path.parent().is_some_and(|it| it.ends_with("shims"));
        if workspace.lab.machine.tool(&name).is_ok_and(|it| !is_shim(&it.program)) {
            let _ = workspace.use_tool(&name);
        }
    }
}

fn programs(line: &str) -> Vec<String> {
    let mut programs = Vec::new();
    for command in line.split(['\n', ';', '&', '|', '(', ')', '`']) {
        let mut words = command.split_whitespace().map(|it| it.trim_matches(['"', '\'']));
        let leads_in = |word: &str| {
            word.contains('=')
                || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                || LEAD_INS.split(' ').any(|it| it == word)
        };
        match words.find(|it| !leads_in(it)) {
            Some("cargo") => programs.extend(words.next().map(|it| format!("cargo-{it}"))),
            program => programs.extend(program.map(str::to_owned)),
        }
    }
    programs.retain(|it| it.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c)));
    programs
}
