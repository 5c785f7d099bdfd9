//! A line differs from its old self in one comparison, one `and` or `or`, or one `not`. Such an
//! edit always changes what happens for some input, and is easy to miss in a diff.

use localdost_domain::{Kind, Side};

use crate::{
    edits::{Token, tokens},
    lead::{Context, FollowUp, Guess, Lead, Trial},
    test_data,
};

/// Swapping two operators of one family changes the result. `==` to `===` seldom does.
const FAMILIES: [&str; 5] = ["< <= > >=", "&& ||", "and or", "== !=", "=== !=="];

pub(super) fn find(context: &Context<'_>) -> Vec<Lead> {
    let mut leads = Vec::new();
    for file in context.files {
        let mut edits_by_hunk = vec![0; file.change.hunks.len()];
        file.product_edits().for_each(|edit| edits_by_hunk[edit.hunk] += 1);
        for edit in file.product_edits().filter(|edit| edit.side == Side::New) {
            let Some(old) = file.partner(edit) else { continue };
            let Some(flip) = flip(&tokens(old), &tokens(file.line(edit))) else { continue };
            // Turning a condition round and swapping its branches is only a tidy-up.
            let is_alone = edits_by_hunk[edit.hunk] <= 2;
            let confidence = if is_alone || flip.moves_an_edge { 0.65 } else { 0.5 };
            let detail = format!("{}. {}.", file.describe(edit), flip.description);
            let lead =
                Lead::new("signal:flipped_condition", Kind::Other, file.cite_pair(edit), detail);
            leads.push(lead.guessing(flip.guess(confidence, test_data::for_edit(file, edit))));
        }
    }
    leads
}

struct Flip {
    description: String,
    moves_an_edge: bool,
}

fn flip(old: &[Token<'_>], new: &[Token<'_>]) -> Option<Flip> {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&old[..old.len() - end], &new[..new.len() - end]) {
        ([before], [now]) if FAMILIES.iter().any(|it| before.is(it) && now.is(it)) => Some(Flip {
            description: format!("The operator {} became {}", before.text, now.text),
            moves_an_edge: before.is(FAMILIES[0]) && before.text[..1] == now.text[..1],
        }),
        // With nothing but a name after it, `!` is TypeScript's "not null".
        ([], [not]) | ([not], []) if not.is("! not") && end > 0 => {
            let operand = old[old.len() - end];
            (operand.is_name() || operand.is("( $")).then(|| Flip {
                description: "It turns a condition round".to_owned(),
                moves_an_edge: false,
            })
        }
        _ => None,
    }
}

impl Flip {
    fn guess(&self, confidence: f64, test_data: Option<String>) -> Guess {
        if self.moves_an_edge {
            Guess::new(
                "A limit now treats its own value differently",
                "A value exactly at the limit could be wrongly accepted, refused or left out.",
                confidence,
                FollowUp::Try(Trial {
                    test_data,
                    ..Trial::new(
                        "Try a value at the limit",
                        &["Use exactly the limit, then one less and one more."],
                        "Each follows the agreed rule.",
                    )
                }),
            )
        } else {
            Guess::new(
                "A condition now decides differently",
                "Something could happen in just the cases where it should not.",
                confidence,
                FollowUp::trial(
                    "Try both sides of the changed rule",
                    &["Try a case where the rule applies.", "Try a case where it does not."],
                    "Each follows the agreed rule.",
                ),
            )
        }
    }
}
