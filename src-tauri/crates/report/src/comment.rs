//! The sticky comment, fitted to what a tester will read and to what GitHub will take.

use localdost_domain::{Area, Headline, Review, words::count};

use crate::{
    CheckAgain, Delivery, MAX_BYTES,
    details::Details,
    escape, headline,
    outline::Outline,
    readability::VISIBLE_WORDS,
    sections::{Item, Section},
    ste,
    wording::{SENTENCE_WORDS, agree, for_tester, sentences, word_count},
};

/// The first line of every sticky comment, by which a later run finds it.
pub const COMMENT_MARKER: &str = "<!-- localdost:report -->";
pub const WHAT_CHANGED: &str = "What this change does";

const WHO_TICKS: &str = "The PR author or QA ticks these boxes. Anyone with write access can.\n\n";
const TABLE_ROWS: usize = 8;
const ITEM_BYTES: usize = 20_000;

pub fn render(
    review: &Review,
    headline: &Headline,
    sections: &[Section],
    details: &Details,
    delivery: &Delivery,
) -> String {
    let opening = opening(review, headline);
    let footer = footer(delivery);
    let has_ticks = sections.iter().flat_map(|section| &section.items).any(Item::can_be_ticked);
    let who_ticks = if has_ticks { WHO_TICKS } else { "" };
    let visible = |kept: &[usize]| {
        let lists = sections.iter().zip(kept).map(|(section, kept)| list(section, *kept));
        [opening.clone(), lists.collect(), who_ticks.to_owned(), footer.clone()].concat()
    };
    let frame = visible(&vec![0; sections.len()]) + &details.fold(0);
    let kept = fit(sections, VISIBLE_WORDS.saturating_sub(Outline::of(&frame).length()));
    let comment = visible(&kept);
    let folded = details.fold(MAX_BYTES.saturating_sub(comment.len()));
    comment + &folded
}

fn opening(review: &Review, headline: &Headline) -> String {
    let mut result = headline.result.clone();
    if let Some(first) = result.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    format!(
        "{COMMENT_MARKER}\n{}\n\n**localdost: {result}**\n\n{}{}",
        escape::marker("areas", &review.areas.len().to_string()),
        headline::paragraphs(review, headline),
        if review.areas.len() >= 2 { change_summary(review) } else { String::new() },
    )
}

fn change_summary(review: &Review) -> String {
    // A summary's sentence may have 25 words, but the comment's own limit is lower.
    let short: Vec<&str> = sentences(&review.summary.text)
        .filter(|sentence| word_count(sentence) <= SENTENCE_WORDS)
        .collect();
    let text = escape::text(&ste::summary(Some(&short.join(" ")), &review.areas));
    let rows: String = review.areas.iter().take(TABLE_ROWS).map(row).collect();
    let rest = match review.areas.len().saturating_sub(TABLE_ROWS) {
        0 => String::new(),
        rest => format!("Details lists {}.\n\n", count(rest, "more area")),
    };
    format!("### {WHAT_CHANGED}\n\n{text}\n\n| Area | Size | Risk |\n|---|---|---|\n{rows}\n{rest}")
}

fn row(area: &Area) -> String {
    let name = escape::text(for_tester(&area.name).as_deref().unwrap_or("See Details"));
    format!("| {name} | {:?} | {:?} |\n", area.size, area.risk)
}

fn list(section: &Section, kept: usize) -> String {
    let mut list = format!("### {}\n\n", section.heading);
    list.extend(section.intro.map(|intro| format!("{intro}\n\n")));
    list.extend(section.items[..kept].iter().map(Item::for_comment));
    // `fit` relies on each of these lines having five words.
    match (kept, section.total - kept) {
        (_, 0) => list + "\n",
        (0, 1) => list + "This one is in Details.\n\n",
        (0, rest) => format!("{list}All {rest} are in Details.\n\n"),
        (_, rest) => format!("{list}\n{rest} more {} in Details.\n\n", agree(rest, "is", "are")),
    }
}

/// How many items of each section fit: first one of each, then the rest in the sections' order.
fn fit(sections: &[Section], mut words: usize) -> Vec<usize> {
    let mut bytes = ITEM_BYTES;
    let mut kept = vec![0; sections.len()];
    for limit in [1, usize::MAX] {
        for (section, kept) in sections.iter().zip(&mut kept) {
            for item in section.items.iter().take(limit).skip(*kept) {
                let markdown = item.for_comment();
                // With the last item in, the line about the rest goes.
                let is_last = *kept + 1 == section.total;
                let freed = if is_last { word_count("1 more is in Details.") } else { 0 };
                let words_left = (words + freed).checked_sub(Outline::of(&markdown).length());
                let Some(left) = words_left.zip(bytes.checked_sub(markdown.len())) else { break };
                (words, bytes) = left;
                *kept += 1;
            }
        }
    }
    kept
}

fn footer(delivery: &Delivery) -> String {
    let again = match delivery.check_again {
        CheckAgain::Locally => "Run `localdost review` to check again.",
        CheckAgain::Push => "Push a new commit to check again.",
        CheckAgain::Reply => "Reply `/localdost review` to check again.",
    };
    let url = delivery.full_check_url.as_deref();
    match url.and_then(|url| escape::link("Open the full check", url)) {
        Some(link) => format!("{link} · {again}\n\n"),
        None => format!("{again}\n\n"),
    }
}
