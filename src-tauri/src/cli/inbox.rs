//! `localdost inbox`.

use localdost_app::{
    App,
    api::{
        Decide, DraftDecision, DraftEdit, DraftPage, DraftQuery, DraftRef, ExportFormat,
        ExportQuery, Page, Tray,
    },
};
use localdost_domain::{
    ActionKind, Decision, Draft, DraftState, Error, Result,
    words::{capitalize, shorten},
};
use serde_json::json;

use crate::{
    args::{Changes, DraftFilters, Drafts, EditArgs, ExportAs, InboxCommand, Printing},
    audit, output, waiting,
};

pub fn run(app: &App, command: InboxCommand) -> Result<()> {
    match command {
        InboxCommand::List(filters) => list(app, filters),
        InboxCommand::Show { id, printing } => show(&page(app, &id)?, printing),
        InboxCommand::Edit(args) => edit(app, args),
        InboxCommand::Approve(drafts) => decide(app, drafts, Decide::Approve, None),
        InboxCommand::Reject { drafts, reason } => decide(app, drafts, Decide::Reject, reason),
        InboxCommand::Retry(drafts) => retry(app, drafts),
        InboxCommand::Undo(drafts) => decide(app, drafts, Decide::Undo, None),
        InboxCommand::Export { format, dot } => export(app, format, dot),
        InboxCommand::Log { limit, printing } => {
            let log = app.list_decisions(Page { offset: 0, limit })?;
            printing.print(&log, || match log.as_slice() {
                [] => "Nothing has been decided yet.".into(),
                _ => decisions(&log),
            })
        }
    }
}

fn page(app: &App, id: &str) -> Result<DraftPage> {
    app.get_draft(DraftRef { draft_id: id.to_owned() })
}

fn all_drafts(app: &App, query: DraftQuery) -> Result<Vec<Draft>> {
    Ok(app.list_drafts(DraftQuery { limit: u32::MAX, ..query })?.drafts)
}

fn list(app: &App, filters: DraftFilters) -> Result<()> {
    let DraftFilters { all, state, kind, search, dot, printing } = filters;
    let is_filtered = !state.is_empty() || kind.is_some() || search.is_some() || dot.is_some();
    let trays = (!all && state.is_empty()).then(|| vec![Tray::Waiting, Tray::NotSent]);
    let states = (!all && !state.is_empty()).then_some(state);
    let query = DraftQuery { search, dot_id: dot, kind, states, trays, ..DraftQuery::default() };
    let drafts = all_drafts(app, query)?;
    printing.print(&drafts, || match drafts.as_slice() {
        [] if is_filtered => "No draft matches.".into(),
        [] if all => "No drafts yet. A dot drafts a defect when it finds a bug.".into(),
        [] => "Nothing waits. --all adds the drafts that were decided.".into(),
        _ => table(&drafts),
    })
}

fn table(drafts: &[Draft]) -> String {
    output::columns(drafts.iter().map(|draft| {
        [
            format!("{:.8}", draft.id),
            draft.state.as_str().to_owned(),
            draft.kind.label().to_owned(),
            shorten(&source(draft), 36),
            shorten(&draft.title, 100),
        ]
    }))
}

fn source(draft: &Draft) -> String {
    match &draft.branch {
        Some(branch) if draft.is_branch_deleted => {
            format!("{} {branch} (deleted)", draft.repo_name)
        }
        Some(branch) => format!("{} {branch}", draft.repo_name),
        None => draft.repo_name.clone(),
    }
}

fn run_of(draft: &Draft, is_stored: bool) -> String {
    let kind = if draft.is_from_audit { "audit" } else { "run" };
    let deleted = if is_stored { "" } else { " (deleted)" };
    format!("{kind} {:.8}{deleted}", draft.run_id)
}

fn show(page: &DraftPage, printing: Printing) -> Result<()> {
    let DraftPage { draft, markdown, history, has_source, .. } = page;
    let mut whole = json!(draft);
    (whole["markdown"], whole["history"]) = (json!(markdown), json!(history));
    printing.print(&whole, || {
        let facts = [
            ("Title", Some(draft.title.clone())),
            ("Id", Some(draft.id.clone())),
            ("State", Some(capitalize(draft.state.as_str()))),
            ("Note", draft.note.clone()),
            ("Rule", Some(format!("{}: {:?}", draft.kind.label(), draft.rule))),
            ("From", Some(format!("{}, {}", source(draft), run_of(draft, *has_source)))),
            ("Dot", draft.dot_name.clone()),
            ("If approved", draft.state.is_open().then(|| draft.destination.clone())),
            ("Sent to", draft.sent_to.clone()),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?]));
        [output::columns(facts), output::safe_lines(markdown), decisions(history)].join("\n\n")
    })
}

