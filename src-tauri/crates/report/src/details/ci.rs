//! The part of Details that lists the jobs of the PR's own CI.

use localdost_domain::{Adoption, CiJob, Review};

use super::{Part, code, few, prose};
use crate::{ci::outcomes, escape};

/// Under What I tested.
pub fn lines(review: &Review) -> impl Iterator<Item = String> {
    let origin = review.ci.adopted.as_ref().map(|adoption| {
        let source = match adoption {
            Adoption::Workflow { id, url } => {
                let run = escape::link("a workflow run", url).unwrap_or("a workflow run".into());
                format!("{run} on GitHub Actions ({id})")
            }
            Adoption::File { name } => format!("the file {}", code(name)),
        };
        format!("These results come from {source}. localdost did not run these tests again.")
    });
    // The count check reads `; ` as the end of a job.
    let job = |job: &CiJob| {
        let outcomes = outcomes(job.passed as usize, job.failed as usize);
        format!("{outcomes} (job {})", prose(&job.name.replace(';', ",")))
    };
    let jobs: Vec<String> = review.ci.jobs_with_tests().map(job).collect();
    let head = review.head.as_deref().unwrap_or_default();
    let tests =
        (!jobs.is_empty()).then(|| format!("Tests in CI: {} on {head:.7}.", jobs.join("; ")));
    origin.into_iter().chain(tests)
}

pub fn jobs(review: &Review) -> Option<Part> {
    let ci = &review.ci;
    let unread = ci.unread.as_deref().map(prose);
    let waiting = ci.still_running().filter(|_| !ci.waiting.is_empty()).map(|reason| {
        format!(
            "Not run: {}. {}",
            few(&ci.waiting, |it| format!("\"{}\"", prose(it))),
            prose(&reason)
        )
    });
    let entries = unread.into_iter().chain(waiting).chain(ci.jobs.iter().map(job));
    Part::list("CI jobs", entries, |entry| entry)
}

fn job(job: &CiJob) -> String {
    let Some(conclusion) = &job.conclusion else {
        return format!("{}: still running, so it settles nothing.", code(&job.name));
    };
    let CiJob { passed, failed, skipped, .. } = job;
    let counts = (passed + failed + skipped > 0)
        .then(|| format!("Its log shows {passed} passed, {failed} failed and {skipped} skipped."));
    let failures = (!job.failures.is_empty())
        .then(|| format!("Failures include {}.", few(&job.failures, |title| code(title))));
    let said: Vec<String> =
        counts.into_iter().chain(failures).chain(job.note.as_deref().map(prose)).collect();
    let said = if said.is_empty() { "It printed no test line.".to_owned() } else { said.join(" ") };
    format!("{}: {}. {said}", code(&job.name), prose(&conclusion.replace('_', " ")))
}
