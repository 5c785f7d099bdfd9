//! The findings of one run, and which of them an anchor from another run is now.

use std::collections::{BTreeSet, HashMap, HashSet};

use localdost_domain::{
    Anchor, Citation, FileDiff, FileStatus, MarkKind, Result, Review, Risk, Run, Severity, Spot,
    pair_up,
};
use localdost_secrets::without_mask_numbers;
use localdost_store::Ledger;

use super::finding::Finding;

/// A finding that has more is known by its first ones.
const MOST_SPOTS: usize = 50;

type ReadDiffs<'a> = Box<dyn Fn(&[String]) -> Result<Vec<FileDiff>> + 'a>;

pub(super) struct Findings<'a> {
    pub review: &'a Review,
    read_diffs: ReadDiffs<'a>,
    /// The path that each renamed file has on the base.
    renamed: HashMap<&'a str, &'a str>,
}

impl<'a> Findings<'a> {
    pub fn of_stored(ledger: &'a Ledger<'_>, run: &'a Run) -> Self {
        Self::new(&run.review, Box::new(move |paths| ledger.diffs(&run.run_id, paths)))
    }

    pub fn new(review: &'a Review, read_diffs: ReadDiffs<'a>) -> Self {
        let stats = review.files.iter().map(|file| &file.stat);
        let renamed = stats.filter(|stat| stat.status == FileStatus::Renamed);
        let renamed = renamed.map(|stat| (stat.path.as_str(), stat.base_path())).collect();
        Self { review, read_diffs, renamed }
    }

    pub fn diffs(&self, finding: Finding<'a>) -> Result<Vec<FileDiff>> {
        self.diffs_of(&finding.paths(self.review))
    }

    /// Each run numbers its masks anew, which is no change to the code.
    fn diffs_of(&self, paths: &[String]) -> Result<Vec<FileDiff>> {
        let mut diffs = (self.read_diffs)(paths)?;
        for line in
            diffs.iter_mut().flat_map(|diff| &mut diff.hunks).flat_map(|hunk| &mut hunk.lines)
        {
            line.text = without_mask_numbers(&line.text);
        }
        Ok(diffs)
    }

    pub fn anchor(&self, finding: Finding<'a>) -> Result<Anchor> {
        Ok(self.anchors(&[finding])?.remove(0))
    }

    /// For each of `known`, the finding that it is in this run, with that finding's own anchor.
    pub fn locate(
        &self,
        kind: MarkKind,
        known: &[&Anchor],
    ) -> Result<Vec<Option<(Finding<'a>, Anchor)>>> {
        if known.is_empty() {
            return Ok(Vec::new());
        }
        let ids: HashSet<&str> = known.iter().map(|anchor| anchor.id.as_str()).collect();
        let spots = known.iter().flat_map(|anchor| &anchor.spots);
        let paths: HashSet<&str> = spots.map(|spot| spot.path.as_str()).collect();
        // Only these can match, so no other diff has to be read.
        let mut near = Finding::all(self.review, kind);
        near.retain(|finding| {
            let mut cited = self.cited(*finding).into_iter();
            ids.contains(finding.id())
                || cited.any(|line| paths.contains(self.base_path(&line.path)))
        });
        let anchors = self.anchors(&near)?;
        let pairs = pair_up(known, &anchors, |_, _| true).into_iter();
        Ok(pairs.map(|pair| pair.map(|(index, _)| (near[index], anchors[index].clone()))).collect())
    }

    pub fn anchors(&self, findings: &[Finding<'a>]) -> Result<Vec<Anchor>> {
        let cited = findings.iter().flat_map(|finding| self.cited(*finding));
        let paths: BTreeSet<String> = cited.map(|line| line.path.clone()).collect();
        let diffs = self.diffs_of(&Vec::from_iter(paths))?;
        let diffs: HashMap<&str, &FileDiff> =
            diffs.iter().map(|diff| (diff.path.as_str(), diff)).collect();
        Ok(findings.iter().map(|finding| self.anchor_in(*finding, &diffs)).collect())
    }

    fn anchor_in(&self, finding: Finding<'a>, diffs: &HashMap<&str, &FileDiff>) -> Anchor {
        let spot = |line: &Citation| {
            let hunks = diffs.get(line.path.as_str()).map_or(&[][..], |diff| &diff.hunks);
            Spot::in_diff(self.base_path(&line.path), hunks, line.side, line.line)
        };
        let risks = finding.risks(self.review);
        let mut anchor = Anchor {
            id: finding.id().to_owned(),
            topic: risks.first().map(|risk| topic(risk)).unwrap_or_default(),
            wording: None,
            severity: risks.iter().map(|risk| risk.severity).max().unwrap_or(Severity::Medium),
            base: self.review.base.clone(),
            spots: self.cited(finding).into_iter().map(spot).collect(),
        };
        if let Finding::Check(check) = finding
            && risks.is_empty()
        {
            anchor.wording = Some(check.title.clone());
            if check.citation.is_none() {
                let paths = finding.paths(self.review).into_iter().take(MOST_SPOTS);
                anchor.spots = paths.map(|path| Spot::file(self.base_path(&path))).collect();
            }
        }
        anchor
    }

    /// The lines that tell it. A behavior change has none, as its id names its function and input.
    fn cited(&self, finding: Finding<'a>) -> Vec<&'a Citation> {
        // A model cites other lines beside the main one on each push.
        let own_lines =
            |risk: &'a Risk| if risk.by_model { &risk.citations[..1] } else { &risk.citations };
        let mut cited: Vec<&Citation> =
            finding.risks(self.review).into_iter().flat_map(own_lines).take(MOST_SPOTS).collect();
        if let Finding::Check(check) = finding {
            cited.extend(&check.citation);
        }
        cited
    }

    pub fn base_path<'p>(&'p self, path: &'p str) -> &'p str {
        self.renamed.get(path).copied().unwrap_or(path)
    }
}

/// A model's risk has no rule. The review gives it the id that it had on the push before.
fn topic(risk: &Risk) -> String {
    if risk.by_model {
        return risk.id.clone();
    }
    format!("{} {}", risk.source, risk.kind.as_str())
}
