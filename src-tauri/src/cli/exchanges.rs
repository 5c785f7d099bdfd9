//! `localdost run requests`: what a run sent to its model, and what came back.

use localdost_app::{
    App,
    api::{ExchangeRef, ExchangeRow, RunRef},
};
use localdost_domain::{Exchange, Result, Tokens};

use crate::{args::OneRun, output};

pub fn print(app: &App, OneRun { id, printing }: OneRun, number: Option<u32>) -> Result<()> {
    if let Some(number) = number {
        let exchange = app.get_exchange(ExchangeRef { run_id: id, number })?;
        return printing.print(&exchange, || whole(&exchange));
    }
    let rows = app.list_exchanges(RunRef { run_id: id.clone() })?;
    printing.print(&rows, || match rows.as_slice() {
        [] => "This run has asked no model.".to_owned(),
        _ => format!(
            "{}\n\nRead one with `localdost run requests {id:.8} NUMBER`.",
            output::columns(rows.iter().map(row))
        ),
    })
}

fn row(row: &ExchangeRow) -> [String; 4] {
    let again = if row.attempt > 1 { format!(" (try {})", row.attempt) } else { String::new() };
    [
        row.number.to_string(),
        format!("{}{again}", row.label),
        cost(row.cached, row.tokens, row.ms),
        row.fault.clone().unwrap_or_default(),
    ]
}

fn cost(cached: bool, Tokens { input, output, estimated }: Tokens, ms: u32) -> String {
    let about = if estimated { "about " } else { "" };
    match cached {
        true => "from the cache".to_owned(),
        false => format!("{about}{input} tokens in, {output} out, {ms} ms"),
    }
}

fn whole(exchange: &Exchange) -> String {
    let Exchange { model, label, system, prompt, reply, fault, .. } = exchange;
    let head = format!("{label}: {model}, {}", cost(exchange.cached, exchange.tokens, exchange.ms));
    let parts = [("Request", &head), ("System", system), ("Prompt", prompt), ("Reply", reply)];
    let parts = parts.into_iter().chain(fault.iter().map(|fault| ("Not used", fault)));
    let section = |(name, text): (&str, &String)| output::section(name, &output::safe_lines(text));
    parts.map(section).collect::<Vec<_>>().join("\n\n")
}
