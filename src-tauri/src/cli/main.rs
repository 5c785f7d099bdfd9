//! The `localdost` command. Results go to standard output, progress and errors to standard error.

mod args;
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
mod trackers;
mod waiting;

use std::process::ExitCode;

use clap::Parser;
use localdost_app::App;
use localdost_domain::Result;

use self::args::{Cli, Command};

const COULD_NOT_DO_ITS_JOB: u8 = 2;

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        output::print_error(&error);
        ExitCode::from(COULD_NOT_DO_ITS_JOB)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    let app = App::open()?;
    match command {
        Command::Review(args) => return review::review(&app, &args),
        Command::Demo { format } => review::demo(&app, format),
        Command::Dot(command) => dots::run(&app, command),
        Command::Run(command) => return runs::run(&app, command),
        Command::Inbox(command) => inbox::run(&app, command),
        Command::Github(command) => github::run(&app, command),
        Command::Key(command) => keys::run(&app, command),
        Command::Tracker(command) => trackers::run(&app, command),
        Command::Doctor(args) => return doctor::run(&app, args),
        Command::Eval(args) => return eval::run(&app, *args),
        Command::Serve(args) => serve::serve(&app, &args),
    }?;
    Ok(ExitCode::SUCCESS)
}
