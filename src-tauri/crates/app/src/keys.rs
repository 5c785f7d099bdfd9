//! The keys and tokens that a user can save.

use localdost_connect::secrets::Slot;
use localdost_model::Spec;

pub(crate) fn of_model(spec: &Spec) -> Option<Slot> {
    let (account, variable) = match spec {
        Spec::Anthropic(_) | Spec::ClaudeCli(_) => ("anthropic", "ANTHROPIC_API_KEY"),
        Spec::OpenAi(_) => ("openai", "OPENAI_API_KEY"),
        _ => return None,
    };
    Some(Slot { account: account.to_owned(), variable })
}
