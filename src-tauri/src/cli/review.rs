//! `localdost review` and `localdost demo`.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    process::ExitCode,
};

use localdost_app::{App, Job, Source};
use localdost_domain::{
    Conclusion, Error, Result, Review, ReviewOptions, Run, TestOptions, TestsRepo,
};

use crate::{
    args::{Format, ListFormat, ReviewArgs, TestArgs},
    github, output,
    progress::Terminal,
    runs,
};

const LARGEST_PATCH_MB: u64 = 256;

pub fn review(app: &App, args: &ReviewArgs) -> Result<ExitCode> {
    let defaults = args.reviewer.options(&args.model);
    let options = ReviewOptions {
        block_on: args.block_on,
        show_from: args.show_from.unwrap_or(defaults.show_from),
        min_confidence: args.min_confidence.unwrap_or(defaults.min_confidence),
        ..defaults
    };
    let patch = args.diff.as_deref().map(read_patch).transpose()?;
    let (repo, base) = (args.repo.as_path(), args.base.as_deref());
    let (pull, mut tests) = (github::fetch(app, &args.pull)?, test_options(&args.testing));
    let source = match (&pull, &patch) {
        (Some(pull), _) => {
            tests = pull.tests(tests, args.pull.run_untrusted);
            pull.source()
        }
        (_, Some((name, bytes))) => Source::Patch { name, bytes },
        _ if args.worktree => Source::Worktree { repo, base },
        _ => Source::Commits { repo, base, head: args.head.as_deref() },
    };
    let job = Job {
        queued: None,
        source,
        description: args.description.as_deref(),
        options,
        tests,
        tests_repo: tests_repo(&args.testing),
        junit: args.testing.junit.clone(),
        coverage: args.testing.coverage.clone(),
    };
    let run = Terminal::watch(args.verbose, |terminal| app.run_review(job, terminal))?;
    output::print_run(&run, args.format)?;
    if args.pull.post {
        github::post(app, &run)?;
    }
    Ok(exit_status(&run.review))
}

/// With a whole path, which holds when the window checks the run again.
fn tests_repo(args: &TestArgs) -> Option<TestsRepo> {
    let given = args.tests_repo.as_ref()?;
    let path = std::path::absolute(localdost_app::expand_home(given))
        .map_or(given.clone(), |it| it.display().to_string());
    Some(TestsRepo { path, branch: args.tests_repo_branch.clone() })
}

fn test_options(args: &TestArgs) -> TestOptions {
    TestOptions {
        scope: args.tests.into(),
        allow_network: args.allow_network,
        allow_unsandboxed: args.allow_unsandboxed,
        app_url: args.app_url.clone(),
        timeout_seconds: args.test_timeout,
        memory_mb: args.test_memory,
        budget_seconds: args.budget,
    }
}

pub fn exit_status(review: &Review) -> ExitCode {
    ExitCode::from(match review.conclusion {
        Conclusion::Failure => 1,
        _ if !review.incomplete.is_empty() => 3,
        _ => 0,
    })
}

/// The patch's name and bytes.
fn read_patch(path: &Path) -> Result<(String, Vec<u8>)> {
    let unreadable = |error: io::Error| {
        Error::bad_input(
            format!("The patch {} could not be read: {error}.", path.display()),
            "Give --diff a file made by `git diff`, or - for standard input.",
        )
    };
    let (name, reader): (_, Box<dyn Read>) = if path == Path::new("-") {
        ("standard input".into(), Box::new(io::stdin()))
    } else {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (name, Box::new(File::open(path).map_err(unreadable)?))
    };
    let (limit, mut bytes) = (LARGEST_PATCH_MB << 20, Vec::new());
    if reader.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit {
        return Err(Error::bad_input(
            format!("The patch {name} is larger than {LARGEST_PATCH_MB} MB."),
            "Review the clone instead, with --base and --head.",
        ));
    }
    Ok((name.into_owned(), bytes))
}

pub fn demo(app: &App, format: ListFormat) -> Result<()> {
    let reviewed = Terminal::watch(false, |terminal| app.run_demo(terminal))?;
    if let ListFormat::Json = format {
        return output::print_json(&reviewed);
    }
    reviewed.iter().take(1).try_for_each(|run| output::print_run(run, Format::Text))?;
    let summaries: Vec<_> = reviewed.iter().map(Run::summary).collect();
    output::print(&format!(
        "\nThe demo shop is in {}. Its branches:\n\n{}\n\n\
         Read another with `localdost run show ID`, or open them all with `localdost-desktop`.",
        app.demo_repo().display(),
        runs::table(&summaries)
    ))
}
