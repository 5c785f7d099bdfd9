//! Saved results: one JSON file each, named so that they sort by time.

use std::path::{Path, PathBuf};

use localdost_domain::{Error, Result};
use localdost_eval::{EvalChanges, EvalResult, EvalSummary};
use localdost_secrets::mask_json;

use super::{json_file, json_names, keep, remove};
use crate::{App, api::*};

const MOST_LISTED: usize = 100;

impl App {
    fn results_folder(&self) -> PathBuf {
        self.data_dir.join("eval-results")
    }

    pub(super) fn save_eval(&self, result: &EvalResult) -> Result<()> {
        let path = self.results_folder().join(format!("{}.json", result.summary.id));
        keep(&path, &mask_json(result)?.pretty())
    }

    pub(super) fn result_ids(&self) -> Vec<String> {
        json_names(&self.results_folder())
    }

    pub(super) fn eval_summaries(&self, unreadable: &mut Vec<String>) -> Vec<EvalSummary> {
        let read = |id: String| {
            let result = EvalResult::read(&self.results_folder().join(format!("{id}.json")));
            let result = result.map_err(|error| unreadable.push(error.message)).ok()?;
            Some(EvalSummary { id, ..result.summary })
        };
        self.result_ids().into_iter().take(MOST_LISTED).filter_map(read).collect()
    }

    fn result_file(&self, id: &str) -> Result<PathBuf> {
        json_file(&self.results_folder(), id).ok_or_else(|| {
            Error::not_found(
                format!("No eval result has the id `{id}`."),
                "See the saved ones with `localdost eval results`.",
            )
            .window_message("There is no such eval result.")
            .window_hint("It may have been deleted. Choose another one.")
        })
    }

    pub fn eval_result(&self, ResultRef { result_id }: ResultRef) -> Result<EvalResult> {
        let mut result = EvalResult::read(&self.result_file(&result_id)?)?;
        result.summary.id = result_id;
        Ok(result)
    }

    /// The file of a result that is given by its id, by its path or as `last`.
    pub fn earlier_eval(&self, given: &Path) -> Result<PathBuf> {
        if given.exists() {
            return Ok(given.to_owned());
        }
        let given = given.to_string_lossy();
        let newest = self.result_ids().into_iter().next().filter(|_| given == "last");
        self.result_file(newest.as_deref().unwrap_or(&given)).map_err(|error| Error {
            message: format!("`{given}` is no file, and no saved eval result."),
            ..error
        })
    }

    pub fn compare_evals(&self, pair: ResultPair) -> Result<EvalChanges> {
        let [before, after] = [pair.before_id, pair.after_id]
            .map(|result_id| self.eval_result(ResultRef { result_id }));
        Ok(EvalChanges::between(&before?, &after?))
    }

    pub fn delete_eval(&self, ResultRef { result_id }: ResultRef) -> Result<()> {
        remove(&self.result_file(&result_id)?)
    }
}
