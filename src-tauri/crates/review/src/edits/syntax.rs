//! How each family of languages writes comments and strings.

use localdost_domain::{extension, file_name};

use crate::pattern::among;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Syntax {
    pub line_comments: &'static [&'static str],
    pub block_comments: &'static [(&'static str, &'static str)],
    /// Strings that may span lines.
    pub long_quotes: &'static [&'static str],
    /// `'` also starts a lifetime, so it quotes one character only.
    pub lifetimes: bool,
    /// Has regex literals, and `${…}` in backticks.
    pub javascript: bool,
    /// Indentation carries meaning, and a lone string is documentation.
    pub indented: bool,
    /// Has text between tags.
    pub markup: bool,
    /// Type annotations do not change what the code does.
    pub optional_types: bool,
}

const C: Syntax = Syntax {
    line_comments: &["//"],
    block_comments: &[("/*", "*/")],
    long_quotes: &["\"\"\""],
    lifetimes: false,
    javascript: false,
    indented: false,
    markup: false,
    optional_types: false,
};
const HASH: Syntax = Syntax { line_comments: &["#"], block_comments: &[], long_quotes: &[], ..C };
const SCRIPT: Syntax = Syntax { long_quotes: &["`"], javascript: true, optional_types: true, ..C };
const TEMPLATE: Syntax = Syntax {
    block_comments: &[("/*", "*/"), ("<!--", "-->"), ("{# ", "#}"), ("{{--", "--}}")],
    markup: true,
    ..SCRIPT
};

impl Syntax {
    pub(crate) fn of(path: &str) -> Self {
        let extension = extension(path).to_ascii_lowercase();
        let is = |list| among(&extension, list);
        match () {
            () if is("ts mts cts") => SCRIPT,
            () if is("js mjs cjs jsx tsx") => Self { markup: true, ..SCRIPT },
            () if is("py pyi") => Self {
                long_quotes: &["\"\"\"", "'''"],
                indented: true,
                optional_types: true,
                ..HASH
            },
            () if is("yml yaml") => Self { indented: true, ..HASH },
            () if is("go") => Self { long_quotes: &["`"], ..C },
            () if is("rs") => Self { long_quotes: &["\""], lifetimes: true, ..C },
            () if path.ends_with(".blade.php") => TEMPLATE,
            () if is("php") => Self { line_comments: &["//", "# "], ..C },
            () if is("sql lua hs") => Self { line_comments: &["--"], ..C },
            () if is("css") => Self { line_comments: &[], ..C },
            () if is(
                "rb sh bash zsh ps1 pl pm r ex exs jl toml ini cfg conf properties env tf",
            ) || is("graphql gql")
                || file_name(path).starts_with('.')
                || extension.is_empty() =>
            {
                HASH
            }
            () if is(
                "vue svelte astro html htm xml hbs ejs erb twig jinja jinja2 j2 njk liquid",
            ) || is("cshtml razor jsp tmpl gohtml") =>
            {
                TEMPLATE
            }
            () => C,
        }
    }
}
