//! Reads the jobs of the reviewed head. Nothing here can fail a review.

use localdost_connect::github::{Github, ci::Job};
use localdost_domain::{
    CiJob, CiLog, Error, Outcome, Result, Review, Steps, Watcher, is_web_address, words::count,
};
use localdost_runner::formats::ci_log;

use crate::{App, fit_to_store};

const LARGEST_LOG_MB: usize = 5;
const MOST_LOGS: usize = 40;
const MOST_NAMED_FAILURES: usize = 5;
/// Our own check, and the job of our workflow, whose tests the report already counts.
const OWN_JOBS: [&str; 2] = ["localdost", "localdost review"];

impl App {
    /// It comes last in a run, when the most jobs have ended.
    pub(super) fn read_ci(&self, review: &mut Review, steps: &mut Steps<'_>) {
        let Some((pull, head)) = review.subject.pull.as_ref().zip(review.head.as_deref()) else {
            return;
        };
        let watcher = steps.watcher;
        let read = || logs(&self.github(&pull.repo)?, head, watcher);
        let describe = |logs: &Result<Vec<CiLog>>| {
            logs.as_ref().map_or("not read".to_owned(), |logs| count(logs.len(), "job"))
        };
        match steps.run("CI results", read, describe) {
            Ok(logs) => localdost_review::settle_by_ci(review, logs),
            Err(error) => review.ci.unread = Some(not_read("CI results were", &error)),
        }
    }
}

fn not_read(subject: &str, error: &Error) -> String {
    fit_to_store(&format!("{subject} not read. {}", error.message), 400)
}

fn logs(github: &Github, head: &str, watcher: &dyn Watcher) -> Result<Vec<CiLog>> {
    let mut jobs = github.jobs_of(head)?;
    jobs.retain(|job| !OWN_JOBS.contains(&job.name.as_str()));
    // Where there are too many to read, the failed ones matter most.
    jobs.sort_by_cached_key(|job| (job.conclusion() != Some("failure"), job.name.clone()));
    let (mut logs, mut asked, mut gave_up) = (Vec::new(), 0, None);
    for job in &jobs {
        if watcher.is_cancelled() {
            return Err(Error::cancelled());
        }
        let mut log = listed(job);
        log.job.note = match job.conclusion() {
            None => None,
            Some("skipped") => Some("It did not run.".to_owned()),
            _ if !job.is_of_actions() => Some("Only GitHub Actions gives out its logs.".to_owned()),
            _ if gave_up.is_some() => gave_up.clone(),
            _ if asked == MOST_LOGS => {
                Some(format!("Only {MOST_LOGS} logs are read for a commit."))
            }
            Some(conclusion) => {
                asked += 1;
                match github.job_log(job, LARGEST_LOG_MB << 20) {
                    Ok(reply) => {
                        log.is_cut = reply.is_cut;
                        count_tests(&mut log, &reply.body, conclusion);
                        let cut =
                            format!("Only the first {LARGEST_LOG_MB} MB of its log were read.");
                        reply.is_cut.then_some(cut)
                    }
                    Err(fault) => {
                        // Each further log would wait for the same limit, or meet the same refusal.
                        let is_lasting = fault.until().is_some() || fault.status() == Some(401);
                        let note = Some(not_read("Its log was", &fault.into()));
                        gave_up = note.clone().filter(|_| is_lasting);
                        note
                    }
                }
            }
        };
        logs.push(log);
    }
    logs.sort_by(|a, b| a.job.name.cmp(&b.job.name));
    Ok(logs)
}

fn listed(job: &Job) -> CiLog {
    let job = CiJob {
        name: fit_to_store(&job.name, 80),
        url: job.html_url.clone().filter(|url| is_web_address(url)),
        conclusion: job.conclusion().map(|it| fit_to_store(it, 40)),
        ..CiJob::default()
    };
    CiLog { job, ..CiLog::default() }
}

fn count_tests(log: &mut CiLog, text: &[u8], conclusion: &str) {
    // Half a title could pass for another test's.
    let whole_lines = || text.iter().rposition(|byte| *byte == b'\n').unwrap_or(0);
    let text = if log.is_cut { &text[..whole_lines()] } else { text };
    log.tests = ci_log::parse(text, ["success", "neutral"].contains(&conclusion));
    let with = |outcome| log.tests.iter().filter(move |test| test.outcome == outcome);
    // No real job has so many, and sums of these must not overflow.
    let sum = |outcome| with(outcome).fold(0, |sum, test| (sum + test.count).min(10_000_000));
    [log.job.passed, log.job.failed, log.job.skipped] =
        [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(sum);
    let named = with(Outcome::Failed).filter(|test| !test.title.is_empty());
    log.job.failures =
        named.take(MOST_NAMED_FAILURES).map(|it| fit_to_store(&it.title, 200)).collect();
}
