//! The one list of commands. The window dispatches it by name, the terminal calls the same
//! methods, and the UI's TypeScript types are generated from it.

use localdost_domain::{
    Actor, AuditOrder, AuditSummary, Decision, Dot, Error, Exchange, FileDiff, Fitness, RepoInfo,
    Result, ReviewOptions, TrackerChoices,
};
use localdost_eval::{EvalChanges, EvalResult};
use localdost_secrets::{Masked, mask_value};
use localdost_store::LiveRun;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{App, api::*};

/// Who may call a command.
#[derive(Clone, Copy, PartialEq)]
enum For {
    /// The phone token too: it may read, and decide drafts.
    Any,
    Owner,
}

macro_rules! commands {
    ($($caller:ident $name:literal => $method:ident($input:ty) -> $output:ty;)*) => {
        impl App {
            fn call(&self, name: &str, input: Value) -> Result<Value> {
                match name {
                    $($name if For::$caller == For::Owner && self.actor == Actor::Phone => {
                        Err(Error::forbidden())
                    })*
                    $($name => {
                        let output = self.$method(decode::<$input>(input)?);
                        self.log_failure(name, output.as_ref().err());
                        encode::<$output>(output?)
                    })*
                    _ => Err(Error::not_found(
                        format!("There is no command named {name:?}."),
                        format!("Use one of: {}.", [$($name),*].join(", ")),
                    )),
                }
            }
        }

        #[cfg(test)]
        pub(crate) fn declare(bindings: &mut crate::bindings::Bindings) {
            $(bindings.command::<$input, $output>($name);)*
        }
    };
}

commands! {
    Any "getOverview" => overview(Nothing) -> Overview;
    Owner "inspectRepo" => inspect_repo(FolderRef) -> RepoInfo;
    Any "maskTexts" => mask_texts(Texts) -> Vec<String>;
    Owner "demo" => demo(Nothing) -> Demo;

    Any "listRuns" => list_runs(RunQuery) -> RunList;
    Any "getRun" => get_run(RunRef) -> Option<RunPage>;
    Any "getPreview" => get_preview(PreviewQuery) -> Option<String>;
    Any "getRunContext" => run_context(RunRef) -> RunContext;
    Any "getLiveRun" => get_live_run(LiveQuery) -> Option<LiveRun>;
    Any "getLog" => get_log(LogQuery) -> LogPart;
    Any "listExchanges" => list_exchanges(RunRef) -> Vec<ExchangeRow>;
    Any "getExchange" => get_exchange(ExchangeRef) -> Exchange;
    Any "getScreenshot" => get_screenshot(ArtifactRef) -> String;
    Any "getPastedScreenshot" => pasted_screenshot(ScreenshotRef) -> String;
    Any "getDiff" => get_diff(DiffQuery) -> Vec<FileDiff>;
    Owner "review" => review(ReviewRequest) -> RunRef;
    Owner "checkAgain" => check_again(RunRef) -> RunRef;
    Owner "cancelRun" => cancel_run(RunRef) -> bool;
    Owner "answerUnsandboxed" => answer_unsandboxed(SandboxAnswer) -> ();
    Owner "deleteRun" => delete_run(RunRef) -> ();
    Owner "mark" => mark(NewMark) -> RunContext;
    Owner "unmark" => unmark(Unmark) -> RunContext;

    Any "listAudits" => list_audits(Nothing) -> Vec<AuditSummary>;
    Any "getAudit" => get_audit(RunRef) -> AuditPage;
    Any "exportAudit" => export_audit(AuditExport) -> Export;
    Owner "previewAudit" => preview_audit(AuditOrder) -> AuditPreview;
    Owner "startAudit" => start_audit(AuditOrder) -> RunRef;
    Owner "answerAudit" => answer_audit(AuditAnswer) -> ();
    Owner "cancelAudit" => cancel_audit(RunRef) -> bool;
    Owner "resumeAudit" => resume_audit(AuditResume) -> ();
    Owner "deleteAudit" => delete_audit(RunRef) -> ();
    Owner "markFinding" => mark_finding(FindingMark) -> ();
    Owner "fileFindings" => file_findings(FindingSelection) -> FiledFindings;
    Owner "branchAudit" => branch_audit(AuditBranch) -> String;
    Owner "writeTelemetry" => audit_telemetry(TelemetryOrder) -> Export;

    Any "getEvals" => evals(Nothing) -> Evals;
    Any "getEvalStatus" => eval_status(Nothing) -> EvalStatus;
    Any "getEvalResult" => eval_result(ResultRef) -> EvalResult;
    Any "compareEvals" => compare_evals(ResultPair) -> EvalChanges;
    Any "getFixture" => fixture(FixtureRef) -> FixturePage;
    Owner "startEval" => start_eval(EvalOrder) -> EvalStatus;
    Owner "cancelEval" => cancel_eval(Nothing) -> ();
    Owner "deleteEval" => delete_eval(ResultRef) -> ();
    Owner "addMissedBug" => add_missed_bug(MissedBug) -> Candidate;
    Owner "dismissCandidate" => dismiss_candidate(CandidateRef) -> ();
    Owner "makeFixture" => make_fixture(FixtureOrder) -> FixtureRef;
    Owner "deleteFixture" => delete_fixture(FixtureRef) -> ();
    Owner "exportFixtures" => export_fixtures(FolderRef) -> ExportedFixtures;

    Any "listDots" => list_dots(Nothing) -> Vec<DotStatus>;
    Any "getDot" => get_dot(DotRef) -> DotStatus;
    Owner "addDot" => add_dot(NewDot) -> DotRuns;
    Owner "updateDot" => update_dot(DotUpdate) -> Dot;
    Owner "updateReviewOptions" => update_review_options(ReviewUpdate) -> ReviewOptions;
    Owner "pauseDot" => pause_dot(DotPause) -> Dot;
    Owner "checkDot" => check_dot(DotCheck) -> DotRuns;
    Owner "deleteDot" => delete_dot(DotRef) -> ();

    Owner "listGithub" => list_github(Nothing) -> Vec<GithubStatus>;
    Owner "connectGithub" => connect_github(NewGithub) -> GithubStatus;
    Owner "disconnectGithub" => disconnect_github(ServerRef) -> ();
    Owner "testGithub" => test_github(GithubRef) -> GithubAccess;

    Any "listDrafts" => list_drafts(DraftQuery) -> DraftList;
    Any "getDraft" => get_draft(DraftRef) -> DraftPage;
    Any "listDecisions" => list_decisions(Page) -> Vec<Decision>;
    Any "exportDefects" => export_defects(ExportQuery) -> Export;
    Any "decideDrafts" => decide_drafts(DraftDecision) -> Decided;
    Owner "editDraft" => edit_draft(DraftEdit) -> DraftPage;

    Owner "listTrackerConnections" => list_tracker_connections(Nothing) -> Vec<ConnectedTracker>;
    Owner "connectTracker" => connect_tracker(NewTrackerConnection) -> TrackerTest;
    Owner "testTrackerConnection" => test_tracker_connection(TrackerConnectionRef) -> TrackerTest;
    Owner "disconnectTracker" => disconnect_tracker(TrackerConnectionRef) -> ();
    Owner "getTrackerChoices" => tracker_choices(TrackerQuery) -> TrackerChoices;
    Owner "testTracker" => test_tracker(TrackerQuery) -> TrackerTest;

    Owner "getStorage" => storage(Nothing) -> Storage;
    Owner "setKeeping" => set_keeping(Keeping) -> ();
    Owner "prune" => prune(Nothing) -> ();

    Owner "testModel" => test_model(ModelChoice) -> Fitness;
    Owner "listKeys" => list_keys(Nothing) -> Vec<KeyStatus>;
    Owner "saveKey" => save_key(NewKey) -> KeyStatus;
    Owner "removeKey" => remove_key(KeyRef) -> KeyStatus;
}

