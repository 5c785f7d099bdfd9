//! "What this change does": a draft's good sentences, or a template over the areas.

use localdost_domain::{
    Area, AreaSource, RiskLevel,
    words::{capitalize, count, list, parts},
};

use super::{Problem, comment_problems, problems};
use crate::{
    escape::one_line,
    wording::{
        SENTENCE_WORDS, among, is_merge_advice, jargon, sentences, with_full_stop, word_count,
    },
};

const NAMED_AREAS: usize = 3;
const API_PREFIXES: [&str; 4] = ["api", "v1", "v2", "v3"];

/// The first three sentences of `draft` that break no rule. With fewer than two, a template.
pub fn summary(draft: Option<&str>, areas: &[Area]) -> String {
    let draft = one_line(draft.unwrap_or_default());
    let kept: Vec<String> = sentences(&draft)
        .filter(|sentence| {
            word_count(sentence) > 1 && breaks_no_rule(sentence) && !counts_tests(sentence)
        })
        .map(with_full_stop)
        .take(3)
        .collect();
    if kept.len() >= 2 { kept.join(" ") } else { template(areas) }
}

/// What its writer should mend, for all of `draft` to be kept.
pub fn summary_problems(draft: &str) -> Vec<String> {
    let draft = one_line(draft);
    let length = (!(2..=3).contains(&sentences(&draft).count()))
        .then(|| "Write 2 or 3 sentences.".to_owned());
    let broken = problems(&draft).into_iter().filter(|it| !matches!(it, Problem::TooLong { .. }));
    let term = jargon(&draft).map(|term| format!("Leave out \"{term}\"."));
    (length.into_iter().chain(sentences(&draft).flat_map(comment_problems)))
        .chain(broken.map(|problem| problem.to_string()))
        .chain(term)
        .collect()
}

/// Such counts come from the run, and never from a model.
pub fn counts_tests(sentence: &str) -> bool {
    let words: Vec<&str> =
        sentence.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let is_followed = |at: usize| {
        words[at + 1..].iter().take(2).any(|it| among(it, &["test", "tests", "spec", "specs"]))
    };
    words.iter().enumerate().any(|(at, word)| word.parse::<u32>().is_ok() && is_followed(at))
}

fn breaks_no_rule(sentence: &str) -> bool {
    sentence.len() <= 400
        && problems(sentence).is_empty()
        && jargon(sentence).is_none()
        && !is_merge_advice(sentence)
}

/// Whether `text` is one sentence that is fit for a comment's opening lines.
pub fn is_plain(text: &str) -> bool {
    sentences(text).count() == 1 && word_count(text) <= SENTENCE_WORDS && breaks_no_rule(text)
}

/// A name as it can stand in a plain sentence: `cart_totals` becomes `Cart totals`.
pub fn plain_name(name: &str) -> Option<String> {
    let fits = |name: &String| {
        name.len() <= 60
            && (1..=6).contains(&word_count(name))
            && is_plain(&format!("See {name} now."))
    };
    let in_words = || capitalize(&parts(name).collect::<Vec<_>>().join(" "));
    Some(one_line(name)).filter(fits).or_else(|| Some(in_words()).filter(fits))
}

pub fn product_areas(areas: &[Area]) -> impl Iterator<Item = &Area> {
    areas.iter().filter(|area| area.source != AreaSource::PathGroup)
}

fn template(areas: &[Area]) -> String {
    let product: Vec<&Area> = product_areas(areas).collect();
    if product.is_empty() {
        return outside_the_product(areas);
    }
    let (opening, named) = opening(&product);
    let risk = risk(&product, &named);
    let others = list(&groups(areas));
    match ways_in(&product) {
        None if others.is_empty() => format!("{opening} {risk}."),
        None => format!("{opening} {risk}. The change also edits {others}."),
        Some(ways) => {
            let both = format!("{risk}, and the change also edits {others}.");
            let last = if !others.is_empty() && is_plain(&both) { both } else { risk + "." };
            format!("{opening} {ways} {last}")
        }
    }
}