fn decisions(log: &[Decision]) -> String {
    output::columns(log.iter().map(|Decision { at, by, what, title, detail, .. }| {
        let detail = detail.as_ref().map(|detail| format!(" ({detail})")).unwrap_or_default();
        let by = format!("{by:?}").to_lowercase();
        [format!("{at:.19}Z"), by, what.clone(), shorten(title, 60) + &detail]
    }))
}

fn edit(app: &App, EditArgs { id: draft_id, changes, printing }: EditArgs) -> Result<()> {
    let Changes { title, severity, labels, steps, expected, actual, body } = changes;
    let edit = DraftEdit { draft_id, title, severity, labels, steps, expected, actual, body };
    show(&app.edit_draft(edit)?, printing)
}

/// Unlike approving, this never sends a draft that nobody has approved.
fn retry(app: &App, drafts: Drafts) -> Result<()> {
    for id in &drafts.ids {
        let Draft { id, state, .. } = page(app, id)?.draft;
        if !matches!(state, DraftState::Failed | DraftState::Approved) {
            return Err(Error::bad_input(
                format!("Draft {id:.8} has not failed to send: it is {}.", state.as_str()),
                "`localdost inbox list --state failed` lists those that have.",
            ));
        }
    }
    decide(app, drafts, Decide::Approve, None)
}

fn decide(app: &App, drafts: Drafts, decision: Decide, reason: Option<String>) -> Result<()> {
    let Drafts { ids: draft_ids, printing } = drafts;
    let decided = app.decide_drafts(DraftDecision { draft_ids, decision, reason, now: true })?;
    let drafts = decided.drafts.iter().map(|draft| Ok(page(app, &draft.id)?.draft));
    let drafts = drafts.collect::<Result<Vec<_>>>()?;
    printing.print(&drafts, || table(&drafts))?;
    for draft in drafts.iter().filter(|draft| draft.pause.is_some()) {
        let headline = audit::wait_for(app, &draft.run_id)?.summary.headline;
        output::print_log_line(&format!("Audit {:.8}: {headline}", draft.run_id));
    }
    // Approving that kind queues its commit again, and no other process may be there to take it.
    if drafts.iter().any(|it| it.kind == ActionKind::RunUntrusted && it.state == DraftState::Sent) {
        waiting::wait_for(app, &[], false)?;
    }
    for draft in &drafts {
        draft.delay().inspect(|delay| output::print_error(&not_yet(draft, &delay.reason)));
    }
    let failed = drafts.iter().filter(|draft| draft.state == DraftState::Failed);
    let mut problems: Vec<_> = failed.map(not_sent).chain(decided.refused).collect();
    let last = problems.pop();
    problems.iter().for_each(output::print_error);
    last.map_or(Ok(()), Err)
}

fn not_yet(Draft { id, .. }: &Draft, why: &Error) -> Error {
    Error::system(
        format!("Draft {id:.8} has not gone out yet. {why}"),
        format!("The window or `localdost serve` sends it, or `localdost inbox retry {id:.8}`."),
    )
}

fn not_sent(Draft { id, note, .. }: &Draft) -> Error {
    Error::system(
        format!("Draft {id:.8} could not be sent. {}", note.as_deref().unwrap_or_default()),
        format!("Once that is mended, run `localdost inbox retry {id:.8}`."),
    )
}

fn export(app: &App, format: ExportAs, dot_id: Option<String>) -> Result<()> {
    let format = match format {
        ExportAs::Markdown => ExportFormat::Markdown,
        ExportAs::Csv => ExportFormat::Csv,
        ExportAs::Json => {
            let mut sent = all_drafts(
                app,
                DraftQuery {
                    dot_id,
                    states: Some(vec![DraftState::Sent]),
                    ..DraftQuery::default()
                },
            )?;
            sent.retain(|draft| draft.kind.is_defect());
            return output::print_json(&sent);
        }
    };
    output::print_file(&app.export_defects(ExportQuery { format, dot_id })?.text)
}
