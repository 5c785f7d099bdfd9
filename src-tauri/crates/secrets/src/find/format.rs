//! What a file's name says about the syntax of its values.

use super::among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    /// A value needs quotes. A bare word is a name.
    Code,
    /// A bare word is a value: env, ini, properties, YAML, a Dockerfile or a shell script.
    Settings,
    /// `password` is the key of a label here.
    Translations,
    /// CSV and its like. The first line names the columns.
    Table,
    /// PostgreSQL's password file.
    Pgpass,
    /// Prose, markup, a log, or a scrap of any of the others.
    Unknown,
}

const CODE: &str = "js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi go rs java kt kts scala \
    groovy gradle php rb rake cs fs swift dart c h cc cpp hpp m ex exs lua pl sql json jsonc json5 \
    tf tfvars hcl prisma graphql proto css scss";
const SETTINGS: &str = "env envrc ini cfg cnf conf properties toml yml yaml npmrc yarnrc pypirc \
    netrc sh bash zsh dockerfile containerfile makefile procfile credentials service";
const TRANSLATION_FOLDERS: &str = "locale locales lang langs i18n l10n translations messages";

impl Format {
    pub fn of(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path);
        let ending = name.rsplit('.').next().unwrap_or(name);
        let is_translation = path.split('/').any(|folder| among(folder, TRANSLATION_FOLDERS))
            || name.starts_with("messages") && ending == "properties";
        if is_translation {
            Self::Translations
        } else if among(ending, CODE) {
            Self::Code
        } else if among(ending, "csv tsv psv") {
            Self::Table
        } else if name.split('.').any(|part| part == "pgpass") {
            Self::Pgpass
        } else if name.split('.').any(|part| among(part, SETTINGS)) && !among(ending, "md html") {
            // Any part of the name counts, as in `.env.local` and `Dockerfile.dev`.
            Self::Settings
        } else {
            Self::Unknown
        }
    }
}
