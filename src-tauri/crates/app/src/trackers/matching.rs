//! Whether an open issue is about the same bug as a new defect.

use std::collections::BTreeSet;

use localdost_domain::{Bug, Citation, Evidence, Review, Subject, Ticket, Tracker, steady_id};

const SHARED_PERCENT: usize = 60;
/// Each title of a failed test has these, and they say nothing of the bug.
const FILLER: [&str; 9] = ["a", "an", "the", "and", "test", "fail", "fails", "other", "others"];

/// The same for each repeat of a failure, in any PR: its test, and what that gave without digits,
/// as those hold times, ports and ids.
pub(crate) fn signature(bug: &Bug, review: &Review) -> Option<String> {
    let test = review.tests_of(bug).map(|test| &test.id).min();
    let test = test.filter(|_| bug.evidence == Evidence::Test)?;
    let given: String = bug.actual.chars().filter(|c| c.is_alphabetic()).collect();
    Some(steady_id("failure", &[&review.subject.repo_name, test, &given]))
}

pub(crate) struct Sought<'a> {
    title: &'a str,
    citations: &'a [Citation],
    signature: Option<String>,
    subject: &'a Subject,
    /// The issues are those of the repo itself, so none has to name it.
    is_own_repo: bool,
}

impl<'a> Sought<'a> {
    pub fn of(bug: &'a Bug, review: &'a Review, tracker: &Tracker) -> Self {
        let subject = &review.subject;
        let repo = subject.pull.as_ref().map(|pull| &pull.repo);
        Self {
            title: &bug.title,
            citations: &bug.citations,
            signature: signature(bug, review),
            subject,
            is_own_repo: matches!(tracker, Tracker::Github(it) if Some(&it.repo) == repo),
        }
    }

    /// The surest match. Of equals it takes the last, which in a tracker's list is the oldest.
    pub fn among<'t>(&self, open: &'t [Ticket]) -> Option<&'t Ticket> {
        let ranked = open.iter().filter_map(|issue| Some((self.rank(issue)?, issue)));
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, issue)| issue)
    }

    fn rank(&self, issue: &Ticket) -> Option<[bool; 3]> {
        let text =
            format!("{}\n{}", issue.title, issue.body).replace(['`', '\\'], "").to_lowercase();
        let has = |name: &str| names(&text, &name.to_lowercase());
        let Subject { repo_name, head_name, pull, .. } = self.subject;
        let names_repo = self.is_own_repo || has(repo_name);
        let names_pr = match pull {
            Some(pull) => {
                has(&pull.url)
                    || has(&format!("{}#{}", pull.repo.full_name(), pull.number))
                    || names_repo && has(&format!("#{}", pull.number))
            }
            None => names_repo && head_name.as_ref().is_some_and(|it| has(&format!("branch {it}"))),
        };
        let cites_line = self.citations.iter().any(|Citation { path, line, .. }| {
            [":", "#L", " line ", ", line "]
                .iter()
                .any(|between| has(&format!("{path}{between}{line}")))
        });
        let cites_file = self.citations.iter().any(|cited| has(&cited.path));
        let is_signed = self.signature.as_deref().is_some_and(has);
        let is_alike = is_alike(self.title, &issue.title);
        let is_match =
            (names_pr || names_repo) && (is_alike || cites_line) || names_pr && cites_file;
        (is_signed || is_match).then_some([is_signed, cites_line, is_alike])
    }
}

/// As a whole: `shop` is not in `shop-api`, nor `cart.js` in `cart.js.map`.
fn names(text: &str, name: &str) -> bool {
    let is_inner = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let is_whole = |(at, _): (usize, &str)| {
        let after = &text[at + name.len()..];
        !text[..at].ends_with(is_inner)
            && !after.strip_prefix(['.', '/']).unwrap_or(after).starts_with(is_inner)
    };
    !name.is_empty() && text.match_indices(name).any(is_whole)
}

fn is_alike(new: &str, old: &str) -> bool {
    let words = |title: &str| -> BTreeSet<String> {
        let all = title.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
        all.filter(|word| !word.is_empty() && !FILLER.contains(&word.as_str())).collect()
    };
    let (new, old) = (words(new), words(old));
    !new.is_empty() && new.intersection(&old).count() * 100 >= new.len() * SHARED_PERCENT
}

#[cfg(test)]
mod tests {
    use localdost_domain::Side;
    use serde_json::json;

    use super::*;

    fn found(pull: serde_json::Value, issues: &[(&str, &str)]) -> Option<String> {
        let subject = json!({
            "origin": "commits", "repoName": "shop", "headName": "promo", "title": "",
            "description": "", "describedByUser": false, "pull": pull,
        });
        let sought = Sought {
            title: "The coupon comes off twice today",
            citations: &[Citation { path: "src/cart.js".into(), line: 12, side: Side::New }],
            signature: Some("failure-0123456789".into()),
            subject: &serde_json::from_value(subject).unwrap(),
            is_own_repo: false,
        };
        let issue = |(title, body): &(&str, &str)| Ticket {
            key: String::new(),
            title: (*title).into(),
            body: (*body).into(),
            url: String::new(),
        };
        sought.among(&issues.iter().map(issue).collect::<Vec<_>>()).map(|it| it.title.clone())
    }

    #[test]
    fn an_issue_matches_by_its_title_its_line_its_file_or_its_signature() {
        for (is_match, title, body) in [
            (true, "Coupon is taken off TWICE", "In acme/shop."),
            (false, "Coupon works twice", "In shop."),
            (false, "The coupon comes off twice today", "In shop-api, at src/shop/cart.js."),
            (true, "Wrong total", "shop, at `src/cart.js:12`."),
            (false, "Wrong total", "shop, at src/cart.js:120"),
            (false, "Wrong total", "billing, at src/cart.js:12"),
            (true, "Wrong total", "shop, branch `promo`, at src/cart.js:40"),
            (false, "Wrong total", "shop, branch `promo-2`, at src/cart.js:40"),
            (false, "Wrong total", "shop, branch promo, at src/cart.json"),
            (true, "Renamed", "Signature: `failure-0123456789`."),
        ] {
            assert_eq!(found(json!(null), &[(title, body)]).is_some(), is_match, "{title}: {body}");
        }
    }

    #[test]
    fn a_pull_request_is_its_repo_and_its_number_and_the_surest_match_wins() {
        let pull = json!({ "repo": "acme/shop", "number": 7, "url": "https://git.test/acme/shop/pull/7", "fork": false });
        let file_in = |place: &str| {
            found(pull.clone(), &[("x", &format!("src/cart.js in {place}"))]).is_some()
        };
        assert!(file_in("acme/shop#7") && file_in("https://git.test/acme/shop/pull/7"));
        assert!(!file_in("acme/shop#70") && !file_in("acme/billing#7"));
        let issues = [("signed", "failure-0123456789"), ("cited", "shop src/cart.js:12")];
        assert_eq!(found(pull, &issues).unwrap(), "signed");
    }
}
