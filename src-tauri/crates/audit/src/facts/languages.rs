use localdost_domain::extension;

const EXTENSIONS: [(&str, &str); 26] = [
    ("TypeScript", "ts tsx mts cts"),
    ("JavaScript", "js jsx mjs cjs"),
    ("Python", "py pyi"),
    ("Go", "go"),
    ("Rust", "rs"),
    ("Java", "java"),
    ("Kotlin", "kt kts"),
    ("Scala", "scala"),
    ("C#", "cs cshtml razor"),
    ("PHP", "php"),
    ("Ruby", "rb erb"),
    ("Swift", "swift"),
    ("Objective-C", "m mm"),
    ("C", "c h"),
    ("C++", "cc cpp cxx hpp"),
    ("Dart", "dart"),
    ("Elixir", "ex exs"),
    ("Lua", "lua"),
    ("Perl", "pl pm"),
    ("SQL", "sql"),
    ("Shell", "sh bash zsh ps1"),
    ("Vue", "vue"),
    ("Svelte", "svelte"),
    ("HTML", "html htm astro hbs ejs pug twig jinja jinja2 j2 njk liquid jsp haml tmpl gohtml"),
    ("CSS", "css scss sass less styl"),
    ("Other", "groovy fs vb erl clj r jl hs ml zig graphql gql proto sol prisma"),
];

pub(super) fn of(path: &str) -> Option<&'static str> {
    let extension = extension(path).to_ascii_lowercase();
    let found = EXTENSIONS.iter().find(|(_, all)| all.split(' ').any(|it| it == extension));
    found.map(|(name, _)| *name)
}
