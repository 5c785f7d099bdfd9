//! A path is checked and then copied by name. Between the two it can become a symlink.

use localdost_domain::{Severity, Side};

use crate::{
    lead::{Context, FollowUp, Guess, Lead},
    pattern::{Pattern, mentions},
};

static COPY: Pattern = Pattern::new(
    r"\b(copyFile|copyFileSync|cpSync|copySync|CopyFile|copyfile|copytree)\(|\b(fs|fsp|fse|promises|shutil|Files|File|FileUtils)(\.|::)(copy2?|Copy|cp)\(|(^|[^.\w>:])copy\(\$",
);
static PATH_CHECK: Pattern = Pattern::new(
    r"(?i)real_?path|\bl?stat(sync)?\(|is_?(symbolic_?|sym)?link|canonicalize|symlink_metadata|evalsymlinks|starts_?with\(|hasprefix\(|is_relative_to|commonpath|\bis_?file\(",
);
static HELD_OPEN: Pattern =
    Pattern::new(r"(?i)NOFOLLOW|\bfstat|\bfd\b|dir_fd|\bopenat\b|follow_symlinks\s*=\s*false");

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        for edit in file.product_edits().filter(|edit| edit.side == Side::New) {
            let code = file.line(edit).code;
            if !(mentions(code, "copy cp copyfile copytree") && COPY.is_match(code)) {
                continue;
            }
            let function = file.new.around(edit.line, 40);
            let before = file.new.code_of(*function.start()..=edit.line);
            if PATH_CHECK.is_match(before) && !HELD_OPEN.is_match(file.new.code_of(function)) {
                let guess = Guess::new(
                    "A file could be swapped between its check and its copy",
                    "Someone who swaps the file for a link at the right moment could get a private file.",
                    0.7,
                    FollowUp::trial(
                        "Try a file that is a link",
                        &[
                            "Start the action on a test file.",
                            "Swap that file for a link to another folder.",
                        ],
                        "The app refuses the link and copies nothing.",
                    ),
                );
                let detail = format!(
                    "{}. It copies a path by name after checking it, with no file descriptor and no \
                     O_NOFOLLOW.",
                    file.describe(edit)
                );
                let guess = guess.rated(Severity::High);
                leads.push(super::lead("path_safety", file.cite_pair(edit), detail, guess));
            }
        }
    }
    leads
}
