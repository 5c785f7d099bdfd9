//! `localdost doctor`.

use std::process::ExitCode;

use localdost_app::{
    App,
    api::{Checkup, Health, ModelChoice},
};
use localdost_domain::{Error, Result};
use serde_json::json;

use crate::{
    args::{DoctorArgs, ModelArgs},
    output,
    progress::Terminal,
};

pub fn run(app: &App, DoctorArgs { printing, model }: DoctorArgs) -> Result<ExitCode> {
    let ModelArgs { model, model_url, context_tokens } = model;
    let choice = ModelChoice { model, model_url, context_tokens };
    let checks = Terminal::watch(false, |terminal| {
        let checks = app.doctor(choice, terminal);
        if terminal.is_cancelled() { Err(Error::cancelled()) } else { checks }
    })?;
    let is_ok = checks.iter().all(|check| check.state != Health::Failed);
    printing.print(&json!({ "ok": is_ok, "checks": checks }), || {
        output::columns(checks.iter().flat_map(rows))
    })?;
    Ok(if is_ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn rows(check: &Checkup) -> impl Iterator<Item = [String; 3]> {
    let state = match check.state {
        Health::Ok => "ok",
        Health::Missing => "missing",
        Health::Failed => "FAILED",
    };
    let fix = check.fix.clone().map(|fix| [String::new(), String::new(), fix]);
    [[state.to_owned(), check.name.clone(), check.detail.clone()]].into_iter().chain(fix)
}