impl App {
    /// The exit to the window and to HTTP.
    pub fn dispatch(&self, name: &str, input: Value) -> Result<Masked<Value>> {
        let is_patch = name == "exportAudit" && input["format"] == "patch";
        match self.call(name, input) {
            // A masked patch would not apply.
            Ok(output) if is_patch => Ok(Masked::exempt(output)),
            Ok(output) => Ok(mask_value(output)?),
            Err(error) => Err(mask_value(error)?.into_inner()),
        }
    }
}

/// An error names the field.
pub(crate) fn decode<T: DeserializeOwned>(input: Value) -> Result<T> {
    serde_path_to_error::deserialize(input).map_err(|error| {
        let message = match error.path().to_string().as_str() {
            "." => format!("The input is wrong: {}.", error.inner()),
            field => format!("{field} is wrong: {}.", error.inner()),
        };
        Error::bad_input(message, "Correct that field and send it again.")
            .window_message("A value is of the wrong kind, or out of range.")
            .window_hint("Check the numbers and addresses that you typed.")
    })
}

fn encode<T: Serialize>(output: T) -> Result<Value> {
    serde_json::to_value(output).map_err(|error| {
        Error::system(format!("The result could not be encoded: {error}."), "Please report this.")
    })
}

#[cfg(test)]
mod tests {
    use localdost_domain::ErrorKind;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_command_is_found_by_name_and_its_input_is_checked() {
        let folder = tempfile::tempdir().unwrap();
        let app = App::open_at(folder.path()).unwrap();
        let listed = app.dispatch("listRuns", json!({ "offset": 0, "limit": 5 }));
        assert_eq!(*listed.unwrap(), json!({ "runs": [], "total": 0 }));

        let unknown = app.dispatch("listRun", json!({})).unwrap_err();
        assert_eq!(unknown.kind, ErrorKind::NotFound);
        assert!(unknown.hint.contains("listRuns"), "{unknown}");

        let wrong = app.dispatch("listRuns", json!({ "offset": 0 })).unwrap_err();
        assert_eq!(wrong.kind, ErrorKind::BadInput);
        assert!(wrong.message.contains("`limit`"), "{wrong}");
    }
}
