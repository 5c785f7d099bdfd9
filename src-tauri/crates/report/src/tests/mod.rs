mod check;
mod ci;
mod comment;
mod consistency;
mod escape;
mod fitting;
mod outputs;
mod probes;
mod readability;
mod samples;
mod ste;
mod sticky;

use localdost_domain::{Report, Review};
use proptest::prelude::*;

/// Text made of the pieces that mean something to Markdown, GitHub or a terminal.
fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &str = "`,```,*,**,_,__,~~,[,],(,),!,<,>,|,\\,&,amp;,#,12,1.,1),-,+,=,:,.,\n,\r, ,\
        \t,    ,a,word,é,🎉,@,@team,a@b.co,https://x.test/a_b,www.x.test,[ ],<b>,</details>,\
        <!--,-->,<!-- localdost:check a -->,\u{1b}[31m,\u{202e},\0,\",/, ,x y";
    let pieces: Vec<&str> = PIECES.split(',').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

fn report(review: &Review) -> Report {
    crate::render(review, &[], &crate::Delivery::default())
}

/// What shows without opening Details.
fn visible(comment: &str) -> &str {
    comment.split("\n<details>\n").next().unwrap()
}

/// Each failed readability check, as `name: detail`.
fn failed_checks(comment: &str) -> Vec<String> {
    let failed = crate::readability(comment).into_iter().filter(|check| !check.passed);
    failed.map(|check| format!("{}: {}", check.name, check.detail)).collect()
}

#[track_caller]
fn assert_readable(comment: &str) {
    assert_eq!(failed_checks(comment), [""; 0], "{}", visible(comment));
}