/// The first sentence, and the areas that it names.
fn opening<'a>(product: &[&'a Area]) -> (String, Vec<(&'a Area, String)>) {
    let mut named: Vec<(&Area, String)> = product
        .iter()
        .filter_map(|area| Some((*area, plain_name(&area.name)?)))
        .take(NAMED_AREAS)
        .collect();
    while !named.is_empty() {
        let mut names: Vec<String> = named.iter().map(|(_, name)| name.clone()).collect();
        if product.len() > named.len() {
            names.push(count(product.len() - named.len(), "other area"));
        }
        let sentence = format!("This change affects {}.", list(&names));
        if is_plain(&sentence) {
            return (sentence, named);
        }
        named.pop();
    }
    (format!("This change affects {} of the product.", count(product.len(), "area")), named)
}

fn ways_in(product: &[&Area]) -> Option<String> {
    let mut ways: Vec<String> = Vec::new();
    for area in product.iter().take(NAMED_AREAS) {
        let flows = area.flows.iter().filter_map(|flow| plain_name(flow));
        let flows = flows.map(|flow| format!("the {flow} flow"));
        for way in flows.chain(area.routes.iter().filter_map(|route| screen(route))).take(2) {
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
    }
    (1..=ways.len().min(3))
        .rev()
        .map(|kept| format!("Users reach it through {}.", list(&ways[..kept])))
        .find(|sentence| is_plain(sentence))
}

/// `/account/orders/:id` is "the account orders page", and `POST /api/orders` "the orders API".
/// `POST /rm` has no name: without its prefix, a request's path is often a mere verb.
fn screen(route: &str) -> Option<String> {
    let path = route.rsplit(' ').next()?;
    if route == "/" {
        return Some("the home page".to_owned());
    }
    let is_api = path != route || path.split('/').any(|segment| segment == "api");
    if is_api && !path.split('/').any(|segment| among(segment, &API_PREFIXES)) {
        return None;
    }
    let words: Vec<&str> = path
        .split('/')
        .filter(|segment| segment.starts_with(char::is_alphabetic))
        .filter(|segment| !among(segment, &API_PREFIXES))
        .flat_map(parts)
        .collect();
    let name = plain_name(&words.join(" ").to_lowercase())?;
    Some(format!("the {name} {}", if is_api { "API" } else { "page" }))
}

/// With no full stop.
fn risk(product: &[&Area], named: &[(&Area, String)]) -> String {
    let worst = product.iter().map(|area| area.risk).max().unwrap_or(RiskLevel::Low);
    let riskiest = product.iter().filter(|area| area.risk == worst).count();
    let names: Vec<&String> =
        named.iter().filter(|(area, _)| area.risk == worst).map(|(_, name)| name).collect();
    let located = format!("The main risk lies in {}", list(&names));
    if riskiest < product.len() && names.len() == riskiest && is_plain(&located) {
        return located;
    }
    let level = match worst {
        RiskLevel::Low => "low",
        RiskLevel::Medium => "medium",
        RiskLevel::High => "high",
    };
    format!("The risk looks {level}")
}

const TESTS: &str = "automated tests";
const DOCS: &str = "documentation";
const BUILD: &str = "the build setup";

/// The path groups in the change, but for Other code.
fn groups(areas: &[Area]) -> Vec<&'static str> {
    [("Automated tests", TESTS), ("Documentation", DOCS), ("Build and setup", BUILD)]
        .into_iter()
        .filter(|(name, _)| {
            areas.iter().any(|area| area.source == AreaSource::PathGroup && area.name == *name)
        })
        .map(|(_, words)| words)
        .collect()
}

fn outside_the_product(areas: &[Area]) -> String {
    let groups = groups(areas);
    let edited = list(&groups);
    if areas.is_empty() {
        "This change is empty. It has nothing to test.".to_owned()
    } else if groups.len() < areas.len() {
        let also = if groups.is_empty() { edited } else { format!(" It also edits {edited}.") };
        format!(
            "This change edits files outside the known areas of the product.{also} \
             Ask the author what users may notice."
        )
    } else if groups.contains(&BUILD) {
        format!("This change edits only {edited}. Check that the product still builds and starts.")
    } else {
        format!("This change edits only {edited}. Users should see no difference in the product.")
    }
}

#[test]
fn a_drafts_count_of_tests_is_left_out() {
    let kept = "Shoppers can now enter 2 codes. The cart shows both.";
    assert_eq!(summary(Some(&format!("All 40 unit tests pass. {kept}")), &[]), kept);
}
