use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Actor, Error, Result};

/// The choice that ends an audit for now. A resume asks its question again.
pub const PUT_OFF: &str = "leave-in-queue";

/// A question that an audit waits on. Silence approves nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Pause {
    /// From all that it shows, so an answer never serves a question that has changed.
    pub id: String,
    /// Such as `estimate` or `iteration`.
    pub kind: String,
    pub question: String,
    pub details: Vec<String>,
    /// The last one stops the work, or does the least.
    pub choices: Vec<PauseChoice>,
    pub recommended: Option<String>,
    /// What a note with the answer is used for, where it is.
    pub note_label: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PauseChoice {
    pub id: String,
    pub label: String,
    pub effect: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PauseAnswer {
    pub pause_id: String,
    pub kind: String,
    pub question: String,
    pub choice: String,
    pub note: Option<String>,
    /// `localdost` stands for `--yes`.
    pub by: Actor,
    pub at: String,
}

impl Pause {
    pub fn answer(
        &self,
        choice: &str,
        note: Option<String>,
        by: Actor,
        at: String,
    ) -> Result<PauseAnswer> {
        let Some(choice) = self.choices.iter().find(|it| it.id.eq_ignore_ascii_case(choice)) else {
            return Err(Error::bad_input(
                format!("{choice:?} is no answer to this question."),
                format!("Choose one of: {}.", self.choice_ids()),
            ));
        };
        let Self { id: pause_id, kind, question, .. } = self.clone();
        Ok(PauseAnswer { pause_id, kind, question, choice: choice.id.clone(), note, by, at })
    }

    pub fn choice_ids(&self) -> String {
        self.choices.iter().map(|it| it.id.as_str()).collect::<Vec<_>>().join(", ")
    }
}
