//! Every changed line is read, or named as unread.

use localdost_model::FaultKind;

use super::*;

const AREAS: [&str; 7] = ["albums", "badges", "blog", "books", "calendar", "cars", "charts"];

/// Each changed line holds a word of its own.
fn change(files: usize, lines: usize) -> Vec<(String, String)> {
    let file = |file| {
        let body: String =
            (0..lines).map(|line| format!("+export const f{file}l{line}x = {line};\n")).collect();
        (format!("src/{}/file{file:03}.js", AREAS[file % 7]), body)
    };
    (0..files).map(file).collect()
}

fn review_of(script: &Script, files: &[(String, String)]) -> Review {
    script.review(&files.iter().map(|(path, diff)| (&**path, &**diff)).collect::<Vec<_>>())
}

fn with_context(mut script: Script, tokens: u32) -> Script {
    script.setup.model = script.setup.model.map(|model| model.with_context_tokens(tokens));
    script
}

fn size(request: &Request) -> usize {
    request.system.len() + request.prompt.len()
}

fn tally(review: &Review) -> [u32; 3] {
    let pass = review.model.as_ref().unwrap();
    [pass.files_read, pass.files_partly_read, pass.files_unread]
}

#[test]
fn a_large_change_is_split_within_the_budget_and_each_line_is_sent_once() {
    let script = Script::finding(&[]).options(|it| it.max_prompt_kb = 16);
    let mut files = change(30, 20);
    files[0] = change(1, 600).remove(0);
    let review = review_of(&script, &files);
    let sent = script.sent("reviewer");
    assert!(sent.len() > 3 && sent.iter().all(|it| size(it) <= 16 * 1024));
    let all: String = sent.iter().map(|it| it.prompt.as_str()).collect();
    for line in files.iter().flat_map(|(_, diff)| diff.lines()) {
        assert_eq!(all.matches(&line[1..]).count(), 1, "{line}");
    }
    assert_eq!((tally(&review), review.incomplete.len()), ([30, 0, 0], 0));
    let parts_with = |folder| {
        sent.iter().filter(|it| it.prompt.contains(&format!("## \"src/{folder}/"))).count()
    };
    assert!(AREAS[1..].iter().all(|folder| parts_with(folder) == 1));
}

#[test]
fn in_a_small_context_the_counts_add_up_and_lead_the_report() {
    let script = with_context(Script::finding(&[]), 4096);
    let mut files = change(299, 20);
    files.push((TOTAL.to_owned(), SHOP[0].1.to_owned()));
    let review = review_of(&script, &files);
    let was_sent =
        script.sent("reviewer").iter().any(|it| it.prompt.contains(&format!("## \"{TOTAL}\"")));
    assert!(was_sent || format!("{:?}", review.model.as_ref().unwrap().unread).contains(TOTAL));
    let room = script.setup.model.as_ref().unwrap().prompt_room().unwrap();
    assert!(script.sent("reviewer").iter().all(|it| size(it) <= room));
    let [read, partly, unread] = tally(&review);
    assert!(read > 0 && unread > 0 && read + partly + unread == 300);
    let counts =
        format!("read {read} of 300 files in full, {partly} in part and {unread} not at all");
    assert!(visible(&review).contains(&counts), "{}", visible(&review));
    assert_eq!(review.model.unwrap().unread.len() as u32, partly + unread);
}

#[test]
fn a_prompt_that_the_server_finds_too_long_is_split_again() {
    let script = Script::raw(|request, _| match size(request) {
        ..30_000 => Ok(found(&[]).to_string()),
        _ => Err(Fault::new(FaultKind::TooLong, "It does not fit.")),
    });
    let review = review_of(&script, &change(40, 40));
    assert_eq!((tally(&review), review.incomplete.len()), ([40, 0, 0], 0));
}

#[test]
fn a_line_too_long_to_send_is_named() {
    let script = Script::finding(&[]).options(|it| it.max_prompt_kb = 16);
    let diff = format!("+const a = 1;\n+const b = [{}];", "1, ".repeat(9000));
    let review = script.review(&[("src/table.js", &diff)]);
    assert_eq!(review.incomplete, ["The model did not read src/table.js (line 2)."]);
}

#[test]
fn a_fault_halfway_keeps_what_was_read_and_leaves_the_rest_to_the_rules() {
    let script = Script::raw(|_, before| match before {
        0 => Ok(found(&[]).to_string()),
        _ => Err(Fault::new(FaultKind::Denied, "The key is spent.")),
    });
    let mut files = change(30, 20);
    files.push((TOTAL.to_owned(), SHOP[0].1.to_owned()));
    let script = script.options(|it| it.max_prompt_kb = 16);
    let review = review_of(&script, &files);
    assert_eq!(script.sent("reviewer").len(), 2);
    assert!(tally(&review)[0] > 0 && review.incomplete[0].ends_with("The key is spent."));
    assert!(review.model.as_ref().unwrap().unread.iter().any(|file| file.path == TOTAL));
    assert_eq!(crate::tests::shown(&review), ["lens:qa-money"]);
}
