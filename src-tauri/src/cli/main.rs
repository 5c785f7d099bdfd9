//! The `localdost` command. Results go to standard output, progress and errors to standard error.

mod args;
mod output;
mod progress;
mod review;
mod runs;

use std::process::ExitCode;

use clap::Parser;
use localdost_app::App;
use localdost_domain::Result;

use self::args::{Cli, Command, RunCommand};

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
        Command::Run(RunCommand::List { limit, format }) => runs::list(&app, limit, format),
        Command::Run(RunCommand::Show { id, format }) => output::print_run(&app.run(&id)?, format),
        Command::Run(RunCommand::Log { id }) => runs::log(&app, &id),
        Command::Run(RunCommand::Cancel { id }) => runs::cancel(&app, &id),
        Command::Run(RunCommand::Delete { id }) => runs::delete(&app, &id),
    }?;
    Ok(ExitCode::SUCCESS)
}
