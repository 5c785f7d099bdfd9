//! Which of the pass's questions a change raises.

use localdost_domain::SecurityQuestion;

use super::time_dependent_test::CLOCK;
use crate::{
    lead::{Context, Lead},
    pattern::{Pattern, mentions},
};

struct Question {
    id: &'static str,
    text: &'static str,
    /// Lines with none of these words cannot raise it.
    words: &'static str,
    pattern: &'static Pattern,
}

static RUNS_OR_RECEIVES: Pattern = Pattern::new(
    r"(?i)\b(execSync|execFile|spawn|spawnSync|popen|system|shell_exec)\(|(^|[^.\w])exec\(|\bsubprocess\.|\bexec\.Command|\bCommand::new|ProcessBuilder|\bgit\b.*\b(clone|checkout)\b|webhook",
);
static FILES: Pattern = Pattern::new(
    r"\b(fs|fsp|shutil|os\.path|filepath|Files|Paths)(\.|::)\w+\(|\bpath\.(join|resolve)\(|\bos\.(Open|Create|ReadFile|WriteFile|remove|rename)|(^|[^.\w])(open|copy|copyFile\w*|readFile\w*|writeFile\w*|send_?[fF]ile)\(",
);
static DELETES: Pattern = Pattern::new(r"(?i)\b(delete|destroy|purge)\w*\(|\bdelete from\b");
static ACCESS: Pattern = Pattern::new(
    r"(?i)auth([^o]|oriz|$)|permission|bearer|(access|api|owner|phone|session|verify|require)_?token|\btoken\b.*(==|header)|header.*\btoken\b",
);
static TEMP: Pattern = Pattern::new(
    r"(?i)mk[ds]temp|mkdirtemp|create_?temp|te?mp_?dir\b|\btempfile\b|TemporaryFile|tmpfile|tempnam",
);
static STATUS: Pattern = Pattern::new(
    r"(?i)approv(e|al)|check_?run|commit_?status|\b(status|state)\b\W+(\w+\.)?(pending|in_progress|queued|waiting)\b",
);
static RESULT: Pattern = Pattern::new(r"\b(return|throw|raise)\b");

static QUESTIONS: [Question; 8] = [
    Question {
        id: "attacker_choice",
        text: "Could a stranger decide which command runs or which commit is checked out, with a \
               forged event or a webhook that nothing verifies?",
        words: "exec spawn popen system subprocess command process git webhook webhooks",
        pattern: &RUNS_OR_RECEIVES,
    },
    Question {
        id: "path_safety",
        text: "Could a path lead somewhere else: through .., a symlink, a swap after the check, \
               or to a named pipe?",
        words: "fs fsp shutil path paths filepath files os open copy file",
        pattern: &FILES,
    },
    Question {
        id: "delete_in_flight",
        text: "When this object is deleted, what becomes of its runs, jobs and approvals that \
               have not finished?",
        words: "delete destroy purge",
        pattern: &DELETES,
    },
    Question {
        id: "caller_access",
        text: "Which callers get through: one with no token, one with a limited token, the owner?",
        words: "auth authenticate authenticated authorize authorization permission permissions \
                bearer token",
        pattern: &ACCESS,
    },
    Question {
        id: "changed_contract",
        text: "Does any caller still count on what this function used to return or throw?",
        words: "return throw raise",
        pattern: &RESULT,
    },
    Question {
        id: "temp_cleanup",
        text: "Is each new temporary file or folder removed, also after an error or a cancel?",
        words: "temp tmp tmpdir tempdir mkdtemp mkstemp tempfile temporary tmpfile tempnam",
        pattern: &TEMP,
    },
    Question {
        id: "time_dependent_test",
        text: "Would this test fail on another day, in another time zone, or just before midnight?",
        words: "date now today utcnow time moment dayjs",
        pattern: &CLOCK,
    },
    Question {
        id: "open_status",
        text: "Does each approval, check or status end when it is rejected, expires or fails?",
        words: "approve approval approvals check status state",
        pattern: &STATUS,
    },
];

pub(crate) fn that_apply(context: &Context<'_>, leads: &[Lead]) -> Vec<SecurityQuestion> {
    let applies = |question: &&Question| {
        let source = super::source(question.id);
        leads.iter().any(|lead| lead.source == source) || is_raised(question, context)
    };
    let applying = QUESTIONS.iter().filter(applies);
    applying
        .map(|it| SecurityQuestion { id: it.id.to_owned(), question: it.text.to_owned() })
        .collect()
}

fn is_raised(question: &Question, context: &Context<'_>) -> bool {
    context.files.iter().any(|file| {
        let edits: Vec<_> = match question.id {
            "time_dependent_test" => file.test_edits().collect(),
            "changed_contract" => super::changed_contract::in_exported_functions(file).collect(),
            _ => file.product_edits().collect(),
        };
        edits
            .into_iter()
            .map(|edit| file.line(edit).uncommented)
            .any(|text| mentions(text, question.words) && question.pattern.is_match(text))
    })
}
