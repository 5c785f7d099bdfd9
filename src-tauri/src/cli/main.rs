//! The `localdost` command. Results go to standard output, progress and errors to standard error.

mod args;
mod audit;
mod doctor;
mod dot_settings;
mod dots;
mod eval;
mod exchanges;
mod github;
mod inbox;
mod keys;
mod marks;
mod output;
mod progress;
mod review;
mod runs;
mod serve;
mod storage;
mod tracker_flags;
mod trackers;
mod waiting;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use localdost_app::App;
use localdost_domain::Result;
use localdost_secrets::Masked;

use self::args::{Cli, Command, DotCommand};

const COULD_NOT_DO_ITS_JOB: u8 = 2;

fn main() -> ExitCode {
    let command = Cli::parse().command;
    if matches!(&command, Command::Review(args) if args.pull.pr.is_none()) {
        #[expect(unsafe_code, reason = "no other thread has started yet")]
        unsafe {
            localdost_app::start_git_without_certificates();
        }
    }
    run(command).unwrap_or_else(|error| {
        output::print_error(&error);
        ExitCode::from(COULD_NOT_DO_ITS_JOB)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    if let Command::Completions { shell } = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "localdost", &mut script);
        let script = Masked::exempt(String::from_utf8_lossy(&script).into_owned());
        return output::print_masked_file(&script).map(|()| ExitCode::SUCCESS);
    }
    let app = App::open()?;
    app.log_panics();
    let adds_files = matches!(command, Command::Review(_) | Command::Dot(DotCommand::Check { .. }));
    let status = dispatch(&app, command);
    app.log_failure("A command", status.as_ref().err());
    if adds_files && status.is_ok() {
        app.prune_daily();
    }
    status
}

fn dispatch(app: &App, command: Command) -> Result<ExitCode> {
    match command {
        Command::Review(args) => return review::review(app, &args),
        Command::Audit(command) => return audit::run(app, *command),
        Command::Demo { format } => review::demo(app, format),
        Command::Dot(command) => dots::run(app, command),
        Command::Run(command) => return runs::run(app, command),
        Command::Inbox(command) => inbox::run(app, command),
        Command::Github(command) => github::run(app, command),
        Command::Key(command) => keys::run(app, command),
        Command::Tracker(command) => trackers::run(app, command),
        Command::Doctor(args) => return doctor::run(app, args),
        Command::Eval(args) => return eval::run(app, *args),
        Command::Serve(args) => serve::serve(app, &args),
        Command::Storage(args) => storage::run(app, args),
        Command::Completions { .. } => unreachable!("it needs no app"),
    }?;
    Ok(ExitCode::SUCCESS)
}
