//! "Test this model", for Settings and for the doctor.

use localdost_domain::{Error, Fitness, Result, Watcher};
use localdost_model::Model;

use crate::{
    App,
    api::{Checkup, ModelChoice},
    background::Background,
    models,
};

const CHECK: &str = "Model";

impl App {
    /// It can take minutes. An unfit model is an answer, and not an error.
    pub fn test_model(&self, choice: ModelChoice) -> Result<Fitness> {
        let model = self.open_model(&models::options_of(choice))?.ok_or_else(|| {
            Error::bad_input("No model is chosen, so there is none to test.", "Choose a back end.")
        })?;
        Ok(localdost_review::fitness(&model, &UntilClosing(&self.background)))
    }
}

struct UntilClosing<'a>(&'a Background);

impl Watcher for UntilClosing<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_closing()
    }
}

pub(crate) fn checkup(model: Option<&Model>, watcher: &dyn Watcher) -> Checkup {
    let Some(model) = model else {
        let fix = "To test one, give --model SPEC or set LOCALDOST_LLM.";
        return Checkup::missing(CHECK, "None is chosen, so reviews use rules alone.", fix);
    };
    let Fitness { fit, verdict, .. } = localdost_review::fitness(model, watcher);
    let detail = format!("{}: {verdict}", localdost_secrets::mask(&model.name()));
    if fit {
        Checkup::ok(CHECK, detail)
    } else {
        Checkup::failed(CHECK, detail, "Mend what stopped it, or choose a stronger model.")
    }
}
