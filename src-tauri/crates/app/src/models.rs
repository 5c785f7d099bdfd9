//! From a review's options to its model.

use std::{env, mem::discriminant};

use localdost_domain::{Change, Result, Review, ReviewOptions};
use localdost_model::{Model, Setup, Spec};
use localdost_runner::Machine;

use crate::{App, api::ModelChoice, filled, keys, secret_settings};

const SPEC_VARIABLE: &str = "LOCALDOST_LLM";
const URL_VARIABLE: &str = "LOCALDOST_LLM_URL";

impl App {
    /// `None` for a review by rules alone. A missing key or program shows when the model is asked.
    pub fn open_model(&self, options: &ReviewOptions) -> Result<Option<Model>> {
        let options = with_defaults(options.clone())?;
        let spec = secret_settings::MODEL.whole(options.model)?;
        let spec = spec.as_deref().map_or(Ok(Spec::None), str::parse)?;
        let is_program = matches!(spec, Spec::ClaudeCli(_) | Spec::CodexCli(_) | Spec::Command(_));
        let path = (is_program && self.ask_login_shell)
            .then(|| self.machine().variable("PATH").map(str::to_owned));
        let model = Model::open(Setup {
            key: keys::of_model(&spec).and_then(|slot| slot.read().ok().flatten()),
            spec,
            url: options.model_url,
            max_tokens: options.max_tokens,
            context_tokens: options.context_tokens,
        })?;
        Ok(model.map(|model| match path.flatten() {
            Some(path) => model.with_path(path),
            None => model,
        }))
    }

    /// The PR's last review by a model before this commit. Without it, a review only forgets.
    pub(crate) fn earlier_review(&self, change: &Change) -> Option<Review> {
        const MOST_LOOKED_AT: usize = 5;
        let pr =
            change.subject.pr().filter(|_| change.head.is_some() && !change.subject.after_merge)?;
        let runs = self.store.view(|ledger| ledger.runs_of_pr(&pr)).ok()?;
        let before: Vec<_> = runs.iter().take_while(|run| run.head != change.head).collect();
        let newest = before.iter().rev().take(MOST_LOOKED_AT);
        let mut reviews = newest.filter_map(|run| Some(self.run(&run.run_id).ok()?.review));
        reviews.find(|it| it.model.as_ref().is_some_and(|pass| pass.parts > 0 && !pass.is_mock))
    }

    pub(crate) fn machine(&self) -> Machine {
        let machine = Machine::of_process();
        if self.ask_login_shell { machine.with_login_shell() } else { machine }
    }
}

pub(crate) fn options_of(choice: ModelChoice) -> ReviewOptions {
    let ModelChoice { model, model_url, context_tokens } = choice;
    ReviewOptions { model, model_url, context_tokens, ..ReviewOptions::default() }
}

/// Fit to be saved: the SPEC and the URL are sound, and a program's path holds from any folder.
pub(crate) fn checked(mut options: ReviewOptions) -> Result<ReviewOptions> {
    options.validate()?;
    let spec = filled(options.model).map(|it| it.parse::<Spec>()).transpose()?;
    options.model = spec.map(|spec| spec.anchored().to_string());
    options.model_url = filled(options.model_url);
    options.model_url.as_deref().map(localdost_model::check_url).transpose()?;
    Ok(options)
}

/// Checked, and with what the environment says where the options say nothing.
pub(crate) fn with_defaults(options: ReviewOptions) -> Result<ReviewOptions> {
    let mut options = checked(options)?;
    let default = filled(env::var(SPEC_VARIABLE).ok());
    options.model = options.model.or(default.clone());
    let spec = |text: &Option<String>| text.as_deref()?.parse::<Spec>().ok();
    let server = |text| {
        spec(text)
            .filter(|it| matches!(it, Spec::Anthropic(_) | Spec::OpenAi(_) | Spec::Ollama(_)))
            .map(|it| discriminant(&it))
    };
    // The address of one back end must not get the key of another.
    if server(&options.model).is_some_and(|ours| server(&default).is_none_or(|it| it == ours)) {
        options.model_url = options.model_url.or(env::var(URL_VARIABLE).ok());
    }
    checked(options)
}
