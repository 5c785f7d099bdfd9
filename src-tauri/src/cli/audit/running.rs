//! An audit in the foreground. On a terminal its questions are asked there.

use std::{process::ExitCode, thread, time::Duration};

use localdost_app::{
    App,
    api::{AuditAnswer, AuditResume, RunRef},
};
use localdost_domain::{
    Audit, AuditOrder, AuditState, Conclusion, Error, Pause, Result, words::count,
};

use crate::{
    COULD_NOT_DO_ITS_JOB,
    args::{AuditArgs, Format},
    output,
    progress::{self, Terminal},
};

const LOOK_EVERY: Duration = Duration::from_millis(100);

pub fn start(app: &App, order: AuditOrder, args: &AuditArgs) -> Result<ExitCode> {
    if args.estimate {
        return estimate(app, order, args.format).map(|()| ExitCode::SUCCESS);
    }
    let resume = args.resume.as_deref().map(|id| resume_of(app, id, &order)).transpose()?;
    let audit = Terminal::watch(args.verbose, |terminal| match resume {
        Some(resume) => app.run_audit_again(resume, terminal),
        None => app.run_audit(order, terminal),
    })?;
    finish(app, audit, args.format, args.yes)
}

pub fn answer(app: &App, answer: AuditAnswer, format: Format) -> Result<ExitCode> {
    finish(app, go_on(app, answer, false)?, format, false)
}

fn estimate(app: &App, order: AuditOrder, format: Format) -> Result<()> {
    let preview = app.preview_audit(order)?;
    if matches!(format, Format::Json | Format::Sarif) {
        return output::print_json(&preview);
    }
    let (files, lines) = (preview.inventory.files as usize, preview.inventory.lines as usize);
    let size = format!("The scope has {} with {}.", count(files, "file"), count(lines, "line"));
    output::print(&output::safe_lines(
        &[vec![size, preview.cost], preview.notes].concat().join("\n"),
    ))
}

fn resume_of(app: &App, id: &str, order: &AuditOrder) -> Result<AuditResume> {
    let Audit { summary, .. } = app.audit(id)?;
    if summary.protocol != order.protocol {
        return Err(Error::bad_input(
            format!("Audit {id} is a {} audit.", summary.protocol),
            format!("Run `localdost audit {} --resume {id}`.", summary.protocol),
        ));
    }
    Ok(AuditResume {
        run_id: summary.run_id,
        model: order.review.model.clone(),
        model_url: order.review.model_url.clone(),
        lighter_model: order.tribunal.lighter_model.clone(),
        context_tokens: order.review.context_tokens,
        max_tokens: order.review.max_tokens,
        concurrency: order.concurrency,
        skip_lenses: Some(order.tribunal.skip_lenses.clone()),
        yes: Some(order.yes),
    })
}

fn go_on(app: &App, answer: AuditAnswer, yes: bool) -> Result<Audit> {
    let run_id = app.record_answer(answer)?;
    let resume = AuditResume { run_id, yes: Some(yes), ..AuditResume::default() };
    Terminal::watch(false, |terminal| app.run_audit_again(resume, terminal))
}

fn finish(app: &App, mut audit: Audit, format: Format, yes: bool) -> Result<ExitCode> {
    while let Some(pause) = &audit.result.pause
        && let Some((choice, note)) = ask(pause)?
    {
        let (run_id, pause_id) = (audit.summary.run_id.clone(), Some(pause.id.clone()));
        audit = go_on(app, AuditAnswer { run_id, pause_id, choice, note }, yes)?;
    }
    output::print_audit(&audit, format)?;
    Ok(ExitCode::from(match (audit.summary.state, audit.summary.conclusion) {
        (AuditState::Stopped, _) => COULD_NOT_DO_ITS_JOB,
        (_, Conclusion::Failure) => 1,
        (AuditState::Done, _) if audit.result.incomplete.is_empty() => 0,
        _ => 3,
    }))
}

/// The choice and its note. `None` leaves the question for later.
fn ask(pause: &Pause) -> Result<Option<(String, Option<String>)>> {
    let choices = pause.choices.iter().zip(1..).map(|(it, number)| {
        let mark = if pause.recommended.as_ref() == Some(&it.id) { " (recommended)" } else { "" };
        format!("  {number}. {}{mark}: {}\n", it.label, it.effect)
    });
    let details = pause.details.join("\n");
    let mut text = format!("\n{}\n{details}\n{}", pause.question, choices.collect::<String>());
    let choice = loop {
        let typed = progress::prompt(&format!("{text}Type a number, or Enter to answer later:"))?;
        let Some(typed) = typed.filter(|it| !it.is_empty()) else { return Ok(None) };
        let mut numbered = pause.choices.iter().zip(1..);
        match numbered.find(|(it, number)| it.id == typed || number.to_string() == typed) {
            Some((choice, _)) => break choice.id.clone(),
            None => text = "That is none of the choices. ".to_owned(),
        }
    };
    let label = pause.note_label.as_ref().filter(|_| choice == pause.choices[0].id);
    let note = label.map(|it| progress::prompt(&format!("{it}, or Enter for none:")));
    Ok(Some((choice, note.transpose()?.flatten())))
}

/// For an audit that goes on in another thread or process. Returns it once it has stopped.
pub fn wait_for(app: &App, run_id: &str) -> Result<Audit> {
    Terminal::watch(false, |terminal| {
        terminal.step_started("Waiting for the audit");
        loop {
            let audit = app.audit(run_id)?;
            if audit.summary.state != AuditState::Running {
                return Ok(audit);
            } else if terminal.is_cancelled() {
                app.close();
                return Err(Error::cancelled());
            }
            thread::sleep(LOOK_EVERY);
        }
    })
}

pub fn cancel(app: &App, id: &str) -> Result<()> {
    let run_id = app.audit(id)?.summary.run_id;
    match app.cancel_audit(RunRef { run_id: run_id.clone() })? {
        true => output::print(&output::safe_lines(&wait_for(app, &run_id)?.summary.headline)),
        false => output::print(&format!("Audit {run_id:.8} was not running.")),
    }
}
