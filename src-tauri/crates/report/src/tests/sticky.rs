use std::collections::BTreeSet;

use proptest::{collection::vec, prelude::*};

use super::awkward_text;
use crate::{
    COMMENT_MARKER, CheckAgain, escape, safe_html,
    sticky::{out_of_date, posted, stamp, ticked},
};

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn exactly_the_given_ticks_show_through_any_wording_and_any_notice(
        items in vec((awkward_text(), any::<bool>()), 1..6),
        count in 1..99_u32,
    ) {
        let line = |(at, (title, _)): (usize, &(String, bool))| {
            format!("- [x] {} {}\n", escape::text(title), escape::marker("check", &at.to_string()))
        };
        let report: String = items.iter().enumerate().map(line).collect();
        let wanted = items.iter().enumerate().filter(|(_, (_, is_ticked))| *is_ticked);
        let ticks: BTreeSet<String> = wanted.map(|(at, _)| format!("check {at}")).collect();
        let first = posted(&report, &ticks, count);
        let notice = posted(&out_of_date(&first, CheckAgain::Push), &ticks, count + 1);
        prop_assert_eq!((stamp(&first), stamp(&notice)), (count, count + 1));
        for comment in [&first, &notice] {
            prop_assert_eq!(&ticked(&comment.replace('\n', "\r\n")), &ticks);
            prop_assert_eq!(comment.rfind(COMMENT_MARKER), Some(0));
        }
        prop_assert_eq!(out_of_date(&notice, CheckAgain::Push), notice);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(8))]

    #[test]
    fn a_comment_that_is_too_long_is_cut_outside_any_fence(lines in vec(awkward_text(), 1..8)) {
        let long = format!("<details>\n\n{}\n\n", escape::fence("text", lines.into_iter()));
        let comment = posted(&long.repeat(70_000 / long.len()), &BTreeSet::new(), 1);
        prop_assert!(comment.len() < 65_536);
        let html = safe_html(&comment);
        prop_assert!(html.rsplit("</pre>").next().unwrap().contains("The rest is cut"));
    }
}
