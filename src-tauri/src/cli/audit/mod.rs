//! `localdost audit`.

mod orders;
mod running;

use std::process::ExitCode;

use localdost_app::{
    App,
    api::{
        AuditAnswer, AuditBranch, AuditExport, AuditFormat, FilingOutcome, FindingMark,
        FindingSelection, Nothing, RunRef, TelemetryOrder,
    },
};
use localdost_domain::{Audit, Error, FindingStanding, Result, Severity, words::shorten};
use localdost_secrets::Masked;

pub use self::running::wait_for;
use crate::{
    args::{AuditCommand, Printing},
    output,
};

pub fn run(app: &App, command: AuditCommand) -> Result<ExitCode> {
    use AuditCommand::*;
    match command {
        Project(args) => return running::start(app, orders::project(&args), &args.common),
        Tribunal(args) => return running::start(app, orders::tribunal(&args), &args.common),
        DeepDive(args) => return running::start(app, orders::deep_dive(&args), &args.common),
        Board(args) => return running::start(app, orders::board(&args), &args.common),
        Answer { id: run_id, choice, note, format } => {
            let answer = AuditAnswer { run_id, pause_id: None, choice, note };
            return running::answer(app, answer, format);
        }
        List(printing) => list(app, printing),
        Show { id, finding: None, format } => output::print_audit(&app.audit(&id)?, format),
        Show { id, finding: Some(finding), .. } => {
            output::print_finding(app.audit(&id)?.finding(&finding)?)
        }
        File { id: run_id, findings: mut finding_ids, from, questions, script, printing } => {
            if let Some(least) = from {
                finding_ids.extend(at_least(&app.audit(&run_id)?, least, questions)?);
            }
            let (with_questions, as_script) = (questions, script);
            file(app, FindingSelection { run_id, finding_ids, with_questions, as_script }, printing)
        }
        NotARisk { id: run_id, finding: finding_id, reason, undo } => {
            app.mark_finding(FindingMark { run_id, finding_id, reason })?;
            output::print(if undo { "The mark is taken back." } else { "Marked Not a risk." })
        }
        Patch { id: run_id } => {
            let export = app.export_audit(AuditExport { run_id, format: AuditFormat::Patch })?;
            // A masked patch would not apply.
            output::print_masked_file(&Masked::exempt(export.text))
        }
        Branch { id: run_id, name } => {
            let name = app.branch_audit(AuditBranch { run_id, name })?;
            output::print(&format!("The fixes are on the new branch {name}. Nothing is pushed."))
        }
        Telemetry { id: run_id, tag } => {
            let export = app.audit_telemetry(TelemetryOrder { run_id, tag })?;
            output::print_log_line(&format!("Wrote {}. It is not sent.", export.file_name));
            output::print_file(&export.text)
        }
        Cancel { id } => running::cancel(app, &id),
        Delete { id } => {
            let run_id = app.audit(&id)?.summary.run_id;
            app.delete_audit(RunRef { run_id: run_id.clone() })?;
            output::print(&format!("Deleted audit {run_id}."))
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

fn list(app: &App, printing: Printing) -> Result<()> {
    let audits = app.list_audits(Nothing {})?;
    printing.print(&audits, || match audits.as_slice() {
        [] => "No audits yet. `localdost audit --help` says what each is for.".into(),
        _ => output::columns(audits.iter().map(|it| {
            [
                format!("{:.8}", it.run_id),
                it.protocol.to_string(),
                shorten(&it.repo_name, 20),
                it.state_in_words().to_owned(),
                shorten(&it.headline, 100),
            ]
        })),
    })
}

fn at_least(audit: &Audit, least: Severity, with_questions: bool) -> Result<Vec<String>> {
    let open = audit.result.findings.iter().filter(|it| it.is_open() && it.severity >= least);
    let wanted = open.filter(|it| with_questions || it.standing != FindingStanding::Question);
    let ids: Vec<String> = wanted.map(|it| it.id.clone()).collect();
    if ids.is_empty() {
        return Err(Error::bad_input(
            format!("No open finding is {least} or worse."),
            format!("`localdost audit show {:.8}` lists them.", audit.summary.run_id),
        ));
    }
    Ok(ids)
}

fn file(app: &App, selection: FindingSelection, printing: Printing) -> Result<()> {
    let filed = app.file_findings(selection)?;
    printing.print(&filed, || {
        let rows = output::columns(filed.rows.iter().map(|it| {
            let draft = it.draft_id.as_ref().map(|id| format!("{id:.8}")).unwrap_or_default();
            [it.name.clone(), format!("{:?}", it.outcome).to_lowercase(), draft, it.detail.clone()]
        }));
        let next = match &filed.script {
            Some(path) => {
                format!("Nothing is filed until you run sh on {}.", output::safe_lines(path))
            }
            None if filed.rows.iter().any(|it| it.outcome == FilingOutcome::Drafted) => {
                "Nothing is filed until you run `localdost inbox approve ID`.".to_owned()
            }
            None => String::new(),
        };
        format!("{rows}\n\n{next}")
    })?;
    match filed.rows.iter().find(|it| it.outcome == FilingOutcome::Failed) {
        Some(row) => Err(Error::system(
            format!("{} was not drafted. {}", row.name, row.detail),
            "Once that is mended, run this again. Nothing is drafted twice.",
        )),
        None => Ok(()),
    }
}
